"""Which words of one sentence the other has too."""

import re
from dataclasses import dataclass, replace
from itertools import groupby

from everwhen.understanding.rules.comparison.lexicon import HAN_CHARACTER, Tags
from everwhen.understanding.rules.comparison.outline import SHORTEST_PART, Outline
from everwhen.understanding.rules.comparison.terms import NO_TOPIC, Term

_ROOT = 5  # which "Vorsitz" and "Vorsitzende" share
_EXACT = frozenset({"name", "kin"})
_LONGEST_HAN_NAME = 3
_HAN_COMPANY = re.compile("(?:公司|贸易|科技|集团|物流)$")


@dataclass(frozen=True)
class Side:
    outline: Outline
    shared: list[Term]
    own: list[Term]
    # The values that the other sentence lacks, by kind.
    own_values: dict[str, set[str]]

    @property
    def tags(self) -> Tags:
        return self.outline.tags

    @property
    def news(self) -> list[Term]:
        """Its own words that carry meaning."""
        return [term for term in self.own if not term.tags & NO_TOPIC]

    @property
    def common_ground(self) -> int:
        """How many things both speak of. A subject that both name in full is one, in however many words."""
        shared = [term for term in self.shared if not term.tags & NO_TOPIC]
        if any(term.in_subject for term in self.news):
            return len(shared)
        return any(term.in_subject for term in shared) + sum(not term.in_subject for term in shared)

    @property
    def subject(self) -> list[Term]:
        return [term for term in self.shared + self.own if term.in_subject and not term.tags & NO_TOPIC]


def side(outline: Outline, other: Outline) -> Side:
    shared: list[Term] = []
    own: list[Term] = []
    for place, term in enumerate(outline.terms):
        if term.tags <= {"possessor"} and HAN_CHARACTER.match(term.word):
            parts = _han_parts(outline, term, other, is_first=place == 0 and "own" not in outline.tags)
        elif _is_a_title(term, outline.terms[place + 1 : place + 2], other):
            parts = []
        else:
            parts = [(term, any(_is_alike(outline, term, candidate) for candidate in other.terms))]
        for part, is_shared in parts:
            (shared if is_shared else own).append(part)
    own_values: dict[str, set[str]] = {}
    for kind, value in outline.values - other.values:
        own_values.setdefault(kind, set()).add(value)
    return Side(outline, shared, own, own_values)


def _is_a_title(term: Term, following: tuple[Term, ...], other: Outline) -> bool:
    """Whether a word such as "son" only introduces the name with which the other sentence opens."""
    if "kin" not in term.tags or "possessor" in term.tags:
        return False
    if not following or not other.terms or following[0].word != other.terms[0].word:
        return False
    if other.known.gap:
        return "name" in other.terms[0].tags and "possessor" not in following[0].tags
    return other.terms[0].tags <= {"possessor"}


def _is_alike(outline: Outline, term: Term, other: Term) -> bool:
    if term.tags & _EXACT and other.tags & _EXACT:
        # Mario is not Maria, though a genitive may add an "s".
        return term.word.removesuffix("s") == other.word.removesuffix("s")
    if outline.known.grammar.language.capitals_name and _is_surely_a_name(term) != _is_surely_a_name(other):
        return term.stem == other.stem and term.is_capital == other.is_capital
    if term.stem == other.stem:
        # "News" is not "new".
        return term.word == other.word or ("now" in term.tags) == ("now" in other.tags)
    if "role" in term.tags & other.tags and term.stem[:_ROOT] == other.stem[:_ROOT]:
        return True
    if not outline.known.gap:
        return len(term.word) > 1 and term.word in other.word
    if outline.known.code != "de" or (term.in_subject and other.in_subject) or (term.tags | other.tags) & NO_TOPIC:
        return False
    part, whole = sorted((term.stem, other.stem), key=len)
    return len(part) >= SHORTEST_PART and (
        whole.startswith(part) or whole[2:].endswith(part) or (len(part) > _ROOT and part in whole)
    )


def _is_surely_a_name(term: Term) -> bool:
    """The first word has a capital in any case."""
    return "name" in term.tags and term.is_capital and not term.in_subject


def _han_parts(outline: Outline, term: Term, other: Outline, *, is_first: bool) -> list[tuple[Term, bool]]:
    """A run of Chinese, cut where it starts and stops agreeing with the other sentence."""
    word = term.word
    pairs = {start for start in range(len(word) - 1) if word[start : start + 2] in other.stems}
    if len(word) == 1 and any(word in (candidate.word[0], candidate.word[-1]) for candidate in other.terms):
        pairs = {0}
    parts: list[tuple[Term, bool]] = []
    for is_shared, places in groupby(range(len(word)), lambda place: place in pairs or place - 1 in pairs):
        part = "".join(word[place] for place in places)
        is_person = 1 < len(part) <= _LONGEST_HAN_NAME and outline.known.grammar.person.match(part)
        is_name = is_first and not parts and term.in_subject and (is_person or _HAN_COMPANY.search(part))
        # An unknown verb may follow a name, so what comes after one is not surely the subject.
        in_subject = term.in_subject and not (parts and "name" in parts[0][0].tags and len(part) > 1)
        tags = term.tags.union({"name"} if is_name else ())
        parts.append((replace(term, word=part, stem=part, tags=tags, in_subject=in_subject), is_shared))
    return parts
