"""Sentences that are read by their words, in whatever order."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from everwhen.understanding.rules.statements import gist_statement, read_statement
from everwhen.understanding.rules.talk import extract

NOW = datetime(2025, 3, 3, tzinfo=UTC)
ACME, ILKA, HERE = "Acme Freight", "Ilka Brandvold", "14 Alder Lane, Leeds"


def slots(found):
    return [(each.subject, each.attribute, each.value) for each in found if each]


@pytest.mark.parametrize(
    ("attribute", "value", "sentence"),
    [
        ("risk level", "high", "{c} falls in the {v} risk category."),
        ("risk level", "high", "We raised the AML rating of {c} from low to {v}."),
        ("risk level", "low", "The MLRO agreed, so {c} now counts as a {v}-risk client."),
        ("risk level", "low", "Risk-wise, {c} is sitting at {v} these days."),
        ("owner", ILKA, "{v} has bought {c}."),
        ("owner", ILKA, "{c} was acquired by {v}."),
        ("owner", ILKA, "{c} is under the ownership of {v}."),
        ("owner", ILKA, "{c} has {v} as its owner."),
        ("address", HERE, "{c} now trades from {v}."),
        ("address", HERE, "I rang {c}, and they confirmed their address is {v}."),
        ("registered address", HERE, "{c} has its registered office at {v}."),
    ],
)
def test_the_order_of_the_words_does_not_matter(attribute, value, sentence):
    text = sentence.format(c=ACME, v=value)
    assert slots(extract(text, NOW, "Tove")) == [(ACME, attribute, value)]
    assert slots([read_statement(text, NOW)]) == [(ACME, attribute, value)]


@pytest.mark.parametrize(
    ("attribute", "value", "sentence"),
    [
        ("risk level", "high", "The risk tier in which {c} now sits is {v}."),
        ("risk level", "high", "The live KYC record shows {c} with a risk level of {v}."),
        ("risk level", "low", "{c} has become a {v}-risk account."),
        ("owner", ILKA, "It is {v} who owns {c}."),
        ("owner", ILKA, "Every share in {c} is in the hands of {v}."),
        ("address", HERE, "{v} has become the official address of {c}."),
        ("address", HERE, "{c} conducts its business from {v}."),
    ],
)
def test_a_sentence_of_the_plainest_words_needs_no_known_shape(attribute, value, sentence):
    text = sentence.format(c=ACME, v=value)
    assert slots([read_statement(text, NOW)]) == [(ACME, attribute, value)]
    assert slots(extract(text, NOW)) == [(ACME, attribute, value)]


@pytest.mark.parametrize(
    "sentence",
    [
        f"{ACME} was high risk.",
        f"{ACME} is not high risk.",
        f"{ACME} came out of the high risk band.",
        f"{ACME}'s customer is high risk.",
        f"{ACME} ships to Narnia, and it's high risk.",
        f"{ACME} is at high risk of flooding.",
        f"{ACME} is rated high risk, but that is being appealed.",
        f"For the exercise, {ACME} is high risk.",
        f"{ACME} is high risk since March.",
        f"{ACME}'s credit risk is high.",
        f"The flood risk at {ACME} is high.",
        f"{ACME}'s billing address is {HERE}.",
        f"{ILKA} is the lawyer acting for the owner of {ACME}.",
        f"{ILKA} held a call with {ACME}.",
        f"{ILKA} owns the {ACME} account.",
        f"{ILKA} checked the owner of {ACME}.",
        f"{ACME} was owned by {ILKA}.",
        f"{ACME} is owned by {ILKA} and her brother.",
        f"The owner of {ACME} is in Abu Dhabi.",
        f"{ACME} rates us high risk.",
        "Priya rated it high risk.",
        "The Kubernetes upgrade is high risk.",
        f"{ACME} is hardly low risk.",
        f"{ACME} has a high risk appetite.",
        f"{ACME}'s high risk rating has ended.",
        f"Please confirm {ACME} is low risk.",
        f"{ACME} is low risk, once the documents arrive.",
        f"I told {ACME} we moved to {HERE}.",
        f"{ACME}'s legal team moved to {HERE}.",
        f"{ILKA} sold {ACME}.",
        f"{ILKA} is a shareholder of {ACME}.",
        f"{ILKA} is an owner of {ACME}.",
        f"{ILKA} and Oren Mbeki own {ACME}.",
        f"{ILKA} is buying {ACME}.",
        f"{ILKA} bought Adobe Photoshop.",
        f"{ILKA} bought from {ACME}.",
        f"{ILKA} has an account with {ACME}.",
        f"{ACME} moved out of {HERE}.",
        f"{ACME} closed its office at {HERE}.",
        f"{ACME} opened an office at {HERE}.",
        f"{ACME}'s accountant has moved to {HERE}.",
        f"{ACME} has a high-risk customer.",
        f"{ACME} has high risk customers.",
        f"{ACME} is to be assessed for a high risk rating.",
        f"The review of {ACME} is high risk.",
        f"The archived file shows {ACME} as high risk.",
        f"{ACME} has been sold by {ILKA}.",
        f"{ILKA} has bought {ACME} and sold it on.",
        f"The records of {ACME} are held by {ILKA}.",
        f"Shares in {ACME} are held by {ILKA}.",
        f"{ILKA}'s ownership of {ACME} is over.",
        f"{ACME} has looked at {HERE}.",
        f"{ACME} traded from {HERE}.",
        f"{HERE} has been deleted as the address of {ACME}.",
        f"I met the lawyer of {ACME}, and their address is {HERE}.",
    ],
)
def test_the_past_doubts_shares_and_third_parties_are_left_alone(sentence):
    assert gist_statement(sentence, NOW, is_lenient=True) is None


def test_talk_that_names_a_value_without_asserting_it_gives_none():
    """The messages are model-written, with the rules in view."""
    messages = Path(__file__).with_name("not_asserted.txt").read_text("utf-8").splitlines()
    read = [(text, each.attribute) for text in messages for each in extract(text, NOW, "Tove") if not each.negated]
    assert [text for text, attribute in read if attribute in ("risk level", "owner", "address")] == []


@pytest.mark.parametrize(
    ("attribute", "value", "message"),
    [
        ("risk level", "high", "Could you update the risk level for {c} to {v}?"),
        ("risk level", "high", "Mark {c} as {v} risk, as agreed."),
        ("risk level", "low", "Quick update on {c} - risk level's {v}."),
        ("owner", ILKA, "Correction to my earlier note: the owner of {c} is {v}."),
        ("owner", ILKA, "The sale went through, so {v} is now the owner of {c}."),
        ("address", HERE, "I checked the address of {c}, and it's {v}."),
        ("address", HERE, "Go with {v} for {c}, that's their address."),
    ],
)
def test_orders_labels_and_answers_assert(attribute, value, message):
    assert slots(extract(message.format(c=ACME, v=value), NOW, "Tove")) == [(ACME, attribute, value)]


@pytest.mark.parametrize(
    "name", ["Overnight Freight", "Acme Overnight Freight", "Foods For You Ltd", "Switch Logistics"]
)
def test_a_name_keeps_its_ordinary_words(name):
    assert slots([gist_statement(f"{name} sits in the low risk band", NOW)]) == [(name, "risk level", "low")]


def test_only_a_callers_own_statement_may_have_an_unknown_verb():
    sentence = f"{ACME} has been earmarked as high risk."
    assert slots([read_statement(sentence, NOW)]) == [(ACME, "risk level", "high")]
    assert extract(sentence, NOW) == []


def test_a_request_to_take_note_is_no_question():
    assert slots(extract(f"Can you note that {ACME} is now low risk?", NOW)) == [(ACME, "risk level", "low")]
    assert extract(f"Can you check whether {ACME} is now low risk?", NOW) == []


def test_names_and_addresses_stay_whole():
    assert slots(extract("Mark Jones has bought New Horizons Ltd.", NOW)) == [
        ("New Horizons Ltd", "owner", "Mark Jones")
    ]
    assert slots(extract("Bank of Ireland sits in the low risk band.", NOW)) == [
        ("Bank of Ireland", "risk level", "low")
    ]
    far = "12 Baker Street, Springfield, IL 62704"
    assert slots(extract(f"{ACME} trades from {far}.", NOW)) == [(ACME, "address", far)]
