from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from tests.facts.stories import (
    ALLERGY,
    APR,
    FEB,
    FUTURE,
    JAN,
    JUN,
    MAR,
    MAY,
    RISK,
    ZONE,
    claim,
    periods,
    refused,
    say,
    values,
)
from tests.support.servers import understanding_paused

from everwhen import Claim, Client, Episode, InvalidArgumentError, MemoryProvider, NotFoundError, Reason


def test_a_newer_value_replaces_the_older(plain):
    low, high = claim(plain, "low", FEB), claim(plain, "high", MAR)
    assert (low.operation, low.fact.text) == ("add", "Fennwerk's risk level is low")
    assert (high.operation, [(f.id, f.valid_to) for f in high.replaced]) == ("update", [(low.fact.id, MAR)])
    assert "older one ends" in high.reason
    assert [values(plain, at) for at in (JAN, FEB, MAR, None)] == [[], ["low"], ["high"], ["high"]]
    assert plain.snapshot_at(low.fact.recorded_from) == [low.fact]
    assert isinstance(plain, MemoryProvider)


def test_a_contradiction_leaves_the_second_current_and_the_first_in_history(plain):
    about = {"subject": "Ilka", "attribute": "feeling about olives", "cardinality": "one"}
    claim(plain, "loves", **about)
    hates = claim(plain, "hates", **about)
    assert values(plain) == ["hates"]
    assert {fact.value for fact in plain.history(hates.fact.id)} == {"loves", "hates"}


def test_a_late_claim_fills_the_past_and_replaces_nothing_later(plain):
    claim(plain, "high", MAR)
    late = claim(plain, "low", FEB)
    assert (late.operation, late.replaced, late.fact.valid_to) == ("add", [], MAR)
    assert "late" in late.reason
    assert late.fact.recorded_from > MAY
    assert values(plain) == ["high"]


def test_a_repeat_adds_a_source_and_is_kept_as_a_claim(plain):
    notes = [say(plain, "The review says low.").id for _ in range(2)]
    first, again = claim(plain, "low", FEB, sources=notes[:1]), claim(plain, "LOW.", JUN, sources=notes[1:])
    assert (again.operation, again.reason) == ("noop", "This was known already.")
    assert (again.fact.id, again.fact.value, again.fact.sources) == (first.fact.id, "low", notes)
    claim(plain, "high", APR)
    assert periods(plain) == [("low", FEB, APR), ("high", APR, JUN), ("LOW", JUN, None)]
    assert plain.query_facts(valid_at=FEB)[0].id == first.fact.id != plain.query_facts()[0].id


def test_a_future_value_waits_for_its_time(plain):
    claim(plain, "low", FEB)
    claim(plain, "high", FUTURE)
    assert (values(plain), values(plain, FUTURE)) == (["low"], ["high"])


def test_what_was_replaced_does_not_return_when_its_successor_ends(plain):
    claim(plain, "low", FEB)
    claim(plain, "high", MAR, APR)
    assert periods(plain) == [("low", FEB, MAR), ("high", MAR, APR)]


@pytest.mark.parametrize("valid_from", [None, FEB])
def test_a_claim_can_end_a_value(plain, valid_from):
    claim(plain, "low", FEB)
    ended = claim(plain, "low", valid_from, APR)
    assert (ended.operation, ended.fact.valid_to, values(plain)) == ("delete", APR, [])
    assert "end" in ended.reason


def test_the_end_of_an_unknown_value_is_kept_until_its_start_arrives(plain):
    ended = claim(plain, "low", None, APR)
    assert (ended.operation, ended.fact) == ("noop", None)
    assert claim(plain, "low", FEB).fact.valid_to == APR


def test_cardinality_comes_from_the_caller_then_the_rule_then_built_in_knowledge(plain):
    def second_value(subject, attribute, **stated):
        claim(plain, "a", FEB, subject=subject, attribute=attribute, **stated)
        return claim(plain, "b", MAR, subject=subject, attribute=attribute, **stated).operation

    assert [second_value("Tove", attribute) for attribute in (RISK, ALLERGY, ZONE)] == ["update", "add", "flag"]
    plain.set_attribute_rule(RISK, cardinality="many")
    assert second_value("Oren", RISK) == "add"
    assert second_value("Ilka", RISK, cardinality="one") == "update"


def test_claims_that_disagree_on_cardinality_make_it_unknown(plain):
    claim(plain, "a", FEB, cardinality="many")
    second = claim(plain, "b", MAR, cardinality="one")
    assert (second.operation, second.fact.cardinality) == ("flag", "unknown")


def test_unrelated_facts_and_near_names_stay_apart(plain):
    claim(plain, "CFO of Fennwerk", FEB, subject="Oren", attribute="job title")
    claim(plain, "Fennwerk's wiki", MAR, subject="Oren", attribute="administers")
    for subject in ("Berth 14", "Berth 15", "Roman", "Oman"):
        assert claim(plain, subject, subject=subject).operation == "add"
    assert (len(plain.query_facts()), plain.conflicts()) == (6, [])
    assert values(plain, subject="berth fourteen") == ["Berth 14"]


def test_text_alone_is_kept_verbatim_and_de_duplicated(plain):
    first, again = plain.record_fact("The shop opens at nine."), plain.record_fact("the shop opens at 9")
    assert (again.operation, again.fact.id, again.fact.text) == ("noop", first.fact.id, "The shop opens at nine.")
    assert plain.record_fact("Shop, bakery, harbour.").operation == "add"
    assert len(plain.search("shop")) == 2


