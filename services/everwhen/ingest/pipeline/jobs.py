"""The next jobs of the backlog, with the items that they are about."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import NamedTuple, TypeAlias

from sqlalchemy import Connection

from everwhen.memory.instants import Instant
from everwhen.store import backlog, lookup, spaces
from everwhen.store.backlog import Job, Lane, Task
from everwhen.store.lookup import Item
from everwhen.store.spaces import Space

IDLE_SECONDS = 1.0
"""How often a worker looks for what another server has queued."""

_ITEMS_A_READ = 32

Choose: TypeAlias = Callable[[Connection, Task, Lane, Instant, int], list[Job]]


class Due(NamedTuple):
    space: Space
    job: Job
    item: Item


def next_texts(
    connection: Connection,
    task: Task,
    lane: Lane,
    now: Instant,
    limit: int,
    characters: int,
    choose: Choose = backlog.due,
) -> list[Due]:
    """A round ends with a commit, so `characters` bounds the work that a restart loses, unless one text is longer."""
    jobs = choose(connection, task, lane, now, limit)
    if not jobs:
        return []
    # What has failed goes alone, so that one text holds up no other.
    jobs = jobs[:1] if jobs[0].attempts else [job for job in jobs if not job.attempts]
    owners = {space.id: space for space in spaces.by_ids(connection, list({job.space_id for job in jobs}))}
    jobs = [job for job in jobs if job.space_id in owners]
    due: list[Due] = []
    for (space_id, _), group in groupby(enumerate(jobs), key=lambda each: (each[1].space_id, each[0] // _ITEMS_A_READ)):
        own = {job.revision: job for _, job in group}
        for revision, item in lookup.items(connection, space_id, own).items():
            characters -= len(item.text)
            if due and characters < 0:
                return due
            due.append(Due(owners[space_id], own[revision], item))
    return due


def by_space(due: Iterable[Due]) -> dict[Space, list[Due]]:
    grouped = defaultdict(list)
    for each in due:
        grouped[each.space].append(each)
    return grouped
