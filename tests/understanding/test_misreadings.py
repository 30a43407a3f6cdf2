"""Sentences that look like a change and are none, as a turn and as a fact given as text, under the rules of memory."""

import pytest
from tests.understanding.pairs import NOW, outcome
from tests.understanding.test_voices import FOREIGN

from everwhen.memory import instants, names
from everwhen.memory.claims import Draft, new_claim
from everwhen.memory.facts import Region, State, derive
from everwhen.memory.vocabulary import Vocabulary
from everwhen.understanding.drafts import with_statement
from everwhen.understanding.rules.statements import OWNER, read_statement
from everwhen.understanding.rules.talk import extract


def holding(*turns):
    """The values that hold after these turns."""
    stamp, claims = instants.from_datetime(NOW), {}
    for revision, found in enumerate((found for turn in turns for found in extract(turn, NOW)), 1):
        draft = with_statement(Draft(found.text, valid_from=stamp + revision, extracted=True), found)
        claims[revision] = new_claim(draft, [], revision, stamp, "", names.family_of)
    state = derive(State(Region([], []), claims, [], {}, {}), Vocabulary([]), stamp)
    return sorted(claims[head].value for head, fact in state.facts.items() if fact.valid_to is None)


def own_values(text):
    """What either way of reading takes for the speaker's."""
    found = [*extract(text, NOW), read_statement(text, NOW)]
    return {f"{each.attribute}|{each.value}" for each in found if each and each.subject == OWNER}


NOT_THE_SPEAKERS = {
    "我住在北京。": [
        *("我妈妈退休了，住在杭州。", "他是医生，住在上海。", "我女儿五岁，对花生过敏。", "我妈妈退休了。住在杭州。"),
        *("我有个妹妹，住在南京。", "小王换了工作，搬到了成都。", "我住在酒店。", "我住在朋友家。", "我住在医院里。"),
        *("我住在希尔顿酒店。", "我住在学校。", "我住在外婆那儿。", "我一年半前搬到了杭州。"),
    ],
    "I live in Leeds.": [
        *("My parents retired and live in Porto.", "Ivo and Ana got married and moved to Porto.", "I live in the us."),
        *("I live in the Hilton.", "I moved to Hotel Adler.", "I live in a hotel.", "I moved to Linux."),
        *("I moved to Graz a year and a half ago.", "I moved to Graz ages ago.", "I live in Porto no wait Braga."),
        *("I moved to Graz over two and a half years ago.", "I live in Porto and Ivo in Braga."),
    ],
    "Ich wohne in Kiel.": [
        "Meine Mutter ist in Rente, wohnt in Graz.",
        "Ich wohne in einem Hotel.",
        "Ich wohne im Hotel.",
    ],
    "Vivo en Lugo.": ["Mi madre se jubiló y vive en Vigo.", "Vivo en un hotel.", "Vivo en el Hotel Colón."],
    "I work at Acme.": ["I work for Oren.", "I work for Dr. Okafor.", "I work for my uncle.", "I joined Anna."],
    "Ich arbeite bei Stadtwerke Kiel.": [
        *("Ich bin von Lexoffice zu sevDesk gewechselt.", "Ich bin von Vodafone zur Telekom gewechselt."),
        *("Ich arbeite für Jens Petersen.", "Ich arbeite für Frau Berger."),
    ],
    "Trabajo en Marea.": ["Trabajo para Ana García.", "Trabajo en Python."],
    "我在华为工作。": ["我为王总工作。", "我给陈志强打工。", "我在找工作。"],
    "The rent is 900 euros.": [
        *("The rent increased by 50 euros.", "The rent is 50 euros higher.", "My rent went up 50 euros."),
        "The rent is up 5%.",
    ],
    "Die Miete beträgt 900 Euro.": ["Die Miete ist um 50 Euro gestiegen.", "Meine Miete ist jetzt 50 Euro höher."],
    "El alquiler es de 900 euros.": ["El alquiler subió 50 euros.", "Mi alquiler es 50 euros más."],
    "房租是3000元。": ["房租涨了200元。", "我的房租增加了200元。"],
    "My boyfriend is Ivo.": ["I have a boyfriend of 10 years.", "My boyfriend is 30."],
    "My girlfriend is Ana.": ["My girlfriend, Toby and I went hiking."],
    "Mi novio es Pau.": ["Tengo un novio de 10 años."],
}


@pytest.mark.parametrize(("known", "then"), [(known, then) for known, all in NOT_THE_SPEAKERS.items() for then in all])
def test_what_was_known_stays_and_nothing_false_is_added(known, then):
    assert holding(known)
    assert set(holding(known)) <= set(holding(known, then))
    assert outcome(known, then) in ("coexist", "conflict")
    assert {each for each in own_values(then) if not each.startswith("has|")} == set()


@pytest.mark.parametrize("text", FOREIGN)
def test_the_words_of_others_tell_nothing_of_the_speaker(text):
    assert own_values(text) == set()
    assert outcome("I live in Leeds.", text) != "replace"


