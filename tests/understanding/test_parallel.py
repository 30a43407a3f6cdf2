"""Slots and the comparison together, on sentences that are built alike."""

import json
from collections import Counter
from itertools import permutations
from pathlib import Path

import pytest
from tests.understanding.slot_rules import outcome

from everwhen.understanding.rules.comparison import Relation, compare

FOLDER = Path(__file__).with_name("statement_pairs") / "across"
OUTCOMES = {Relation.NONE: "coexist", Relation.SAME: "same", Relation.REPLACES: "replace", Relation.DOUBT: "conflict"}


def verdict(older: str, newer: str) -> str:
    in_slot = outcome(older, newer)
    return OUTCOMES[compare(older, newer)] if in_slot == "coexist" else in_slot


@pytest.mark.parametrize(("files", "caught", "replaced"), [("batch-*", 0.9, 0.65), ("blind", 0.6, 0.3)])
def test_pairs(files: str, caught: float, replaced: float) -> None:
    lines = [line for path in FOLDER.glob(f"{files}.jsonl") for line in path.read_text("utf-8").splitlines()]
    pairs = [json.loads(line) for line in lines]
    wanted = Counter(pair["outcome"] for pair in pairs)
    got = Counter((pair["outcome"], verdict(pair["older"], pair["newer"])) for pair in pairs)
    assert got["coexist", "replace"] == got["coexist", "same"] == 0
    assert got["replace", "replace"] >= replaced * wanted["replace"]
    assert got["replace", "replace"] + got["replace", "conflict"] >= caught * wanted["replace"]
    # The compatible pairs of the batches are picked to look like changes.
    assert got["coexist", "conflict"] + got["same", "conflict"] <= 0.16 * (wanted["coexist"] + wanted["same"])


def test_what_only_looks_like_a_change_loses_nothing() -> None:
    lines = (FOLDER.parent / "compatible/batch-1.jsonl").read_text("utf-8").splitlines()
    pairs = [(pair["older"], pair["newer"]) for pair in map(json.loads, lines)]
    assert [pair for pair in pairs if verdict(*pair) in ("replace", "same")] == []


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
    assert [pair for pair in permutations(store, 2) if verdict(*pair) != "coexist"] == []


@pytest.mark.parametrize(
    "fact", ["Kunde # hat das Budget auf #00 Euro erhöht", "El cliente # ha subido el presupuesto a #00 euros"]
)
def test_each_customer_changes_a_budget_of_its_own(fact: str) -> None:
    assert verdict(fact.replace("#", "17"), fact.replace("#", "18")) == "coexist"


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
    assert [pair for pair in permutations(store, 2) if verdict(*pair) != "coexist"] == []
