"""Looks up a built-in attribute by any of its names."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from everwhen.text.attributes import chinese, english, german, spanish
from everwhen.text.attributes.cardinalities import CARDINALITIES
from everwhen.text.attributes.vocabulary import listed
from everwhen.text.keys import attribute_key

VOCABULARIES = (english.VOCABULARY, german.VOCABULARY, spanish.VOCABULARY, chinese.VOCABULARY)


@dataclass(frozen=True)
class Attribute:
    # The key of `name`, which is in English.
    key: str
    name: str
    cardinality: Literal["one", "many"] | None
    # The keys of the name and of every alias.
    keys: frozenset[str]


def known_attribute(key: str) -> Attribute | None:
    """The built-in attribute that has this `attribute_key` among its keys."""
    return _by_key().get(key)


def built_in_attributes() -> list[Attribute]:
    attributes = []
    for name, cardinality in CARDINALITIES.items():
        aliases = [alias for vocabulary in VOCABULARIES for alias in listed(vocabulary.aliases.get(name, ""))]
        keys = frozenset(attribute_key(alias) for alias in (name, *aliases))
        attributes.append(Attribute(attribute_key(name), name, cardinality, keys))
    return attributes


@cache
def _by_key() -> dict[str, Attribute]:
    return {key: attribute for attribute in built_in_attributes() for key in attribute.keys}
