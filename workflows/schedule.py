"""Makes Temporal's Schedule agree with the settings."""

import logging
from dataclasses import replace
from datetime import time, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tzlocal
from temporalio.client import (
    Client,
    Schedule,
    ScheduleActionStartWorkflow,
    ScheduleAlreadyRunningError,
    ScheduleCalendarSpec,
    ScheduleOverlapPolicy,
    SchedulePolicy,
    ScheduleRange,
    ScheduleSpec,
    ScheduleUpdate,
    ScheduleUpdateInput,
)
from temporalio.service import RPCError, RPCStatusCode

from everwhen.hosting.settings import Settings
from everwhen.workflows.calling import SILENCE
from everwhen.workflows.messages import Night
from everwhen.workflows.night import ConsolidateNight
from everwhen_client.errors import SetupError

log = logging.getLogger(__name__)

# Under a day, so that after a long outage of Temporal at most one night is made up for.
_CATCH_UP = timedelta(hours=23)


def schedule_id(task_queue: str) -> str:
    """Installations that share a namespace differ in their task queue."""
    return f"{task_queue}-nightly"


class NightlySchedule:
    def __init__(self, settings: Settings) -> None:
        self._task_queue = settings.temporal_task_queue
        self._id = schedule_id(self._task_queue)
        self._night = Night(settings.parallel_spaces)
        self._at = settings.nightly_at
        self._zone = None if self._at is None else settings.schedule_zone or _machine_zone()

    async def apply(self, client: Client) -> None:
        """Safe to repeat, and to run from several workers at once."""
        if self._at is None:
            await self._remove(client)
            log.info("the nightly schedule is off")
            return
        wanted = self._wanted(self._at)
        try:
            await client.create_schedule(self._id, wanted)
        except ScheduleAlreadyRunningError:
            await self._update(client, wanted)
        log.info("the schedule %s is set to %s in %s", self._id, f"{self._at:%H:%M}", self._zone)

    def _wanted(self, at: time) -> Schedule:
        action = ScheduleActionStartWorkflow(
            ConsolidateNight.run,
            self._night,
            id=f"{self._task_queue}-night",
            task_queue=self._task_queue,
            task_timeout=SILENCE,
        )
        daily = ScheduleCalendarSpec(hour=(ScheduleRange(at.hour),), minute=(ScheduleRange(at.minute),))
        policy = SchedulePolicy(overlap=ScheduleOverlapPolicy.SKIP, catchup_window=_CATCH_UP)
        return Schedule(action, ScheduleSpec(calendars=[daily], time_zone_name=self._zone), policy)

    async def _update(self, client: Client, wanted: Schedule) -> None:
        async def revise(found: ScheduleUpdateInput) -> ScheduleUpdate | None:
            stored = found.description.schedule
            if stored.state.paused:
                log.warning("the schedule %s is paused, and stays so until it is unpaused in Temporal", self._id)
            # Temporal has no check for concurrent edits here, so a needless update could undo a pause.
            if await _agree(client, stored, wanted):
                return None
            return ScheduleUpdate(replace(wanted, state=stored.state))

        await client.get_schedule_handle(self._id).update(revise)

    async def _remove(self, client: Client) -> None:
        try:
            await client.get_schedule_handle(self._id).delete()
        except RPCError as error:
            if error.status != RPCStatusCode.NOT_FOUND:
                raise


async def _agree(client: Client, stored: Schedule, wanted: Schedule) -> bool:
    have, want = stored.action, wanted.action
    return (
        isinstance(have, ScheduleActionStartWorkflow)
        and isinstance(want, ScheduleActionStartWorkflow)
        and (have.workflow, have.id, have.task_queue) == (want.workflow, want.id, want.task_queue)
        and have.task_timeout == want.task_timeout
        and list(have.args) == await client.data_converter.encode(want.args)
        and (stored.spec, stored.policy) == (wanted.spec, wanted.policy)
    )


def _machine_zone() -> str:
    """Temporal needs the zone's name: its own clock may be anywhere, and an offset would miss summer time."""
    try:
        return ZoneInfo(str(tzlocal.get_localzone())).key
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise SetupError("this machine's time zone has no name; set schedule_zone, such as Europe/Vienna") from error
