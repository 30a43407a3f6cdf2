"""Facts of different slots whose wording says that they contradict."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from everwhen.memory import ids
from everwhen.memory.changes import Body, Change, DoubtBody, in_force, named_claims, withdrawn_claims
from everwhen.memory.claims import DOUBTED, Cardinality, Claim
from everwhen.memory.disputes import ConflictReason
from everwhen.memory.facts import Fact
from everwhen.memory.journal import Action
from everwhen.memory.relations import Relation, Relations

_CATCH_ALLS = frozenset({"is", "has", "uses", "plays", "studies", "likes", "prefers"})


class Worded(NamedTuple):
    """A believed fact, and the claim that gives its wording."""

    fact: Fact
    head: Claim

    @property
    def slot(self) -> tuple[str, str] | None:
        return (self.fact.subject_key, self.fact.attribute_key) if self.fact.attribute_key else None


class Contradiction(NamedTuple):
    """If it is `clear`, the newer replaces the older. Otherwise a conflict opens."""

    older: Worded
    newer: Worded
    clear: bool


def is_free(each: Worded) -> bool:
    return each.fact.valid_to is None and each.fact.conflict_id is None


def _is_loose(each: Worded) -> bool:
    """Whether only its wording put it into a slot that holds all sorts: "has size 38" is beside "has asthma"."""
    head = each.head
    is_catch_all = not head.subject_key or head.attribute in _CATCH_ALLS
    return is_catch_all and not head.cardinality and head.implied_cardinality == "many"


def contradictions(own: Worded, neighbours: Iterable[Worded], relations: Relations) -> list[Contradiction]:
    """The clear ones first. A fact is in one conflict at a time, but can be replaced while its wording is in doubt.

    Facts of one slot are left to its rules, unless it is a catch-all.
    """
    found = []
    for other in neighbours if is_free(own) else ():
        is_doubted = other.fact.valid_to is None and other.fact.conflict_reason == ConflictReason.WORDING
        if (is_free(other) or is_doubted) and (
            own.slot is None or own.slot != other.slot or (_is_loose(own) and _is_loose(other))
        ):
            older, newer = sorted((own, other), key=lambda each: (each.fact.valid_from, each.fact.head))
            if relations[older.head.text, newer.head.text] == Relation.REPLACES:
                clear = older.fact.valid_from < newer.fact.valid_from and not older.fact.pinned
                clear &= newer.head.implied_cardinality != DOUBTED
                if not is_doubted or (clear and older is other):
                    found.append(Contradiction(older, newer, clear))
    return sorted(found, key=lambda each: not each.clear)


def outright(own: Worded, rivals: Iterable[Worded], relations: Relations) -> list[Contradiction]:
    """In a slot of unknown cardinality, the newer sentence may still say that it takes the older one's place."""
    if own.fact.conflict_reason != ConflictReason.UNKNOWN_CARDINALITY or own.head.implied_cardinality == DOUBTED:
        return []
    earlier = (other for other in rivals if other.fact.valid_from < own.fact.valid_from)
    return [
        Contradiction(other, own, True)
        for other in earlier
        if relations[other.head.text, own.head.text] == Relation.REPLACES
    ]


def may_coexist(older: Worded, newer: Worded, changes: Iterable[Change]) -> bool:
    """Whether more than their wording says so: a decision, or that their attribute is known to have many values."""
    both = {older.fact.head, newer.fact.head}
    if any(
        change.action == Action.CONFLICT_DECIDED and both <= named_claims(change.body) for change in in_force(changes)
    ):
        return True
    is_many = older.slot is not None and older.slot == newer.slot and older.fact.cardinality == Cardinality.MANY
    return is_many and older.head.negated == newer.head.negated and not (_is_loose(older) and _is_loose(newer))


def was_weighed(first: Worded, second: Worded, changes: Iterable[Change]) -> bool:
    """Whether a change has named both. Whatever became of it, the pair is not brought up again."""
    both = {first.fact.head, second.fact.head}
    return any(both <= set(change.body.get("about", ())) for change in changes)


def body_of(found: Contradiction) -> Body:
    older, newer, since = found.older.fact.head, found.newer.fact.head, found.newer.fact.valid_from
    if found.clear:
        return Body(ends=[[older, since]], because=newer, about=[older, newer])
    return Body(doubt=DoubtBody(conflict=ids.new_id(ids.Prefix.CONFLICT), since=since), about=[older, newer])


def unfounded(changes: Sequence[Change]) -> list[Change]:
    """The replacements in force whose newer claim has been withdrawn."""
    withdrawn = withdrawn_claims(change for change in changes if not change.body.get("succeeds"))
    return [change for change in in_force(changes) if change.body.get("because") in withdrawn]


def handed_on(undone: Change, changes: Sequence[Change]) -> Body | None:
    """What had ended the withdrawn claim of an `unfounded` replacement ends the fact before it instead."""
    gone = withdrawn_claims(changes)
    for body in (change.body for change in in_force(changes) if "because" in change.body):
        for claim, at in body.get("ends", ()) if "ends" in undone.body and body["because"] not in gone else ():
            if claim == undone.body["because"]:
                older = [key for key, _ in undone.body["ends"]]
                return Body(ends=[[key, at] for key in older], because=body["because"], about=[*older, body["because"]])
    return None
