"""The demo's second chapter: a customer's risk level changes, is mended, and is accounted for."""

from datetime import datetime

from everwhen.cli.output import count, plain, say, say_after
from everwhen.cli.views.erasure import describe
from everwhen.cli.views.facts import show_claim, show_conflict, show_edit, show_facts
from everwhen.cli.views.history import show_timeline
from everwhen.cli.views.hits import show_hits
from everwhen_client import Episode, FactResult, Memory

_CUSTOMER = "Fennwerk"
_RISK = "risk level"
_QUESTION = "What is Fennwerk's risk level?"


def _day(month: int, day: int) -> datetime:
    """In the latest year whose March is over."""
    now = datetime.now().astimezone()
    return datetime(now.year - (now.month <= 3), month, day).astimezone()


def step(caption: str) -> None:
    say()
    say_after("", plain(caption, "bold cyan"))


def _claim(memory: Memory, attribute: str, value: str, since: datetime, said: str) -> FactResult:
    [source] = memory.add_episodes([Episode(said, speaker="Maren", occurred_at=since)])
    return memory.record_fact(
        subject=_CUSTOMER, attribute=attribute, value=value, valid_from=since, sources=[source.id]
    )


def tell(memory: Memory) -> None:
    say("\nFacts through time", "bold underline")
    say("A compliance desk keeps track of its customer Fennwerk.")
    memory.configure(extraction=False)
    _change(memory)
    _mend(memory)
    _decide(memory)
    _account(memory)


def _change(memory: Memory) -> None:
    step("Low risk from February, and high from March")
    low = _claim(memory, _RISK, "low", _day(2, 1), "Fennwerk passed onboarding, and its risk level is low.")
    high = _claim(memory, _RISK, "high", _day(3, 1), "A new owner is on a sanctions list. Fennwerk is high risk.")
    show_claim(high, ids=False)
    step(f"Now: “{_QUESTION}”")
    show_hits(memory.search(_QUESTION, limit=3), ids=False)
    step("The same question, about 15 February")
    show_hits(memory.search(_QUESTION, limit=1, valid_at=_day(2, 15)), ids=False)
    step("The same question, as the memory would have answered before the news")
    show_hits(memory.search(_QUESTION, limit=1, revision=low.revision), ids=False)


def _mend(memory: Memory) -> None:
    step("A review from 20 February turns up late")
    late = _claim(memory, _RISK, "minimal", _day(2, 20), "The February review rates Fennwerk as minimal.")
    show_claim(late, ids=False)
    if late.fact:
        step("It was misread. That is no change, but a mistake")
        show_edit(memory.correct_fact(late.fact.id, "medium", "misread the review"), ids=False)
        step("The timeline")
        show_timeline(memory.history(late.fact.id), ids=False)


def _decide(memory: Memory) -> None:
    step("A second value for an attribute that the memory has never met")
    _claim(memory, "escrow agent", "Ilse Brandt", _day(2, 1), "Ilse Brandt holds the deposit in escrow.")
    _claim(memory, "escrow agent", "Nordkap Trust", _day(3, 10), "Nordkap Trust holds the deposit in escrow.")
    for conflict in memory.conflicts():
        show_conflict(conflict, ids=False)
        step("A person decides that the newer replaces the older, now and in future")
        show_facts(memory.resolve_conflict(conflict.id, replace=True, remember=True).facts, "  ", ids=False)


def _account(memory: Memory) -> None:
    step("Ilse Brandt asks to be forgotten")
    before = memory.verify()
    say("\n".join(describe(memory.erase(subject="Ilse Brandt", dry_run=True), ids=False)))
    say("\n".join(describe(memory.erase(subject="Ilse Brandt", reason="request 17"))))
    memory.settle()
    left = [hit for hit in memory.search("Ilse Brandt", revision=before.revision) if "Brandt" in hit.text]
    say(f"A search of the past finds her name in {count(len(left), 'hit')}.")
    step("The journal is checked, against a head that was noted before the erasure")
    after = memory.verify(before.head)
    say(f"{count(after.revision, 'revision')}, {count(len(after.problems), 'problem')}. Head: {after.head[:24]}…")
