"""What recording a claim did, and why."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum

from everwhen.memory.claims import Cardinality, Claim, Stance
from everwhen.memory.disputes import ConflictReason
from everwhen.memory.facts import Fact, State
from everwhen.memory.instants import Instant


class Operation(StrEnum):
    ADD = "add"
    UPDATE = "update"
    DELETE = "delete"
    NOOP = "noop"
    FLAG = "flag"


@dataclass(frozen=True)
class Verdict:
    """`why` quotes nothing, because it is stored with the reply. `ended` are other facts that now end earlier."""

    operation: Operation
    why: str
    fact: Fact | None
    ended: list[Fact] = field(default_factory=list)


WHY_FLAGGED: dict[str, str] = {
    ConflictReason.UNKNOWN_CARDINALITY: "It is not known whether this attribute can have several values at once.",
    ConflictReason.SAME_START: "A claim that excludes it starts at the same moment.",
    ConflictReason.PINNED: "It challenges a pinned fact.",
    ConflictReason.PROTECTED: "It was extracted from an episode, and challenges an attribute that the space protects.",
    ConflictReason.WORDING: "Its wording suggests that it contradicts another fact.",
}
_REPLACES = "The attribute has one value at a time, so the older one ends."
_REPLACED_SHOWN = 10


def judge(claim: Claim, before: State, after: State) -> Verdict:
    ended = _ended_earlier(before, after)
    if claim.stance == Stance.ENDS:
        return _judge_end(claim, ended, after)
    own = after.facts[after.heads[claim.revision]]
    others = [fact for fact in ended if after.value_of(fact) != claim.side]
    earlier = before.facts.get(own.head)
    if own.conflict_id and (earlier is None or not earlier.conflict_id or earlier.disputes != own.disputes):
        return Verdict(Operation.FLAG, WHY_FLAGGED[own.conflict_reason], own, others)
    if others and claim.negated:
        return Verdict(Operation.DELETE, "The claim denies the value, which therefore ends.", own, others)
    if others and all(after.value_of(fact) == claim.opposite for fact in others):
        return Verdict(Operation.UPDATE, "The value had been denied, and holds from now on.", own, others)
    if others:
        return Verdict(Operation.UPDATE, _REPLACES, own, others)
    if own in ended:
        return Verdict(Operation.DELETE, "The value was known, and the claim gives it an end.", own)
    if earlier:
        moved = (earlier.valid_from, earlier.valid_to) != (own.valid_from, own.valid_to)
        respelt = claim.value.casefold() != after.claims[own.head].value.casefold()
        how = ", for a shorter period" if moved else ", in other words" if respelt else ""
        return Verdict(Operation.NOOP, f"This was known already{how}.", own)
    return Verdict(Operation.ADD, _why_added(own, after), own)


def _ended_earlier(before: State, after: State) -> list[Fact]:
    earlier: dict[str, list[Fact]] = defaultdict(list)
    for old in sorted(before.facts.values(), key=lambda fact: fact.valid_from):
        earlier[before.value_of(old)].append(old)

    def ends_earlier(fact: Fact) -> bool:
        if fact.valid_to is None or before.facts.get(fact.head) is fact:
            return False
        same = earlier[after.value_of(fact)]
        begun = bisect_left(same, fact.valid_to, key=lambda old: old.valid_from)
        return begun > 0 and same[begun - 1].holds_at(fact.valid_to)

    return list(filter(ends_earlier, after.facts.values()))


def judge_together(claims: Iterable[Claim], after: State) -> Iterator[Verdict]:
    """Claims that took effect at once, each by the place that it has in the result."""
    ending: dict[Instant | None, list[Fact]] = defaultdict(list)
    for fact in after.facts.values():
        ending[fact.valid_to].append(fact)
    for claim in (after.claims[each.revision] for each in claims):
        ended = ending.get(claim.valid_from, [])
        if claim.revision not in after.heads:
            yield _judge_end(claim, ended, replace(after, facts={fact.head: fact for fact in ended}))
        elif (own := after.facts[after.heads[claim.revision]]).head != claim.revision:
            yield Verdict(Operation.NOOP, "This was known already.", own)
        elif own.conflict_id:
            yield Verdict(Operation.FLAG, WHY_FLAGGED[own.conflict_reason], own)
        elif ended and own.cardinality == Cardinality.ONE and not claim.negated:
            yield Verdict(Operation.UPDATE, _REPLACES, own, ended[:_REPLACED_SHOWN])
        else:
            yield Verdict(Operation.ADD, "The value is new for that time.", own)


def _judge_end(claim: Claim, ended: list[Fact], after: State) -> Verdict:
    earlier = [f for f in after.facts.values() if after.value_of(f) == claim.side and f.valid_from < claim.valid_from]
    fact = max(earlier, key=lambda fact: fact.valid_from, default=None)
    if fact and fact in ended:
        return Verdict(Operation.DELETE, "The claim says that the value has ended.", fact)
    if fact and fact.conflict_id and fact.holds_at(claim.valid_from):
        return Verdict(Operation.FLAG, WHY_FLAGGED[fact.conflict_reason], fact)
    return Verdict(Operation.NOOP, "The claim says that a value has ended which was not held true then.", fact)


def _why_added(own: Fact, after: State) -> str:
    if own.cardinality == Cardinality.MANY and own.subject_key:
        return "The value is new, and the attribute can have several at once."
    if own.cardinality == Cardinality.ONE and any(fact.valid_from == own.valid_to for fact in after.facts.values()):
        return "The claim arrived late: it begins before a value that is known, which therefore stays in place."
    return "Nothing else is known for that time."
