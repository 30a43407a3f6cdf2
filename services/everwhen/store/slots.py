"""The neighbours of a moment in a slot, each found by an index. `memory/increments.py` says what the methods give."""

from typing import Any

from sqlalchemy import BigInteger, Connection, Integer, Select, and_, bindparam, literal_column, select

from everwhen.memory.claims import Cardinality, Claim
from everwhen.memory.contradiction import Worded
from everwhen.memory.facts import Fact, Region
from everwhen.memory.instants import LATEST, Instant
from everwhen.store.rows import columns_of
from everwhen.store.tables import claims, facts, supports

# Splitting or joining facts moves their claims. For a longer one, the whole slot is read.
_CLAIMS_MOVED = 64

_SPACE, _MOMENT = bindparam("space", type_=BigInteger()), bindparam("moment", type_=BigInteger())
_FACT_COLUMNS, _CLAIM_COLUMNS = columns_of(facts, Fact), columns_of(claims, Claim)
_FIRST = literal_column("1", Integer())
_CURRENT = facts.c.space_id == _SPACE, facts.c.recorded_to.is_(None)
_IN_SLOT = *_CURRENT, facts.c.subject_key == bindparam("subject"), facts.c.attribute_key == bindparam("attribute")
_FACTS = select(*_FACT_COLUMNS).where(*_IN_SLOT)
_HEADS = claims.alias().c
_IS_DENIAL = select(_HEADS.negated).where(_HEADS.space_id == _SPACE, _HEADS.revision == facts.c.head).scalar_subquery()
_AFFIRMED = _FACTS.where(~_IS_DENIAL)


