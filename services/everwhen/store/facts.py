"""Fact versions and supports. A row never changes, except that its `recorded_to` is set once."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Select,
    Table,
    bindparam,
    func,
    insert,
    literal_column,
    or_,
    select,
    tuple_,
    update,
)

from everwhen.memory.facts import Effects, Fact, Region, State, Support
from everwhen.memory.instants import LATEST, Instant
from everwhen.store import changes, claims
from everwhen.store.rows import KEYS, columns_of, for_keys, recorded_at, row_of
from everwhen.store.tables import facts, supports

NOW = LATEST + 1
"""As a `known_at`: what is believed after the latest write."""

_HERE = facts.c.space_id == bindparam("space")
_FACTS = select(*columns_of(facts, Fact)).where(_HERE)
_VERSIONS = _FACTS.where(facts.c.head.in_(KEYS))
_BEGUN_AT = _FACTS.where(facts.c.recorded_from.in_(KEYS))
_BELIEVED = _VERSIONS.where(recorded_at(facts, bindparam("known_at")))
_HOLDS = (
    facts.c.valid_from <= bindparam("valid_at"),
    or_(facts.c.valid_to.is_(None), facts.c.valid_to > bindparam("valid_at")),
)
# The bare column is the condition of the partial index, and SQLite matches that by its wording.
_PINNED = (
    _FACTS.where(literal_column("pinned"), recorded_at(facts, bindparam("known_at")), *_HOLDS)
    .order_by(facts.c.head)
    .limit(bindparam("limit"))
)
_OF_CONFLICTS = _FACTS.where(facts.c.conflict_id.in_(KEYS), facts.c.conflict_id.is_not(None))
_IN_CONFLICTS = _OF_CONFLICTS.where(recorded_at(facts, bindparam("known_at")))
_SUPPORTS = select(*columns_of(supports, Support)).where(supports.c.space_id == bindparam("space"))
_OF_HEADS = _SUPPORTS.where(supports.c.head.in_(KEYS)).limit(bindparam("limit", type_=BigInteger()))
_OF_CLAIMS = _SUPPORTS.where(supports.c.claim.in_(KEYS))
_INSERT_FACT, _INSERT_SUPPORT = insert(facts), insert(supports)


def _closing(table: Table, key: str) -> Any:
    """Only the last of a key's rows can be open, and it is found without a walk through the others."""
    own = table.alias()
    latest = select(func.max(own.c.recorded_from)).where(
        own.c.space_id == bindparam("space"), own.c[key] == bindparam("key")
    )
    here = table.c.space_id == bindparam("space"), table.c[key] == bindparam("key")
    return (
        update(table)
        .where(*here, table.c.recorded_from == latest.scalar_subquery())
        .values(recorded_to=bindparam("stamp"))
    )


_CLOSE_FACTS, _CLOSE_SUPPORTS = _closing(facts, "head"), _closing(supports, "claim")


def sort_key(fact: Fact) -> tuple[str, str, str]:
    """The order of `page`."""
    return fact.subject_key, fact.attribute_key, "".join(f"{part + 2**63:016x}" for part in fact.rank)[15:]


def add(connection: Connection, space_id: int, versions: Sequence[Fact], new_supports: Sequence[Support]) -> None:
    if versions:
        connection.execute(_INSERT_FACT, [row_of(fact, space_id) | {"rank": sort_key(fact)[2]} for fact in versions])
    if new_supports:
        connection.execute(_INSERT_SUPPORT, [row_of(support, space_id) for support in new_supports])


def apply(connection: Connection, space_id: int, effects: Effects, stamp: Instant) -> None:
    for statement, keys in ((_CLOSE_FACTS, effects.closed), (_CLOSE_SUPPORTS, effects.unsupported)):
        if keys:
            connection.execute(statement, [{"space": space_id, "key": key, "stamp": stamp} for key in keys])
    add(connection, space_id, effects.opened, effects.supported)


def state_of(connection: Connection, space_id: int, region: Region) -> State:
    found = claims.in_region(connection, space_id, region)
    heads = {s.claim: s.head for s in supports_by_claims(connection, space_id, found) if s.recorded_to is None}
    current = believed(connection, space_id, set(heads.values()), NOW)
    return State(region, found, changes.naming(connection, space_id, found), current, heads)


def attributes_of(connection: Connection, space_id: int, subjects: Collection[str]) -> set[str]:
    query = select(facts.c.attribute_key).where(_HERE, facts.c.subject_key.in_(KEYS)).distinct()
    return {row.attribute_key for row in for_keys(connection, query, subjects, space=space_id)}


