"""Finds names in a sentence of English, German or Spanish, by their capitals and the words around them."""

import re
from collections.abc import Iterator
from functools import cache

from everwhen.text.names.german_nouns import VAGUE_ENDINGS
from everwhen.text.names.known import COMPANIES, FIRST_NAMES, LEGAL_FORMS, PLACES, PROJECT_WORDS
from everwhen.text.names.words import NameWords

_WORD = re.compile(r"(\w++(?:['’.&@/-]\w++)*+(?:\+\+|#(?!\w))?|&)")
_CODE = re.compile(r"[A-Z]{1,6}-?[0-9]{2,}[A-Z0-9-]*|[A-Z]{2,6}-[0-9][A-Z0-9-]*")
_NUMBER = re.compile(r"[A-Z]{0,3}-?[0-9]+(?:[./-][0-9]+)*[A-Za-z]?|[A-HJ-Z]")
_YEAR = re.compile(r"(?:19|20)[0-9]{2}")
_DOMAIN = re.compile(r"[\w-]+\.(?:com|org|net|io|de|at|ch|es|cn|dev|app)")
_QUANTITY = re.compile(r"[,:][0-9]| ?[%€$]")
_FRESH_START = re.compile(r"[:\"“„(\[*•!?¿¡|]|\s[-–—]|[—–]|[^\x00-\u2100]")
_GERMAN_NOUN = re.compile(r"\w-\w|(?:ung|ungen|tion|schaft|tät|ment|erei)\Z")
_GENITIVE = re.compile(r"[^aeiousy]s\Z")
_NUMBER_WORDS = frozenset({"nr", "no", "nummer", "number", "núm"})
_KNOWN = FIRST_NAMES | PLACES | COMPANIES
_LONGEST_RUN = 6


def capitalised_names(sentence: str, words: NameWords) -> Iterator[tuple[str, str]]:
    """Each name with its type, in order."""
    return _Sentence(sentence, words).names()


@cache
def _endings(nouns: frozenset[str]) -> tuple[str, ...]:
    """Short nouns end too many other words (Gesamt, knapp) to be looked for in compounds."""
    return tuple(noun for noun in nouns if len(noun) > 3)


