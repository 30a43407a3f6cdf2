"""Does one page of one step: plans from the database, and hands the plan to ingest."""

import asyncio
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from everwhen.consolidation import planning, topics
from everwhen.consolidation.planning import Plan
from everwhen.consolidation.summary_writer import SummaryWriter, withdrawal
from everwhen.hosting.auth.caller import Caller, Role
from everwhen.hosting.routing.peers import Peer
from everwhen.memory import reporting, retention
from everwhen.memory.instants import SECOND
from everwhen.memory.names import family_of, family_of_key
from everwhen.memory.reporting import Line
from everwhen.store import backlog, changes, disposal, runs, spaces, summaries
from everwhen.store.backlog import Task
from everwhen.store.database import Database
from everwhen.store.runs import Run
from everwhen.store.spaces import Space
from everwhen_client.errors import UnavailableError
from everwhen_client.v1 import consolidation_pb2 as pb
from everwhen_client.v1 import graph_pb2, retrieval_pb2, upkeep_pb2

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
    """A cursor is 0 at a step's start. Summarising goes through the journal, and then with negative ones its queue."""

    def __init__(self, database: Database, peers: Peers, writer: SummaryWriter) -> None:
        self._database = database
        self._peers = peers
        self._writer = writer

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
        plan = await self._plan(run, space, step, cursor)
        count = await self._carry_out(run, space, plan, f"{step}/{cursor}")
        if count and not run.dry_run and step in (pb.STEP_CONDENSE, pb.STEP_CHECK):
            # One change can clear the way for another. No pair is taken up twice, so this ends.
            return count, cursor
        if step == pb.STEP_CHECK and plan.cursor is None:
            count += await self._propose_merges(run, space)
        return count, plan.cursor

    async def _awaits_extraction(self, run: Run, space: Space) -> bool:
        """Facts that are still to be extracted would change what a run decides."""
        waiting = await self._database.read(backlog.count_between, space.id, run.after_revision, run.until_revision)
        if waits := waiting[Task.EXTRACT].total > 0 and self._database.clock() < run.started_at + _EXTRACTION_WAIT:
            await asyncio.sleep(0.5)
        return waits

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
        plan.request.MergeFrom(upkeep_pb2.TidyRequest(space=space.name, run_id=run.id, revision=space.revision))
        return (await self._peers.ingest.call(plan.request, upkeep_pb2.TidyResponse, _caller(space))).change_count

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
            summaries.enqueue(connection, space, topics.touched(connection, space, revisions), self._database.clock())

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
            done += [topic] * found.is_finished
            if new := await self._summary(run, space, topic.scope, found):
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

    async def _summary(
        self, run: Run, space: Space, scope: str, found: topics.TopicSources
    ) -> upkeep_pb2.NewSummary | None:
        """None is made that the retention policy would take away again."""

        async def is_spared(sources: Collection[int]) -> bool:
            return await self._database.read(disposal.spares_new_summary, space, sources, self._database.clock())

        if not found.old and not (found.lines and await is_spared({line.source for line in found.lines})):
            return None
        new = await self._writer.summary(scope, found, dry=run.dry_run)
        if new and new.sources and not await is_spared(list(new.sources)):
            return withdrawal(scope, found, "It is out of date, and the retention policy keeps no summary of that age.")
        return new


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