def slots_naming(connection: Connection, space_id: int, objects: Collection[str]) -> set[tuple[str, str]]:
    """The subjects and attributes of the current facts that have one of these entities as their value."""
    naming = _HERE, facts.c.object_key.in_(KEYS), facts.c.recorded_to.is_(None)
    query = select(facts.c.subject_key, facts.c.attribute_key).where(*naming).distinct()
    return {(subject, attribute) for subject, attribute in for_keys(connection, query, objects, space=space_id)}


def by_keys(
    connection: Connection, space_id: int, keys: Collection[tuple[int, Instant]]
) -> dict[tuple[int, Instant], Fact]:
    """Versions by their head and `recorded_from`."""
    rows = for_keys(connection, _BEGUN_AT, {stamp for _, stamp in keys}, space=space_id)
    return {(row.head, row.recorded_from): Fact(*row) for row in rows if (row.head, row.recorded_from) in keys}


def believed(connection: Connection, space_id: int, heads: Collection[int], known_at: Instant) -> dict[int, Fact]:
    return {row.head: Fact(*row) for row in for_keys(connection, _BELIEVED, heads, space=space_id, known_at=known_at)}


def versions(connection: Connection, space_id: int, heads: Collection[int]) -> list[Fact]:
    found = (Fact(*row) for row in for_keys(connection, _VERSIONS, heads, space=space_id))
    return sorted(found, key=lambda fact: (fact.recorded_from, fact.valid_from, fact.head))


def supports_by_heads(
    connection: Connection, space_id: int, heads: Collection[int], limit: int = 2**62
) -> list[Support]:
    """With `limit` or more in the result, some may be missing."""
    return [Support(*row) for row in for_keys(connection, _OF_HEADS, heads, space=space_id, limit=limit)]


def latest_claims(connection: Connection, space_id: int, head: int, known_at: Instant, limit: int) -> list[int]:
    """The last recorded of a fact's claims."""
    query = select(supports.c.claim).where(supports.c.space_id == space_id, supports.c.head == head)
    query = query.where(recorded_at(supports, known_at)).order_by(supports.c.claim.desc()).limit(limit)
    return list(connection.execute(query).scalars())


def supports_by_claims(connection: Connection, space_id: int, revisions: Collection[int]) -> list[Support]:
    return [Support(*row) for row in for_keys(connection, _OF_CLAIMS, revisions, space=space_id)]


def under_subjects(connection: Connection, space_id: int, subjects: Collection[str]) -> list[Fact]:
    """All versions, past ones too."""
    return [
        Fact(*row)
        for row in for_keys(connection, _FACTS.where(facts.c.subject_key.in_(KEYS)), subjects, space=space_id)
    ]


def of_slot(
    connection: Connection, space_id: int, subjects: Collection[str], attributes: Collection[str], *, limit: int
) -> list[Fact]:
    """Some of those that are believed, whenever they held."""
    slot = facts.c.subject_key.in_(subjects), facts.c.attribute_key.in_(attributes), facts.c.recorded_to.is_(None)
    return [Fact(*row) for row in connection.execute(_FACTS.where(*slot).limit(limit), {"space": space_id})]


def latest_heads(connection: Connection, space_id: int, subject: str, limit: int) -> list[int]:
    """Of a subject's facts that have no end, the last recorded first."""
    own = _HERE, facts.c.subject_key == subject, facts.c.recorded_to.is_(None), facts.c.valid_to.is_(None)
    query = select(facts.c.head).where(*own).order_by(facts.c.head.desc()).limit(limit)
    return list(connection.execute(query, {"space": space_id}).scalars())


def page(
    connection: Connection,
    space_id: int,
    *,
    subjects: Collection[str] | None,
    attributes: Collection[str] | None,
    valid_at: Instant,
    known_at: Instant,
    after: Sequence[str] = ("", "", ""),
    limit: int,
) -> list[Fact]:
    order = facts.c.subject_key, facts.c.attribute_key, facts.c.rank
    query = _FACTS.where(recorded_at(facts, known_at), facts.c.valid_from <= valid_at)
    query = query.where(or_(facts.c.valid_to.is_(None), facts.c.valid_to > valid_at))
    if after[2]:
        query = query.where(tuple_(*order) > tuple(after))
    if subjects is not None:
        query = query.where(facts.c.subject_key.in_(subjects))
    if attributes is not None:
        query = query.where(facts.c.attribute_key.in_(attributes))
    return [Fact(*row) for row in connection.execute(query.order_by(*order).limit(limit), {"space": space_id})]


