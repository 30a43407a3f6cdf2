"""The notation in which a language states its date phrases.

A pattern is a row of symbols with spaces between them. An upper-case symbol is a class of words or a category of
rules, of the same language or of `numeric`; any other is a literal word. `a|b` is either, `a?` is optional, and
`~a`, at the start or the end, must be there but is no part of the mention. No category may contain itself, which
bounds the length of a phrase. The category `MENTION` is what gets reported, the leftmost and longest first.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from everwhen.text.dates.phrases import Meaning

Fields = Mapping[str, object]
"""Values for fields of `Phrase`."""

Words = dict[str, Fields]


def words(spellings: str, **fields: object) -> Words:
    """Spellings, separated by `|`, that all say the same."""
    return dict.fromkeys(spellings.split("|"), fields)


def numbered(name: str, spellings: str) -> Words:
    """Words, separated by spaces, that give the field `name` the values 1, 2, 3 and so on; `-` skips a value."""
    return {
        word: {name: value}
        for value, choices in enumerate(spellings.split(), 1)
        for word in choices.split("|")
        if word != "-"
    }


def seasons(*spellings: str) -> Words:
    """From spring to winter. A season is known by its first month."""
    return {word: {"season": 3 * place} for place, each in enumerate(spellings, 1) for word in each.split("|")}


def parts(*spellings: str) -> Words:
    """The equal parts of a period, in their order. A part that has no word is left empty."""
    count = len(spellings)
    return {word: {"part": (place, count)} for place, each in enumerate(spellings) for word in each.split("|") if word}


def valued(name: str, numbers: Mapping[str, int], limit: int = 99) -> Words:
    return {word: {name: value} for word, value in numbers.items() if value <= limit}


def abbreviated(short: Words) -> Words:
    """The words with and without a full stop."""
    return short | {word + ".": fields for word, fields in short.items()}


@dataclass(frozen=True)
class Rule:
    """Patterns that make a category. With no meaning, the fields of the words pass up to the enclosing rule."""

    category: str
    patterns: tuple[str, ...]
    meaning: Meaning | None
    fields: Fields


def rule(category: str, *patterns: str, means: Meaning | None = None, **fields: object) -> Rule:
    return Rule(category, patterns, means, fields)


# What English, German and Spanish have in common, each with its own words.
SHARED_RULES = (
    rule("COUNT", "N_COUNT|COUNT_WORD"),
    rule("UNIT", "WEEK|ONE_MONTH|YEAR|OTHER_UNIT"),
    rule("LENGTH", "COUNT UNIT|UNITS|DAYS"),
    rule("TODAY", "NOW", means=Meaning.NAMED),
    rule("MONTH_OR_YEAR", "MONTH OF_YEAR?", "N_LIKELY_YEAR", means=Meaning.NAMED),
    rule("MENTION", "BOUND EDGE", means=Meaning.BOUND),
)
_UNITS = "DAYS", "WEEK", "ONE_MONTH", "YEAR", "OTHER_UNIT", "UNITS"
SHARED_TRIGGERS = (*_UNITS, "MONTH", "WEEKDAY", "WEEKEND", "SEASON", "NEAR_DAY")


@dataclass(frozen=True)
class Homograph:
    """Words that, when written in a `doubtful` way, belong to `word_class` only next to certain others."""

    word_class: str
    words: frozenset[str]
    doubtful: Callable[[str], bool]
    after: frozenset[str] = frozenset()
    before: frozenset[str] = frozenset()
    # Whether opening or closing a clause settles the doubt too.
    opening: bool = False
    closing: bool = False


def word_set(spellings: str) -> frozenset[str]:
    return frozenset(spellings.split("|"))


@dataclass(frozen=True)
class Language:
    name: str
    words: Mapping[str, Words]
    rules: tuple[Rule, ...]
    # Every phrase holds a year in digits or a word of these classes; a text without one is not parsed.
    triggers: tuple[str, ...] = ()
    homographs: tuple[Homograph, ...] = ()
    # Frequent words that tell this language from the others, and whether it reads 01/02 as 1 February.
    markers: frozenset[str] = field(default_factory=frozenset)
    day_first: bool = False
    # Regular expressions for a question in lower case: it looks ahead if only the first is found.
    ahead: str = ""
    back: str = ""
    # Found in a sentence that tells of the past, where "in three days" is a duration.
    narrating: str = ""
