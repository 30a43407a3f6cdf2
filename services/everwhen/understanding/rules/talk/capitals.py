"""Finds names in a sentence of English, German or Spanish, by their capitals and the words around them."""

import re
from collections.abc import Iterator

from everwhen.text.names.german_nouns import VAGUE_ENDINGS
from everwhen.text.names.known import COMPANIES, FIRST_NAMES, LEGAL_FORMS, PLACES, PROJECT_WORDS
from everwhen.text.names.words import NameWords

_WORD = re.compile(r"(\w++(?:['’.&@/-]\w++)*+(?:\+\+|#(?!\w))?|&)")
_CODE = re.compile(r"[A-Z]{1,6}-?[0-9]{2,}[A-Z0-9-]*|[A-Z]{2,6}-[0-9][A-Z0-9-]*")
_NUMBER = re.compile(r"(?: #?|\. )(?:[A-Z]{0,3}-?[0-9]+(?:[./-][0-9]+)*[A-Za-z]?|[A-HJ-Z])")
_FRESH_START = re.compile(r"[:\"“„(\[*•!?¿¡|]|\s[-–—]|[—–]|[^\x00-\u2100]")
_GERMAN_NOUN = re.compile(r"\w-\w|(?:ung|ungen|tion|schaft|tät|ment|erei)\Z")
_KNOWN = FIRST_NAMES | PLACES | COMPANIES
_LONGEST_NAME = 6  # in words


