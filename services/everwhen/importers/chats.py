"""Gives the messages of a conversation their ids and times."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from everwhen.importers.failures import BadInputError, quoted
from everwhen.importers.json_values import keyword
from everwhen.importers.options import Options
from everwhen.importers.records import Kind, Message, Position, Record, Role, Skipped, Versioning, Warned
from everwhen.importers.times import UnknownZoneError

_ROLES: dict[str, Role] = {
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "model": "assistant",
}
_OTHER_ROLES = ("system", "developer", "tool", "function", "ipython", "critic", "approval", "summary")
_PLAIN_ID = re.compile(r"[A-Za-z0-9._:-]{1,90}")


def digest(*parts: object) -> str:
    """Ids are made of these, so a change here makes every later import add its content again."""
    return hashlib.sha256("\x1f".join(map(str, parts)).encode(errors="surrogatepass")).hexdigest()[:16]


def safe_id(given: str) -> str:
    """The source's own id where it is short and plain, which keeps ours valid and within the limit."""
    return given if _PLAIN_ID.fullmatch(given) else digest(given)


def dialogue_role(value: object) -> Role | None:
    """None for a role that is known not to be dialogue. An unknown one is reported, since it might be."""
    name = keyword(value)
    if name not in _ROLES and name not in _OTHER_ROLES:
        raise BadInputError(f"a message has the unknown role {quoted(value)}" if name else "a message has no role")
    return _ROLES.get(name)


def present(**values: str) -> dict[str, str]:
    return {name: value for name, value in values.items() if value}


def side_time(value: object, options: Options) -> datetime | None:
    """For a time that only serves as an estimate or an order, and so is no loss if it cannot be read."""
    try:
        return options.time(value)
    except BadInputError:
        return None


def occurrence(counts: dict[str, int], *parts: object) -> str:
    """A key for a message that has no id. People do type "continue" twice."""
    key = digest(*parts)
    counts[key] = counts.get(key, 0) + 1
    return f"{key}-{counts[key]}"


@dataclass
class Chat:
    format: str
    vendor: str
    key: str
    options: Options
    title: str | None = None
    latest: datetime | None = None
    """The conversation's own time at first, then that of the last message that had one."""
    metadata: Mapping[str, str] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)
    said: int = 0

    def __post_init__(self) -> None:
        self.conversation = f"{self.vendor}:{safe_id(self.key)}"

    def say(
        self,
        role: Role,
        text: str,
        position: Position,
        *,
        key: str = "",
        time: object = None,
        kind: Kind = Kind.DIALOGUE,
        extract: bool = True,
        speaker: str = "",
        metadata: Mapping[str, str] | None = None,
        versioning: Versioning = "by_text",
    ) -> Iterator[Record]:
        """The message, unless it is blank. Without `key`, role and text identify it. `time` is as it was written."""
        if not (text := text.strip()):
            return
        moment = None
        try:
            moment = time if isinstance(time, datetime) else self.options.time(time)
        except BadInputError as error:
            self.latest = error.roughly if isinstance(error, UnknownZoneError) else self.latest
            yield Warned(f"kept without its time: {error}", position)
        self.latest = moment or self.latest
        self.said += 1
        yield Message(
            format=self.format,
            source_id=f"{self.conversation}/{safe_id(key) if key else occurrence(self.counts, role, text)}",
            position=position,
            metadata={**self.metadata, **metadata} if metadata else self.metadata,
            versioning="by_text" if versioning == "by_time" and not moment else versioning,
            text=text,
            role=role,
            conversation=self.conversation,
            kind=kind,
            speaker=speaker or None,
            title=self.title or None,
            occurred_at=moment,
            estimated_at=None if moment else self.latest,
            extract=extract and kind in (Kind.DIALOGUE, Kind.NOTE),
        )

    def end(self, position: Position) -> Iterator[Record]:
        if not self.said:
            yield Skipped("a conversation with no text", position)
