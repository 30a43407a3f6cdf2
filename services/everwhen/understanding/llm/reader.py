"""One request to the LLM, from turns to what they tell."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from everwhen.memory import instants
from everwhen.memory.episodes import Episode
from everwhen.models.llm import Prompt
from everwhen.understanding.llm import answers
from everwhen.understanding.llm.material import Material
from everwhen.understanding.llm.prompt import INSTRUCTIONS, SCHEMA
from everwhen.understanding.reader import InContext, Understood

_SAMPLE = "We finally moved from Bergen to Tromsø last week. Can you suggest a weekend walk?"
_SAMPLE_TOKENS = 2000


class Answer(NamedTuple):
    understood: list[Understood]

    @property
    def dropped(self) -> int:
        return sum(each.dropped for each in self.understood)


class Request:
    """For as many of the batch as fit."""

    def __init__(self, batch: Sequence[InContext], most_tokens: int) -> None:
        self._material = Material(batch, most_tokens)
        self._revisions = [each.statement.revision for each in batch[: len(self._material.turns)]]
        self.prompt = Prompt(INSTRUCTIONS, self._material.shown, SCHEMA)

    def read(self, content: dict[str, Any]) -> Answer:
        found = answers.understood(self._material, content)
        return Answer([found[revision] for revision in self._revisions])


@dataclass(frozen=True)
class LlmReader:
    _ask: Callable[[Prompt], Awaitable[dict[str, Any]]]
    _most_tokens: int

    async def read(self, batch: Sequence[InContext]) -> list[Understood]:
        """Asks once. Raises `EndpointDownError` or `BadAnswerError`."""
        request = await asyncio.to_thread(Request, batch, self._most_tokens)
        return (await asyncio.to_thread(request.read, await self._ask(request.prompt))).understood


def sample() -> Request:
    """For trying an endpoint out. It holds nothing of any memory."""
    now = instants.from_datetime(datetime.now(UTC))
    turn = Episode(1, "", 1, 1, _SAMPLE, "Ingrid", "user", now, 0, "", "", {}, now, None, b"")
    return Request([InContext(turn)], _SAMPLE_TOKENS)
