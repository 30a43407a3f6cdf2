"""The Schedule follows the settings, and leaves an operator's decisions alone."""

import asyncio
from datetime import time, timedelta
from zoneinfo import ZoneInfo

import pytest
import tzlocal
from temporalio.client import ScheduleOverlapPolicy
from tests.support.servers import eventually, on_server_loop

from everwhen.hosting.settings import Settings
from everwhen.workflows.schedule import NightlySchedule
from everwhen_client.errors import SetupError


@pytest.fixture
def apply(temporal, queue):
    def apply(times=1, **settings):
        async def together():
            schedule = NightlySchedule(Settings(temporal_task_queue=queue, **settings))
            await asyncio.gather(*(schedule.apply(temporal.client) for _ in range(times)))

        on_server_loop(together())
        return temporal.describe_schedule(queue)

    return apply


@pytest.fixture
def machine_zone():
    with pytest.MonkeyPatch.context() as patch:

        def choose(name):
            patch.setenv("TZ", name)
            patch.setattr(tzlocal.unix, "_cache_tz", None)

        yield choose


def local_times(description, zone):
    return {moment.astimezone(ZoneInfo(zone)).time() for moment in description.info.next_action_times}


def test_workers_that_start_together_create_it_once(apply):
    created = apply(times=3, schedule="4:30", schedule_zone="Asia/Kolkata")
    assert local_times(created, "Asia/Kolkata") == {time(4, 30)}
    first, second, *_ = created.info.next_action_times
    assert second - first == timedelta(days=1)
    assert created.schedule.policy.overlap == ScheduleOverlapPolicy.SKIP
    assert created.schedule.policy.catchup_window == timedelta(hours=23)
    assert apply(schedule="04:30", schedule_zone="Asia/Kolkata").info.last_updated_at is None


def test_new_settings_update_it_and_keep_a_pause(apply, temporal, queue):
    created = apply(schedule="00:00", schedule_zone="UTC")
    assert local_times(created, "UTC") == {time(0)}
    on_server_loop(temporal.schedule(queue).pause(note="moving the database"))

    assert local_times(apply(schedule="05:15", schedule_zone="UTC"), "UTC") == {time(5, 15)}
    assert local_times(apply(schedule="05:15", schedule_zone="Asia/Tokyo"), "Asia/Tokyo") == {time(5, 15)}
    updated = apply(schedule="05:15", schedule_zone="Asia/Tokyo", parallel_spaces=9)
    assert b'"parallel_spaces":9' in updated.schedule.action.args[0].data
    assert (updated.schedule.state.paused, updated.schedule.state.note) == (True, "moving the database")
    assert updated.info.created_at == created.info.created_at


def test_off_removes_it(apply, temporal, queue):
    assert apply(schedule="off") is None
    assert apply(schedule_zone="UTC")
    apply(schedule="off")
    eventually(lambda: temporal.describe_schedule(queue) is None)
    assert apply(schedule_zone="UTC")


def test_the_default_zone_is_the_machines(apply, machine_zone):
    machine_zone("America/Lima")
    assert local_times(apply(), "America/Lima") == {time(3)}


def test_a_machine_zone_without_a_name_is_refused(machine_zone):
    machine_zone("XYZ-3")
    with pytest.raises(SetupError, match="set schedule_zone"):
        NightlySchedule(Settings())
    NightlySchedule(Settings(schedule="off"))
