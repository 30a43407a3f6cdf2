"""Facts that say one thing in several wordings."""

from collections.abc import Iterable
from dataclasses import replace

from everwhen.memory import ids
from everwhen.memory.changes import in_force, named_claims
from everwhen.memory.claims import Claim, Stance
from everwhen.memory.contradiction import Worded
from everwhen.memory.facts import Fact, State
from everwhen.memory.instants import Instant
from everwhen.memory.relations import Relation, Relations
from everwhen.memory.values import differ_in_details, differ_in_spelling


def precedence(each: Worded) -> tuple[bool, bool, bool, int]:
    """The least survives: a pinned fact, then the better understood, and then the first recorded."""
    return not each.fact.pinned, not each.head.subject, not each.fact.attribute_key, each.fact.head


def _meet(first: Worded, second: Worded) -> bool:
    """Within a slot, one wording may have been taken for a new value, and have ended or disputed the other."""
    a, b = first.fact, second.fact
    if first.slot is None or first.slot != second.slot:
        return a.valid_to is None and b.valid_to is None and not a.conflict_id and not b.conflict_id
    return all(x.valid_to is None or x.valid_to >= y.valid_from for x, y in ((a, b), (b, a)))


def _are_told_apart(first: Claim, second: Claim) -> bool:
    """The comparison of wordings sees keys alone, and not the details that those set aside."""
    return differ_in_details(first.value_key, second.value_key) or differ_in_spelling(first.text, second.text)


def duplicates(own: Worded, neighbours: Iterable[Worded], relations: Relations) -> list[Worded]:
    same = (other for other in neighbours if _meet(own, other))
    same = (other for other in same if not _are_told_apart(own.head, other.head))
    return [other for other in same if relations[other.head.text, own.head.text] == Relation.SAME]


def can_be_absorbed(state: State, fact: Fact) -> bool:
    """Not if anyone has edited it or said that its value ended: that would not carry over."""
    own = {claim.revision for claim in state.claims_of(fact)}
    edited = any(own & named_claims(c.body) and "restates" not in c.body for c in in_force(state.changes))
    ended = any(c.stance == Stance.ENDS and c.side == state.value_of(fact) for c in state.claims.values())
    return not edited and not ended


def restated(claim: Claim, head: int, model: Claim, revision: int, stamp: Instant) -> Claim:
    """The same statement, with its own text, times, sources and fact id, filed where `model` is."""
    filing = "subject", "attribute", "value", "subject_key", "attribute_key", "value_key", "negated"
    reading = "implied_cardinality", "subject_type", "value_type", "object_key"
    return replace(
        claim,
        **{name: getattr(model, name) for name in (*filing, *reading)},
        revision=revision,
        id=ids.new_id(ids.Prefix.CLAIM),
        corrects=head,
        recorded_at=stamp,
        reason="",
        reason_seal="",
        salt=ids.new_salt(),
        refiled=None,
    )
