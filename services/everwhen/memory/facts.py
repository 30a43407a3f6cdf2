"""Facts as they are stored: versions with a recorded period, and what a change does to them."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from everwhen.memory import ids, journal, starts, timeline
from everwhen.memory.attributes import Attribute
from everwhen.memory.changes import Change, DoubtBody, in_force, named_claims, open_doubts
from everwhen.memory.claims import Cardinality, Claim
from everwhen.memory.disputes import ConflictReason, Period, disputes
from everwhen.memory.instants import Instant
from everwhen.memory.vocabulary import Vocabulary

CLAIMS_LISTED = 64


def contains(start: Instant, end: Instant | None, moment: Instant) -> bool:
    return start <= moment and (end is None or moment < end)


@dataclass(frozen=True, slots=True)
class Fact:
    """One version. `head` is the revision of the first-recorded claim, which gives the fact its id and wording."""

    head: int
    recorded_from: Instant
    recorded_to: Instant | None
    id: str
    subject_key: str
    attribute_key: str
    object_key: str
    object_named: bool
    """Whether the value is written as a name, which makes the fact an edge of the graph."""
    cardinality: str
    valid_from: Instant
    valid_to: Instant | None
    pinned: bool
    standing: bool
    """Whether it is pinned, or protected and challenged. Stored under this name."""
    disputes: Sequence[Sequence[Instant | None]]
    """The periods of valid time in which another fact may contradict it."""
    conflict_id: str | None
    conflict_reason: str

    def holds_at(self, moment: Instant) -> bool:
        return contains(self.valid_from, self.valid_to, moment)

    def is_disputed_at(self, moment: Instant) -> bool:
        return any(start is not None and contains(start, end, moment) for start, end in self.disputes)

    @property
    def rank(self) -> tuple[bool, int, int]:
        """Sorts the facts of a slot: a pinned or protected one first, and then the newer."""
        return not self.standing, -self.valid_from, -self.head


@dataclass(frozen=True, slots=True)
class Support:
    """A claim's part in a fact. Kept apart from the versions, so that a repeat adds a row and not a version."""

    claim: int
    recorded_from: Instant
    recorded_to: Instant | None
    head: int


class Region(NamedTuple):
    """Whole slots, by subject and attribute keys. With `value`, that value alone of a slot of many values."""

    subjects: Sequence[str]
    attributes: Sequence[str]
    value: str | None = None


@dataclass(frozen=True)
class State:
    """All claims of a region with the changes that name them, and its current facts and supports."""

    region: Region
    claims: Mapping[int, Claim]
    changes: Sequence[Change]
    facts: Mapping[int, Fact]
    heads: Mapping[int, int]
    """For each claim that supports a fact, that fact's head."""
    stored: Mapping[int, Claim] = field(default_factory=dict)
    """The claims as they are stored, of those that `as_meant` has given another value key or start."""
    cardinality: Cardinality | None = None
    """Set if this is only a part of a slot, whose other claims have a say in it too."""
    beyond: Sequence[int] = ()
    """The heads of the facts that begin where the part ends. They end those before them, and stay as they are."""

    def claims_of(self, fact: Fact) -> list[Claim]:
        return [self.claims[claim] for claim, head in self.heads.items() if head == fact.head]

    def value_of(self, fact: Fact) -> str:
        return self.claims[fact.head].side


@dataclass
class Effects:
    """The rows that one change opens, and the heads and claims whose rows it closes."""

    opened: list[Fact] = field(default_factory=list)
    closed: list[int] = field(default_factory=list)
    supported: list[Support] = field(default_factory=list)
    unsupported: list[int] = field(default_factory=list)

    def extend(self, other: "Effects") -> None:
        for name, rows in vars(other).items():
            getattr(self, name).extend(rows)

    def digest(self, heads: Mapping[int, Claim]) -> bytes:
        """Covers ids, times and flags as they are, and a slot's keys under the salt of the fact's head."""
        opened = [
            [
                f.head,
                f.id,
                f.cardinality,
                f.valid_from,
                f.valid_to,
                f.pinned,
                f.standing,
                f.disputes,
                f.conflict_id,
                f.conflict_reason,
                _sealed_slot(f, heads.get(f.head)),
            ]
            for f in sorted(self.opened, key=lambda fact: fact.head)
        ]
        content = {
            "opened": opened,
            "closed": sorted(self.closed),
            "supported": sorted([support.claim, support.head] for support in self.supported),
            "unsupported": sorted(self.unsupported),
        }
        return hashlib.sha256(journal.canonical(content)).digest() if any(content.values()) else b""


