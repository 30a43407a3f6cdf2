"""Makes a summary of a topic's sentences: by selecting some, or through the LLM."""

import asyncio
import logging
import re
import time

from everwhen.consolidation.topics import TopicSources
from everwhen.hosting.api import messages
from everwhen.memory import summaries as rules
from everwhen.memory.instants import DAY
from everwhen.memory.summaries import Line
from everwhen.models import llm
from everwhen.store import usage
from everwhen.store.database import Database
from everwhen.understanding.rules.talk import language_of
from everwhen_client.v1 import upkeep_pb2 as pb

log = logging.getLogger(__name__)

_PAUSE_SECONDS = 60.0
_LINES_SHOWN = 40


class SummaryWriter:
    def __init__(self, database: Database, model: llm.Summariser | None, daily_tokens: int) -> None:
        self._database = database
        self._model = model
        self._daily_tokens = daily_tokens
        self._down_until = 0.0

    async def close(self) -> None:
        if self._model:
            await self._model.close()

    async def summary(self, scope: str, found: TopicSources, *, dry: bool) -> pb.NewSummary | None:
        """None if nothing is to change. One without text withdraws the summary that stands."""
        chosen, old = await asyncio.to_thread(rules.selected, found.lines, found.allowed), found.old
        if len(chosen) < 2:
            return withdrawal(scope, found, "Too little is left to say.")
        new = pb.NewSummary(scope=messages.scope_named(scope), about=found.about, text=rules.written_out(chosen))
        new.sources[:], new.reason = _sources(chosen), f"Sentences selected from the {scope}'s sources."
        if old and (old.text, old.sources) == (new.text, new.sources):
            return None
        if self._model is None:
            return new
        shown = await asyncio.to_thread(rules.selected, found.lines, found.allowed, llm.MAX_CHARACTERS, _LINES_SHOWN)
        if old and old.model and old.sources == _sources(shown) and not _adds_ended_value(old.text, shown, found):
            return None
        text, problem = ("", "a dry run does not ask it") if dry else await self._ask(self._model, shown)
        if not problem and _adds_ended_value(text, shown, found):
            problem = "it wrote a value that no longer holds"
        if problem:
            new.reason += f" The LLM was not used: {problem}."
        else:
            new.text, new.sources[:], new.model = text, _sources(shown), self._model.model
            new.reason = f"Written by the LLM from the {scope}'s sources."
        return new

    async def _ask(self, model: llm.Summariser, shown: list[Line]) -> tuple[str, str]:
        """The text, or why there is none."""
        today, given = self._database.clock() // DAY, rules.written_out(shown)
        if time.monotonic() < self._down_until:
            return "", "it did not answer"
        if await self._database.read(usage.since, today) >= self._daily_tokens:
            return "", "today's tokens are used up"
        try:
            text, tokens = await model.write(given.split("\n"))
        except llm.EndpointDownError as error:
            log.warning("the LLM is unavailable: %s", error)
            self._down_until = time.monotonic() + _PAUSE_SECONDS
            return "", "it did not answer"
        except llm.BadAnswerError as error:
            text, tokens = "", error.tokens
        await self._database.write(usage.LOCK, usage.add, today, tokens)
        if not text:
            return "", "its answer was unusable"
        if language_of(text) != language_of(" ".join(line.text for line in shown)):
            return "", "it changed the language"
        return (text, "") if _numbers(text) <= _numbers(given) else ("", "it wrote a number that no source has")


def withdrawal(scope: str, found: TopicSources, reason: str) -> pb.NewSummary | None:
    return pb.NewSummary(scope=messages.scope_named(scope), about=found.about, reason=reason) if found.old else None


def _adds_ended_value(text: str, shown: list[Line], found: TopicSources) -> bool:
    return not found.ended_in(text) <= found.ended_in(rules.written_out(shown))


def _sources(lines: list[Line]) -> list[int]:
    return sorted({line.source for line in lines})


def _numbers(text: str) -> set[str]:
    return {digits.lstrip("0") for digits in re.findall("[0-9]+", text)}
