"""Whether a text speaks of whoever says it."""

import re

from everwhen.text.keys.characters import fold
from everwhen.understanding.rules.comparison.lexicon import lexicon_for
from everwhen.understanding.rules.comparison.terms import plain_terms
from everwhen.understanding.rules.statements.language import SELF

# The country, and the numeral of "in Phase I".
_LOOKALIKES = re.compile(r"\bUS\b|(?<=\w )[A-Z][a-z]{1,20} I\b(?!')")
_FURTHER_FORMS = re.compile(r"\b(?:mine|ours|myself|ourselves|nosotr[oa]s|mí[oa]s?)\b", re.IGNORECASE)


def is_first_person(text: str) -> bool:
    """Singular or plural, by a pronoun or by a verb that the grammar knows."""
    known, text = lexicon_for(text), _LOOKALIKES.sub(" ", text.replace("’", "'"))
    if _FURTHER_FORMS.search(text) or any("self" in term.tags for term in plain_terms(known, fold(text))):
        return True
    return SELF in known.grammar.language.third_person(text, SELF)
