"""The words of a text that carry its meaning, and the turns that have none."""

import unicodedata
from functools import cache

from everwhen.text.keys.characters import fold
from everwhen.understanding.rules.comparison.lexicon import TOKEN, VOCABULARIES, Phrase, Tags, cut, lexicon_for, phrases
from everwhen.understanding.rules.comparison.outline import LONGEST_FACT, outline
from everwhen.understanding.rules.comparison.terms import plain_terms

_LONGEST_FILLER = 60
_EMPTY = frozenset({"stop", "self", "not", "now"})
# These answer a question, or name a country.
_TELLING_SYMBOLS = frozenset("👎✅❌✔✖☑❎⛔🚫").union(map(chr, range(0x1F1E6, 0x1F200)))
_PICTURES_AND_PUNCTUATION = ("So", "Sk", "Mn", "Cf", "P")


def index_words(text: str) -> list[str]:
    """At most 12 distinct keys under which a fact finds those it should be compared with, most telling first.

    They are stored, so a change to them needs a migration.
    """
    if len(text) > LONGEST_FACT:
        return []
    return list(outline(text).index_words)


def content_words(text: str) -> list[str]:
    """The folded stems in order, without stop words and pleasantries. Chinese gives pairs of characters."""
    known = lexicon_for(text)
    pieces = cut(TOKEN.findall(fold(text).replace("n't", " not")), _pleasantries(known.code))
    kept = ("," if "pleasantry" in tags else known.gap.join(phrase) for phrase, tags in pieces)
    # Latin words within Chinese stay apart.
    joined = known.gap.join(f"{word} " if word.isascii() else word for word in kept)
    terms = (term for term in plain_terms(known, joined) if not term.tags & _EMPTY)
    return [key for term in terms for key in term.keys if len(key) > 2 or key not in ("m", "re", "ve", "ll", "d")]


def is_filler(text: str) -> bool:
    """Whether a whole turn is only greetings, thanks, assent or emoji. "Yes" and "no" answer something, and are not."""
    if len(text) > _LONGEST_FILLER or not _TELLING_SYMBOLS.isdisjoint(text):
        return False
    pieces = cut(TOKEN.findall(fold(text)), _pleasantries(*VOCABULARIES))
    words = [tags for phrase, tags in pieces if tags or not _is_decoration(phrase[0])]
    return all(words) and (not words or any("pleasantry" in tags for tags in words))


def _is_decoration(token: str) -> bool:
    return len(token) == 1 and (token == "~" or unicodedata.category(token).startswith(_PICTURES_AND_PUNCTUATION))


@cache
def _pleasantries(*codes: str) -> dict[Phrase, Tags]:
    known = [VOCABULARIES[code] for code in (*codes, "en")]
    table = {phrase: frozenset({"padding"}) for words in known for phrase in phrases(words.padding)}
    return table | {phrase: frozenset({"pleasantry"}) for words in known for phrase in phrases(words.pleasantries)}
