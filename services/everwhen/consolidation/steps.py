"""Does one page of one step: plans from the database, and hands the plan to ingest."""

import asyncio
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from everwhen.consolidation import planning, profiles, topics
from everwhen.consolidation.planning import Plan
from everwhen.consolidation.suggester import Suggester
from everwhen.consolidation.summary_writer import SummaryWriter, Written, withdrawal
from everwhen.hosting.auth.caller import Caller, Role
from everwhen.hosting.llm import MeteredLlm
from everwhen.hosting.routing.peers import Peer
from everwhen.memory import reporting, retention
from everwhen.memory.instants import SECOND
from everwhen.memory.names import family_of, family_of_key
from everwhen.memory.reporting import Line
from everwhen.memory.summaries import Scope
from everwhen.store import backlog, changes, disposal, runs, spaces, summaries
from everwhen.store.backlog import Task
from everwhen.store.database import Database
from everwhen.store.runs import Run
from everwhen.store.spaces import Space
from everwhen_client.errors import UnavailableError
from everwhen_client.v1 import consolidation_pb2 as pb
from everwhen_client.v1 import graph_pb2, ingest_pb2, retrieval_pb2, upkeep_pb2

STEPS = pb.STEP_CONDENSE, pb.STEP_RATE, pb.STEP_CHECK, pb.STEP_RETAIN, pb.STEP_SUMMARISE

_EXTRACTION_WAIT = 600 * SECOND
_SCHEDULE = "schedule"
_TOPICS_A_PAGE = 16
_PAGE_SECONDS = 60.0


@dataclass(frozen=True)
class Peers:
    ingest: Peer
    retrieval: Peer
    graph: Peer


