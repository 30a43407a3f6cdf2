"""What the claims of a fact come to at a moment, counted by the database. For facts of too many claims to read."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Connection, Select, and_, bindparam, func, select

from everwhen.memory.instants import Instant
from everwhen.store.rows import KEYS, for_keys, recorded_at
from everwhen.store.tables import citations, claims, supports

_SPACE = bindparam("space", type_=BigInteger())
_HERE = supports.c.space_id == _SPACE
_HELD = _HERE, supports.c.head == bindparam("head"), recorded_at(supports, bindparam("moment"))
# The sum keeps the planner from walking all claims of the head.
_OWN = _HERE, supports.c.head + 0 == bindparam("head")
_ADDED = *_OWN, supports.c.recorded_from > bindparam("since"), supports.c.recorded_from <= bindparam("moment")
_ANY_LEFT = (
    select(supports.c.claim)
    .where(*_OWN, supports.c.recorded_to.between(bindparam("since"), bindparam("moment")))
    .limit(1)
)
_CLAIMS = select(supports.c.claim).where(*_HELD)
_COUNTS = select(supports.c.head, func.count()).where(_HERE, supports.c.head.in_(KEYS)).group_by(supports.c.head)
_OF_CLAIM = and_(claims.c.space_id == _SPACE, claims.c.revision == supports.c.claim)
_CITED = and_(citations.c.space_id == _SPACE, citations.c.claim == supports.c.claim)
_ANY_CITED = (
    select(citations.c.claim).where(citations.c.space_id == _SPACE, citations.c.claim >= bindparam("head")).limit(1)
)


class _Queries:
    def __init__(self, *wanted: ColumnElement[bool]) -> None:
        self.sums: Select[*tuple[Any, ...]] = select(func.count(), func.sum(supports.c.claim)).where(*wanted)
        self.asserted = select(supports.c.claim).join(claims, _OF_CLAIM).where(*wanted, ~claims.c.extracted).limit(1)
        self.sources = (
            select(claims.c.valid_from, citations.c.episode, citations.c.episode_id)
            .select_from(supports.join(citations, _CITED).join(claims, _OF_CLAIM))
            .where(*wanted)
            .order_by(claims.c.valid_from.desc(), citations.c.episode.desc())
            .limit(bindparam("limit"))
        )


_ALL, _NEW = _Queries(*_HELD), _Queries(*_ADDED)


@dataclass(frozen=True)
class Tally:
    """`total` is the sum of the claims' revisions. `sources` are the last, as (claim's start, revision, id)."""

    moment: Instant
    count: int = 0
    total: int = 0
    asserted: bool = False
    sources: list[tuple[Instant, int, str]] = field(default_factory=list)


def counts(connection: Connection, space_id: int, heads: Collection[int]) -> dict[int, int]:
    """How many claims each head has ever had."""
    return dict(for_keys(connection, _COUNTS, heads, space=space_id))


def claims_at(connection: Connection, space_id: int, head: int, moment: Instant) -> list[int]:
    return list(connection.execute(_CLAIMS, {"space": space_id, "head": head, "moment": moment}).scalars())


def at(connection: Connection, space_id: int, head: int, moment: Instant, limit: int, earlier: Tally | None) -> Tally:
    """With an `earlier` tally of the head, only the claims that have come since are read, unless one has left."""
    values = {
        "space": space_id,
        "head": head,
        "moment": moment,
        "since": earlier.moment if earlier else 0,
        "limit": limit,
    }
    if earlier is None or earlier.moment > moment or connection.execute(_ANY_LEFT, values).first():
        earlier, queries = Tally(moment), _ALL
    else:
        queries = _NEW
    count, total = connection.execute(queries.sums, values).one()
    asserted = earlier.asserted or connection.execute(queries.asserted, values).first() is not None
    cited = connection.execute(queries.sources, values).all() if connection.execute(_ANY_CITED, values).first() else []
    sources = sorted([*earlier.sources, *((row[0], row[1], row[2]) for row in cited)])[-limit:]
    return Tally(moment, earlier.count + count, earlier.total + int(total or 0), asserted, sources)
