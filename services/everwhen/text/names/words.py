"""The shape of what a language with capital letters contributes to finding names. All words are in lower case."""

from dataclasses import dataclass


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


@dataclass(frozen=True)
class NameWords:
    # Articles, pronouns, prepositions and the like, which are never names.
    stop_words: frozenset[str]
    # Weekdays, months, units, languages, greetings: never a name by themselves, wherever they stand.
    never_names: frozenset[str]
    # Words whose capital at the start of a sentence means nothing, and the endings of more such words.
    openers: frozenset[str]
    opener_endings: tuple[str, ...]
    # What follows a subject, and so shows that an unknown first word is one.
    after_subject: frozenset[str]
    titles: frozenset[str]
    # Nouns that a number turns into a name: Berth 14.
    labels: frozenset[str]
    # These count as names after one of the `definite` words.
    organisations: frozenset[str]
    definite: frozenset[str]
    # The first or last words of the names of places.
    place_words: frozenset[str]
    # The one or two words before a name that give its type, with "_" for the blank.
    before_person: frozenset[str]
    before_company: frozenset[str]
    before_place: frozenset[str]
    capitalises_nouns: bool = False