class Steps:
    """A cursor is 0 at a step's start, and goes through the journal.

    Negative ones follow: through the open conflicts when checking, and through the queue when summarising.
    """

    def __init__(self, database: Database, peers: Peers, llm: MeteredLlm | None) -> None:
        self._database = database
        self._peers = peers
        self._writer = SummaryWriter(database, llm)
        self._suggester = Suggester(database, llm) if llm else None
        self._has_llm = llm is not None

    async def has_work_left(self, space_id: int) -> bool:
        """Whether conflicts wait for the LLM, so that the space is worth a night even if nothing is written."""
        if self._suggester is None:
            return False
        return await self._suggester.has_work(await self._database.read(spaces.require, space_id))

    async def do(self, run_id: str, step: int, cursor: int) -> tuple[int, int | None]:
        """How many changes were made, and the next cursor."""
        run = await self._database.read(runs.get_running, run_id)
        async with self._database.unless_deleted([run.space_id]):
            return await self._do(run, step, cursor)

    async def _do(self, run: Run, step: int, cursor: int) -> tuple[int, int | None]:
        space = await self._database.read(spaces.require, run.space_id)
        if step == pb.STEP_CONDENSE and not cursor and not run.step:
            if await self._awaits_extraction(run, space):
                return 0, 0
            run = replace(run, until_revision=space.revision)
        progress = {"step": step, "touched_at": self._database.clock(), "until_revision": run.until_revision}
        await self._database.write_to(space, lambda connection: runs.change(connection, run.id, **progress))
        if step == pb.STEP_SUMMARISE:
            return await (
                self._summarise(run, space, -cursor) if cursor < 0 else self._queue_topics(run, space, cursor)
            )
        if step == pb.STEP_CHECK and cursor < 0:
            return await self._suggest(run, space, -cursor - 1)
        plan = await self._plan(run, space, step, cursor)
        count = await self._carry_out(run, space, plan, f"{step}/{cursor}")
        if count and not run.dry_run and step in (pb.STEP_CONDENSE, pb.STEP_CHECK):
            # One change can clear the way for another. No pair is taken up twice, so this ends.
            return count, cursor
        if step == pb.STEP_CHECK and plan.cursor is None:
            count += await self._propose_merges(run, space)
            return count, -1 if self._suggester and not run.dry_run else None
        return count, plan.cursor

    async def _awaits_extraction(self, run: Run, space: Space) -> bool:
        """Facts that are still to be extracted would change what a run decides."""
        waiting = await self._database.read(backlog.count_between, space.id, run.after_revision, run.until_revision)
        if self._database.clock() >= run.started_at + _EXTRACTION_WAIT:
            return False
        if waiting[Task.EXTRACT].total:
            await asyncio.sleep(0.5)
            return True
        if not waiting[Task.LLM_EXTRACT].total:
            return False
        # Ingest waits a little, and gives a notice if the work is stalled, which it alone can tell.
        request = ingest_pb2.SettleRequest(space=space.name, revision=run.until_revision)
        return not (await self._peers.ingest.call(request, ingest_pb2.SettleResponse, _caller(space))).notices

    async def _plan(self, run: Run, space: Space, step: int, cursor: int) -> Plan:
        if step == pb.STEP_RETAIN:
            return await self._database.read(_retention_plan, run, space, cursor)
        if step == pb.STEP_RATE and not cursor:
            request = retrieval_pb2.FlushRecallsRequest(space=space.name)
            await self._peers.retrieval.call(request, retrieval_pb2.FlushRecallsResponse, _caller(space))
        plan = {pb.STEP_CONDENSE: planning.condense, pb.STEP_RATE: planning.rate, pb.STEP_CHECK: planning.check}[step]  # type: ignore[index]
        return await self._database.read(plan, run, cursor)

    async def _carry_out(self, run: Run, space: Space, plan: Plan, page_key: str) -> int:
        """`space` was read before the plan was made, so its revision is one that the plan has seen."""
        if not plan.lines:
            return 0
        if run.dry_run:
            return await self._database.write_to(space, _report, run, space, plan.lines, page_key)
        return await self._tidy(run, space, plan.request)

    async def _tidy(self, run: Run, space: Space, request: upkeep_pb2.TidyRequest) -> int:
        request.MergeFrom(upkeep_pb2.TidyRequest(space=space.name, run_id=run.id, revision=space.revision))
        return (await self._peers.ingest.call(request, upkeep_pb2.TidyResponse, _caller(space))).change_count

    async def _suggest(self, run: Run, space: Space, after: int) -> tuple[int, int | None]:
        if self._suggester is None or run.dry_run:
            return 0, None
        answers, following = await self._suggester.page(run, space, after, time.monotonic() + _PAGE_SECONDS)
        count = await self._tidy(run, space, upkeep_pb2.TidyRequest(suggestions=answers)) if answers else 0
        return count, None if following is None else -following - 1

    async def _propose_merges(self, run: Run, space: Space) -> int:
        """Likeness of names never merges them, at night either."""
        new = set(map(family_of_key, await self._database.read(planning.new_names, run)))
        request, lines = graph_pb2.ListMergeProposalsRequest(space=space.name, page_size=1000), []
        if new:
            response = await self._peers.graph.call(request, graph_pb2.ListMergeProposalsResponse, _caller(space))
            for each in response.proposals:
                if new & {family_of(each.entity.name), family_of(each.into.name)}:
                    lines.append(reporting.proposed(each.entity.name, each.into.name))
        return await self._database.write_to(space, _report, run, space, lines, "names") if lines else 0

    async def _queue_topics(self, run: Run, space: Space, cursor: int) -> tuple[int, int]:
        """Up to the space's present head, so that the earlier steps' changes are summarised too."""
        revisions, following = planning.stretch(max(cursor, run.after_revision), space.revision, 2000)

        def queue(connection: Connection) -> None:
            found = profiles.touched(connection, space, revisions) if self._has_llm else {}
            found |= topics.touched(connection, space, revisions)
            summaries.enqueue(connection, space, found, self._database.clock())

        await self._database.write_to(space, queue)
        return 0, following or -1

    async def _summarise(self, run: Run, space: Space, first_key: int) -> tuple[int, int | None]:
        queued = await self._database.read(summaries.queued, space.id, first_key - 1, _TOPICS_A_PAGE + 1)
        plan, done, deadline = Plan(), [], time.monotonic() + _PAGE_SECONDS
        # Whoever asks for a run wants to see its result, so unfinished topics are summarised too. They stay queued.
        early, known = run.actor != _SCHEDULE, dict[str, topics.Values]()
        for number, topic in enumerate(queued):
            if number == _TOPICS_A_PAGE or time.monotonic() > deadline:
                plan.cursor = -topic.key
                break
            found = await self._database.read(topics.material, space, topic, self._database.clock(), early, known)
            new, awaits_llm = await self._summary(run, space, topic.scope, found)
            done += [topic] * (found.is_finished and not awaits_llm)
            if new:
                plan.request.summaries.append(new)
                if new.sources:
                    plan.lines.append(Line("summarised", new.reason, other=new.sources[0]))
                elif found.old:
                    plan.lines.append(Line("withdrawn", new.reason, found.old.revision, found.old.id))
        count = await self._carry_out(run, space, plan, f"{pb.STEP_SUMMARISE}/{first_key}")
        # A summary that ingest has turned down lost a source meanwhile, and is made again by the next run.
        if not run.dry_run and done and count == len(plan.lines):
            await self._database.write_to(space, summaries.dequeue, space.id, done)
        return count, plan.cursor

    async def _summary(self, run: Run, space: Space, scope: str, found: topics.TopicSources) -> Written:
        """None is made that the retention policy would take away again."""

        async def is_spared(sources: Collection[int]) -> bool:
            return await self._database.read(disposal.spares_new_summary, space, sources, self._database.clock())

        # A profile has further sources than these lines.
        has_sources = found.lines or (self._has_llm and scope == Scope.ENTITY)
        if not found.old and not (has_sources and await is_spared({line.source for line in found.lines})):
            return Written(None)
        written = await self._writer.summary(space, scope, found, dry=run.dry_run)
        if (new := written.new) and found.old and (new.text, new.sources) == (found.old.text, found.old.sources):
            return Written(None)
        if new and new.sources and not await is_spared(list(new.sources)):
            why = "It is out of date, and the retention policy keeps no summary of that age."
            return Written(withdrawal(scope, found, why))
        return written


def _caller(space: Space) -> Caller:
    return Caller(space.tenant, runs.ACTOR, Role.OPERATOR)


def _report(connection: Connection, run: Run, space: Space, lines: Sequence[Line], page_key: str) -> int:
    """`space` was read before the lines were made, which must not bring back a text that has been erased since."""
    is_stale = spaces.require(connection, space.id).erased_revision != space.erased_revision
    if is_stale and any(line.names for line in lines):
        raise UnavailableError("an erasure came between; ask again")
    runs.report(connection, run, lines, page_key)
    return len(lines)


def _retention_plan(connection: Connection, run: Run, space: Space, cursor: int) -> Plan:
    """Under the default policy only age makes an item due, so each is looked at once. Any other reads all old items."""
    if space.hold:
        return Plan()
    own = changes.policy_of(connection, space.id)
    after = cursor if own else max(cursor, run.swept_revision)
    return planning.retain(connection, space.id, own or retention.DEFAULT, run.started_at, after)
