"""Gathers what a reader is shown beside a statement: the nearest statements and facts, and the turns before it."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import chain, zip_longest
from typing import NamedTuple, TypeVar

from sqlalchemy import Connection

from everwhen.ingest.pipeline.statement_indexes import StatementIndexes
from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.memory.follow_ups import time_of
from everwhen.memory.names import family_of
from everwhen.models import Embedder
from everwhen.store import backlog, changes, claims, episodes, facts, follow_ups, item_status, lookup, neighbours
from everwhen.store.database import Database
from everwhen.store.spaces import Space
from everwhen.store.vectors import Vector
from everwhen.text.words import content_words
from everwhen.understanding import likeness, parts
from everwhen.understanding.filing import Knowledge
from everwhen.understanding.local import MOST_JUDGED
from everwhen.understanding.nearby import Match, StatementIndex
from everwhen.understanding.reader import InContext, Known, Nearby, Statement
from everwhen.understanding.rules.statements import OWNER

T = TypeVar("T")

_TURNS_BEFORE = 2
_STATEMENTS_READ = 6
_CLAIMS_READ = 24
_FACTS_A_SLOT = 2
# Words alone miss more of what a turn is about.
_LATEST_FACTS, _LATEST_WITHOUT_VECTORS = 8, 24


class Found(NamedTuple):
    """`vectors` are those of the statement's sentences that are new, and want storing."""

    context: InContext
    vectors: Sequence[Vector] = ()


