"""Work that follows a commit. It is queued in the same transaction, so a crash cannot lose it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    and_,
    bindparam,
    delete,
    exists,
    func,
    insert,
    literal,
    or_,
    select,
    true,
    tuple_,
    update,
)

from everwhen.memory.instants import Instant
from everwhen.store.rows import KEYS, columns_of, for_keys
from everwhen.store.tables import backlog, claims, episodes, spaces, summaries, vectors


class Task(StrEnum):
    EMBED = "embed"
    EXTRACT = "extract"
    """Read a turn. One of the live lane is linked in the same job; for an imported one that is queued next."""
    LINK = "link"
    RELINK = "relink"
    """It was linked while a model could not be had, and waits for that."""
    LLM_EXTRACT = "consult"
    """Have the LLM read a turn, which links it too."""
    SCRUB = "scrub"


class Lane(StrEnum):
    """Lanes are worked side by side, so that a chat turn never waits behind an import."""

    LIVE = "live"
    BULK = "bulk"


@dataclass(frozen=True, slots=True)
class Job:
    space_id: int
    revision: int
    attempts: int
    pieces_read: int | None
    """How many characters of a long turn the LLM has read."""


class Pending(NamedTuple):
    """Counts of one task's jobs. `refused` ones have failed also when tried alone."""

    total: int = 0
    refused: int = 0


_SPACES_PASSED = 32
_RETRIES_IN_ORDER = 2
_DUE = (
    select(*columns_of(backlog, Job))
    .where(backlog.c.task == bindparam("task"), backlog.c.lane == bindparam("lane"))
    .where(backlog.c.due_at <= bindparam("now"))
    .order_by(backlog.c.occurred_at.desc())
    .limit(bindparam("limit"))
)
_IS_EMBED = backlog.c.task == Task.EMBED.value
_IS_REFUSED = backlog.c.attempts > 1
_IS_LINK = backlog.c.task == Task.LINK.value
_IS_DEFERRED = or_(and_(_IS_LINK, backlog.c.lane == Lane.BULK.value), backlog.c.task == Task.RELINK.value)
_UNLINKED = select(backlog.c.revision).where(
    backlog.c.space_id == bindparam("space"),
    backlog.c.task.in_([Task.EXTRACT.value, Task.LINK.value, Task.LLM_EXTRACT.value]),
)
_COUNT = (
    select(backlog.c.task, func.count(), func.count().filter(_IS_REFUSED))
    .where(backlog.c.space_id == bindparam("space"), backlog.c.revision.between(bindparam("first"), bindparam("last")))
    .group_by(backlog.c.task)
)
_COUNT_PROMPT = _COUNT.where(~_IS_DEFERRED)
_AWAITS_VECTORS = select(backlog.c.revision).where(backlog.c.space_id == bindparam("space"), _IS_EMBED).limit(1)


def _jobs(space_id: int, task: Task, revisions: Collection[int]) -> ColumnElement[bool]:
    return and_(backlog.c.space_id == space_id, backlog.c.revision.in_(revisions), backlog.c.task == task.value)


def add(connection: Connection, space_id: int, task: Task, lane: Lane, items: Sequence[tuple[int, Instant]]) -> None:
    """Queue items, each given as its revision and the time it speaks of."""
    if items:
        shared = {"space_id": space_id, "task": task.value, "lane": lane.value, "attempts": 0, "due_at": 0}
        connection.execute(insert(backlog), [shared | {"revision": key, "occurred_at": at} for key, at in items])


def add_missing(
    connection: Connection, space_id: int, task: Task, lane: Lane, items: Sequence[tuple[int, Instant]]
) -> None:
    """`add`, for items that may have this job already."""
    query = select(backlog.c.revision).where(backlog.c.space_id == space_id, backlog.c.task == task.value)
    queued = {row.revision for row in for_keys(connection, query.where(backlog.c.revision.in_(KEYS)), dict(items))}
    add(connection, space_id, task, lane, [item for item in items if item[0] not in queued])


