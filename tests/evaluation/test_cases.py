"""How `eval updates` judges a case. A caller's claims and edits stand for what a reader made of the turns."""

from datetime import UTC, datetime

import pytest

from everwhen import Episode
from everwhen.evaluation.updates.cases import Finding, Judge, Stored
from everwhen.evaluation.updates.loading import Loader

JANUARY, MARCH, MAY = (datetime(2026, month, 10, tzinfo=UTC) for month in (1, 3, 5))
QUESTION = "Where is Tove's boat moored?"


class Story:
    def __init__(self, memory):
        self.memory = memory
        turns = [Episode(f"Said in month {at.month}.", occurred_at=at, extract=False) for at in (JANUARY, MARCH, MAY)]
        self.older, self.newer, self.later = memory.add_episodes(turns)

    def claim(self, turn, value, cardinality="one", attribute="mooring", **more):
        given = {"subject": "Tove's boat", "attribute": attribute, "value": value, "cardinality": cardinality}
        return self.memory.record_fact(**given | {"valid_from": turn.occurred_at, "sources": [turn.id]} | more).fact

    def settled(self, turn):
        self.memory.settle()
        return Stored(turn, datetime.now(UTC))

    def update(self):
        return Judge(self.memory).update(QUESTION, [self.settled(self.older)], [self.settled(self.newer)])


@pytest.fixture
def story(space):
    return Story(space)


def test_a_replaced_value_is_right_also_if_derived_from_both_turns_or_replaced_later(story):
    story.claim(story.older, "Kiel")
    story.claim(story.newer, "Husum", sources=[story.older.id, story.newer.id])
    case = story.update()
    assert (case.is_miss, case.findings) == (False, [Finding.REPLACED])
    assert sorted(fact.split("]")[0] for fact in case.turns[0].facts) == ["[current", "[until 2026-03-10"]
    older, newer = story.settled(story.older), story.settled(story.newer)
    story.claim(story.later, "Laboe")
    assert Judge(story.memory).update(QUESTION, [older], [newer]) == case


def test_a_denial_is_an_ending_and_no_new_value(story):
    story.claim(story.older, "Kiel")
    story.claim(story.newer, "Kiel", negated=True)
    assert story.update().findings == [Finding.ENDED]


def test_a_value_that_was_wrong_is_history_too(story):
    story.memory.correct_fact(story.claim(story.older, "Kiel").id, value="Husum", sources=[story.newer.id])
    assert story.update().findings == [Finding.REPLACED]


@pytest.mark.parametrize("edit", ["invalidate_fact", "retract_fact"])
@pytest.mark.parametrize(("by", "finding"), [("newer", Finding.ENDED), ("later", Finding.NOT_RETIRED)])
def test_an_ending_counts_only_if_the_newer_turn_made_it(story, edit, by, finding):
    getattr(story.memory, edit)(story.claim(story.older, "Kiel").id, sources=[getattr(story, by).id])
    assert story.update().findings == [finding]


@pytest.mark.parametrize("cardinality", ["many", "unknown"])
def test_two_values_side_by_side_are_a_miss(story, cardinality):
    assert story.update().findings == [Finding.NO_OLD_FACT]
    story.claim(story.older, "Kiel", cardinality)
    story.claim(story.newer, "Husum", cardinality)
    case = story.update()
    assert (case.is_miss, case.findings) == (True, [Finding.NOT_RETIRED])


def test_an_end_that_the_older_turn_gave_itself_is_no_update(story):
    story.claim(story.older, "Kiel", valid_to=datetime(2026, 2, 1, tzinfo=UTC))
    story.claim(story.newer, "Husum")
    assert story.update().findings == [Finding.NOT_RETIRED]


def test_another_fact_of_the_newer_turn_does_not_stand_in_for_a_disputed_value(story):
    story.claim(story.older, "Kiel")
    story.claim(story.newer, "Husum")
    story.claim(story.newer, "Laboe")
    story.claim(story.newer, "red", attribute="colour")
    assert story.update().findings == [Finding.NEW_NOT_CURRENT]


@pytest.mark.parametrize(
    ("attribute", "findings"),
    [("engine", [Finding.OLD_STILL_SHOWN]), ("mooring", [Finding.REPLACED, Finding.OLDER_FACT_FIRST])],
)
def test_what_the_question_finds_above_the_new_value_counts(story, attribute, findings):
    story.claim(story.older, "Kiel", "many", attribute, text="Tove's boat is moored in Kiel.")
    gone = story.claim(story.older, "diesel", "many", "engine")
    story.memory.invalidate_fact(gone.id, MARCH, sources=[story.newer.id])
    story.claim(story.newer, "electric", "many", "motor", text="The motor is electric.")
    assert story.update().findings == findings


def test_a_claim_of_the_rules_that_was_withdrawn_is_not_history(space):
    [older] = Loader(float).load(space, [Episode("I live in Ghent.", occurred_at=JANUARY)])
    [newer] = space.add_episodes([Episode("Not so.", occurred_at=MARCH, extract=False)])
    [fact] = space.query_facts()
    space.retract_fact(fact.id, sources=[newer.id])
    case = Judge(space).update("Where do I live?", [older], [Stored(newer, datetime.now(UTC))])
    assert case.findings == [Finding.NO_OLD_FACT]


@pytest.mark.parametrize(
    ("cardinality", "findings"), [("many", []), ("one", [Finding.LOST]), ("unknown", [Finding.CONFLICT])]
)
def test_compatible_turns_should_keep_their_facts_undisputed(story, cardinality, findings):
    story.claim(story.older, "Kiel", cardinality)
    older = story.settled(story.older)
    story.claim(story.newer, "Husum", cardinality)
    newer, judge = story.settled(story.newer), Judge(story.memory)
    assert judge.pair(QUESTION, older, newer).findings == judge.events(QUESTION, [older, newer]).findings == findings
    assert [judge.observed(turn).is_miss for turn in (newer, story.settled(story.later))] == [False, True]
