"""Sentences read as statements."""

import random
from datetime import UTC, date, datetime

import pytest
from tests.understanding.pairs import NOW, outcome, pairs

from everwhen.understanding.rules.statements import OWNER, Statement, read_statement


def read(text: str, speaker: str = "") -> Statement:
    statement = read_statement(text, NOW, speaker)
    assert statement is not None
    return statement


@pytest.mark.parametrize(
    ("text", "triple"),
    [
        ("Tove lives in Graz.", ("Tove", "residence", "Graz")),
        ("Tove ist nach Linz gezogen.", ("Tove", "residence", "Linz")),
        ("Vivo en Palma.", (OWNER, "residence", "Palma")),
        ("林岚住在成都。", ("林岚", "residence", "成都")),
        ("The hourly rate is 110 euros.", (OWNER, "hourly rate", "110 euros")),
        ("Bob has taken over the budget.", ("budget", "manager", "Bob")),
        ("Pau Serra is the CEO of Marea.", ("Marea", "CEO", "Pau Serra")),
        ("The shop opens at eleven on Sundays.", ("shop", "opening time on Sundays", "eleven")),
        ("Revenue in 2024 was 2 million euros.", (OWNER, "revenue in 2024", "2 million euros")),
        ("Ilka's email is no-reply@now.example.", ("Ilka", "email", "no-reply@now.example")),
    ],
)
def test_triples(text: str, triple: tuple[str, str, str]) -> None:
    statement = read(text)
    assert (statement.subject, statement.attribute, statement.value) == triple
    assert not statement.frame
    assert not statement.negated


def test_a_frame_has_no_subject_or_attribute() -> None:
    statement = read("Ilka owes Oren 50 euros.")
    assert statement.frame
    assert (statement.subject, statement.attribute, statement.value) == ("", "", "50 euros")


def test_a_value_that_is_said_to_join_another_leaves_it_alone() -> None:
    assert outcome("Oren works at Fennwerk.", "Oren also works at Marea.") == "coexist"


@pytest.mark.parametrize(
    ("text", "alone", "start"),
    [
        ("I've lived in Graz since March.", "Tove has lived in Graz since March 2026", date(2026, 3, 1)),
        ("I moved to Linz last week.", "Tove moved to Linz in June 2026", date(2026, 6, 8)),
        ("Seit März wohne ich in Linz.", "Seit März 2026 wohnt Tove in Linz", date(2026, 3, 1)),
        ("Vivo en Lugo desde marzo.", "Tove vive en Lugo desde marzo de 2026", date(2026, 3, 1)),
        ("我上周搬到了杭州。", "Tove2026年6月搬到了杭州", date(2026, 6, 8)),
    ],
)
def test_speaker_and_start(text: str, alone: str, start: date) -> None:
    statement = read(text, "Tove")
    assert (statement.subject, statement.attribute, statement.text) == ("Tove", "residence", alone)
    assert statement.valid_from is not None
    assert statement.valid_from.date() == start
    assert statement.lasting


def test_until_ends_a_state_unless_it_is_the_value() -> None:
    assert read("The price is 10 euros until July.").valid_to == datetime(2026, 8, 1, tzinfo=UTC)
    assert read("The offer is valid until July.").valid_to is None


@pytest.mark.parametrize(
    "text",
    [
        *("", " ", "Does Tove live in Graz?", "Tove used to live in Linz.", "Tove might move to Linz."),
        *("If Tove lives in Graz, call her.", "Tove sold a van.", "Tove lives in Graz and works in Linz."),
        *("Tove lives in Graz. Oren lives in Linz.", "Tove will nach Linz ziehen.", "林岚可能搬到杭州。"),
        *("Luca vive a Roma.", "Luca paga 30 euro al mese.", "Le loyer est de 800 euros.", "De huur is 800 euro."),
        *("Ana vive no Porto.", "La palestra apre alle 9.", "田中さんは東京に住んでいます。"),
        "Tove lives in " + "Graz " * 100,
    ],
)
def test_no_statement(text: str) -> None:
    assert read_statement(text, NOW) is None


@pytest.mark.parametrize(
    "text", ["I love it.", "I'm tired.", "That is amazing!", "Sounds like a plan.", "Their name is Luna."]
)
def test_small_talk_does_not_last(text: str) -> None:
    statement = read_statement(text, NOW, "Tove")
    assert statement is None or not statement.lasting


def test_spliced_sentences_never_raise() -> None:
    chance = random.Random(0)
    texts = [pair[side] for pair in pairs("*.jsonl") for side in ("older", "newer")]
    for _ in range(5000):
        first, second = chance.sample(texts, 2)
        text = first[: chance.randrange(len(first))] + second[chance.randrange(len(second)) :]
        statement = read_statement(text, NOW.replace(tzinfo=None), r"\1 {x}")
        assert statement is None or statement.frame or (statement.subject and statement.attribute and statement.value)
