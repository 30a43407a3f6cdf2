"""Which entity a name means, among those whose names share its key.

A name means the one entity that agrees with all its marks, so "Acme" is the only Acme GmbH, and "Acme Inc" is another.
That is settled when a claim is recorded. A second company therefore changes nothing about the first.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from everwhen.memory.instants import Instant
from everwhen.memory.values import SEPARATOR, short
from everwhen.text import keys
from everwhen.text.keys import Marks

_AMBIGUOUS = f"{SEPARATOR}?"


@dataclass(frozen=True, slots=True)
class Spelling:
    """A way in which an entity's name has been written. `family` is the key of the name, and `key` the entity's."""

    family: str
    key: str
    marks: str
    name: str
    recorded_at: Instant


def family_of(name: str) -> str:
    return short(keys.subject_key(name))


def family_of_key(key: str) -> str:
    return key.partition(SEPARATOR)[0]


def marks_of(name: str) -> str:
    return short(SEPARATOR.join(keys.marks_of(name)))


def _parsed(marks: str) -> Marks:
    return Marks(*marks.split(SEPARATOR, 2))


def _entities(spellings: Iterable[Spelling]) -> dict[str, Marks]:
    """Each with all that its spellings say."""
    found: dict[str, Marks] = {}
    for each in spellings:
        pairs = zip(found.get(each.key, Marks()), _parsed(each.marks), strict=True)
        found[each.key] = Marks(*(known or new for known, new in pairs))
    return found


def _agreeing(marks: Marks, entities: dict[str, Marks]) -> list[str]:
    agreeing = [
        key
        for key, known in entities.items()
        if _AMBIGUOUS not in key and all(a == b or not a or not b for a, b in zip(marks, known, strict=True))
    ]
    # "Acme Inc" is the Acme Inc, though an Acme of no known form agrees with it too.
    return [key for key in agreeing if marks.form and entities[key].form] or agreeing


def _own_key(family: str, marks: str, *, ambiguous: bool) -> str:
    # Only the first entity of a family has the family's key.
    return f"{family}{_AMBIGUOUS if ambiguous else SEPARATOR}{' '.join(marks.split())}"


def key_for(family: str, marks: str, spellings: Collection[Spelling], merged: Callable[[str], str | None]) -> str:
    """The entity that a write means. A name that fits several is an entity of its own, until someone merges it.

    `spellings` are those of the name's family, and `merged` gives the key that stands for a merged entity, or None
    for one of which nothing is believed any more.
    """
    entities, undecided = _entities(spellings), _own_key(family, marks, ambiguous=True)
    agreeing = _agreeing(_parsed(marks), entities)
    if len(agreeing) > 1:
        agreeing = [key for key in agreeing if merged(key)] or agreeing[:1]
    if undecided in entities or (len(agreeing) > 1 and len(set(map(merged, agreeing))) > 1):
        return undecided
    if agreeing:
        return min(agreeing)
    return _own_key(family, marks, ambiguous=False) if family in entities else family


def keys_meant(name: str, spellings: Collection[Spelling], *, strict: bool = False) -> list[str]:
    """The entities that a read may mean. Unless `strict`, "Muller" finds Müller where there is no Muller."""
    family, marks, entities = family_of(name), marks_of(name), _entities(spellings)
    if (undecided := _own_key(family, marks, ambiguous=True)) in entities:
        return [undecided]
    found = _agreeing(_parsed(marks), entities)
    if not found and not strict:
        found = _agreeing(_parsed(marks)._replace(letters=""), entities)
    return sorted(found) if entities else [family]


def likeness(first: str, second: str) -> str | None:
    """Why two entities, by their keys, might be one."""
    a, b = family_of_key(first), family_of_key(second)
    if a != b:
        return keys.likeness(a, b)
    return "one name fits several entities" if _AMBIGUOUS in first + second else "one name in two spellings or forms"
