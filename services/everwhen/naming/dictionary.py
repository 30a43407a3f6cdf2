"""What simplemma's word lists say of a word. They stay compressed, and each is read at its first use."""

from collections.abc import Iterable
from functools import cache, lru_cache

from simplemma.strategies.dictionaries import StreamDictionaryFactory

LANGUAGES = "en", "de", "es"

_GERMAN_NOUN_ENDINGS = "e", "es", "en", "n", "er"
_UMLAUTS = str.maketrans("aouAOU", "äöüÄÖÜ")


@cache
def _lists() -> StreamDictionaryFactory:
    return StreamDictionaryFactory()


@lru_cache(maxsize=8192)
def lemma(word: str, language: str) -> str:
    """Empty for a word that is not listed in just this case."""
    return _lists().get_dictionary(language).get(word) or ""


def is_lower_case_word(word: str, languages: Iterable[str] = LANGUAGES) -> bool:
    return any(lemma(word.lower(), language).islower() for language in languages)


def is_german_noun(word: str) -> bool:
    """Names are listed with a capital too, but have no plural."""
    if not (noun := lemma(word.capitalize(), "de")):
        return False
    forms = [noun + ending for ending in _GERMAN_NOUN_ENDINGS]
    forms += (noun[:at] + noun[at].translate(_UMLAUTS) + noun[at + 1 :] for at in range(len(noun)) if noun[at] in "aou")
    return any(lemma(form, "de") == noun for form in forms)


def is_listed_as_name(word: str) -> bool:
    return any(lemma(word.capitalize(), language).istitle() for language in ("en", "es"))


def is_listed(word: str) -> bool:
    return any(lemma(form, language) for language in LANGUAGES for form in (word.lower(), word.capitalize()))


def is_english_verb(word: str) -> bool:
    base = word.lower()
    return any(lemma(form, "en") == base for form in (f"{base}ed", f"{base}d", f"{base}ing", f"{base}{base[-1]}ed"))
