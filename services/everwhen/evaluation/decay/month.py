"""Takes one system through the desk's days, by one way in, and scores the five scenarios."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from statistics import fmean
from typing import TypeAlias

from everwhen.evaluation.decay.scenario import Conversation, Correction, Day, Slot
from everwhen.evaluation.decay.scoring import Judge
from everwhen.evaluation.recall import Progress
from everwhen.evaluation.system_under_test import SystemUnderTest
from everwhen.text.attributes import known_attribute
from everwhen.text.keys import attribute_key
from everwhen.text.token_estimate import estimate
from everwhen_client import Episode, Fact, FactResult, UnimplementedError

CONTEXT_TOKENS = 1000
AGENT_PROMPT_TOKENS = 4000
"""An assumption: what an agent's own instructions and tools take in each turn."""

_Seen: TypeAlias = set[tuple[str, tuple[str, ...]]]


class Way(StrEnum):
    STRUCTURED = "structured"
    SENTENCES = "sentences"
    CONVERSATION = "conversation"


@dataclass(frozen=True)
class Scores:
    """Shares, from 0 to 1. None stands for what is in `unsupported`, or did not occur."""

    current: float | None
    """The last of `by_day`."""
    current_built_in: float | None
    """The same, of the attributes that Everwhen has built in."""
    current_other: float | None
    other_in_context: float | None
    """Of sentences: the last day's share for those other attributes, if answers are judged as from conversation."""
    by_day: Sequence[float]
    replay: float | None
    token_share: float | None
    corrections_held: float | None
    llm_tokens: int
    unsupported: dict[str, str]


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def _turns(held: Conversation) -> tuple[Episode, Episode]:
    said = Episode(held.message, speaker=held.analyst, occurred_at=held.at, conversation=held.id)
    return said, Episode(held.reply, role="assistant", occurred_at=held.at, conversation=held.id)


def is_built_in(attribute: str) -> bool:
    return known_attribute(attribute_key(attribute)) is not None


class _Month:
    def __init__(self, system: SystemUnderTest, way: Way) -> None:
        self._system, self._way, self._judge = system, way, Judge()
        self._evenings: list[tuple[datetime, dict[str, _Seen]]] = []
        self._recalled: list[int] = []
        self._spoken: list[int] = []
        self._held: list[bool] = []
        self._by_day: list[float] = []
        self._right: dict[Slot, bool] = {}
        self._without_source: set[str] = set()

    def live(self, day: Day) -> None:
        self._judge.follow(day)
        turns = [turn for held in day.conversations for turn in _turns(held)]
        ids = self._system.hear(turns, extract=self._way == Way.CONVERSATION)
        if self._way != Way.CONVERSATION:
            for held, source in zip(day.conversations, ids[::2], strict=True):
                self._file(held, source)
        for correction in day.corrections:
            self._correct(correction)
        self._system.sleep()
        self._spoken += [estimate(f"{held.message}\n{held.reply}") for held in day.conversations]
        self._examine(day)

    def _file(self, held: Conversation, source: str) -> None:
        record, stated = self._system.record_fact, held.statement
        if stated and self._way == Way.STRUCTURED:
            self._record(stated.slot, stated.value, held.at, [source])
        elif stated or (held.side_fact and self._way == Way.SENTENCES):
            record(stated.sentence if stated else held.side_fact, valid_from=held.at, sources=[source])

    def _record(self, slot: Slot, value: str, since: datetime, sources: Sequence[str]) -> FactResult:
        return self._system.record_fact(
            subject=slot.customer,
            attribute=slot.attribute,
            value=value,
            cardinality="one",
            valid_from=since,
            sources=sources,
        )

    def _correct(self, correction: Correction) -> None:
        """The reviewer mends the latest fact with the wrong value, and records the right one if need be."""
        slot = correction.slot

        def stating(value: str) -> list[Fact]:
            return [fact for fact in self._system.query_facts() if value in self._judge.values_of(slot, fact)]

        if wrong := stating(correction.wrong):
            self._system.correct(max(wrong, key=lambda fact: fact.recorded_from), correction.right)
        if not stating(correction.right) and (own := self._record(slot, correction.right, correction.since, []).fact):
            self._without_source.add(own.id)

    def _examine(self, day: Day) -> None:
        about = _by_customer(self._system.query_facts(), {slot.customer for slot in day.truth})
        self._evenings.append((datetime.now(UTC), {customer: _seen(facts) for customer, facts in about.items()}))
        believed = {s: [fact for fact in about[s.customer] if self._judge.values_of(s, fact)] for s in day.truth}
        right = {}
        for slot, facts in believed.items():
            if self._way == Way.CONVERSATION:
                context, tokens = self._system.recall(slot.question, CONTEXT_TOKENS)
                right[slot] = self._judge.is_right(slot, context)
            else:
                right[slot], tokens = self._judge.are_right(slot, facts), sum(estimate(fact.text) for fact in facts)
            self._recalled.append(tokens)
        self._right = right
        self._by_day.append(fmean(right.values()))
        self._held += [right[slot] for slot in day.corrected]

    def _replay(self) -> float | None:
        """The share of customers and evenings whose facts come back as they were, and with their sources."""
        same = []
        for evening, seen in self._evenings:
            for customer, facts in _by_customer(self._system.snapshot_at(evening), seen).items():
                heard = [fact for fact in facts if fact.id not in self._without_source]
                same.append(_seen(facts) == seen[customer] and (not heard or any(fact.sources for fact in heard)))
        return _mean(same)

    def scores(self) -> Scores:
        unsupported, replay = {}, None
        try:
            replay = self._replay()
        except UnimplementedError as error:
            unsupported["replay"] = str(error)
        spent = self._system.llm_tokens()
        share = (fmean(self._recalled) + spent / len(self._spoken)) / (AGENT_PROMPT_TOKENS + fmean(self._spoken))
        built_in = _mean([right for slot, right in self._right.items() if is_built_in(slot.attribute)])
        other = _mean([right for slot, right in self._right.items() if not is_built_in(slot.attribute)])
        asked = [slot for slot in self._right if self._way == Way.SENTENCES and not is_built_in(slot.attribute)]
        shown = _mean([self._judge.is_right(s, self._system.recall(s.question, CONTEXT_TOKENS)[0]) for s in asked])
        held = _mean(self._held)
        return Scores(self._by_day[-1], built_in, other, shown, self._by_day, replay, share, held, spent, unsupported)


def _by_customer(facts: Sequence[Fact], customers: Iterable[str]) -> dict[str, list[Fact]]:
    return {name: [fact for fact in facts if name in fact.text or name == fact.subject] for name in customers}


def _seen(facts: Sequence[Fact]) -> _Seen:
    return {(fact.text, tuple(fact.sources)) for fact in facts}


def run(system: SystemUnderTest, way: Way, days: Sequence[Day], progress: Progress) -> Scores:
    month = _Month(system, way)
    try:
        system.declare(sorted({slot.attribute for day in days for slot in day.truth}))
        for day in days:
            progress(f"Living the days: {way}", day.number - 1, len(days))
            month.live(day)
    except UnimplementedError as error:
        return Scores(None, None, None, None, [], None, None, None, 0, {"all": str(error)})
    return month.scores()
