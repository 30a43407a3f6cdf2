"""Moving dataclasses in and out of tables, and the conditions that several tables share."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import fields
from typing import Any, Generic, TypeVar

from sqlalchemy import BindParameter, Column, ColumnElement, Connection, Executable, Table, and_, bindparam, or_, select

from everwhen.memory.instants import Instant

R = TypeVar("R")

KEYS: BindParameter[Any] = bindparam("keys", expanding=True)
"""The list in a statement that `for_keys` runs."""

_KEYS_A_STATEMENT = 2000


def columns_of(table: Table, record: type[Any]) -> list[Column[Any]]:
    """The columns that hold a dataclass's fields, in the order of its constructor."""
    return [table.c[field.name] for field in fields(record)]


def row_of(record: Any, space_id: int) -> dict[str, object]:
    """A slotted dataclass as a row of its table."""
    return {"space_id": space_id} | {name: getattr(record, name) for name in record.__slots__}


def _parts(keys: Collection[Any]) -> Iterator[list[Any]]:
    listed = list(keys)
    return (listed[first : first + _KEYS_A_STATEMENT] for first in range(0, len(listed), _KEYS_A_STATEMENT))


def for_keys(connection: Connection, statement: Executable, keys: Collection[Any], **values: object) -> list[Any]:
    """Run a statement for any number of keys, of which a database takes only so many at once."""
    rows: list[Any] = []
    for part in _parts(keys):
        result = connection.execute(statement, {"keys": part, **values})
        rows += result.all() if result.returns_rows else ()
    return rows


def recorded_at(table: Table, moment: Instant | BindParameter[Instant]) -> ColumnElement[bool]:
    """The rows that were believed at that moment."""
    return and_(table.c.recorded_from <= moment, or_(table.c.recorded_to.is_(None), table.c.recorded_to > moment))


class Journalled(Generic[R]):
    """Reads a table whose rows have a revision each, as records. `all` is the query for the bound `space`."""

    def __init__(self, table: Table, record: type[R]) -> None:
        self._record: Callable[..., R] = record
        self.all = select(*columns_of(table, record)).where(table.c.space_id == bindparam("space"))
        self._by_revisions = self.all.where(table.c.revision.in_(KEYS))
        within = table.c.revision.between(bindparam("first"), bindparam("last"))
        self._between = self.all.where(within).order_by(table.c.revision)

    def by_revisions(self, connection: Connection, space_id: int, revisions: Collection[int]) -> dict[int, R]:
        rows = for_keys(connection, self._by_revisions, revisions, space=space_id)
        return {row.revision: self._record(*row) for row in rows}

    def between(self, connection: Connection, space_id: int, first: int, last: int) -> list[R]:
        rows = connection.execute(self._between, {"space": space_id, "first": first, "last": last})
        return [self._record(*row) for row in rows]
