"""Temporal, its schedule, and whether a worker is there to run it."""

from collections.abc import AsyncIterator
from datetime import timedelta

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest, DescribeTaskQueueRequest
from temporalio.client import Client
from temporalio.service import RPCError, RPCStatusCode

from everwhen.cli.doctor.findings import Finding, fail, ok, skip, warn
from everwhen.hosting.settings import Settings
from everwhen.workflows.connection import Connector
from everwhen.workflows.schedule import schedule_id
from everwhen_client.errors import EverwhenError

_PATIENCE = timedelta(seconds=5)


async def check(settings: Settings) -> list[Finding]:
    try:
        connector = Connector(settings)
        try:
            return [finding async for finding in _examine(await connector.connect(), settings)]
        except RPCError as error:
            raise connector.translate(error) from error
    except EverwhenError as error:
        return [fail("Temporal", str(error), "Start it, or correct the temporal settings. No night runs without it.")]


async def _examine(client: Client, settings: Settings) -> AsyncIterator[Finding]:
    service, namespace, queue = client.workflow_service, client.namespace, settings.temporal_task_queue
    await service.describe_namespace(DescribeNamespaceRequest(namespace=namespace), timeout=_PATIENCE)
    yield ok("Temporal", f"{settings.temporal_address} has the namespace {namespace}")
    yield await _schedule(client, settings)
    request = DescribeTaskQueueRequest(
        namespace=namespace, task_queue=TaskQueue(name=queue), task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW
    )
    if (await service.describe_task_queue(request, timeout=_PATIENCE)).pollers:
        yield ok("worker", f"{queue} was polled in the last minutes")
    else:
        yield fail("worker", f"none polls {queue}", "Start `everwhen worker` with the same temporal settings.")


async def _schedule(client: Client, settings: Settings) -> Finding:
    name, is_wanted = schedule_id(settings.temporal_task_queue), settings.nightly_at is not None
    try:
        found = await client.get_schedule_handle(name).describe(rpc_timeout=_PATIENCE)
    except RPCError as error:
        if error.status != RPCStatusCode.NOT_FOUND:
            raise
        if is_wanted:
            return fail("schedule", f"Temporal has no schedule {name}", "Start `everwhen worker`, which creates it.")
        return skip("schedule", "it is off")
    if not is_wanted:
        return warn("schedule", f"it is off, but Temporal has {name}", "Restart a worker with these settings.")
    if found.schedule.state.paused:
        return warn("schedule", f"{name} is paused", f"Run: temporal schedule toggle --unpause --schedule-id {name}")
    upcoming = "".join(f", next at {moment:%Y-%m-%d %H:%M} UTC" for moment in found.info.next_action_times[:1])
    return ok("schedule", f"{name} is active{upcoming}")
