"""Makes a summary of a topic's sentences: by selecting some, or through the LLM. An entity's is then a profile."""

import asyncio
import logging
from typing import Annotated, NamedTuple, TypeVar

from pydantic import BaseModel, Field, ValidationError

from everwhen.consolidation import grounding, profiles, prompts
from everwhen.consolidation.topics import TopicSources
from everwhen.hosting.api import messages
from everwhen.hosting.llm import MeteredLlm
from everwhen.memory import summaries as rules
from everwhen.memory.summaries import Line, Scope
from everwhen.models.llm import BadAnswerError, EndpointDownError, Prompt
from everwhen.store.database import Database
from everwhen.store.spaces import Space
from everwhen.text.languages import language_of
from everwhen_client.v1 import upkeep_pb2 as pb

log = logging.getLogger(__name__)

A = TypeVar("A", bound=BaseModel)

_LINES_SHOWN = 40
_CHARACTERS_SHOWN = 6000


class _Answer(BaseModel):
    summary: Annotated[prompts.Words, Field(max_length=1500)]


class _NotUsedError(Exception):
    """Why the LLM's text is not used. If the LLM could not be reached, that is the cause of this error."""


class Written(NamedTuple):
    """`new` is None if nothing is to change, and without text withdraws the summary that stands."""

    new: pb.NewSummary | None
    awaits_llm: bool = False


class SummaryWriter:
    def __init__(self, database: Database, llm: MeteredLlm | None) -> None:
        self._database = database
        self._llm = llm

    async def summary(self, space: Space, scope: str, found: TopicSources, *, dry: bool) -> Written:
        chosen = await asyncio.to_thread(rules.selected, found.lines, found.allowed)
        selection = _selection(scope, found, chosen)
        if self._llm is None:
            return Written(selection)
        try:
            if scope == Scope.ENTITY:
                return Written(await self._profile(self._llm, space, found, dry=dry) or selection)
            if selection is None or not selection.text:
                return Written(selection)
            return Written(await self._summary(self._llm, scope, found, dry=dry))
        except _NotUsedError as problem:
            awaits_llm = scope == Scope.ENTITY and isinstance(problem.__cause__, EndpointDownError)
            old = found.old
            if not dry:
                log.info("the LLM was not used for a summary in the space %s: %s", space.uid, problem)
            if scope == Scope.ENTITY and old and old.model and not found.ended_in(old.text):
                # It is still true, and says more than a selection would.
                return Written(None, awaits_llm)
            if selection:
                selection.reason += f" The LLM was not used: {problem}."
            return Written(selection, awaits_llm)

    async def _profile(self, llm: MeteredLlm, space: Space, found: TopicSources, *, dry: bool) -> pb.NewSummary | None:
        shown = await self._database.read(profiles.material, space, found, self._database.clock(), llm.input_tokens)
        if shown is None:
            return None
        made = await asyncio.to_thread(profiles.checked, await _ask(llm, shown.prompt, profiles.Answer, dry=dry), shown)
        faults = ", and ".join(made.dropped)
        if not made.text:
            raise _NotUsedError(faults or "it found nothing lasting to say")
        reason = "A profile, written by the LLM from the sources that it cites."
        reason += f" {made.dropped.total()} of its sentences were left out: {faults}." if faults else ""
        return _new(Scope.ENTITY, found, reason, text=made.text, sources=made.sources, model=llm.model)

    async def _summary(self, llm: MeteredLlm, scope: str, found: TopicSources, *, dry: bool) -> pb.NewSummary | None:
        characters, old = _CHARACTERS_SHOWN, found.old
        while True:
            shown = await asyncio.to_thread(rules.selected, found.lines, found.allowed, characters, _LINES_SHOWN)
            given = rules.written_out(shown)
            prompt = Prompt(prompts.SUMMARISE, {"lines": given.split("\n")}, prompts.SUMMARY)
            if len(shown) < 2:
                raise _NotUsedError("the sentences do not fit into one request")
            if prompt.estimated_tokens <= llm.input_tokens:
                break
            characters //= 2
        if old and old.model and old.sources == _sources(shown) and found.ended_in(old.text) <= found.ended_in(given):
            return None
        text = (await _ask(llm, prompt, _Answer, dry=dry)).summary
        if language_of(text) != language_of(" ".join(line.text for line in shown)):
            raise _NotUsedError("it changed the language")
        if grounding.adds_number(text, given):
            raise _NotUsedError("it wrote a number that no source has")
        if not found.ended_in(text) <= found.ended_in(given):
            raise _NotUsedError("it wrote a value that no longer holds")
        reason = f"Written by the LLM from the {scope}'s sources."
        return _new(scope, found, reason, text=text, sources=_sources(shown), model=llm.model)


async def _ask(llm: MeteredLlm, prompt: Prompt, shape: type[A], *, dry: bool) -> A:
    if dry:
        raise _NotUsedError("a dry run does not ask it")
    try:
        return shape.model_validate(await llm.ask(prompt))
    except EndpointDownError as error:
        raise _NotUsedError("it did not answer, or today's tokens are used up") from error
    except (BadAnswerError, ValidationError):
        raise _NotUsedError("its answer was unusable") from None


def _new(
    scope: str, found: TopicSources, reason: str, *, text: str = "", sources: list[int] | None = None, model: str = ""
) -> pb.NewSummary:
    named = messages.scope_named(scope)
    return pb.NewSummary(scope=named, about=found.about, text=text, sources=sources, model=model, reason=reason)


def _selection(scope: str, found: TopicSources, chosen: list[Line]) -> pb.NewSummary | None:
    if len(chosen) < 2:
        return withdrawal(scope, found, "Too little is left to say.")
    text, sources, old = rules.written_out(chosen), _sources(chosen), found.old
    if old and (old.text, old.sources) == (text, sources):
        return None
    return _new(scope, found, f"Sentences selected from the {scope}'s sources.", text=text, sources=sources)


def withdrawal(scope: str, found: TopicSources, reason: str) -> pb.NewSummary | None:
    return _new(scope, found, reason) if found.old else None


def _sources(lines: list[Line]) -> list[int]:
    return sorted({line.source for line in lines})
