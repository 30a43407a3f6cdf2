"""A sentence as a row of words, each with what the vocabulary knows of it."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache

from everwhen.text import numbers
from everwhen.text.keys import text_key
from everwhen.text.keys.characters import HAN, fold
from everwhen.text.languages import HAN_CHARACTER, Language
from everwhen.text.words import any_of, stem
from everwhen.understanding.rules.comparison.vocabulary import ENDINGS, GRADES, KINDS, STATES, Kind, Lists

_LANGUAGES: tuple[Language, ...] = ("en", "de", "es", "zh")
_TOKEN = rf"'s\b|\d++(?:[.,:]\d++)*+(?: (?:st|nd|rd|th)\b)?|[^\W{HAN}]++(?:[-.@/][^\W{HAN}]++)*+|\S"
_CONTRACTIONS = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "'m": " am",
    "'re": " are",
}
_CONTRACTION = re.compile(f"(?:{'|'.join(_CONTRACTIONS)})\\b")
# Only a habit is surely over: the bus that stopped at the station still runs.
_STOPPED = re.compile(r"\b(?:has |have )?(?:stopped|quit|gave up|given up) (?=\w+ing\b)")


@dataclass(frozen=True)
class Word:
    text: str
    stem: str
    kinds: frozenset[Kind]

    def is_(self, *kinds: Kind) -> bool:
        return not self.kinds.isdisjoint(kinds)


@dataclass(frozen=True)
class Sentence:
    language: Language
    # As written, but for contractions.
    text: str
    words: tuple[Word, ...]

    def has(self, *kinds: Kind) -> bool:
        return any(word.is_(*kinds) for word in self.words)

    def find(self, *kinds: Kind, start: int = 0) -> int | None:
        return next((place for place in range(start, len(self.words)) if self.words[place].is_(*kinds)), None)


def entries(lists: Lists, language: Language) -> str:
    return lists[_LANGUAGES.index(language)]


@cache
def series(lists: Lists, language: Language) -> dict[str, dict[int, int]]:
    """For each form of a word, the lines that it is in, and its step in each."""
    found: dict[str, dict[int, int]] = defaultdict(dict)
    for number, line in enumerate(fold(entries(lists, language)).splitlines()):
        for step, words in enumerate(line.split()):
            for word in words.replace("_", " ").split("|"):
                for ending in ("", *entries(ENDINGS, language).split()):
                    found[word + ending][number] = step
    return dict(found)


@cache
def ordinals(language: str) -> dict[str, int]:
    known = {"en": numbers.english_ordinals, "de": numbers.german_ordinals, "es": numbers.spanish_ordinals}
    return {fold(word): value for word, value in known.get(language, dict)().items()}


@cache
def _lexicon(language: Language) -> tuple[re.Pattern[str], dict[str, set[Kind]]]:
    kinds: dict[str, set[Kind]] = defaultdict(set)
    for kind, lists in KINDS.items():
        for word in fold(entries(lists, language)).split():
            kinds[word.replace("_", " ")].add(kind)
    known = [*kinds, *series(STATES, language), *series(GRADES, language)]
    phrases = (word.replace(" ", "_") for word in known if " " in word or HAN_CHARACTER.match(word))
    return re.compile(f"{any_of(' '.join(phrases))}|{_TOKEN}"), dict(kinds)


@lru_cache(maxsize=8192)
def read(text: str, language: Language) -> Sentence:
    text = _CONTRACTION.sub(lambda found: _CONTRACTIONS[found[0]], " ".join(text.replace("’", "'").split()))
    token, kinds = _lexicon(language)
    tokens = token.findall(_STOPPED.sub("no longer ", text_key(text)))
    words = (Word(each, _stem(each, language), frozenset(kinds.get(each, ()))) for each in tokens)
    return Sentence(language, text, tuple(words))


def _stem(word: str, language: Language) -> str:
    """An English verb changes its form with the sentence, but "visited" is not "visits"."""
    return word if word.endswith("ed") else stem("have" if word == "has" else word, language)


def read_pair(older: str, newer: str) -> tuple[Sentence, Sentence]:
    """In the language that knows most of their words, since one short sentence seldom shows it."""
    languages = _LANGUAGES[3:] if HAN_CHARACTER.search(older + newer) else _LANGUAGES[:3]
    readings = [(read(older, language), read(newer, language)) for language in languages]
    return max(readings, key=lambda pair: sum(bool(word.kinds) for each in pair for word in each.words))
