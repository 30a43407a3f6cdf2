"""Writes English, German and Spanish cardinals in digits, without knowing which language a text is in.

A run of number words is one number or is left alone: "nine thirty" is neither 39 nor 930.
"""

import re
from dataclasses import dataclass

from everwhen.text.keys.amounts import UNIT_PATTERN
from everwhen.text.keys.characters import HAN, fold
from everwhen.text.numbers import english_cardinals, german_cardinals, spanish_cardinals, spanish_hundreds

_MULTIPLIERS = frozenset({100, 10**3, 10**6, 10**9})
_LONGEST_NUMBER = 24  # in words


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


@dataclass(frozen=True)
class _Language:
    # Each word as the terms that it stands for: "doscientos" is 2, 100.
    terms: dict[str, tuple[int, ...]]
    connector: str
    connects_after: frozenset[int]
    # Articles and scales, which are numbers only within a longer one.
    never_alone: frozenset[str]
    # Words that mean something else in another language, and the neighbours that show them to be numbers.
    doubtful: frozenset[str] = frozenset()
    cues_before: frozenset[str] = frozenset()
    cues_after: frozenset[str] = frozenset()


def _terms(cardinals: dict[str, int]) -> dict[str, tuple[int, ...]]:
    return {fold(word): (value,) for word, value in cardinals.items() if word.isalpha()}


