"""The words of a text that carry its meaning, and the turns that have none."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import reduce

from Stemmer import Stemmer

from everwhen.text.keys.characters import HAN, fold
from everwhen.text.languages import Language, language_of
from everwhen.text.stop_words import PADDING, PLEASANTRIES, STOP_WORDS

LONGEST_FACT = 400
_MOST_INDEX_WORDS = 12
_LONGEST_STEM = 24
_LONGEST_FILLER = 60

_LETTER = rf"[^\W_{HAN}]"
_WORD = re.compile(rf"(?P<han>[{HAN}]+)|\d++(?:[.,:]\d++)*+(?!{_LETTER})|{_LETTER}++(?:[-.@]{_LETTER}++)*+")
_CLITIC = re.compile(r"\b(?:can|won)'t\b|n't\b|'(?:s|m|re|ve|ll|d)\b")
# These answer a question, or name a country.
_TELLING_SYMBOLS = frozenset("👎✅❌✔✖☑❎⛔🚫").union(map(chr, range(0x1F1E6, 0x1F200)))
_PICTURES_AND_PUNCTUATION = ("So", "Sk", "Mn", "Cf", "P", "Z")


def any_of(phrases: str) -> str:
    """A pattern for folded text: any of these blank-parted phrases, in which "_" is a blank. Chinese has no edges."""
    choices = "|".join(sorted(fold(phrases).split(), key=len, reverse=True)).replace("_", " ")
    return rf"(?:(?<!{_LETTER})|(?=[{HAN}]))(?:{choices})(?:(?<=[{HAN}])|(?!{_LETTER}))"


_STOP_WORDS = {language: frozenset(fold(words).split()) for language, words in STOP_WORDS.items()}
_HAN_STOP_WORD = re.compile(any_of(STOP_WORDS["zh"]))
_PLEASANTRY = {language: re.compile(any_of(f"{own} {PLEASANTRIES['en']}")) for language, own in PLEASANTRIES.items()}
_ANY_PLEASANTRY = re.compile(any_of(" ".join(PLEASANTRIES.values())))
_PADDING = re.compile(any_of(PADDING))


class _Stemmers(threading.local):
    """A stemmer keeps state, so each thread has its own."""

    def __init__(self) -> None:
        self.of = {language: Stemmer(language) for language in ("en", "de", "es")}


_STEMMERS = _Stemmers()


def stem(word: str, language: str) -> str:
    """Snowball's stem of a word in lower case. Chinese has none, so Latin words within it are taken for English."""
    if not word.isalpha():
        return word
    return str(_STEMMERS.of["en" if language == "zh" else language].stemWord(word))


def content_words(text: str) -> list[str]:
    """The folded stems in order, without stop words and pleasantries. Chinese gives pairs of characters."""
    language = language_of(text)
    return [stem(word, language)[:_LONGEST_STEM] for word in _words(text, language)]


def index_words(text: str) -> list[str]:
    """At most 12 distinct keys under which a fact finds those it should be compared with. Numbers come last.

    A short fact seldom shows its language, so each word passes through all stemmers. The keys are stored, so a change
    to them needs an upgrade.
    """
    if len(text) > LONGEST_FACT:
        return []
    words = sorted(_words(text, language_of(text)), key=lambda word: word[0].isdigit())
    keys = (reduce(stem, ("en", "de", "es"), word)[:_LONGEST_STEM] for word in words)
    return list(dict.fromkeys(keys))[:_MOST_INDEX_WORDS]


def _words(text: str, language: Language) -> Iterator[str]:
    plain = _CLITIC.sub(" ", _PLEASANTRY[language].sub(" ", fold(text)))
    for match in _WORD.finditer(_HAN_STOP_WORD.sub(" ", plain)):
        if run := match["han"]:
            yield from (run[start : start + 2] for start in range(max(1, len(run) - 1)))
        elif match[0] not in _STOP_WORDS[language]:
            yield match[0]


def is_filler(text: str) -> bool:
    """Whether a whole turn is only greetings, thanks, assent or emoji. "Yes" and "no" answer something, and are not."""
    if len(text) > _LONGEST_FILLER or not _TELLING_SYMBOLS.isdisjoint(text):
        return False
    rest, pleasantries = _ANY_PLEASANTRY.subn(" ", fold(text))
    return all(map(_is_decoration, _PADDING.sub(" ", rest) if pleasantries else rest))


def _is_decoration(character: str) -> bool:
    return character in "~\t\r\n" or unicodedata.category(character).startswith(_PICTURES_AND_PUNCTUATION)