def _sealed_slot(fact: Fact, head: Claim | None) -> str:
    slot = {
        "subject": fact.subject_key,
        "attribute": fact.attribute_key,
        "object": [fact.object_key, fact.object_named],
    }
    return journal.salted_digest(head.salt, slot).hex() if head and head.salt else ""


def _slots(state: State, vocabulary: Vocabulary) -> Iterator[tuple[str, Attribute, list[Claim], list[Change]]]:
    """Each with its claims, and the changes that name them."""
    slots: dict[tuple[str, Attribute], list[Claim]] = defaultdict(list)
    for claim in state.claims.values():
        slots[vocabulary.slot_of(claim)].append(claim)
    naming: dict[int, list[Change]] = defaultdict(list)
    for change in state.changes:
        named = named_claims(change.body) & state.claims.keys()
        # The store finds changes by their surviving claims, and an erasure's preview must see no more than it will.
        for revision in named if any(not state.claims[each].is_erased for each in named) else ():
            naming[revision].append(change)
    for (subject, attribute), claims in slots.items():
        changes = {change.revision: change for claim in claims for change in naming.get(claim.revision, ())}
        yield subject, attribute, claims, list(changes.values())


def _cardinality(state: State, live: Sequence[Claim], attribute: Attribute) -> Cardinality:
    if state.region.value is not None:
        return Cardinality.MANY
    return state.cardinality or timeline.cardinality_of(live, attribute)


def as_meant(state: State, vocabulary: Vocabulary) -> State:
    """The state with one key for each value, whatever merges and aliases say, and with the coarse starts placed."""
    stored = {key: claim if claim.is_erased else state.stored.get(key, claim) for key, claim in state.claims.items()}
    claims = {key: vocabulary.with_value_meant(claim) for key, claim in stored.items()}
    if any(claim.begins_by is not None for claim in claims.values()):
        for _, attribute, own, changes in _slots(replace(state, claims=claims), vocabulary):
            live = timeline.live_claims(own, changes)
            pins = {claim: c.revision for c in in_force(changes)[::-1] for claim in c.body.get("pins", ())}
            apart, rivals = _cardinality(state, live, attribute) == Cardinality.MANY, defaultdict(list)
            for claim in live:
                rivals[claim.value_key if apart else ""].append(claim)
            claims |= {claim.revision: claim for each in rivals.values() for claim in starts.moved(each, pins)}
    return replace(state, claims=claims, stored={key: c for key, c in stored.items() if c is not claims[key]})


def derive(before: State, vocabulary: Vocabulary, stamp: Instant, reopened: str | None = None) -> State:
    """The region's facts as they follow from its claims. A fact that is no different keeps its version.

    A conflict keeps its id while any of its claims stays in it. `reopened` is the id of one whose decision was undone.
    """
    before = as_meant(before, vocabulary)
    facts: dict[int, Fact] = {}
    heads: dict[int, int] = {}
    naming = _ConflictIds(before, reopened)
    for subject, attribute, claims, changes in _slots(before, vocabulary):
        doubts = {claim: change.body["doubt"] for change in open_doubts(changes) for claim in change.body["about"]}
        live = timeline.live_claims(claims, changes)
        cardinality = _cardinality(before, live, attribute)
        spans = timeline.spans(live, changes, cardinality, attribute.protected)
        found = disputes(spans, changes, cardinality, attribute.protected)
        named = {span: (name, c) for c in found.conflicts for name in [naming.take(c.spans)] for span in c.spans}
        for span in spans:
            head, (conflict_id, conflict) = span.head, named.get(span, (None, None))
            fact = Fact(
                head=head.revision,
                recorded_from=stamp,
                recorded_to=None,
                id=head.fact_id,
                subject_key=subject,
                attribute_key=attribute.key,
                object_key=head.object_key,
                object_named=bool(head.value_type),
                cardinality=cardinality.value,
                valid_from=span.valid_from,
                valid_to=span.valid_to,
                pinned=span.pinned,
                standing=span.pinned or bool(conflict and span in conflict.defended),
                disputes=_as_stored(found.periods.get(span, ())),
                conflict_id=conflict_id,
                conflict_reason=conflict.reason.value if conflict else "",
            )
            if not conflict and (
                doubt := next((doubts[c.revision] for c in span.claims if c.revision in doubts), None)
            ):
                fact = _in_doubt(fact, doubt)
            old = before.facts.get(fact.head)
            facts[fact.head] = old if old and replace(old, recorded_from=stamp) == fact else fact
            heads |= {claim.revision: fact.head for claim in span.claims}
    return replace(before, facts=facts | {head: before.facts[head] for head in before.beyond}, heads=heads)


