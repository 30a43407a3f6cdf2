"""Protection concerns extracted claims, so it is tested on the rules alone. Times are years."""

import pytest

from everwhen.memory.attributes import Attributes
from everwhen.memory.changes import Body, new_change
from everwhen.memory.claims import Draft, new_claim
from everwhen.memory.facts import Region, State, derive
from everwhen.memory.journal import Action
from everwhen.memory.vocabulary import Vocabulary

NOW = 2030


def facts_of(*statements, protected=True):
    rule = Attributes([]).amended("risk level", protected=protected)
    vocabulary = Vocabulary([new_change(Action.RULE_SET, "", Body(rule=rule), "", 1, NOW)])
    claims = {}
    for revision, (value, start, end, extracted) in enumerate(statements, 2):
        draft = Draft("", "Fennwerk", "risk level", value, "", start, end, [], "", extracted)
        claims[revision] = new_claim(draft, [], revision, NOW + revision, "", str.lower)
    state = derive(State(Region([], []), claims, [], {}, {}), vocabulary, NOW)
    ranked = sorted(state.facts.values(), key=lambda fact: fact.rank)
    return [(state.claims[fact.head].value, fact.valid_to, fact.conflict_reason) for fact in ranked]


def test_an_extracted_value_only_disputes_and_the_standing_fact_ranks_first():
    story = ("low", 2020, None, False), ("high", 2022, None, True)
    assert facts_of(*story) == facts_of(*story[::-1]) == [("low", None, "protected"), ("high", None, "protected")]
    assert facts_of(*story, protected=False) == [("high", None, ""), ("low", 2022, "")]


@pytest.mark.parametrize("start", [None, 2020])
def test_an_extracted_end_only_disputes(start):
    assert facts_of(("low", 2020, None, False), ("low", start, 2022, True)) == [("low", None, "protected")]


def test_an_asserted_value_replaces():
    assert facts_of(("low", 2020, None, True), ("high", 2022, None, False)) == [("high", None, ""), ("low", 2022, "")]
