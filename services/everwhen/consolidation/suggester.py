"""Asks the LLM what a person should decide about the open conflicts."""

import time
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ValidationError
from sqlalchemy import Connection

from everwhen.consolidation import prompts
from everwhen.consolidation.prompts import Words
from everwhen.hosting.api import conflict_lists
from everwhen.hosting.llm import MeteredLlm
from everwhen.memory import edits, instants, reporting
from everwhen.memory.claims import Claim
from everwhen.memory.disputes import ConflictReason
from everwhen.memory.episodes import Episode
from everwhen.memory.facts import Fact, Region, as_meant
from everwhen.models.llm import BadAnswerError, EndpointDownError, Prompt
from everwhen.store import changes, claims, episodes, facts, runs, suggestions
from everwhen.store.database import Database
from everwhen.store.runs import Run
from everwhen.store.spaces import Space
from everwhen.text.sentences import sentences
from everwhen.text.words import content_words
from everwhen_client.v1 import facts_pb2
from everwhen_client.v1 import upkeep_pb2 as pb

CONFLICTS_A_RUN = 50
_CONFLICTS_A_PAGE = 20
# How many turns are shown for a fact, and how many characters of each text. The first that fits a request is used.
_SIZES = (3, 1000), (1, 400), (0, 200)
_READ_CHARACTERS = 20_000


class _Answer(BaseModel):
    explanation: Words
    decision: Literal["newer_replaces", "keep", "keep_all", "unsure"]
    keep: list[int] | None = None


class _Statement(NamedTuple):
    """A claim with the latest turns that it, or its fact, cites."""

    claim: Claim
    turns: list[Episode]


class _Case(NamedTuple):
    """`sides` are the oldest first. `endings` are the claims that one of them has ended, which it has resisted."""

    conflict: facts_pb2.Conflict
    position: int
    sides: list[tuple[Fact, _Statement]]
    endings: list[_Statement]


class Suggester:
    def __init__(self, database: Database, llm: MeteredLlm) -> None:
        self._database = database
        self._llm = llm

    async def has_work(self, space: Space) -> bool:
        after: int | None = 0
        while after is not None:
            waiting, after = await self._database.read(_waiting, space, after, self._llm.model)
            if waiting:
                return True
        return False

    async def page(
        self, run: Run, space: Space, after: int, deadline: float
    ) -> tuple[list[pb.NewSuggestion], int | None]:
        """The answers about conflicts beyond a position, and the position to go on from."""
        counts = (await self._database.read(runs.counts, [run.id]))[run.id]
        left = CONFLICTS_A_RUN - counts.get(reporting.SUGGESTED, 0) - counts.get(reporting.UNANSWERED, 0)
        waiting, following = await self._database.read(_waiting, space, after, self._llm.model)
        answers: list[pb.NewSuggestion] = []
        for conflict in waiting:
            if len(answers) >= left:
                return answers, None
            if (case := await self._database.read(_case, space, conflict)) is None:
                continue
            try:
                answers.append(await self._ask(case))
            except EndpointDownError:
                # The status has the cause, and the next night takes up what is left.
                return answers, None
            if time.monotonic() > deadline:
                return answers, case.position
        return answers, following

    async def _ask(self, case: _Case) -> pb.NewSuggestion:
        statements = [*(statement for _, statement in case.sides), *case.endings]
        new = pb.NewSuggestion(conflict_id=case.conflict.id, etag=case.conflict.etag, model=self._llm.model)
        new.sources[:] = [
            key for each in statements for key in (each.claim.revision, *(t.revision for t in each.turns))
        ]
        sized = (Prompt(prompts.SUGGEST, _material(case, *size), prompts.SUGGESTION) for size in _SIZES)
        if (prompt := next((each for each in sized if each.estimated_tokens <= self._llm.input_tokens), None)) is None:
            new.problem = "the conflict does not fit into one request"
            return new
        ids = {number: fact.id for number, (fact, _) in enumerate(case.sides, 1)}
        try:
            answer = _Answer.model_validate(await self._llm.ask(prompt))
        except (BadAnswerError, ValidationError):
            new.problem = "its answer was unusable"
            return new
        kept = {"keep": set(answer.keep or ()), "keep_all": set(ids)}.get(answer.decision)
        if kept is not None and not (kept and kept <= ids.keys()):
            new.problem = "it did not say which of the facts to keep"
            return new
        new.keep[:] = [ids[number] for number in sorted(kept or ())]
        new.replace, new.explanation = answer.decision == "newer_replaces", answer.explanation
        return new


