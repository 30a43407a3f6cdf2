"""Letta's agent files. Their ids, such as `block-0`, hold only within one file, so ours rest on names and content."""

from collections.abc import Iterator
from functools import partial

from everwhen.importers import json_stream
from everwhen.importers.chats import Chat, dialogue_role, digest, occurrence, present, side_time
from everwhen.importers.failures import BadInputError
from everwhen.importers.format import Format, Run, each_object, each_of
from everwhen.importers.json_stream import Item
from everwhen.importers.json_values import (
    Object,
    array,
    flag,
    identifier,
    joined,
    mapping,
    objects,
    string,
    text,
    text_blocks,
)
from everwhen.importers.options import Options
from everwhen.importers.records import Block, Position, Record, Warned
from everwhen.importers.sources import Source

_NAME = "letta"
_AGENT_MARKS = ("block_ids", "core_memory", "memory_blocks")
# Agents of these types speak only through `send_message`. Their own text is inner monologue.
_SILENT_TYPES = ("memgpt_agent", "memgpt_v2_agent", "sleeptime_agent")


def _is_agent(record: Object) -> bool:
    return any(name in record for name in _AGENT_MARKS) and ("messages" in record or "name" in record)


def _accepts(record: Object) -> bool:
    return _is_agent(record) or ("blocks" in record and "agents" in record)


def _is_quoted(source: Source, head: str) -> bool:
    """Some clients save the export as one JSON string."""
    return head.lstrip().startswith('"{') and any(f'\\"{name}\\"' in head for name in _AGENT_MARKS)


def _read(source: Source, run: Run) -> Iterator[Record]:
    items = (
        item._replace(value=json_stream.decode(item.value)) if isinstance(item, Item) and string(item.value) else item
        for item in json_stream.items(source, _accepts)
    )
    return each_object(items, partial(_file, run.options, {}))


def _file(options: Options, labels: dict[str, int], record: Object, position: Position) -> Iterator[Record]:
    if not _accepts(record):
        raise BadInputError("is not an agent")
    agents = array(record["agents"], "agents") if "agents" in record else [record]
    owners = {
        identifier(key): identifier(agent.get("name"))
        for agent in reversed(objects(agents))
        for key in array(agent.get("block_ids"), "block_ids")
    }
    for block in array(record.get("blocks"), "blocks"):
        owner = owners.get(identifier(mapping(block).get("id")), "")
        yield from each_of([block], position, partial(_block, options, labels, owner))
    yield from each_of(agents, position, partial(_agent, options, labels))


def _agent(options: Options, labels: dict[str, int], agent: Object, position: Position) -> Iterator[Record]:
    name = identifier(agent.get("name"))
    for field in ("core_memory", "memory_blocks"):
        blocks = agent.get(field)
        if isinstance(blocks, dict):
            blocks = [{"label": key} | (mapping(value) or {"value": value}) for key, value in blocks.items()]
        yield from each_of(array(blocks, field), position, partial(_block, options, labels, name))
    chat = Chat(_NAME, _NAME, digest(name), options, name, side_time(agent.get("created_at"), options))
    silent = agent.get("agent_type") in _SILENT_TYPES
    yield from each_of(array(agent.get("messages"), "messages"), position, partial(_message, chat, silent))


def _block(options: Options, labels: dict[str, int], owner: str, block: Object, position: Position) -> Iterator[Record]:
    if not (label := text(block.get("label"), "label")):
        raise BadInputError("a block has no `label`")
    labels[label] = labels.get(label, 0) + 1
    if labels[label] > 1:
        given, label = label, f"{label}-{labels[label]}"
        yield Warned(f"several blocks have the label `{given}`, so one was named `{label}`", position)
    limit = identifier(block.get("limit"))
    details = {name: identifier(block.get(name)) for name in ("description", "created_at", "updated_at")}
    yield Block(
        format=_NAME,
        source_id=f"{_NAME}:block-{digest(owner, label)}",
        position=position,
        metadata=present(agent=owner, **details),
        label=label,
        text=text(block.get("value"), "value"),
        limit=int(limit) or None if limit.isdecimal() and len(limit) < 10 else None,
        read_only=flag(block.get("read_only")),
        updated_at=side_time(block.get("updated_at"), options),
    )


def _message(chat: Chat, silent: bool, message: Object, position: Position) -> Iterator[Record]:
    if not (role := dialogue_role(message.get("role"))):
        return
    said, time = joined(text_blocks(message.get("content", message.get("text")))), message.get("created_at")
    if role == "user":
        said = _unpacked(said)
    else:
        calls = [mapping(call.get("function")) for call in objects(message.get("tool_calls"))]
        sent = [call.get("arguments") for call in calls if call.get("name") == "send_message"]
        arguments = [mapping(json_stream.decode(each) if isinstance(each, str) else each) for each in sent]
        if sent or (silent and calls):
            said = joined([text(each.get("message"), "message") for each in arguments])
    key = occurrence(chat.counts, role, identifier(time), said)
    yield from chat.say(role, said, position, key=key, time=time)


def _unpacked(said: str) -> str:
    """Letta wraps the user's words in JSON, and sends its own heartbeats and alerts in the user's role."""
    try:
        packed = mapping(json_stream.decode(said)) if said.startswith("{") else {}
    except BadInputError:
        return said  # The user typed a brace.
    if packed.get("type") == "user_message":
        return text(packed.get("message"), "message")
    return "" if packed.get("type") in ("heartbeat", "login", "system_alert", "system_message") else said


FORMAT = Format(_NAME, "Letta", _read, _accepts, _is_quoted, utc=True)
