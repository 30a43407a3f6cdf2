"""Whether a text repeats one of many others, or states one of many facts. A shared word or value does neither."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import TypeAlias

from everwhen.naming import Finding, cues, dictionary
from everwhen.naming.chinese import clauses
from everwhen.naming.text import UNSPACED
from everwhen.text.keys import OWNER_KEY, legal_forms
from everwhen.text.keys.characters import fold
from everwhen.text.sentences import sentences

Terms: TypeAlias = tuple[str, ...]

MAY_QUOTE = "It has words of an erased item, and may not come from it."
MAY_STATE = "It has the value of an erased fact, and may speak of something else."
HAS_CODE = "It has a number, code or address of an erased item."

_TERM = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_WITHIN_A_NUMBER = re.compile(r"(?<=[0-9])(?:[ -](?=[0-9])|[.,](?=[0-9]{3}\b))")
_DATE = re.compile(r"(?<![0-9])(?:(?:19|20)\d\d-\d\d(?:-\d\d)?(?:T[\d:.]+Z?)?|(?:19|20)\d\d-(?:19|20)\d\d)(?![0-9])")
_DIGITS = re.compile(r"[0-9]{2}")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+", re.A)
_EMPTY = frozenset(
    {*(word for words in cues.STOP_WORDS.values() for word in words), "s", "ok", "okay", "thanks", "please"}
    | {*"的了是在有和我你他她它们这那吗呢吧"}
)
# A text of fewer terms is looked for only as a whole line.
_TELLING_TERMS = 4


def terms_of(text: str) -> Terms:
    return tuple(_TERM.findall(_WITHIN_A_NUMBER.sub("", fold(text))))


def content_of(text: str) -> frozenset[str]:
    """Its terms, without articles, pronouns and the like."""
    return frozenset(terms_of(text)) - _EMPTY


def statements_of(line: str) -> list[str]:
    return [clause for sentence in sentences(line) for clause in clauses(sentence)]


def is_telling(text: str) -> bool:
    """Whether it has enough words to be known as a copy."""
    return _weight(terms_of(text)) >= 2


def is_rare_word(term: str) -> bool:
    return len(term) > 5 and not term.isdigit() and not dictionary.is_listed(term)


def _codes_in(text: str) -> set[str]:
    """What identifies someone, as a passport's or a telephone's number does. A date or a round sum does not."""
    codes = {found.lower() for found in _EMAIL.findall(text)} if "@" in text else set()
    for term in terms_of(_DATE.sub(";", text)) if _DIGITS.search(text) else ():
        digits = 0 if term.isalpha() else sum(map(str.isdigit, term))
        if (digits >= 5 and not term.endswith("00")) or (digits >= 3 and len(term) > 6 and not term[0].isdigit()):
            codes.add(term)
    return codes


def _weight(terms: Iterable[str]) -> float:
    """How many words of substance the terms make. A Chinese character is half of one."""
    return sum(0.5 if _UNSPACED.match(term) else 1 for term in terms if term not in _EMPTY)


class _Rarity(Enum):
    WORD = auto()
    """high, in progress, 120"""
    NAME = auto()
    """Bergen, New York"""
    RARE = auto()
    """Quorblitis, Nutmeg Lane, X1234567"""


def _rarity(value: str) -> _Rarity:
    terms = terms_of(value)
    if " ".join(terms) in cues.PLACES_AND_COMPANIES:
        return _Rarity.NAME
    if _UNSPACED.search(value):
        return _Rarity.RARE if len(terms) > 3 else _Rarity.WORD
    words = _TERM.findall(_WITHIN_A_NUMBER.sub("", value))
    if not all(len(word) < 6 if not word.isalpha() else len(word) < 4 or dictionary.is_listed(word) for word in words):
        return _Rarity.RARE
    if len(words) > 1 and all(word[0].isupper() or word.isdigit() for word in words) and not value[0].isdigit():
        return _Rarity.RARE
    return _Rarity.NAME if value[:1].isupper() and not dictionary.is_lower_case_word(value, ["en"]) else _Rarity.WORD


def _is_another_company(terms: frozenset[str], wording: set[str]) -> bool:
    own, other = legal_forms.forms_among(wording), legal_forms.forms_among(terms)
    return bool(own and other) and own.isdisjoint(other)


class _Phrases:
    """Finds which of many sequences of terms a text holds, in time that does not grow with their number."""

    def __init__(self, lead: int) -> None:
        self._lead = lead
        self._lengths: dict[Terms, set[int]] = defaultdict(set)
        self._known: set[Terms] = set()

    def add(self, terms: Terms) -> None:
        self._lengths[terms[: self._lead]].add(len(terms))
        self._known.add(terms)

    def within(self, terms: Terms) -> Iterator[Terms]:
        for at in range(len(terms) if self._known else 0):
            for length in self._lengths.get(terms[at : at + self._lead], ()):
                if (part := terms[at : at + length]) in self._known:
                    yield part


@dataclass
class _Value:
    """`wordings` has the words that the facts of each subject use besides the value, and `attributes` those of all."""

    written: str
    keys: set[str] = field(default_factory=set)
    wordings: dict[str, set[str]] = field(default_factory=dict)
    attributes: set[frozenset[str]] = field(default_factory=set)
    is_owners: bool = False

    @cached_property
    def rarity(self) -> _Rarity:
        return _rarity(self.written)


class Originals:
    """The texts and facts that are looked for. `is_shared` tells whether a fact that stays has one of these keys."""

    def __init__(self, is_shared: Callable[[Collection[str]], bool]) -> None:
        self._is_shared = is_shared
        self._lines: dict[Terms, int] = {}
        self._sentences: dict[Terms, int] = {}
        self._passages = _Phrases(_TELLING_TERMS)
        self._values: dict[Terms, _Value] = {}
        self._value_phrases = _Phrases(1)
        self._codes: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._lines or self._values)

    def add_text(self, text: str, recorded_at: int) -> None:
        """Its lines are looked for, and also its sentences, even within a longer text."""
        self._codes |= _codes_in(text)
        for line in text.split("\n"):
            if weight := _weight(terms := terms_of(line)):
                self._lines[terms] = min(recorded_at, self._lines.get(terms, recorded_at))
            for part in {terms, *map(terms_of, (*sentences(line), *statements_of(line)))} if weight >= 2 else ():
                if _weight(part) >= 2:
                    self._sentences[part] = min(recorded_at, self._sentences.get(part, recorded_at))
                if _weight(part) >= 2 and len(part) >= _TELLING_TERMS:
                    self._passages.add(part)

    def add_fact(self, subject: str, attribute: str, value: str, text: str, keys: Iterable[str]) -> None:
        """The subject is `OWNER_KEY` for the owner."""
        if not _weight(terms := terms_of(value)):
            return
        known = self._values.setdefault(terms, _Value(value))
        self._value_phrases.add(terms)
        known.keys.update(keys)
        known.is_owners |= subject == OWNER_KEY
        known.attributes.add(content_of(attribute))
        named = content_of(legal_forms.split(subject)[0])
        for term in named:
            known.wordings.setdefault(term, set()).update(content_of(f"{subject} {attribute} {text}"))

    def has_value(self, text: str) -> bool:
        return any(self._value_phrases.within(terms_of(text)))

    def find(self, text: str, written_at: int, *, may_be_older: bool = True) -> Finding | None:
        """What is older than an item is no copy of it. If it `may_be_older`, it is sure where it is the very same."""
        terms = terms_of(text)
        findings = [*self._quotations(text, terms, written_at, may_be_older), *self._statements(terms)]
        findings += [Finding(HAS_CODE)] if self._has_code(text) else []
        return min(findings, key=lambda finding: bool(finding.doubt), default=None)

    def _has_code(self, text: str) -> bool:
        return bool(self._codes) and not self._codes.isdisjoint(_codes_in(text))

    def _quotations(self, text: str, terms: Terms, written_at: int, may_be_older: bool) -> Iterator[Finding]:
        if terms in self._lines:
            tells = is_telling(text) or _rarity(text.strip()) == _Rarity.RARE
            yield Finding("" if tells and (may_be_older or written_at > self._lines[terms]) else MAY_QUOTE)
        for part in {terms, *self._passages.within(terms)} & self._sentences.keys():
            yield Finding(
                "" if written_at > self._sentences[part] and _weight(part) > 2 - (part == terms) else MAY_QUOTE
            )

    def _statements(self, terms: Terms) -> Iterator[Finding]:
        content = frozenset(terms) - _EMPTY
        for part in set(self._value_phrases.within(terms)):
            value, rest = self._values[part], content.difference(part)
            wordings = [value.wordings[term] for term in rest if term in value.wordings]
            wordings = [each for each in wordings if not _is_another_company(rest, each)]
            attributes = [each for each in value.attributes if each and each <= rest]
            is_secret = value.rarity == _Rarity.RARE and not self._is_shared(value.keys)
            if wordings:
                # With its subject, and nothing that the fact does not say.
                is_fact = any(rest <= wording for wording in wordings) or (is_secret and attributes)
                yield Finding("" if is_fact or (is_secret and len(rest) <= 3) else MAY_STATE)
            elif attributes and (rest in attributes or value.is_owners or is_secret):
                is_fact = rest in attributes and (value.is_owners or is_secret)
                yield Finding("" if is_fact else MAY_STATE)
            elif is_secret:
                yield Finding(MAY_STATE if rest else "")

    def phrases_in(self, text: str) -> set[Terms] | None:
        """The passages that the text repeats. None if it has an erased value, or one of them has a rare word."""
        terms = terms_of(text)
        lines = {terms_of(line) for line in text.split("\n")}
        found = {
            *self._passages.within(terms),
            *(line for line in lines if line in self._lines or line in self._sentences),
        }
        is_plain = all(term.isalpha() and dictionary.is_listed(term) for part in found for term in set(part) - _EMPTY)
        return found if is_plain and not any(self._statements(terms)) and not self._has_code(text) else None

    def find_in_slot(self, reason: str, values: Sequence[str]) -> Finding | None:
        """For a reason that was given in the slot of these values, and so need not name the subject or attribute."""
        terms, own = terms_of(reason), {terms_of(value) for value in values}
        found = [part for part in self._value_phrases.within(terms) if part in own]
        is_sure = any(self._values[part].rarity != _Rarity.WORD or _EMPTY.union(part) >= set(terms) for part in found)
        return Finding("" if is_sure else MAY_STATE) if found else None
