"""Episodes, and the rule for what counts as a repeat."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from everwhen.memory import ids, journal
from everwhen.memory.instants import Instant, to_datetime
from everwhen_client.errors import Reason, invalid


class Outcome(StrEnum):
    ADDED = "added"
    REVISED = "revised"
    UNCHANGED = "unchanged"
    ERASED = "erased"


class Versioning(StrEnum):
    """What tells a replayed version of an episode from one that its author has changed back."""

    BY_TEXT = "by_text"
    BY_TIME = "by_time"
    CURRENT = "current"


@dataclass(frozen=True, slots=True)
class Draft:
    """An episode as its caller sent it. Absent texts are empty."""

    text: str
    speaker: str
    role: str
    occurred_at: Instant | None
    utc_offset: int
    conversation: str
    source_id: str
    metadata: Mapping[str, str]
    vector: bytes | None
    extract: bool
    versioning: Versioning = Versioning.BY_TEXT
    time_zone: str | None = None


@dataclass(frozen=True, slots=True)
class Episode:
    """One stored version. `revision` is its key, and `position` is the first version's revision."""

    revision: int
    id: str
    version: int
    position: int
    text: str
    speaker: str
    role: str
    occurred_at: Instant
    utc_offset: int
    conversation: str
    source_id: str
    metadata: Mapping[str, str]
    recorded_from: Instant
    recorded_to: Instant | None
    salt: bytes
    time_zone: str | None = None

    @property
    def local_time(self) -> datetime:
        """What the dates in its text are read against."""
        return to_datetime(self.occurred_at, self.utc_offset, self.time_zone)

    def digest(self) -> bytes:
        return journal.salted_digest(
            self.salt,
            {
                "version": self.version,
                "position": self.position,
                "text": self.text,
                "speaker": self.speaker,
                "role": self.role,
                "occurred_at": self.occurred_at,
                "utc_offset": self.utc_offset,
                "time_zone": self.time_zone,
                "conversation": self.conversation,
                "source_id": self.source_id,
                "metadata": dict(self.metadata),
            },
        )


def repeated_version(draft: Draft, versions: Sequence[Episode], field: str) -> Episode | None:
    """The version that `draft` repeats, among those with its source id. Likeness alone never makes a repeat."""
    if versions and versions[0].conversation != draft.conversation:
        raise invalid(f"{field}.source_id", "already belongs to another conversation", Reason.SOURCE_ID_REUSED)
    if not versions:
        return None
    latest = versions[-1]
    same = next((version for version in reversed(versions) if version.text == draft.text), None)
    timed = draft.occurred_at if draft.versioning == Versioning.BY_TIME else None
    if draft.versioning == Versioning.CURRENT or (timed is not None and timed > latest.occurred_at):
        return latest if same is latest else None
    # An older text that arrives late must not take the place of the newer.
    return same or (latest if timed is not None and timed < latest.occurred_at else None)


def next_version(draft: Draft, latest: Episode | None, revision: int, stamp: Instant) -> Episode:
    """The version that `draft` becomes. An edit that gives no time keeps its place in the conversation."""
    timed = latest if latest and draft.occurred_at is None else draft
    occurred_at = stamp if timed.occurred_at is None else timed.occurred_at
    offset = to_datetime(occurred_at, timed.utc_offset, timed.time_zone).utcoffset()
    return Episode(
        revision=revision,
        id=latest.id if latest else ids.new_id(ids.Prefix.EPISODE),
        version=latest.version + 1 if latest else 1,
        position=latest.position if latest else revision,
        text=draft.text,
        speaker=draft.speaker,
        role=draft.role,
        occurred_at=occurred_at,
        utc_offset=int(offset.total_seconds()) if offset else 0,
        time_zone=timed.time_zone,
        conversation=draft.conversation,
        source_id=draft.source_id,
        metadata=draft.metadata,
        recorded_from=stamp,
        recorded_to=None,
        salt=ids.new_salt(),
    )
