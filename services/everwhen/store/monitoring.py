"""Counts over all tenants, for monitoring. None reads more than an index, or one row for each space."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, and_, exists, func, or_, select

from everwhen.memory.instants import DAY, Instant
from everwhen.store.backlog import Task
from everwhen.store.rows import KEYS, for_keys
from everwhen.store.runs import State
from everwhen.store.tables import backlog, facts, journal, keys, runs, spaces

# A day until the next night begins, and half a day for it to get there.
OVERDUE_AFTER = DAY * 3 // 2

_HEADS = select(spaces.c.uid, spaces.c.revision).where(spaces.c.uid.in_(KEYS))


@dataclass(frozen=True)
class Nights:
    last_success: Instant | None
    """When a scheduled run last succeeded. A night that finds nothing to do has no runs."""
    failed_runs: int
    """Within the last day."""
    overdue_spaces: int
    """Those with a change that a night should have dealt with by now."""


def jobs(connection: Connection) -> dict[str, int]:
    counts = connection.execute(select(backlog.c.task, func.count()).group_by(backlog.c.task))
    return {task.value: 0 for task in Task} | dict(counts.all())


def open_conflicts(connection: Connection) -> int:
    is_open = facts.c.conflict_id.is_not(None), facts.c.recorded_to.is_(None)
    conflicts = select(facts.c.space_id, facts.c.conflict_id).where(*is_open).distinct()
    return connection.execute(select(func.count()).select_from(conflicts.subquery())).scalar_one()


def nights(connection: Connection, now: Instant) -> Nights:
    last = select(runs.c.finished_at).where(runs.c.state == State.SUCCEEDED.value, runs.c.actor == "schedule")
    failed = select(func.count()).where(runs.c.state == State.FAILED.value, runs.c.finished_at > now - DAY)
    first_untidy = and_(journal.c.space_id == spaces.c.id, journal.c.revision == spaces.c.tidied_revision + 1)
    waiting_since = select(journal.c.recorded_at).where(first_untidy).scalar_subquery()
    overdue = spaces.c.revision > spaces.c.tidied_revision, waiting_since < now - OVERDUE_AFTER
    return Nights(
        connection.execute(last.order_by(runs.c.finished_at.desc()).limit(1)).scalar(),
        connection.execute(failed).scalar_one(),
        connection.execute(select(func.count()).select_from(spaces).where(*overdue)).scalar_one(),
    )


def heads(connection: Connection, uids: Collection[str]) -> dict[str, int]:
    """The revisions of those spaces."""
    return dict(for_keys(connection, _HEADS, uids))


def is_only_tenant(connection: Connection, tenant: str) -> bool:
    """Whether no other has a space, or ever had a key."""
    # Two ranges can be sought in an index, where an inequality would read all of it.
    others = [exists().where(side) for t in (keys, spaces) for side in (t.c.tenant < tenant, t.c.tenant > tenant)]
    return not connection.execute(select(or_(*others))).scalar_one()
