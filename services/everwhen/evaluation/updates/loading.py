"""Stores turns, and keeps count of what that costs the server."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import TypeAlias

from everwhen.evaluation import recall
from everwhen.evaluation.llm.relay import Relay
from everwhen.evaluation.updates.cases import Stored
from everwhen_client import Client, Episode, Memory, Role

CpuClock: TypeAlias = Callable[[], float]
"""The seconds of CPU time that the server has used so far."""


def warm_up(client: Client) -> None:
    """Has the server load its models, so that no data set is charged for that."""
    for text in ("Our office is in Ghent.", "Our office has moved to Turin."):
        recall.load(client.space("warm-up"), [Episode(text)])


class Loader:
    """For a server on this machine, whose clock is ours."""

    def __init__(self, clock: CpuClock, llm: Relay | None = None) -> None:
        self._clock, self._llm, self._seconds = clock, llm, 0.0
        self.user_turns, self.with_llm = 0, llm is not None

    def load(self, memory: Memory, turns: Sequence[Episode]) -> list[Stored]:
        """Returns when all background work on them is done. An LLM gets them in order of time."""
        order = list(range(len(turns)))
        if self._llm:
            order.sort(key=lambda number: turns[number].occurred_at or datetime.max.replace(tzinfo=UTC))
        start, stored = self._clock(), list[Stored]()
        for part in recall.writes([turns[number] for number in order], with_llm=self.with_llm):
            episodes = memory.add_episodes(part)
            recall.settle(memory, self._llm.check if self._llm else None)
            now = datetime.now(UTC)
            stored += [Stored(episode, now) for episode in episodes]
        self._seconds += self._clock() - start
        self.user_turns += sum(turn.episode.role == Role.USER for turn in stored)
        placed = dict(zip(order, stored, strict=True))
        return [placed[number] for number in range(len(turns))]

    def load_by_source(self, memory: Memory, turns: Sequence[Episode]) -> dict[str | None, Stored]:
        return dict(zip((turn.source_id for turn in turns), self.load(memory, turns), strict=True))

    @property
    def cpu_ms_per_turn(self) -> float | None:
        """All the work of storing, embedding, indexing and linking, divided by the user's turns.

        None with an LLM, since the server also uses CPU time while it waits.
        """
        return 1000 * self._seconds / self.user_turns if self.user_turns and not self._llm else None
