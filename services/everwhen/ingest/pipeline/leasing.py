"""Shares the backlog out among servers. Leases only save work: a job's result is stored once with or without them."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from everwhen.hosting.background import wait
from everwhen.ingest.pipeline import jobs
from everwhen.ingest.pipeline.jobs import Choose, Due
from everwhen.memory.instants import SECOND, Instant
from everwhen.store import backlog, leases
from everwhen.store.backlog import Lane, Task
from everwhen.store.database import Database
from everwhen.store.leases import JobKey
from everwhen_client.errors import UnavailableError

log = logging.getLogger(__name__)

_LEASE_SECONDS = 6.0
_RENEWALS_A_LEASE = 4
_TRIES = 3


@asynccontextmanager
async def leased(
    database: Database, task: Task, lane: Lane, limit: int, characters: int, choose: Choose = backlog.due
) -> AsyncIterator[list[Due]]:
    """The next jobs, which no other server takes up until the block ends or this one dies."""
    lease = _Lease(database, task)
    for _ in range(_TRIES):
        now = database.clock()
        due = await database.read(jobs.next_texts, task, lane, now, limit, characters, choose)
        # Whoever loses all of them to another server looks at the next ones.
        if not due or not database.is_shared or (due := await lease.take(due, now)):
            break
    if not lease.jobs:
        yield due
        return
    renewing = asyncio.create_task(lease.keep())
    try:
        yield due
    finally:
        lease.ended.set()
        await renewing


class _Lease:
    def __init__(self, database: Database, task: Task) -> None:
        self._database = database
        self._task = task
        self._ends: list[Instant] = []
        self.jobs: set[JobKey] = set()
        self.ended = asyncio.Event()

    def _next_end(self) -> Instant:
        self._ends.append(self._database.clock() + int(_LEASE_SECONDS * SECOND))
        return self._ends[-1]

    async def take(self, due: list[Due], now: Instant) -> list[Due]:
        wanted = {(each.job.space_id, each.job.revision): each for each in due}
        self.jobs = await self._database.mark(leases.take, self._task, list(wanted), now, self._next_end())
        return [each for key, each in wanted.items() if key in self.jobs]

    async def keep(self) -> None:
        """Renew it until it has ended, and then give back what was neither finished nor postponed."""
        is_over = False
        while not is_over:
            await wait(self.ended, _LEASE_SECONDS / _RENEWALS_A_LEASE)
            is_over = self.ended.is_set()
            end = 0 if is_over else self._next_end()
            try:
                async with asyncio.timeout(_LEASE_SECONDS):
                    await self._database.mark(leases.move, self._task, list(self.jobs), self._ends, end)
            except (UnavailableError, TimeoutError) as error:
                log.warning("the lease on %d jobs could not be changed, and may run out: %r", len(self.jobs), error)
