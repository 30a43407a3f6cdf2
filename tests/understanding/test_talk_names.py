import json
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

from everwhen.text.keys import subject_key
from everwhen.understanding.rules.talk import find_names, name_candidates, spoken_periods

DATA = Path(__file__).parents[1] / "data"
TUESDAY = datetime(2026, 3, 10, 0, 30, tzinfo=timezone(timedelta(hours=9)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Angebot an die Bootsschule geschickt", "Bootsschule company"),
        ("angebot an die bootsschule geschickt", "bootsschule company"),
        ("Die SSL-Erneuerung hat am Montag viel Zeit gekostet.", "SSL-Erneuerung thing"),
        (
            "Frau Berger von der Fennwerk GmbH leitet Projekt Heron.",
            "Berger person|Fennwerk GmbH company|Projekt Heron project",
        ),
        ("Janas Angebot 2026-014 ist raus, Rechnung 500 Euro", "Jana person|Angebot 2026-014 thing"),
        ("Dr. Tove Berg's boat left Berth 14 on Monday.", "Tove Berg person|Berth 14 thing"),
        ("Running is fun. Nature is great in April. Thanks!", ""),
        ("I sent the offer for QX-7741 to the bakery.", "QX-7741 thing|bakery company"),
        ("Ilka works at Fennwerk and lives in Gmunden.", "Ilka person|Fennwerk company|Gmunden place"),
        ("Ask the Bank of Ireland, not https://x.example/Tove", "Bank of Ireland company"),
        ("Ana García envió la factura a Marea S.L. el lunes.", "Ana García person|Marea S.L. company"),
        (
            "林岚下周去成都出差，见了星河科技有限公司的王总。",
            "林岚 person|成都 place|星河科技有限公司 company|王总 person",
        ),
        ("我很高兴，周末去超市。", ""),
    ],
)
def test_names_and_their_types(text, expected):
    assert "|".join(f"{name.text} {name.type}" for name in find_names(text)) == expected


def test_a_name_comes_once_with_its_first_sentence():
    names = find_names("Tove kam am 3. März. Fennwerk zahlt. Oren und Tove mögen die Fennwerk AG.")
    assert [(name.text, name.type, name.sentence) for name in names] == [
        ("Tove", "person", 0),
        ("Fennwerk", "company", 1),
        ("Oren", "person", 2),
    ]


def test_a_freelancers_clients_are_named_together_with_their_people_offers_and_projects():
    turns = [json.loads(line) for line in (DATA / "freelancer.jsonl").read_text("utf-8").splitlines()]
    named = [{subject_key(name.text) for name in find_names(turn["text"])} for turn in turns if turn["role"] == "user"]
    for client, expected in json.loads((DATA / "freelancer_expected.json").read_text("utf-8")).items():
        together = set().union(*(keys for keys in named if subject_key(client) in keys))
        assert [name for names in expected.values() for name in names if subject_key(name) not in together] == []


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("what is fennwerk's risk?", "Fennwerk GmbH"),
        ("Wie hoch ist Fennwerks Risiko?", "Fennwerk"),
        ("Who shops at Trader Joe's?", "Trader Joe's"),
        ("status of angebot 2026-014", "Angebot 2026-014"),
        ("who knows C++?", "C++"),
        ("Where is the Bank of Ireland?", "Bank of Ireland"),
        ("林岚在哪里工作", "林岚"),
    ],
)
def test_a_query_gives_the_keys_that_it_may_name(query, name):
    assert subject_key(name) in name_candidates(query)


def test_stop_words_name_nothing():
    assert name_candidates("Who is it, and what did I do?") == []


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("I sold the van yesterday", ["03-09"]),
        ("On Thursday I went to Graz", ["03-05"]),
        ("I will go to Graz on Sunday", ["03-15"]),
        ("I went out on Thursday, and I'll be finished on Sunday.", ["03-05", "03-15"]),
        ("Am Donnerstag war ich in Kiel", ["03-05"]),
        ("El jueves fui a Sevilla", ["03-05"]),
        ("我周四去了成都", ["03-05"]),
        ("Who uses port 2019?", []),
    ],
)
def test_spoken_dates_follow_the_tense(text, days):
    assert [f"{start:%m-%d}" for start, _ in spoken_periods(text, TUESDAY)] == days


def test_two_companies_of_one_name_are_both_found():
    found = find_names("Acme GmbH sued Acme Inc in March. We expect that Acme will settle.")
    assert [name.text for name in found] == ["Acme GmbH", "Acme Inc"]
