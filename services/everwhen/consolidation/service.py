"""The RPCs of `ConsolidationService`."""

import asyncio
import re
import time
from functools import partial
from typing import Protocol
from zoneinfo import ZoneInfo

from everwhen.consolidation import planning, records
from everwhen.consolidation.steps import STEPS, Peers, Steps
from everwhen.consolidation.timer import Timer
from everwhen.hosting.api import fields, policies
from everwhen.hosting.api.paging import Page
from everwhen.hosting.auth.caller import Caller
from everwhen.hosting.background import Signal, Tasks, wait
from everwhen.hosting.llm import MeteredLlm
from everwhen.hosting.rpc.handlers import Service
from everwhen.hosting.settings import Settings
from everwhen.memory import retention
from everwhen.memory.instants import LATEST
from everwhen.store import changes, runs, spaces
from everwhen.store.database import Database
from everwhen.store.runs import Run
from everwhen.store.spaces import Space
from everwhen_client.errors import AbortedError, EverwhenError, invalid, not_found
from everwhen_client.v1 import consolidation_pb2 as pb


class Starter(Protocol):
    """Hands a stored run to Temporal."""

    async def start(self, run_id: str) -> None: ...

    async def close(self) -> None: ...


class ConsolidationService(Service):
    descriptor = pb.DESCRIPTOR.services_by_name["ConsolidationService"]

    def __init__(
        self, database: Database, peers: Peers, llm: MeteredLlm | None, settings: Settings, starter: Starter | None
    ) -> None:
        self._database = database
        self._starter = starter
        self._steps = Steps(database, peers, llm)
        self._ended = Signal()
        self._launches = Tasks()
        zone = ZoneInfo(settings.schedule_zone) if settings.schedule_zone else None
        self._timer = Timer(database, self._steps, None if starter else settings.nightly_at, zone, self._ended)

    async def start(self) -> None:
        self._timer.start()

    async def stop(self) -> None:
        await self._launches.cancel()
        await self._timer.stop()
        if self._starter:
            await self._starter.close()

    async def _message(self, run: Run) -> pb.Run:
        return (await self._database.read(records.described, [run]))[0]

    async def _begin(
        self, space: Space, request_id: str, actor: str, *, dry_run: bool, by_temporal: bool
    ) -> tuple[Run, bool]:
        begin = partial(records.begin, dry_run=dry_run, by_temporal=by_temporal)
        return await self._database.write_to(space, begin, space.id, request_id, actor, self._database.clock())

    async def _finish(self, run: Run, failure: str) -> Run:
        space = await self._database.read(spaces.require, run.space_id)
        has_work_left = not failure and await self._steps.has_work_left(space.id)
        run = await self._database.write_to(
            space, records.finish, run.id, failure, self._database.clock(), has_work_left
        )
        self._ended.fire()
        return run

    async def consolidate(self, request: pb.ConsolidateRequest, caller: Caller) -> pb.ConsolidateResponse:
        request_id = fields.optional_text(request.request_id, "request_id", fields.KEY_BYTES)
        if (space := await self._database.read(spaces.find, caller.space(request.space))) is None:
            return pb.ConsolidateResponse(run=pb.Run(state=pb.RUN_STATE_SUCCEEDED, dry_run=request.dry_run))
        # A run that is stored and not set going would block its space, so this outlives a caller who hangs up.
        launch = self._launches.spawn(self._launch(space, request_id, caller.actor, dry_run=request.dry_run))
        return pb.ConsolidateResponse(run=await self._message(await asyncio.shield(launch)))

    async def _launch(self, space: Space, request_id: str, actor: str, *, dry_run: bool) -> Run:
        try:
            run, is_new = await self._begin(space, request_id, actor, dry_run=dry_run, by_temporal=bool(self._starter))
        except AbortedError as error:
            # The server that stored the other run may have died before it told Temporal.
            await self._hand_over(await self._database.read(runs.get, error.metadata["id"]))
            raise
        if is_new and not run.by_temporal:
            self._timer.drive(run, space)
        await self._hand_over(run)
        return run

    async def _hand_over(self, run: Run) -> None:
        """Give Temporal a manual run that no worker has begun. Temporal ignores one that it has already."""
        if self._starter and run.finished_at is None and records.is_untaken(run):
            try:
                await self._starter.start(run.id)
            except EverwhenError as error:
                await self._finish(run, f"{error.code}: {error}")
                raise

    async def _run(self, space_name: str, run_id: str, caller: Caller) -> Run:
        run_id = fields.item_id(run_id)
        if (space := await self._database.read(spaces.find, caller.space(space_name))) is None:
            raise not_found("run", run_id)
        return await self._database.read(runs.get, run_id, space.id)

    async def get_run(self, request: pb.GetRunRequest, caller: Caller) -> pb.GetRunResponse:
        deadline = time.monotonic() + request.wait
        while True:
            ended = self._ended.next()
            run = await self._run(request.space, request.id, caller)
            if run.finished_at is not None or time.monotonic() >= deadline:
                return pb.GetRunResponse(run=await self._message(run))
            await wait(ended, 0.25)

    async def list_runs(self, request: pb.ListRunsRequest, caller: Caller) -> pb.ListRunsResponse:
        page, space = Page(request, LATEST), await self._database.read(spaces.find, caller.space(request.space))
        found = await self._database.read(runs.page, space.id, page.cursor, page.size + 1) if space else []
        return pb.ListRunsResponse(
            runs=await self._database.read(records.described, found[: page.size]),
            next_page_token=page.token(found[-2].started_at if len(found) > page.size else None),
        )

    async def list_run_changes(self, request: pb.ListRunChangesRequest, caller: Caller) -> pb.ListRunChangesResponse:
        page, run = Page(request, 0), await self._run(request.space, request.id, caller)
        lines = await self._database.read(runs.lines, run.id, min(page.cursor, 2**31 - 1), page.size)
        return pb.ListRunChangesResponse(
            changes=await self._database.read(records.described_lines, run.space_id, lines.values()),
            next_page_token=page.token(max(lines) if len(lines) == page.size else None),
        )

    async def preview_policy(self, request: pb.PreviewPolicyRequest, caller: Caller) -> pb.PreviewPolicyResponse:
        page, given = Page(request, 0), policies.read(request.policy) if request.HasField("policy") else None
        space = await self._database.read(spaces.find, caller.space(request.space))
        if space is None or space.hold:
            return pb.PreviewPolicyResponse()
        policy = given or await self._database.read(changes.policy_of, space.id) or retention.DEFAULT
        now = max(self._database.clock(), space.clock)
        plan = await self._database.read(planning.retain, space.id, policy, now, page.cursor, page.size)
        lines = await self._database.read(records.described_lines, space.id, plan.lines)
        return pb.PreviewPolicyResponse(changes=lines, next_page_token=page.token(plan.cursor))

    async def list_due_spaces(self, request: pb.ListDueSpacesRequest, caller: Caller) -> pb.ListDueSpacesResponse:
        page = Page(request, 0)
        found = await self._database.read(spaces.due, self._database.clock(), page.cursor, page.size + 1)
        token = page.token(found[-2].id if len(found) > page.size else None)
        return pb.ListDueSpacesResponse(space_uids=[space.uid for space in found[: page.size]], next_page_token=token)

    async def start_run(self, request: pb.StartRunRequest, caller: Caller) -> pb.StartRunResponse:
        uid = fields.required_text(request.space_uid, "space_uid", fields.KEY_BYTES)
        request_id = fields.required_text(request.request_id, "request_id", fields.KEY_BYTES)
        if (space := await self._database.read(spaces.by_uid, uid)) is None:
            raise not_found("space", uid)
        run, _ = await self._begin(space, request_id, records.SCHEDULE, dry_run=False, by_temporal=True)
        return pb.StartRunResponse(run=await self._message(run))

    async def run_step(self, request: pb.RunStepRequest, caller: Caller) -> pb.RunStepResponse:
        step = fields.choice(request.step, "step", {step: step for step in STEPS})
        if not re.fullmatch("(-?[0-9]{1,18})?", request.page_token):
            raise invalid("page_token", "was not given out for this request")
        run_id = fields.required_text(request.run_id, "run_id", fields.KEY_BYTES)
        count, cursor = await self._steps.do(run_id, step, int(request.page_token or 0))
        return pb.RunStepResponse(change_count=count, next_page_token="" if cursor is None else str(cursor))

    async def finish_run(self, request: pb.FinishRunRequest, caller: Caller) -> pb.FinishRunResponse:
        run = await self._database.read(runs.get, fields.required_text(request.run_id, "run_id", fields.KEY_BYTES))
        finished = await self._finish(run, fields.reason(request.failure, "failure"))
        return pb.FinishRunResponse(run=await self._message(finished))
