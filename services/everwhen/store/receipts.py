"""Receipts: what searches returned. They live outside the journal."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    and_,
    delete,
    exists,
    func,
    insert,
    or_,
    select,
    tuple_,
    update,
)

from everwhen.memory.instants import LATEST, Instant
from everwhen.store.rows import KEYS, columns_of, for_keys
from everwhen.store.spaces import Space, SpaceName
from everwhen.store.tables import receipt_hits, receipts, spaces


@dataclass(frozen=True, slots=True)
class Receipt:
    """`request` and `response` are serialised, the response without its hits. Redaction takes them and `context`."""

    id: str
    searched_at: Instant
    actor: str
    reference: str
    hit_count: int
    redacted: bool
    request: bytes | None
    response: bytes | None
    context: str | None


class StoredHit(NamedTuple):
    rank: int
    space_id: int
    revision: int
    hit: bytes


def _of(name: SpaceName) -> tuple[ColumnElement[bool], ColumnElement[bool]]:
    return receipts.c.tenant == name.tenant, receipts.c.space == name.name


def _select(name: SpaceName) -> Select[*tuple[Any, ...]]:
    return select(*columns_of(receipts, Receipt)).where(*_of(name))


def add(connection: Connection, names: Sequence[SpaceName], receipt: Receipt, hits: Sequence[StoredHit]) -> None:
    row = {name: getattr(receipt, name) for name in receipt.__slots__}
    places = ({"tenant": name.tenant, "space": name.name, "restored": False} for name in names)
    connection.execute(insert(receipts), [row | place for place in places])
    if hits:
        connection.execute(insert(receipt_hits), [hit._asdict() | {"receipt_id": receipt.id} for hit in hits])


def _belongs_with(name: SpaceName) -> ColumnElement[bool]:
    """Whether a row is part of the receipt that this space has under the same id."""
    own = receipts.alias()
    same = own.c.tenant == name.tenant, own.c.space == name.name, own.c.id == receipts.c.id
    joined = exists().where(*same, ~own.c.restored, ~receipts.c.restored)
    return and_(receipts.c.tenant == name.tenant, or_(receipts.c.space == name.name, joined))


_NAMED = spaces.c.tenant == receipts.c.tenant, spaces.c.name == receipts.c.space


def find(connection: Connection, name: SpaceName, receipt_id: str) -> tuple[Receipt, list[str], list[bytes]] | None:
    """With the names of the spaces that were searched, and the hits of them all."""
    if not (row := connection.execute(_select(name).where(receipts.c.id == receipt_id)).first()):
        return None
    query = select(receipts.c.space, spaces.c.id).outerjoin(spaces, and_(*_NAMED))
    searched = dict(connection.execute(query.where(_belongs_with(name), receipts.c.id == receipt_id)).all())
    hits = select(receipt_hits.c.hit).where(receipt_hits.c.space_id.in_(list(filter(None, searched.values()))))
    hits = hits.where(receipt_hits.c.receipt_id == receipt_id).order_by(receipt_hits.c.rank)
    return Receipt(*row), list(searched), list(connection.execute(hits).scalars())


def any_held(connection: Connection, name: SpaceName, ids: Collection[str]) -> bool:
    """Whether one of these receipts is also that of a space under a legal hold."""
    query = select(receipts.c.id).where(*_NAMED, spaces.c.hold, _belongs_with(name), receipts.c.id.in_(KEYS))
    return bool(for_keys(connection, query, ids))


def page(
    connection: Connection, name: SpaceName, *, after: tuple[Instant, str], until: Instant, reference: str, limit: int
) -> list[Receipt]:
    order = receipts.c.searched_at, receipts.c.id
    query = _select(name).where(tuple_(*order) > after, receipts.c.searched_at < until)
    if reference:
        query = query.where(receipts.c.reference == reference)
    return [Receipt(*row) for row in connection.execute(query.order_by(*order).limit(limit))]


def each(connection: Connection, name: SpaceName) -> Iterator[Receipt]:
    after = 0, ""
    while found := page(connection, name, after=after, until=LATEST, reference="", limit=1000):
        yield from found
        after = found[-1].searched_at, found[-1].id


def count(connection: Connection, name: SpaceName) -> int:
    return connection.execute(select(func.count()).select_from(receipts).where(*_of(name))).scalar_one()


def showing(connection: Connection, space_id: int, revisions: Collection[int]) -> set[str]:
    """The ids of the receipts that hold any of these items."""
    query = select(receipt_hits.c.receipt_id).where(receipt_hits.c.space_id == space_id)
    return {row.receipt_id for row in for_keys(connection, query.where(receipt_hits.c.revision.in_(KEYS)), revisions)}


def latest_of(connection: Connection, tenant: str, ids: Collection[str]) -> Instant:
    """When the last of these searches ran, or 0."""
    query = select(receipts.c.searched_at).where(receipts.c.tenant == tenant, receipts.c.id.in_(KEYS))
    return max((row.searched_at for row in for_keys(connection, query, ids)), default=0)


def redact(connection: Connection, space: Space, ids: Collection[str], unlabelled: Collection[str]) -> None:
    """Take the requests of `ids`, and also the references of `unlabelled`. Their hits are the caller's to delete."""
    held = exists().where(*_NAMED, spaces.c.hold)
    these = update(receipts).where(_belongs_with(space.full_name), ~held, receipts.c.id.in_(KEYS))
    for_keys(connection, these.values(request=None, response=None, context=None, redacted=True), ids)
    for_keys(connection, these.values(reference=""), unlabelled)


def remove(connection: Connection, name: SpaceName) -> None:
    connection.execute(delete(receipts).where(*_of(name)))


def tally(connection: Connection, name: SpaceName) -> tuple[int, Instant]:
    """How many receipts the space has, and when the last was made, or 0."""
    count, latest = connection.execute(select(func.count(), func.max(receipts.c.searched_at)).where(*_of(name))).one()
    return count, latest or 0


def _shared_with(name: SpaceName) -> ColumnElement[bool]:
    """Whether a row is another space's part of one of this space's receipts."""
    own = receipts.alias()
    ids = select(own.c.id).where(own.c.tenant == name.tenant, own.c.space == name.name, ~own.c.restored)
    others = receipts.c.tenant == name.tenant, receipts.c.space != name.name, ~receipts.c.restored
    return and_(*others, receipts.c.id.in_(ids))


def sharers(connection: Connection, name: SpaceName) -> dict[SpaceName, Instant]:
    """The other spaces of its receipts, each with the time of the last search of both."""
    query = select(receipts.c.space, func.max(receipts.c.searched_at)).where(_shared_with(name))
    return {SpaceName(name.tenant, space): at for space, at in connection.execute(query.group_by(receipts.c.space))}


def redact_shared(connection: Connection, name: SpaceName) -> None:
    """Their requests and responses name the space, and their contexts quote it."""
    shared = update(receipts).where(_shared_with(name))
    connection.execute(shared.values(request=None, response=None, context=None, redacted=True))
    naming = receipts.c.reference.regexp_match(f"(^|[^A-Za-z0-9]){re.escape(name.name)}($|[^A-Za-z0-9])")
    connection.execute(shared.where(naming).values(reference=""))
