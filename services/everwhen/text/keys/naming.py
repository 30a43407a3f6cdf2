"""Finds the texts that name a subject, for erasing everything about it."""

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise

from everwhen.text.keys.characters import HAN, KANA, fold
from everwhen.text.keys.normalise import phrase_key
from everwhen.text.keys.punctuation import bare

# Scripts in which no blank marks the end of a name: Chinese, Japanese, Thai, Lao, and Korean with its particles.
_UNSPACED = f"{HAN}{KANA}\u0e00-\u0eff\uac00-\ud7a3"
_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")
_SEPARATORS = r"\s.,_'\"·・-"
_PART = re.compile(f"[0-9]+|[{_UNSPACED}]|[^0-9{_UNSPACED}{_SEPARATORS}]+")
# What may stand between two parts of a name: "Tove Berg", "tove.berg", "ToveBerg".
_GAP = r"[._+'-]|\s*+"
# What makes the name part of another one: C++ is not C, and Berth 14.5 is not Berth 14.
_GOES_ON = re.compile(r"\+\+|(?<=\b[a-z])#|(?<=[0-9])[.,][0-9]")
_ENDING = re.compile(r"s|[0-9]{1,4}(?=@)")


def mentions(name: str) -> Callable[[str], bool]:
    """A test of whether a text names this subject, in whole words, whatever the case, accents and spacing.

    Possessives, addresses and paths count ("Tove's", "Toves", "tove92@example.com", "chat/tove"), so "Hans" counts
    for "Han". In Chinese any substring counts. A blank name is in no text.
    """
    folded = bare(" ".join(fold(name).split()))
    if not folded:
        return lambda text: False
    as_written = _finder(folded)
    key = phrase_key(name)
    if not any(character.isdigit() for character in key):
        return lambda text: as_written(fold(text))

    # "Berth 14" is also "berth fourteen". Keys cost more, so only texts with the name's longest word get one.
    as_key = _finder(key)
    word = max((part for part in _PART.findall(key) if part.isalpha() and part in folded), key=len, default="")

    def names(text: str) -> bool:
        text = fold(text)
        return word in text and (as_written(text) or as_key(phrase_key(text)))

    return names


def _finder(name: str) -> Callable[[str], bool]:
    parts = list(_PART.finditer(name))
    if not parts:
        return lambda text: name in text
    # Leading punctuation belongs to the name, as in ".NET".
    pattern = re.escape(name[: parts[0].end()])
    for previous, part in pairwise(parts):
        written = r"\s*+".join(re.escape(mark) for mark in f" {name[previous.end() : part.start()]} ".split())
        if previous[0].isdigit() and part[0].isdigit():
            gap = written or r"[\s-]++"
        else:
            gap = rf"\s*+{written}\s*+|{_GAP}" if written else _GAP
        pattern += f"(?:{gap}){re.escape(part[0])}"
    search = re.compile(pattern).search

    def find(text: str) -> bool:
        match = search(text)
        while match and not (_starts_a_word(text, match.start()) and _ends_a_word(text, match.end())):
            match = search(text, match.start() + 1)
        return match is not None

    return find


def _in_a_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN" and not _UNSPACED_CHARACTER.match(character)


def _is_boundary(text: str, place: int) -> bool:
    return not (0 < place < len(text) and _in_a_word(text[place - 1]) and _in_a_word(text[place]))


def _starts_a_word(text: str, start: int) -> bool:
    within_a_number = start > 1 and text[start].isdigit() and text[start - 1] in ".," and text[start - 2].isdigit()
    return _is_boundary(text, start) and not within_a_number


def _ends_a_word(text: str, end: int) -> bool:
    if _is_boundary(text, end):
        return not _GOES_ON.match(text, end)
    ending = _ENDING.match(text, end)
    # One letter and an "s" is another word: "I" is not in "is".
    has_two_letters = end > 1 and _in_a_word(text[end - 2]) and not text[end - 1].isdigit()
    return ending is not None and has_two_letters and _is_boundary(text, ending.end())
