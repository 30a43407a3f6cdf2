"""Keys: what is left of a subject, attribute, value or sentence once its spelling is set aside.

A key alone makes nothing equal. `spelling` and `marks_of` give what can still tell two texts or names apart.
Keys are stored: a change to what they fold needs a migration.
"""

from everwhen.text.keys.entities import OWNER_KEY, Marks, marks_of, subject_key
from everwhen.text.keys.naming import mentions
from everwhen.text.keys.normalise import attribute_key, text_key, value_key
from everwhen.text.keys.punctuation import without_closing_punctuation
from everwhen.text.keys.resemblance import likeness, likeness_buckets

__all__ = [
    "OWNER_KEY",
    "Marks",
    "attribute_key",
    "likeness",
    "likeness_buckets",
    "marks_of",
    "mentions",
    "subject_key",
    "text_key",
    "value_key",
    "without_closing_punctuation",
]
