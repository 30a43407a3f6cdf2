"""Claude.ai's export: conversations, memories and projects, and the manifest that only links to them."""

from collections.abc import Iterator
from functools import partial

from everwhen.importers.chats import Chat, dialogue_role, digest, present, side_time
from everwhen.importers.failures import BadInputError
from everwhen.importers.format import Format, Run, each_of, each_record
from everwhen.importers.json_values import (
    Object,
    array,
    identifier,
    joined,
    mapping,
    objects,
    string,
    text,
    text_blocks,
)
from everwhen.importers.options import Options
from everwhen.importers.records import Kind, Position, Record, Skipped, Warned
from everwhen.importers.sources import Source

_NAME = "claude-ai"
_TOOL_PLACEHOLDER = "```\nThis block is not supported on your current device yet.\n```"


def _is_memory(record: Object) -> bool:
    keys = record.keys()
    return "conversations_memory" in keys or "project_memories" in keys or {"memory_files", "account_uuid"} <= keys


def _is_project(record: Object) -> bool:
    return {"uuid", "name", "docs"} <= record.keys()


def _accepts(record: Object) -> bool:
    return "chat_messages" in record or _is_memory(record) or _is_project(record)


def _record(options: Options, record: Object, position: Position) -> Iterator[Record]:
    if "chat_messages" in record:
        return _conversation(options, record, position)
    if _is_memory(record):
        return _memories(options, record, position)
    if _is_project(record):
        return _project(options, record, position)
    raise BadInputError("is not a conversation: it has no `chat_messages`")


def _chat(options: Options, record: Object, prefix: str = "") -> Chat:
    title, started = identifier(record.get("name")), side_time(record.get("created_at"), options)
    return Chat(
        _NAME, _NAME, prefix + (identifier(record.get("uuid")) or digest(title, started)), options, title, started
    )


def _conversation(options: Options, record: Object, position: Position) -> Iterator[Record]:
    chat, listed = _chat(options, record), array(record["chat_messages"], "chat_messages")
    others = [each for each in listed if not isinstance(each, dict)]
    yield from each_of([*_branch(objects(listed), options), *others], position, partial(_message, chat))
    yield from chat.end(position)


def _branch(messages: list[Object], options: Options) -> list[Object]:
    """Nothing marks the branch that the user chose, so it is the one that ends last."""
    places = {identifier(message.get("uuid")): place for place, message in enumerate(messages)}
    places.pop("", None)
    links = [identifier(message.get("parent_message_uuid")) for message in messages]
    if not any(link in places for link in links):
        return messages
    # A message from before there were links, or whose parent is gone, follows the one listed before it.
    parents = [
        -1 if link.startswith("00000000-0000-") else places.get(link, place - 1) for place, link in enumerate(links)
    ]

    def age(place: int) -> tuple[float, int]:
        moment = side_time(messages[place].get("created_at"), options)
        return moment.timestamp() if moment else 0, place

    place = max(set(range(len(messages))) - set(parents), key=age, default=len(messages) - 1)
    path: dict[int, Object] = {}
    while place >= 0 and place not in path:
        path[place] = messages[place]
        place = parents[place]
    return list(reversed(path.values()))


def _message(chat: Chat, message: Object, position: Position) -> Iterator[Record]:
    if not (role := dialogue_role(message.get("sender"))):
        return
    # The flat text also holds the model's thinking, so it serves only where there are no blocks.
    if message.get("content"):
        texts = text_blocks(message["content"])
    else:
        texts = text(message.get("text"), "text").split(_TOOL_PLACEHOLDER)
    attached = [
        (string(each.get("file_name")), text(each.get("extracted_content"), "extracted_content"))
        for each in objects(message.get("attachments"))
    ]
    pasted = [content for name, content in attached if content and not name]
    names = [name for name, _ in attached] + [string(each.get("file_name")) for each in objects(message.get("files"))]
    key, time = identifier(message.get("uuid")), message.get("created_at")
    metadata = present(attachments=", ".join(dict.fromkeys(filter(None, names))))
    yield from chat.say(
        role, joined(texts + pasted), position, key=key, time=time, extract=not pasted, metadata=metadata
    )
    for number, (name, content) in enumerate(attached, 1):
        if name:
            own = key and f"{key}:file-{number}"
            yield from chat.say(
                role, content, position, key=own, time=time, kind=Kind.DOCUMENT, metadata={"name": name}
            )


def _memories(options: Options, record: Object, position: Position) -> Iterator[Record]:
    chat = Chat(_NAME, _NAME, f"memory-{identifier(record.get('account_uuid'))}", options, "Claude's memory")
    say = partial(chat.say, "assistant", position=position, kind=Kind.MEMORY)
    yield from say(text(record.get("conversations_memory"), "conversations_memory"), key="conversations")
    for project, memory in mapping(record.get("project_memories")).items():
        yield from say(text(memory, "project_memories"), key=f"project-{project}", metadata={"project": project})
    for file in objects(record.get("memory_files")):
        path, content = string(file.get("path")), text(file.get("content"), "content")
        key, time = path and digest(path), file.get("updated_at")
        yield from say(content, key=key, time=time, metadata=present(name=path), versioning="by_time")


def _project(options: Options, record: Object, position: Position) -> Iterator[Record]:
    chat = _chat(options, record, "project-")
    if string(record.get("prompt_template")).strip():
        yield Skipped("a project's instructions to the assistant", position)

    def document(each: Object, position: Position) -> Iterator[Record]:
        name, content = string(each.get("filename")), text(each.get("content"), "content")
        key, time = identifier(each.get("uuid")), each.get("created_at")
        return chat.say("user", content, position, key=key, time=time, kind=Kind.DOCUMENT, metadata=present(name=name))

    yield from each_of(array(record["docs"], "docs"), position, document)
    if not chat.said:
        # New exports have a file for each project, and that many are empty is no sign of a changed format.
        yield Skipped("a project with no documents", position.at())


def _is_manifest(record: Object) -> bool:
    return any("export_url" in each for each in objects(record.get("data_files")))


def _read_manifest(source: Source, run: Run) -> Iterator[Record]:
    """The links are private, so they are neither fetched nor repeated."""
    yield Warned("holds only links: download the zips that it lists, and import those", source.position)


FORMAT = Format(_NAME, "Claude.ai", each_record(_accepts, _record), _accepts, export=True, utc=True)
MANIFEST = Format("claude-ai-manifest", "Claude.ai", _read_manifest, _is_manifest)
