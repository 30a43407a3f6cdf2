"""What a reader is given, and what it answers. It reads no store, and holds no lock."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeAlias

from everwhen.memory.claims import Claim, Draft
from everwhen.memory.episodes import Episode
from everwhen.memory.follow_ups import Link, Span
from everwhen.memory.proposals import Proposal
from everwhen.understanding.filing import Filed, Knowledge
from everwhen.understanding.rules.talk import Name

Statement: TypeAlias = Episode | Claim
"""A user's turn, or a caller's claim."""


class Nearby(NamedTuple):
    """A statement that was recorded before the one that is read, and a part of each.

    `likeness` is the chance that the one part takes the other up, as compared with all else that the space holds.
    `is_near` says that they share a word or have close vectors, as even the likest of few need not.
    """

    own_span: Span
    other: Statement
    other_span: Span
    likeness: float
    is_near: bool


class Known(NamedTuple):
    """A fact that has not ended, by one of its claims, and the statement that told it."""

    claim: Claim
    told_by: Statement


class InContext(NamedTuple):
    """A statement that is to be read. All lists have the nearest first.

    `before` are the turns that precede it in its conversation. A long turn is read from the character `start` on.
    Those and `facts` are for an LLM, and `knowledge` is for filing a caller's sentence.
    """

    statement: Statement
    nearby: Sequence[Nearby] = ()
    before: Sequence[Episode] = ()
    facts: Sequence[Known] = ()
    start: int = 0
    knowledge: Knowledge | None = None


@dataclass(frozen=True)
class Understood:
    """`dropped` counts the proposals that failed a check, and it `is_whole` if none of those can have been about it.

    `rest` is where the unread part of a long turn begins.
    """

    proposals: list[Proposal] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    dropped: int = 0
    is_whole: bool = True
    rest: int | None = None
    filings: list[tuple[Claim, Filed]] = field(default_factory=list)

    @property
    def drafts(self) -> list[Draft]:
        return [each.draft for each in self.proposals]


class Reader(Protocol):
    async def read(self, batch: Sequence[InContext]) -> list[Understood]:
        """Of the first few at least, in their order. All are of one space."""
