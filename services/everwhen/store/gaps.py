"""Finds what the rows of a damaged export lack, and adds the rows that follow from others."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, Table, delete, exists, func, insert, select, union
from sqlalchemy.dialects import postgresql, sqlite

from everwhen.memory.journal import Entry
from everwhen.store import tables
from everwhen.store.rows import row_of

_JOURNALLED = tables.episodes, tables.claims, tables.changes, tables.summaries, tables.blocks


def add_new(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> int:
    """Leaves out the rows whose key is taken, and returns how many those were."""
    if not rows:
        return 0
    dialect = postgresql if connection.dialect.name == "postgresql" else sqlite
    statement = dialect.insert(table).on_conflict_do_nothing().returning(*table.primary_key)
    return len(rows) - len(connection.execute(statement, rows).all())


def add_entry(connection: Connection, space_id: int, entry: Entry) -> None:
    connection.execute(insert(tables.journal), row_of(entry, space_id))


def entry_revisions(connection: Connection, space_id: int) -> set[int]:
    journal = tables.journal.c
    return set(connection.execute(select(journal.revision).where(journal.space_id == space_id)).scalars())


def row_revisions(connection: Connection, space_id: int) -> set[int]:
    """Of the episodes, claims, changes, summaries and blocks, each of which has an entry of its own."""
    each = (select(table.c.revision).where(table.c.space_id == space_id) for table in _JOURNALLED)
    return set(connection.execute(union(*each)).scalars())


def link(connection: Connection, space_id: int, table: Table, rows: Collection[dict[str, Any]]) -> None:
    add_new(connection, table, [row | {"space_id": space_id} for row in rows])


def pair_facts_and_supports(connection: Connection, space_id: int) -> None:
    """Deriving finds each believed fact through its head's support, and expects each support to lead to one."""
    facts, supports = tables.facts.c, tables.supports.c
    believed = exists().where(facts.space_id == space_id, facts.head == supports.head, facts.recorded_to.is_(None))
    orphans = supports.space_id == space_id, supports.recorded_to.is_(None), ~believed
    connection.execute(delete(tables.supports).where(*orphans))
    supported = exists().where(
        supports.space_id == space_id, supports.claim == facts.head, supports.recorded_to.is_(None)
    )
    lacking = select(facts.head.label("claim"), facts.head, facts.recorded_from)
    lacking = lacking.where(facts.space_id == space_id, facts.recorded_to.is_(None), ~supported)
    link(connection, space_id, tables.supports, [dict(row) for row in connection.execute(lacking).mappings()])


def figures(connection: Connection, space_id: int) -> dict[str, int]:
    """The columns of a space that its rows tell."""

    def of(table: Table, figure: Any, *conditions: Any) -> int:
        return connection.execute(select(figure).where(table.c.space_id == space_id, *conditions)).scalar() or 0

    return {
        "episode_count": of(tables.episodes, func.count(tables.episodes.c.id.distinct())),
        "vector_cursor": of(tables.vectors, func.max(tables.vectors.c.sequence)),
        "has_edges": bool(of(tables.claims, func.count(), tables.claims.c.value_type != "")),
        "has_summaries": bool(of(tables.summaries, func.count())),
    }
