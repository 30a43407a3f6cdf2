import pytest

from everwhen.text import numbers


@pytest.mark.parametrize(
    ("words", "highest", "word", "value"),
    [
        (numbers.english_cardinals, 99, "forty-two", 42),
        (numbers.english_ordinals, 31, "twenty third", 23),
        (numbers.german_cardinals, 99, "einunddreißig", 31),
        (numbers.german_ordinals, 31, "siebten", 7),
        (numbers.spanish_cardinals, 99, "treinta y dos", 32),
        (numbers.spanish_ordinals, 10, "tercera", 3),
    ],
)
def test_number_words_have_no_gaps(words, highest, word, value):
    assert set(words().values()) == set(range(1, highest + 1))
    assert words()[word] == value


@pytest.mark.parametrize(
    ("numeral", "digits"),
    [
        ("十", "10"),
        ("二十三", "23"),
        ("一百零五", "105"),
        ("二〇二三", "2023"),
        ("两三", None),
        ("三四十", None),
        ("十十", None),
    ],
)
def test_chinese_numerals(numeral, digits):
    assert numbers.chinese_digits(numeral) == digits


@pytest.mark.parametrize(
    ("numeral", "value"),
    [
        ("零", 0),
        ("十五", 15),
        ("一百一十", 110),
        ("一千零五十", 1050),
        ("两万三千", 23_000),
        ("一亿零五万", 100_050_000),
    ],
)
def test_chinese_cardinals(numeral, value):
    assert numbers.chinese_cardinal(numeral) == value


@pytest.mark.parametrize("numeral", ["", "三四", "千万", "万一", "一百五", "一万五", "十十", "二十零"])
def test_chinese_words_guesses_and_clipped_forms_are_no_cardinals(numeral):
    assert numbers.chinese_cardinal(numeral) is None
