"""Mentions: the names that an episode holds."""

from collections.abc import Iterable
from dataclasses import dataclass

from everwhen.memory import journal
from everwhen.memory.instants import Instant


@dataclass(frozen=True, slots=True)
class Mention:
    """`episode` is a version's revision. A mention is believed from `recorded_from` for as long as that version is.

    It has a `recorded_to` only if an upgrade has put one with another key in its place.
    """

    episode: int
    key: str
    name: str
    type: str
    sentence: int
    occurred_at: Instant
    recorded_from: Instant
    recorded_to: Instant | None = None


def digest(salt: bytes, mentions: Iterable[Mention]) -> str:
    """Of one episode's mentions, under that episode's salt."""
    rows = sorted([m.key, m.name, m.type, m.sentence, m.occurred_at, m.recorded_from] for m in mentions)
    return journal.salted_digest(salt, {"mentions": rows}).hex()[:32]
