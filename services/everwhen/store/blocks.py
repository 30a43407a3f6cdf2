"""Versions of blocks. A row never changes, except that its `recorded_to` is set once."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, insert, select, union_all, update

from everwhen.memory.blocks import Block
from everwhen.memory.instants import Instant
from everwhen.store.rows import columns_of, row_of
from everwhen.store.tables import blocks

_HERE = blocks.c.space_id == bindparam("space")
_ALL = select(*columns_of(blocks, Block)).where(_HERE)
_BEGUN = _ALL.where(blocks.c.recorded_from <= bindparam("known_at"), ~blocks.c.deleted)
# Two ranges of one index, so that a read of the present passes over no earlier version.
_CURRENT = union_all(
    _BEGUN.where(blocks.c.recorded_to.is_(None)), _BEGUN.where(blocks.c.recorded_to > bindparam("known_at"))
)


def _where(connection: Connection, space_id: int, *conditions: ColumnElement[bool], limit: Any = None) -> list[Block]:
    query = _ALL.where(*conditions).order_by(blocks.c.revision).limit(limit)
    return [Block(*row) for row in connection.execute(query, {"space": space_id})]


def add(connection: Connection, space_id: int, block: Block) -> None:
    """It ends the version before it."""
    earlier = update(blocks).where(_HERE, blocks.c.recorded_to.is_(None), blocks.c.label == block.label)
    connection.execute(earlier.values(recorded_to=block.recorded_from), {"space": space_id})
    connection.execute(insert(blocks), row_of(block, space_id))


def current(connection: Connection, space_id: int, known_at: Instant) -> list[Block]:
    """Oldest first, so that a new block leaves the start of a context as it was."""
    rows = connection.execute(_CURRENT, {"space": space_id, "known_at": known_at})
    return sorted((Block(*row) for row in rows), key=lambda block: block.position)


def versions(connection: Connection, space_id: int, label: str, after: int, limit: int) -> list[Block]:
    return _where(connection, space_id, blocks.c.label == label, blocks.c.revision > after, limit=limit)


def by_id(connection: Connection, space_id: int, block_id: str) -> list[Block]:
    return _where(connection, space_id, blocks.c.id == block_id)


def between(connection: Connection, space_id: int, first: int, last: int) -> list[Block]:
    return _where(connection, space_id, blocks.c.revision.between(first, last))
