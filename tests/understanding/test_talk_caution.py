"""What is found in talk may end a fact only where its wording leaves no doubt."""

import time
from datetime import UTC, datetime

import pytest

from everwhen.understanding.rules.statements import OWNER
from everwhen.understanding.rules.talk import asserted_text, extract, find_names

NOW = datetime(2026, 6, 10, 9, tzinfo=UTC)


def read(text):
    return [f"{s.subject}|{s.attribute}|{s.value}|{s.cardinality}" for s in extract(text, NOW, "Ilka")]


@pytest.mark.parametrize(
    "text",
    [
        *("I joined Toastmasters", "I started at Harvard", "We moved to Zendesk", "Ich habe bei Harvard angefangen"),
        *("Oren se unió a Toastmasters", "Nos mudamos a Zendesk", "我加入了绿色和平"),
        *(
            "The rent is 1500 euros.",
            "I saw a plumber. The hourly rate is now 80 euros.",
            "El alquiler es de 900 euros",
        ),
        *("My friend lives in Linz", "My son works at Acme", "Tove's colleague lives in Linz", "我的朋友住在成都"),
        *("Meine Kollegin arbeitet bei Acme", "Mi amigo vive en Graz"),
    ],
)
def test_a_doubtful_statement_can_only_dispute(text):
    assert [found.cardinality for found in extract(text, NOW, "Ilka")] == ["doubted"]


@pytest.mark.parametrize(
    "text",
    [
        *("I joined Instagram last week", "I joined Anna", "We moved to Hetzner", "Wir sind nach Hetzner umgezogen"),
        *("Nos mudamos a Hetzner", "我们搬到了阿里云", "我加入了豆瓣"),
        *("I looked at a flat. The rent is 1500 euros.", "I found a plumber, and the hourly rate is 80 euros."),
        *("Ich habe eine Wohnung angesehen. Die Miete beträgt 1500 Euro.", "我看了一套房子，房租是1500元"),
        "Hoy vi un piso. El alquiler es de 1500 euros.",
        *("I joined Tove for lunch", "I left Acme at 5pm yesterday", "I joined Acme as a volunteer"),
        *("I don't work at Acme with Oren", "I live in Graz in August", "My rate is 90 euros from May to July"),
        *("我差点搬到了成都", "小王差点搬到了成都", "Casi me mudé a Sevilla"),
        *("Tove lives in Linz, right", "Tove wohnt in Linz, oder", "Tove vive en Linz, no", "小王住在成都，对吧"),
        *(
            "Oren texted me this earlier\nI live in Linz.",
            "Oren wrote\nI live in Linz.",
            "小王给我发了这个\n我住在成都。",
        ),
        *("Das hat mir Oren geschrieben\nIch wohne in Linz.", "Oren me mandó esto\nVivo en Linz."),
        *("My neighbour doesn't live in Graz", "Wow, Max loves playing fetch!", "I've been running errands"),
    ],
)
def test_what_would_mislead_gives_nothing(text):
    assert read(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I moved to Linz for work", "residence|Linz"),
        ("We moved to Bad Ischl last month", "residence|Bad Ischl"),
        ("Ich bin nach Gmunden gezogen", "residence|Gmunden"),
        ("Me mudé a Sevilla hace dos semanas", "residence|Sevilla"),
        ("Nos mudamos a Sevilla", "residence|Sevilla"),
        ("Me he mudado a Sevilla", "residence|Sevilla"),
        ("我终于搬到了成都", "residence|成都"),
        ("I joined Acme GmbH", "employer|Acme GmbH"),
        ("I joined Acme as CTO", "employer|Acme"),
        ("I joined Acme as a senior software engineer", "employer|Acme"),
        ("I started a new job at Instagram", "employer|Instagram"),
        ("I work at Acme with Oren", "employer|Acme"),
        ("Ich habe bei Acme als CTO angefangen", "employer|Acme"),
        ("Trabajo en Acme con Oren", "employer|Acme"),
        ("Der Stundensatz beträgt jetzt 110 Euro", "hourly rate|110 Euro"),
        ("Hi! The rent is now 950 euros.", "rent|950 euros"),
    ],
)
def test_a_clear_statement_replaces_in_the_speakers_slot(text, expected):
    assert read(text) == [f"Ilka|{expected}|one"]


def test_from_a_month_dates_the_value():
    [found] = extract("My hourly rate is 120 euros from August", NOW)
    assert (found.attribute, found.valid_from) == ("hourly rate", datetime(2026, 8, 1, tzinfo=UTC))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I prefer hotels with a pool", "prefers|hotels with a pool"),
        ("I use Anki for my exams", "uses for exams|Anki"),
    ],
)
def test_a_qualifier_stays_with_its_value_or_purpose(text, expected):
    assert expected in [f"{found.attribute}|{found.value}" for found in extract(text, NOW, "Ilka")]


@pytest.mark.parametrize(
    ("text", "is_named"),
    [
        *((text, True) for text in ("I met Oren", "Ich habe Oren getroffen", "Ayer conocí a Oren", "我去了成都")),
        *((text, False) for text in ("I am tired", "Thanks, Oren! I am tired.", "Oren is at Fennwerk")),
    ],
)
def test_the_speaker_is_mentioned_only_beside_a_name(text, is_named):
    assert ("Tove" in [name.text for name in find_names(text, "Tove")]) == is_named


@pytest.mark.parametrize("piece", ["a", "a. ", "<a ", '"a" ', "'a ", "a, right", "? ", " ", "\n", "我，"])
def test_blanking_keeps_every_place_and_takes_linear_time(piece):
    text, started = piece * (2**16 // len(piece)), time.process_time()
    assert len(asserted_text(text)) == len(text)
    assert time.process_time() - started < 5


@pytest.mark.parametrize(
    "text",
    [
        "Got a text from mum. I moved to Cardiff!",
        "Is this sentence correct? I moved to Munich.",
        "Ist der Satz richtig? Ich bin nach München gezogen.",
        "¿Está bien escrito? Me mudé a Madrid.",
        "小王发了条朋友圈。我搬到深圳了！",
        "I moved to Hackney.",
        "I moved to Roam.",
    ],
)
def test_after_an_unread_opening_or_with_an_unknown_place_a_move_only_disputes(text):
    assert [found.cardinality for found in extract(text, NOW)] == ["doubted"]


@pytest.mark.parametrize(
    "text", ["My dentist moved to York.", "My wife moved to Bristol.", "My boss switched to Android."]
)
def test_a_person_who_moves_is_not_replaced_by_the_place(text):
    assert OWNER not in [found.subject for found in extract(text, NOW)]
