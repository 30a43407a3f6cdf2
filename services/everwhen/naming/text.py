"""A text as its words, with what their capitals and places tell."""

import re
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from everwhen.naming import cues, dictionary
from everwhen.text.keys.characters import HAN, KANA, fold
from everwhen.text.languages import language_of

UNSPACED = f"{HAN}{KANA}\u0e00-\u0eff\uac00-\ud7a3"
"""The scripts in which no blank marks the end of a name."""

_LETTERS = rf"(?:[^\W\d_{UNSPACED}]|[\u0300-\u036f\u00ad])++"
_WORD = re.compile(rf"[0-9]+|{_LETTERS}(?:['’](?!(?i:s|d|ll|ve|re)\b){_LETTERS})?")
_OPENING = re.compile(r"""[.!?:;\n"“„«(\[¿¡|>*•#/]|\s[-–—]\s""")
_BLANK = re.compile(r"[^\S\n]{1,2}")
_HEADLINE_WORDS = 8
_JOINERS = "-", "_", ".", "+", "‐", "‑"
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "\u0308": "e"})


def key_of(text: str) -> str:
    return fold(text).replace("'", "")


def spellings_of(word: str) -> frozenset[str]:
    """Müller is also Muller and Mueller."""
    return frozenset({key_of(word), key_of(word.lower().translate(_UMLAUTS))})


class Word(NamedTuple):
    text: str
    key: str
    start: int
    end: int
    gap: str
    """What stands between it and the word before."""


_NO_WORD = Word("", "", 0, 0, "\n")


class Likeness(Enum):
    """How much a word looks like a part of some name."""

    NONE = auto()
    PERHAPS = auto()
    NAME = auto()


