"""Finishes erasures and deletions in the background: the rows of deleted spaces go, and then all bytes in the files."""

import asyncio
import logging
import time
from contextlib import suppress

from everwhen.hosting.background import Signal, wait
from everwhen.store import backlog, deletions, disk, spaces
from everwhen.store.backlog import Lane, Task
from everwhen.store.database import Database
from everwhen.store.deletions import Deletion, Stage
from everwhen.store.spaces import SpaceDeletedError
from everwhen_client.errors import UnavailableError

log = logging.getLogger(__name__)

_POLL_SECONDS = 3.0
_PAUSE_SECONDS = 1.0
_RETRY_SECONDS = 30.0


class Scrubber:
    def __init__(self, database: Database, erased: Signal, progressed: Signal) -> None:
        self._database = database
        self._erased = erased
        self._progressed = progressed
        self._failure = ""
        self._failed_at = 0.0
        self._is_rewriting = False
        self._held_up: object = None

    async def obstacle(self, *, anew: bool = False) -> str:
        """Why a scrub cannot be done at present, or empty. `anew` sets off an attempt, and counts no old failure."""
        if self._is_rewriting:
            return ""  # It has taken the room that it needs.
        if anew:
            self._erased.fire()
        is_old = anew and time.monotonic() > self._failed_at + _PAUSE_SECONDS
        return await self._database.read(disk.scrub_obstacle) or ("" if is_old else self._failure)

    async def purge(self, deletion: Deletion) -> None:
        while not await self._database.write(deletions.LOCK, deletions.purge, deletion):
            pass

    async def step(self) -> None:
        erased = self._erased.next()
        try:
            is_idle = not await self._scrub()
        except UnavailableError as error:
            log.warning("scrubbing the database failed, and is tried again: %s", error)
            self._failure = f"What was erased may still be in the database's files, because {error}."
            self._failed_at = time.monotonic()
            self._progressed.fire()
            await asyncio.sleep(_PAUSE_SECONDS)
            await wait(self._erased.next(), _RETRY_SECONDS)
            return
        self._failure = ""
        if is_idle:
            await wait(erased, _POLL_SECONDS)

    async def give_room_back(self) -> None:
        """A write that has failed for lack of room leaves a log that fills the disk."""
        await asyncio.sleep(_POLL_SECONDS)
        if self._database.is_full:
            await self._database.empty_log()

    async def _scrub(self) -> bool:
        """One pass serves all erasures so far, in every space. False if there was nothing that it could do."""
        for deletion in await self._database.read(deletions.at, Stage.ROWS):
            await self.purge(deletion)
        jobs = await self._database.read(backlog.due, Task.SCRUB, Lane.BULK, self._database.clock(), 1000)
        deleted = await self._database.read(deletions.at, Stage.BYTES)
        if not (jobs or deleted):
            return False
        if await self._database.read(disk.scrub_obstacle):
            # This much needs no room, and takes all but the stray copies.
            if self._held_up != (jobs, deleted):
                await self._database.empty_log()
                self._held_up = jobs, deleted
            return False
        self._failure = ""
        self._is_rewriting = True
        try:
            await self._database.scrub()
        finally:
            self._is_rewriting = False
        for space in await self._database.read(spaces.by_ids, list({job.space_id for job in jobs})):
            revisions = [job.revision for job in jobs if job.space_id == space.id]
            with suppress(SpaceDeletedError):
                await self._database.write_to(space, backlog.finish, space.id, Task.SCRUB, revisions)
        if deleted:
            await self._database.write(deletions.LOCK, deletions.advance, deleted, Stage.BYTES, Stage.NOTHING)
        self._progressed.fire()
        return True
