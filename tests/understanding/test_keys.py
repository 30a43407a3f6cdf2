import json
import random
import unicodedata

import pytest

from everwhen.text.keys import attribute_key, subject_key, text_key, value_key, without_closing_punctuation

KEYS = [subject_key, attribute_key, value_key, text_key]


@pytest.mark.parametrize(
    "spellings",
    [
        "Graz| graz. |GRAZ!|Ｇｒａｚ|“Graz”|'Graz'.|„Graz.“|Graz。|Gr\u00adaz",
        "Straße|STRASSE",
        "Łódź|Lodz",
        "Søren Müller|soren\u00a0 muller|Søren Mu\u0308ller",
        "İstanbul|istanbul",
        "Αθήνα|ΑΘΗΝΑ",
        "ガス|ｶﾞｽ",
        "O’Neill|O'Neill",
        "Berth fourteen|Berth 14|berth14",
        "nine|9|neun|nueve|九|９|٩",
        "ten|10|zehn|diez|十",
        "twenty-one|twenty one|einundzwanzig|veintiuno|二十一|21",
        "two hundred and thirty-five|zweihundertfünfunddreißig|doscientos treinta y cinco|二百三十五|235",
        "one hundred and ten euros|110 euros|€110|110 EUR|EUR 110|110,00 €|110.0 Euro|110欧元|hundertzehn Euro",
        "4.800 Euro|€4,800|4800 EUR",
        "16 GB|16 gb|16GB",
        "5 Mb|5 Mbit",
        "4,800|4 800|4\u202f800|4800|四千八百|cuatro mil ochocientos|viertausendachthundert",
        "1,234.50 €|1.234,5 Euro|€ 1 234,50",
        "2 million|2,000,000|200万|两百万|zwei Millionen|dos millones|2 Mio.",
        "€1.5 million|1,5 Mio. Euro|1.500.000 €|150万欧元",
        "a million|eine Million|un millón|1.000.000",
        "1.000.000.000|one billion|mil millones|十亿",
        "5 %|five percent|5%|fünf Prozent|cinco por ciento|百分之五|5.0%",
        "$90|90 dollars|90 USD|US$ 90",
        "-€5|−5 euros",
        "1,5|1.5",
        "5kg|5 kg",
        "0660 4411|06604411|0660 44 11",
        "+1 (415) 555-0100|+14155550100",
        "dos euros|2 €",
        "vor elf|vor 11",
        "a las once|a las 11",
        "twenty a day|20 a day",
        "会员费是每月两百元。|会员费是每月 200 元",
        "二〇二三年|2023年",
        "第三|第3",
        "Ilka keeps bees.|ilka keeps bees",
        "The shop opens at nine.|The shop opens at 9.",
        "The hourly rate is 90 euros.|The hourly rate is €90.",
        "tea, coffee (black)|tea,coffee ( black )",
        "¿Vive en Graz?|vive en Graz ?",
    ],
)
@pytest.mark.parametrize("key", [subject_key, value_key, text_key])
def test_spellings_of_one_thing_share_a_key(key, spellings):
    keys = {spelling: key(spelling) for spelling in spellings.split("|")}
    assert len(set(keys.values())) == 1, keys