@pytest.mark.parametrize(
    ("known", "then"),
    [
        *(("I was born in Graz.", f"I was born in {other}.") for other in ("1990", "Austria", "March", "Slovenia")),
        ("Ich bin in Graz geboren.", "Ich bin in Österreich geboren."),
        ("Nací en Lugo.", "Nací en 1990."),
        ("我出生在成都。", "我出生在中国。"),
        ("I live in Athens.", "I live in Greece."),
        ("I live in Greece.", "I live in Athens."),
        ("Vivo en Lima.", "Vivo en Perú."),
        ("I work at Acme.", "I work for Hauke."),
        ("我在华为工作。", "我在望京上班。"),
        ("The server listens on port 80.", "The server listens on port 443."),
        ("Der Server lauscht auf Port 80.", "Der Server lauscht auf Port 443."),
        ("El servidor escucha en el puerto 80.", "El servidor escucha en el puerto 443."),
        ("服务器监听80端口。", "服务器监听443端口。"),
        ("My email is tove@marea.example.", "My email is tove@home.example."),
        ("My work email is tove@marea.example.", "My home email is tove@home.example."),
        ("Meine E-Mail-Adresse ist t@marea.example.", "Meine E-Mail-Adresse ist t@home.example."),
        ("Mi correo es t@marea.example.", "Mi correo es t@home.example."),
        ("我的邮箱是t@marea.example。", "我的邮箱是t@home.example。"),
    ],
)
def test_a_value_that_goes_with_the_known_one_does_not_end_it(known, then):
    assert holding(known)
    assert set(holding(known)) <= set(holding(known, then))
    assert outcome(known, then) in ("coexist", "conflict")


@pytest.mark.parametrize(
    "text",
    [
        "金海珠宝有限公司开户尽调完成，初始风险等级为高风险。",
        "金海珠宝有限公司尽调完成。最终风险等级为高风险。",
        "Acme passed its review. Initial budget is 500 euros.",
        "Acme ist geprüft. Anfängliches Risiko ist hoch.",
        "初始风险等级为高风险。",
    ],
)
def test_a_modifier_is_no_subject(text):
    assert extract(text, NOW) == []
    found = read_statement(text, NOW)
    assert found is None or found.subject in ("", OWNER)


@pytest.mark.parametrize(
    ("known", "then", "value"),
    [
        ("I live in Leeds.", "I live in Porto right now.", "Porto"),
        ("I live in Leeds.", "I live in Porto these days.", "Porto"),
        ("I live in Leeds.", "I live in Frankfurt (Oder).", "Frankfurt (Oder)"),
        ("My favorite player is Okafor.", "My favourite player is Lindqvist.", "Lindqvist"),
        ("I work at Acme.", "I work at Kestrel Holdings (BVI).", "Kestrel Holdings (BVI)"),
        ("I work at Acme.", "I work for Marea GmbH.", "Marea GmbH"),
        ("The server listens on port 80.", "The server now listens on port 443.", "443"),
        ("My email is t@marea.example.", "My new email is t@home.example.", "t@home.example"),
        ("The rent is 900 euros.", "My rent increased by 50 euros to 950 euros.", "950 euros"),
        ("我住在北京。", "我在华为工作，住在杭州。", None),
    ],
)
def test_a_plain_change_still_replaces(known, then, value):
    assert holding(known, then) == ([value] if value else ["华为", "杭州"])
    assert value is None or outcome(known, then) == "replace"


@pytest.mark.parametrize("attribute", ["risk level", "CEO", "account manager", "credit limit", "freight forwarder"])
@pytest.mark.parametrize(
    "form",
    [
        *("Acme's {a} is now {v}.", "The {a} of Acme is {v}.", "We changed Acme's {a} to {v}."),
        *("Acme changed its {a} to {v}.", "Acme has {v} as its {a}.", "The {a} for Acme was changed to {v}."),
    ],
)
def test_no_attribute_is_favoured(attribute, form):
    value = {"risk level": "high", "credit limit": "500 euros"}.get(attribute, "Ilka Brand")
    text = form.format(a=attribute, v=value)
    for found in (read_statement(text, NOW), *(extract(text, NOW) or [None])):
        assert (found.subject, found.attribute, found.value) == ("Acme", attribute, value)


@pytest.mark.parametrize(
    ("turn", "texts"),
    [
        ("Ich bin letzte Woche nach Linz gezogen.", ["Ich bin im Juni 2026 nach Linz gezogen"]),
        ("Gestern bin ich nach Linz gezogen.", ["Am 14. Juni 2026 bin ich nach Linz gezogen"]),
        ("btw i just moved to Linz yesterday!", ["I moved to Linz on June 14, 2026"]),
        ("I've lived in Linz for two years.", ["I've lived in Linz since 2024"]),
        ("Me mudé a Lugo el mes pasado.", ["Me mudé a Lugo en mayo de 2026"]),
        ("我去年搬到了杭州。", ["我2025年搬到了杭州"]),
        ("My deadline is next Friday.", []),
    ],
)
def test_an_extracted_text_keeps_no_relative_date(turn, texts):
    assert [found.text for found in extract(turn, NOW)] == texts
