"""The RPCs of `UpkeepService`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from sqlalchemy import Connection

from everwhen.hosting.api import fields, messages, policies
from everwhen.hosting.api.paging import Page
from everwhen.hosting.auth.caller import Caller, Role
from everwhen.hosting.rpc.handlers import Service
from everwhen.ingest.upkeep import archiving, tidying
from everwhen.ingest.writes.committer import Committer
from everwhen.ingest.writes.reading import read_pairs
from everwhen.ingest.writes.transaction import Transaction
from everwhen.ingest.writes.write import Write
from everwhen.memory import retention
from everwhen.memory.changes import Body, Change
from everwhen.memory.defaults import policy_in
from everwhen.memory.journal import Action
from everwhen.memory.summaries import Summary
from everwhen.memory.values import SEPARATOR
from everwhen.store import changes, defaults, lookup, runs, spaces, summaries
from everwhen.store.changes import Topic
from everwhen.store.replies import Request
from everwhen.store.spaces import SpaceName
from everwhen_client.errors import FailedPreconditionError, Reason, not_found
from everwhen_client.v1 import upkeep_pb2 as pb

_LINES_UNDONE_A_CALL = 500


class UpkeepService(Service):
    descriptor = pb.DESCRIPTOR.services_by_name["UpkeepService"]

    def __init__(self, committer: Committer) -> None:
        self._committer = committer
        self._database = committer.database

    async def _change(
        self, request: Any, caller: Caller, make: Callable[[Transaction, list[str], str], Change | None]
    ) -> str:
        write = self._committer.write_for(request, caller)
        ids, reason = fields.item_ids(request.ids), fields.reason(request.reason)

        def apply(tx: Transaction) -> str:
            return change.id if (change := make(tx, ids, reason)) else ""

        return await self._committer.transact(write, apply, lambda _, __, change_id: change_id)

    async def archive_items(self, request: pb.ArchiveItemsRequest, caller: Caller) -> pb.ArchiveItemsResponse:
        archive = partial(archiving.archive, forget=request.forget, also_read_only=caller.role >= Role.REVIEWER)
        return pb.ArchiveItemsResponse(change_id=await self._change(request, caller, archive))

    async def unarchive_items(self, request: pb.UnarchiveItemsRequest, caller: Caller) -> pb.UnarchiveItemsResponse:
        return pb.UnarchiveItemsResponse(change_id=await self._change(request, caller, archiving.restore))

    async def get_policy(self, request: pb.GetPolicyRequest, caller: Caller) -> pb.GetPolicyResponse:
        return await self._database.read(_policy, caller.space(request.space))

    async def set_policy(self, request: pb.SetPolicyRequest, caller: Caller) -> pb.SetPolicyResponse:
        write, reason = self._committer.write_for(request, caller), fields.reason(request.reason)
        policy = policies.read(request.policy) if request.HasField("policy") else None

        def answer(connection: Connection, *_: object) -> pb.SetPolicyResponse:
            now = pb.GetPolicyResponse(policy=policies.message(policy)) if policy else _policy(connection, write.space)
            return pb.SetPolicyResponse(policy=now.policy, inherited=now.inherited)

        return await self._committer.transact(
            write, lambda tx: tx.change(Action.POLICY_SET, "", Body(policy=policy), reason).id, answer
        )

    async def get_summary(self, request: pb.GetSummaryRequest, caller: Caller) -> pb.GetSummaryResponse:
        summary_id = fields.item_id(request.id)
        space = await self._database.read(spaces.find, caller.space(request.space))
        if space is None or not (versions := await self._database.read(summaries.by_id, space.id, summary_id)):
            raise not_found("summary", summary_id)
        return pb.GetSummaryResponse(summary=(await self._database.read(_described, space.id, versions[-1:]))[0])

    async def list_summaries(self, request: pb.ListSummariesRequest, caller: Caller) -> pb.ListSummariesResponse:
        page, scope = Page(request, 0), fields.choice(request.scope, "scope", {0: ""} | messages.SCOPES)
        if (space := await self._database.read(spaces.find, caller.space(request.space))) is None:
            return pb.ListSummariesResponse()
        found = await self._database.read(summaries.page, space.id, scope, page.cursor, page.size + 1)
        return pb.ListSummariesResponse(
            summaries=await self._database.read(_described, space.id, found[: page.size]),
            next_page_token=page.token(found[-2].revision if len(found) > page.size else None),
        )

    def _write(self, space: str, caller: Caller) -> Write:
        """For a call that needs no request id, because a repeat finds nothing left to do."""
        fingerprint, clock = self._committer.pipeline.embedding.fingerprint, self._database.clock
        return Write(caller.space(space), caller.actor, Request("", "", None), fingerprint, clock)

    async def undo_run(self, request: pb.UndoRunRequest, caller: Caller) -> pb.UndoRunResponse:
        run_id, reason, page = fields.item_id(request.id), fields.reason(request.reason), Page(request, 2**31 - 1)

        def apply(tx: Transaction) -> pb.UndoRunResponse:
            run = runs.get(tx.connection, run_id, tx.space_id)
            if run.dry_run or run.finished_at is None:
                why = "a dry run changes nothing" if run.dry_run else "the run is still at work"
                raise FailedPreconditionError(why, Reason.NOT_UNDOABLE, {"id": run_id})
            lines = runs.lines(tx.connection, run_id, page.cursor, _LINES_UNDONE_A_CALL, backwards=True)
            undone, kept = tidying.undo(tx, list(lines.values()), reason)
            if is_last := len(lines) < _LINES_UNDONE_A_CALL:
                runs.change(tx.connection, run_id, state=runs.State.UNDONE.value)
            token = page.token(None if is_last else min(lines))
            return pb.UndoRunResponse(undone_count=undone, kept_count=kept, next_page_token=token)

        write = self._write(request.space, caller)
        return await self._committer.transact(write, apply, lambda _, __, response: response)

    async def tidy(self, request: pb.TidyRequest, caller: Caller) -> pb.TidyResponse:
        run_id = fields.item_id(request.run_id)
        fields.not_negative(request.revision, "revision")

        def apply(tx: Transaction) -> int:
            run = runs.get_running(tx.connection, run_id, tx.space_id)
            lines = [] if run.dry_run else tidying.RunWriter(tx, run_id, self._database.clock()).apply(request)
            runs.report(tx.connection, run, lines)
            return len(lines)

        write = replace(self._write(request.space, caller), actor=runs.ACTOR)
        pairs = [(pair.item, pair.other) for pair in (*request.condense, *request.weigh)]
        readings = await read_pairs(self._database, write.space, pairs)
        count = await self._committer.transact(write, apply, lambda _, __, count: count, readings)
        if request.retain:
            self._committer.pipeline.erased.fire()
        return pb.TidyResponse(change_count=count)


def _policy(connection: Connection, name: SpaceName) -> pb.GetPolicyResponse:
    if (space := spaces.find(connection, name)) and space.revision:
        made = changes.on_topic(connection, space.id, Topic.POLICY)
        own, inherited = policy_in(made, inherited=False), policy_in(made, inherited=True)
    else:
        own, inherited = None, defaults.latest(connection, name.tenant).body["policy"]
    policy = policies.message(own or inherited or retention.DEFAULT)
    return pb.GetPolicyResponse(policy=policy, is_default=not own, inherited=bool(inherited and not own))


def _described(connection: Connection, space_id: int, found: Sequence[Summary]) -> list[pb.Summary]:
    sources = lookup.items(connection, space_id, {source for summary in found for source in summary.sources})
    return [
        messages.of(
            pb.Summary,
            summary,
            scope=messages.scope_named(summary.scope),
            about=summary.about.replace(SEPARATOR, " ").removesuffix(" -" * (SEPARATOR in summary.about)),
            sources=[lookup.id_of(sources[source]) for source in summary.sources if source in sources],
        )
        for summary in found
    ]