@pytest.mark.parametrize(
    "things",
    [
        "Berth 14|Berth 15|Roman|Oman|Müller|Mueller",
        "C|C++|C#|A|A+|A-|.NET|NET",
        "5|-5|+5|<5|>5|≤5|.5|5%|5'|5\"|=5|≠5",
        "1.5|15|1.10|1.1|3.11|311|0.125|125|007|7",
        "1.125 mg|1125 mg|3.141|3141|2.500|2.5|2500|$1.859|$1,859",
        "5 MB|5 Mb|5 MBps|5 Mbps|10 mW|10 MW",
        "1, 2|12|1 2|1.2|1-2|1/2|1:2|one two",
        "100，200|100200",
        "10²|102|1½|11/2",
        "$90|€90|£90|¥90|90元|90 yen|90 pounds|C$90|90",
        "2.125%|2125%",
        "1.234 million|1,234 million",
        "1 Billion|1000000000",
        "5 mil|5000|5000000",
        "a.b@x.com|ab@x.com|one@x.com|1@x.com|two.txt|2.txt",
        "https://x.co/aB|https://x.co/Ab",
        "10.0.0.1|100.0.1|192.168.100.200|192168100200|19.216.810.0200",
        "1.12.2024|11.2.2024|1122024|01-11-2024|01112024",
        "v1.100|v1100",
        "一般|1般|统一|统1|十分|10分|张三|张3|千万|10000000|万一|10001|一点|1点",
        "二月|两月|一百五|一百零五|三四个|34个|3万5|300005",
        "once|elf|eleven|sei|six|dos|two|mil|1000|quince|15|null|0",
        "ein|eine|un|una|a|uno|1",
        "once a day|11 a day|an elf|an 11|MS DOS|MS 2|no one|no 1",
        "nine thirty|39|930|one 100|1100",
        "between one hundred and two hundred|between 10200|between 300",
        "twenty one-dollar bills|twenty-one dollar bills",
        "कल|काल|कील|ข้าว|ขาว|かき|かぎ|мой|мои",
        '🙂|🙁|.|!|?|...|""',
        'the separator is ";"|the separator is ","|the separator is ;|the separator is ,',
        "rm -r /tmp|rm -r / tmp",
        "Ilka owes Oren|Oren owes Ilka|Ilka never owes Oren",
    ],
)
@pytest.mark.parametrize("key", [subject_key, value_key, text_key])
def test_different_things_keep_different_keys(key, things):
    keys = {thing: key(thing) for thing in things.split("|")}
    assert len(set(keys.values())) == len(keys), json.dumps(keys, ensure_ascii=False)


@pytest.mark.parametrize("spellings", ["4.50|4.5|4,50", "5.0|5|5.00", "-1.50 kg|-1.5kg", "0.500|0.5", "100.0|100"])
def test_closing_zeros_count_in_a_name_and_not_in_a_value(spellings):
    first, second, *_ = spellings = spellings.split("|")
    assert len(set(map(value_key, spellings))) == 1
    assert subject_key(first) != subject_key(second)


def test_a_question_is_not_a_statement():
    assert text_key("Tove lives in Graz?") != text_key("Tove lives in Graz.")
    assert value_key("Graz?") != value_key("Graz")
    assert subject_key("Graz?") == subject_key("Graz")


@pytest.mark.parametrize(
    ("spellings", "key"),
    [
        ("risk_level|risk-level|riskLevel|RiskLevel|RISK_LEVEL|Risk Level:", "risk level"),
        ("VATNumber|vatNumber|vat_number", "vat number"),
        ("GitHub handle|GitHubHandle|github_handle", "github handle"),
        ("addressLine2|address_line_2|address line two", "address line 2"),
        ("Größe|GRÖSSE|GRÖẞE", "grosse"),
        ("TELÉFONO|Teléfono", "telefono"),
    ],
)
def test_attributes_ignore_how_their_words_are_joined(spellings, key):
    assert {attribute_key(spelling) for spelling in spellings.split("|")} == {key}


@pytest.mark.parametrize(
    ("text", "stored"),
    [(" Graz. ", "Graz"), ("高。", "高"), ("Plan B.", "Plan B"), ("x.io.", "x.io"), ("5%,", "5%"), (" ", "")],
)
def test_closing_punctuation_is_not_stored(text, stored):
    assert without_closing_punctuation(text) == stored


@pytest.mark.parametrize(
    "text",
    ["C++", "5%", "(draft)", "U.S.", "Fennwerk S.L.", "Acme Inc.", "Ph.D.", "Yahoo!", "Graz?", "wait...", "cd .", "。"],
)
def test_punctuation_that_belongs_to_a_text_is_stored(text):
    assert without_closing_punctuation(text) == text


def test_any_text_that_is_not_blank_has_a_key():
    pieces = [
        *" .,!?'\"-_€%0159十万零两点元\u0301\u200b\ud800\x00🙂ß¿",
        "one ",
        "hundred ",
        "and ",
        "mil ",
        "百分之",
        "://a/",
    ]
    chance = random.Random(1)
    for _ in range(5000):
        text = "".join(chance.choices(pieces, k=chance.randint(0, 7)))
        for key in [*KEYS, without_closing_punctuation]:
            assert bool(key(text)) == bool(text.strip()), ascii(text)


@pytest.mark.parametrize("key", KEYS)
def test_composed_and_decomposed_letters_share_a_key(key):
    text = "Nguyễn й ガ 한국 Ångström"
    assert key(unicodedata.normalize("NFD", text)) == key(text)


@pytest.mark.parametrize("piece", ["9", "1,", "111 ", "one ", "hundert", "万", "' ", "\u0316\u0301", "."])
def test_long_runs_have_a_key(piece):
    assert text_key(piece * 100_000)
