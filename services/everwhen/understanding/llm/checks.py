"""Finds the names and numbers that the model has brought in, which nothing that it was shown has."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from fractions import Fraction
from itertools import pairwise, product

from everwhen.text import numbers
from everwhen.text.dates import find_dates
from everwhen.text.keys import text_key
from everwhen.text.keys.characters import HAN
from everwhen.understanding.llm.dating import readings
from everwhen.understanding.llm.quoting import squeezed
from everwhen.understanding.rules.talk import find_names, language_of

_NUMERAL = re.compile(r"\d{1,18}(?:\.\d{1,9})?")
_DIGITS = re.compile(r"\d{1,18}")
_WORD = re.compile(r"[^\W\d_]+")
_DAY_AND_MONTH = re.compile(r"\b\d\d?\b(?=\W{1,2}\w+ (?:19|20)\d\d\b)")
_HAN_RUN = re.compile(f"[{HAN}]+")
_SHORT_AMOUNT = re.compile("([一二两三四五六七八九])[万千百]([一二三四五六七八九])")
_UNIT = re.compile(r"(?<=\d) [A-ZÄÖÜ]\w+")
_HALF = re.compile(r"(?i)\b(?:half|halb\w*|hälfte|medi[oa]|mitad)\b|半")
_YEAR = timedelta(370)
# As in "1.2k" and "3万".
_SCALES = 1, 100, 10**3, 10**4, 10**6, 10**8, 10**9
_ENDING = 2
_LEAST_STEM = 4
_MOST_OPERANDS = 12
_NUMBER_WORDS = {
    **numbers.english_cardinals(),
    **numbers.english_ordinals(),
    **numbers.german_cardinals(),
    **numbers.spanish_cardinals(),
    **numbers.CHINESE_DIGITS,
    "dozen": 12,
    "decade": 10,
    "fortnight": 14,
    "century": 100,
    "noon": 12,
}


def numbers_in(text: str) -> set[Fraction]:
    """However they are written: "1.2k" and "twelve hundred" are 1200."""
    return set(map(Fraction, _NUMERAL.findall(text_key(text))))


def _any_numbers(text: str) -> set[Fraction]:
    """Also the parts of "25:50", and number words that may be none."""
    words = _NUMBER_WORDS.keys() & {*_WORD.findall(text.casefold()), *text}
    # "一万二" is 1.2 times ten thousand.
    short = {Fraction(10 * _NUMBER_WORDS[a] + _NUMBER_WORDS[b], 10) for a, b in _SHORT_AMOUNT.findall(text)}
    return (
        short
        | numbers_in(text)
        | set(map(Fraction, _DIGITS.findall(text)))
        | {Fraction(_NUMBER_WORDS[w]) for w in words}
    )


class Grounds:
    """All that the model was shown in one request."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._text = "\n".join(texts)
        self._letters, self._numbers = squeezed(self._text), _any_numbers(self._text)
        self._abbreviations = {
            word.casefold() for word in _WORD.findall(self._text) if word.isupper() and len(word) > 1
        }

    def has_name(self, name: str) -> bool:
        """Its words may be inflected, or parts of compounds. With a number, that names it, and is checked by itself."""
        if _DIGITS.search(name):
            return True
        if any(_is_short_for(short, squeezed(name)) for short in self._abbreviations):
            return True
        # In Chinese nothing shows where a name ends.
        pairs = [first + second for run in _HAN_RUN.findall(name) for first, second in pairwise(run)]
        words = (squeezed(word) for word in _WORD.findall(_HAN_RUN.sub(" ", name)) if not word.islower())
        has_words = all(word[: max(len(word) - _ENDING, _LEAST_STEM)] in self._letters for word in words)
        return has_words and 2 * sum(pair in self._letters for pair in pairs) >= len(pairs)

    def unfounded(self, written: str, turn: str, said_at: datetime, changed: str) -> set[str]:
        """The names and numbers of `written`. A number may be worked out from the turn and the facts `changed`."""
        text = self._without_dates(written, said_at)
        # In German every noun looks like the name of a thing.
        is_german = "de" in (language_of(written), language_of(turn))
        found = (name for name in find_names(_UNIT.sub("", text)) if name.type != "thing" or not is_german)
        names = {name.text for name in found if not self.has_name(name.text)}
        if new := {n for n in numbers_in(text) if self._numbers.isdisjoint(n / scale for scale in _SCALES)}:
            # A number word is as often an article, or stands for "both" or "no".
            is_reworded = _DIGITS.search(text) and self._numbers.issuperset(map(Fraction, _DIGITS.findall(text)))
            new = set() if is_reworded else new - {0, 1, 2}
        if new:
            new -= set(_derived(turn, changed, said_at.year))
        return names | set(map(str, new))

    def _without_dates(self, text: str, said_at: datetime) -> str:
        """The model writes out "last week" and the day of the turn, so a date near that is its to give."""
        for date in reversed(find_dates(text, said_at)):
            is_near = date.period_from - _YEAR < said_at < date.period_to + _YEAR
            if is_near or any(
                date.period_from < each.period_to and each.period_from < date.period_to
                for each in readings(self._text, said_at)
            ):
                text = f"{text[: date.start]} , {text[date.end :]}"
        return _DAY_AND_MONTH.sub(" ", text)


def _is_short_for(short: str, name: str) -> bool:
    """As "msft" is for "microsoft": its letters stand there in their order, from the first on."""
    letters = iter(name)
    return name.startswith(short[0]) and all(letter in letters for letter in short)


def _derived(turn: str, changed: str, year: int) -> Iterator[Fraction]:
    """One step of arithmetic. "Another" and "double" are said in too many ways to look for, so 1 and 2 always count."""
    said = sorted(_any_numbers(turn))[:_MOST_OPERANDS]
    known = [*sorted(_any_numbers(changed))[:_MOST_OPERANDS], *(said if len(said) > 1 else ())]
    for base, step in product(known, {*said, 1, 2} - {0}):
        yield from (base + step, abs(base - step), base * step, base / step)
        yield from (base * (100 + step) / 100, base * (100 - step) / 100, base * step / 100)
    # "3pm", "'98" and "half".
    yield from (number + offset for number in said for offset in (12, 1900, 2000))
    if _HALF.search(turn):
        yield from (*map(Fraction, ("0.5", "30", "50")), *(hour + offset for hour in said for offset in (-1, 11)))
    yield from (Fraction(year + sign * step) for step in [Fraction(0), Fraction(1), *said] for sign in (1, -1))
