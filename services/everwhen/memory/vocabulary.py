"""Which slot a claim belongs to and which value it has, under a space's attribute rules and merges."""

from collections.abc import Sequence
from dataclasses import replace

from everwhen.memory import values
from everwhen.memory.attributes import Attribute, Attributes
from everwhen.memory.changes import Change
from everwhen.memory.claims import Claim
from everwhen.memory.entities import Entities
from everwhen.memory.names import family_of


class Vocabulary:
    def __init__(self, changes: Sequence[Change]) -> None:
        self.attributes = Attributes(changes)
        self.entities = Entities(changes)

    def slot_of(self, claim: Claim) -> tuple[str, Attribute]:
        return self.entities.resolve(claim.subject_key), self.attributes.resolve(claim.attribute_key)

    def place_of(self, claim: Claim) -> tuple[str, Attribute, str]:
        """Equal for claims that say the same, whatever their times."""
        return *self.slot_of(claim), self.with_merged_value(claim).side

    def keys_around(self, claim: Claim) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Every subject key and every attribute key that means the claim's slot."""
        return tuple(self.entities.keys_of(claim.subject_key)), tuple(
            sorted(self.attributes.resolve(claim.attribute_key).keys)
        )

    def merged_value(self, claim: Claim) -> str | None:
        """The key of the entity that the claim's value names, if a merge has given that several names."""
        if not self.entities.names or not claim.subject_key or values.is_a_naming(self.slot_of(claim)[1].key):
            return None
        if (kind := values.kind_of(claim.attribute_key)) is values.Kind.VERBATIM:
            return None
        # A denial has no object, and the marker of an erased end has no value.
        is_bare = claim.negated and claim.value and kind is not values.Kind.ORGANISATION
        meant = self.entities.keys_of(family_of(claim.value) if is_bare else claim.object_key or claim.value_key)
        return meant[0] if len(meant) > 1 else None

    def with_merged_value(self, claim: Claim) -> Claim:
        key = self.merged_value(claim)
        return replace(claim, value_key=key) if key and key != claim.value_key else claim
