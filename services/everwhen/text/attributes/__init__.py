"""Common attributes: their names in English, German, Spanish and Chinese, and how many values they hold at a time."""

from everwhen.text.attributes.catalogue import Attribute, known_attribute, spellings
from everwhen.text.attributes.heads import usual_cardinality

__all__ = ["Attribute", "known_attribute", "spellings", "usual_cardinality"]
