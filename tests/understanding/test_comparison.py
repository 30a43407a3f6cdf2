"""Text facts compared without a slot."""

import random
from itertools import permutations

import pytest
from tests.understanding.pairs import outcome, pairs

from everwhen.memory.relations import Relation
from everwhen.understanding.rules.comparison import compare


def test_no_compatible_pair_loses_a_side() -> None:
    compatible = [(pair["older"], pair["newer"]) for pair in pairs("**/*.jsonl") if pair["outcome"] == "coexist"]
    both_ways = compatible + [pair[::-1] for pair in compatible]
    assert [pair for pair in both_ways if compare(*pair) in (Relation.SAME, Relation.REPLACES)] == []


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("Ida chairs the board", "Ida stepped down as chair of the board"),
        ("Ida chairs the board", "Ruben has replaced Ida as chair of the board"),
        ("The application is pending", "The application was approved"),
        ("The printer is broken", "The printer was repaired"),
        ("Ida weighs 61 kilos", "Ida is down to 58 kilos"),
        ("The rent is 900 euros", "The rent increased from 900 to 950 euros"),
        ("Die Miete beträgt 900 Euro", "Die Miete ist auf 950 Euro gestiegen"),
        ("Ida is in year 4", "Ida is in year 5"),
        ("Ida works the early shift", "Ida works the late shift"),
        ("Berta usa la talla 40", "Berta usa la talla 38"),
        ("朵朵上三年级", "朵朵上四年级"),
        ("The newsletter goes out weekly", "The newsletter goes out monthly"),
        ("Der Bericht kommt wöchentlich", "Der Bericht kommt monatlich"),
        ("The key is kept under the pot", "The key is kept in the lockbox"),
        ("Das Paket ist unterwegs", "Das Paket wurde zugestellt"),
        ("Dr. Okafor is accepting new patients", "Dr. Okafor has stopped accepting new patients"),
        ("Ida is happy with the service", "Ida is unhappy with the service"),
    ],
)
def test_an_announced_change_replaces(older: str, newer: str) -> None:
    assert compare(older, newer) is Relation.REPLACES


