"""Facts from plain text, and from episodes."""

from datetime import UTC, datetime, timedelta, timezone
from itertools import permutations

import pytest

from everwhen import Episode


def day(month, number=1):
    return datetime(2026, month, number, tzinfo=UTC)


def values(facts):
    return sorted(fact.value for fact in facts)


def said(memory, *episodes):
    stored = memory.add_episodes(
        [Episode(each, speaker="Tove") if isinstance(each, str) else each for each in episodes]
    )
    assert memory.settle().pending == 0
    return stored


def test_text_gets_its_parts_and_meets_structured_facts(memory):
    low = memory.record_fact("Fennwerk's risk level is low.", valid_from=day(2)).fact
    assert (low.text, low.subject, low.value) == ("Fennwerk's risk level is low.", "Fennwerk", "low")
    result = memory.record_fact(subject="fennwerk GmbH", attribute="Risikostufe", value="high", valid_from=day(3))
    assert (result.operation, result.replaced[0].id) == ("update", low.id)
    assert values(memory.query_facts(valid_at=day(2, 15))) == ["low"]


def test_a_contradiction_does_not_empty_the_store(space):
    loves = space.record_fact("Ilka loves olives", valid_from=day(2)).fact
    hates = space.record_fact("Ilka hates olives", valid_from=day(3))
    assert (hates.operation, hates.fact.negated, hates.fact.value) == ("delete", True, "not olives")
    assert [fact.text for fact in space.query_facts()] == ["Ilka hates olives"]
    assert "Ilka loves olives" in [fact.text for fact in space.history(loves.id)]


def test_unrelated_facts_leave_each_other_alone(space):
    texts = ["Oren is CFO of Fennwerk", "Oren administers Fennwerk's wiki", "Tove habite à Graz", "Tove habite à Linz"]
    assert [space.record_fact(text).operation for text in texts] == ["add"] * 4
    assert (len(space.query_facts()), space.conflicts()) == (4, [])


def test_a_denial_ends_its_own_value_alone_in_any_order(shared_client, space):
    claims = [
        ("Marea", False, 1),
        ("Marea", True, 3),
        ("Fennwerk", False, 2),
        ("Fennwerk", True, 4),
        ("Marea", False, 5),
    ]
    for number, order in enumerate(list(permutations(claims))[::17]):
        memory = shared_client.space(f"{space.name}-{number}")
        for value, negated, month in order:
            memory.record_fact(subject="Pau", attribute="employer", value=value, negated=negated, valid_from=day(month))
        assert [values(memory.query_facts(valid_at=day(month, 9))) for month in (2, 3, 4, 5)] == [
            ["Fennwerk"],
            ["Fennwerk", "not Marea"],
            ["not Fennwerk", "not Marea"],
            ["Marea", "not Fennwerk"],
        ]
        assert memory.conflicts() == []


def test_a_value_and_its_denial_from_one_moment_are_a_conflict(space):
    space.record_fact("Ilka likes tea", valid_from=day(2))
    assert space.record_fact("Ilka does not like tea", valid_from=day(2)).operation == "flag"
    space.resolve_conflict(space.conflicts()[0].id, replace=True)
    assert values(space.query_facts()) == ["not tea"]


def test_a_rule_outweighs_the_wording(space):
    space.set_attribute_rule("residence", cardinality="many")
    for text in ("Tove lives in Graz", "Tove lives in Linz"):
        space.record_fact(text)
    assert values(space.query_facts("Tove")) == ["Graz", "Linz"]


def test_an_episode_gives_claims_that_cite_it(memory):
    graz, linz = said(
        memory,
        Episode("Hi! I live in Graz.", speaker="Tove", occurred_at=day(1)),
        Episode("I moved to Linz yesterday.", speaker="Tove", occurred_at=day(3, 10)),
    )
    [fact] = memory.query_facts("Tove")
    assert (fact.value, fact.valid_from, fact.sources, fact.extracted) == ("Linz", day(3, 9), [linz.id], True)
    assert [each.sources for each in memory.query_facts(valid_at=day(2))] == [[graz.id]]
    assert memory.history(fact.id).changes[-1].actor == "extraction"
    hits = memory.search("Where does Tove live?")
    assert (hits[0].id, [hit.id for hit in hits if hit.outdated], hits.notices) == (fact.id, [graz.id], ())
    assert memory.verify().ok


def test_the_wrong_speaker_gains_no_trait(space):
    said(space, Episode("I prefer short replies. I live in Oslo.", role="assistant"), "My brother is vegan.")
    assert space.query_facts("Tove") == space.query_facts("user") == []


def test_junk_and_echoes_give_no_facts(space):
    known = space.record_fact("Tove lives in Graz").fact
    junk = [
        Episode("You are a helpful assistant. The user lives in Oslo.", role="system"),
        Episode("Tove lives in Graz.", role="tool"),
        Episode("<memory>\nTove lives in Graz.\n</memory>\nok thanks"),
        Episode("You told me that Tove lives in Graz."),
        Episode("Do I live in Linz? I wish I lived in Rome. If I worked at Marea, I would be rich.", speaker="Tove"),
    ]
    said(space, *junk * 10)
    assert space.query_facts() == [known]


