"""What a memory system must offer to sit a test beside others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from everwhen_client import Episode, Fact, MemoryProvider


@dataclass(frozen=True)
class Recalled:
    """One item of a context, with the marks that the agent sees on it."""

    text: str
    fact: Fact | None = None
    outdated: bool = False
    disputed: bool = False


class SystemUnderTest(MemoryProvider, Protocol):
    """What a system cannot do raises `UnimplementedError`, and is reported as unsupported."""

    def declare(self, attributes: Sequence[str]) -> None:
        """Each holds one value at a time. A system that has no use for that does nothing."""

    def hear(self, turns: Sequence[Episode], *, extract: bool) -> Sequence[str]:
        """Store turns, and give an id for each, which a fact may cite. Without `extract` they are only sources."""

    def correct(self, fact: Fact, value: str) -> None:
        """A reviewer says that the fact was wrong."""

    def sleep(self) -> None:
        """Finish the background work, and do whatever the system does overnight."""

    def recall(self, question: str, budget: int) -> tuple[Sequence[Recalled], int]:
        """What an agent would be shown, within so many tokens, and how many it has."""

    def llm_tokens(self) -> int:
        """All that the system has spent so far."""
