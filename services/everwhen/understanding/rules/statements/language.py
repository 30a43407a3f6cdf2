"""The notation of what one language knows about statements: tables of regular expressions that ignore case.

`{name}` stands for the word class of that name. In rules, `{s}` is the subject, `{v}` the value, `{a}` an attribute
noun, `{q}` a qualifier and `{x}` something that is set aside.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

# Stands for the speaker while a sentence is read, so that no speaker's name can change the reading.
SELF = "Xself"


class Language(NamedTuple):
    code: str
    # The English module says what each is for. "noun X" means attribute X, "value X" is one of its values.
    classes: dict[str, str]
    # Rows of "stage: pattern → replacement". Spellings come first, tenses once a start is named, and order last.
    rewrites: str
    # Rows of "relation: pattern", tried in order. "^" marks an event that sets the state, and "!" a verb that denies.
    rules: str
    # The text with the first person put into the third, under the given name.
    third_person: Callable[[str, str], str]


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