_ENGLISH = _Language(
    terms=_terms(
        english_cardinals() | {"zero": 0, "a": 1, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
    ),
    connector="and",
    connects_after=_MULTIPLIERS,
    never_alone=_words("a hundred thousand million billion"),
)
_GERMAN = _Language(
    terms=_terms(
        german_cardinals()
        | {"null": 0, "eins": 1, "hundert": 100, "tausend": 10**3}
        | {"million": 10**6, "millionen": 10**6, "milliarde": 10**9, "milliarden": 10**9}
    ),
    connector="und",
    connects_after=_MULTIPLIERS,
    never_alone=_words("ein eine einem einen einer million millionen milliarde milliarden"),
    doubtful=_words("elf null"),
    cues_before=_words("um vor ab bis nach gegen seit nummer"),
    cues_after=_words("uhr minuten stunden tage tagen wochen monate monaten jahre jahren kinder mitarbeiter personen"),
)
_SPANISH = _Language(
    terms=_terms(spanish_cardinals() | {"cero": 0, "veintiún": 21, "mil": 10**3, "millón": 10**6, "millones": 10**6})
    | {word: (value // 100, 100) for word, value in spanish_hundreds().items()},
    connector="y",
    connects_after=frozenset(range(30, 100, 10)),
    never_alone=_words("un una ciento millon millones"),
    doubtful=_words("uno dos once doce quince mil"),
    cues_before=_words("las los tiene tienen tengo tenemos hace cada numero"),
    cues_after=_words("minutos horas dias semanas meses anos veces hijos hijas empleados personas"),
)
_LANGUAGES = (_ENGLISH, _GERMAN, _SPANISH)
_OPENING_WORDS = frozenset(word for language in _LANGUAGES for word in language.terms) - {"a"}
# Pairs in which an English number word is none: "ten" is also a Spanish verb.
_IDIOMS = frozenset({("no", "one"), ("ten", "en"), ("ten", "cuidado"), ("ten", "paciencia")})

_WORD = re.compile(f"([^\\W_{HAN}]+)")
_GERMAN_MULTIPLIER = re.compile("(hundert|tausend)(?:und)?")
_UNIT = re.compile(f" ?(?:{UNIT_PATTERN})(?![a-z])")
# Marks that tie a word into an address, a path or a longer word: one@x.com, two.txt, one-sided.
_TIES = frozenset("-.,:'+=&")
_STRONG_TIES = frozenset("_@/\\#")


def with_digits(folded: str) -> str:
    """The text, whose blanks are single, with every free-standing cardinal in digits."""
    # Words are at the odd places, with what parts them in between.
    pieces = _WORD.split(folded)
    if _OPENING_WORDS.isdisjoint(pieces) and "hundert" not in folded and "tausend" not in folded:
        return folded
    start = 1
    while start < len(pieces):
        end = start
        word = pieces[start]
        if word in _OPENING_WORDS or word == "a" or "hundert" in word or "tausend" in word:
            runs = [(*_run(pieces, start, language), language) for language in _LANGUAGES]
            end, terms, language = max(runs, key=lambda run: (run[0], len(run[1])))
            value = _value(terms) if len(terms) <= _LONGEST_NUMBER else None
            if value is not None and _is_free(pieces, start, end) and _is_meant(pieces, start, end, language):
                pieces[start : end + 1] = [str(value), *[""] * (end - start)]
        start = end + 2
    return "".join(pieces)


def _terms_of(word: str, language: _Language) -> tuple[int, ...]:
    if word in language.terms or language is not _GERMAN:
        return language.terms.get(word, ())
    parts = [part for part in _GERMAN_MULTIPLIER.split(word) if part]
    return tuple(language.terms[part][0] for part in parts) if all(part in language.terms for part in parts) else ()


def _run(pieces: list[str], start: int, language: _Language) -> tuple[int, list[int]]:
    """The place of the last word in the run of this language's number words from `start`, and the run's terms."""
    end, terms = start, list(_terms_of(pieces[start], language))
    while terms and end + 2 < len(pieces):
        following = end + 2
        # A hyphen joins only tens to ones. Elsewhere it is a range: "hundert-zwei".
        if pieces[end + 1] != " " and not (pieces[end + 1] == "-" and language is _ENGLISH and 20 <= terms[-1] < 100):
            break
        if pieces[following] == language.connector and terms[-1] in language.connects_after:
            following += 2
            if following >= len(pieces) or pieces[following - 1] != " ":
                break
        more = _terms_of(pieces[following], language)
        # "Twenty a day" and "hundert eine Woche" end before the article.
        if not more or (more == (1,) and language is not _SPANISH and pieces[following] in language.never_alone):
            break
        end = following
        terms += more
    return end, terms


def _value(terms: list[int]) -> int | None:
    multiplier = max(_MULTIPLIERS.intersection(terms), default=None)
    if multiplier is None:
        tens_and_ones = len(terms) == 2 and terms[0] in range(20, 100, 10) and 0 < terms[1] < 10
        return sum(terms) if len(terms) == 1 or tens_and_ones else None
    place = terms.index(multiplier)
    factor = _value(terms[:place]) if place else 1
    rest = _value(terms[place + 1 :]) if place + 1 < len(terms) else 0
    if not factor or rest is None or max(factor, rest) >= multiplier:
        return None
    return factor * multiplier + rest


def _neighbours(pieces: list[str], start: int, end: int) -> tuple[str, str]:
    return pieces[start - 2] if start > 1 else "", pieces[end + 2] if end + 2 < len(pieces) else ""


def _is_free(pieces: list[str], start: int, end: int) -> bool:
    """Whether digits in this place would neither alter a longer token nor run into other digits."""
    before, after = _neighbours(pieces, start, end)
    left, right = pieces[start - 1], pieces[end + 1]
    if left[-1:] in _STRONG_TIES or right[:1] in _STRONG_TIES or left.endswith("."):
        return False
    if (before and left in _TIES) or (after and right in _TIES):
        return False
    return not (left == " " and before[-1:].isdigit()) and not (right == " " and after[:1].isdigit())


def _is_meant(pieces: list[str], start: int, end: int, language: _Language) -> bool:
    """Whether the run is surely a number, and not an article or a word of another language."""
    if end > start:
        return True
    word = pieces[start]
    before, after = _neighbours(pieces, start, end)
    if word in language.doubtful:
        unit = _UNIT.match("".join(pieces[end + 1 : end + 5]))
        return before in language.cues_before or after in language.cues_after or unit is not None
    return word not in language.never_alone and (before, word) not in _IDIOMS and (word, after) not in _IDIOMS