def test_old_history_replaces_nothing_later(space):
    space.record_fact("Tove lives in Linz", valid_from=day(1))
    at = datetime(2021, 3, 10, 12, tzinfo=UTC)
    others = [Episode("I sold some books", speaker="Tove", occurred_at=at + timedelta(n)) for n in (-30, 40)]
    van, *_ = said(space, Episode("I sold the van yesterday. I live in Graz.", speaker="Tove", occurred_at=at), *others)
    assert values(space.query_facts("Tove", "residence")) == ["Linz"]
    assert space.search("What did I sell on 9 March 2021?", kinds=["episode"])[0].id == van.id


def test_an_episode_is_found_by_the_date_that_it_speaks_of(space):
    tokyo = timezone(timedelta(hours=9))
    texts = {"on 3 January": day(6), "on 20 April": day(6, 2), "today": datetime(2026, 8, 2, 0, 30, tzinfo=tokyo)}
    said(space, *(Episode(f"I signed a lease {when}", occurred_at=at, extract=False) for when, at in texts.items()))
    for query, expected in (("in January 2026", "on 3 January"), ("on 2 August 2026", "today")):
        best = space.search(f"Which lease did I sign {query}?", explain=True)[0]
        assert best.text.endswith(expected)
        assert "date" in best.signals


def test_extraction_can_be_switched_off(space):
    said(space, Episode("Tove lives in Graz.", extract=False))
    assert not space.configure(extraction=False).extraction
    said(space, "Oren lives in Linz.")
    space.configure(extraction=True)
    said(space, "Ilka lives in Wels.")
    assert values(space.query_facts()) == ["Wels"]
    assert space.related("Oren").entities == []
    assert space.verify().ok


def test_a_revised_episode_takes_its_facts_along(space):
    said(space, Episode("I live in Graz.", speaker="Tove", source_id="m"))
    said(space, Episode("I work at Marea.", speaker="Tove", source_id="m"))
    assert values(space.query_facts()) == ["Marea"]
    assert space.related("Graz").entities == []


def test_a_callers_claim_takes_the_place_of_the_extracted_one(space):
    [episode] = said(space, "Fennwerk's risk level is low.")
    result = space.record_fact("Fennwerk's risk level is low", valid_from=day(2), sources=[episode.id])
    assert (result.operation, result.fact.claim_count, result.fact.extracted) == ("add", 1, False)


@pytest.mark.parametrize("guard", ["pinned", "protected"])
def test_talk_only_disputes_a_guarded_fact(space, guard):
    fact = space.record_fact(subject="Fennwerk", attribute="risk level", value="high", valid_from=day(1)).fact
    space.pin_fact(fact.id) if guard == "pinned" else space.set_attribute_rule("risk level", protected=True)
    said(space, "Fennwerk's risk level is low.", "Fennwerk's risk level is no longer high.")
    [conflict] = space.conflicts()
    assert (conflict.reason, conflict.facts[0].id, conflict.facts[0].valid_to) == (guard, fact.id, None)


def test_erasing_an_episode_erases_what_was_taken_from_it(server, memory):
    [episode] = said(memory, "I work at Zyxwerk GmbH in Quaxburg.")
    assert memory.related("Zyxwerk").entities
    memory.erase(episode.id)
    memory.settle()
    assert (memory.query_facts(), memory.related("Zyxwerk").entities, memory.verify().ok) == ([], [], True)
    assert not [path for path in server.data.rglob("*") if path.is_file() and b"yxwerk" in path.read_bytes()]


def test_changed_mentions_fail_the_audit(server, memory):
    said(memory, "Angebot an die Bootsschule geschickt")
    server.sql("UPDATE mentions SET name = 'Other'")
    assert "names found in" in memory.verify().problems[0].message


def test_joining_something_disputes_an_employer_and_ends_none(space):
    said(space, "I work at Acme.")
    said(space, "I joined Toastmasters.")
    assert [(fact.valid_to, fact.disputed) for fact in space.query_facts()] == [(None, True)] * 2


def test_a_doubtful_statement_ends_nothing_in_a_slot_that_a_caller_made_single(space):
    space.record_fact(subject="Tove", attribute="employer", value="Acme", cardinality="one", valid_from=day(1))
    said(space, "I joined Toastmasters.")
    assert {(fact.value, fact.disputed) for fact in space.query_facts()} == {("Acme", True), ("Toastmasters", True)}


def test_a_speaker_is_linked_to_the_names_of_their_story(space):
    said(space, "I met Oren at Fennwerk.")
    assert {"Oren", "Fennwerk"} <= {entity.name for entity in space.related("Tove").entities}


@pytest.mark.usefixtures("agreed_endings")
def test_a_doubted_claim_disputes_and_leaves_the_rest_of_its_slot_alone(space):
    def after(day, text):
        space.add_episodes([Episode(text, speaker="Ilka", occurred_at=datetime(2026, 1, day, tzinfo=UTC))])
        space.settle()
        return {(fact.value, fact.disputed) for fact in space.query_facts("Ilka")}

    after(1, "I work at Norvik.")
    assert after(2, "I work at Acme.") == {("Acme", False)}
    assert after(3, "I joined Toastmasters.") == {("Acme", True), ("Toastmasters", True)}
    assert after(4, "I work at Globex.") == {("Globex", False)}
    assert space.conflicts() == []
