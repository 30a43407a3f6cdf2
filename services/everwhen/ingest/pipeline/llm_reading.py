"""Has the optional LLM read users' turns: one space's at a time, in batches, and in the order of their arrival."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from everwhen.hosting.background import Signal, Tasks, wait
from everwhen.hosting.embedding import Embedding
from everwhen.hosting.llm import MeteredLlm
from everwhen.hosting.model_status import is_on_its_way
from everwhen.ingest.pipeline import jobs, storing
from everwhen.ingest.pipeline.jobs import Due
from everwhen.ingest.pipeline.leasing import leased
from everwhen.ingest.pipeline.statement_indexes import StatementIndexes
from everwhen.ingest.pipeline.storing import Result
from everwhen.ingest.pipeline.surroundings import Found, Surroundings
from everwhen.ingest.pipeline.vector_worker import VectorWorker
from everwhen.ingest.writes.reading import write_drafts
from everwhen.memory.episodes import Episode
from everwhen.memory.instants import SECOND
from everwhen.models import ModelUnavailableError
from everwhen.models.llm import BadAnswerError, EndpointDownError
from everwhen.store import backlog, item_status, spaces
from everwhen.store.backlog import Lane, Pending, Task
from everwhen.store.database import Database
from everwhen.store.spaces import Space, SpaceDeletedError
from everwhen.understanding.llm import MOST_TURNS, LlmReader
from everwhen.understanding.reader import Reader
from everwhen_client.errors import UnavailableError

log = logging.getLogger(__name__)

_CHARACTERS_A_ROUND = 200_000
_ATTEMPTS = 3
_ANSWERS_TO_GROW = 8
_FIRST_WAIT_SECONDS = 1.0
# How long a turn whose answers are unusable is set aside: this at first, then twice as long each time, up to a day.
_PARKED_SECONDS = 3600.0
_LONGEST_PARKED_SECONDS = 86_400.0
_MOST_DOUBLINGS = 20


@dataclass
class LlmWorker:
    llm: MeteredLlm
    _database: Database
    _embedding: Embedding
    _vectors: VectorWorker
    _indexes: StatementIndexes
    _written: Signal
    _progressed: Signal
    proposals: int = 0
    dropped: int = 0
    # Halved by a failure and doubled by a run of answers, which finds a text that fails and suits a slow model.
    _turns: int = MOST_TURNS
    _answers: int = 0
    _last_failed: str = ""
    _is_stalled: bool = False

    def problem_with(self, refused: int) -> str:
        """Why its work is delayed, if it is."""
        aside = f"Turns that it failed on more than once are kept, and will be tried again later: {refused}."
        return f"{self.llm.problem} {aside if refused else ''}".strip()

    def obstacle(self, pending: Pending) -> str:
        """Why it is no use to wait for these jobs, or empty. Another turn's failure is no reason."""
        if pending.refused == pending.total:
            return self.problem_with(pending.refused)
        return self.llm.problem if self._is_stalled else ""

    def start(self, tasks: Tasks) -> None:
        for lane in Lane:
            tasks.repeat(f"reading with the LLM ({lane})", partial(self._round, lane))

    async def _round(self, lane: Lane) -> None:
        progressed, status = self._progressed.next(), self._embedding.status(self._vectors.failure)
        if pause := self.llm.paused_seconds or is_on_its_way(status) * jobs.IDLE_SECONDS / 10:
            self._is_stalled |= pause > jobs.IDLE_SECONDS
            await asyncio.sleep(min(pause, jobs.IDLE_SECONDS))
            return
        # What the nearest statements are found by must be there first.
        awaited = [Task.EXTRACT, *[Task.EMBED] * bool(self._embedding.embedder and not self._vectors.failure)]
        choose = partial(backlog.oldest_of_a_space, awaited=awaited)
        async with leased(self._database, Task.LLM_EXTRACT, lane, self._turns, _CHARACTERS_A_ROUND, choose) as due:
            if due:
                await self._work_off(lane, sorted(due, key=lambda each: each.job.revision))
                self._written.fire()
                self._progressed.fire()
                return
        await wait(progressed, jobs.IDLE_SECONDS)

    async def _work_off(self, lane: Lane, due: Sequence[Due]) -> None:
        """One space's trouble holds up no other."""
        try:
            await self._read(lane, due)
        except (EndpointDownError, BadAnswerError) as error:
            log.warning("the LLM has not read a batch of %d: %s", len(due), error)
            await self._failed(due, is_down=isinstance(error, EndpointDownError))
        except (UnavailableError, SpaceDeletedError):
            raise
        except Exception as error:  # noqa: BLE001
            # The message may quote a turn.
            log.error("%d turns could not be read (%s), and are put off", len(due), type(error).__name__)
            await self._failed(due, is_down=False)

    async def _read(self, lane: Lane, due: Sequence[Due]) -> None:
        space = await self._database.read(spaces.require, due[0].space.id)
        turns = [(each.item, each.job.pieces_read or 0) for each in due if isinstance(each.item, Episode)]
        revisions = [turn.revision for turn, _ in turns]
        barred = (
            await self._database.read(item_status.forgotten, space.id, revisions) if space.extraction else revisions
        )
        if barred:
            await self._database.write_to(space, backlog.hand_to_judge, space.id, barred)
            return
        found = await self._surroundings(space, [turn for turn, _ in turns])
        reader: Reader = LlmReader(self.llm.ask, self.llm.input_tokens)
        batch = [each.context._replace(start=start) for each, (_, start) in zip(found, turns, strict=True)]
        read = await reader.read(batch)
        results = [
            Result(context.statement, understood, each.vectors, None, context.start)
            for context, each, understood in zip(batch, found, read, strict=False)
        ]
        job = storing.LlmJob(lane, self._embedding.fingerprint, self.llm.model, self._database.clock)
        await write_drafts(self._database, space, [], storing.store_llm_reading, space, job, results)
        self.dropped += (dropped := sum(each.dropped for each in read))
        self.proposals += dropped + sum(len(each.proposals) for each in read)
        self._answers, self._last_failed, self._is_stalled = self._answers + 1, "", False
        if not self._answers % _ANSWERS_TO_GROW:
            self._turns = min(2 * self._turns, MOST_TURNS)

    async def _surroundings(self, space: Space, turns: Sequence[Episode]) -> list[Found]:
        index = await self._indexes.current(space, None)
        assert index is not None
        stored = await self._database.read(self._indexes.stored_vectors, space, [turn.revision for turn in turns])
        around = Surroundings(self._database, self._indexes, None, space, index, stored)
        try:
            embedder = None if self._vectors.failure else self._embedding.embedder
            return [await around.of(turn, embedder, for_llm=True) for turn in turns]
        except ModelUnavailableError:
            log.warning("%d turns could not be embedded, and get their context by words alone", len(turns))
            return [await around.of(turn, None, for_llm=True) for turn in turns]

    async def _failed(self, due: Sequence[Due], *, is_down: bool) -> None:
        """Fewer turns are tried next. One that fails alone waits, and longer each time, while the others go on."""
        space, job, turn = due[0]
        if self.llm.is_capped:
            self._is_stalled = True
            return
        self._is_stalled |= is_down and self._last_failed not in ("", turn.id)
        if len(due) > 1:
            self._turns, self._answers = len(due) // 2, 0
            return
        self._last_failed = turn.id
        seconds = _doubled(_FIRST_WAIT_SECONDS, job.attempts, _PARKED_SECONDS)
        if not is_down and job.attempts + 1 >= _ATTEMPTS:
            seconds = _doubled(_PARKED_SECONDS, job.attempts + 1 - _ATTEMPTS, _LONGEST_PARKED_SECONDS)
        until = self._database.clock() + int(seconds * SECOND)
        await self._database.write_to(space, backlog.postpone, space.id, Task.LLM_EXTRACT, [job.revision], until)


def _doubled(seconds: float, times: int, longest: float) -> float:
    return min(seconds * 2.0 ** min(times, _MOST_DOUBLINGS), longest)


async def link_without_llm(database: Database) -> None:
    """For a server that has none. Turns that wait for one keep their jobs, and the judge links them meanwhile."""
    for space in await database.read(spaces.by_ids, await database.read(backlog.spaces_with, Task.LLM_EXTRACT)):
        await database.write_to(space, backlog.add_links_for_unread, space.id)
