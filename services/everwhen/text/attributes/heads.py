"""Infers the cardinality of an attribute that is not built in from the noun at its head.

It only ever infers "one", and only where that is safe: None opens a conflict, but a wrong "one" retires a true fact.
"""

import re
from functools import cache
from typing import Literal

from everwhen.text.attributes.catalogue import known_attribute
from everwhen.text.attributes.vocabulary import (
    CHINESE,
    ENGLISH,
    GERMAN,
    IRREGULAR_PLURALS,
    SELECTED_NOUNS,
    SPANISH,
    listed,
)
from everwhen.text.keys import attribute_key

_LONGEST_KEY = 120
# The head of "price of the course" and of "complaint about price" comes before these.
_PREPOSITION = re.compile(" (?:of|for|per|in|at|on|to|with|about|by|from|fur|pro|von|des|der|im|mit|de|del|por|para) ")


def usual_cardinality(key: str) -> Literal["one", "many"] | None:
    """How many values the attribute with this `attribute_key` holds at a time, or None if that is not known."""
    if attribute := known_attribute(key):
        return attribute.cardinality
    words = key.split()
    if not words or len(key) > _LONGEST_KEY or _is_spoilt(key, words):
        return None
    phrase = _PREPOSITION.split(key, maxsplit=1)[0].split()
    is_one = phrase and (_english(phrase) or _german(phrase) or _spanish(phrase) or _chinese(key))
    return "one" if is_one else None


@cache
def _keys(words: str) -> tuple[str, ...]:
    return tuple(attribute_key(word) for word in listed(words))


def _is_spoilt(key: str, words: list[str]) -> bool:
    whole = _keys(ENGLISH.spoilers) + _keys(SPANISH.spoilers)
    stems = _keys(GERMAN.spoilers)
    return any(word in whole or word.startswith(stems) for word in words) or any(
        spoiler in key for spoiler in _keys(CHINESE.spoilers)
    )


def _english(phrase: list[str]) -> bool:
    """The head comes last, and a selector first."""
    known, head = ENGLISH, phrase[-1]
    if phrase[0] in _keys(known.selectors) and len(phrase) > 1:
        is_plural = (head.endswith("s") and not head.endswith(("ss", "us", "is"))) or head in IRREGULAR_PLURALS
        return not is_plural
    return head in _keys(known.heads) or " ".join(phrase[-2:]) in _keys(known.heads)


def _german(phrase: list[str]) -> bool:
    """The head ends the last compound. A plural shows in no one ending, so a selector needs a known singular."""
    known, head = GERMAN, phrase[-1]
    if phrase[0].startswith(_keys(known.selectors)) and head.endswith(_keys(SELECTED_NOUNS)):
        return True
    return head.endswith(_keys(known.heads))


def _spanish(phrase: list[str]) -> bool:
    """The head comes first, and a selector, which agrees with it in number, last."""
    known = SPANISH
    if len(phrase) > 1 and phrase[-1] in _keys(known.selectors):
        return not phrase[0].endswith("s") or phrase[0] == "pais"
    return phrase[0] in _keys(known.heads)


def _chinese(key: str) -> bool:
    known = CHINESE
    return key.endswith(_keys(known.heads)) or (
        key.startswith(_keys(known.selectors)) and key not in _keys(known.selectors)
    )
