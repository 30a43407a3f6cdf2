"""Judges what became of the facts of a case's turns. Data sets label turns and not values, so none is compared."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from itertools import takewhile

from everwhen.evaluation.updates.history import SpaceHistory, is_withdrawn, same_slot
from everwhen.evaluation.updates.scoring import DEPTH
from everwhen_client import Episode, Fact, Memory


class Kind(StrEnum):
    UPDATE = "update"
    COMPATIBLE = "compatible"
    OBSERVED = "observed"


class Finding(StrEnum):
    REPLACED = "the new value replaced the old"
    ENDED = "the newer turn ended the old value, and gave no new one"
    NO_OLD_FACT = "the older turn gave no fact"
    NOT_RETIRED = "the newer turn retired no fact of the older"
    NEW_NOT_CURRENT = "the new value is disputed or not current"
    OLD_STILL_SHOWN = "search shows an old value as current, above the new one"
    OLDER_FACT_FIRST = "search puts another current fact of the older turn first"
    LOST = "a fact was lost"
    CONFLICT = "a conflict was opened"
    NO_FACT = "it gave no fact"


_MISSES = {
    Kind.UPDATE: {Finding.NO_OLD_FACT, Finding.NOT_RETIRED, Finding.NEW_NOT_CURRENT, Finding.OLD_STILL_SHOWN},
    Kind.COMPATIBLE: {Finding.LOST, Finding.CONFLICT},
    Kind.OBSERVED: {Finding.NO_FACT},
}


@dataclass(frozen=True)
class Turn:
    """Each of `facts` is a line for a reader, with the fact's state when the case was judged."""

    side: str
    said_at: datetime | None
    text: str
    facts: list[str]


@dataclass(frozen=True)
class Case:
    kind: Kind
    question: str | None
    is_miss: bool
    findings: list[Finding]
    turns: list[Turn]


@dataclass(frozen=True)
class Stored:
    """A turn, and the moment at which all the work on its write was done."""

    episode: Episode
    settled_at: datetime


def _ids(turns: Sequence[Stored]) -> set[str]:
    return {turn.episode.id for turn in turns}


def _cites(fact: Fact, ids: Set[str]) -> bool:
    return not ids.isdisjoint(fact.sources)


def _line(fact: Fact, moment: datetime) -> str:
    state = "withdrawn" if is_withdrawn(fact, moment) else f"until {fact.valid_to:%F}" if fact.valid_to else "current"
    slot = f" ({fact.subject} | {fact.attribute} | {fact.value}; {fact.cardinality})" if fact.attribute else ""
    return f"[{state}{', disputed' * fact.disputed}] {fact.text}{slot}"


