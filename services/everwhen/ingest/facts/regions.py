"""Which slots must be derived again after a claim, an edit, a rule or a merge. Only reads."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import Connection

from everwhen.memory.changes import has_turns
from everwhen.memory.claims import Cardinality, Claim, Stance
from everwhen.memory.facts import Region, State
from everwhen.memory.increments import keeps_cardinality
from everwhen.memory.instants import EARLIEST
from everwhen.memory.timeline import vote_of
from everwhen.memory.vocabulary import Vocabulary
from everwhen.store import changes, claims, facts
from everwhen.store.slots import StoredSlot

# Bounds the memory that one derivation takes.
_SUBJECTS_A_REGION = 500
_WIDENINGS = 8


class Regions:
    """Those that one method returns do not overlap."""

    def __init__(self, connection: Connection, space_id: int, vocabulary: Vocabulary) -> None:
        self._here = connection, space_id
        self._vocabulary = vocabulary
        self._slots: dict[tuple[str, str], StoredSlot] = {}

    def slot_of(self, claim: Claim) -> StoredSlot:
        subject, attribute = self._vocabulary.slot_of(claim)
        if (key := (subject, attribute.key)) not in self._slots:
            self._slots[key] = StoredSlot(*self._here, *key, Region(*self._vocabulary.keys_around(claim)))
        return self._slots[key]

    def around(self, claim: Claim, *, whole: bool = False) -> Region:
        """A claim's slot. Values in a slot of many do not touch each other, so there only its own value is read.

        `whole` is for changes that may alter the slot's cardinality.
        """
        whole = whole or self._vocabulary.has_other_keys(claim)
        narrow = not claim.attribute_key or (not whole and self.slot_of(claim).cardinality() == Cardinality.MANY)
        return Region(*self._vocabulary.keys_around(claim), claim.value_key if narrow else None)

    def window_around(self, *new: Claim) -> State | None:
        """The slot of some new claims, between two moments that no fact, edit or coarse start reaches across.

        What lies outside is not touched by them. None if the whole slot must be read.
        """
        claim = min(new, key=lambda each: each.valid_from)
        slot, start, end = self.slot_of(claim), claim.valid_from - 1, None
        if (cardinality := slot.cardinality()) is None or cardinality == Cardinality.MANY:
            return None
        # Only where each value is sure to end the one before does the claim leave all later ones alone.
        is_plain = len(new) == 1 and claim.horizon is None and not self._vocabulary.slot_of(claim)[1].protected
        if is_plain and cardinality == Cardinality.ONE and (later := slot.fact_after(claim.valid_from)):
            end = later.fact.valid_from + 1
        for _ in range(_WIDENINGS):
            lasting, reaching = slot.facts_within(start, end), slot.claims_reaching(start)
            # A coarse start that the claim may move takes the end of the fact before it along.
            starts = (each.valid_from - ((each.begins_by or EARLIEST) > claim.valid_from) for each in reaching)
            ends = [end, *(fact.valid_to for fact in lasting)]
            wider = min([start, *starts, *(fact.valid_from for fact in lasting)])
            further = None if reaching or None in ends else max(each for each in ends if each is not None)
            if (wider, further) == (start, end):
                break
            start, end = wider, further
        else:
            return None
        beyond = [] if end is None else slot.facts_within(end, end + 1)
        lasting += beyond
        supports = facts.supports_by_heads(*self._here, [fact.head for fact in lasting])
        heads = {support.claim: support.head for support in supports if support.recorded_to is None}
        stated = claims.by_revisions(*self._here, heads) | {each.revision: each for each in (*reaching, *new)}
        naming, attribute = changes.naming(*self._here, stated), self._vocabulary.slot_of(claim)[1]
        counting = [stated[revision] for revision in heads]
        if has_turns(naming) or not all(keeps_cardinality(each, attribute, cardinality, counting) for each in new):
            return None
        # The answer to an end shows the value's last fact, wherever that lies.
        own = (fact for fact in lasting if stated[fact.head].side == claim.side and fact.valid_from < claim.valid_from)
        if len(new) == 1 and claim.stance == Stance.ENDS and (not any(own) or any(each.begins_by for each in reaching)):
            return None
        region, current = Region(*self._vocabulary.keys_around(claim)), {fact.head: fact for fact in lasting}
        return State(
            region, stated, naming, current, heads, cardinality=cardinality, beyond=[fact.head for fact in beyond]
        )

    def narrows(self, claim: Claim) -> bool:
        """Whether the claim can put in doubt that its slot has many values."""
        vote = claim.cardinality or vote_of(claim, self._vocabulary.slot_of(claim)[1])
        return vote not in ("", Cardinality.MANY)

    def _widened(self, region: Region) -> Region:
        """A value that a decision has made take turns with others cannot be derived alone."""
        if region.value is None or not any(region.attributes):
            return region
        naming = changes.naming(*self._here, claims.in_region(*self._here, region))
        return region._replace(value=None) if has_turns(naming) else region

    def of_claims(self, named: Iterable[Claim]) -> list[Region]:
        """Losing or regaining a claim that states a cardinality may change the slot's."""
        distinct = {
            (c.subject_key, c.attribute_key, c.value_key, c.cardinality, c.implied_cardinality): c for c in named
        }.values()
        regions = {
            self.around(claim, whole=bool(claim.cardinality or claim.implied_cardinality) or self.narrows(claim))
            for claim in distinct
        }
        regions = set(map(self._widened, regions))
        return [r for r in regions if r.value is None or r._replace(value=None) not in regions]

    def of_slots(self, slots: Iterable[tuple[str, str]]) -> list[Region]:
        """By the keys of subjects and attributes. One region for each attribute."""
        entities, subjects = self._vocabulary.entities, defaultdict(set)
        for subject, attribute in slots:
            subjects[self._vocabulary.attributes.resolve(attribute).keys].update(entities.keys_of(subject))
        return [Region(sorted(own), sorted(attributes)) for attributes, own in subjects.items()]

    def under_merge(self, keys: Collection[str], earlier: Vocabulary) -> list[Region]:
        """Every slot whose subject or value is an entity that these names meant before, or mean now."""
        entities = self._vocabulary.entities
        named = {each for key in keys for each in (*earlier.entities.keys_of(key), *entities.keys_of(key))}
        subjects = {each for key in named for each in entities.keys_of(key)}
        own = [(subject, key) for key in facts.attributes_of(*self._here, subjects) for subject in subjects]
        return self.of_slots([*own, *facts.slots_naming(*self._here, subjects)])

    def under_rule(self, rule: str, earlier: Vocabulary, others: Sequence[Region]) -> list[Region]:
        """Every slot that the attribute's names meant before the rule changed, or mean now."""
        attributes, entities = self._vocabulary.attributes, self._vocabulary.entities
        touched = earlier.attributes.resolve(rule).keys | attributes.resolve(rule).keys
        # An alias may have hidden an inherited rule, and so have freed that rule's aliases.
        touched = frozenset().union(*(earlier.attributes.resolve(each).keys for each in touched))
        keys = tuple(sorted({key for each in touched for key in attributes.resolve(each).keys}))
        subjects = sorted(set(map(entities.resolve, claims.subjects_with(*self._here, keys))))
        parts = (subjects[first : first + _SUBJECTS_A_REGION] for first in range(0, len(subjects), _SUBJECTS_A_REGION))
        regions = [Region([key for subject in part for key in entities.keys_of(subject)], keys) for part in parts]
        return regions + [region for region in others if not set(region.attributes) & set(keys)]
