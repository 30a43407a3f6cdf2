"""Where a timeline's values overlap though they may exclude each other, and which overlaps await a decision."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypeAlias

from everwhen.memory.changes import Change, in_force
from everwhen.memory.claims import Cardinality
from everwhen.memory.instants import Instant
from everwhen.memory.timeline import Cut, Span

Period: TypeAlias = tuple[Instant, Instant | None]

_MOST_PERIODS = 32


class ConflictReason(StrEnum):
    UNKNOWN_CARDINALITY = "unknown_cardinality"
    SAME_START = "same_start"
    PINNED = "pinned"
    PROTECTED = "protected"
    WORDING = "wording"


@dataclass
class Conflict:
    """`defended` are the spans that rank before the newer ones that challenge them."""

    spans: list[Span]
    reason: ConflictReason
    defended: list[Span]


@dataclass
class Disputes:
    periods: dict[Span, list[Period]] = field(default_factory=dict)
    conflicts: list[Conflict] = field(default_factory=list)


def disputes(spans: Sequence[Span], changes: Iterable[Change], cardinality: Cardinality, protected: bool) -> Disputes:
    """`spans` are in order of their start."""
    sweep = _Sweep(spans, changes)
    if cardinality != Cardinality.MANY:
        sweep.find_overlaps()
    sweep.find_denials()
    sweep.find_resisted_ends()
    periods = {span: _merged(found) for span, found in sweep.periods.items()}
    return Disputes(periods, [_conflict(group, cardinality, protected) for group in sweep.groups()])


def _is_settled(end: Cut | None, began: int) -> bool:
    """Something recorded later has ended the overlap. It stays marked in the past, but needs no decision."""
    return end is not None and end.revision > began and end.at <= end.recorded_at


class _Sweep:
    def __init__(self, spans: Sequence[Span], changes: Iterable[Change]) -> None:
        self._spans = spans
        self._heads = {span: span.head.revision for span in spans}
        agreed: dict[int, set[int]] = defaultdict(set)
        for change in in_force(changes):
            for claim in change.body.get("coexist", ()):
                agreed[claim].add(change.revision)
        self._agreements = {
            span: {a for claim in span.claims for a in agreed.get(claim.revision, ())} for span in spans
        }
        self._parents: dict[Span, Span] = {}
        self.periods: dict[Span, list[Period]] = defaultdict(list)

    def find_overlaps(self) -> None:
        # Spans that are disputed for ever are set aside: one of them says all that the rest would, and comparing
        # with each would take quadratic time in a slot of many values.
        running: list[Span] = []
        for_ever: list[Span] = []
        for span in (span for span in self._spans if not span.claims[0].negated):
            running = [other for other in running if other.end is None or other.end.at > span.valid_from]
            rivals = [other for other in running if self._compare(other, span)]
            met = any(self._compare(other, span) for other in for_ever)
            endless = [other for other in rivals if other.end is None] if span.end is None else []
            if endless or (met and span.end is None):
                for_ever += [*endless, span]
                running = [other for other in running if other not in endless]
            else:
                running.append(span)

    def find_denials(self) -> None:
        latest: dict[str, Span] = {}
        for span in self._spans:
            other = latest.get(span.claims[0].opposite)
            if other and (other.end is None or other.end.at > span.valid_from):
                self._compare(other, span)
            latest[span.claims[0].side] = span

    def _compare(self, earlier: Span, later: Span) -> bool:
        if self._agreements[earlier] & self._agreements[later]:
            return False
        end = min((span.end for span in (earlier, later) if span.end), key=lambda cut: cut[:2], default=None)
        for span in (earlier, later):
            self.periods[span].append((later.valid_from, end.at if end else None))
        if not _is_settled(end, max(self._heads[earlier], self._heads[later])):
            self._parents[self._root(later)] = self._root(earlier)
        return True

    def find_resisted_ends(self) -> None:
        for span in self._spans:
            for cut in span.resisted:
                self.periods[span].append((cut.at, span.valid_to))
                if not _is_settled(span.end, cut.revision):
                    self._root(span)

    def _root(self, span: Span) -> Span:
        while (parent := self._parents.setdefault(span, span)) is not span:
            self._parents[span] = span = self._parents[parent]
        return span

    def groups(self) -> Iterable[list[Span]]:
        groups: dict[Span, list[Span]] = defaultdict(list)
        for span in self._spans:
            if span in self._parents:
                groups[self._root(span)].append(span)
        return groups.values()


def _merged(periods: list[Period]) -> list[Period]:
    merged: list[Period] = []
    for start, end in sorted(periods, key=lambda period: period[0]):
        last_end = merged[-1][1] if merged else None
        if not merged or (last_end is not None and last_end < start):
            merged.append((start, end))
        elif last_end is not None and (end is None or end > last_end):
            merged[-1] = merged[-1][0], end
    return bounded(merged)


def bounded(periods: list[Any]) -> list[Any]:
    """Each version of a fact stores its disputes, so of very many the earliest count as one, with what lies between."""
    extra = len(periods) - _MOST_PERIODS
    return [[periods[0][0], periods[extra][1]], *periods[extra + 1 :]] if extra > 0 else periods


def _share_a_start(spans: Sequence[Span]) -> bool:
    starts = [start for span in spans for start in {claim.valid_from for claim in span.claims}]
    return len(set(starts)) < len(starts)


def _conflict(spans: list[Span], cardinality: Cardinality, protected: bool) -> Conflict:
    if pinned := [span for span in spans if span.pinned]:
        return Conflict(spans, ConflictReason.PINNED, pinned)
    asserted = [span for span in spans if not all(claim.extracted for claim in span.claims)]
    if protected and (len(asserted) < len(spans) or any(span.resisted for span in spans)):
        return Conflict(spans, ConflictReason.PROTECTED, asserted or spans[:1])
    # In a slot of one value, periods that start apart overlap only by a doubted claim, or by a decision to keep both.
    doubtful = cardinality == Cardinality.UNKNOWN or (cardinality == Cardinality.ONE and not _share_a_start(spans))
    unknown = doubtful and len({span.claims[0].value_key for span in spans}) > 1
    return Conflict(spans, ConflictReason.UNKNOWN_CARDINALITY if unknown else ConflictReason.SAME_START, [])
