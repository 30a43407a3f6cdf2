"""Files a sentence that the rules cannot read under an attribute that the space knows, whichever that is.

Words and vectors suggest a subject, an attribute and a value. The judge must then find that the sentence says the same
as those three, and that it would change another value.
"""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from everwhen.memory.attributes import Attributes
from everwhen.memory.claims import Cardinality, Claim, attribute_key
from everwhen.memory.edits import is_filed_by_caller
from everwhen.memory.follow_ups import Relation
from everwhen.memory.names import family_of
from everwhen.models import Embedder
from everwhen.text.keys import mentions, value_key
from everwhen.text.words import content_words
from everwhen.understanding.judge import LABELS, Judge
from everwhen.understanding.rules.statements import OWNER
from everwhen.understanding.rules.statements.reader import grammar_of
from everwhen.understanding.rules.talk import asserted_text, find_names, language_of, sentences
from everwhen.understanding.slots import KnownAttribute

_LONGEST_SENTENCE = 240
_ATTRIBUTES_TRIED, _READINGS = 2, 6
_LEAST_LIKENESS, _CLOSE_BEHIND = 0.3, 0.15
_LIKE_ITS_VALUES, _HAS_ITS_WORD = 0.5, 0.2
# The log-odds that a sentence must have, and the chances of a change.
_STATES, _STATES_IN_OTHER_WORDS, _STATED_BEFORE = 0.0, 0.5, -2.0
_WOULD_CHANGE, _DIFFERS = 0.15, 0.5
_VALUES_COMPARED, _MOST_VECTORS = 6, 4096
_CHALLENGES = [LABELS.index(Relation.CHANGES), LABELS.index(Relation.CONTRADICTS)]
_OTHER_DIGITS = str.maketrans("0123456789", "5678912345")
_TOKEN = re.compile(r"[+$€£]?[^\W\u4e00-\u9fff]+(?:[.@/:_,][^\W\u4e00-\u9fff]+|-(?![a-z])\w+|(?<![a-z])-\w+)*%?")


class Filed(NamedTuple):
    subject: str
    attribute: str
    value: str

    @property
    def sentence(self) -> str:
        return f"The {self.attribute} of {self.subject} is {self.value}."


class Knowledge(NamedTuple):
    """What a space knows. `attributes` are by the keys that `rules` resolve, and `vectors` is a cache of its own."""

    attributes: Mapping[str, KnownAttribute]
    rules: Attributes
    subjects: Set[str]
    vectors: dict[str, NDArray[np.float32]]
    embedder: Embedder


