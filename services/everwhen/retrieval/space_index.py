"""One space's index: opened or rebuilt, brought up to date, maintained, and closed."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from everwhen import _core
from everwhen.retrieval import feed, index_files
from everwhen.retrieval.feed import Position
from everwhen.store.database import Database
from everwhen.store.spaces import Space

log = logging.getLogger(__name__)

T = TypeVar("T")


@dataclass(frozen=True)
class Resources:
    """What all indexes of a server share. `upkeep` has one thread, which leaves the other cores to searches."""

    database: Database
    folder: Path
    embedder: str
    upkeep: Executor


async def _run(executor: Executor | None, work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(executor, work)


class SpaceIndex:
    """Run the methods in tasks of their own: a call into the core goes on when its caller is cancelled."""

    def __init__(self, resources: Resources, space: Space) -> None:
        self._resources = resources
        self._uid = space.uid
        self._folder = resources.folder / space.uid
        self._feeding = asyncio.Lock()
        self._tidying = asyncio.Lock()
        self._position = Position()
        self.core: _core.Index | None = None

    def is_at(self, space: Space) -> bool:
        return self.core is not None and self._position.is_at(space)

    def covers(self, space: Space) -> bool:
        return self.core is not None and self._position.covers(space)

    @property
    def revision(self) -> int:
        return self._position.revision

    @property
    def is_busy(self) -> bool:
        return self._feeding.locked() or self._tidying.locked()

    async def catch_up(self, space: Space) -> _core.Index:
        async with self._feeding:
            try:
                return await self._feed(space)
            except (_core.DamagedIndexError, feed.DivergedError) as error:
                cause = str(error) or "it follows another history than the database's"
                log.warning("rebuilding the index of %s: %s", self._uid, cause)
                await self._release(keep=False)
                return await self._feed(space)

    async def _feed(self, space: Space) -> _core.Index:
        database = self._resources.database
        core = self.core = self.core if self.core is not None else await self._open(space)
        # A position that is ahead of the caller's view is checked against the journal once.
        done = self._position.is_at(space)
        while not done:
            async with database.unless_deleted([space.id]):
                step, reached = await database.read(feed.next_batch, space, self._position, self._resources.embedder)
            if reached != self._position:
                await asyncio.to_thread(step.apply, core, reached)
            self._position = reached
            done = reached.covers(space)
        return core

    async def _open(self, space: Space) -> _core.Index:
        identity = f"{space.uid}/{self._resources.embedder}"
        if not self._folder.exists():
            self._position = Position()
            return _core.Index(self._folder, identity)
        core = await asyncio.to_thread(_core.Index, self._folder, identity)
        self._position = await self._resources.database.read(
            feed.saved_position, space, core.revision, core.vector_cursor
        )
        return core

    async def delete_files(self) -> None:
        """The index goes on answering from memory, and its next save writes all of it."""
        async with self._tidying:
            await asyncio.to_thread(index_files.delete, self._resources.folder, self._uid)

    async def tidy(self) -> None:
        """Do the maintenance that is due, a step at a time, so that other spaces get their turns."""
        while (core := self.core) is not None and core.needs_maintenance:
            async with self._tidying:
                await _run(self._resources.upkeep, core.maintain)

    async def save(self) -> None:
        async with self._tidying:
            if (core := self.core) is not None:
                await asyncio.to_thread(core.save)

    async def close(self, *, keep: bool) -> None:
        """Free the memory, and save or delete the files. The next `catch_up` opens the index again."""
        async with self._feeding:
            await self._release(keep=keep)

    async def _release(self, *, keep: bool) -> None:
        core, self.core = self.core, None
        if core is not None:
            core.close()
        if not keep:
            await self.delete_files()
            return
        async with self._tidying:
            if core is not None:
                await asyncio.to_thread(core.save)