def pinned(connection: Connection, space_id: int, valid_at: Instant, known_at: Instant, limit: int) -> list[Fact]:
    """Those that hold, in the order of their first recording."""
    rows = connection.execute(_PINNED, {"space": space_id, "valid_at": valid_at, "known_at": known_at, "limit": limit})
    return [Fact(*row) for row in rows]


def open_conflicts(connection: Connection, space_id: int, after: int, limit: int, known_at: Instant) -> dict[str, int]:
    """Each conflict's id with its position, which is the revision of its first claim."""
    position = func.min(facts.c.head)
    query = select(facts.c.conflict_id, position).where(_HERE, facts.c.conflict_id.is_not(None))
    query = query.where(recorded_at(facts, known_at)).group_by(facts.c.conflict_id).having(position > after)
    return dict(connection.execute(query.order_by(position).limit(limit), {"space": space_id}).all())


def in_conflicts(connection: Connection, space_id: int, ids: Collection[str], known_at: Instant) -> list[Fact]:
    rows = for_keys(connection, _IN_CONFLICTS, ids, space=space_id, known_at=known_at)
    return sorted((Fact(*row) for row in rows), key=lambda fact: fact.rank)


def conflict_existed(connection: Connection, space_id: int, conflict_id: str) -> bool:
    return bool(for_keys(connection, _OF_CONFLICTS.limit(1), [conflict_id], space=space_id))


def _touched(table: Table, first: Instant, last: Instant) -> tuple[ColumnElement[bool], ColumnElement[bool]]:
    return table.c.recorded_from.between(first, last), table.c.recorded_to.between(first, last)


def heads_changed(connection: Connection, space_id: int, first: Instant, last: Instant) -> set[int]:
    """The heads that gained or lost a version between two stamps, inclusive."""
    queries = (select(facts.c.head).where(_HERE, condition) for condition in _touched(facts, first, last))
    return {head for query in queries for head in connection.execute(query, {"space": space_id}).scalars()}


def heads_resupported(connection: Connection, space_id: int, first: Instant, last: Instant) -> set[int]:
    """The heads that gained or lost a claim between two stamps, inclusive."""
    queries = (_SUPPORTS.where(condition) for condition in _touched(supports, first, last))
    return {row.head for query in queries for row in connection.execute(query, {"space": space_id})}


def misranked(connection: Connection, space_id: int, first: Instant, last: Instant) -> list[Fact]:
    """The versions begun between two stamps whose stored order is not the one that follows from them."""
    query = _FACTS.add_columns(facts.c.rank).where(facts.c.recorded_from.between(first, last))
    found = ((Fact(*row[:-1]), row[-1]) for row in connection.execute(query, {"space": space_id}))
    return [fact for fact, rank in found if rank != sort_key(fact)[2]]


def effects_between(connection: Connection, space_id: int, first: Instant, last: Instant) -> dict[Instant, Effects]:
    """What the rows say was done at each stamp, inclusive."""
    return _effects(
        lambda query, stamp: connection.execute(query.where(stamp.between(first, last)), {"space": space_id})
    )


def effects_at(connection: Connection, space_id: int, stamps: Collection[Instant]) -> dict[Instant, Effects]:
    def rows(query: Select[*tuple[Any, ...]], stamp: ColumnElement[Instant]) -> list[Any]:
        return for_keys(connection, query.where(stamp.in_(KEYS), stamp.is_not(None)), stamps, space=space_id)

    return _effects(rows)


def _effects(
    rows: Callable[[Select[*tuple[Any, ...]], ColumnElement[Instant]], Iterable[Any]],
) -> dict[Instant, Effects]:
    effects: dict[Instant, Effects] = defaultdict(Effects)
    for row in rows(_FACTS, facts.c.recorded_from):
        effects[row.recorded_from].opened.append(Fact(*row))
    for row in rows(_FACTS, facts.c.recorded_to):
        effects[row.recorded_to].closed.append(row.head)
    for row in rows(_SUPPORTS, supports.c.recorded_from):
        effects[row.recorded_from].supported.append(Support(*row))
    for row in rows(_SUPPORTS, supports.c.recorded_to):
        effects[row.recorded_to].unsupported.append(row.claim)
    return dict(effects)
