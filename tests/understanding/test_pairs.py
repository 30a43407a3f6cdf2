"""What the rules of memory make of two statements: their slots, and the comparison of their wordings."""

from collections import Counter
from itertools import permutations

import pytest
from tests.understanding.pairs import outcome, pairs


def test_no_compatible_pair_loses_a_side() -> None:
    compatible = [(pair["older"], pair["newer"]) for pair in pairs("**/*.jsonl") if pair["outcome"] == "coexist"]
    assert [pair for pair in compatible if outcome(*pair) == "replace"] == []
    # The first two give one amount in two units. A subject's key sets its article aside.
    assert {older for older, newer in compatible if outcome(older, newer) == "same"} <= {
        "The job requires at least 3 years.",
        "路上需要2小时。",
        "El dentista vive en Lugo.",
    }


def test_no_change_is_merged() -> None:
    changes = [(pair["older"], pair["newer"]) for pair in pairs("**/*.jsonl") if pair["outcome"] == "replace"]
    assert [pair for pair in changes if outcome(*pair) == "same"] == []


def test_tidy_facts_are_all_right() -> None:
    tidy = pairs("fact-pairs.jsonl")
    assert [pair for pair in tidy if outcome(pair["older"], pair["newer"]) != pair["outcome"]] == []


def counts(found: list[dict[str, str]]) -> tuple[Counter[str], Counter[tuple[str, str]]]:
    got = Counter((pair["outcome"], outcome(pair["older"], pair["newer"])) for pair in found)
    return Counter(pair["outcome"] for pair in found), got


@pytest.mark.parametrize("language", ["en", "de", "es", "zh"])
def test_plain_sentences_meet_the_bars_in_each_language(language: str) -> None:
    wanted, got = counts([pair for pair in pairs("*.jsonl") if pair["language"] == language])
    assert got["replace", "replace"] >= 0.75 * wanted["replace"]
    assert got["replace", "replace"] + got["replace", "conflict"] >= 0.9 * wanted["replace"]
    assert got["coexist", "conflict"] + got["same", "conflict"] <= 0.1 * (wanted["coexist"] + wanted["same"])
    assert got["same", "same"] == wanted["same"]


@pytest.mark.parametrize(("folder", "replaced"), [("across", 0.59), ("free", 0.18), ("reworded", 0.36)])
def test_what_the_rules_alone_catch_in_freer_wording(folder: str, replaced: float) -> None:
    wanted, got = counts(pairs(f"{folder}/*.jsonl"))
    assert got["replace", "replace"] >= replaced * wanted["replace"]
    assert got["coexist", "conflict"] + got["same", "conflict"] <= 0.1 * (wanted["coexist"] + wanted["same"])


@pytest.mark.parametrize(
    "facts",
    [
        "Customer #'s limit is #00 euros|Customer # is in tier #|Customer # has # licences"
        "|Customer # now uses version #|Customer #'s contract ends on # May"
        "|Customer # has raised the budget to #0 euros",
        "Das Limit von Kunde # beträgt #00 Euro|Kunde # ist in Stufe #|Kunde # hat # Lizenzen"
        "|Kunde # nutzt jetzt Version #|Der Vertrag von Kunde # endet am #. Mai",
        "El límite del cliente # es de #00 euros|El cliente # está en el nivel #|El cliente # tiene # licencias"
        "|El cliente # ahora usa la versión #|El contrato del cliente # vence el # de mayo",
        "客户#的额度是#00元|客户#有#个许可证|客户#的合同5月#日到期|客户#现在用版本#|客户#的预算提高到#0元",
    ],
)
def test_look_alike_customers_leave_each_other_alone(facts: str) -> None:
    store = [fact.replace("#", number) for number in ("7", "17", "18") for fact in facts.split("|")]
    assert [pair for pair in permutations(store, 2) if outcome(*pair) != "coexist"] == []


@pytest.mark.parametrize(
    "fact", ["Kunde # hat das Budget auf #00 Euro erhöht", "El cliente # ha subido el presupuesto a #00 euros"]
)
def test_each_customer_changes_a_budget_of_its_own(fact: str) -> None:
    assert outcome(fact.replace("#", "17"), fact.replace("#", "18")) == "coexist"


@pytest.mark.parametrize(
    "facts",
    [
        "drives a Kia|sits on the parish council|takes the train to work|has a dentist appointment on 9 June"
        "|now works at Marea|is in year 4|prefers aisle seats|prefers short answers|sleeps in the attic|has short hair"
        "|is now learning Greek|works the early shift|has asthma|uses Vim|drinks two coffees a day",
        "fährt einen Passat|schläft im Keller|studiert jetzt Informatik|spielt jetzt in der Bezirksliga|hat kurze Haare"
        "|arbeitet in der Spätschicht|hat einen unbefristeten Vertrag|hat Schuhgröße 38|hat Pflegegrad 2",
        "conduce un Seat|duerme en el sofá|ahora juega de defensa|va al trabajo en metro|usa la talla 40"
        "|tiene contrato temporal|tiene el plan básico|padece asma",
        "上夜班|穿38码的鞋|坐公交上班|现在开一辆特斯拉|留短发|有高血压|每天跑5公里|使用深色模式",
    ],
)
def test_facts_of_one_person_leave_each_other_alone(facts: str) -> None:
    name = "Noa " if " " in facts else "何静"
    store = [name + fact for fact in facts.split("|")]
    assert [pair for pair in permutations(store, 2) if outcome(*pair) != "coexist"] == []
