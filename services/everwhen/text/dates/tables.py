"""Compiles the words and rules of all languages into the tables that the parser walks, on first use."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import NamedTuple

from everwhen.text.dates.grammar import Fields, Homograph, Language, Rule
from everwhen.text.dates.numeric import NUMERIC
from everwhen.text.dates.tokens import spellings

MENTION = "MENTION"


class Entry(NamedTuple):
    """A word of a class, filed under its first token."""

    rest: list[str]
    symbol: str
    fields: Fields
    homograph: Homograph | None


class Ending(NamedTuple):
    """A rule that is complete, and how many symbols at each end are only context."""

    symbol: str
    rule: Rule
    leading: int
    trailing: int


@dataclass(slots=True)
class State:
    """A node in the trie of all patterns."""

    steps: dict[str, "State"] = field(default_factory=dict)
    endings: list[Ending] = field(default_factory=list)


@dataclass(frozen=True)
class Tables:
    languages: tuple[Language, ...]
    entries: dict[str, list[Entry]]
    root: State
    # Every token that can be part of a phrase, numbers aside, and those of which a phrase needs one.
    vocabulary: frozenset[str]
    triggers: frozenset[str]


@cache
def tables() -> Tables:
    # Imported here, since building the word lists is most of what importing this package would cost.
    from everwhen.text.dates import chinese, english, german, spanish

    languages = (english.ENGLISH, german.GERMAN, spanish.SPANISH, chinese.CHINESE)
    entries: defaultdict[str, list[Entry]] = defaultdict(list)
    root = State()
    vocabulary: set[str] = set()
    triggers = {"/"}
    for language in (NUMERIC, *languages):
        for word_class, tokens, entry in _entries(language):
            entries[tokens[0]].append(entry)
            vocabulary.update(tokens)
            if word_class in language.triggers:
                # Any one token would do; the longest is likely to be the rarest.
                triggers.add(max(reversed(tokens), key=len))
        vocabulary.update(_add_rules(root, language))
    return Tables(languages, dict(entries), root, frozenset(vocabulary), frozenset(triggers))


def _qualified(name: str, language: Language) -> str:
    """Names are private to their language, so that no phrase is pieced together from two."""
    return name if name == MENTION else language.name.upper() + name


def _entries(language: Language) -> Iterator[tuple[str, tuple[str, ...], Entry]]:
    for word_class, words in language.words.items():
        symbol = _qualified(word_class, language)
        doubts = {
            word: doubt for doubt in language.homographs if doubt.word_class == word_class for word in doubt.words
        }
        for word, fields in words.items():
            for tokens in spellings(word):
                yield word_class, tokens, Entry(list(tokens[1:]), symbol, fields, doubts.get(word))


def _add_rules(root: State, language: Language) -> set[str]:
    """Adds every row of symbols that the patterns allow, and returns their literals."""
    own = {*language.words, *(rule.category for rule in language.rules)}
    literals: set[str] = set()

    def choices(element: str) -> list[list[tuple[str, bool]]]:
        """The rows that one element stands for; each symbol with whether it is only context."""
        rows: list[tuple[str, ...]] = [()] if element.endswith("?") else []
        for name in element.removeprefix("~").removesuffix("?").split("|"):
            if name.isupper():
                rows.append((_qualified(name, language) if name in own else name,))
            else:
                for tokens in spellings(name):
                    rows.append(tokens)
                    literals.update(tokens)
        return [[(symbol, element.startswith("~")) for symbol in row] for row in rows]

    for rule in language.rules:
        category = _qualified(rule.category, language)
        for pattern in rule.patterns:
            for choice in product(*map(choices, pattern.split())):
                row = [step for steps in choice for step in steps]
                state = root
                for symbol, _ in row:
                    state = state.steps.get(symbol) or state.steps.setdefault(symbol, State())
                context = [is_context for _, is_context in row]
                state.endings.append(Ending(category, rule, context.index(False), context[::-1].index(False)))
    return literals