class _Sentence:
    def __init__(self, sentence: str, words: NameWords) -> None:
        pieces = _WORD.split(sentence)
        self.words = words
        # `gaps[i]` stands before word i. An empty word at the end serves as the neighbour of the last and the first.
        self.gaps = pieces[::2]
        self.written = [*pieces[1::2], ""]
        self.lower = [word.lower().replace("’", "'").removesuffix("'s") for word in self.written]
        self.shouts = sentence.isupper() and len(pieces) > 7
        self.is_lower_case = sentence[1:].islower()

    def names(self) -> Iterator[tuple[str, str]]:
        place = 0
        while place < len(self.written) - 1:
            end = place + 1
            word = self.lower[place]
            if word in self.words.stop_words or (word in self.words.titles and self._is_capital(end)):
                pass
            elif labelled := self._labelled(place):
                end = labelled
                yield self._text(place, end), "project" if word in PROJECT_WORDS else "thing"
            elif word in self.words.labels and not self._is_capital(end):
                # "Angebot" without its number is any offer.
                pass
            elif _CODE.fullmatch(self.written[place]):
                yield self.written[place], "thing"
            elif self._is_capital(place) and self._starts_a_name(place):
                end = self._end_of_run(place)
                if end > place + 1 or word not in self.words.never_names or self._is_titled(place):
                    yield self._without_genitive(place, end), self._type(place, end)
            elif kind := self._common_noun(place):
                yield self._text(place, end), kind
            place = end

    def _is_capital(self, place: int) -> bool:
        word = self.written[place]
        if self.shouts or len(word) < 2 or word.islower() or "@" in word or "/" in word:
            return False
        return word[0].isupper() or (word[0].isalpha() and word[1].isupper())

    def _follows(self, place: int) -> bool:
        """Whether only a blank, or an abbreviation's dot, parts this word from the one before."""
        if not 0 < place < len(self.written) - 1:
            return False
        return self.gaps[place] == " " or (self.gaps[place] == ". " and len(self.written[place - 1]) <= 4)

    def _is_titled(self, place: int) -> bool:
        return self._follows(place) and self.lower[place - 1] in self.words.titles

    def _labelled(self, place: int) -> int | None:
        """The end of "Berth 14", "Angebot Nr. 7" or "Projekt Heron", if one starts here."""
        word, following = self.lower[place], place + 1
        if word in PROJECT_WORDS:
            named = self._follows(following) and self._is_capital(following) and not self._is_ordinary(following)
            return self._end_of_run(following) if named else None
        if word not in self.words.labels:
            return None
        if self.lower[following] in _NUMBER_WORDS:
            following += 1
        return following + 1 if self._is_number(following) else None

    def _is_number(self, place: int) -> bool:
        """Whether this word numbers the one before, rather than counting the one after."""
        if not _NUMBER.fullmatch(self.written[place]) or self.gaps[place] not in (" ", " #", ". "):
            return False
        if _QUANTITY.match(self.gaps[place + 1] + self.written[place + 1]):
            return False
        counts = self._follows(place + 1) and self.lower[place + 1] in self.words.never_names
        return not counts or "-" in self.written[place]

    def _is_ordinary(self, place: int) -> bool:
        word = self.lower[place]
        if word in self.words.stop_words or (word in self.words.never_names and word not in _KNOWN):
            return True
        return self.words.capitalises_nouns and word.endswith(VAGUE_ENDINGS)

    def _starts_a_name(self, place: int) -> bool:
        word, words = self.lower[place], self.words
        if word in _KNOWN or self._is_titled(place):
            return True
        if self._is_ordinary(place) or word in LEGAL_FORMS or word in PROJECT_WORDS:
            return False
        if place and not _FRESH_START.search(self.gaps[place]):
            # After an article or a word like "etwas", a German adjective is a noun and names nothing.
            return not (words.capitalises_nouns and word in words.openers)
        return self._is_name_at_start(place)

    def _is_name_at_start(self, place: int) -> bool:
        """The first word has a capital anyway, so it takes other evidence."""
        word, written, words = self.lower[place], self.written[place], self.words
        following = self.lower[place + 1] if self._follows(place + 1) else ""
        if following in LEGAL_FORMS or f"{word} {following}" in PLACES:
            return True
        if word in words.openers:
            return False
        if not written[1:].islower():
            return True
        if words.capitalises_nouns:
            if self._is_kind(word, words.work_things) or self._is_kind(word, words.organisations):
                return True
            if _GERMAN_NOUN.search(word) or word.removesuffix("s") in _KNOWN:
                return True
        if word.endswith(words.opener_endings) or "-" in word or "'" in word:
            return False
        if len(word) < len(written) or following in words.after_subject:
            return True
        if not following or not self._is_capital(place + 1) or following in _KNOWN:
            return False
        return bool(_GENITIVE.search(word)) if words.capitalises_nouns else not self._is_ordinary(place + 1)

    def _is_kind(self, word: str, nouns: frozenset[str]) -> bool:
        return word in nouns or (self.words.capitalises_nouns and word.endswith(_endings(nouns)))

    def _end_of_run(self, start: int) -> int:
        end = start + 1
        while end - start < _LONGEST_RUN and len(self.lower[end - 1]) == len(self.written[end - 1]):
            word = self.lower[end]
            if word in LEGAL_FORMS and not self.written[end].islower() and self.gaps[end] in (" ", ", ", ". "):
                end += 1
            elif not self._follows(end) or (self.lower[end - 1] in LEGAL_FORMS and word != "&"):
                break
            elif self._is_capital(end) and self._continues(start, end):
                end += 1
            elif (word in self.words.links or self._is_initial(end)) and self._links(end):
                end += 2
            else:
                # A model number: iPhone 13.
                numbered = not self.words.capitalises_nouns and self.lower[start] not in _KNOWN
                return end + (numbered and self._is_number(end) and not _YEAR.fullmatch(word))
        return end

    def _is_initial(self, place: int) -> bool:
        return len(self.written[place]) == 1 and self.written[place].isupper() and self.gaps[place + 1] == ". "

    def _links(self, place: int) -> bool:
        if not (self._follows(place + 1) and self._is_capital(place + 1)) or self._is_ordinary(place + 1):
            return False
        # "Ana de Fennwerk" and "CFO of Fennwerk" are not one name; "Bank of Ireland" is.
        before = self.lower[place - 1]
        return self.lower[place] not in ("of", "de", "del") or (
            before in self.words.organisations or before in self.words.place_words
        )

    def _continues(self, start: int, place: int) -> bool:
        word, before, words = self.lower[place], self.lower[place - 1], self.words
        if not words.capitalises_nouns:
            return not self._is_ordinary(place) and word not in words.titles
        if self.lower[place + 1] in LEGAL_FORMS:
            return True
        # German nouns also meet by chance: "habe der Bootsschule Bescheid gesagt".
        if self._is_ordinary(place) or self._is_kind(word, words.work_things) or _GERMAN_NOUN.search(word):
            return before in FIRST_NAMES and "-" in word and not self._is_kind(word, words.work_things)
        if before in FIRST_NAMES:
            return True
        if place > start + 1 or word in FIRST_NAMES or word in words.titles or self._is_titled(start):
            return False
        return not self._is_kind(before, words.work_things) and not _GENITIVE.search(before) and before not in _KNOWN

    def _text(self, start: int, end: int) -> str:
        text = self.written[start] + "".join(self.gaps[i] + self.written[i] for i in range(start + 1, end))
        if "." in self.written[end - 1] and self.lower[end - 1] in LEGAL_FORMS and self.gaps[end].startswith("."):
            return text + "."
        return text.removesuffix("'s").removesuffix("’s")

    def _without_genitive(self, start: int, end: int) -> str:
        text, last = self._text(start, end), self.lower[end - 1]
        if not self.words.capitalises_nouns or not last.endswith("s") or last in _KNOWN or "-" in last:
            return text
        owns = self._follows(end) and self._is_capital(end) and self.lower[start - 1] not in self.words.definite
        is_work_thing = self._is_kind(last[:-1], self.words.work_things)
        return text[:-1] if last[:-1] in _KNOWN or is_work_thing or (owns and _GENITIVE.search(last)) else text

    def _type(self, start: int, end: int) -> str:
        words, first, last = self.words, self.lower[start], self.lower[end - 1]
        whole = " ".join(self.lower[start:end])
        cues = {self.lower[start - 1], f"{self.lower[start - 2]}_{self.lower[start - 1]}"} if start else set()
        if self._is_titled(start):
            return "person"
        if last in LEGAL_FORMS or whole in COMPANIES:
            return "company"
        if last.rpartition("-")[2] in PROJECT_WORDS or (self._follows(end) and self.lower[end] in PROJECT_WORDS):
            return "project"
        if self._is_kind(first, words.organisations) or self._is_kind(last, words.organisations):
            return "company"
        if whole in PLACES or self._is_kind(last, words.place_words) or first in words.place_words:
            return "place"
        if first in FIRST_NAMES or (words.capitalises_nouns and first.removesuffix("s") in FIRST_NAMES):
            return "person"
        if self._is_kind(last, words.work_things) or (words.capitalises_nouns and _GERMAN_NOUN.search(last)):
            return "thing"
        typed = ("company", words.before_company), ("place", words.before_place), ("person", words.before_person)
        return next((kind for kind, before in typed if not before.isdisjoint(cues)), "thing")

    def _common_noun(self, place: int) -> str | None:
        """The type of a word that counts as a name without a capital."""
        word, words = self.lower[place], self.words
        if self._is_kind(word, words.work_things):
            return "thing"
        if self._is_kind(word, words.organisations) and self.lower[place - 1] in words.definite:
            return "company"
        if self.is_lower_case and word in _KNOWN and len(word) > 3:
            return "person" if word in FIRST_NAMES else "place" if word in PLACES else "company"
        return "thing" if "." in word and _DOMAIN.fullmatch(word) else None