@pytest.mark.parametrize(
    "wordings",
    [
        "The shop opens at nine|The shop opens at 9 am|At nine o'clock the shop opens|The shop opens at 9:00"
        "|At 9 a.m., the shop opens.|The shop now opens at nine",
        "The library closes at 6 pm on Fridays|On Fridays the library closes at 18:00",
        "Der Laden öffnet um neun|Um 9 Uhr öffnet der Laden|Der Laden öffnet um 9:00 Uhr",
        "La tienda abre a las nueve|A las 9:00 abre la tienda|La tienda abre a las nueve de la mañana",
        "书店早上九点开门|书店9:00开门|书店9点钟开门",
    ],
)
def test_wordings_of_one_statement(wordings: str) -> None:
    assert [pair for pair in permutations(wordings.split("|"), 2) if compare(*pair) is not Relation.SAME] == []


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("Ivo knits", "Ivo doesn't knit any more"),
        ("I have a passport", "I have no passport"),
        ("The project is called Heron", "The project was renamed from Heron to Kite"),
        ("Bram drinks coffee", "Bram now drinks tea instead of coffee"),
        ("Svea trinkt Kaffee", "Svea trinkt keinen Kaffee mehr"),
        ("Usamos Trello", "Hemos cambiado de Trello a Asana"),
        ("我们团队用钉钉", "我们团队从钉钉换成了飞书"),
    ],
)
def test_explicit_changes_replace(older: str, newer: str) -> None:
    assert compare(older, newer) is Relation.REPLACES


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("The shop opens at nine", "The shop opens at 9 pm"),
        ("The shop opens at nine", "The shop opened at nine"),
        ("The shop opens at nine", "The shop may open at nine"),
        ("The shop opens at nine", "The shop opens before nine"),
        ("The shop opens at nine", "Tove's shop opens at nine"),
        ("I ran 5 km today", "Today I ran 5 km"),
        ("She eats fish", "She doesn't eat fish"),
        ("Tove went to the gym", "Tove didn't go to the gym"),
        ("Tove always cycles", "Tove doesn't always cycle"),
        ("The car Tove likes is red", "The car Tove doesn't like is red"),
        ("Guests can pay by card", "Guests can pay by cheque instead of card"),
        ("Tove runs in Graz", "Tove moved from Graz to Linz"),
        ("Tove uses Slack", "Tove switched from Slack to Teams at work"),
        ("Tove uses Slack", "Tove might have switched from Slack to Teams"),
        ("Ulla zahlt das Geld", "Ulla zählt das Geld"),
        ("Montags bestellt Ulla für freitags", "Freitags bestellt Ulla für montags"),
        ("El dentista vive en Lugo", "La dentista vive en Lugo"),
        ("El bar cierra a las dos de la noche", "El bar cierra a las 14:00"),
        ("员工可以用现金", "员工可以不用现金"),
        ("The shop opens at nine", "Our shop opens at nine"),
        ("The rent is 900 euros", "The rent increased by 50 euros"),
        ("The rent is 900 euros", "The rent increased by up to 50 euros"),
        ("Die Miete beträgt 900 Euro", "Die Miete ist um 50 Euro gestiegen"),
        ("El alquiler es de 900 euros", "El alquiler ha subido 50 euros"),
        ("房租是900元", "房租涨了50元"),
        ("The server listens on port 80", "The server listens on port 443"),
        ("The server is on port 80", "The server is on port 443"),
        ("Year 4 is on a trip", "Year 5 is on a trip"),
        ("The gold plan is cheap", "The silver plan is cheap"),
        ("The shop has size 38", "The shop has size 40"),
        ("The plan is available monthly", "The plan is available yearly"),
        ("The daily report goes to Ida", "The weekly report goes to Ida"),
        ("Ida swims every day", "Ida swims twice a day"),
        ("Ida is in phase 2", "Ida is in phase II"),
        ("Ida cancelled the meeting on Monday", "On Monday Ida cancelled the meeting"),
        ("The stock is at 9.50", "The stock is at 9:50"),
        ("Ida has called", "Ida has not called"),
        ("Ida hat angerufen", "Ida hat nicht angerufen"),
        ("Ida cooks", "Ida is not a cook"),
        ("Ida has a key", "Ida does not have the key"),
        ("Ida visited Rome", "Ida does not visit Rome"),
        ("Ida reads Apocalypse", "Ida reads Apocalypse Now"),
        ("The data is stored in Postgres", "The data is stored in Frankfurt"),
        ("The key is kept in the garage", "The key is kept in the garage cupboard"),
        ("Das Hotel liegt am See", "Das Hotel liegt in der Altstadt"),
        ("Svea trinkt Kaffee", "Svea trinkt mehr Kaffee"),
        ("Svea trinkt Kaffee", "Svea trinkt morgens Tee statt Kaffee"),
        ("Ana es de Lugo", "Ana ha pasado de Lugo a Vigo"),
    ],
)
def test_near_misses_are_never_certain(older: str, newer: str) -> None:
    assert {compare(older, newer), compare(newer, older)} == {Relation.NONE}


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("A customer pays by cheque", "A customer does not pay by cheque"),
        ("Breo no fuma y bebe", "Breo fuma y no bebe"),
        ("La tienda vende productos perecederos", "La tienda vende productos no perecederos"),
        ("Fiete verkauft rostende Schrauben", "Fiete verkauft nicht rostende Schrauben"),
        ("许青禾喜欢辣的菜", "许青禾喜欢不辣的菜"),
        ("白露不抽烟，喝酒", "白露抽烟，不喝酒"),
    ],
)
def test_a_negation_of_one_part_ends_nothing_in_a_slot_either(older: str, newer: str) -> None:
    assert outcome(older, newer) == "coexist"


def test_neighbours_in_a_store_leave_each_other_alone() -> None:
    facts = """Oren is CFO of Fennwerk|Oren administers Fennwerk's wiki|Oren now reviews Marea's wiki|Berth 14 is free
    |Berth 15 is occupied again|Fennwerk's risk is now high|Marea's risk is low|Tove is allergic to walnuts
    |Tove is allergic to penicillin|Tove visited Rome in 2019|Tove visited Oslo in 2021|Tove lives in Graz
    |Tove's sister moved to Linz|Tove no longer drinks coffee|Tove drinks green tea|Tove's phone is broken
    |Tove works from home on Fridays|Nuria vive en Palma|La hermana de Nuria se mudó a Lugo|发票12逾期了|发票14逾期了"""
    store = [fact.strip() for fact in facts.split("|")]
    assert [pair for pair in permutations(store, 2) if compare(*pair) is not Relation.NONE] == []


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("Luca abita a Roma", "Luca non abita più a Roma"),
        ("Le magasin ouvre à 9 heures", "Le magasin ouvre à 10 heures"),
        ("Kauppa aukeaa kello 9", "Kauppa aukeaa kello 10"),
        ("店は9時に開きます", "店は10時に開きます"),
        ("The shop opens at nine", "The shop opens at ten?"),
        ("The shop opens at nine " * 20, "The shop opens at nine " * 20),
    ],
)
def test_other_languages_questions_and_long_texts(older: str, newer: str) -> None:
    assert compare(older, newer) is Relation.NONE


def test_nothing_raises() -> None:
    chance = random.Random(0)
    words = [word for pair in pairs("free/*.jsonl") for word in pair["newer"].split()]
    words += [*"\0\ud800²٣'的了不点,:-", "99:99", "1" * 300, "instead of", "from", "to", "'s", "n't"]
    for _ in range(400):
        older = " ".join(chance.choices(words, k=chance.randrange(7)))
        newer = f"{older[: chance.randrange(30)]} {chance.choice(words)}"
        assert compare(older, newer) in Relation
