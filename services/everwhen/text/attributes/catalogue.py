"""Looks up a built-in attribute by any of its names."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

from everwhen.text.attributes.table import TABLE
from everwhen.text.attributes.vocabulary import listed
from everwhen.text.keys import attribute_key

_CARDINALITIES: dict[str, Literal["one", "many"] | None] = {"one": "one", "many": "many", "unknown": None}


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


def spellings(key: str) -> tuple[str, str]:
    """The key as it is spelt in Britain and in America."""
    british = re.sub(r"\b(fav|col|flav|neighb)or(?=ite\b|\b)", r"\1our", key)
    return british, re.sub(r"\b(fav|col|flav|neighb)our(?=ite\b|\b)", r"\1or", key)


def built_in_attributes() -> list[Attribute]:
    attributes = []
    for row in TABLE.strip().replace("\n    ", " ").splitlines():
        if not row.startswith("#"):
            name, cardinality, aliases = row.split(":")
            keys = frozenset(attribute_key(alias) for alias in (name, *listed(aliases)))
            attributes.append(Attribute(attribute_key(name), name, _CARDINALITIES[cardinality.strip()], keys))
    return attributes


@cache
def _by_key() -> dict[str, Attribute]:
    return {key: attribute for attribute in built_in_attributes() for key in attribute.keys}
