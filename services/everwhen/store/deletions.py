"""Deleting a space: its name goes in one transaction, and its rows follow in short ones.

Ids of spaces are never used again, so rows that wait for their turn belong to no space that anyone can reach.
"""

import hashlib
import json
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, tuple_, update

from everwhen.memory.instants import LATEST
from everwhen.store import backlog, tables
from everwhen.store.backlog import Lane, Task
from everwhen.store.rows import columns_of
from everwhen.store.spaces import SpaceName
from everwhen.store.tables import deletions

LOCK = SpaceName("", "deletions")

BY_ID = [table for table in tables.schema.sorted_tables if "space_id" in table.c]
BY_NAME = [table for table in tables.schema.sorted_tables if "space" in table.c]

# Background work looks through these across all spaces.
_AT_ONCE = tables.backlog, tables.runs
_ROWS_A_TRANSACTION = 1000


class Stage(StrEnum):
    """What is still to go."""

    ROWS = "rows"
    BYTES = "bytes"
    NOTHING = "nothing"


@dataclass(frozen=True, slots=True)
class Deletion:
    id: str
    tenant: str
    former_id: int | None
    stage: str
    request_digest: bytes | None
    reply: Any


_ALL = select(*columns_of(deletions, Deletion))


def request_digest(name: SpaceName, request_id: str) -> bytes | None:
    """Either of the two may be personal."""
    return hashlib.sha256(json.dumps([*name, request_id]).encode()).digest() if request_id else None


def by_request(connection: Connection, digest: bytes | None) -> Deletion | None:
    row = connection.execute(_ALL.where(deletions.c.request_digest == digest)).first() if digest else None
    return Deletion(*row) if row else None


def begin(connection: Connection, name: SpaceName, deletion: Deletion) -> None:
    for table in BY_NAME:
        connection.execute(delete(table).where(table.c.tenant == name.tenant, table.c.space == name.name))
    if deletion.former_id is not None:
        connection.execute(delete(tables.spaces).where(tables.spaces.c.id == deletion.former_id))
        for table in _AT_ONCE:
            connection.execute(delete(table).where(table.c.space_id == deletion.former_id))
    connection.execute(insert(deletions), asdict(deletion))


def purge(connection: Connection, deletion: Deletion) -> bool:
    """Delete some of the space's rows. True once none is left."""
    room = _ROWS_A_TRANSACTION
    for table in BY_ID if deletion.former_id is not None else ():
        some = select(*table.primary_key).where(table.c.space_id == deletion.former_id).limit(room)
        room -= connection.execute(delete(table).where(tuple_(*table.primary_key).in_(some))).rowcount
        if not room:
            return False
    advance(connection, [deletion], Stage.ROWS, Stage.BYTES)
    return True


def advance(connection: Connection, these: list[Deletion], old: Stage, new: Stage) -> None:
    wanted = deletions.c.id.in_([each.id for each in these]), deletions.c.stage == old.value
    connection.execute(update(deletions).where(*wanted).values(stage=new.value))


def at(connection: Connection, stage: Stage) -> list[Deletion]:
    return [Deletion(*row) for row in connection.execute(_ALL.where(deletions.c.stage == stage.value).limit(1000))]


def count_unfinished(connection: Connection, tenant: str | None = None) -> int:
    query = select(func.count()).where(deletions.c.stage.in_([Stage.ROWS.value, Stage.BYTES.value]))
    return connection.execute(query.where(deletions.c.tenant == tenant) if tenant else query).scalar_one()


def is_scrub_owed(connection: Connection) -> bool:
    """For a deletion or for an erasure."""
    return bool(count_unfinished(connection) or backlog.due(connection, Task.SCRUB, Lane.BULK, LATEST - 1, 1))


def count(connection: Connection) -> int:
    """It only ever grows."""
    return connection.execute(select(func.count()).select_from(deletions)).scalar_one()