def add_unembedded(connection: Connection, space_id: int, embedder: str) -> None:
    """Queue every item that neither has a vector of this embedder nor waits for one."""
    constants = {"task": Task.EMBED.value, "lane": Lane.BULK.value, "attempts": 0, "due_at": 0}
    sources = [
        (episodes, episodes.c.occurred_at, true()),
        (claims, claims.c.valid_from, claims.c.stance == "holds"),
        (summaries, summaries.c.occurred_at, true()),
    ]
    for table, occurred_at, searchable in sources:
        has_vector = exists().where(
            vectors.c.space_id == space_id, vectors.c.revision == table.c.revision, vectors.c.embedder == embedder
        )
        waits = exists().where(
            backlog.c.space_id == space_id, backlog.c.revision == table.c.revision, backlog.c.task == Task.EMBED.value
        )
        items = select(table.c.space_id, table.c.revision, occurred_at, *map(literal, constants.values()))
        items = items.where(table.c.space_id == space_id, searchable, ~has_vector, ~waits)
        connection.execute(insert(backlog).from_select(["space_id", "revision", "occurred_at", *constants], items))


def add_unlinked(connection: Connection, space_id: int) -> None:
    """Queue every statement of a space that an earlier release wrote, unless it is still to be read."""
    constants = {"task": Task.LINK.value, "lane": Lane.BULK.value, "attempts": 0, "due_at": 0}
    sources = [
        (episodes, episodes.c.occurred_at, and_(episodes.c.role == "user", episodes.c.recorded_to.is_(None))),
        (claims, claims.c.valid_from, and_(claims.c.stance == "holds", ~claims.c.extracted)),
    ]
    for table, occurred_at, is_statement in sources:
        waits = _UNLINKED.params(space=space_id).where(backlog.c.revision == table.c.revision).exists()
        items = select(table.c.space_id, table.c.revision, occurred_at, *map(literal, constants.values()))
        items = items.where(table.c.space_id == space_id, is_statement, ~waits)
        connection.execute(insert(backlog).from_select(["space_id", "revision", "occurred_at", *constants], items))


def last_unlinked(connection: Connection, space_id: int) -> int:
    """The highest revision that waits to be linked, or 0. Of two statements, the later recorded makes their link."""
    query = _UNLINKED.order_by(backlog.c.revision.desc()).limit(1)
    return connection.execute(query, {"space": space_id}).scalar() or 0


def unlinked_among(connection: Connection, space_id: int, revisions: Collection[int]) -> set[int]:
    query = _UNLINKED.where(backlog.c.revision.in_(KEYS))
    return {row.revision for row in for_keys(connection, query, revisions, space=space_id)}


def due(connection: Connection, task: Task, lane: Lane, now: Instant, limit: int) -> list[Job]:
    """The next jobs, newest item first."""
    rows = connection.execute(_DUE, {"task": task.value, "lane": lane.value, "now": now, "limit": limit})
    return [Job(*row) for row in rows]


def oldest_of_a_space(
    connection: Connection, task: Task, lane: Lane, now: Instant, limit: int, *, awaited: Collection[Task]
) -> list[Job]:
    """The first recorded jobs of one space.

    A space waits while a server is at work in it, a job has its first retries, or an `awaited` task is untried.
    """
    is_waiting = or_(
        and_(backlog.c.task.in_([each.value for each in awaited]), backlog.c.attempts == 0),
        and_(backlog.c.task == task.value, backlog.c.due_at > now, backlog.c.attempts <= _RETRIES_IN_ORDER),
    )
    passed: list[int] = []
    while len(passed) < _SPACES_PASSED:
        values = {"task": task.value, "lane": lane.value, "now": now, "limit": 1}
        if (newest := connection.execute(_DUE.where(backlog.c.space_id.not_in(passed)), values).first()) is None:
            break
        here = backlog.c.space_id == newest.space_id
        if not connection.execute(select(exists().where(here, backlog.c.lane == lane.value, is_waiting))).scalar():
            query = _DUE.where(here).order_by(None).order_by(backlog.c.revision)
            return [Job(*row) for row in connection.execute(query, values | {"limit": limit})]
        passed.append(newest.space_id)
    return []


def unread_among(connection: Connection, space_id: int, revisions: Collection[int]) -> set[int]:
    """The turns that the LLM has yet to read, or to begin."""
    jobs = _jobs(space_id, Task.LLM_EXTRACT, revisions), backlog.c.pieces_read.is_(None)
    return set(connection.execute(select(backlog.c.revision).where(*jobs)).scalars())


def spaces_with(connection: Connection, task: Task) -> list[int]:
    return list(connection.execute(select(backlog.c.space_id).where(backlog.c.task == task.value).distinct()).scalars())