def _in_doubt(fact: Fact, doubt: DoubtBody) -> Fact:
    periods = [*fact.disputes, [doubt["since"], None]]
    return replace(fact, disputes=periods, conflict_id=doubt["conflict"], conflict_reason=ConflictReason.WORDING.value)


def _as_stored(periods: Iterable[Period]) -> list[list[Instant | None]]:
    return [list(period) for period in periods]


class _ConflictIds:
    def __init__(self, before: State, reopened: str | None) -> None:
        self._before = before
        self._reopened = reopened
        self._taken: set[str] = set()
        decisions = (change for change in before.changes if change.target == reopened)
        self._decided = {claim for change in decisions for claim in change.body.get("about", ())}

    def take(self, spans: Iterable[timeline.Span]) -> str:
        revisions = sorted(claim.revision for span in spans for claim in span.claims)
        held = (self._before.facts[self._before.heads[claim]] for claim in revisions if claim in self._before.heads)
        earlier = [fact.conflict_id for fact in held if fact.conflict_reason != ConflictReason.WORDING]
        candidates = [*earlier, self._reopened if self._decided.intersection(revisions) else None]
        name = next((name for name in candidates if name and name not in self._taken), None)
        name = name or ids.new_id(ids.Prefix.CONFLICT)
        self._taken.add(name)
        return name


def effects_of(before: State, after: State, stamp: Instant) -> Effects:
    return Effects(
        opened=[fact for head, fact in after.facts.items() if before.facts.get(head) is not fact],
        closed=[head for head, fact in before.facts.items() if after.facts.get(head) is not fact],
        supported=[Support(c, stamp, None, head) for c, head in after.heads.items() if before.heads.get(c) != head],
        unsupported=[claim for claim, head in before.heads.items() if after.heads.get(claim) != head],
    )


def shaken_claims(after: State, effects: Effects) -> set[int]:
    """The claims that a change left without a fact, or with one that ends or is in a conflict."""
    touched = {fact.head for fact in effects.opened} | {support.head for support in effects.supported}
    unsure = {head for head in touched if after.facts[head].valid_to is not None or after.facts[head].conflict_id}
    return {claim for claim, head in after.heads.items() if head in unsure} | (
        set(effects.unsupported) - after.heads.keys()
    )


def etag(fact: Fact, claims: Iterable[int]) -> str:
    """Changes with the fact's version, and when it gains or loses a claim."""
    listed = sorted(claims)
    if len(listed) > CLAIMS_LISTED:
        return etag_of_many(fact, len(listed), sum(listed))
    return hashlib.sha256(repr((fact.id, fact.recorded_from, listed)).encode()).hexdigest()[:16]


def etag_of_many(fact: Fact, count: int, total: int) -> str:
    """From the number of its claims and the sum of their revisions, which a database gives without listing them."""
    return hashlib.sha256(repr((fact.id, fact.recorded_from, count, total)).encode()).hexdigest()[:16]


def conflict_etag(etags: Iterable[str]) -> str:
    return hashlib.sha256(repr(sorted(etags)).encode()).hexdigest()[:16]
