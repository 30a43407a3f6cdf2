"""The attributes of one value that a space knows, and their subjects, as gathered from its callers' claims."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from everwhen.memory.attributes import Attributes
from everwhen.memory.claims import Cardinality, Claim
from everwhen.memory.edits import is_filed_by_caller
from everwhen.memory.names import family_of
from everwhen.text.attributes import known_attribute

_MOST_ATTRIBUTES, _MOST_VALUES, _LONGEST_VALUE = 64, 24, 80


class KnownAttribute(NamedTuple):
    """`values` are its latest, the last first. It `is_firm` unless only the wording of sentences has named it."""

    name: str
    values: tuple[str, ...]
    is_firm: bool = True


@dataclass
class _Seen:
    known: KnownAttribute
    first_subject: str
    has_several_subjects: bool = False
    is_one: bool = False


@dataclass
class Slots:
    """Only one thread at a time may add to it."""

    subjects: set[str] = field(default_factory=set)
    _seen: dict[str, _Seen] = field(default_factory=dict)

    def add(self, claim: Claim) -> None:
        is_firm = is_filed_by_caller(claim) or known_attribute(claim.attribute_key) is not None
        if not claim.subject or claim.negated or claim.implied_cardinality == Cardinality.MANY:
            return
        if not is_firm and claim.attribute.casefold() not in claim.text.casefold():
            return
        self.subjects.add(family_of(claim.subject))
        seen = self._seen.pop(claim.attribute_key, _Seen(KnownAttribute(claim.attribute, (), False), claim.subject_key))
        values = dict.fromkeys([claim.value] * (len(claim.value) <= _LONGEST_VALUE) + [*seen.known.values])
        seen.known = KnownAttribute(seen.known.name, tuple(values)[:_MOST_VALUES], seen.known.is_firm or is_firm)
        seen.has_several_subjects |= claim.subject_key != seen.first_subject
        seen.is_one = (claim.cardinality or claim.implied_cardinality or seen.is_one) in (Cardinality.ONE, True)
        self._seen[claim.attribute_key] = seen

    def attributes(self, rules: Attributes) -> Mapping[str, KnownAttribute]:
        """By their keys: those that the space's rules give one value, and those last in use. None is protected."""
        found = {key: KnownAttribute(rule["name"], ()) for key, rule in rules.rules.items() if rule["cardinality"]}
        for stored, seen in reversed(list(self._seen.items())):
            meant = rules.resolve(stored)
            if old := found.get(meant.key):
                found[meant.key] = old._replace(
                    values=tuple(dict.fromkeys(old.values + seen.known.values))[:_MOST_VALUES]
                )
            elif len(found) < _MOST_ATTRIBUTES and (seen.is_one or meant.cardinality == Cardinality.ONE):
                found |= {meant.key: seen.known} if seen.known.is_firm or seen.has_several_subjects else {}
        usable = (
            key
            for key in found
            if not rules.resolve(key).protected and rules.resolve(key).cardinality != Cardinality.MANY
        )
        return {key: found[key] for key in usable}