class Filer:
    """Its methods raise `ModelUnavailableError`."""

    def __init__(self, judge: Judge, known: Knowledge) -> None:
        self._judge, self._known = judge, known

    def of_new(self, claim: Claim) -> Filed | None:
        """The judge cannot tell who owns whom, so of two names the subject must be a known one."""
        if not (attributes := self._open_to(claim)):
            return None
        names = _names_in(claim.text)
        subjects = [name for name in names if family_of(name) in self._known.subjects] or names * (len(names) == 1)
        readings = [list(self._readings(claim.text, subject, attributes)) for subject in subjects[:2]]
        for odds, filed, known in self._rated(
            claim, [r for own in readings for r in own[: _READINGS // len(readings)]]
        ):
            other = next((each for each in known.values if not mentions(each)(claim.text)), _unlike(filed.value))
            if (
                odds
                >= (_STATES if _has_word_of(known, claim.text.replace(filed.subject, "")) else _STATES_IN_OTHER_WORDS)
                and self._change(filed._replace(value=other).sentence, claim.text) >= _WOULD_CHANGE
                and self._change(filed.sentence, claim.text) < _DIFFERS
            ):
                return filed
        return None

    def of_rival(self, claim: Claim, rival: Filed) -> Filed | None:
        """Of an earlier sentence, in the slot of a new claim. If the two are at odds, that leaves less to show."""
        known = self._known.attributes.get(self._known.rules.resolve(attribute_key(rival.attribute)).key)
        if not known or rival.subject not in claim.text or known not in (attributes := self._open_to(claim)):
            return None
        readings = [each for each in self._readings(claim.text, rival.subject, attributes) if each[1] == known]
        found = next((filed for odds, filed, _ in self._rated(claim, readings) if odds >= _STATED_BEFORE), None)
        return found if found and self._change(claim.text, rival.sentence) >= _DIFFERS else None

    def _open_to(self, claim: Claim) -> list[KnownAttribute]:
        """None if the claim has a firm slot already, or is no plain statement of what holds."""
        text, attributes = claim.text, self._known.attributes
        if is_filed_by_caller(claim) or claim.negated or claim.valid_to is not None or len(text) > _LONGEST_SENTENCE:
            return []
        meant = self._known.rules.resolve(claim.attribute_key)
        is_slot = claim.subject in (OWNER, *_names_in(text)) and claim.implied_cardinality != Cardinality.MANY
        own = attributes.get(meant.key) if is_slot else None
        if (own and own.is_firm) or (is_slot and meant.ruled) or not attributes:
            return []
        if (
            len(list(sentences(text))) > 1
            or grammar_of(language_of(text)).doubts.search(text)
            or asserted_text(text) != text
        ):
            return []
        return [each for each in attributes.values() if each.is_firm or not own]

    def _rated(
        self, claim: Claim, readings: Sequence[tuple[Filed, KnownAttribute]]
    ) -> list[tuple[float, Filed, KnownAttribute]]:
        """The best two."""
        rated = [(self._judge.states(claim.text, filed.sentence), filed, known) for filed, known in readings]
        return sorted(rated, key=lambda each: -each[0])[:2]

    def _change(self, older: str, newer: str) -> float:
        return float(self._judge.chances(older, newer)[_CHALLENGES].sum())

    def _readings(
        self, sentence: str, subject: str, attributes: Sequence[KnownAttribute]
    ) -> Iterator[tuple[Filed, KnownAttribute]]:
        rest = sentence.replace(subject, "X")
        runs = [run for run in _marked_runs(rest) if run != "X"]
        frame = rest
        for run in (run for run in runs if " " in run or not rest.startswith(run)):
            frame = frame.replace(run, "Y") if not run.isupper() else frame
        near = self._embedded([each.name for each in attributes]) @ self._known.embedder.embed([frame])[0]
        scores = [float(cosine) + self._fit(rest, runs, each) for cosine, each in zip(near, attributes, strict=True)]
        least = max(_LEAST_LIKENESS, max(scores, default=0) - _CLOSE_BEHIND)
        ranked = sorted(zip(scores, attributes, strict=True), key=lambda each: -each[0])[:_ATTRIBUTES_TRIED]
        for known in (known for score, known in ranked if score >= least):
            for value in islice(self._values(rest, runs, known), _READINGS // _ATTRIBUTES_TRIED):
                yield Filed(subject, known.name, value), known

    def _fit(self, rest: str, runs: Sequence[str], known: KnownAttribute) -> float:
        """What speaks for the attribute besides the sentence's meaning."""
        likeness = float(bool(_stated(rest, runs, known)))
        if runs and known.values and not likeness:
            likeness = float((self._embedded(runs) @ self._embedded(known.values[:_VALUES_COMPARED]).T).max())
        return _LIKE_ITS_VALUES * likeness + _HAS_ITS_WORD * _has_word_of(known, rest)

    def _values(self, rest: str, runs: Sequence[str], known: KnownAttribute) -> list[str]:
        """Values that it has had, or else names and numbers, or else the words that are most like its values."""
        own = set(content_words(known.name))
        runs = [run for run in runs if not own.issuperset(content_words(run))]
        if stated := _stated(rest, runs, known):
            return stated
        shapes = set(map(_shape, known.values))
        marked = [run for run in runs if " " in run or not rest.startswith(run) or not run.isalpha()]
        if marked and (not shapes or any(shape != "a" for shape in shapes)):
            return sorted(marked, key=lambda run: _shape(run) not in shapes)
        words = [w for w in dict.fromkeys(_TOKEN.findall(rest)) if w != "X" and not own.issuperset(content_words(w))]
        if not words:
            return []
        likeness = (self._embedded(words) @ self._embedded(known.values[:_VALUES_COMPARED] or [known.name]).T).max(
            axis=1
        )
        return [words[place] for place in np.argsort(-likeness)]

    def _embedded(self, texts: Sequence[str]) -> NDArray[np.float32]:
        cached = self._known.vectors
        found = {text: vector for text in texts if (vector := cached.get(text)) is not None}
        if new := [text for text in dict.fromkeys(texts) if text not in found]:
            found.update(zip(new, self._known.embedder.embed(new), strict=True))
            if len(cached) > _MOST_VECTORS:
                cached.clear()
            cached.update(found)
        return np.array([found[text] for text in texts])


def _names_in(sentence: str) -> list[str]:
    found = [name.text for name in find_names(sentence) if name.type != "place"]
    full = [run for run in _marked_runs(sentence) if " " in run and run[0].isupper()]
    return list(
        dict.fromkeys(
            [*full, *(name for name in found if all(name not in run for run in _marked_runs(sentence) if " " in run))]
        )
    )


def _has_word_of(known: KnownAttribute, text: str) -> bool:
    """ "Settles" is a word of "settlement currency"."""
    stems = {word[:5] for word in content_words(text)}
    return any(word[:5] in stems for word in content_words(known.name))


def _marked_runs(text: str) -> list[str]:
    """Words in a row that are capitalised or have digits or inner marks: names, numbers, addresses."""
    spans: list[list[int]] = []
    for token in _TOKEN.finditer(text):
        if (token[0].isalpha() and token[0].islower()) or (
            token[0].istitle() and token[0] != "X" and not content_words(token[0])
        ):
            continue
        start, end = spans[-1] if spans else (0, 0)
        gap, is_apart = text[end : token.start()], "X" in (token[0], text[start:end])
        if spans and not is_apart and (gap == " " or (gap == ", " and text[start].isdigit())):
            spans[-1][1] = token.end()
        else:
            spans.append([*token.span()])
    return [text[start:end] for start, end in spans]


def _shape(value: str) -> str:
    """ "0113 496 0123" is "9 9 9", and "Ines Brandvold" "A A"."""
    return re.sub(r"[^\W\d]+", lambda word: "A" if word[0][0].isupper() else "a", re.sub(r"\d+", "9", value))


def _stated(rest: str, runs: Sequence[str], known: KnownAttribute) -> list[str]:
    """Its values that the text has, other than as a part of a longer name or number."""
    found = (value for value in known.values if mentions(value)(rest))
    return [v for v in found if all(value_key(run) == value_key(v) or not mentions(v)(run) for run in runs)]


def _unlike(value: str) -> str:
    """Another value of the same look."""
    return codecs.encode(value, "rot13").translate(_OTHER_DIGITS)
