"""What erased claims leave behind, so that the facts around them keep their periods and their past."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import TypeVar

from everwhen.memory import ids, timeline
from everwhen.memory.attributes import Attribute
from everwhen.memory.claims import Claim, Stance
from everwhen.memory.facts import Fact, State, Support, contains, derive
from everwhen.memory.instants import LATEST, Instant
from everwhen.memory.vocabulary import Vocabulary

R = TypeVar("R", Fact, Support)

_OPEN = LATEST + 1


def markers(state: State, erased: Collection[int], vocabulary: Vocabulary) -> list[Claim]:
    """What stays of the region's erased claims, earlier ones included. A slot that has nothing else keeps nothing.

    A marker has no text and no value, and takes its keys from a claim that survives.
    """
    slots: dict[tuple[str, Attribute], list[Claim]] = defaultdict(list)
    for claim in state.claims.values():
        slots[vocabulary.slot_of(claim)].append(claim)
    left = []
    for (_, attribute), claims in slots.items():
        survivors = [claim for claim in claims if claim.revision not in erased and not claim.is_erased]
        if not attribute.key or not survivors:
            continue
        starts: dict[int, Instant] = {}
        for survivor in survivors:
            if (head := state.heads.get(survivor.revision)) is not None:
                starts[head] = min(survivor.valid_from, starts.get(head, _OPEN))
        # A merge may be undone, so an end keeps the key that a claim of its value has stored.
        values = {each.value_key: state.stored.get(each.revision, each).value_key for each in reversed(survivors)}
        for claim in timeline.live_claims(claims, state.changes):
            if claim.stance == Stance.END_MARKER:
                left.append(_marker(claim, survivors[0], False, values.get(claim.value_key)))
            elif claim.is_erased:
                keys = survivors[0].subject_key, survivors[0].attribute_key
                left.append(
                    replace(claim, subject_key=keys[0], attribute_key=keys[1], refiled=None, salt=ids.new_salt())
                )
            elif claim.revision in erased:
                repeat = starts.get(state.heads.get(claim.revision, 0), _OPEN) <= claim.valid_from
                left.append(_marker(claim, survivors[0], repeat, values.get(claim.value_key)))
    return left


def _marker(claim: Claim, survivor: Claim, repeat: bool, surviving_value: str | None) -> Claim:
    if claim.stance == Stance.HOLDS:
        stance = Stance.BLANK if repeat or claim.negated else Stance.MARKER
    else:
        stance = Stance.BLANK if surviving_value is None else Stance.END_MARKER
    return replace(
        claim,
        stance=stance.value,
        fact_id=claim.id,
        text="",
        subject="",
        attribute="",
        value="",
        subject_key=survivor.subject_key,
        attribute_key=survivor.attribute_key,
        negated=claim.negated and stance == Stance.END_MARKER,
        subject_type="",
        value_type="",
        object_key="",
        value_key=(surviving_value or "") if stance == Stance.END_MARKER else "",
        valid_from=0 if stance == Stance.BLANK else claim.valid_from,
        valid_to=None,
        begins_by=None,
        told_at=None,
        refiled=None,
        corrects=None,
        sources=[],
        reason="",
        salt=ids.new_salt(),
        reason_salt=None,
        reason_seal="",
    )


def lost_ends(state: State, erased: Collection[int], left: Iterable[Claim], vocabulary: Vocabulary) -> list[list[int]]:
    """The ends that the markers `left` do not keep, by surviving claim. An erasure must make nothing true again."""
    survivors = {key: claim for key, claim in state.claims.items() if key not in erased and not claim.is_erased}
    after = derive(replace(state, claims=survivors | {marker.revision: marker for marker in left}), vocabulary, 0)
    ends = {claim: state.facts[state.heads[claim]].valid_to for claim in after.heads}
    return [
        [claim, end]
        for claim, end in sorted(ends.items())
        if end is not None and after.facts[after.heads[claim]].holds_at(end)
    ]


def inherited(
    versions: Sequence[Fact], supports: Sequence[Support], survivors: Mapping[int, Claim]
) -> tuple[list[Fact], list[Support]]:
    """The past of a fact whose first claim is erased, as far as the `supports` of surviving claims vouch for it.

    At each recorded moment, the first-recorded survivor takes the head's place, and the earliest gives the start.
    The fact's id goes to the survivor that heads it now, if there is one.
    """
    facts: list[Fact] = []
    passed_on: list[Support] = []
    reigns = list(_reigns(supports, survivors))
    successor = next((heir for (heir, _), _, end in reigns if end == _OPEN), None)
    for (heir, valid_from), start, end in reigns:
        for version, first, last in _clipped(versions, start, end):
            name = version.id if heir == successor else survivors[heir].fact_id
            facts.append(
                replace(
                    version,
                    head=heir,
                    id=name,
                    object_key=survivors[heir].object_key,
                    object_named=bool(survivors[heir].value_type),
                    valid_from=max(valid_from, version.valid_from),
                    recorded_from=first,
                    recorded_to=last,
                )
            )
        passed_on += [
            replace(s, head=heir, recorded_from=a, recorded_to=b) for s, a, b in _clipped(supports, start, end)
        ]
    return facts, passed_on


def _reigns(
    supports: Sequence[Support], survivors: Mapping[int, Claim]
) -> Iterator[tuple[tuple[int, Instant], Instant, Instant]]:
    moments = sorted({moment for s in supports for moment in (s.recorded_from, s.recorded_to or _OPEN)})

    def heir_and_start(period: tuple[Instant, Instant]) -> tuple[int, Instant] | None:
        held = [s.claim for s in supports if contains(s.recorded_from, s.recorded_to, period[0])]
        return (min(held), min(survivors[claim].valid_from for claim in held)) if held else None

    for reign, group in groupby(pairwise(moments), key=heir_and_start):
        periods = list(group)
        if reign is not None:
            yield reign, periods[0][0], periods[-1][1]


def _clipped(rows: Iterable[R], start: Instant, end: Instant) -> Iterator[tuple[R, Instant, Instant | None]]:
    for row in rows:
        first, last = max(row.recorded_from, start), min(row.recorded_to or _OPEN, end)
        if first < last:
            yield row, first, None if last == _OPEN else last


def as_ranges(revisions: Iterable[int]) -> list[list[int]]:
    ranges: list[list[int]] = []
    for revision in sorted(revisions):
        if ranges and ranges[-1][1] == revision - 1:
            ranges[-1][1] = revision
        else:
            ranges.append([revision, revision])
    return ranges


def from_ranges(ranges: Iterable[Sequence[int]], first: int = 0, last: int = 2**63) -> Iterator[int]:
    """The revisions of `ranges` that lie between `first` and `last`."""
    for start, end in ranges:
        yield from range(max(start, first), min(end, last) + 1)
