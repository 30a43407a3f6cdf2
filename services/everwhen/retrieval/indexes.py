"""The indexes in memory: loaded when first needed, and dropped, least recently used first, above a cap."""

import asyncio
import logging
import math
import time
from collections import OrderedDict
from dataclasses import dataclass

from everwhen import _core
from everwhen.hosting.background import Tasks
from everwhen.memory.instants import Instant
from everwhen.retrieval import index_files
from everwhen.retrieval.space_index import Resources, SpaceIndex
from everwhen.store import deletions, journal, monitoring, spaces
from everwhen.store.spaces import Space, SpaceDeletedError
from everwhen_client.errors import EverwhenError, InternalError, Reason, SetupError

log = logging.getLogger(__name__)

# A shorter journal is read in milliseconds when a search needs it, so only longer ones are followed unasked.
_FOLLOWED_REVISIONS = 1000
_FOLLOW_SECONDS = 1.0
_RETRY_SECONDS = 10.0


@dataclass
class _Slot:
    index: SpaceIndex
    size: int = 0
    users: int = 0
    has_erasures: bool = False
    upkeep: "asyncio.Task[None] | None" = None
    settling: "asyncio.Task[None] | None" = None


class Indexes:
    def __init__(self, resources: Resources, memory_cap: int) -> None:
        self._resources = resources
        self._cap = memory_cap
        self._slots: OrderedDict[str, _Slot] = OrderedDict()
        self._heads: dict[str, tuple[int, int]] | None = None
        self._deletions: int | None = None
        self._dropping = asyncio.Lock()
        self._undeleted: set[str] = set()
        self._retries: dict[str, float] = {}
        self._tasks = Tasks()
        self._eviction: asyncio.Task[None] | None = None
        self.memory_bytes = 0

    def start(self) -> None:
        try:
            self._resources.folder.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise SetupError(f"cannot use {self._resources.folder} for indexes: {error.strerror}") from error
        self._tasks.repeat("following the journal", self._follow)

    async def stop(self) -> None:
        await self._tasks.cancel()
        for uid, slot in list(self._slots.items()):
            await self._close(uid, slot)

    def revisions(self) -> dict[str, int]:
        """How far each loaded index has read, by its space's uid."""
        return {uid: slot.index.revision for uid, slot in self._slots.items() if slot.index.core is not None}

    async def current(self, space: Space) -> _core.Index:
        """An index that holds at least what `space` counts. Loading goes on if the caller gives up."""
        return await self._catch_up(self._slot(space), space)

    async def _catch_up(self, slot: _Slot, space: Space) -> _core.Index:
        if slot.index.core is not None and slot.index.is_at(space):
            return slot.index.core
        slot.users += 1
        slot.has_erasures |= bool(space.erased_revision)
        return await asyncio.shield(self._tasks.spawn(self._load(slot, space)))

    async def settle(self, space: Space, seconds: float) -> bool:
        """Whether the index was brought up to date, tidied and saved in time. If not, the work goes on."""

        async def work() -> None:
            await self.current(space)
            await self._save(slot, space, tidy=True)

        slot = self._slot(space)
        if slot.settling is None or slot.settling.done():
            slot.settling = self._tasks.spawn(work())
        done, _ = await asyncio.wait([slot.settling], timeout=seconds)
        for task in done:
            task.result()
        return bool(done) and (slot.index.core is None or slot.index.covers(space))

    async def _save(self, slot: _Slot, space: Space, *, tidy: bool = False) -> None:
        """Write an index that covers `space`, and note that its erasures have reached the files.

        Files that owe an erasure and cannot be rewritten are deleted.
        """
        owed = await self._owed_erasure(space)
        try:
            if tidy:
                await slot.index.tidy()
            await slot.index.save()
        except (_core.CoreError, OSError) as error:
            if owed is not None:
                await self._delete_files(space.uid, slot)
            raise InternalError(f"the index of {space.uid} could not be saved: {error}", Reason.INTERNAL) from error
        if owed is not None and slot.index.covers(space):
            try:
                index_files.note_erasure(self._resources.folder, space.uid, owed)
            except OSError as error:
                log.warning("the erasure has reached the index of %s, but could not be noted: %s", space.uid, error)

    async def _owed_erasure(self, space: Space) -> Instant | None:
        """The stamp of the space's last erasure, unless that is known to have reached the files."""
        if not space.erased_revision:
            return None
        stamp = await self._resources.database.read(journal.stamp_of, space.id, space.erased_revision)
        return None if index_files.noted_erasure(self._resources.folder, space.uid) == stamp else stamp

    async def _delete_files(self, uid: str, slot: _Slot | None) -> None:
        try:
            if slot is None:
                await asyncio.to_thread(index_files.delete, self._resources.folder, uid)
            else:
                await slot.index.delete_files()
        except OSError as error:
            log.error("the index %s may hold erased text, and could not be deleted: %s", uid, error)
            self._undeleted.add(uid)
        else:
            self._undeleted.discard(uid)

    async def discard(self, space: Space, cause: Exception) -> None:
        """Throw away an index that failed. The next search rebuilds it."""
        log.warning("rebuilding the index of %s: %s", space.uid, cause)
        await asyncio.shield(self._tasks.spawn(self._close(space.uid, self._slot(space), keep=False)))

    def _slot(self, space: Space) -> _Slot:
        if space.uid not in self._slots:
            self._slots[space.uid] = _Slot(SpaceIndex(self._resources, space))
        self._slots.move_to_end(space.uid)
        return self._slots[space.uid]

    async def _load(self, slot: _Slot, space: Space) -> _core.Index:
        try:
            try:
                core = await slot.index.catch_up(space)
            finally:
                slot.users -= 1
        except SpaceDeletedError:
            await self._close(space.uid, slot, keep=False)
            raise
        if core.needs_maintenance and (slot.upkeep is None or slot.upkeep.done()):
            slot.upkeep = self._tasks.spawn(self._tidy(slot, space))
        self._measure(slot)
        return core

    async def _tidy(self, slot: _Slot, space: Space) -> None:
        try:
            await slot.index.tidy()
        except _core.DamagedIndexError as error:
            await self.discard(space, error)
        except _core.CoreError as error:
            log.error("the index of %s could not be saved, and is served from memory: %s", space.uid, error)
            await asyncio.sleep(30)
        self._measure(slot)

    def _measure(self, slot: _Slot) -> None:
        size = slot.index.core.memory_bytes if slot.index.core is not None else 0
        self.memory_bytes += size - slot.size
        slot.size = size
        if self.memory_bytes > self._cap and (self._eviction is None or self._eviction.done()):
            self._eviction = self._tasks.spawn(self._evict())

    async def _evict(self) -> None:
        """The most recently used index stays, even if it alone is over the cap."""
        while self.memory_bytes > self._cap and len(self._slots) > 1:
            newest = next(reversed(self._slots))
            idle = ((uid, slot) for uid, slot in self._slots.items() if not slot.users and uid != newest)
            if (victim := next(idle, None)) is None:
                return
            await self._close(*victim)

    async def _close(self, uid: str, slot: _Slot, *, keep: bool = True) -> None:
        try:
            await slot.index.close(keep=keep)
        except (_core.CoreError, OSError) as error:
            log.error("the index %s could not be saved, and will be rebuilt: %s", uid, error)
            if slot.has_erasures:
                await self._delete_files(uid, slot)
        self.memory_bytes -= slot.size
        slot.size = 0
        # While anything holds the slot, a second one would share its folder.
        if not slot.users and not slot.index.is_busy and self._slots.get(uid) is slot:
            del self._slots[uid]

    def _is_worth_following(self, space: Space) -> bool:
        return space.revision >= _FOLLOWED_REVISIONS and (
            space.uid in self._slots or self.memory_bytes < self._cap // 2
        )

    async def _follow(self) -> None:
        """Take erasures to the files, also of indexes that nobody searches, and index large spaces as they grow.

        The second spares the first search after an import its wait, and never pushes out an index that is in use.
        """
        await self._drop_orphans()
        found = await self._resources.database.read(spaces.long_or_erased_from, _FOLLOWED_REVISIONS)
        heads = {space.uid: (space.revision, space.vector_cursor) for space in found}
        for space in found:
            has_moved = self._heads is None or self._heads.get(space.uid) != heads[space.uid]
            if not has_moved and time.monotonic() < self._retries.get(space.uid, math.inf):
                continue
            self._retries.pop(space.uid, None)
            try:
                await self._follow_space(space)
            except SpaceDeletedError:
                continue
            except Exception as error:
                expected = isinstance(error, EverwhenError)
                log.warning("following the journal of %s failed: %s", space.uid, error, exc_info=not expected)
                self._retries[space.uid] = time.monotonic() + _RETRY_SECONDS
        self._heads = heads
        await asyncio.sleep(_FOLLOW_SECONDS)

    async def _follow_space(self, space: Space) -> None:
        is_indexed = space.uid in self._slots or (self._resources.folder / space.uid).exists()
        if is_indexed and await self._owed_erasure(space) is not None:
            try:
                await self.current(space)
            except (_core.CoreError, InternalError, OSError):
                await self._delete_files(space.uid, self._slot(space))
                raise
            await self._save(self._slot(space), space)
        elif self._heads is not None and self._is_worth_following(space):
            await self._catch_up(self._slots.get(space.uid) or self._slot(space), space)

    async def _drop_orphans(self) -> None:
        """The indexes of spaces that the database lacks: at the start, as after a restore, and after each deletion."""
        async with self._dropping:
            if (count := await self._resources.database.read(deletions.count)) == self._deletions:
                return
            uids = await asyncio.to_thread(index_files.uids, self._resources.folder) | set(self._slots)
            for uid in await self._orphans_among(uids):
                log.info("deleting the index %s, whose space is not in the database", uid)
                if slot := self._slots.get(uid):
                    await self._close(uid, slot, keep=False)
                await self._delete_files(uid, None)
            self._deletions = count

    async def _orphans_among(self, uids: set[str]) -> set[str]:
        return uids - set(await self._resources.database.read(monitoring.heads, set(uids)))

    async def settle_deletions(self, *, strictly: bool) -> None:
        """`strictly`, files that could not be deleted earlier are tried again, and are an error if they stay."""
        await asyncio.shield(self._tasks.spawn(self._drop_orphans()))
        for uid in await self._orphans_among(self._undeleted) if strictly else ():
            await self._delete_files(uid, None)
            if uid in self._undeleted:
                message = f"the index {uid} of a deleted space is still on disk; see the server's log"
                raise InternalError(message, Reason.INTERNAL)
