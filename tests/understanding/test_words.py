"""Content words, index words, filler and the first person."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from everwhen.text.person import is_first_person
from everwhen.text.words import content_words, index_words, is_filler, stem


def test_index_words() -> None:
    assert index_words("The pumps of Fennwerk are leaking")[:2] == ["pump", "fennwerk"]
    assert {"成都", "林岚"} <= set(index_words("林岚住在成都"))
    assert len(index_words(" ".join(f"word{letter}x" for letter in "abcdefghijklmnop"))) == 12
    assert index_words("word " * 100) == index_words("") == []


def test_content_words() -> None:
    assert content_words("Thanks! I've ordered the pumps, and they aren't cheap.") == ["order", "pump", "cheap"]
    assert content_words("Danke, die Häuser sind alt") == ["haus", "alt"]
    assert content_words("谢谢，青瓷杯在仓库") == ["青瓷", "瓷杯", "仓库"]


@pytest.mark.parametrize(
    "text", ["ok thanks!", "Hi there 👋", "👍🏽", "Vale, muchas gracias", "好的，谢谢你", "Danke dir"]
)
def test_filler(text: str) -> None:
    assert is_filler(text)


@pytest.mark.parametrize("text", ["yes", "No.", "ja", "sí", "是的", "ok 5", "Thanks, Oren", "ok tomorrow", "❌", "you"])
def test_not_filler(text: str) -> None:
    assert not is_filler(text)


def test_index_words_do_not_depend_on_the_language_that_a_text_seems_to_be_in() -> None:
    assert set(index_words("Usamos Trello")) & set(index_words("Hemos cambiado de Trello a Asana"))


def test_threads_stem_side_by_side() -> None:
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(stem, ["rechnungen", "häuser"] * 500, ["de"] * 1000)) == {stem("rechnung", "de"), "haus"}


@pytest.mark.parametrize("text", ["\0\ud800²٣", "a" * 50_000, "1." * 25_000, "不" * 50_000, "ha" * 25_000], ids=len)
def test_odd_texts_give_short_words(text: str) -> None:
    assert all(content_words(text))
    assert all(len(word) <= 24 for word in content_words(text) + index_words(text[:400]))
    assert not is_filler(text)


@pytest.mark.parametrize(
    "text",
    [
        "I'm ill",
        "That bike is mine.",
        "The user likes tea",
        "Unser Büro ist kalt",
        "Ya no fumo",
        "Mi jefa es Ana",
        "我家有猫",
    ],
)
def test_first_person(text: str) -> None:
    assert is_first_person(text)


@pytest.mark.parametrize(
    "text",
    [
        "Oren lives in the US",
        "The trial is in Phase I",
        "He likes soy milk",
        "El trabajo es duro",
        "我国很大",
        "Use us-east-1",
    ],
)
def test_third_person(text: str) -> None:
    assert not is_first_person(text)