class Sentence:
    def __init__(self, sentence: str, words: NameWords) -> None:
        pieces = _WORD.split(sentence)
        self.shouts = sentence.isupper() and len(pieces) > 7
        self.words, self.is_german = words, words.capitalises_nouns
        # `gaps[i]` stands before word i. An empty word at the end serves as the neighbour of the last and the first.
        self.gaps, self.written = pieces[::2], [*pieces[1::2], ""]
        self.lower = [word.lower().replace("’", "'").removesuffix("'s") for word in self.written]

    def names(self) -> Iterator[tuple[str, str]]:
        """Each name with its type, in order."""
        place = 0
        while place < len(self.written) - 1:
            word, end = self.lower[place], place + 1
            if word in self.words.labels and not self._is_capital(end):
                # "Angebot 14" is a name, but "Angebot" is any offer, and "Rechnung 500 Euro" any invoice.
                if _NUMBER.fullmatch(self.gaps[end] + self.written[end]) and not self._counts(end):
                    end += 1
                    yield self._text(place, end), "thing"
            elif _CODE.fullmatch(self.written[place]):
                yield self.written[place], "thing"
            elif not self.shouts and self._is_capital(place) and self._starts_a_name(place):
                end = self._end_of_name(place)
                yield self._text(place, end), self._type(place, end)
            elif self._is_kind(word, self.words.organisations) and self.lower[place - 1] in self.words.definite:
                yield self.written[place], "company"
            place = end

    def _is_capital(self, place: int) -> bool:
        word = self.written[place]
        return len(word) > 1 and word[0].isalpha() and not word[:2].islower() and not {"@", "/"}.intersection(word)

    def _follows(self, place: int) -> bool:
        """Whether only a blank, or an abbreviation's dot, parts this word from the one before."""
        is_inner = 0 < place < len(self.written) - 1
        return is_inner and (self.gaps[place] == " " or (self.gaps[place] == ". " and len(self.lower[place - 1]) <= 4))

    def _counts(self, place: int) -> bool:
        is_amount = self._follows(place + 1) and self.lower[place + 1] in self.words.never_names
        return "-" not in self.written[place] and (is_amount or self.gaps[place + 1].strip() in ("%", "€", "$"))

    def _is_titled(self, place: int) -> bool:
        return self._follows(place) and self.lower[place - 1] in self.words.titles

    def _is_ordinary(self, place: int) -> bool:
        word, words = self.lower[place], self.words
        is_listed = word in words.stop_words or word in words.titles or word in words.never_names
        return word not in _KNOWN and (is_listed or (self.is_german and word.endswith(VAGUE_ENDINGS)))

    def _is_kind(self, word: str, nouns: frozenset[str]) -> bool:
        """Short nouns end too many other words (Gesamt, knapp) to be looked for in compounds."""
        return word in nouns or (self.is_german and any(word[cut:] in nouns for cut in range(len(word[:40]) - 3)))

    def _starts_a_name(self, place: int) -> bool:
        word, words = self.lower[place], self.words
        following = self.lower[place + 1] if self._follows(place + 1) else ""
        is_run = bool(following) and self._is_capital(place + 1) and not self._is_ordinary(place + 1)
        if word in PROJECT_WORDS:
            return is_run
        if word in words.never_names and not is_run:
            return self._is_titled(place)
        if word in _KNOWN or f"{word} {following}" in PLACES:
            return True
        if self._is_ordinary(place) or word in LEGAL_FORMS:
            return False
        if place and not _FRESH_START.search(self.gaps[place]):
            return not (self.is_german and word in words.openers)
        # The first word has a capital anyway, so it takes other evidence.
        if word in words.openers or following in LEGAL_FORMS or not self.written[place][1:].islower():
            return word not in words.openers
        if self.is_german and (self._is_kind(word, words.organisations) or word.removesuffix("s") in _KNOWN):
            return True
        is_subject = len(word) < len(self.written[place]) or following in words.after_subject
        return (is_subject or (is_run and not self.is_german)) and not word.endswith(words.opener_endings)

    def _end_of_name(self, start: int) -> int:
        end = start + 1
        while end - start < _LONGEST_NAME and len(self.lower[end - 1]) == len(self.written[end - 1]):
            word, before = self.lower[end], self.lower[end - 1]
            # "Bank of Ireland" is one name, and "CFO of Fennwerk" is not.
            is_link = word in ("&", "van", "von") or (word in ("of", "de") and before in self.words.organisations)
            if word in LEGAL_FORMS and not self.written[end].islower() and self.gaps[end] in (" ", ", ", ". "):
                return end + 1
            if self._follows(end) and is_link and self._is_capital(end + 1) and (word == "&" or not self.is_german):
                end += 2
            elif self._follows(end) and self._is_capital(end) and self._continues(start, end):
                end += 1
            else:
                break
        return end

    def _continues(self, start: int, place: int) -> bool:
        word, before = self.lower[place], self.lower[place - 1]
        if self._is_ordinary(place) or not self.is_german or self.lower[place + 1] in LEGAL_FORMS:
            return not self._is_ordinary(place)
        # German nouns also meet by chance: "habe der Bootsschule Bescheid gesagt".
        if before in PROJECT_WORDS or word in self.words.labels or _GERMAN_NOUN.search(word):
            return before in PROJECT_WORDS
        is_whole = before in _KNOWN or before.endswith("s") or self._is_titled(start) or word in FIRST_NAMES
        return before in FIRST_NAMES or self._is_kind(before, self.words.organisations) or not is_whole

    def _text(self, start: int, end: int) -> str:
        text = self.written[start] + "".join(self.gaps[i] + self.written[i] for i in range(start + 1, end))
        last = self.lower[end - 1]
        if "." in last and last in LEGAL_FORMS and self.gaps[end].startswith("."):
            return text + "."
        is_genitive = self.is_german and last.endswith("s") and last not in _KNOWN and last[:-1] in _KNOWN
        return text[:-1] if is_genitive else text.removesuffix("'s").removesuffix("’s")

    def _type(self, start: int, end: int) -> str:
        words, first, last = self.words, self.lower[start], self.lower[end - 1]
        whole = " ".join(self.lower[start:end])
        if first in PROJECT_WORDS or self.lower[end] in PROJECT_WORDS:
            return "project"
        is_organisation = self._is_kind(first, words.organisations) or self._is_kind(last, words.organisations)
        if last in LEGAL_FORMS or whole in COMPANIES or is_organisation:
            return "company"
        if whole in PLACES or self._is_kind(last, words.place_words) or first in words.place_words:
            return "place"
        if self._is_titled(start) or first in FIRST_NAMES or first.removesuffix("s") in FIRST_NAMES:
            return "person"
        cues = {self.lower[start - 1], f"{self.lower[start - 2]}_{self.lower[start - 1]}"} if start else set()
        typed = ("company", words.before_company), ("place", words.before_place), ("person", words.before_person)
        return next((kind for kind, before in typed if not before.isdisjoint(cues)), "thing")
