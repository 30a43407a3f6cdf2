"""The shape of what one language knows about statements.

Every string is a regular expression that ignores case, and `{name}` stands for the word class of that name. In rules,
`{s}` is the subject, `{v}` the value, `{a}` an attribute noun, `{q}` a qualifier and `{x}` something that is set aside.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

# Stands for the speaker while a sentence is read, so that no speaker's name can change the reading.
SELF = "Xself"

Rewrites = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Language:
    code: str
    # What parts words: a blank, or nothing.
    gap: str
    # The word classes. The English module says what each is for.
    classes: dict[str, str]
    # The text with the first person put into the third, under the given name.
    third_person: Callable[[str, str], str]
    # Contractions and the like, undone before anything else.
    spellings: Rewrites
    negations: Rewrites
    # Applied once a start is named: "has lived" is then "lives".
    dated_tenses: Rewrites
    word_order: Rewrites
    # How a date is written for a past start, a start ahead, an end, and an event on a day, in a month and in a year.
    datings: tuple[str, str, str, str, str, str]
    # Lines of "relation: pattern", tried in order. "^" marks an event that sets the state, and "!" a verb that denies.
    rules: str
    # Patterns with the groups `s` (the holder) and `a` (the noun).
    possessives: tuple[str, ...]
    capitals_name: bool = True


def rows(table: str) -> list[str]:
    """A line that starts with "#" is a comment, and an indented one goes on with the line above it."""
    joined = re.sub(r"\n    (?=\|)", "", table.strip()).replace("\n    ", " ")
    return [row for row in joined.splitlines() if not row.startswith("#")]


def classes(table: str) -> dict[str, str]:
    """From rows of "name: pattern" and of "name = words"."""
    parts = (re.split("(: | = )", row, maxsplit=1) for row in rows(table))
    return {name: text if sign == ": " else words(text) for name, sign, text in parts}


def words(text: str) -> str:
    """A pattern for any of these blank-parted words, in which "_" stands for a blank."""
    longest_first = sorted(text.split(), key=lambda word: -len(re.sub(r"\(\?<?[=!][^)]*\)", "", word)))
    return "(?:" + "|".join(word.replace("_", " ") for word in longest_first) + ")"
