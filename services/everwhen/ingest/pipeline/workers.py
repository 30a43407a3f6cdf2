"""The background workers of one server, and waiting for their work."""

import asyncio
import time
from collections.abc import Collection

from everwhen.hosting import judging
from everwhen.hosting.background import Signal, Tasks, wait
from everwhen.hosting.embedding import Embedding
from everwhen.hosting.judging import JudgeLoader
from everwhen.hosting.llm import MeteredLlm
from everwhen.ingest.erasure.scrubbing import Scrubber
from everwhen.ingest.facts import upgrading
from everwhen.ingest.pipeline.bulk_throttle import BulkThrottle
from everwhen.ingest.pipeline.llm_reading import LlmWorker, link_without_llm
from everwhen.ingest.pipeline.statement_indexes import StatementIndexes
from everwhen.ingest.pipeline.understanding import UnderstandingWorker
from everwhen.ingest.pipeline.vector_worker import VectorWorker
from everwhen.ingest.writes.tenant_defaults import DefaultsPropagator
from everwhen.store import backlog, deletions, disk
from everwhen.store.backlog import Pending, Task
from everwhen.store.database import Database
from everwhen_client.v1 import core_pb2, ingest_pb2

POLL_SECONDS = 0.25
"""How often to look for what another server has written."""

_WAIT_SECONDS = 1.0
# After this long the server starts, and the spaces that are left answer as they did before until their turn.
_UPGRADE_SECONDS = 10.0
_STALLED = ingest_pb2.MODEL_STATE_OFF, ingest_pb2.MODEL_STATE_UNAVAILABLE
_VECTORS_FOLLOW = "what is stored is found by keyword alone until its vectors follow"


class Pipeline:
    def __init__(
        self,
        database: Database,
        embedding: Embedding,
        judge: JudgeLoader | None,
        llm: MeteredLlm | None,
        defaults: tuple[Signal, Signal],
        index_bytes: int,
    ) -> None:
        self.database = database
        self.embedding = embedding
        self.written = Signal()
        self.erased = Signal()
        self._progressed = Signal()
        self.throttle = BulkThrottle()
        self.worker = VectorWorker(database, embedding, self.written, self._progressed, self.throttle)
        self.judge = judge
        indexes = StatementIndexes(database, embedding, index_bytes, self.erased, for_llm=bool(llm))
        self.llm_worker = (
            LlmWorker(llm, database, embedding, self.worker, indexes, self.written, self._progressed) if llm else None
        )
        self._understanding = UnderstandingWorker(
            database,
            embedding,
            self.worker,
            judge,
            indexes,
            bool(llm),
            self.written,
            self._progressed,
            self.throttle,
        )
        self.scrubber = Scrubber(database, self.erased, self._progressed)
        self._propagator = DefaultsPropagator(database, self.written, *defaults)
        self._tasks = Tasks()

    def worked_on(self) -> list[Task]:
        embeds = self.embedding.status().state != ingest_pb2.MODEL_STATE_OFF
        return [Task.EXTRACT, *([Task.EMBED] if embeds else []), *([Task.LLM_EXTRACT] if self.llm_worker else [])]

    async def start(self) -> None:
        upgrade = self._tasks.spawn(upgrading.upgrade_all(self.database))
        await asyncio.wait([upgrade], timeout=_UPGRADE_SECONDS)
        self.worker.start(self._tasks)
        self._understanding.start(self._tasks)
        if self.llm_worker:
            self.llm_worker.start(self._tasks)
        else:
            self._tasks.spawn(link_without_llm(self.database))
        self._tasks.repeat("copying defaults into spaces", self._propagator.step)
        self._tasks.repeat("scrubbing the database", self.scrubber.step)
        self._tasks.repeat("emptying the database's log", self.scrubber.give_room_back)

    async def stop(self) -> None:
        await self._tasks.cancel()
        self._understanding.close()

    async def after_commit(self, space_id: int, awaited: range) -> None:
        self.written.fire()
        if awaited:
            await self.embedding.soon(2 * _WAIT_SECONDS)
            await self.await_backlog(space_id, awaited, [Task.EMBED])

    async def await_backlog(
        self, space_id: int, revisions: range, tasks: Collection[Task] = tuple(Task), *, deferred: bool = False
    ) -> tuple[int, list[core_pb2.Notice]]:
        """Wait briefly for these revisions' jobs. Returns how many are left, and why if none of them can be done."""
        deadline = time.monotonic() + _WAIT_SECONDS
        while True:
            progressed = self._progressed.next()
            counts = await self.database.read(
                backlog.count_between, space_id, revisions.start, revisions.stop - 1, deferred=deferred
            )
            obstacles = [await self._obstacle(task, counts[task]) for task in tasks if counts[task].total]
            left = sum(counts[task].total for task in tasks)
            if all(obstacles):
                return left, list({notice.message: notice for notice in obstacles if notice}.values())
            if (seconds := deadline - time.monotonic()) <= 0:
                return left, []
            await wait(progressed, min(seconds, POLL_SECONDS))

    async def _obstacle(self, task: Task, pending: Pending) -> core_pb2.Notice | None:
        if task == Task.SCRUB:
            return await self._scrub_obstacle()
        if self.database.is_full:
            return core_pb2.Notice(missing="disk", message=disk.FULL)
        if task == Task.EMBED and self.embedding.status(self.worker.failure).state in _STALLED:
            return self.notices()[0]
        if task == Task.RELINK and not self._understanding.has_all_models:
            return core_pb2.Notice(missing="judge", message="Some follow-ups wait for a model that cannot be had.")
        if task == Task.EMBED and pending.refused == pending.total:
            message = f"The embedding model refused {pending.refused} of the texts, which are found by keyword alone."
            return core_pb2.Notice(missing="vectors", message=message)
        problem = self.llm_worker.obstacle(pending) if self.llm_worker else "This server has none configured."
        if task == Task.LLM_EXTRACT and problem:
            return core_pb2.Notice(missing="llm", message=f"The LLM's reading is delayed. {problem}")
        return None

    def notices(self, *, embeds: bool = True) -> list[core_pb2.Notice]:
        """For a write's reply. A model that is being read from the cache is seconds away, and not worth a notice."""
        is_due = embeds and self.embedding.status().state != ingest_pb2.MODEL_STATE_LOADING
        vectors = self.embedding.notices(_VECTORS_FOLLOW, self.worker.failure) if is_due else []
        return [*vectors, *judging.notices(self.judge)]

    async def disk_problem(self) -> str:
        """Why writes fail, or why erased text cannot leave the files. Empty if all is well."""
        owed = await self.database.read(deletions.is_scrub_owed)
        return (owed and await self.scrubber.obstacle()) or (disk.FULL if self.database.is_full else "")

    async def await_deletions(self, tenant: str, seconds: float = _WAIT_SECONDS) -> tuple[int, list[core_pb2.Notice]]:
        """As `await_backlog`, for the bytes of the tenant's deleted spaces."""
        deadline = time.monotonic() + seconds
        while True:
            progressed = self._progressed.next()
            if not (left := await self.database.read(deletions.count_unfinished, tenant)):
                return 0, []
            if notice := await self._scrub_obstacle():
                return left, [notice]
            if time.monotonic() >= deadline:
                return left, []
            await wait(progressed, POLL_SECONDS)

    async def _scrub_obstacle(self) -> core_pb2.Notice | None:
        problem = await self.scrubber.obstacle(anew=True)
        return core_pb2.Notice(missing="scrub", message=problem) if problem else None
