"""ChatGPT's `conversations.json`: each conversation is a tree, of which the user saw one branch."""

import re
from collections.abc import Iterator
from functools import partial

from everwhen.importers import json_stream
from everwhen.importers.chats import Chat, dialogue_role, digest, present, side_time
from everwhen.importers.failures import BadInputError
from everwhen.importers.format import Format, each_of, each_record
from everwhen.importers.json_values import (
    Object,
    flag,
    identifier,
    joined,
    keyword,
    mapping,
    objects,
    string,
    text,
    text_blocks,
)
from everwhen.importers.options import Options
from everwhen.importers.records import Kind, Position, Record, Role, Skipped, Warned
from everwhen.importers.sources import Source

_ANY_MARK = re.compile("[\ue200-\ue206【]")
_MARKER = re.compile("( ?)\ue200([^\ue200\ue201]*+)\ue201")
_LEFTOVERS = re.compile(
    " ?\ue200(?:file)?cite(?:\ue202\\w*+)*|[\ue200-\ue206]|【\\d{1,4}(?::\\d{1,4})?†[^【】\n]{0,200}+】"
)
_ENTITY_NAME = re.compile(r'\[\s*+"(?:[^"\\]|\\.)*"\s*+,\s*+("(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*")')


def _accepts(record: Object) -> bool:
    nodes = record.get("mapping")
    return isinstance(nodes, dict) and (
        "current_node" in record or any("message" in mapping(node) for node in nodes.values())
    )


def is_page(source: Source, head: str) -> bool:
    """The `chat.html` that comes with an export."""
    return source.name.name == "chat.html" or "<title>ChatGPT Data Export" in head or "var jsonData = [" in head


def _conversation(options: Options, record: Object, position: Position) -> Iterator[Record]:
    if not isinstance(record.get("mapping"), dict):
        raise BadInputError("is not a conversation: it has no `mapping`")
    nodes, title = record["mapping"], identifier(record.get("title"))
    branch = _branch(nodes, identifier(record.get("current_node")), options)
    key = identifier(record.get("conversation_id")) or identifier(record.get("id"))
    started, private = side_time(record.get("create_time"), options), flag(record.get("is_do_not_remember"))
    chat = Chat("chatgpt", "chatgpt", key or digest(title, started, *branch[:3]), options, title, started)
    chat.metadata = {"do_not_remember": "true"} if private else {}
    records = list(each_of(_messages(nodes, branch), position, partial(_message, chat)))
    if private and not options.include_private:
        yield Skipped("a chat that was kept out of ChatGPT's memory", position, chat.said)
        return
    if _has_gap(nodes, branch):
        yield Warned("the conversation's chain of messages is broken, so its beginning may be missing", position)
    yield from records
    yield from chat.end(position)


def _messages(nodes: Object, branch: list[str]) -> Iterator[object]:
    for key in branch:
        if message := nodes[key].get("message") if isinstance(nodes[key], dict) else nodes[key]:
            yield message | {"id": message.get("id") or key} if isinstance(message, dict) else message


def _has_gap(nodes: Object, branch: list[str]) -> bool:
    """A root that was removed from the export is no gap, unless there are messages off the branch."""
    if not branch or not mapping(nodes[branch[0]]).get("parent"):
        return False
    return any(mapping(nodes[key]).get("message") for key in nodes.keys() - set(branch))


def _branch(nodes: Object, current: str, options: Options) -> list[str]:
    """Only `parent` is used: newer exports have no `children`, and times do not follow the order."""
    if current not in nodes:
        parents = {identifier(mapping(node).get("parent")) for node in nodes.values()}

        def age(key: str) -> float:
            moment = side_time(mapping(mapping(nodes[key]).get("message")).get("create_time"), options)
            return moment.timestamp() if moment else 0

        current = max(reversed([key for key in nodes if key not in parents] or list(nodes)), key=age, default="")
    path: dict[str, None] = {}
    while current in nodes and current not in path:
        path[current] = None
        current = identifier(mapping(nodes[current]).get("parent"))
    return list(reversed(path))


def _role(message: Object) -> Role | None:
    """None for all that the user did not see as dialogue, except what was saved to memory."""
    role = dialogue_role(mapping(message.get("author")).get("role"))
    recipient = keyword(message.get("recipient")) or "all"
    if keyword(mapping(message.get("content")).get("content_type")) not in ("", "text", "multimodal_text"):
        return None
    if role == "assistant" and recipient == "bio":
        return "assistant"
    if recipient != "all" or flag(mapping(message.get("metadata")).get("is_visually_hidden_from_conversation")):
        return None
    return role


def _message(chat: Chat, message: Object, position: Position) -> Iterator[Record]:
    if not (role := _role(message)):
        return
    content = message.get("content")
    parts = content.get("parts", content.get("text")) if isinstance(content, dict) else content
    if isinstance(parts, list):
        parts = [
            text(part.get("text"), "text") if isinstance(part, dict) else part
            for part in parts
            if not isinstance(part, dict) or part.get("content_type") in ("audio_transcription", "text")
        ]
    said = joined(text_blocks(parts))
    details = mapping(message.get("metadata"))
    uploads = ", ".join(filter(None, (string(each.get("name")) for each in objects(details.get("attachments")))))
    yield from chat.say(
        role,
        _plain(said) if role == "assistant" else said,
        position,
        key=identifier(message["id"]),
        time=message.get("create_time"),
        kind=Kind.MEMORY if keyword(message.get("recipient")) == "bio" else Kind.DIALOGUE,
        metadata=present(attachments=uploads),
    )


def _plain(answer: str) -> str:
    if _ANY_MARK.search(answer):
        answer = _LEFTOVERS.sub("", _MARKER.sub(_visible, answer))
    if ":::writing" not in answer:
        return answer
    lines, writing = [], False
    for line in answer.split("\n"):
        if line.startswith(":::writing") or (writing and line.strip() == ":::"):
            writing = line.startswith(":::writing")
        else:
            lines.append(line)
    return "\n".join(lines)


def _visible(marker: re.Match[str]) -> str:
    kind, argument, *_ = f"{marker[2]}\ue202".split("\ue202")
    if kind.endswith("entity") and (name := _ENTITY_NAME.match(argument)):
        return marker[1] + string(json_stream.decode(name[1]))
    return "" if kind.endswith("cite") else marker[1] + (argument if kind == "url" else "")


FORMAT = Format("chatgpt", "ChatGPT", each_record(_accepts, _conversation), _accepts, export=True, utc=True)
