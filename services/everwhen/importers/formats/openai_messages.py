"""Lists of `{role, content}`: bare, under `messages`, one to a line, or a conversation to a line.

The file is read twice. Request logs repeat the whole history on each line, so the first pass finds the conversations
that are the beginning of another.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from everwhen.importers import json_stream
from everwhen.importers.chats import Chat, dialogue_role, digest, occurrence, side_time
from everwhen.importers.failures import BadInputError
from everwhen.importers.format import Format, Run, each_of
from everwhen.importers.json_values import Object, identifier, joined, mapping, objects, string, text, text_blocks
from everwhen.importers.options import Options
from everwhen.importers.records import Position, Record, Role, Skipped, Unreadable
from everwhen.importers.sources import Source

_PARTS = ("text", "input_text", "output_text")
_TIMES = ("timestamp", "created_at", "createdAt", "create_time", "created", "time")


@dataclass(frozen=True, slots=True)
class _Turn:
    role: Role
    text: str
    time: Any
    speaker: str
    position: Position


@dataclass
class _Conversation:
    header: Object
    position: Position
    turns: list[_Turn] = field(default_factory=list)

    @property
    def given_id(self) -> str:
        return identifier(self.header.get("conversation_id")) or identifier(self.header.get("id"))

    @property
    def began(self) -> float | None:
        """For ids, which must not depend on the options."""
        moment = side_time(self.turns[0].time, Options(utc=True)) if self.turns else None
        return moment.timestamp() if moment else None

    def add(self, message: Object, position: Position) -> Iterator[Record]:
        # Items such as a function call have a type and no role.
        role = dialogue_role(message.get("role")) if message.get("role") or "type" not in message else None
        if role == "user" and "content" not in message:
            raise BadInputError("a user's message has no `content`")
        if role and (said := _said(message, role)):
            self.turns.append(_Turn(role, said, _time(message), string(message.get("name")), position))
        yield from ()

    def beginnings(self) -> list[str]:
        """A digest of the first turn, of the first two, and so on."""
        start = digest(self.given_id, self.began)
        return list(accumulate(self.turns, lambda last, turn: digest(last, turn.role, turn.text), initial=start))[1:]


def _is_message(record: Object) -> bool:
    return isinstance(record.get("role"), str) and ("content" in record or "tool_calls" in record)


def _messages(record: Object) -> Any:
    return next(
        (record[name] for name in ("messages", "conversation", "conversations") if objects(record.get(name))), None
    )


def _accepts(record: Object) -> bool:
    return _is_message(record) or any(map(_is_message, objects(_messages(record))))


def _time(record: Object) -> Any:
    return next((record[name] for name in _TIMES if record.get(name)), None)


def _said(message: Object, role: Role) -> str:
    content = message.get("content")
    refusals = [message.get("refusal"), *(part.get("refusal") for part in objects(content))]
    said = joined(text_blocks(content, _PARTS)) or joined([text(each, "refusal") for each in refusals])
    if role == "assistant" and said.startswith("<think>") and "</think>" in said:
        return said.partition("</think>")[2].strip()
    return said


def _conversations(source: Source) -> Iterator[_Conversation | Record]:
    """Single messages belong together if they are in the same array and name the same conversation, or none."""
    loose: dict[tuple[int, str], _Conversation] = {}
    for item in json_stream.items(source, _accepts):
        if isinstance(item, Unreadable):
            yield item
            continue
        header = mapping(item.value)
        messages = item.value if isinstance(item.value, list) else None if "role" in header else _messages(header)
        if messages is not None or header.get("messages") == []:
            conversation = _Conversation(header, item.position)
            yield from each_of(messages or [], item.position, conversation.add)
            yield conversation
        else:
            name = identifier(header.get("conversation_id")) or identifier(header.get("session_id"))
            conversation = loose.setdefault((item.group, name), _Conversation({"id": name}, item.position))
            yield from each_of([item.value], item.position, conversation.add)
    yield from loose.values()


def _read(source: Source, run: Run) -> Iterator[Record]:
    continued: set[str] = set()
    for each in _conversations(source):
        if isinstance(each, _Conversation):
            continued.update(each.beginnings()[:-1])
    names: dict[str, int] = {}
    for each in _conversations(source):
        if not isinstance(each, _Conversation):
            yield each
        elif not each.turns:
            yield Skipped("a conversation with no text", each.position)
        elif each.beginnings()[-1] in continued:
            yield Skipped("a conversation that is the beginning of another", each.position)
        else:
            yield from _chat(each, names, run)


def _chat(conversation: _Conversation, names: dict[str, int], run: Run) -> Iterator[Record]:
    """Without an id it is named by its opening, so that it keeps its name as it grows.

    Chats that open alike are numbered, but only within a file, and ids such as "1" repeat between files too. So a
    message's key covers all that came before it, and different messages never share one.
    """
    beginnings = conversation.beginnings()
    opening = beginnings[0] if conversation.began else beginnings[:2][-1]
    if not conversation.given_id:
        # The same conversation twice is one conversation.
        whole = digest(opening, beginnings[-1])
        if names.setdefault(whole, 0):
            yield Skipped("a conversation that is there twice", conversation.position)
            return
        names[whole] = 1
    title, started = identifier(conversation.header.get("title")), side_time(_time(conversation.header), run.options)
    chat = Chat(
        "openai-messages", "openai", conversation.given_id or occurrence(names, opening), run.options, title, started
    )
    for turn, key in zip(conversation.turns, beginnings, strict=True):
        yield from chat.say(turn.role, turn.text, turn.position, key=key, time=turn.time, speaker=turn.speaker)


FORMAT = Format("openai-messages", "OpenAI-style messages", _read, _accepts)
