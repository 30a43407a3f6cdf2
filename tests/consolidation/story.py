"""A small memory that gives every step something to do."""

from datetime import UTC, datetime, timedelta
from unittest import mock

from everwhen import Episode

MARCH = datetime(2026, 3, 2, 9, tzinfo=UTC)
WORDINGS = ["The shop opens at nine", "The shop opens at 9 am", "At nine o'clock the shop opens"]
TALK = [
    "The harbour office wants the mooring permit renewed before Easter.",
    "ok thanks",
    "The permit costs 340 euros and needs a photo of the hull.",
    "We agreed to scrape the hull on Saturday with Oren.",
]
RIVALS = [
    ("The choir rehearses in the town hall.", "The choir now rehearses in the school gym."),
    ("The band rehearses in the old mill.", "The band now rehearses in the library."),
]


def record_missed_rivals(memory):
    """Two contradictions, the second with a pinned fact, as when the write path finds no neighbours in a crowd."""
    with mock.patch("everwhen.store.neighbours.near", return_value=[]):
        for pair in RIVALS:
            older, _ = (memory.record_fact(text, valid_from=MARCH + timedelta(days)) for days, text in enumerate(pair))
    memory.pin_fact(older.fact.id)


def turns(texts, conversation="c1", start=MARCH, **fields):
    return [
        Episode(text, speaker="Tove", conversation=conversation, occurred_at=start + timedelta(minutes=n), **fields)
        for n, text in enumerate(texts)
    ]


def fill(memory):
    stored = memory.add_episodes(turns(TALK))
    sources = memory.add_episodes(Episode(f"Sign number {n}.", occurred_at=MARCH) for n in range(3))
    for text, source in zip(WORDINGS, sources, strict=True):
        memory.record_fact(text, valid_from=MARCH, sources=[source.id])
    memory.feedback(stored[0].id, "helpful")
    memory.settle()
    return stored


def values(memory, **query):
    return sorted((fact.subject, fact.value) for fact in memory.query_facts(**query))


def operations(run):
    return sorted(change.operation for change in run.changes)


def totems(memory, subject="Oren", texts=("My totem is the heron.", "I swapped the heron for an otter, in Tromsø.")):
    """Opens a conflict. Returns its two facts and their turns, the older first."""
    days = MARCH, MARCH + timedelta(30)
    said = memory.add_episodes(
        Episode(text, speaker=subject, occurred_at=day, extract=False) for text, day in zip(texts, days, strict=True)
    )
    stated = [
        memory.record_fact(subject=subject, attribute="totem", value=value, valid_from=day, sources=[turn.id]).fact
        for value, day, turn in zip(("heron", "otter"), days, said, strict=True)
    ]
    memory.settle(follow_ups=True)
    return stated, said