def _waiting(
    connection: Connection, space: Space, after: int, model: str
) -> tuple[list[facts_pb2.Conflict], int | None]:
    found, following = conflict_lists.in_space(connection, space, after, _CONFLICTS_A_PAGE)
    answered = suggestions.answered(connection, space.id, {each.id: each.etag for each in found}, model)
    return [each for each in found if each.id not in answered], following


def _case(connection: Connection, space: Space, conflict: facts_pb2.Conflict) -> _Case | None:
    """None if an erasure has just taken one of its facts."""
    here, cited = (connection, space.id), {fact.id: list(fact.sources) for fact in conflict.facts}
    rivals = sorted(facts.in_conflicts(*here, [conflict.id], space.clock), key=lambda f: (f.valid_from, f.head))
    heads = claims.by_revisions(*here, [fact.head for fact in rivals])
    if {fact.id for fact in rivals if fact.head in heads} != cited.keys():
        return None

    def statement(claim: Claim, sources: Sequence[str]) -> _Statement:
        latest = [versions[-1] for versions in episodes.by_ids(*here, sources).values()]
        hidden = suggestions.withdrawn(*here, [turn.revision for turn in latest])
        turns = sorted((turn for turn in latest if turn.revision not in hidden), key=lambda turn: turn.occurred_at)
        return _Statement(claim, turns[-_SIZES[0][0] :])

    ends = {claim.revision: claim for claim in _endings(connection, space, rivals, heads[rivals[0].head])}
    grounds = claims.cited_by(*here, ends)
    endings = [statement(end, [each.episode_id for each in grounds.get(key, ())]) for key, end in ends.items()]
    return _Case(
        conflict, min(heads), [(fact, statement(heads[fact.head], cited[fact.id])) for fact in rivals], endings
    )


def _endings(connection: Connection, space: Space, rivals: Sequence[Fact], head: Claim) -> Iterator[Claim]:
    if rivals[0].conflict_reason not in (ConflictReason.PINNED, ConflictReason.PROTECTED):
        return
    vocabulary = changes.vocabulary_at(connection, space.id)
    region = Region(*vocabulary.keys_around(head), None if head.attribute_key else head.value_key)
    state = as_meant(facts.state_of(connection, space.id, region), vocabulary)
    for _, cut in edits.resisted_ends(state, rivals, vocabulary.slot_of(head)[1].protected):
        if not state.claims[cut.revision].is_erased:
            yield state.claims[cut.revision]


def _material(case: _Case, turns: int, characters: int) -> dict[str, Any]:
    def shown(each: _Statement) -> dict[str, Any]:
        said = [
            {
                "said": turn.local_time.isoformat(" ", "minutes")[:16],
                "speaker": turn.speaker or turn.role,
                "text": _passage(turn.text, each.claim.text, characters),
            }
            for turn in (each.turns[-turns:] if turns else ())
        ]
        return {"text": each.claim.text[:characters], "turns": said}

    def day(moment: int | None, each: _Statement) -> str | None:
        offset = each.turns[0].utc_offset if each.turns else 0
        return None if moment is None else instants.to_datetime(moment, offset).date().isoformat()

    return {
        "facts": [
            {"id": number, "from": day(fact.valid_from, each), "to": day(fact.valid_to, each), "pinned": fact.pinned}
            | shown(each)
            for number, (fact, each) in enumerate(case.sides, 1)
        ],
        "endings": [{"from": day(each.claim.valid_from, each)} | shown(each) for each in case.endings],
    }


def _passage(text: str, fact: str, characters: int) -> str:
    """Of a long turn, the part around the sentence that has most of the fact's words."""
    if len(text) <= characters:
        return text
    words = set(content_words(fact))
    best = max(sentences(text[:_READ_CHARACTERS]), key=lambda s: len(words.intersection(content_words(s))), default="")
    start = max(0, min(text.find(best) - max(0, characters - len(best)) // 2, len(text) - characters))
    return f"{'…' * (start > 0)}{text[start : start + characters]}{'…' * (start + characters < len(text))}"
