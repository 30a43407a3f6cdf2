"""The keys that a claim of the first release gets today. They follow from the words that it has stored."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from everwhen.language import keys
from everwhen.memory import values
from everwhen.memory.claims import Claim, Draft, Filing, Reading, filing_of
from everwhen.memory.episodes import Episode
from everwhen.memory.facts import Region
from everwhen.memory.instants import LATEST, Instant
from everwhen.memory.understanding import as_told

# The digest of a speaker and a colon, before the key of a sentence in the first person.
_VOICE = 17


class Refiler:
    """Takes a space's claims in their order."""

    def __init__(self, entity_of: Callable[[str], str]) -> None:
        self._entity_of = entity_of
        self._firsts: dict[Filing, Filing] = {}
        self._starts: dict[tuple[str, str], list[tuple[Instant, str, Filing]]] = defaultdict(list)

    def filing_of(self, claim: Claim, source: Episode | None) -> Filing:
        """A condensed claim has the words of another, and follows the first claim that had its keys."""
        old = claim.filing_at(LATEST)
        new = self._by_its_words(claim, source) or self._firsts.get(old, old)
        self._firsts.setdefault(old, new)
        self._starts[old[:2]].append((claim.valid_from, old.value_key, new))
        return new

    def filing_of_marker(self, marker: Claim) -> Filing:
        """After all other claims. It has no words, and goes with the claim that it ends, so that this stays ended."""
        old = marker.filing_at(LATEST)
        others = [(start, new) for start, value, new in self._starts[old[:2]] if old.value_key in ("", value)]
        if not others:
            return old
        _, ended = max([each for each in others if each[0] < marker.valid_from] or others[:1])
        return ended._replace(value_key=old.value_key and ended.value_key, object_key="")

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
        read = as_told(draft, source, claim.recorded_at)
        frame = read.reading.frame if read.reading else ""
        has_value = claim.value_key in (keys.value_key(read.value), keys.text_key(read.value))
        is_own = "~" + hashlib.sha256(frame.encode()).hexdigest()[:32] == claim.attribute_key
        return filing_of(read, self._entity_of) if is_own and (claim.corrects is None or has_value) else None


def joined(regions: Sequence[Region]) -> list[Region]:
    """A fact whose claims now have several frames is derived with all of them at once."""
    frames = [key for region in regions for key in region.attributes if key.startswith("~")]
    others = [region for region in regions if not region.attributes[0].startswith("~")]
    return [*others, Region([""], frames)] if frames else others
