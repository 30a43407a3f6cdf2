"""Whatever the text and the reference time, the result is well formed; and the grammars are sound."""

import random
from dataclasses import fields
from datetime import UTC, datetime
from graphlib import TopologicalSorter
from itertools import pairwise

import pytest

from everwhen.text.dates import find_dates, query_period
from everwhen.text.dates.numeric import CLAUSE_END, NUMERIC, number_classes
from everwhen.text.dates.phrases import Phrase
from everwhen.text.dates.tables import tables

REFERENCES = [
    datetime.fromisoformat(text)
    for text in ("0001-01-01T00:00+14:00", "0001-12-31T00:00Z", "2024-02-29T23:59-12:00", "9999-12-31T23:59-12:00")
]
NUMBERS = ["0", "1", "3", "05", "12", "29", "31", "53", "99", "999", "1000", "2023", "2999", "三", "二十", "二〇二三"]
NOISE = [
    "\0",
    "\ud800",
    "\u0301",
    "²",
    "½",
    "٣",
    "İ",
    "ﬁ",
    "🙂",
    "\n\n",
    "9" * 5000,
    "十十",
    "１２",
    "3三",
    "一二三四五",
]
LANGUAGES = (NUMERIC, *tables().languages)


def names(pattern):
    return [name for element in pattern.split() for name in element.removeprefix("~").removesuffix("?").split("|")]


def sentence(symbol, language, rng):
    """A random phrase that the grammar accepts."""
    if not symbol.isupper():
        return [symbol]
    for owner in (language, NUMERIC):
        if symbol in owner.words:
            return [rng.choice(list(owner.words[symbol]))]
        if patterns := [pattern for rule in owner.rules if rule.category == symbol for pattern in rule.patterns]:
            elements = [e for e in rng.choice(patterns).split() if not e.endswith("?") or rng.random() < 0.5]
            return [word for element in elements for word in sentence(rng.choice(names(element)), owner, rng)]
    return [rng.choice([number for number in NUMBERS if symbol in dict(number_classes(number))])]


def assert_well_formed(text, reference):
    mentions = find_dates(text, reference)
    assert all(first.end <= second.start for first, second in pairwise(mentions))
    for mention in filter(None, [*mentions, query_period(text, reference)]):
        assert 0 <= mention.start < mention.end <= len(text)
        assert mention.period_from.astimezone(UTC) < mention.period_to.astimezone(UTC)
        assert mention.period_from.utcoffset() == reference.utcoffset()


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.name or "digits")
def test_random_phrases_at_the_ends_of_the_calendar(language):
    rng = random.Random(7)
    for _ in range(1500):
        words = sentence("MENTION", language, rng) + sentence("MENTION", language, rng)
        words.insert(rng.randrange(len(words) * 2), rng.choice(NOISE + NUMBERS))
        assert_well_formed(rng.choice([" ", " ", ""]).join(words), rng.choice(REFERENCES))


@pytest.mark.parametrize("unit", ["1", "1.", "1/ ", "一", "一月", "may ", "from 3 May 2023 to ", "\u0301", "\n"])
def test_long_repetitive_text(unit):
    text = unit * (20_000 // len(unit)) + " ok yesterday"
    assert find_dates(text, REFERENCES[2])[-1].end == len(text)


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.name or "digits")
def test_no_category_contains_itself(language):
    """The parser's linear time rests on this."""
    graph = TopologicalSorter()
    for rule in language.rules:
        graph.add(rule.category, *(name for pattern in rule.patterns for name in names(pattern)))
    graph.prepare()


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.name or "digits")
def test_every_symbol_and_field_is_defined(language):
    defined = {name for number in NUMBERS for name, _ in number_classes(number)}
    for owner in (language, NUMERIC):
        defined |= {*owner.words, *(rule.category for rule in owner.rules)}
    used = {name for rule in language.rules for pattern in rule.patterns for name in names(pattern) if name.isupper()}
    assert used <= defined
    elements = {element for rule in language.rules for pattern in rule.patterns for element in pattern.split()}
    assert all(element.startswith("~") for element in elements if CLAUSE_END in element)
    assert set(language.words) <= used | set(NUMERIC.words)
    given = [
        *(rule.fields for rule in language.rules),
        *(f for words in language.words.values() for f in words.values()),
    ]
    assert {name for each in given for name in each} <= {field.name for field in fields(Phrase)}
