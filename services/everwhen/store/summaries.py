"""Summaries, and the queue of what is to be summarised. A row never changes, except that `recorded_to` is set once."""

import hmac
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, delete, insert, select, update

from everwhen.memory.instants import Instant
from everwhen.memory.summaries import Scope, Summary
from everwhen.store.rows import KEYS, Journalled, columns_of, for_keys, recorded_at, row_of
from everwhen.store.spaces import Space
from everwhen.store.tables import summaries, summary_queue, summary_sources

_HERE = summaries.c.space_id == bindparam("space")
_ROWS = Journalled(summaries, Summary)
by_revisions, between = _ROWS.by_revisions, _ROWS.between
_ALL = _ROWS.all.order_by(summaries.c.revision)
_SOURCES = select(summary_sources.c.source, summary_sources.c.summary).where(
    summary_sources.c.space_id == bindparam("space")
)
_CITING = _SOURCES.where(summary_sources.c.source.in_(KEYS))
_CURRENT = summaries.c.recorded_to.is_(None)
_PROFILES = _ROWS.all.where(summaries.c.scope == Scope.ENTITY.value, summaries.c.about.in_(KEYS)).where(
    summaries.c.model != "", recorded_at(summaries, bindparam("known_at"))
)


def _where(connection: Connection, space_id: int, *conditions: ColumnElement[bool], limit: Any = None) -> list[Summary]:
    return [Summary(*row) for row in connection.execute(_ALL.where(*conditions).limit(limit), {"space": space_id})]


def add(connection: Connection, space_id: int, summary: Summary) -> None:
    connection.execute(insert(summaries), row_of(summary, space_id))
    rows = [{"space_id": space_id, "source": source, "summary": summary.revision} for source in summary.sources]
    connection.execute(insert(summary_sources), rows)


def retire(connection: Connection, space_id: int, revisions: Collection[int], stamp: Instant) -> None:
    these = update(summaries).where(_HERE, summaries.c.revision.in_(KEYS), _CURRENT)
    for_keys(connection, these.values(recorded_to=stamp), revisions, space=space_id)


def by_id(connection: Connection, space_id: int, summary_id: str) -> list[Summary]:
    return _where(connection, space_id, summaries.c.id == summary_id)


def of_topic(
    connection: Connection, space_id: int, scope: str, about: str, known_at: Instant | None = None
) -> Summary | None:
    current = _CURRENT if known_at is None else recorded_at(summaries, known_at)
    found = _where(connection, space_id, summaries.c.scope == scope, summaries.c.about == about, current)
    return found[0] if found else None


def profiles(connection: Connection, space_id: int, keys: Collection[str], known_at: Instant) -> list[Summary]:
    """The summaries that an LLM has written of these entities, oldest first."""
    rows = for_keys(connection, _PROFILES, keys, space=space_id, known_at=known_at)
    return sorted((Summary(*row) for row in rows), key=lambda summary: summary.revision)


def page(connection: Connection, space_id: int, scope: str, after: int, limit: int) -> list[Summary]:
    wanted = [summaries.c.scope == scope] if scope else []
    return _where(connection, space_id, _CURRENT, summaries.c.revision > after, *wanted, limit=limit)


def latest(connection: Connection, space_id: int, limit: int) -> list[Summary]:
    """Those that stand among the last `limit` to be stored."""
    query = _ALL.order_by(None).order_by(summaries.c.revision.desc()).limit(limit)
    return [Summary(*row) for row in connection.execute(query, {"space": space_id}) if row.recorded_to is None]


def citing(connection: Connection, space_id: int, sources: Collection[int]) -> list[Summary]:
    """Withdrawn ones too."""
    found = {row.summary for row in for_keys(connection, _CITING, sources, space=space_id)}
    return list(by_revisions(connection, space_id, sorted(found)).values())


def citations(connection: Connection, space_id: int, revisions: Collection[int]) -> set[tuple[int, int]]:
    """Pairs of a source and one of these summaries."""
    query = _SOURCES.where(summary_sources.c.summary.in_(KEYS))
    return {(row.source, row.summary) for row in for_keys(connection, query, revisions, space=space_id)}


@dataclass(frozen=True, slots=True)
class Queued:
    """`key` is a keyed digest of the topic, so that a page token can hold it."""

    key: int
    scope: str
    about: str
    revision: int
    queued_at: Instant


def enqueue(connection: Connection, space: Space, topics: Mapping[tuple[str, str], int], now: Instant) -> None:
    """Each scope and what it is about, with the revision of an item that names it."""

    def key_of(topic: tuple[str, str]) -> int:
        return 1 + int.from_bytes(hmac.digest(space.uid.encode(), ":".join(topic).encode(), "sha256")[:7])

    rows = [Queued(key_of(topic), *topic, revision, now) for topic, revision in topics.items()]
    if rows:
        these = delete(summary_queue).where(summary_queue.c.space_id == space.id, summary_queue.c.key.in_(KEYS))
        for_keys(connection, these, [row.key for row in rows])
        connection.execute(insert(summary_queue), [row_of(row, space.id) for row in rows])


def queued(connection: Connection, space_id: int, after: int, limit: int) -> list[Queued]:
    query = select(*columns_of(summary_queue, Queued)).where(summary_queue.c.space_id == space_id)
    query = query.where(summary_queue.c.key > after).order_by(summary_queue.c.key).limit(limit)
    return [Queued(*row) for row in connection.execute(query)]


def dequeue(connection: Connection, space_id: int, done: Iterable[Queued]) -> None:
    """A topic that has been queued again meanwhile stays."""
    for row in done:
        same = summary_queue.c.key == row.key, summary_queue.c.queued_at == row.queued_at
        connection.execute(delete(summary_queue).where(summary_queue.c.space_id == space_id, *same))
