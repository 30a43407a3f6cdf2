"""Hands a manual run to Temporal. The consolidation service uses it."""

import asyncio
from datetime import timedelta

from temporalio.client import Client, WorkflowHandle
from temporalio.common import WorkflowIDReusePolicy
from temporalio.exceptions import WorkflowAlreadyStartedError
from temporalio.service import RPCError

from everwhen.hosting.settings import Settings
from everwhen.workflows.calling import SILENCE
from everwhen.workflows.connection import Connector
from everwhen.workflows.messages import Page, SpaceResult, SpaceWork
from everwhen.workflows.space import ConsolidateSpace
from everwhen_client.errors import FailedPreconditionError, Reason, SetupError

_ANSWER = timedelta(seconds=4)
_PICK_UP = timedelta(seconds=5)
# The workflow was started, and its first task was scheduled.
_EVENTS_BEFORE_PICK_UP = 2

_Handle = WorkflowHandle[ConsolidateSpace, SpaceResult]


class Starter:
    def __init__(self, settings: Settings) -> None:
        """Raises `SetupError` for wrong settings, and does not connect."""
        self._connector = Connector(settings)
        self._task_queue = settings.temporal_task_queue
        self._client: Client | None = None

    async def start(self, run_id: str) -> None:
        """Begin the workflow of a stored run, and return once a worker has it. A repeat begins no second one."""
        try:
            async with asyncio.timeout(_ANSWER.total_seconds()):
                handle = await self._begin(run_id)
            async with asyncio.timeout((_PICK_UP + _ANSWER).total_seconds()):
                await self._see_picked_up(handle)
        except TimeoutError:
            raise self._connector.unavailable("no answer in time") from None
        except RPCError as error:
            failure = self._connector.translate(error)
            raise _refusal(failure) if isinstance(failure, SetupError) else failure from error
        except SetupError as error:
            raise _refusal(error) from error

    async def close(self) -> None:
        # The SDK has no call for this: a connection closes with the last reference to its client.
        self._client = None

    async def _begin(self, run_id: str) -> _Handle:
        client = self._client = self._client or await self._connector.connect()
        workflow_id = f"{self._task_queue}-run-{run_id}"
        try:
            return await client.start_workflow(
                ConsolidateSpace.run,
                SpaceWork(page=Page(run_id)),
                id=workflow_id,
                task_queue=self._task_queue,
                task_timeout=SILENCE,
                # One that was terminated for want of a worker may be begun again.
                id_reuse_policy=WorkflowIDReusePolicy.ALLOW_DUPLICATE_FAILED_ONLY,
            )
        except WorkflowAlreadyStartedError:
            return client.get_workflow_handle_for(ConsolidateSpace.run, workflow_id)

    async def _see_picked_up(self, handle: _Handle) -> None:
        """Temporal's list of pollers would not do: it keeps a dead worker for minutes, and is empty after a restart."""
        clock = asyncio.get_running_loop().time
        deadline = clock() + _PICK_UP.total_seconds()
        while clock() < deadline:
            state = await handle.describe()
            continued = state.raw_info.first_run_id != state.run_id
            if continued or state.history_length > _EVENTS_BEFORE_PICK_UP:
                return
            await asyncio.sleep(0.05)
        await handle.terminate(reason="no worker")
        raise FailedPreconditionError(
            f"no worker polls the task queue {self._task_queue!r} of Temporal at {self._connector.address}; "
            "run `everwhen worker`",
            Reason.TEMPORAL_NOT_READY,
        )


def _refusal(error: SetupError) -> FailedPreconditionError:
    return FailedPreconditionError(str(error), Reason.TEMPORAL_NOT_READY)
