"""Runs and their reports. They live outside the journal."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, select, update

from everwhen.memory.instants import Instant
from everwhen.memory.reporting import Line
from everwhen.store.rows import columns_of, row_of
from everwhen.store.tables import nights, run_changes, runs
from everwhen_client.errors import FailedPreconditionError, Reason, not_found

ACTOR = "consolidation"
"""Whom the journal names for a run's changes."""


class State(StrEnum):
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    UNDONE = "undone"


@dataclass(frozen=True, slots=True)
class Run:
    id: str
    space_id: int
    request_id: str
    actor: str
    dry_run: bool
    by_temporal: bool
    state: str
    step: int
    started_at: Instant
    touched_at: Instant
    finished_at: Instant | None
    after_revision: int
    until_revision: int
    counted_after: Instant
    """It rates the items whose counts have changed since this moment."""
    swept_revision: int
    """The default policy has been applied up to here."""
    failure: str


# Each page of each step runs these.
_BY_ID = select(*columns_of(runs, Run)).where(runs.c.id == bindparam("run"))
_CHANGE = update(runs).where(runs.c.id == bindparam("run"))


def _where(connection: Connection, *conditions: ColumnElement[bool], limit: int = 1) -> list[Run]:
    query = select(*columns_of(runs, Run)).where(*conditions).order_by(runs.c.started_at.desc()).limit(limit)
    return [Run(*row) for row in connection.execute(query)]


def _one(connection: Connection, *conditions: ColumnElement[bool]) -> Run | None:
    return next(iter(_where(connection, *conditions)), None)


def add(connection: Connection, run: Run) -> None:
    connection.execute(insert(runs), row_of(run, run.space_id))


def change(connection: Connection, /, run_id: str, **values: Any) -> None:
    connection.execute(_CHANGE, {"run": run_id, **values})


def get(connection: Connection, run_id: str, space_id: int | None = None) -> Run:
    row = connection.execute(_BY_ID, {"run": run_id}).first()
    if row is None or space_id not in (None, row.space_id):
        raise not_found("run", run_id)
    return Run(*row)


def get_running(connection: Connection, run_id: str, space_id: int | None = None) -> Run:
    run = get(connection, run_id, space_id)
    if run.finished_at is not None:
        raise FailedPreconditionError("the run has ended", Reason.RUN_ENDED, {"id": run_id})
    return run


def by_request(connection: Connection, space_id: int, request_id: str) -> Run | None:
    return _one(connection, runs.c.space_id == space_id, runs.c.request_id == request_id) if request_id else None


def at_work(connection: Connection, space_id: int) -> Run | None:
    return _one(connection, runs.c.space_id == space_id, runs.c.finished_at.is_(None))


def last_complete(connection: Connection, space_id: int) -> Run | None:
    """An undone run counts, or the next night would do again what was taken back."""
    complete = runs.c.state.in_([State.SUCCEEDED.value, State.UNDONE.value]), runs.c.failure == "", ~runs.c.dry_run
    return _one(connection, runs.c.space_id == space_id, *complete)


def left_alone(connection: Connection, since: Instant) -> list[Run]:
    """Runs without Temporal that no server has worked on since then."""
    return _where(connection, runs.c.finished_at.is_(None), ~runs.c.by_temporal, runs.c.touched_at < since, limit=100)


def page(connection: Connection, space_id: int, before: Instant, limit: int) -> list[Run]:
    return _where(connection, runs.c.space_id == space_id, runs.c.started_at < before, limit=limit)


def report(connection: Connection, run: Run, lines: Sequence[Line], page_key: str = "") -> None:
    """Lines that stand for no journalled change have a `page_key`, so that a repeat of their page replaces them."""
    here = run_changes.c.run_id == run.id
    if page_key:
        connection.execute(delete(run_changes).where(here, run_changes.c.page == page_key))
    if lines:
        last = connection.execute(select(func.max(run_changes.c.number)).where(here)).scalar() or 0
        shared = {"run_id": run.id, "page": page_key}
        rows = [row_of(line, run.space_id) | shared | {"number": n} for n, line in enumerate(lines, last + 1)]
        connection.execute(insert(run_changes), rows)


def lines(connection: Connection, run_id: str, beyond: int, limit: int, *, backwards: bool = False) -> dict[int, Line]:
    """By number."""
    number = run_changes.c.number
    query = select(number, *columns_of(run_changes, Line)).where(run_changes.c.run_id == run_id).limit(limit)
    query = (
        query.where(number < beyond).order_by(number.desc())
        if backwards
        else query.where(number > beyond).order_by(number)
    )
    return {row[0]: Line(*row[1:]) for row in connection.execute(query)}


def counts(connection: Connection, run_ids: Collection[str]) -> dict[str, dict[str, int]]:
    group = run_changes.c.run_id, run_changes.c.operation
    found: dict[str, dict[str, int]] = {run_id: {} for run_id in run_ids}
    query = select(*group, func.count()).where(run_changes.c.run_id.in_(run_ids)).group_by(*group)
    for run_id, operation, count in connection.execute(query):
        found[run_id][operation] = count
    return found


def lines_with_text(connection: Connection, space_id: int) -> dict[tuple[str, int], Line]:
    """By run and number: the merge proposals, and what dry runs quote."""
    query = select(run_changes.c.run_id, run_changes.c.number, *columns_of(run_changes, Line))
    rows = connection.execute(query.where(run_changes.c.space_id == space_id, run_changes.c.names != ""))
    return {(row[0], row[1]): Line(*row[2:]) for row in rows}


def clear_text(connection: Connection, places: Collection[tuple[str, int]]) -> None:
    these = update(run_changes).where(run_changes.c.run_id == bindparam("run"), run_changes.c.number == bindparam("n"))
    if places:
        connection.execute(these.values(names=""), [{"run": run_id, "n": number} for run_id, number in places])


def last_night(connection: Connection) -> Instant | None:
    return connection.execute(select(func.max(nights.c.scheduled_at))).scalar()


def note_night(connection: Connection, scheduled_at: Instant) -> None:
    connection.execute(delete(nights))
    connection.execute(insert(nights).values(scheduled_at=scheduled_at))
