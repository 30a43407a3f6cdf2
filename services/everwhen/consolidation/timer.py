"""Drives runs where there is no Temporal: the same steps, in this process, by the clock."""

import asyncio
import logging
import time
from datetime import datetime, timedelta, tzinfo
from datetime import time as TimeOfDay
from functools import partial

from everwhen.consolidation import records
from everwhen.consolidation.steps import STEPS, Steps
from everwhen.hosting.background import Signal, Tasks
from everwhen.memory import instants
from everwhen.memory.instants import SECOND, Instant
from everwhen.store import runs, spaces
from everwhen.store.database import Database
from everwhen.store.runs import Run
from everwhen.store.spaces import Space, SpaceDeletedError, SpaceName
from everwhen_client.errors import AbortedError, EverwhenError, Reason, UnavailableError

log = logging.getLogger(__name__)

# Short, and by the wall clock, so that a laptop that wakes up notices the night that it has slept through.
_TICK_SECONDS = 5.0
_LEASE = 30 * SECOND
_PATIENCE_SECONDS = 60.0
_NIGHTS = SpaceName("", "nights")


def latest_night(now: Instant, at: TimeOfDay, zone: tzinfo | None) -> Instant:
    """The last scheduled moment up to `now`. Without a zone, in this machine's."""
    today = instants.to_datetime(now).astimezone(zone).date()
    moments = (datetime.combine(today - timedelta(days), at, zone).astimezone(zone) for days in range(3))
    return next(moment for moment in map(instants.from_datetime, moments) if moment <= now)


class Timer:
    def __init__(
        self, database: Database, steps: Steps, at: TimeOfDay | None, zone: tzinfo | None, ended: Signal
    ) -> None:
        self._database = database
        self._steps = steps
        self._at = at
        self._zone = zone
        self._ended = ended
        self._driving: dict[str, Space] = {}
        self._tasks = Tasks()

    def start(self) -> None:
        self._tasks.repeat("looking after runs", self._look_after_runs)
        if self._at:
            self._tasks.repeat("the nightly timer", partial(self._tick, self._at))

    async def stop(self) -> None:
        await self._tasks.cancel()

    def drive(self, run: Run, space: Space) -> "asyncio.Task[None]":
        self._driving[run.id] = space
        return self._tasks.spawn(self._drive(run, space))

    async def _look_after_runs(self) -> None:
        """Show that ours are alive, and take over those of a server that has gone. On SQLite there is no other."""
        now = self._database.clock()
        for run_id, space in list(self._driving.items()):
            await self._database.write(space.full_name, runs.change, run_id, touched_at=now)
        alone = self._database.dialect == "sqlite"
        for run in await self._database.read(runs.left_alone, now - (SECOND if alone else _LEASE)):
            space = await self._database.read(spaces.require, run.space_id)
            if run.id not in self._driving:
                self.drive(run, space)
        await asyncio.sleep(_TICK_SECONDS)

    async def _tick(self, at: TimeOfDay) -> None:
        night = latest_night(self._database.clock(), at, self._zone)
        last = await self._database.read(runs.last_night)
        if last is not None and last < night:
            await self._night(night)
        if last is None or last < night:
            await self._database.write(_NIGHTS, runs.note_night, night)
        await asyncio.sleep(_TICK_SECONDS)

    async def _night(self, night: Instant) -> None:
        """The request id keeps a restart, or a second server, from running a space twice."""
        after = 0
        while due := await self._database.read(spaces.due, self._database.clock(), after, 100):
            for space in due:
                begin = partial(records.begin, dry_run=False, by_temporal=False)
                try:
                    arguments = space.id, f"night/{night}", records.SCHEDULE, self._database.clock()
                    run, is_new = await self._database.write_to(space, begin, *arguments)
                except AbortedError:
                    log.info("the space %s is passed by tonight, because a run is at work on it", space.uid)
                    continue
                except SpaceDeletedError:
                    continue
                if is_new:
                    await self.drive(run, space)
            after = due[-1].id

    async def _drive(self, run: Run, space: Space) -> None:
        failure, has_work_left = "", False
        try:
            async with self._database.unless_deleted([space.id]):
                for step in (step for step in STEPS if step >= run.step):
                    await self._do(run, step)
                has_work_left = await self._steps.has_work_left(space.id)
        except EverwhenError as error:
            failure = f"{error.code}: {error}"
            if error.reason not in (Reason.RUN_ENDED, Reason.SPACE_DELETED):
                log.error("the run %s on %s failed: %s", run.id, space.uid, error)
        except Exception as error:
            failure = f"INTERNAL: {type(error).__name__}; see the server's log"
            log.exception("the run %s on %s failed", run.id, space.uid)
        try:
            await self._database.write_to(space, records.finish, run.id, failure, self._database.clock(), has_work_left)
        except SpaceDeletedError:
            log.info("the run %s has gone with its space", run.id)
        except UnavailableError as error:
            log.error("the run %s is left to be taken over: %s", run.id, error)
        finally:
            del self._driving[run.id]
            self._ended.fire()

    async def _do(self, run: Run, step: int) -> None:
        cursor: int | None = 0
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while cursor is not None:
            try:
                _, cursor = await self._steps.do(run.id, step, cursor)
                deadline = time.monotonic() + _PATIENCE_SECONDS
            except UnavailableError as error:
                if time.monotonic() > deadline or error.reason == Reason.SPACE_DELETED:
                    raise
                await asyncio.sleep(1)
