from datetime import timedelta

import pytest
from tests.consolidation.story import MARCH, RIVALS, WORDINGS, operations, record_missed_rivals, values

from everwhen import Episode
from everwhen.consolidation import planning
from everwhen.consolidation.planning import Plan
from everwhen.memory.reporting import Line
from everwhen.store import claims

LATER = MARCH + timedelta(100)


def assert_apart(memory):
    assert not {"condensed", "replaced", "flagged"} & set(operations(memory.consolidate()))
    assert [fact.disputed for fact in memory.query_facts()] == [False, False]


def say(memory, texts, speakers):
    for text, speaker, moment in zip(texts, speakers, (MARCH, LATER), strict=True):
        [said] = memory.add_episodes([Episode(text, speaker=speaker, occurred_at=moment, extract=False)])
        memory.record_fact(text, sources=[said.id], valid_from=moment)


FIRST_PERSON = [
    ("I am allergic to peanuts", "I am allergic to peanuts"),
    ("My dog barks every night", "My dog barks every night"),
    ("Every night my dog barks", "My dog barks every night"),
    ("My van needs 2 tyres", "My van no longer needs 2 tyres"),
    ("Ich wohne in Graz", "Ich wohne in Graz"),
    ("Necesito dos ruedas", "Necesito 2 ruedas"),
    ("我住在成都", "我住在成都"),
    ("The red van is mine", "The red van is mine"),
    ("When it rains, my roof leaks", "When it rains, my roof leaks"),
]


@pytest.mark.parametrize("texts", FIRST_PERSON)
def test_what_two_speakers_say_of_themselves_stays_apart(plain, texts):
    say(plain, texts, ["Tove", "Oren"])
    assert_apart(plain)


@pytest.mark.parametrize("texts", FIRST_PERSON)
def test_what_one_speaker_says_twice_is_one_fact(plain, texts):
    say(plain, texts, ["Tove", "Tove"])
    plain.consolidate()
    assert len([fact for fact in plain.query_facts() if "no longer" not in fact.text]) == ("no longer" not in texts[1])


def test_what_two_speakers_say_of_a_third_thing_is_one_fact(plain):
    say(plain, WORDINGS[::2], ["Tove", "Oren"])
    plain.consolidate()
    assert len(plain.query_facts()) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("Has 2 open invoices", "Ilka", "note", "x"), ("Has two open invoices", "Oren", "note", "x")),
        (("Tove joined Fennwerk", "Tove", "city", "Graz"), ("Tove joined Fennwerk", "Tove", "employer", "Fennwerk")),
        (
            ("The contract is active", "Fennwerk", "contract", "active"),
            ("The contract is no longer active", "Norvik", "contract", "ended"),
        ),
        (
            ("The contract is active", "Fennwerk", "contract", "active"),
            ("The contract is no longer active", None, None, None),
        ),
    ],
)
def test_a_claim_that_its_caller_structured_is_compared_by_slot_alone(plain, first, second):
    for (text, subject, attribute, value), moment in ((first, MARCH), (second, LATER)):
        plain.record_fact(text, subject=subject, attribute=attribute, value=value, valid_from=moment)
    assert_apart(plain)


def record_ratings(memory):
    for value, moment in (("low", MARCH), ("high", LATER)):
        memory.record_fact("Rating updated", subject="Fennwerk", attribute="risk level", value=value, valid_from=moment)


def test_one_text_with_two_values_does_not_bring_the_old_one_back(plain):
    record_ratings(plain)
    plain.consolidate()
    assert values(plain) == [("Fennwerk", "high")]


def test_ingest_refuses_a_pair_that_may_not_be_compared(plain, monkeypatch):
    def careless(connection, run, cursor):
        old, new = claims.between(connection, run.space_id, 1, run.until_revision)
        plan = Plan(lines=[Line("condensed", "")])
        plan.request.condense.add(item=new.revision, other=old.revision)
        return plan

    record_ratings(plain)
    monkeypatch.setattr(planning, "condense", careless)
    assert plain.consolidate().changes == []


@pytest.mark.parametrize(("apart", "facts"), [(timedelta(hours=2), 1), (timedelta(100), 2)])
def test_a_relative_time_must_mean_the_same_day(plain, apart, facts):
    plain.record_fact("On Monday Tove flies to Graz", valid_from=MARCH)
    plain.record_fact("Tove flies to Graz on Monday", valid_from=MARCH + apart)
    plain.consolidate()
    assert len(plain.query_facts()) == facts


@pytest.mark.parametrize("again", WORDINGS)
def test_a_fact_that_is_claimed_again_leaves_the_archive(plain, again):
    plain.archive(plain.record_fact(WORDINGS[0], valid_from=MARCH).fact.id)
    plain.record_fact(again, valid_from=LATER)
    assert len(plain.search("shop opens", uncounted=True)) == 1
    run = plain.consolidate()
    assert len(plain.search("shop opens", uncounted=True)) == 1
    plain.undo_run(run.id)
    assert len(plain.search("shop opens", uncounted=True)) == 1
    assert plain.verify().ok


@pytest.mark.parametrize("rated_before", [False, True])
def test_the_survivor_inherits_feedback(plain, rated_before):
    absorbed = plain.record_fact(WORDINGS[2], valid_from=MARCH).fact
    plain.feedback(absorbed.id, "helpful")
    if rated_before:
        plain.consolidate()
    survivor = plain.record_fact(WORDINGS[0], valid_from=LATER).fact
    plain.feedback(survivor.id, "helpful")
    changes = {change.operation: change for change in plain.consolidate().changes}
    assert changes["rated"].item_id == changes["condensed"].other_id
    assert "helpful 2×" in changes["rated"].reason
    assert plain.consolidate().changes == []


def test_a_night_decides_a_clear_contradiction_and_flags_one_with_a_pinned_fact(plain):
    record_missed_rivals(plain)
    assert {"replaced", "flagged"} <= set(operations(plain.consolidate()))
    found = {fact.text: fact.disputed for fact in plain.query_facts()}
    assert found == {RIVALS[0][1]: False, **dict.fromkeys(RIVALS[1], True)}
    assert plain.consolidate().changes == []
