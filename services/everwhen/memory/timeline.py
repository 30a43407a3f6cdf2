"""A slot's timeline: claims and changes in, the periods of its values out.

It depends on the claims' valid times and not on their order of arrival. The one exception is a pin, which keeps
the period that it found.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from everwhen.memory.attributes import Attribute
from everwhen.memory.changes import Change, in_force, withdrawn_claims
from everwhen.memory.claims import DOUBTED, Cardinality, Claim, Stance
from everwhen.memory.instants import Instant
from everwhen.memory.replacements import handovers, turns_in_force


class Cut(NamedTuple):
    """An end to a period, and the row that sets it. One without a claim is a deliberate edit or decision."""

    at: Instant
    revision: int
    recorded_at: Instant
    claim: Claim | None
    handover: bool = False
    """A decision lets another value take over here. Corrections can move that moment, so a pin resists it."""


@dataclass(slots=True, eq=False)
class Span:
    """One value for one unbroken period, with the claims that say so, in order of valid time."""

    claims: list[Claim]
    end: Cut | None
    pinned: bool
    resisted: list[Cut] = field(default_factory=list)
    """Claims that the value has ended, which a pin or a protection kept from taking effect."""

    @property
    def head(self) -> Claim:
        return min(self.claims, key=lambda claim: claim.revision)

    @property
    def valid_from(self) -> Instant:
        return self.claims[0].valid_from

    @property
    def valid_to(self) -> Instant | None:
        return self.end.at if self.end else None


def live_claims(claims: Iterable[Claim], changes: Iterable[Change]) -> list[Claim]:
    withdrawn = withdrawn_claims(changes)
    return [claim for claim in claims if claim.revision not in withdrawn]


def vote_of(claim: Claim, attribute: Attribute) -> str:
    """What a claim suggests of its slot's cardinality where no caller has said. A denial suggests nothing."""
    is_mute = attribute.ruled or claim.negated or claim.implied_cardinality == DOUBTED
    return ("" if is_mute else claim.implied_cardinality) or attribute.cardinality or ""


def cardinality_of(live: Sequence[Claim], attribute: Attribute) -> Cardinality:
    """Callers know best, then the rules, the wording and the built-in knowledge. Disagreement is no answer."""
    said = {claim.cardinality for claim in live} - {""}
    said = said or {vote_of(claim, attribute) for claim in live if not claim.negated} - {""}
    said = said or {attribute.cardinality or Cardinality.UNKNOWN}
    return Cardinality(said.pop()) if len(said) == 1 else Cardinality.UNKNOWN


def spans(live: Sequence[Claim], changes: Iterable[Change], cardinality: Cardinality, protected: bool) -> list[Span]:
    """In a slot of one value, each claim holds until the next begins, and what was replaced never comes back.

    In any other slot each holds for its own period. Periods of one value that touch are joined.
    In every slot a value and its denial end each other, and a denial touches no other value.
    Values that a decision has kept together do not replace each other.
    """
    cuts = _Cuts(live, in_force(changes), cardinality, protected)
    by_value: dict[str, list[Span]] = defaultdict(list)
    for claim in sorted(live, key=lambda claim: (claim.valid_from, claim.revision)):
        if claim.stance == Stance.HOLDS:
            _join(by_value[claim.side], cuts.span_of(claim))
    return sorted((span for run in by_value.values() for span in run), key=lambda span: span.valid_from)


def claim_ends(
    claims: Iterable[Claim], live: Sequence[Claim], changes: Iterable[Change], cardinality: Cardinality, protected: bool
) -> list[list[int]]:
    """Those of `claims` whose own period has an end, each with that end."""
    cuts = _Cuts(live, in_force(changes), cardinality, protected)
    return sorted([claim.revision, end.at] for claim in claims if (end := cuts.span_of(claim).end))


def _join(run: list[Span], new: Span) -> None:
    last = run[-1] if run else None
    if last is None or (last.end and last.end.at < new.valid_from):
        run.append(new)
        return
    last.claims += new.claims
    last.pinned |= new.pinned
    # Saying the value again answers an earlier claim that it had ended.
    last.resisted = list(
        {cut.revision: cut for cut in last.resisted + new.resisted if cut.at > new.valid_from}.values()
    )
    if last.end and (new.end is None or new.end.at > last.end.at):
        last.end = new.end


def _cut_by(claim: Claim, at: Instant) -> Cut:
    return Cut(at, claim.revision, claim.recorded_at, claim)


def _order(cut: Cut) -> tuple[Instant, int]:
    return cut.at, cut.revision


class _Pin(NamedTuple):
    revision: int
    end: Instant | None