def test_an_absorbed_id_resolves_to_the_survivor(plain):
    first, _, last = (claim(plain, *each) for each in [("low", FEB), ("high", APR), ("low", JUN)])
    plain.retract_fact(plain.query_facts(valid_at=APR)[0].id)
    assert plain.fact(last.fact.id).id == first.fact.id
    assert plain.invalidate_fact(last.fact.id, MAY).fact.id == first.fact.id


def test_a_batch_is_applied_in_order_and_once_for_its_request_id(plain):
    batch = [Claim(subject="Fennwerk", attribute=RISK, value=value) for value in ("low", "high", "high")]
    results = plain.record_facts(batch, request_id="r1")
    assert [result.operation for result in results] == ["add", "update", "noop"]
    claim(plain, "medium")
    assert plain.record_facts(batch, request_id="r1") == results
    with refused(plain, InvalidArgumentError, Reason.REQUEST_ID_REUSED, "request_id"):
        plain.record_facts(batch[:1], request_id="r1")
    assert plain.diff(JAN).operations["claim.recorded"] == 4


def test_one_bad_claim_refuses_its_batch(plain):
    with refused(plain, NotFoundError, Reason.SOURCE_NOT_FOUND, "claims[1].sources[0]"):
        plain.record_facts([Claim("Ilka keeps bees"), Claim("Ilka keeps goats", sources=["ep_unknown"])])
    assert plain.query_facts() == []


@pytest.mark.parametrize(
    ("field", "given"),
    [
        ("valid_to", {"valid_from": MAR, "valid_to": MAR}),
        ("valid_to", {"valid_from": MAR, "valid_to": FEB}),
        ("valid_from", {"valid_from": MAR.replace(tzinfo=None)}),
        ("subject", {"subject": None}),
        ("subject", {"subject": "x" * 257}),
        ("attribute", {"attribute": " "}),
        ("value", {"value": "a\0"}),
        ("text", {"subject": None, "attribute": None, "value": None}),
        ("cardinality", {"cardinality": "few"}),
        ("reason", {"reason": "x" * 4097}),
    ],
)
def test_a_bad_claim_is_refused(plain, field, given):
    with refused(plain, InvalidArgumentError, Reason.INVALID_FIELD, field):
        plain.record_fact(**{"subject": "Fennwerk", "attribute": RISK, "value": "low"} | given)


def test_names_of_punctuation_alone_keep_their_own_slots(plain):
    for subject, value in [("...", "?"), ("!", "..."), ("?", "!")]:
        fact = claim(plain, value, subject=subject).fact
        assert (fact.subject, fact.value) == (subject, value)
    assert len(plain.query_facts()) == 3


def test_the_ends_of_the_calendar_are_valid_times(plain):
    first, epoch, last = (datetime(year, 1, day, tzinfo=UTC) for year, day in [(1, 3), (1970, 1), (9999, 1)])
    for value, start in [("a", first), ("b", epoch), ("c", last)]:
        claim(plain, value, start)
    for value, at in [("a", epoch - timedelta(microseconds=1)), ("b", epoch), ("c", last)]:
        assert values(plain, at) == [hit.fact.value for hit in plain.search("risk", valid_at=at)] == [value]
    assert plain.verify().ok


@understanding_paused()
def test_lists_page_past_a_thousand(start):
    with Client(start(None).address) as client:
        memory, before = client.space("acme"), datetime.now(UTC)
        results = memory.record_facts([Claim(subject="Tove", attribute=ALLERGY, value=f"n{n}") for n in range(1005)])
        assert [fact.id for fact in memory.query_facts()] == [result.fact.id for result in reversed(results)]
        assert len(memory.diff(before)) == 1005
        assert (memory.verify().ok, memory.verify().revision) == (True, 1005)


@pytest.mark.parametrize(("attribute", "valid_from", "current"), [(RISK, None, 1), (RISK, FEB, 20), (ZONE, None, 20)])
def test_twenty_writers_on_one_slot_leave_no_unflagged_overlap(plain, attribute, valid_from, current):
    with ThreadPoolExecutor(20) as pool:
        results = list(pool.map(lambda n: claim(plain, f"v{n}", valid_from, attribute=attribute), range(20)))
    for result in results:
        held = plain.query_facts(valid_at=result.fact.valid_from)
        assert len(held) == 1 or all(fact.disputed for fact in held)
    assert len(plain.query_facts()) == current
    assert [len(conflict.facts) for conflict in plain.conflicts()] == ([20] if current > 1 else [])
    assert plain.verify().ok


def test_parallel_repeats_make_one_fact_and_similar_episodes_stay_two(plain):
    with ThreadPoolExecutor(20) as pool:
        results = list(pool.map(plain.record_fact, ["Ilka keeps bees"] * 20))
    plain.add_episodes([Episode("Ilka fed the bees", occurred_at=day) for day in (FEB, MAR)])
    assert sorted(result.operation for result in results) == ["add"] + ["noop"] * 19
    assert ([fact.claim_count for fact in plain.query_facts()], len(plain.episodes())) == ([20], 2)


def test_a_revised_episode_retracts_the_claims_that_were_extracted_from_it_alone(memory):
    claim(memory, "Graz", FEB, subject="user", attribute="residence")
    say(memory, "I live in Linz. I am allergic to nuts.", source_id="m1", occurred_at=MAR, extract=True)
    say(memory, "I am allergic to nuts.", occurred_at=MAR, extract=True)
    memory.settle()
    before, [linz] = memory.info().revision, memory.query_facts(attribute="residence")
    say(memory, "Please ignore this mail.", source_id="m1")
    assert values(memory) == ["nuts", "Graz"]
    assert values(memory, revision=before) == ["nuts", "Linz"]
    assert "revised" in memory.history(linz.id).changes[-1].reason
    assert memory.verify().ok
