"""All rows of a space, read out, and written into a hidden space that then takes another's name."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Table, case, delete, exists, func, select, tuple_, update

from everwhen.memory.instants import LATEST, Instant
from everwhen.store import disputed, gaps, limits, spaces, tables
from everwhen.store.backlog import Lane
from everwhen.store.spaces import Space, SpaceName

RECORDS: dict[str, Table] = {
    "entry": tables.journal,
    "episode": tables.episodes,
    "claim": tables.claims,
    "change": tables.changes,
    "fact": tables.facts,
    "support": tables.supports,
    "citation": tables.citations,
    "naming": tables.named_claims,
    "claim_word": tables.claim_words,
    "mention": tables.mentions,
    "follow_up": tables.follow_ups,
    "spelling": tables.spellings,
    "block": tables.blocks,
    "summary": tables.summaries,
    "summary_source": tables.summary_sources,
    "archiving": tables.archivings,
    "rating": tables.ratings,
    "recall": tables.recalls,
    "erased_source": tables.erased_sources,
    "receipt": tables.receipts,
    "receipt_hit": tables.receipt_hits,
    "vector": tables.vectors,
    "job": tables.backlog,
    "reply": tables.replies,
}
"""Each type of record, with its table. Runs and the queue of summaries stay behind: the next night starts afresh."""

SPACE_COLUMNS = [
    column
    for column in tables.spaces.columns
    if column.name not in ("id", "tenant", "uid", "embedder", "tidied_revision", "tidy_due_at")
    and column.name not in ("defaults_version", "has_conflicts", "stored_bytes")
]

# No tenant has this name.
_HIDDEN = ""
_PLACE = ("space_id", "tenant", "space", "due_at", "pieces_read", "lane", "restored")
_ON_ARRIVAL: dict[Table, dict[str, object]] = {
    tables.backlog: {"due_at": LATEST, "lane": Lane.BULK.value},
    tables.receipts: {"restored": True},
}
_ROWS_A_READ = 500
_TEXTS_A_READ = 32
_OWN_CALL = "RestoreSpaceRequest"


def columns_of(kind: str) -> list[Column[Any]]:
    return [column for column in RECORDS[kind].columns if column.name not in _PLACE]


def _place(table: Table, space: Space) -> dict[str, object]:
    return {"space_id": space.id} if "space_id" in table.c else {"tenant": space.tenant, "space": space.name}


def _of(table: Table, space: Space) -> list[ColumnElement[bool]]:
    return [table.c[name] == value for name, value in _place(table, space).items()]


def _exported(table: Table, space: Space) -> list[ColumnElement[bool]]:
    return _of(table, space) + ([table.c.call != _OWN_CALL] if table is tables.replies else [])


def _own_context() -> ColumnElement[str | None]:
    """That of a search over several spaces quotes the others, and so stays behind."""
    own, other = tables.receipts.c, tables.receipts.alias().c
    same = other.tenant == own.tenant, other.id == own.id, other.space != own.space
    return case((exists().where(*same, ~own.restored, ~other.restored), None), else_=own.context).label("context")


def rows(connection: Connection, space: Space, kind: str) -> Iterator[Mapping[Any, Any]]:
    table = RECORDS[kind]
    key = [column for column in table.primary_key if column.name not in _PLACE]
    size = _TEXTS_A_READ if table is tables.episodes else _ROWS_A_READ
    columns = (_own_context() if column is tables.receipts.c.context else column for column in columns_of(kind))
    query = page = select(*columns).where(*_exported(table, space)).order_by(*key).limit(size)
    while found := connection.execute(page).mappings().all():
        yield from found
        page = query.where(tuple_(*key) > tuple(found[-1][column.name] for column in key))


def count(connection: Connection, space: Space, kind: str) -> int:
    return connection.execute(select(func.count()).where(*_exported(RECORDS[kind], space))).scalar_one()


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:32]


def hidden_name(target: SpaceName) -> SpaceName:
    return SpaceName(_HIDDEN, f"restore-{_digest(target.tenant)}-{_digest(target.name)}")


def hidden_bytes(connection: Connection, tenant: str) -> int:
    """Of all the tenant's unfinished restores."""
    column = tables.spaces.c
    own = column.tenant == _HIDDEN, column.name.startswith(f"restore-{_digest(tenant)}-")
    return int(connection.execute(select(func.sum(column.stored_bytes)).where(*own)).scalar() or 0)


def begin(connection: Connection, target: SpaceName, now: Instant, embedder: str) -> Space:
    """At revision 0 and never due, so that no background work takes it up."""
    drop(connection, hidden_name(target))
    space = spaces.create(connection, hidden_name(target), now, embedder)
    spaces.change(connection, space.id, tidy_due_at=LATEST)
    return space


def add(connection: Connection, space: Space, kind: str, new: Sequence[dict[str, Any]]) -> int:
    """Returns how many rows were left out, because an earlier one has their key."""
    table = RECORDS[kind]
    shared = _place(table, space) | _ON_ARRIVAL.get(table, {})
    return gaps.add_new(connection, table, [row | shared for row in new])


def drop_job(connection: Connection, space: Space, revision: int, task: str) -> None:
    job = tables.backlog.c.revision == revision, tables.backlog.c.task == task
    connection.execute(delete(tables.backlog).where(*_of(tables.backlog, space), *job))


def text_bytes(records: Mapping[str, Sequence[dict[str, Any]]]) -> int:
    kinds = [kind for kind in records if RECORDS.get(kind) in limits.TEXT_TABLES]
    return sum(len(row["text"].encode()) for kind in kinds for row in records[kind])


def reveal(connection: Connection, space: Space, target: SpaceName) -> None:
    """`target` must have no journal. The space's jobs become due."""
    connection.execute(
        delete(tables.spaces).where(tables.spaces.c.tenant == target.tenant, tables.spaces.c.name == target.name)
    )
    connection.execute(
        update(tables.receipts).where(*_of(tables.receipts, space)).values(tenant=target.tenant, space=target.name)
    )
    connection.execute(update(tables.backlog).where(*_of(tables.backlog, space)).values(due_at=0))
    spaces.change(connection, space.id, **target._asdict(), tidy_due_at=0)
    disputed.mark(connection, space.id)


def drop(connection: Connection, hidden: SpaceName) -> None:
    if space := spaces.find(connection, hidden):
        for table in RECORDS.values():
            connection.execute(delete(table).where(*_of(table, space)))
        connection.execute(delete(tables.spaces).where(tables.spaces.c.id == space.id))


def abandoned(connection: Connection, before: Instant) -> list[SpaceName]:
    """A hidden space's clock says when its last lines came."""
    return [space.full_name for space in spaces.page(connection, _HIDDEN, "", 100) if space.clock < before]
