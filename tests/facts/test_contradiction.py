"""Sentences of different slots that contradict."""

import pytest
from tests.facts.stories import APR, FEB, MAR, refused

from everwhen import FailedPreconditionError, InvalidArgumentError, Reason

OLD, NEW = "My dentist is Dr. Halloway.", "I've switched dentists and see Dr. Penhale now."
BEFORE, INSTEAD = "Yusra reports to Edric.", "Yusra's line manager is now Philippa instead of Edric."


def texts(memory, **moments):
    return {fact.text: fact.disputed for fact in memory.query_facts(**moments)}


@pytest.fixture
def doubted(memory):
    old, new = memory.record_fact(OLD, valid_from=FEB), memory.record_fact(NEW, valid_from=MAR)
    assert (new.operation, new.fact.disputed) == ("add", False)
    memory.settle()
    [conflict] = memory.conflicts()
    assert (conflict.reason, [fact.text for fact in conflict.facts]) == ("wording", [NEW, OLD])
    yield old.fact, new.fact, conflict
    assert memory.verify().ok


def test_both_stay_marked_and_are_found_together(memory, doubted):
    assert (texts(memory), texts(memory, valid_at=FEB)) == ({OLD: True, NEW: True}, {OLD: False})
    hits = memory.search("Halloway", disabled_signals=["vector"])
    assert [(hit.text, hit.disputed) for hit in hits] == [(NEW, True), (OLD, True)]


def test_each_decision_can_be_undone(memory, doubted):
    old, new, conflict = doubted
    with refused(memory, InvalidArgumentError, Reason.INVALID_FIELD, "remember"):
        memory.resolve_conflict(conflict.id, replace=True, remember=True)
    for decision, now, in_february in [
        ({"replace": True, "etag": conflict.etag}, [NEW], [OLD]),
        ({"keep": [new.id]}, [NEW], []),
        ({"keep": [old.id, new.id]}, [OLD, NEW], [OLD]),
    ]:
        memory.resolve_conflict(conflict.id, **decision)
        assert (texts(memory), list(texts(memory, valid_at=FEB))) == (dict.fromkeys(now, False), in_february)
        assert memory.conflicts() == []
        memory.undo(conflict.id)
        assert [each.id for each in memory.conflicts()] == [conflict.id]


def test_a_replacement_spares_a_pinned_fact_and_goes_with_the_newer_one(memory, doubted):
    old, new, conflict = doubted
    memory.pin_fact(old.id)
    with refused(memory, FailedPreconditionError, Reason.FACT_PINNED):
        memory.resolve_conflict(conflict.id, replace=True)
    memory.unpin_fact(old.id)
    memory.resolve_conflict(conflict.id, replace=True)
    memory.retract_fact(new.id)
    assert (memory.conflicts(), texts(memory)) == ([], {OLD: False})


@pytest.mark.parametrize("edit", ["invalidate_fact", "retract_fact", "erase"])
def test_the_conflict_closes_when_one_side_goes(memory, doubted, edit):
    getattr(memory, edit)(doubted[0].id)
    assert (memory.conflicts(), texts(memory)) == ([], {NEW: False})


@pytest.mark.parametrize("order", [1, -1])
def test_a_sentence_that_names_what_it_replaces_ends_it_until_it_is_retracted(plain, order):
    results = {text: plain.record_fact(text, valid_from=at) for text, at in [(BEFORE, FEB), (INSTEAD, APR)][::order]}
    assert (texts(plain), texts(plain, valid_at=MAR)) == ({INSTEAD: False}, {BEFORE: False})
    plain.retract_fact(results[INSTEAD].fact.id)
    assert texts(plain) == {BEFORE: False}
    assert plain.verify().ok


def test_a_pinned_fact_is_only_disputed(plain):
    plain.pin_fact(plain.record_fact(BEFORE, valid_from=FEB).fact.id)
    assert plain.record_fact(INSTEAD, valid_from=APR).operation == "flag"
    assert [fact.text for fact in plain.conflicts()[0].facts] == [BEFORE, INSTEAD]


@pytest.mark.parametrize(
    "series",
    [
        ("Ida is in year 4", "Ida is in year 5", "Ida is in year 6"),
        ("The key is kept under the pot", "The key is kept in the lockbox", "The key is kept in the drawer"),
    ],
)
def test_the_newest_sentence_challenges_a_pinned_one(plain, series):
    pinned, _, newest = series
    plain.pin_fact(plain.record_fact(pinned, valid_from=FEB).fact.id)
    assert [
        plain.record_fact(text, valid_from=at).operation for text, at in zip(series[1:], (MAR, APR), strict=True)
    ] == ["flag"] * 2
    assert texts(plain) == {pinned: True, newest: True}
    assert (len(plain.conflicts()), plain.verify().ok) == (1, True)
