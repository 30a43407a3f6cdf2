"""Messages and facts as the episodes and claims that they become."""

from datetime import UTC, datetime

from everwhen.importers.records import Fact, Kind, Message
from everwhen.importers.times import AssumedZone
from everwhen.memory.imports import IMPORTED_FROM
from everwhen_client import Claim, Episode


def time_of(record: Message | Fact) -> datetime | None:
    moment = record.valid_from if isinstance(record, Fact) else record.occurred_at or record.estimated_at
    return moment.astimezone(moment.tzinfo.zone) if moment and isinstance(moment.tzinfo, AssumedZone) else moment


def episode_of(record: Message | Fact, speaker: str | None) -> Episode:
    metadata, moment = {**record.metadata, IMPORTED_FROM: record.format}, time_of(record)
    if isinstance(record, Fact):
        return Episode(
            record.text or f"{record.subject}'s {record.attribute} is {record.value}",
            speaker=speaker,
            # What will hold next year was said before then.
            occurred_at=moment if moment and moment < datetime.now(UTC) else None,
            source_id=record.source_id,
            metadata=metadata | {"imported_as": "fact"},
            extract=False,
            versioning=record.versioning,
        )
    if record.title:
        metadata["title"] = record.title
    if record.kind != Kind.DIALOGUE:
        metadata["imported_as"] = record.kind.value
    if record.occurred_at is None:
        metadata["time"] = "estimated"
    spoken = record.role == "user" and record.kind in (Kind.DIALOGUE, Kind.NOTE)
    return Episode(
        record.text,
        speaker=record.speaker or (speaker if spoken else None),
        role=record.role,
        occurred_at=moment,
        conversation=record.conversation,
        source_id=record.source_id,
        metadata=metadata,
        extract=record.extract,
        versioning=record.versioning,
    )


def is_latest(fact: Fact, stored: Episode) -> bool:
    """Whether the fact is its episode's latest version, and not one from an older export."""
    timed = fact.valid_from if fact.versioning == "by_time" else None
    return stored.recorded_to is None and not (timed and stored.occurred_at and timed < stored.occurred_at)


def claim_of(fact: Fact, episode_id: str) -> Claim:
    return Claim(
        fact.text,
        subject=fact.subject,
        attribute=fact.attribute,
        value=fact.value,
        cardinality=fact.cardinality,
        valid_from=fact.valid_from,
        valid_to=fact.valid_to,
        sources=[episode_id],
    )