def add_links_for_unread(connection: Connection, space_id: int, revisions: Collection[int] | None = None) -> None:
    """Has the judge link these turns that wait for the LLM, or all of them."""
    query = select(backlog.c.revision, backlog.c.occurred_at)
    query = query.where(backlog.c.space_id == space_id, backlog.c.task == Task.LLM_EXTRACT.value)
    rows = connection.execute(query if revisions is None else query.where(backlog.c.revision.in_(revisions)))
    add_missing(connection, space_id, Task.LINK, Lane.BULK, [(key, at) for key, at in rows])


def hand_to_judge(connection: Connection, space_id: int, revisions: Collection[int]) -> None:
    """The LLM is not to read these turns after all."""
    add_links_for_unread(connection, space_id, revisions)
    finish(connection, space_id, Task.LLM_EXTRACT, revisions)


def pages_of(connection: Connection, space_id: int) -> Iterator[list[tuple[int, str]]]:
    """The revision and task of each job of a space."""
    key = backlog.c.revision, backlog.c.task
    query = page = select(*key).where(backlog.c.space_id == space_id).order_by(*key).limit(200)
    while found := [(revision, task) for revision, task in connection.execute(page)]:
        yield found
        page = query.where(tuple_(*key) > found[-1])


def finish(connection: Connection, space_id: int, task: Task, revisions: Collection[int]) -> set[int]:
    """Remove jobs, and return those that were still there. Only their results may be stored."""
    removal = delete(backlog).where(_jobs(space_id, task, revisions)).returning(backlog.c.revision)
    return set(connection.execute(removal).scalars())


def postpone(connection: Connection, space_id: int, task: Task, revisions: Collection[int], until: Instant) -> None:
    """After a failure."""
    later = {"attempts": backlog.c.attempts + 1, "due_at": until}
    connection.execute(update(backlog).where(_jobs(space_id, task, revisions)).values(later))


def delay(connection: Connection, space_id: int, task: Task, lane: Lane, until: Instant) -> None:
    """All of a space's jobs of one kind, while they wait for something else."""
    these = backlog.c.space_id == space_id, backlog.c.task == task.value, backlog.c.lane == lane.value
    connection.execute(update(backlog).where(*these).values(due_at=until))


def advance(connection: Connection, space_id: int, revision: int, read: int, until: Instant) -> bool:
    """Note how much of a turn the LLM has read, and when the rest is due. False if the job is gone, or further on."""
    behind = _jobs(space_id, Task.LLM_EXTRACT, [revision]), func.coalesce(backlog.c.pieces_read, 0) < read
    return bool(connection.execute(update(backlog).where(*behind).values(pieces_read=read, due_at=until)).rowcount)


def count_between(
    connection: Connection, space_id: int, first: int, last: int, *, deferred: bool = False
) -> dict[Task, Pending]:
    """The linking of imports is `deferred`, and counts only if that is set."""
    rows = connection.execute(_COUNT if deferred else _COUNT_PROMPT, {"space": space_id, "first": first, "last": last})
    return dict.fromkeys(Task, Pending()) | {Task(task): Pending(*counts) for task, *counts in rows}


def awaits_vectors(connection: Connection, space_id: int) -> bool:
    return connection.execute(_AWAITS_VECTORS, {"space": space_id}).first() is not None


def count_by_space(connection: Connection, space_ids: Collection[int]) -> dict[int, int]:
    """Items, each counted once however many jobs it has."""
    query = select(backlog.c.space_id, func.count(backlog.c.revision.distinct())).where(
        backlog.c.space_id.in_(space_ids), ~_IS_DEFERRED
    )
    return dict(connection.execute(query.group_by(backlog.c.space_id)).all())


def count_for_tenant(
    connection: Connection,
    tenant: str,
    tasks: Collection[Task] = tuple(Task),
    *,
    refused: bool = False,
    deferred: bool = False,
) -> int:
    """Of the `deferred` jobs, or else of the others."""
    items = select(backlog.c.space_id, backlog.c.revision).join(spaces, spaces.c.id == backlog.c.space_id).distinct()
    items = items.where(spaces.c.tenant == tenant, backlog.c.task.in_([task.value for task in tasks]))
    items = items.where(_IS_DEFERRED if deferred else ~_IS_DEFERRED)
    items = items.where(_IS_REFUSED) if refused else items
    return connection.execute(select(func.count()).select_from(items.subquery())).scalar_one()
