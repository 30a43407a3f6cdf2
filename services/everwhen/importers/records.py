"""What reading a file yields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from types import MappingProxyType
from typing import Literal, TypeAlias

Role: TypeAlias = Literal["user", "assistant"]
Cardinality: TypeAlias = Literal["one", "many"]
Versioning: TypeAlias = Literal["by_text", "by_time", "current"]


class Kind(StrEnum):
    DIALOGUE = "dialogue"
    DOCUMENT = "document"
    """An attachment or a project's file."""
    MEMORY = "memory"
    """What another assistant noted about the user. It may have been deleted there since, so it is no fact."""
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Position:
    """Lines and records count from 1. `member` is the path in an archive, with `!` between nested archives."""

    file: str
    member: str | None = None
    line: int | None = None
    record: int | None = None

    def at(self, line: int | None = None, record: int | None = None) -> "Position":
        return Position(self.file, self.member, line, record)

    def __str__(self) -> str:
        place = f"{self.file}!{self.member}" if self.member else self.file
        numbers = (("line", self.line), ("record", self.record))
        return ", ".join([place, *(f"{name} {number}" for name, number in numbers if number)])


@dataclass(frozen=True, slots=True, kw_only=True)
class _Content:
    format: str
    source_id: str
    """The same whenever this item is read, also from a later export. It begins with the vendor's name."""
    position: Position = field(compare=False)
    metadata: Mapping[str, str] = field(default_factory=lambda: MappingProxyType({}), hash=False)
    masked: Mapping[str, int] = field(default_factory=lambda: MappingProxyType({}), compare=False)
    """The secrets that were masked, by kind. Those in a title count with the first of a run of its messages."""
    versioning: Versioning = "by_text"
    """As the API's: "by_time" if its own time is that of its last edit, and "current" if it is read where it lives."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Message(_Content):
    """An episode to be. `source_id` contains `conversation`, so no two conversations ever share one."""

    text: str
    role: Role
    conversation: str
    kind: Kind = Kind.DIALOGUE
    speaker: str | None = None
    title: str | None = None
    occurred_at: datetime | None = None
    """The source's own time for this message, if it has one."""
    estimated_at: datetime | None = None
    """Without `occurred_at`: the time of the message before, or of the conversation, or of the file."""
    extract: bool = True
    """False where the words are not the speaker's own, so that no facts about the user may be taken from them."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact(_Content):
    """A claim to be: text, or subject, attribute and value, or both."""

    text: str | None = None
    subject: str | None = None
    attribute: str | None = None
    value: str | None = None
    cardinality: Cardinality | None = None
    valid_from: datetime | None = None
    valid_to: datetime | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Block(_Content):
    """`limit` counts characters, and the text is within it."""

    label: str
    text: str
    limit: int | None = None
    read_only: bool = False
    updated_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Skipped:
    """Left out on purpose. `messages` is 0 for a file, a conversation or anything else that was not counted."""

    reason: str
    position: Position
    messages: int = 0


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Lost: a record if the position has a line or a record, else a file or the rest of it."""

    reason: str
    position: Position


@dataclass(frozen=True, slots=True)
class Warned:
    """Nothing was left out, but the user should know."""

    reason: str
    position: Position


Content: TypeAlias = Message | Fact | Block
Record: TypeAlias = Content | Skipped | Unreadable | Warned
