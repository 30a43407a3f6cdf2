"""What a reader proposes, and how far an LLM's word counts beside what a space holds already."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from everwhen.memory.attributes import Attribute
from everwhen.memory.claims import DOUBTED, Cardinality, Draft
from everwhen.memory.facts import Fact
from everwhen.memory.instants import Instant

ALSO_KNOWN_AS = "also known as"
"""A fact of this attribute proposes to merge its value into its subject."""


class Effect(StrEnum):
    """What a claim does to the facts that it names."""

    NEW = "new"
    REPEATS = "repeats"
    CHANGES = "changes"
    ENDS = "ends"
    CORRECTS = "corrects"
    DOUBTS = "doubts"

    @property
    def challenges(self) -> bool:
        return self not in (Effect.NEW, Effect.REPEATS)


@dataclass(frozen=True, eq=False)
class Proposal:
    """Without an `effect`, its slot and wording decide what the claim does, and an ending takes the judge's vote.

    `targets` are claims of facts, or earlier proposals of the same batch. `seen` has a claim of each fact that the
    reader was shown.
    """

    draft: Draft
    effect: Effect | None = None
    targets: Sequence["int | Proposal"] = ()
    seen: frozenset[int] = frozenset()


def provisional(proposal: Proposal) -> Proposal:
    """The rules' reading of a turn that an LLM is going to read. It can dispute a fact, and ends none."""
    draft = proposal.draft
    if draft.reading is None or (draft.reading.cardinality == Cardinality.MANY and not draft.negated):
        return proposal
    return Proposal(replace(draft, reading=replace(draft.reading, cardinality=DOUBTED)))


def after(draft: Draft, said_at: Instant, last_held: Instant) -> Draft:
    """A change lies after what it changes, even if both were said in one instant or its own date is too early."""
    if draft.valid_from is None or draft.valid_from > last_held:
        return draft
    start = max(said_at, last_held + 1)
    end = draft.valid_to if draft.valid_to is not None and draft.valid_to > start else None
    return replace(draft, valid_from=start, valid_to=end, begins_by=None, told_at=None)


def implied_cardinality(
    said: str, attribute: Attribute, slot: Sequence[Fact], rivals: Sequence[Fact], seen: frozenset[int]
) -> str:
    """`said` is the model's word. `slot` has up to two of the slot's facts, and `rivals` hold and are no targets.

    The word counts only where it cannot rewrite the slot's past. A rival that the model has seen and left alone, or
    that it thinks may stand beside the new value, is disputed and not replaced.
    """
    is_open = not slot or (len(slot) == 1 and slot[0].cardinality == Cardinality.UNKNOWN)
    if not is_open:
        vote = "" if slot[0].cardinality == Cardinality.UNKNOWN else slot[0].cardinality
    else:
        vote = "" if attribute.protected else said
    holds_one = (attribute.cardinality if attribute.ruled or not vote else vote) == Cardinality.ONE
    is_doubtful = said != Cardinality.ONE or any(rival.head in seen for rival in rivals)
    return DOUBTED if holds_one and rivals and is_doubtful else vote