class _Cuts:
    """Everything in a slot that can end a claim's period."""

    def __init__(
        self, live: Sequence[Claim], changes: Sequence[Change], cardinality: Cardinality, protected: bool
    ) -> None:
        self._protected = protected
        self._pins: dict[int, _Pin] = {}
        for change in changes[::-1]:
            ends = {pair[0]: pair[1] for pair in change.body.get("pinned_ends", ())}
            self._pins |= {claim: _Pin(change.revision, ends.get(claim)) for claim in change.body.get("pins", ())}
        self._companions = _companions(live, changes)
        self._starts: list[Cut] = []
        self._ends: dict[str, list[Cut]] = defaultdict(list)
        self._bounds: dict[tuple[str, Instant], list[Cut]] = defaultdict(list)
        for claim in live:
            if claim.stance in (Stance.ENDS, Stance.END_MARKER):
                self._ends[claim.side].append(_cut_by(claim, claim.valid_from))
            elif claim.stance != Stance.BLANK and cardinality == Cardinality.ONE and not claim.negated:
                self._starts += [_cut_by(claim, claim.valid_from)] * (claim.implied_cardinality != DOUBTED)
            if claim.stance == Stance.HOLDS:
                self._ends[claim.opposite].append(_cut_by(claim, claim.valid_from))
            if claim.valid_to is not None:
                self._bounds[claim.side, claim.valid_from].append(_cut_by(claim, claim.valid_to))
        for side, cut in _deliberate_cuts(live, changes):
            self._ends[side].append(cut)
        for cuts in (self._starts, *self._ends.values()):
            cuts.sort(key=_order)

    def span_of(self, claim: Claim) -> Span:
        ends = [] if claim.valid_to is None else [_cut_by(claim, claim.valid_to)]
        # The same statement with an end says more than one without.
        bounds = self._bounds.get((claim.side, claim.valid_from), []) if claim.valid_to is None else []
        if allowed := [cut for cut in bounds if self._admits(cut, claim)]:
            ends.append(max(allowed, key=_order))
        resisted = [cut for cut in bounds if not self._admits(cut, claim)]
        starts = _after(() if claim.negated else self._starts, claim)
        if start := next((cut for cut in starts if self._allows(cut, claim) and self._replaces(cut, claim)), None):
            ends.append(start)
        for cut in _after(self._ends.get(claim.side, ()), claim):
            if self._allows(cut, claim):
                ends.append(cut)
                break
            if cut.claim and cut.claim.stance == Stance.ENDS:
                resisted.append(cut)
        end = min(ends, key=_order, default=None)
        resisted = [cut for cut in resisted if end is None or cut.at < end.at]
        return Span([claim], end, claim.revision in self._pins, resisted)

    def _replaces(self, start: Cut, claim: Claim) -> bool:
        """An erased value may have been a companion, so its marker does not count against one that has any."""
        companions = self._companions.get(claim.side)
        return not (companions and start.claim and (start.claim.is_erased or start.claim.side in companions))

    def _admits(self, cut: Cut, claim: Claim) -> bool:
        """Whether the cut's origin lets it count: no doubt, protection or earlier pin stands against it."""
        if cut.claim is None:
            return True
        if (self._protected and cut.claim.extracted) or cut.claim.implied_cardinality == DOUBTED:
            return False
        return claim.revision not in self._pins or cut.revision < self._pins[claim.revision].revision

    def _allows(self, cut: Cut, claim: Claim) -> bool:
        """What did not shorten a claim when it was pinned does not come to do so through a rule or a merge."""
        pin = self._pins.get(claim.revision)
        if pin and (cut.claim or cut.handover) and (pin.end is None or cut.at < pin.end):
            return False
        return self._admits(cut, claim)


def _companions(live: Sequence[Claim], changes: Sequence[Change]) -> dict[str, set[str]]:
    """For each side, the others that a decision has kept beside it."""
    sides = {claim.revision: claim.side for claim in live}
    found: dict[str, set[str]] = defaultdict(set)
    for change in changes:
        kept = {sides[claim] for claim in change.body.get("coexist", ()) if claim in sides}
        for side in kept:
            found[side] |= kept - {side}
    return found


def _deliberate_cuts(live: Sequence[Claim], changes: Sequence[Change]) -> Iterator[tuple[str, Cut]]:
    sides = {claim.revision: claim.side for claim in live}
    reopened = {claim: change.revision for change in changes for claim in change.body.get("reopens", ())}
    for change in changes:
        ends = (end for end in change.body.get("ends", ()) if reopened.get(end[0], 0) <= change.revision)
        for side, at in {(sides[claim], at) for claim, at in ends if claim in sides}:
            yield side, Cut(at, change.revision, change.recorded_at, None)
    for change, turns in turns_in_force(changes):
        for side, at in handovers(turns, live):
            yield side, Cut(at, change.revision, change.recorded_at, None, handover=True)


def _after(cuts: Sequence[Cut], claim: Claim) -> Iterator[Cut]:
    first = bisect_right(cuts, claim.valid_from, key=lambda cut: cut.at)
    return (cuts[number] for number in range(first, len(cuts)))
