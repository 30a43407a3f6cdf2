"""The limits that the operator has given single tenants, and the stored bytes that one of them is held against."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, LargeBinary, bindparam, cast, delete, func, insert, select

from everwhen.store import tables
from everwhen.store.rows import KEYS, for_keys
from everwhen.store.spaces import SpaceName
from everwhen.store.tables import limits, spaces

LOCK = SpaceName("", "limits")
TEXT_TABLES = tables.episodes, tables.claims, tables.blocks, tables.summaries
"""Those whose column `text` counts as stored bytes."""


class Limits(NamedTuple):
    """0 is no limit."""

    requests_per_second: int
    stored_bytes: int
    backlog: int
    calls_in_flight: int


_OF_TENANT = select(limits.c.name, limits.c.value).where(limits.c.tenant == bindparam("tenant"))


def own(connection: Connection, tenant: str) -> dict[str, int]:
    """By their names in `Limits`."""
    return dict(connection.execute(_OF_TENANT, {"tenant": tenant}).all())


def replace(connection: Connection, tenant: str, values: dict[str, int]) -> None:
    connection.execute(delete(limits).where(limits.c.tenant == tenant))
    if values:
        connection.execute(insert(limits), [{"tenant": tenant, "name": n, "value": v} for n, v in values.items()])


def bytes_of_tenant(connection: Connection, tenant: str) -> int:
    query = select(func.sum(spaces.c.stored_bytes)).where(spaces.c.tenant == tenant)
    return int(connection.execute(query).scalar() or 0)


def bytes_of_items(connection: Connection, space_id: int, revisions: Collection[int]) -> int:
    total = 0
    for table in TEXT_TABLES:
        is_sqlite = connection.dialect.name == "sqlite"
        size = func.length(cast(table.c.text, LargeBinary)) if is_sqlite else func.octet_length(table.c.text)
        query = select(func.sum(size)).where(table.c.space_id == space_id, table.c.revision.in_(KEYS))
        total += sum(part or 0 for (part,) in for_keys(connection, query, revisions))
    return total
