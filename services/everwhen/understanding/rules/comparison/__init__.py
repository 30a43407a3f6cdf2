"""Compares two plain-text facts in English, German, Spanish or Chinese.

Both verdicts change the memory unasked, so each needs every word of both sentences accounted for. Whatever is only
likely is left to the judge.
"""

import re

from everwhen.memory.relations import Relation
from everwhen.text.words import LONGEST_FACT
from everwhen.understanding.rules.comparison.replacement import replaces
from everwhen.understanding.rules.comparison.sameness import is_same
from everwhen.understanding.rules.comparison.sentence import read_pair

_QUESTION_OR_CODE = re.compile(r"[?？¿`{}\0]")


def compare(older: str, newer: str) -> Relation:
    """Never raises. Questions, code, and texts of more than 400 characters give `NONE`."""
    if max(len(older), len(newer)) > LONGEST_FACT or _QUESTION_OR_CODE.search(older + newer):
        return Relation.NONE
    old, new = read_pair(older, newer)
    if not (old.words and new.words) or old.has("deictic") or new.has("deictic"):
        return Relation.NONE
    if is_same(old, new):
        return Relation.SAME
    return Relation.REPLACES if replaces(old, new) else Relation.NONE
