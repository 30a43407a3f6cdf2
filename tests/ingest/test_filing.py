"""A caller's freely worded sentence, and the attributes that its space knows. The judge is the real one."""

from datetime import UTC, datetime, timedelta

import pytest

from everwhen import Client

SHIP = "Solvik Trader"


def day(number):
    return datetime(2026, 3, 1, tzinfo=UTC) + timedelta(number)


@pytest.fixture
def memory(start, model):
    with Client(start(model).address) as client:
        yield (own := client.space("a"))
        assert own.verify().ok


def tell(memory, *texts, first=1):
    told = [memory.record_fact(text, valid_from=day(number)).fact for number, text in enumerate(texts, first)]
    memory.settle(follow_ups=True)
    return told


def current(memory):
    return {fact.text for fact in memory.query_facts()}


@pytest.mark.parametrize(
    ("attribute", "old", "sentence", "new"),
    [
        ("account manager", "Ida Brekke", f"Account manager for {SHIP}: Joon Park.", "Joon Park"),
        (
            "account manager",
            "Ida Brekke",
            f"Joon Park has been appointed to manage the account of {SHIP}.",
            "Joon Park",
        ),
        ("priority", "low", f"The review set the priority of {SHIP} to urgent.", "urgent"),
        ("home port", "Bergen", f"{SHIP} has made Tromsø its home port.", "Tromsø"),
        ("call sign", "LA4821", f"{SHIP} now answers to the call sign LB7730.", "LB7730"),
        ("Heimathafen", "Bergen", f"Als Heimathafen von {SHIP} wurde Kiel eingetragen.", "Kiel"),
    ],
)
def test_any_attribute_that_the_space_knows_is_read_alike(memory, attribute, old, sentence, new):
    memory.record_fact(subject=SHIP, attribute=attribute, value=old, cardinality="one", valid_from=day(0))
    [told] = tell(memory, sentence)
    [fact] = memory.query_facts(SHIP, attribute)
    assert (fact.id, fact.text, fact.value, memory.conflicts()) == (told.id, sentence, new, [])
    assert [each.value for each in memory.query_facts(SHIP, attribute, valid_at=day(0))] == [old]


def test_what_only_looks_alike_ends_nothing(memory):
    held = memory.record_fact(subject=SHIP, attribute="home port", value="Bergen", cardinality="one", valid_from=day(0))
    others = [
        f"{SHIP} called at Tromsø for repairs.",
        f"{SHIP} will make Kiel its home port.",
        f"Is Hull the home port of {SHIP}?",
        f"{SHIP} was built in Gdansk.",
        "Nordkap Star has made Oslo its home port.",
    ]
    tell(memory, *others)
    assert current(memory) == {held.fact.text, *others}


def test_a_rule_makes_an_attribute_known_and_a_filing_can_be_undone(memory):
    memory.set_attribute_rule("review cycle", cardinality="one")
    older, newer = f"Review cycle for {SHIP}: monthly.", f"{SHIP} is on a quarterly review cycle."
    tell(memory, older)
    tell(memory, newer, first=2)
    [fact] = memory.query_facts()
    assert (fact.attribute, fact.value) == ("review cycle", "quarterly")
    memory.undo([each for each in memory.history(fact.id).changes if each.operation == "claim.filed"][-1].id, "no")
    memory.settle(follow_ups=True)
    assert current(memory) == {older, newer}
    memory.erase(fact.id, reason="asked")
    assert "quarterly" not in b"".join(memory.export()).decode()


def test_a_pinned_fact_is_only_disputed_and_a_protected_attribute_takes_nothing(memory):
    memory.set_attribute_rule("call sign", cardinality="one", protected=True)
    for attribute, value in (("home port", "Bergen"), ("call sign", "LA4821")):
        held = memory.record_fact(subject=SHIP, attribute=attribute, value=value, cardinality="one", valid_from=day(0))
    memory.pin_fact(memory.query_facts(SHIP, "home port")[0].id)
    tell(memory, f"{SHIP} has made Tromsø its home port.", f"{SHIP} now answers to the call sign LB7730.")
    assert {fact.value for fact in memory.query_facts(SHIP, "home port")} == {"Bergen", "Tromsø"}
    assert [fact.id for fact in memory.query_facts(SHIP, "call sign")] == [held.fact.id]
