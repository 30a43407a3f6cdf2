"""The calls to the consolidation service. Each is safe to repeat."""

import asyncio
import logging
from datetime import timedelta
from itertools import pairwise
from typing import TypeVar

from google.protobuf.message import Message
from temporalio import activity
from temporalio.exceptions import ApplicationError

from everwhen.hosting.auth import service_tokens
from everwhen.hosting.data_folder import DataFolder
from everwhen.hosting.routing.transport import RoutedTransport
from everwhen.hosting.settings import DEFAULT_PORT, Settings, reveal
from everwhen.hosting.telemetry import traces
from everwhen.workflows.messages import DueQuery, DueSpaces, Page, PageResult, RunEnd, RunRef, RunStart
from everwhen_client.errors import EverwhenError, Reason
from everwhen_client.plans import call
from everwhen_client.transport import AsyncTransport, RelayTransport
from everwhen_client.v1 import consolidation_pb2 as pb

log = logging.getLogger(__name__)

M = TypeVar("M", bound=Message)

# A page may take five minutes when an LLM writes summaries.
CALL_TIMEOUT = timedelta(minutes=6)
HEARTBEAT_INTERVAL = timedelta(seconds=1)

_STEPS = [pb.Step.Name(number) for number in sorted(pb.Step.values()) if number != pb.STEP_UNSPECIFIED]
_NEXT_STEP = dict(pairwise(_STEPS))

_PASSING = {"UNAVAILABLE", "DEADLINE_EXCEEDED", "RESOURCE_EXHAUSTED", "CANCELLED", "ABORTED"}
# A fault of the server may pass too. If it does not, it must not keep other spaces waiting for as long as an outage.
_FAULTS = {"INTERNAL", "UNKNOWN"}
_TRIES_OF_A_FAULT = 3
# The transport bridges a restart of the service. Anything longer is left to Temporal's retries.
_RETRY_SECONDS = 2


def service_address(settings: Settings) -> str:
    return settings.consolidation_address or settings.address or f"127.0.0.1:{DEFAULT_PORT}"


class Activities:
    def __init__(self, settings: Settings) -> None:
        self._address = service_address(settings)
        self._routed = RoutedTransport(self._address, CALL_TIMEOUT.total_seconds(), _RETRY_SECONDS, settings.client_tls)
        self._as_owner: dict[str, AsyncTransport] = {}
        self._secret = reveal(settings.service_secret)
        self._folder = DataFolder(settings.data)

    def _transport(self) -> AsyncTransport:
        """With the services' secret, or else the key of the data folder whose server this is. Without either, none."""
        if self._secret:
            return RelayTransport(self._routed, service_tokens.sign(self._secret.encode(), "default", "worker"))
        if not (self._folder.is_served_at(self._address) and (key := self._folder.credential())):
            return RelayTransport(self._routed, None)
        if key not in self._as_owner:
            self._as_owner[key] = AsyncTransport(self._address, key, CALL_TIMEOUT.total_seconds(), _RETRY_SECONDS)
        return self._as_owner[key]

    @activity.defn(name="ListDueSpaces")
    async def list_due_spaces(self, query: DueQuery) -> DueSpaces:
        found = await self._call(pb.ListDueSpacesRequest(page_token=query.page_token), pb.ListDueSpacesResponse)
        return DueSpaces(list(found.space_uids), found.next_page_token)

    @activity.defn(name="StartRun")
    async def start_run(self, start: RunStart) -> RunRef:
        request = pb.StartRunRequest(space_uid=start.space_uid, request_id=start.request_id)
        return RunRef((await self._call(request, pb.StartRunResponse)).run.id)

    @activity.defn(name="RunStep")
    async def run_step(self, page: Page) -> PageResult:
        """Also says which page is next, so that a new step in the enum does not break the replay of a history."""
        step = page.step or _STEPS[0]
        request = pb.RunStepRequest(run_id=page.run_id, step=pb.Step.Value(step), page_token=page.page_token)
        done = await self._call(request, pb.RunStepResponse)
        if done.next_page_token:
            return PageResult(done.change_count, Page(page.run_id, step, done.next_page_token))
        return PageResult(done.change_count, Page(page.run_id, _NEXT_STEP[step]) if step in _NEXT_STEP else None)

    @activity.defn(name="FinishRun")
    async def finish_run(self, end: RunEnd) -> RunRef:
        await self._call(pb.FinishRunRequest(run_id=end.run_id, failure=end.failure), pb.FinishRunResponse)
        return RunRef(end.run_id)

    async def close(self) -> None:
        for transport in (self._routed, *self._as_owner.values()):
            await transport.close()

    async def _call(self, request: Message, response: type[M]) -> M:
        """Each attempt is a trace of its own, since a whole night would be too large for one."""
        info = activity.info()
        with traces.span(f"activity {info.activity_type}", None) as outcome:
            outcome.attributes = {"temporal.workflow_id": info.workflow_id or "", "temporal.attempt": info.attempt}
            try:
                return await self._attempt(request, response)
            except ApplicationError as error:
                outcome.error = error.type
                raise

    async def _attempt(self, request: Message, response: type[M]) -> M:
        info = activity.info()
        # Heartbeats carry this from attempt to attempt. `info.attempt` would count the attempts in an outage too.
        faults: int = info.heartbeat_details[0] if info.heartbeat_details else 0
        answer = asyncio.ensure_future(self._transport().run(call(request, response)))
        try:
            while not (await asyncio.wait([answer], timeout=HEARTBEAT_INTERVAL.total_seconds()))[0]:
                activity.heartbeat(faults)
            return answer.result()
        except EverwhenError as error:
            faults += error.code in _FAULTS
            activity.heartbeat(faults)
            status = f"{error.code}/{error.reason}" if error.reason else error.code
            log.warning(
                "%s of %s, attempt %d: %s: %s", info.activity_type, info.workflow_id, info.attempt, status, error
            )
            # The server's message may name a space or quote memory, so history gets neither it nor its exception.
            raise ApplicationError(status, type=status, non_retryable=not _may_pass(error, faults)) from None
        finally:
            answer.cancel()


def _may_pass(error: EverwhenError, faults: int) -> bool:
    if error.code in _FAULTS:
        return faults < _TRIES_OF_A_FAULT
    return error.code in _PASSING and error.reason != Reason.RUN_IN_PROGRESS
