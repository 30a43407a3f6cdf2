"""Reads a whole space, a stretch of its journal at a time."""

from collections.abc import Iterator

from sqlalchemy import Connection

from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.store import claims, episodes
from everwhen.store.spaces import Space

_REVISIONS = 2000
_CHARACTERS = 8_000_000


def pages(connection: Connection, space: Space) -> Iterator[tuple[list[Episode], list[Claim]]]:
    first, here = 1, (connection, space.id)
    while first <= space.revision:
        last = episodes.last_within(*here, first, first + _REVISIONS, _CHARACTERS)
        yield episodes.between(*here, first, last), claims.between(*here, first, last)
        first = last + 1