@dataclass(frozen=True)
class Surroundings:
    """In one space. `stored` are the vectors of the statements that will be asked about."""

    _database: Database
    _indexes: StatementIndexes
    _thread: Executor | None
    _space: Space
    _index: StatementIndex
    _stored: Sequence[Vector]

    async def _run(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    async def of(self, statement: Statement, embedder: Embedder | None, *, for_llm: bool = False) -> Found:
        """Raises `ModelUnavailableError`."""
        index, space = self._index, self._space
        own, new = await self._run(partial(self._indexes.embed, embedder, index, statement, self._stored))
        matches = await self._run(partial(index.matches, statement, own))
        nearby = await self._nearby(statement, [each for each in matches if each.revision not in index.extracted])
        if isinstance(statement, Claim) and embedder:
            rules = (await self._database.read(changes.vocabulary_at, space.id)).attributes
            known = Knowledge(index.slots.attributes(rules), rules, index.slots.subjects, index.vectors, embedder)
            return Found(InContext(statement, nearby, knowledge=known), new)
        if not for_llm or not isinstance(statement, Episode):
            return Found(InContext(statement, nearby), new)
        before = await self._database.read(_before, space.id, statement)
        asked = before[0].text if before and parts.is_short(statement.text) else ""
        latest = _LATEST_FACTS if embedder else _LATEST_WITHOUT_VECTORS
        matched = [
            likeness.best_of_each([each for each in matches if each.revision in index.extracted]),
            _best_first(matches),
            await self._run(partial(index.with_words, asked, statement.revision)),
        ]
        return Found(
            await self._database.read(_with_facts, space.id, InContext(statement, nearby, before), matched, latest), new
        )

    async def _nearby(self, statement: Statement, matches: Sequence[Match]) -> list[Nearby]:
        if not matches:
            return []
        others = await self._database.read(_standing, self._space.id, likeness.shortlist(matches))
        found = await self._run(partial(likeness.nearby, statement, matches, others, len(self._index.parts)))
        return await self._database.read(_with_successors, self._space.id, statement, found) if found else []


def _standing(connection: Connection, space_id: int, revisions: Sequence[int]) -> dict[int, Statement]:
    """Without the claims that were withdrawn."""
    found = lookup.statements(connection, space_id, revisions)
    stated = [key for key, each in found.items() if isinstance(each, Claim)]
    counting = {s.claim for s in facts.supports_by_claims(connection, space_id, stated) if s.recorded_to is None}
    return {key: each for key, each in found.items() if isinstance(each, Episode) or key in counting}


def _with_successors(connection: Connection, space_id: int, own: Statement, found: Sequence[Nearby]) -> list[Nearby]:
    spans = {each.other.revision: each.other_span for each in found[:MOST_JUDGED]}
    links = follow_ups.successors(connection, space_id, spans, time_of(own))
    later = lookup.statements(
        connection, space_id, [link.newer for link in links.values() if link.newer < own.revision]
    )
    successors = {key: (later[link.newer], link.newer_span) for key, link in links.items() if link.newer in later}
    return likeness.with_successors(own, found, successors)


def _best_first(matches: Sequence[Match]) -> list[int]:
    return list(dict.fromkeys(each.revision for each in sorted(matches, key=lambda each: -each.score)))


def _before(connection: Connection, space_id: int, turn: Episode) -> list[Episode]:
    found = episodes.preceding(connection, space_id, turn, _TURNS_BEFORE)
    forgotten = item_status.forgotten(connection, space_id, [each.revision for each in found])
    return [each for each in found if each.revision not in forgotten and likeness.precedes_in_talk(each, turn)]


def _with_facts(
    connection: Connection, space_id: int, context: InContext, matched: Sequence[list[int]], latest: int
) -> InContext:
    """The facts of the nearest statements, those that match themselves, those just told, and the speaker's latest."""
    here, (turn, nearby, before, *_) = (connection, space_id), context
    assert isinstance(turn, Episode)
    stated = claims.by_revisions(*here, {key for keys in matched for key in keys[: 2 * _CLAIMS_READ]})
    sources = [
        [claim for each in nearby[:_STATEMENTS_READ] for claim in _stated_by(*here, each)],
        *([stated[key] for key in keys if key in stated] for keys in matched),
        [claim for each in before for claim in claims.from_episode(*here, each.revision, extracted=False)],
    ]
    ranked = [claim.revision for claim in chain.from_iterable(zip_longest(*sources)) if claim][:_CLAIMS_READ]
    speaker = changes.vocabulary_at(*here).entities.resolve(family_of(turn.speaker.strip() or OWNER))
    heads = [*_current(*here, ranked, turn), *facts.latest_heads(*here, speaker, latest)]
    stating = [_as_read(*here, each.head) for each in neighbours.worded(*here, list(dict.fromkeys(heads)))]
    worded = [claim for claim in stating if claim]
    said = episodes.by_revisions(*here, {key for claim in worded if claim.extracted for key in claim.sources[:1]})
    hidden = item_status.forgotten(*here, [*heads, *said, *(each.other.revision for each in nearby)])
    known = [
        Known(claim, said.get(claim.sources[0], claim) if claim.extracted and claim.sources else claim)
        for claim in worded
        if hidden.isdisjoint([claim.revision, *claim.sources])
    ]
    return context._replace(facts=known, nearby=[each for each in nearby if each.other.revision not in hidden])


def _as_read(connection: Connection, space_id: int, head: Claim) -> Claim | None:
    """A claim of its fact. What the rules have made of a turn that the LLM is yet to read is nothing to go by."""
    here = connection, space_id
    if not head.extracted or not backlog.unread_among(*here, head.sources):
        return head
    own = claims.by_revisions(*here, facts.latest_claims(*here, head.revision, facts.NOW, _CLAIMS_READ))
    unread = backlog.unread_among(*here, {key for claim in own.values() if claim.extracted for key in claim.sources})
    return next((own[key] for key in sorted(own) if unread.isdisjoint(own[key].sources)), None)


def _stated_by(connection: Connection, space_id: int, nearby: Nearby) -> list[Claim]:
    """At most two, by the words that they share with the part that matched."""
    if isinstance(nearby.other, Claim):
        return [nearby.other]
    words = set(content_words(nearby.other.text[slice(*nearby.other_span)]))
    found = claims.from_episode(connection, space_id, nearby.other.revision, extracted=False)
    believed = facts.supports_by_claims(connection, space_id, [claim.revision for claim in found])
    found = [claim for claim in found if any(s.claim == claim.revision and not s.recorded_to for s in believed)]
    return sorted(found, key=lambda c: (-len(words.intersection(content_words(c.text))), c.revision))[:2]


def _current(connection: Connection, space_id: int, revisions: Sequence[int], turn: Episode) -> list[int]:
    """The heads of these claims' facts. For one that had ended, what its slot held when the turn was said."""
    here = connection, space_id
    heads = {s.claim: s.head for s in facts.supports_by_claims(*here, revisions) if s.recorded_to is None}
    believed, found = facts.believed(*here, set(heads.values()), facts.NOW), []
    for fact in (believed[heads[key]] for key in revisions if key in heads):
        if fact.valid_to is None or fact.valid_to > turn.occurred_at:
            found.append(fact.head)
        elif fact.attribute_key:
            now = facts.page(
                *here,
                subjects=[fact.subject_key],
                attributes=[fact.attribute_key],
                valid_at=turn.occurred_at,
                known_at=facts.NOW,
                limit=_FACTS_A_SLOT,
            )
            found += [each.head for each in now]
    return found
