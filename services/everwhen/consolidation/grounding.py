"""Whether the LLM's text has a name or a number that its sources lack. Other words are the model's to choose."""

import re

from everwhen.text import numbers
from everwhen.text.keys import text_key
from everwhen.text.keys.characters import fold
from everwhen.text.languages import HAN_CHARACTER, language_of
from everwhen.text.names import chinese
from everwhen.text.names.known import COMPANIES, FIRST_NAMES, LEGAL_FORMS, PLACES, PROJECT_WORDS
from everwhen.understanding.rules.talk import find_names

_DIGITS = re.compile("[0-9]+")
_THOUSANDS = re.compile(r"\b([0-9]+)[kK]\b")
_WORD = re.compile(r"[^\W\d_]+")
_CHINESE_NUMERAL = re.compile(f"[{numbers.CHINESE_NUMERALS}万亿]+")
_NUMBER_WORDS = {
    fold(word): str(value)
    for cardinals in (numbers.english_cardinals(), numbers.german_cardinals(), numbers.spanish_cardinals())
    for word, value in cardinals.items()
}
_KNOWN = FIRST_NAMES | PLACES | COMPANIES
_KNOWN_IN_CHINESE = chinese.CITIES | chinese.COMPANIES
# German gives every noun a capital, so there a name needs another sign.
_GERMAN_NAME = re.compile(
    r"\b(?:heißt|heißen|namens|Herrn?|Dr\.|Firma|arbeitet bei|(?:wohnt|lebt|Sitz) in) ([A-ZÄÖÜ]\w++)(?<!ung|aft|eit)"
)
# "A software company" ends as the name of one does.
_CHINESE_KIND = re.compile("(?:某|一[家个所间座]|当地)[\u4e00-\u9fff]+")
# What a name gains or loses in "Toves Boot" and "Berliner", and how "Norwegian" ends.
_ENDINGS = "", "s", "es", "n", "er", "erin"
_OF_A_PLACE = re.compile("(.{4}).*(?:an|ese|ish)")


def adds_number(text: str, sources: str) -> bool:
    """In digits or in words. "One" is mostly no count, and a time of day gains and loses zeros."""
    given = _numbers(sources) | _numbers(text_key(sources)) | {""}
    given |= {f"{digits}000" for digits in _THOUSANDS.findall(sources)}
    given |= {_NUMBER_WORDS[word] for word in _WORD.findall(fold(sources)) if word in _NUMBER_WORDS}
    given |= {str(numbers.chinese_cardinal(numeral)) for numeral in _CHINESE_NUMERAL.findall(sources)}
    return not _numbers(text_key(text)) - ({"1"} - _numbers(text)) <= given


def _numbers(text: str) -> set[str]:
    return {digits.lstrip("0") for digits in _DIGITS.findall(text)}


def adds_name(text: str, sources: str) -> bool:
    given = fold(sources)
    forms = {word + ending for word in _WORD.findall(HAN_CHARACTER.sub(" ", given)) for ending in _ENDINGS}

    def is_given(word: str) -> bool:
        if HAN_CHARACTER.search(word):
            # The rest may be a title, or the kind of place or company.
            return word[:2] in given
        if word in forms or f"{word}s" in forms:
            return True
        derived = _OF_A_PLACE.fullmatch(word)
        return derived is not None and any(form.startswith(derived[1]) for form in forms & PLACES)

    return not all(is_given(fold(word)) for word in _name_words(text))


def _name_words(text: str) -> list[str]:
    kinds = " ".join(_CHINESE_KIND.findall(text))
    names = [name.text for name in find_names(text) if name.text in _KNOWN_IN_CHINESE or name.text not in kinds]
    if language_of(text) == "de":
        names = [name for name in names if _is_german_name(name)] + _GERMAN_NAME.findall(text)
    words = (word for name in names for word in _WORD.findall(name))
    return [word for word in words if not word.islower() and word.lower() not in LEGAL_FORMS | PROJECT_WORDS]


def _is_german_name(name: str) -> bool:
    words = name.lower().split()
    return name.lower() in _KNOWN or words[0] in _KNOWN or words[-1] in LEGAL_FORMS
