"""Counts what searches return. A search only adds to a counter, and a crash loses the last few seconds of it."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import Connection

from everwhen.memory.instants import Instant
from everwhen.memory.usefulness import Counts
from everwhen.retrieval.shown import Shown
from everwhen.store import item_status, lookup, spaces
from everwhen.store.database import Database
from everwhen.store.spaces import Space, SpaceName

_FLUSH_SECONDS = 5.0
_LEADING_HITS = 3


class Recalls:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._pending: dict[SpaceName, Counter[tuple[int, int, bool]]] = defaultdict(Counter)

    def note(self, searched: Sequence[Space], shown: Sequence[Shown]) -> None:
        names = {space.id: space.full_name for space in searched}
        for place, each in enumerate(shown):
            self._pending[names[each.space_id]][each.space_id, each.revision, place < _LEADING_HITS] += 1

    async def flush(self, name: SpaceName) -> None:
        """The write queues behind one that is under way, so all counts so far are stored when it returns."""
        noted = self._pending.pop(name, Counter())

        def write(connection: Connection) -> None:
            # What was noted for a deleted space says nothing of a new one with its name.
            own = space.id if (space := spaces.find(connection, name)) else 0
            leading = {key: noted[own, key, True] for space_id, key, _ in noted if space_id == own}
            counts = {key: Counts(count + noted[own, key, False], count) for key, count in leading.items()}
            store(connection, name, counts, self._database.clock())

        try:
            await self._database.write(name, write)
        except Exception:
            self._pending[name].update(noted)
            raise

    async def flush_all(self) -> None:
        for name in list(self._pending):
            await self.flush(name)

    async def flush_later(self) -> None:
        await asyncio.sleep(_FLUSH_SECONDS)
        await self.flush_all()


def store(connection: Connection, name: SpaceName, counts: Mapping[int, Counts], now: Instant) -> None:
    if counts and (space := spaces.find(connection, name)):
        left = lookup.items(connection, space.id, counts) if space.erased_revision else counts
        item_status.count(connection, space.id, {key: counts[key] for key in left}, now)
        spaces.change(connection, space.id, tidy_due_at=0)