class Text:
    """With `is_name`, the text is known to be a name and nothing else. With `is_person`, it is a person's."""

    def __init__(self, text: str, *, is_name: bool = False, is_person: bool = False) -> None:
        self.text = text
        self.is_name = is_name
        self.is_person = is_person

    @cached_property
    def folded(self) -> str:
        return key_of(self.text)

    @cached_property
    def words(self) -> list[Word]:
        words, end = [], 0
        for found in _WORD.finditer(self.text):
            words.append(Word(found[0], key_of(found[0]), *found.span(), self.text[end : found.start()]))
            end = found.end()
        return words

    def __getitem__(self, at: int) -> Word:
        return self.words[at] if 0 <= at < len(self.words) else _NO_WORD

    @cached_property
    def languages(self) -> tuple[str, ...]:
        """All three, where the text is too short to tell."""
        if (language := language_of(self.text)) in ("de", "es"):
            return (language,)
        english = cues.STOP_WORDS["en"] - cues.STOP_WORDS["de"] - cues.STOP_WORDS["es"]
        return ("en",) if any(word.key in english for word in self.words) else dictionary.LANGUAGES

    @cached_property
    def has_capitals(self) -> bool:
        return self.text != self.text.lower()

    def is_stop_word(self, at: int) -> bool:
        return any(self[at].key in cues.STOP_WORDS[language] for language in self.languages)

    def is_never_a_name(self, key: str) -> bool:
        return any(key in cues.NEVER_NAMES[language] for language in ("en", *self.languages))

    def is_ordinary(self, word: str) -> bool:
        """English words turn up in every language."""
        key = key_of(word)
        if len(word) < 3 or self.is_never_a_name(key) or dictionary.is_lower_case_word(word, {"en", *self.languages}):
            return True
        return "de" in self.languages and key not in cues.FIRST_NAMES and dictionary.is_german_noun(word)

    def is_initial(self, at: int) -> bool:
        word = self[at]
        if len(word.key) != 1 or not word.key.isalpha() or word.gap in ("'", "’"):
            return False
        dotted = self.text.startswith((".", "_", "@"), word.end) or word.gap in _JOINERS
        return dotted or (word.text.isupper() and word.text not in "AIY")

    def opens_sentence(self, at: int) -> bool:
        abbreviated = self[at - 1].key in cues.TITLES or self.is_initial(at - 1)
        return at == 0 or bool(_OPENING.search(self[at].gap.removeprefix(".") if abbreviated else self[at].gap))

    def is_in_headline(self, first: int, last: int) -> bool:
        """Whether the clause around these words is in title case or in capitals, so that their own tell nothing."""
        # A subtitle belongs to it.
        start, end = first, last + 1 + (self[last + 1].gap.strip(" ") in (":", "-", "–", "—"))
        while first - start < _HEADLINE_WORDS and not self._opens_clause(start):
            start -= 1
        while end - last < _HEADLINE_WORDS and not self._opens_clause(end):
            end += 1
        around = [at for at in (*range(start, first), *range(last + 1, end)) if len(self[at].key) > 1]
        # A headline leaves only its articles, prepositions and conjunctions in lower case.
        if self.is_name or any(self[at].text.islower() and self[at].key not in cues.MINOR_WORDS for at in around):
            return False
        is_upper = self.text.isupper() or any((self[at].text + self[first].text).isupper() for at in around)
        return is_upper or any(map(self.has_needless_capital, around))

    def _opens_clause(self, at: int) -> bool:
        return self.opens_sentence(at) or "," in self[at].gap

    def has_needless_capital(self, at: int) -> bool:
        """One that is not explained by the word's place, or by its being a name, a title or a German noun."""
        word = self[at]
        if not word.text.istitle() or len(word.key) < 2 or self.opens_sentence(at) or word.key in cues.TITLES:
            return False
        if word.key in cues.FIRST_NAMES or (self.languages == ("de",) and dictionary.is_german_noun(word.text)):
            return False
        return dictionary.is_lower_case_word(word.text, self.languages)

    def before(self, at: int) -> str:
        """The key of the word before, if only a blank parts the two."""
        return self[at - 1].key if _BLANK.fullmatch(self[at].gap) else ""

    def after(self, at: int) -> str:
        return self[at + 1].key if _BLANK.fullmatch(self[at + 1].gap) else ""

    def is_possessive(self, at: int) -> bool:
        return self[at + 1].key == "s" and self[at + 1].gap in ("'", "’")

    def is_in_address(self, at: int) -> bool:
        """As a handle, or right before the @."""
        return self[at].gap.endswith("@") or self.text.startswith("@", self[at].end)

    def joins(self, at: int) -> bool:
        """Whether the word may continue a name that the one before it is part of."""
        gap = self[at].gap
        if gap == "." and self[at].text.islower() and not self.text.startswith(("@", ".", "_"), self[at].end):
            return False  # The ending of a file name or a domain.
        return gap in _JOINERS or bool(_BLANK.fullmatch(gap.removeprefix(".") if self.is_initial(at - 1) else gap))

    def titles_before(self, at: int) -> set[str]:
        titles = set[str]()
        while len(titles) < 4 and self[at - 1].key in cues.TITLES - titles and self[at].gap.strip(" ") in ("", "."):
            titles.add(self[at := at - 1].key)
        return titles

    def likeness(self, at: int, beside: int) -> Likeness:
        """Of the word `at`, which stands next to the name at `beside`."""
        word = self[at]
        # Capitals tell nothing in an address, or where the name itself is not written as one.
        uncased = not self[beside].text.istitle() and (word.text.islower() or word.text.isupper())
        if not word.key.isalpha() or word.key in cues.TITLES | cues.DEGREES or not (uncased or word.text[0].isupper()):
            return Likeness.NONE
        if self.is_name or word.key in cues.FIRST_NAMES:
            return Likeness.NAME
        unmarked = uncased or self.opens_sentence(at)
        if (unmarked and self.is_stop_word(at)) or (self.is_never_a_name(word.key) and word.key not in cues.MONTHS):
            return Likeness.NONE
        if word.key in cues.PLACES_AND_COMPANIES or (word.text.isupper() and not uncased):
            return Likeness.PERHAPS
        if not self.is_ordinary(word.text):
            return Likeness.PERHAPS if uncased and word.gap != "." != self[at + 1].gap else Likeness.NAME
        if dictionary.is_listed_as_name(word.text) and not (unmarked and word.key in cues.OPENERS):
            return Likeness.PERHAPS
        if self.languages == ("de",) and not dictionary.is_lower_case_word(word.text, ["en"]):
            return Likeness.NONE  # German gives every noun a capital.
        if not unmarked or self.is_in_address(at):
            return Likeness.PERHAPS
        # A noun that no dictionary has as a name may still be one: "Grace Okafor", but not "Call Okafor".
        is_base_form = dictionary.lemma(word.key, "en") == word.key
        is_cue = word.key in cues.OPENERS or word.key in cues.BEFORE_PERSONS or word.key in cues.ROLES
        return Likeness.PERHAPS if at < beside and is_base_form and not is_cue else Likeness.NONE