def _with_heads(query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    """A subquery, so that its limit applies before the join."""
    found = query.subquery()
    return select(found, *_CLAIM_COLUMNS).join(
        claims, and_(claims.c.space_id == _SPACE, claims.c.revision == found.c.head)
    )


_CARDINALITY = select(facts.c.cardinality).where(*_IN_SLOT).order_by(facts.c.valid_from).limit(_FIRST)
_FACT_UNTIL = _with_heads(
    _AFFIRMED.where(facts.c.valid_from <= _MOMENT).order_by(facts.c.valid_from.desc()).limit(_FIRST)
)
_FACT_AFTER = _with_heads(_AFFIRMED.where(facts.c.valid_from > _MOMENT).order_by(facts.c.valid_from).limit(_FIRST))
_OPEN = _with_heads(
    _AFFIRMED.where(facts.c.valid_to.is_(None)).order_by(facts.c.valid_to, facts.c.valid_from).limit(bindparam("limit"))
)
# The sum keeps the planner from walking the facts by their start.
_ENDED = (
    _FACTS.where(facts.c.valid_to > _MOMENT, facts.c.valid_from + 0 < bindparam("end"))
    .order_by(facts.c.valid_to)
    .limit(bindparam("limit"))
)
_ENDLESS = _FACTS.where(facts.c.valid_to.is_(None), facts.c.valid_from + 0 < bindparam("end"))
_IN_CONFLICT = select(facts.c.head).where(*_CURRENT, facts.c.conflict_id == bindparam("id")).limit(bindparam("limit"))
_SUPPORTING = supports.c.space_id == _SPACE, supports.c.recorded_to.is_(None)
_HEAD_OF = select(supports.c.head).where(*_SUPPORTING, supports.c.claim == bindparam("claim")).scalar_subquery()
_FACT_OF = _with_heads(
    select(*_FACT_COLUMNS)
    .where(facts.c.space_id == _SPACE, facts.c.head == _HEAD_OF)
    .order_by(facts.c.recorded_from.desc())
    .limit(_FIRST)
)
_MEMBERS = select(supports.c.claim).where(*_SUPPORTING, supports.c.head == bindparam("head")).limit(_CLAIMS_MOVED + 1)
_CLAIMS_OF = select(*_CLAIM_COLUMNS).where(claims.c.space_id == _SPACE, claims.c.revision.in_(_MEMBERS))

_FILED = claims.c.space_id == _SPACE, claims.c.subject_key == bindparam("subject")
_UNDER = *_FILED, claims.c.attribute_key == bindparam("attribute")
_OF_VALUE = select(*_CLAIM_COLUMNS).where(*_UNDER, claims.c.value_key == bindparam("value")).limit(_FIRST)
_CLAIM_BEFORE = _OF_VALUE.where(claims.c.valid_from < _MOMENT).order_by(claims.c.valid_from.desc())
_CLAIM_FROM = _OF_VALUE.where(claims.c.valid_from >= _MOMENT).order_by(claims.c.valid_from)
_HORIZON = (
    select(claims.c.horizon)
    .where(*_UNDER, claims.c.horizon.is_not(None))
    .order_by(claims.c.horizon.desc())
    .limit(_FIRST)
)
# The concatenation keeps the planner from walking all claims of the value.
_IS_OF_VALUE = claims.c.value_key + "" == bindparam("value")
_HORIZON_OF_VALUE = _HORIZON.where(_IS_OF_VALUE)
_DENIALS = select(*_CLAIM_COLUMNS).where(*_UNDER, claims.c.horizon.is_not(None), claims.c.negated, _IS_OF_VALUE)
_REACHING = select(*_CLAIM_COLUMNS).where(*_UNDER, claims.c.horizon >= _MOMENT)
_ANY_OF = (
    select(claims.c.attribute_key)
    .where(*_FILED, claims.c.attribute_key.in_(bindparam("attributes", expanding=True)))
    .order_by(claims.c.attribute_key)
    .limit(_FIRST)
)


class StoredSlot:
    """`subject` and `attribute` are the keys of the slot's facts, and `region` has all that its claims may have."""

    def __init__(self, connection: Connection, space_id: int, subject: str, attribute: str, region: Region) -> None:
        self._connection = connection
        self._space_id = space_id
        self._here = {"space": space_id, "subject": subject, "attribute": attribute}
        self._region = region
        self._filings: set[tuple[str, str]] | None = None

    def note(self, claim: Claim) -> None:
        """An index gives claims in order for one subject key and one attribute key, so those in use are kept."""
        own = claim.subject_key, claim.attribute_key
        if self._filings is None:
            self._filings = {own}
            for subject in self._region.subjects:
                while others := [key for key in self._region.attributes if (subject, key) not in self._filings]:
                    values = {"space": self._space_id, "subject": subject, "attributes": others}
                    if (used := self._connection.execute(_ANY_OF, values).scalar()) is None:
                        break
                    self._filings.add((subject, used))
        self._filings.add(own)

    def _of_each_filing(self, query: Select[*tuple[Any, ...]], **values: object) -> list[Any]:
        places = ({"space": self._space_id, "subject": s, "attribute": a} for s, a in self._filings or ())
        return [row for place in places for row in self._connection.execute(query, place | values)]

    def _worded(self, query: Select[*tuple[Any, ...]], **values: object) -> list[Worded]:
        rows, split = self._connection.execute(query, self._here | values), len(_FACT_COLUMNS)
        return [Worded(Fact(*row[:split]), Claim(*row[split:])) for row in rows]

    def cardinality(self) -> Cardinality | None:
        found = self._connection.execute(_CARDINALITY, self._here).scalar()
        return Cardinality(found) if found else None

    def horizon(self, value_key: str | None) -> Instant | None:
        rows = self._of_each_filing(_HORIZON if value_key is None else _HORIZON_OF_VALUE, value=value_key)
        return max((row.horizon for row in rows), default=None)

    def last_denial(self, value_key: str) -> Fact | None:
        rows = self._of_each_filing(_DENIALS, value=value_key)
        # One with a coarse start may lie later than it is stored.
        latest = sorted(rows, key=lambda row: row.begins_by or row.valid_from, reverse=True)
        found = (self.fact_of(Claim(*row)) for row in latest)
        return next((each.fact for each in found if each), None)

    def fact_until(self, moment: Instant) -> Worded | None:
        return next(iter(self._worded(_FACT_UNTIL, moment=moment)), None)

    def fact_after(self, moment: Instant) -> Worded | None:
        return next(iter(self._worded(_FACT_AFTER, moment=moment)), None)

    def fact_of(self, claim: Claim) -> Worded | None:
        return next(iter(self._worded(_FACT_OF, claim=claim.revision)), None)

    def open_facts(self, limit: int) -> list[Worded]:
        return sorted(self._worded(_OPEN, limit=limit), key=lambda each: each.fact.valid_from)

    def ended_facts(self, start: Instant, end: Instant | None, limit: int) -> list[Fact]:
        values = {"moment": start, "end": LATEST + 1 if end is None else end, "limit": limit}
        return [Fact(*row) for row in self._connection.execute(_ENDED, self._here | values)]

    def claim_before(self, value_key: str, moment: Instant) -> Claim | None:
        found = (Claim(*row) for row in self._of_each_filing(_CLAIM_BEFORE, value=value_key, moment=moment))
        return max(found, key=lambda claim: claim.valid_from, default=None)

    def claim_from(self, value_key: str, moment: Instant) -> Claim | None:
        found = (Claim(*row) for row in self._of_each_filing(_CLAIM_FROM, value=value_key, moment=moment))
        return min(found, key=lambda claim: claim.valid_from, default=None)

    def facts_within(self, start: Instant, end: Instant | None) -> list[Fact]:
        """All that hold at some time within the period."""
        endless = self._connection.execute(_ENDLESS, self._here | {"end": LATEST + 1 if end is None else end})
        return [*(Fact(*row) for row in endless), *self.ended_facts(start, end, 2**31 - 1)]

    def claims_reaching(self, moment: Instant) -> list[Claim]:
        """All whose horizon is not before the moment."""
        return [Claim(*row) for row in self._of_each_filing(_REACHING, moment=moment)]

    def conflict_size(self, conflict_id: str, limit: int) -> int:
        values = {"space": self._space_id, "id": conflict_id, "limit": limit}
        return len(self._connection.execute(_IN_CONFLICT, values).all())

    def claims_of(self, fact: Fact) -> list[Claim] | None:
        rows = self._connection.execute(_CLAIMS_OF, {"space": self._space_id, "head": fact.head}).all()
        return [Claim(*row) for row in rows] if len(rows) <= _CLAIMS_MOVED else None
