"""The way in: two texts to what the newer means for the older."""

from everwhen.memory.relations import Relation
from everwhen.understanding.rules.comparison.alignment import contrast
from everwhen.understanding.rules.comparison.certainty import is_same, replaces
from everwhen.understanding.rules.comparison.doubt import is_doubtful
from everwhen.understanding.rules.comparison.odds import is_likely_a_change
from everwhen.understanding.rules.comparison.outline import LONGEST_FACT, outline


def compare(older: str, newer: str) -> Relation:
    """Never raises. Texts that share no index word, or have more than 400 characters, give `NONE`."""
    if max(len(older), len(newer)) > LONGEST_FACT:
        return Relation.NONE
    old, new = outline(older), outline(newer)
    if old.known.code != new.known.code or not (old.is_assertion and new.is_assertion):
        return Relation.NONE
    if not (old.has_known_words or new.has_known_words) or set(old.index_words).isdisjoint(new.index_words):
        return Relation.NONE
    if is_same(old, new):
        return Relation.SAME
    pair = contrast(old, new)
    if replaces(old, new, pair):
        return Relation.REPLACES
    return Relation.DOUBT if is_doubtful(old, new, pair) or is_likely_a_change(old, new, pair) else Relation.NONE
