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
        return *self.slot_of(claim), self.with_value_meant(claim).side

    def keys_around(self, claim: Claim) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Every subject key and every attribute key that means the claim's slot."""
        return tuple(self.entities.keys_of(claim.subject_key)), tuple(
            sorted(self.attributes.resolve(claim.attribute_key).keys)
        )

    def _merged_entity(self, claim: Claim) -> str | None:
        """The key of the entity that the claim's value names, if a merge has given that several names."""
        if not self.entities.names or not claim.subject_key:
            return None
        attribute = self.slot_of(claim)[1]
        kind = values.kind_of(values.leading(attribute.key, attribute.keys))
        if kind is values.Kind.VERBATIM or values.is_a_naming(attribute.key):
            return None
        # A denial has no object, and the marker of an erased end has no value.
        is_bare = claim.negated and claim.value and kind is not values.Kind.ORGANISATION
        key = family_of(claim.value) if is_bare else claim.object_key or claim.value_key
        if len(meant := self.entities.keys_of(key)) == 1:
            return None
        # The flower is not the Rose who was merged into Rosemary.
        is_word = claim.value.isalpha() and claim.value.islower() and not self.entities.names[key].islower()
        return None if is_word and kind is not values.Kind.ORGANISATION else meant[0]

    def has_other_keys(self, claim: Claim) -> bool:
        """Whether claims with other stored keys may have its value: by a merge, or under an alias of another kind."""
        if values.are_of_several_kinds(self.slot_of(claim)[1].keys):
            return True
        return bool(claim.subject_key) and (
            self._merged_entity(claim) is not None or claim.value_key in self.entities.names
        )

    def with_value_meant(self, claim: Claim) -> Claim:
        key, attribute = claim.value_key, self.slot_of(claim)[1]
        if claim.value and values.are_of_several_kinds(attribute.keys):
            leading = values.leading(attribute.key, attribute.keys)
            if values.kind_of(leading) is not values.Kind.ORGANISATION:
                key = values.short(values.value_key(claim.value, leading))
            elif values.kind_of(claim.attribute) is not values.Kind.ORGANISATION:
                key = claim.object_key or family_of(claim.value)
        key = self._merged_entity(claim) or key
        return claim if key == claim.value_key else replace(claim, value_key=key)
