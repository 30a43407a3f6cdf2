"""Whether the LLM's text has a name or a number that its sources lack. Other words are the model's to choose."""

import re

from everwhen.text import numbers
from everwhen.text.keys import text_key
from everwhen.text.keys.characters import fold
from everwhen.text.languages import HAN_CHARACTER, language_of
from everwhen.text.names.known import COMPANIES, FIRST_NAMES, LEGAL_FORMS, PLACES, PROJECT_WORDS
from everwhen.understanding.rules.talk import find_names

_DIGITS = re.compile("[0-9]+")
_WORD = re.compile(r"[^\W\d_]+")
_CHINESE_NUMERAL = re.compile(f"[{numbers.CHINESE_NUMERALS}万亿]+")
_NUMBER_WORDS = {
    fold(word): str(value)
    for cardinals in (numbers.english_cardinals(), numbers.german_cardinals(), numbers.spanish_cardinals())
    for word, value in cardinals.items()
}
_KNOWN = FIRST_NAMES | PLACES | COMPANIES
# German gives every noun a capital, so there a name needs another sign.
_GERMAN_NAME = re.compile(r"\b(?:heißt|heißen|namens|Herrn?|Frau Dr\.|Dr\.|Firma|(?:wohnt|lebt|sitzt) in) ([A-ZÄÖÜ]\w+)")
# An ending may be added to a name, or left off: "Toves", "Berliner", "Norwegian".
_ENDING, _LEAST_STEM = 3, 4


def adds_number(text: str, sources: str) -> bool:
    """In digits or in words. "One" is mostly no count, and a time of day gains and loses zeros."""
    given = _numbers(sources) | _numbers(text_key(sources)) | {""}
    given |= {_NUMBER_WORDS[word] for word in _WORD.findall(fold(sources)) if word in _NUMBER_WORDS}
    given |= {str(numbers.chinese_cardinal(numeral)) for numeral in _CHINESE_NUMERAL.findall(sources)}
    written = _numbers(text)
    return not (_numbers(text_key(text)) - ({"1"} - written) <= given | (written & given))


def _numbers(text: str) -> set[str]:
    return {digits.lstrip("0") for digits in _DIGITS.findall(text)}


def adds_name(text: str, sources: str) -> bool:
    given = fold(sources)
    words = set(_WORD.findall(HAN_CHARACTER.sub(" ", given)))

    def is_given(word: str) -> bool:
        if HAN_CHARACTER.search(word):
            # The rest may be a title, or the kind of place or company.
            return word[:2] in given
        stem = word[: max(_LEAST_STEM, len(word) - _ENDING)]
        return word.removesuffix("s") in words or any(each.startswith(stem) for each in words if len(word) > 3) or word in words

    return not all(is_given(fold(word)) for word in _name_words(text))


def _name_words(text: str) -> list[str]:
    names = [name.text for name in find_names(text)]
    if language_of(text) == "de":
        names = [name for name in names if _is_german_name(name)] + _GERMAN_NAME.findall(text)
    words = (word for name in names for word in _WORD.findall(name))
    return [word for word in words if not word.islower() and word.lower() not in LEGAL_FORMS | PROJECT_WORDS]


def _is_german_name(name: str) -> bool:
    words = name.lower().split()
    return name.lower() in _KNOWN or words[0] in _KNOWN or words[-1] in LEGAL_FORMS
