"""Stores turns, and keeps count of what that costs the server."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from everwhen.evaluation import recall
from everwhen_client import Client, Episode, Memory, Role

CpuClock: TypeAlias = Callable[[], float]
"""The seconds of CPU time that the server has used so far."""


def warm_up(client: Client) -> None:
    """Has the server load its models, so that no data set is charged for that."""
    for text in ("Our office is in Ghent.", "Our office has moved to Turin."):
        recall.load(client.space("warm-up"), [Episode(text)])


class Loader:
    def __init__(self, clock: CpuClock) -> None:
        self._clock, self._seconds, self._user_turns = clock, 0.0, 0

    def load(self, memory: Memory, turns: Sequence[Episode]) -> list[str]:
        """The turns' ids, once all background work on them is done."""
        start = self._clock()
        stored = recall.load(memory, turns)
        self._seconds += self._clock() - start
        self._user_turns += sum(turn.role == Role.USER for turn in stored)
        return [turn.id for turn in stored]

    @property
    def cpu_ms_per_turn(self) -> float | None:
        """All the work of storing, embedding, indexing and linking, divided by the user's turns."""
        return 1000 * self._seconds / self._user_turns if self._user_turns else None
