"""Compares two plain-text facts in English, German, Spanish or Chinese.

Each language is a module of data in the notation of `vocabulary`. A sentence is read twice. `wording` keeps every word
that matters, and `certainty` merges or replaces on that alone. `terms` and `outline` read loosely. On what they find,
`announcement` replaces where the newer says so, and `doubt` and `odds` can only open a conflict.
"""

from everwhen.memory.relations import Relation
from everwhen.understanding.rules.comparison.relation import compare

__all__ = ["Relation", "compare"]
