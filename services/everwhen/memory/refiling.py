"""The keys that a claim of the first release gets today by its stored words, and the edits that still apply to it."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from everwhen.memory import values
from everwhen.memory.attributes import Attribute
from everwhen.memory.changes import Change
from everwhen.memory.claims import Cardinality, Claim, Draft, Filing, Reading, filing_of
from everwhen.memory.episodes import Episode
from everwhen.memory.facts import Fact, Region, State, derive
from everwhen.memory.instants import LATEST, Instant
from everwhen.memory.journal import Action
from everwhen.memory.vocabulary import Vocabulary
from everwhen.text import keys

# The digest of a speaker and a colon, before the key of a sentence in the first person.
_VOICE = 17
_EDITS = {
    Action.FACT_INVALIDATED,
    Action.FACT_CORRECTED,
    Action.FACT_RETRACTED,
    Action.FACT_PINNED,
    Action.CONFLICT_DECIDED,
}


class Refiler:
    """Takes a space's claims in their order. `as_told` gives a draft with what its wording tells."""

    def __init__(
        self,
        entity_of: Callable[[str], str],
        vocabulary: Vocabulary,
        as_told: Callable[[Draft, Episode | None, Instant], Draft],
    ) -> None:
        self._as_told = as_told
        self._entity_of = entity_of
        self._vocabulary = vocabulary
        self._firsts: dict[Filing, Filing] = {}
        self._starts: dict[tuple[str, Attribute], list[tuple[Instant, str, Filing]]] = defaultdict(list)

    def filing_of(self, claim: Claim, source: Episode | None) -> Filing:
        """A condensed claim has the words of another, and follows the first claim that had its keys."""
        old = claim.filing_at(LATEST)
        new = self._by_its_words(claim, source) or self._firsts.get(old, old)
        self._firsts.setdefault(old, new)
        self._starts[self._vocabulary.slot_of(claim)].append((claim.valid_from, old.value_key, new))
        return new

    def filings_of_marker(self, marker: Claim) -> list[Filing]:
        """After all other claims. It has no words, so these are all whose values it may end, the latest first."""
        old, slot = marker.filing_at(LATEST), self._starts[self._vocabulary.slot_of(marker)]
        others = [(start, new) for start, value, new in slot if old.value_key in ("", value)]
        ended = sorted((each for each in others if each[0] < marker.valid_from), reverse=True) or others[:1]
        filings = (new._replace(value_key=old.value_key and new.value_key, object_key="") for _, new in ended)
        return list(dict.fromkeys(filings)) or [old]

    def _by_its_words(self, claim: Claim, source: Episode | None) -> Filing | None:
        draft = Draft(
            claim.text, claim.subject, claim.attribute, claim.value, "", None, None, (), "", negated=claim.negated
        )
        if claim.subject:
            filing = filing_of(replace(draft, reading=Reading(value_type=claim.value_type)), self._entity_of)
            return filing._replace(attribute_key=claim.attribute_key)
        if not claim.attribute_key:
            key = keys.text_key(claim.text)
            voice = claim.value_key[:_VOICE] if claim.value_key != values.short(key) else ""
            is_own = values.short(voice + key) == claim.value_key
            return Filing("", "", values.short(voice + values.sentence_key(claim.text)), "") if is_own else None
        # Only the digest of a frame was stored, so the sentence is read again. The same digest shows the same reading.
        read = self._as_told(draft, source, claim.recorded_at)
        frame = read.reading.frame if read.reading else ""
        has_value = claim.value_key in (keys.value_key(read.value), keys.text_key(read.value))
        is_own = "~" + hashlib.sha256(frame.encode()).hexdigest()[:32] == claim.attribute_key
        return filing_of(read, self._entity_of) if is_own and (claim.corrects is None or has_value) else None


def ends_by(markers: Sequence[Claim], state: State, vocabulary: Vocabulary) -> list[list[int]]:
    """The ends that the markers would set if they were in this region, by claim."""
    after = derive(replace(state, claims={**state.claims, **{each.revision: each for each in markers}}), vocabulary, 0)
    ends = {claim: after.facts[head].valid_to for claim, head in after.heads.items()}
    return [
        [claim, end]
        for claim, end in sorted(ends.items())
        if end is not None and state.facts[state.heads[claim]].holds_at(end)
    ]


def is_edit(change: Change) -> bool:
    """Whether it was aimed at whole facts, and so names whatever claims those had."""
    return change.action in _EDITS and bool(change.target)


def strays(
    edit: Change, named: Mapping[int, Claim], seen: Collection[Fact], old: Vocabulary, new: Vocabulary
) -> list[int]:
    """The claims that an edit took along only because they were filed with what it was meant for.

    It was meant for the facts that were `seen` then, each in the words of its head. A decision was meant for the
    rivals of those that it kept.
    """
    body = edit.body
    if edit.action == Action.CONFLICT_DECIDED:
        seen = [fact for fact in seen if fact.head not in body.get("withdraws", ())]

    def places(claim: Claim) -> tuple[tuple[object, ...], tuple[object, ...]]:
        before = replace(claim, **claim.filing_at(edit.recorded_at)._asdict())
        return (*old.slot_of(before), before.side), new.place_of(claim)

    def is_stray(claim: Claim) -> bool:
        (was, now), is_parted = places(claim), False
        for fact in seen:
            # A place is a subject, an attribute and a value.
            # Where one value follows another, to bring back a later spelling would overrule the edit.
            parts = 2 if fact.cardinality == Cardinality.ONE and "pins" not in body else 3
            its_was, its_now = places(named[fact.head])
            if any(was[:n] == its_was[:n] and now[:n] != its_now[:n] for n in range(1, parts + 1)):
                is_parted = True
            elif now[:2] == its_now[:2]:
                return False
        return is_parted

    touched = {*body.get("withdraws", ()), *body.get("pins", ()), *(claim for claim, _ in body.get("ends", ()))}
    return sorted(key for key in touched & named.keys() if not named[key].is_erased and is_stray(named[key]))


def joined(regions: Sequence[Region]) -> list[Region]:
    """A fact whose claims now have several frames is derived with all of them at once."""
    frames = [key for region in regions for key in region.attributes if key.startswith("~")]
    others = [region for region in regions if not region.attributes[0].startswith("~")]
    return [*others, Region([""], frames)] if frames else others
