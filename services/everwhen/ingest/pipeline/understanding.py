"""The one stage after the commit: each statement is read outside any lock, and stored in one transaction."""

import asyncio
import logging
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from everwhen.hosting.background import Signal, Tasks, wait
from everwhen.hosting.embedding import Embedding
from everwhen.hosting.judging import JudgeLoader
from everwhen.hosting.model_status import is_on_its_way, status_of
from everwhen.ingest.facts.voting import VoteNeeded, Votes
from everwhen.ingest.pipeline import jobs, storing
from everwhen.ingest.pipeline.bulk_throttle import BulkThrottle
from everwhen.ingest.pipeline.jobs import Due
from everwhen.ingest.pipeline.leasing import leased
from everwhen.ingest.pipeline.statement_indexes import StatementIndexes
from everwhen.ingest.pipeline.storing import Result
from everwhen.ingest.pipeline.surroundings import Found, Surroundings
from everwhen.ingest.pipeline.vector_worker import VectorWorker
from everwhen.ingest.writes.reading import write_drafts
from everwhen.memory import instants
from everwhen.memory.follow_ups import is_statement
from everwhen.memory.proposals import provisional
from everwhen.memory.summaries import Summary
from everwhen.models import Embedder, ModelUnavailableError, priority
from everwhen.store import backlog, spaces
from everwhen.store.backlog import Lane, Task
from everwhen.store.database import Database
from everwhen.store.spaces import Space, SpaceDeletedError
from everwhen.understanding.local import LocalReader, warm_up
from everwhen.understanding.nearby import StatementIndex
from everwhen.understanding.reader import InContext, Reader, Statement, Understood
from everwhen_client.errors import UnavailableError
from everwhen_client.v1 import ingest_pb2

log = logging.getLogger(__name__)

_CHARACTERS_A_ROUND = 200_000
_PATIENCE_SECONDS = 0.5
_PAUSE_SECONDS = 0.05
_SECONDS_A_VECTOR = 0.005
_LONGEST_DELAY_SECONDS = 60.0


class _Queue(NamedTuple):
    task: Task
    lane: Lane
    jobs: int

    @property
    def links(self) -> bool:
        """An import's facts and names come first, and its links in a job of their own."""
        return (self.task, self.lane) != (Task.EXTRACT, Lane.BULK)


# Each loop takes from the first of its queues that has work.
_LOOPS = {
    "live": (_Queue(Task.EXTRACT, Lane.LIVE, 16), _Queue(Task.LINK, Lane.LIVE, 16)),
    "imports": (
        _Queue(Task.EXTRACT, Lane.BULK, 200),
        _Queue(Task.LINK, Lane.BULK, 16),
        _Queue(Task.RELINK, Lane.BULK, 16),
    ),
}


