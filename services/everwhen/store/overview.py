"""Counts of what one space holds."""

from collections import Counter
from itertools import accumulate

from sqlalchemy import ColumnElement, Connection, func, or_, select

from everwhen.memory.instants import Instant
from everwhen.store.tables import episodes, facts, summaries

_STRETCHES = 40


def _count(connection: Connection, *conditions: ColumnElement[bool]) -> int:
    return connection.execute(select(func.count()).where(*conditions)).scalar_one()


def true_facts(connection: Connection, space_id: int, now: Instant) -> int:
    holds = facts.c.valid_from <= now, or_(facts.c.valid_to.is_(None), facts.c.valid_to > now)
    return _count(connection, facts.c.space_id == space_id, facts.c.recorded_to.is_(None), *holds)


def open_conflicts(connection: Connection, space_id: int) -> int:
    is_open = facts.c.space_id == space_id, facts.c.conflict_id.is_not(None), facts.c.recorded_to.is_(None)
    return connection.execute(select(func.count(facts.c.conflict_id.distinct())).where(*is_open)).scalar_one()


def current_summaries(connection: Connection, space_id: int) -> int:
    return _count(connection, summaries.c.space_id == space_id, summaries.c.recorded_to.is_(None))


def growth(connection: Connection, space_id: int) -> list[tuple[Instant, int]]:
    """Moments, each with the number of episodes that had occurred by then."""
    here, at = episodes.c.space_id == space_id, episodes.c.occurred_at
    first, last = (connection.execute(select(end(at)).where(here)).scalar() for end in (func.min, func.max))
    if first is None or last is None:
        return []
    step = (last - first) // _STRETCHES + 1
    # Replaced versions are few and have an index. Leaving them out of each count would mean reading every row.
    ended = connection.execute(select(at).where(here, episodes.c.recorded_to.is_not(None))).scalars()
    replaced = Counter((moment - first) // step for moment in ended)
    moments, counts = [], []
    for number, start in enumerate(range(first, last + 1, step)):
        within = select(func.max(at), func.count()).where(here, at >= start, at < start + step)
        latest, count = connection.execute(within).one()
        if count > replaced[number]:
            moments.append(latest)
            counts.append(count - replaced[number])
    return list(zip(moments, accumulate(counts), strict=True))
