"""Finds the statements that are most like a new one: by sentence and by whole turn, with words and vectors."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from everwhen import _core
from everwhen.memory.claims import Claim
from everwhen.memory.follow_ups import Span, time_of
from everwhen.memory.instants import LATEST
from everwhen.understanding import parts
from everwhen.understanding.parts import MOST_PARTS
from everwhen.understanding.reader import Statement
from everwhen.understanding.slots import Slots

_SOUGHT = 16
_MOST_NAMES = 2
_NAMES_INDEXED = 8
_MOST_SEARCHES = 16
_QUESTION_CHARACTERS = 300
_OTHER_SIGNALS = "fuzzy", "context", "speaker", "date", "detail", "recency", "fact", "graph", "usefulness"


class Part(NamedTuple):
    """A passage's vector is that which search has; a sentence has one for this purpose alone."""

    span: Span
    is_sentence: bool


class Match(NamedTuple):
    """A part of the new statement and one of an earlier, with what the index says of them."""

    own: Part
    name: str
    """If it is not empty, only the parts that have this name were searched."""
    revision: int
    other: Part
    cosine: float | None
    coverage: float
    score: float


def parts_of(text: str) -> list[Part]:
    passages = [Part(span, False) for span in parts.passages_of(text)]
    return passages + [Part(span, True) for span in parts.sentences_of(text)] if passages else []


class StatementIndex:
    """The parts of one space's statements, in memory. Only one thread at a time may add to it."""

    def __init__(self) -> None:
        self._core = _core.Index(None, "statements")
        self.parts: dict[int, list[Part]] = {}
        self.unembedded: dict[int, None] = {}
        """The revisions whose sentences have no vectors yet."""
        self.slots = Slots()
        self.vectors: dict[str, NDArray[np.float32]] = {}
        """Of the attributes' names and values."""
        self.extracted: set[int] = set()
        """The revisions of extracted claims, which are no statements. Only an LLM is shown them."""

    @property
    def memory_bytes(self) -> int:
        return self._core.memory_bytes + 500 * len(self.parts) + 2000 * len(self.vectors)

    def add(self, statements: Iterable[Statement]) -> None:
        """In the order of their revisions. A part counts as recorded at its revision, which a search can stop at.

        An extracted claim counts as recorded with its turn.
        """
        batch = _core.Batch()
        for each in statements:
            recorded, own = each.revision, parts_of(each.text)
            if isinstance(each, Claim) and each.extracted:
                recorded, own = min([recorded, *each.sources]), own[:1]
                self.extracted.add(each.revision)
            elif isinstance(each, Claim):
                self.slots.add(each)
            self.parts[each.revision] = own
            for number, part in enumerate(own):
                key, said = each.revision * MOST_PARTS + number, time_of(each)
                period = said, None, recorded, None
                text = each.text[slice(*part.span)]
                names = dict.fromkeys(parts.full_names(text)[:_NAMES_INDEXED], "")
                batch.add_item(key, "episode", text, occurred_at=said, periods=[period], metadata=names)
            if own and own[-1].is_sentence:
                self.unembedded[each.revision] = None
        self._core.apply(batch, 0, 0)

    def add_vectors(self, found: Iterable[tuple[int, Part, bytes]]) -> None:
        """Each with its statement's revision. A passage is known by its start."""
        batch = _core.Batch()
        for revision, given, vector in found:
            for number, (span, is_sentence) in enumerate(self.parts.get(revision, ())):
                if (span[0], is_sentence) == (given.span[0], given.is_sentence):
                    batch.add_vector(revision * MOST_PARTS + number, 0, span[1] - span[0], vector)
            if given.is_sentence:
                self.unembedded.pop(revision, None)
        self._core.apply(batch, 0, 0)

    def maintain(self) -> None:
        if self._core.needs_maintenance:
            self._core.maintain()

    def matches(self, statement: Statement, vectors: Mapping[Part, bytes]) -> list[Match]:
        """Among those recorded before it, whenever they were said.

        What is said of one company reads much like what is said of another, so its own are searched by themselves too.
        """
        found = []
        own = self.parts.get(statement.revision, [])
        for part in sorted(own, key=lambda part: part.span[0])[:_MOST_SEARCHES]:
            vector = np.frombuffer(vectors[part], "<f2").astype("<f4").tobytes() if part in vectors else None
            text = statement.text[slice(*part.span)]
            for name in ["", *(parts.full_names(text)[:_MOST_NAMES] if part.is_sentence or len(own) == 1 else ())]:
                hits = _core.search(
                    [self._core],
                    text.replace(name, " ") if name else text,
                    now=LATEST,
                    known_at=statement.revision - 1,
                    limit=_SOUGHT,
                    vector=vector,
                    metadata={name: ""} if name else None,
                    disabled=_OTHER_SIGNALS,
                )
                for hit in hits:
                    revision, number = divmod(hit.key, MOST_PARTS)
                    other = self.parts[revision][number]
                    found.append(Match(part, name, revision, other, hit.cosine, hit.coverage, hit.score))
        return found

    def with_words(self, text: str, before: int) -> list[int]:
        """The revisions that best match the end of a text, where an assistant asks its question."""
        if not (asked := text[-_QUESTION_CHARACTERS:].strip()):
            return []
        hits = _core.search(
            [self._core], asked, now=LATEST, known_at=before - 1, limit=_SOUGHT, disabled=_OTHER_SIGNALS
        )
        return list(dict.fromkeys(hit.key // MOST_PARTS for hit in hits))