@dataclass
class UnderstandingWorker:
    _database: Database
    _embedding: Embedding
    _vectors: VectorWorker
    _judge: JudgeLoader | None
    _indexes: StatementIndexes
    _uses_llm: bool
    _written: Signal
    _progressed: Signal
    _throttle: BulkThrottle

    def __post_init__(self) -> None:
        self._threads = {lane: ThreadPoolExecutor(1, f"understand-{lane}", priority.lower) for lane in Lane}

    def start(self, tasks: Tasks) -> None:
        tasks.spawn(asyncio.to_thread(warm_up))
        self._indexes.start(tasks)
        for name, queues in _LOOPS.items():
            tasks.repeat(f"understanding ({name})", partial(self._round, queues))

    def close(self) -> None:
        for thread in self._threads.values():
            thread.shutdown(wait=False, cancel_futures=True)

    @property
    def _embedder(self) -> Embedder | None:
        return None if self._vectors.failure else self._embedding.embedder

    def _reader(self, queue: _Queue, space: Space) -> LocalReader:
        judge = self._judge.loaded if self._judge and not self._is_for_llm(queue, space) else None
        return LocalReader(judge, self._threads[queue.lane], extracts=queue.task == Task.EXTRACT)

    def _is_for_llm(self, queue: _Queue, space: Space) -> bool:
        """Whether the LLM will read the turns again, and link them. Until then the rules' claims can only dispute."""
        return self._uses_llm and space.extraction and queue.task == Task.EXTRACT

    @property
    def _statuses(self) -> list[ingest_pb2.ModelStatus]:
        return [self._embedding.status(self._vectors.failure), status_of(self._judge)]

    @property
    def has_all_models(self) -> bool:
        """Those that are switched off are not missed."""
        return all(each.state in (ingest_pb2.MODEL_STATE_READY, ingest_pb2.MODEL_STATE_OFF) for each in self._statuses)

    async def _round(self, queues: Sequence[_Queue]) -> None:
        await self._throttle.give_way(queues[0].lane)
        written = self._written.next()
        # What is read without a model stays so, and a model that is on its way is worth the wait.
        if any(map(is_on_its_way, self._statuses)):
            await asyncio.sleep(2 * _PAUSE_SECONDS)
            return
        for queue in (queue for queue in queues if queue.task != Task.RELINK or self.has_all_models):
            async with leased(self._database, *queue, _CHARACTERS_A_ROUND) as due:
                for space, own in jobs.by_space(due).items():
                    await self._work_off(queue, space, sorted(own, key=lambda each: each.job.revision))
                    self._progressed.fire()
                    self._written.fire()
            if due:
                return
        await wait(written, jobs.IDLE_SECONDS)

    async def _work_off(self, queue: _Queue, space: Space, due: Sequence[Due]) -> None:
        """One space's trouble holds up no other."""
        revisions = [each.job.revision for each in due]
        try:
            links = queue.links and not self._is_for_llm(queue, space)
            index = await self._index(queue, space, revisions) if links else None
            # Facts and names do not wait for an index. The links then get a job of their own.
            if index is None and queue.task != Task.EXTRACT:
                return
            around = None
            if index:
                stored = await self._database.read(self._indexes.stored_vectors, space, revisions)
                around = Surroundings(self._database, self._indexes, self._threads[queue.lane], space, index, stored)
            results: list[Result] = []
            for statement in (each.item for each in due if not isinstance(each.item, Summary)):
                results.append(await self._understand(queue, space, statement, around))
                # A vote rolls the transaction back, so there are the claims of one turn at most in it.
                if results[-1].understood.drafts or results[-1].understood.filings:
                    await self._store(queue, space, results)
                    results = []
            if results:
                await self._store(queue, space, results)
        except (UnavailableError, SpaceDeletedError):
            raise
        except Exception:
            log.exception("what was said in space %d could not be understood, and is put off", space.id)
            until = self._database.clock() + 4 ** min(due[0].job.attempts, 7) * instants.SECOND
            await self._database.write_to(space, backlog.postpone, space.id, queue.task, revisions, until)

    async def _index(self, queue: _Queue, space: Space, revisions: Sequence[int]) -> StatementIndex | None:
        """None if something else comes first: an import's vectors, or the loading of a large space."""
        embedder, is_live = self._embedder, queue.lane == Lane.LIVE
        lacking = await self._lacking_vectors(space, revisions[0] if is_live else 1, revisions[-1]) if embedder else 0
        if lacking and not is_live:
            await self._delay(queue, space, lacking * _SECONDS_A_VECTOR)
            return None
        space = await self._database.read(spaces.require, space.id)
        index = await self._indexes.current(space, _PATIENCE_SECONDS if is_live else None)
        if index is None and queue.task != Task.EXTRACT:
            await self._delay(queue, space, _PATIENCE_SECONDS)
        elif index and embedder and index.unembedded and not is_live:
            await self._indexes.embed_some(embedder, space, index)
            return None
        return index

    async def _delay(self, queue: _Queue, space: Space, seconds: float) -> None:
        """So that other spaces get their turn."""
        until = self._database.clock() + int(min(seconds, _LONGEST_DELAY_SECONDS) * instants.SECOND)
        await self._database.write_to(space, backlog.delay, space.id, queue.task, queue.lane, until)

    async def _lacking_vectors(self, space: Space, first: int, last: int) -> int:
        """Waits briefly for them, since a writer may be waiting too, and they would else be made twice."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            progressed = self._progressed.next()
            pending = (await self._database.read(backlog.count_between, space.id, first, last))[Task.EMBED]
            if pending.total == pending.refused or time.monotonic() >= deadline:
                return pending.total - pending.refused
            await wait(progressed, _PAUSE_SECONDS)

    async def _understand(
        self, queue: _Queue, space: Space, statement: Statement, around: Surroundings | None
    ) -> Result:
        reader: Reader = self._reader(queue, space)
        found, is_complete = Found(InContext(statement)), self.has_all_models
        if around and is_statement(statement):
            try:
                found = await around.of(statement, self._embedder)
            except ModelUnavailableError:
                if queue.task == Task.RELINK:
                    raise
                found, is_complete = await around.of(statement, None), False
        try:
            [understood] = await reader.read([found.context])
        except ModelUnavailableError:
            raise
        except Exception as error:  # noqa: BLE001
            # The same text would fail again for ever, and hold up all others. The message may quote it.
            log.error("%s could not be read (%s), and is kept as it is", statement.id, type(error).__name__)
            understood = Understood()
        following = Task.LINK if around is None else None if is_complete or queue.task == Task.RELINK else Task.RELINK
        if self._is_for_llm(queue, space):
            understood = replace(understood, proposals=list(map(provisional, understood.proposals)))
            following = Task.LLM_EXTRACT
        return Result(statement, understood, found.vectors, following if is_statement(statement) else None)

    async def _store(self, queue: _Queue, space: Space, results: Sequence[Result]) -> None:
        votes, reader, has_judge = Votes(), self._reader(queue, space), bool(self._judge and self._judge.loaded)
        drafts = [draft for each in results for draft in each.understood.drafts]
        job = storing.Job(queue.task, queue.lane, self._embedding.fingerprint, has_judge, self._database.clock)
        while True:
            try:
                return await write_drafts(self._database, space, drafts, storing.store, space, job, results, votes)
            except VoteNeeded as needed:
                vote = self._threads[queue.lane].submit(reader.agrees, needed.ending.older, needed.ending.newer)
                votes.agreed[needed.ending] = await asyncio.wrap_future(vote)
