"""What a reader is given, and what it answers. It reads no store, and holds no lock."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeAlias

from everwhen.memory.claims import Claim, Draft
from everwhen.memory.episodes import Episode
from everwhen.memory.follow_ups import Link, Span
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


@dataclass(frozen=True)
class Understood:
    drafts: list[Draft] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)


class Reader(Protocol):
    """Its methods compute for tens of milliseconds, and any thread may call them."""

    def read(self, statement: Statement, nearby: Sequence[Nearby], *, extract: bool) -> Understood:
        """Its links to those `nearby`, which come likest first, and with `extract` also its claims and names."""

    def agrees(self, older: str, newer: str) -> bool:
        """The second vote that it takes for talk to end a fact."""
