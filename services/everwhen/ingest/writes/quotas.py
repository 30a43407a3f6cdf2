"""Holds the writes that bring new text to their tenant's limits on storage and backlog."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from sqlalchemy import Connection

from everwhen.hosting.rpc.admission import Admission
from everwhen.ingest.writes.write import Write
from everwhen.store import backlog, limits, replies, spaces
from everwhen.store.backlog import Task
from everwhen.store.database import Database
from everwhen.store.limits import Limits
from everwhen_client.errors import Reason, ResourceExhaustedError

T = TypeVar("T")

_COUNT_SECONDS = 1.0
_STORAGE_RETRY_SECONDS = 60.0
_BRINGING_TEXT = {
    f"{rpc}Request" for rpc in ("AddEpisodes", "RecordFacts", "ChangeFact", "CorrectFact", "EditBlock", "SetBlock")
}


@dataclass
class Quota:
    """What a tenant used at the last count, plus what this process has stored since."""

    allowed: Limits | None = None
    stored_bytes: int = 0
    backlog: int = 0
    trusted_until: float = 0.0
    counting: asyncio.Lock = field(default_factory=asyncio.Lock)

    def require_bytes(self, more: int) -> None:
        if more > 0 and self.allowed and 0 < (most := self.allowed.stored_bytes) < self.stored_bytes + more:
            message = f"the tenant stores {self.stored_bytes:,} bytes of text, and {more:,} more would pass its limit"
            facts = {"limit": str(most), "used": str(self.stored_bytes)}
            raise ResourceExhaustedError(f"{message} of {most:,}", Reason.STORAGE_FULL, facts, _STORAGE_RETRY_SECONDS)

    def _require_short_backlog(self) -> None:
        if self.allowed and 0 < (most := self.allowed.backlog) <= self.backlog:
            message = f"{self.backlog:,} of the tenant's items wait for background work, and its limit is {most:,}"
            facts = {"limit": str(most), "used": str(self.backlog)}
            raise ResourceExhaustedError(message, Reason.BACKLOG_FULL, facts, _COUNT_SECONDS)

    def hold(self, connection: Connection, write: Write, change: Callable[[Connection], T]) -> T:
        """What a write stores is known only after it, so a refusal rolls it back. A repeat is never refused."""
        before = spaces.find(connection, write.space)
        if not write.is_begun and (before is None or replies.find(connection, before.id, write.request) is None):
            self._require_short_backlog()
        result = change(connection)
        [after] = spaces.find_all(connection, [write.space])
        grown = after.stored_bytes - (before.stored_bytes if before else 0)
        if grown and not write.is_begun:
            self.require_bytes(max(grown, write.expected_bytes))
        self.stored_bytes += grown
        self.backlog += after.revision - (before.revision if before else 0)
        return result


class Quotas:
    """`tasks` gives those that this server works on. The jobs of any other would hold a tenant up for ever."""

    def __init__(self, database: Database, admission: Admission, tasks: Callable[[], list[Task]]) -> None:
        self._database = database
        self._admission = admission
        self._tasks = tasks
        self._quotas: dict[str, Quota] = defaultdict(Quota)

    async def of(self, tenant: str) -> Quota | None:
        """None for a tenant without such limits, which is not counted at all."""
        allowed = await self._admission.limits_of(tenant)
        if not (allowed.stored_bytes or allowed.backlog):
            return None
        quota = self._quotas[tenant]
        async with quota.counting:
            if quota.allowed != allowed or time.monotonic() >= quota.trusted_until:
                if allowed.stored_bytes:
                    quota.stored_bytes = await self._database.read(limits.bytes_of_tenant, tenant)
                if allowed.backlog:
                    quota.backlog = await self._database.read(backlog.count_for_tenant, tenant, self._tasks())
                quota.allowed, quota.trusted_until = allowed, time.monotonic() + _COUNT_SECONDS
        return quota

    def recount(self, tenant: str) -> None:
        """After a change that `Quota.hold` has not seen."""
        if tenant in self._quotas:
            self._quotas[tenant].trusted_until = 0.0

    async def write(self, write: Write, change: Callable[[Connection], T]) -> T:
        if write.request.call in _BRINGING_TEXT and (quota := await self.of(write.space.tenant)):
            return await self._database.write(write.space, quota.hold, write, change)
        return await self._database.write(write.space, change)
