"""The worker process: it sets the schedule, and then runs workflows and activities until it is told to stop."""

import asyncio
import logging
import os
import signal
from datetime import timedelta

from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client
from temporalio.service import RPCError
from temporalio.worker import Worker

from everwhen.hosting.settings import Settings
from everwhen.hosting.telemetry import traces
from everwhen.workflows.activities import HEARTBEAT_INTERVAL, Activities, service_address
from everwhen.workflows.connection import Connector
from everwhen.workflows.night import ConsolidateNight
from everwhen.workflows.schedule import NightlySchedule
from everwhen.workflows.space import ConsolidateSpace
from everwhen_client.errors import EverwhenError, UnavailableError

log = logging.getLogger(__name__)

WORKFLOWS = (ConsolidateNight, ConsolidateSpace)

_GRACE = timedelta(seconds=3)
_FAREWELL = timedelta(seconds=3)
_LONGEST_PAUSE = timedelta(seconds=15)


async def work(settings: Settings, stop: asyncio.Event) -> None:
    """Work until `stop` is set. Raises if Temporal refuses the worker, and waits if it is only down."""
    connector, schedule, activities = Connector(settings), NightlySchedule(settings), Activities(settings)
    stopping = asyncio.create_task(stop.wait())
    preparing = asyncio.create_task(_prepare(connector, schedule))
    try:
        await asyncio.wait([preparing, stopping], return_when=asyncio.FIRST_COMPLETED)
        if preparing.done():
            worker = _worker(preparing.result(), settings, activities)
            queue, service = settings.temporal_task_queue, service_address(settings)
            log.info("polling %s at %s, for the service at %s", queue, connector.address, service)
            await _poll(worker, stopping)
    finally:
        preparing.cancel()
        stopping.cancel()
        await activities.close()


async def _prepare(connector: Connector, schedule: NightlySchedule) -> Client:
    pause = 0.25
    while True:
        try:
            return await _try_to_prepare(connector, schedule)
        except UnavailableError as error:
            log.warning("%s; trying again", error)
        await asyncio.sleep(pause)
        pause = min(pause * 2, _LONGEST_PAUSE.total_seconds())


async def _try_to_prepare(connector: Connector, schedule: NightlySchedule) -> Client:
    client = await connector.connect()
    try:
        # Removing a schedule would not tell a missing namespace from a missing schedule.
        await client.workflow_service.describe_namespace(DescribeNamespaceRequest(namespace=client.namespace))
        await schedule.apply(client)
    except RPCError as error:
        raise connector.translate(error) from error
    return client


def _worker(client: Client, settings: Settings, activities: Activities) -> Worker:
    return Worker(
        client,
        task_queue=settings.temporal_task_queue,
        workflows=WORKFLOWS,
        activities=[activities.list_due_spaces, activities.start_run, activities.run_step, activities.finish_run],
        # Activities only wait. There is room for a night's spaces, and for manual runs beside them.
        max_concurrent_activities=settings.parallel_spaces + 100,
        # By default heartbeats are held back until shortly before their time-out, which a busy machine then misses.
        max_heartbeat_throttle_interval=HEARTBEAT_INTERVAL * 2,
        # This is how long a workflow waits for the worker that had it last, which may be dead.
        sticky_queue_schedule_to_start_timeout=timedelta(seconds=2),
        graceful_shutdown_timeout=_GRACE,
    )


async def _poll(worker: Worker, stopping: asyncio.Task[bool]) -> None:
    polling = asyncio.create_task(worker.run())
    await asyncio.wait([polling, stopping], return_when=asyncio.FIRST_COMPLETED)
    log.info("stopping")
    try:
        await asyncio.wait_for(worker.shutdown(), (_GRACE + _FAREWELL).total_seconds())
    except TimeoutError:
        log.warning("Temporal did not answer, so it will hand on this worker's tasks when they time out")
        polling.cancel()
        return
    try:
        await polling
    except RuntimeError as error:
        raise EverwhenError(f"the worker cannot go on: {error.__cause__ or error}") from error


def run(settings: Settings) -> None:
    """Work until SIGINT or SIGTERM, and then end the process. A second signal ends it at once."""

    async def main() -> None:
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, lambda: os._exit(1) if stop.is_set() else stop.set())
        await work(settings, stop)
        traces.stop()
        # An ordinary exit would wait for the SDK's calls to a Temporal that is down.
        logging.shutdown()
        os._exit(0)

    traces.start("everwhen-worker")
    asyncio.run(main())