class Judge:
    """For one space, after its last write."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    @cached_property
    def _history(self) -> SpaceHistory:
        return SpaceHistory(self._memory)

    def _case(
        self, kind: Kind, question: str | None, found: list[Finding], moment: datetime, **sides: Sequence[Stored]
    ) -> Case:
        turns = []
        for side, episode in ((side, turn.episode) for side, stored in sides.items() for turn in stored):
            lines = [_line(fact, moment) for fact in self._history.facts({episode.id}, moment)]
            turns.append(Turn(side, episode.occurred_at, episode.text, lines))
        return Case(kind, question, not _MISSES[kind].isdisjoint(found), found, turns)

    def update(self, question: str, older: Sequence[Stored], newer: Sequence[Stored]) -> Case:
        moment = max(turn.settled_at for turn in (*older, *newer))
        said_at = max(turn.episode.occurred_at or moment for turn in newer)
        found = self._update(question, _ids(older), _ids(newer), said_at, moment)
        return self._case(Kind.UPDATE, question, found, moment, older=older, newer=newer)

    def _update(
        self, question: str, older: Set[str], newer: Set[str], said_at: datetime, moment: datetime
    ) -> list[Finding]:
        if not (old := self._history.facts(older, moment)):
            return [Finding.NO_OLD_FACT]
        stated = self._history.facts(newer, moment)
        holding = [f for f in stated if not is_withdrawn(f, moment) and (f.valid_to is None or f.valid_to > said_at)]
        if not (retired := [fact for fact in old if self._is_retired(fact, newer, holding, moment)]):
            return [Finding.NOT_RETIRED]
        gone = {fact.id for fact in retired}
        stated, holding = ([fact for fact in facts if fact.id not in gone] for facts in (stated, holding))
        if not stated:
            return [Finding.ENDED]
        # Where the newer turn has a fact in a retired one's slot, no other fact of it can stand in for that.
        in_slot = {new.id for new in stated if any(self._are_alike(fact, new) for fact in retired)}
        if not (new := [f for f in holding if not f.disputed and (f.id in in_slot or not in_slot)]):
            return [Finding.NEW_NOT_CURRENT]
        hits = self._memory.search(question, limit=DEPTH, kinds=["fact"], known_at=moment, uncounted=True)
        before = (hit.fact for hit in takewhile(lambda hit: all(hit.id != fact.id for fact in new), hits))
        above = [f for f in before if f and f.id not in gone and _cites(f, older) and not _cites(f, newer)]
        if any(self._are_alike(each, fact) for fact in above for each in (*retired, *new)):
            return [Finding.OLD_STILL_SHOWN]
        outcome = Finding.ENDED if all(fact.negated for fact in new) else Finding.REPLACED
        return [outcome, *[Finding.OLDER_FACT_FIRST] * bool(above)]

    def _are_alike(self, one: Fact, other: Fact) -> bool:
        return same_slot(one, other) or self._history.share_a_history(one, other)

    def _is_retired(self, fact: Fact, newer: Set[str], holding: Sequence[Fact], moment: datetime) -> bool:
        """By a change that cites the newer turn, or by any change if the newer turn now holds the fact's place."""
        if (turns := self._history.retired_by(fact, moment)) is None:
            return False
        # What a later turn has ended was still current after the newer one.
        if any(new.id == fact.id for new in holding):
            return False
        is_succeeded = any(
            self._history.share_a_history(fact, new)
            and (is_withdrawn(fact, moment) or (fact.valid_to is not None and fact.valid_to <= new.valid_from))
            for new in holding
        )
        return is_succeeded or not newer.isdisjoint(turns)

    def pair(self, question: str, older: Stored, newer: Stored) -> Case:
        """The newer turn was a write of its own, so all that has happened since the write before is its work."""
        moments = older.settled_at, newer.settled_at
        before, after = (self._history.facts({older.episode.id}, moment) for moment in moments)
        ends = {fact.id: fact.valid_to for fact in before if not is_withdrawn(fact, moments[0])}
        was_disputed = {fact.id for fact in before if fact.disputed}
        findings = {
            Finding.NO_OLD_FACT: not ends,
            Finding.LOST: any(_is_cut(fact, ends[fact.id], moments[1]) for fact in after if fact.id in ends),
            Finding.CONFLICT: any(fact.disputed and fact.id not in was_disputed for fact in after),
        }
        found = [finding for finding, holds in findings.items() if holds]
        return self._case(Kind.COMPATIBLE, question, found, moments[1], older=[older], newer=[newer])

    def events(self, question: str, turns: Sequence[Stored]) -> Case:
        """Turns that all stay true. Only what one of them does to another's fact counts."""
        moment, ids = max(turn.settled_at for turn in turns), _ids(turns)
        facts = self._history.facts(ids, moment)
        disputed = [fact for fact in facts if fact.conflict_id and not is_withdrawn(fact, moment)]
        findings = {
            Finding.NO_OLD_FACT: not facts,
            Finding.LOST: any((ids - set(f.sources)) & (self._history.retired_by(f, moment) or set()) for f in facts),
            Finding.CONFLICT: any(
                one.conflict_id == other.conflict_id and ids & set(one.sources) != ids & set(other.sources)
                for one in disputed
                for other in disputed
            ),
        }
        found = [finding for finding, holds in findings.items() if holds]
        return self._case(Kind.COMPATIBLE, question, found, moment, event=turns)

    def observed(self, turn: Stored) -> Case:
        facts = self._history.facts({turn.episode.id}, turn.settled_at)
        found = [] if any(not is_withdrawn(fact, turn.settled_at) for fact in facts) else [Finding.NO_FACT]
        return self._case(Kind.OBSERVED, None, found, turn.settled_at, turn=[turn])


def _is_cut(fact: Fact, end: datetime | None, moment: datetime) -> bool:
    """Whether it was withdrawn, or ends sooner than it did."""
    return is_withdrawn(fact, moment) or (fact.valid_to is not None and (end is None or fact.valid_to < end))
