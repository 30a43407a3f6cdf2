"""Spaces: one row each, holding the head of the journal and of the vector feed."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, func, insert, or_, select, true, update

from everwhen.memory.instants import Instant
from everwhen.memory.journal import GENESIS
from everwhen.store.rows import columns_of
from everwhen.store.tables import spaces
from everwhen_client.errors import Reason, UnavailableError

KEY_VERSION = 2


class SpaceName(NamedTuple):
    tenant: str
    name: str


@dataclass(frozen=True, slots=True)
class Space:
    id: int
    tenant: str
    name: str
    uid: str
    source_key: bytes
    created_at: Instant
    revision: int
    head_hash: bytes
    clock: Instant
    vector_cursor: int
    embedder: str
    episode_count: int
    erased_revision: int
    hold: bool
    receipts: bool
    extraction: bool
    has_edges: bool
    has_summaries: bool
    tidied_revision: int
    tidy_due_at: Instant
    defaults_version: int
    has_conflicts: bool
    stored_bytes: int
    key_version: int

    @property
    def full_name(self) -> SpaceName:
        return SpaceName(self.tenant, self.name)


class SpaceDeletedError(UnavailableError):
    """For work that began before its space was deleted. Begun again, it finds the space empty."""

    def __init__(self) -> None:
        super().__init__("the space was deleted meanwhile", Reason.SPACE_DELETED)


_COLUMNS = columns_of(spaces, Space)
_ALL = select(*_COLUMNS)
_BY_NAME = _ALL.where(spaces.c.tenant == bindparam("tenant"), spaces.c.name == bindparam("name"))
_BY_ID = _ALL.where(spaces.c.id == bindparam("id"))
_UPDATE = update(spaces).where(spaces.c.id == bindparam("space_id"))


def find(connection: Connection, name: SpaceName) -> Space | None:
    row = connection.execute(_BY_NAME, name._asdict()).first()
    return Space(*row) if row else None


def find_all(connection: Connection, names: Sequence[SpaceName]) -> list[Space]:
    """Those of the named spaces that exist."""
    return [space for name in names if (space := find(connection, name))]


def by_ids(connection: Connection, ids: Sequence[int]) -> list[Space]:
    return [Space(*row) for row in connection.execute(_ALL.where(spaces.c.id.in_(ids)))]


def require(connection: Connection, space_id: int) -> Space:
    if (row := connection.execute(_BY_ID, {"id": space_id}).first()) is None:
        raise SpaceDeletedError
    return Space(*row)


def by_uid(connection: Connection, uid: str) -> Space | None:
    row = connection.execute(_ALL.where(spaces.c.uid == uid)).first()
    return Space(*row) if row else None


def due(connection: Connection, now: Instant, after: int, limit: int) -> list[Space]:
    """Of all tenants, by id: those that a night has something to do in."""
    wanted = or_(spaces.c.revision > spaces.c.tidied_revision, spaces.c.tidy_due_at <= now), spaces.c.id > after
    return [Space(*row) for row in connection.execute(_ALL.where(*wanted).order_by(spaces.c.id).limit(limit))]


def matching(patterns: Sequence[str]) -> ColumnElement[bool]:
    """In a pattern, * stands for any characters. Without patterns, every name matches."""
    wanted = "|".join(".*".join(map(re.escape, pattern.split("*"))) for pattern in patterns)
    return spaces.c.name.regexp_match(f"^({wanted})$") if patterns else true()


def page(connection: Connection, tenant: str, after: str, limit: int, patterns: Sequence[str] = ()) -> list[Space]:
    query = _ALL.where(spaces.c.tenant == tenant, spaces.c.name > after, matching(patterns))
    query = query.order_by(spaces.c.name).limit(limit)
    return [Space(*row) for row in connection.execute(query)]


def count(connection: Connection, tenant: str, patterns: Sequence[str] = ()) -> int:
    return connection.execute(select(func.count()).where(spaces.c.tenant == tenant, matching(patterns))).scalar_one()


def long_or_erased_from(connection: Connection, revision: int) -> list[Space]:
    wanted = or_(spaces.c.revision >= revision, spaces.c.erased_revision > 0)
    return [Space(*row) for row in connection.execute(_ALL.where(wanted))]


def with_old_keys(connection: Connection, after: int, limit: int) -> list[Space]:
    """Of all tenants, by id."""
    wanted = spaces.c.key_version < KEY_VERSION, spaces.c.id > after
    return [Space(*row) for row in connection.execute(_ALL.where(*wanted).order_by(spaces.c.id).limit(limit))]


def with_other_embedder(connection: Connection, embedder: str, limit: int) -> list[Space]:
    wanted = spaces.c.embedder != embedder, spaces.c.revision > 0
    return [Space(*row) for row in connection.execute(_ALL.where(*wanted).limit(limit))]


def create(connection: Connection, name: SpaceName, now: Instant, embedder: str) -> Space:
    values = insert(spaces).values(
        **name._asdict(),
        uid=secrets.token_hex(16),
        source_key=secrets.token_bytes(16),
        created_at=now,
        revision=0,
        head_hash=GENESIS,
        clock=now - 1,
        vector_cursor=0,
        embedder=embedder,
        episode_count=0,
        erased_revision=0,
        hold=False,
        receipts=False,
        extraction=True,
        has_edges=False,
        has_summaries=False,
        tidied_revision=0,
        tidy_due_at=0,
        defaults_version=0,
        has_conflicts=False,
        stored_bytes=0,
        key_version=KEY_VERSION,
    )
    return Space(*connection.execute(values.returning(*_COLUMNS)).one())


def change(connection: Connection, space_id: int, **values: object) -> None:
    connection.execute(_UPDATE, {"space_id": space_id, **values})


def seal(connection: Connection, name: SpaceName, moment: Instant) -> Space | None:
    """Within a write: make sure that no later write is stamped at or before `moment`, whatever its clock says."""
    space = find(connection, name)
    if space is None or space.clock >= moment:
        return space
    change(connection, space.id, clock=moment)
    return replace(space, clock=moment)
