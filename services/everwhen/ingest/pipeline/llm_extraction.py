"""Asks the optional LLM for further facts. What it proposes becomes extracted claims, and so can destroy nothing."""

import asyncio
import logging
import re
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from everwhen.hosting.background import Signal, Tasks, wait
from everwhen.ingest.pipeline import jobs
from everwhen.ingest.pipeline.jobs import Due
from everwhen.ingest.pipeline.leasing import leased
from everwhen.ingest.pipeline.storing import still_current
from everwhen.ingest.writes.reading import write_drafts
from everwhen.ingest.writes.tenant_defaults import journal_writer
from everwhen.ingest.writes.transaction import Transaction
from everwhen.ingest.writes.write import queue_work
from everwhen.memory import instants
from everwhen.memory.claims import DOUBTED, Claim, Draft, Reading
from everwhen.memory.episodes import Episode
from everwhen.memory.instants import DAY, SECOND
from everwhen.memory.names import family_of
from everwhen.store import backlog, changes, claims, episodes, graph, spaces, usage
from everwhen.store.backlog import Lane, Pending, Task
from everwhen.store.database import Database
from everwhen.store.spaces import Space
from everwhen.understanding import llm
from everwhen.understanding.local import dated, extracted_draft
from everwhen.understanding.readings import ReadBefore
from everwhen.understanding.rules import talk
from everwhen.understanding.rules.statements import OWNER

log = logging.getLogger(__name__)

_ATTEMPTS = 3
_FIRST_PAUSE_SECONDS = 1.0
_LONGEST_PAUSE_SECONDS = 300.0
# How long a turn that keeps failing is set aside: this at first, then twice as long each time, up to a day.
_PARKED_SECONDS = 3600.0
_LONGEST_PARKED_SECONDS = 86_400.0
_MOST_DOUBLINGS = 20
_BLANKS = re.compile(" {2,}")


def set_aside(count: int) -> str:
    return f"Turns that it failed on more than once are kept, and will be tried again later: {count}." if count else ""


class LlmExtractionWorker:
    def __init__(
        self, database: Database, extractor: llm.Extractor, model: str, daily_tokens: int, embedder: str
    ) -> None:
        self._database = database
        self._extractor = extractor
        self._embedder = embedder
        self._pause = 0.0
        # Grows while turns fail at their first try, which speaks of the endpoint and not of one text.
        self._backoff = 0.0
        self._last_failed = ""
        self._stalled = False
        # Halved by a failure and doubled by an answer, so that a slow model gets what it can finish in time.
        self._turns = llm.MAX_TURNS
        self.model = model
        self.daily_tokens = daily_tokens
        self.problem = ""
        """Why the latest request failed or was not made, or empty."""

    def obstacle(self, pending: Pending) -> str:
        """Why it is no use to wait for these jobs, or empty. Another turn's failure is no reason."""
        if pending.refused == pending.total:
            return self.problem or set_aside(pending.refused)
        return self.problem if self._stalled else ""

    @property
    def today(self) -> int:
        return self._database.clock() // DAY

    def start(self, tasks: Tasks, written: Signal, progressed: Signal) -> None:
        async def step() -> None:
            queued = written.next()
            if await self._round():
                written.fire()
                progressed.fire()
                await asyncio.sleep(self._pause)
            else:
                await wait(queued, jobs.IDLE_SECONDS)

        tasks.repeat("extracting with the LLM", step)

    async def close(self) -> None:
        await self._extractor.close()

    async def _round(self) -> bool:
        """False if there was nothing to do. One request holds the turns of one space, and that space's facts alone."""
        for lane in Lane:
            limits = self._turns, llm.MAX_CHARACTERS
            async with leased(self._database, Task.LLM_EXTRACT, lane, *limits, one_space=True) as due:
                if not due:
                    continue
                if await self._database.read(usage.since, self.today) >= self.daily_tokens:
                    self.problem, self._pause = f"Today's cap of {self.daily_tokens:,} tokens is used up.", 10.0
                    self._stalled = True
                else:
                    await self._extract(due[0].space, due)
                return True
        return False

    async def _extract(self, space: Space, due: Sequence[Due]) -> None:
        said = sorted(
            (each.item for each in due if isinstance(each.item, Episode)), key=lambda e: (e.occurred_at, e.revision)
        )
        if not space.extraction:
            await write_drafts(self._database, space, [], self._store, space, said, [], None)
            return
        # A turn that is longer than a request comes alone, and takes a round for each piece.
        pieces, read = await asyncio.to_thread(_pieces, said[0].text), due[0].job.pieces_read or 0
        texts = [pieces[read], *(episode.text for episode in said[1:])]
        turns = [llm.Turn(text, e.speaker, e.local_time) for text, e in zip(texts, said, strict=True)]
        known = await self._database.read(_nearest, space, said)
        try:
            answer = await self._extractor.propose(turns, [llm.Known(c.subject, c.attribute, c.value) for c in known])
        except llm.EndpointDownError as error:
            await self._postpone(space, due, self._failed(error, said[0], due[0].job.attempts))
            return
        except llm.BadAnswerError as error:
            await self._spent(error.tokens)
            log.warning("the LLM's answer about %d turns was unusable: %s", len(said), error)
            beyond = due[0].job.attempts + 1 - _ATTEMPTS
            parked = _doubled(_PARKED_SECONDS, beyond, _LONGEST_PARKED_SECONDS)
            await self._postpone(space, due, parked if beyond >= 0 else due[0].job.attempts * _FIRST_PAUSE_SECONDS)
            return
        await self._spent(answer.tokens)
        drafts = [(said[proposal.turn], _draft(said[proposal.turn], proposal)) for proposal in answer.proposals]
        next_piece = read + 1 if read + 1 < len(pieces) else None
        await write_drafts(self._database, space, [d for _, d in drafts], self._store, space, said, drafts, next_piece)

    def _failed(self, error: llm.EndpointDownError, first: Episode, attempts: int) -> float:
        """Returns how long these turns must wait. One that fails again and again lengthens its own wait alone."""
        if str(error) != self.problem:
            log.warning("the LLM is unavailable: %s", error)
        self._stalled |= error.retry_after is not None or self._last_failed not in ("", first.id)
        self.problem, self._last_failed = str(error), first.id
        if not attempts:
            self._turns = max(1, self._turns // 2)
            self._backoff = max(self._backoff * 2, _FIRST_PAUSE_SECONDS)
        pause = _FIRST_PAUSE_SECONDS if attempts else self._backoff
        self._pause = min(max(pause, error.retry_after or 0), _LONGEST_PAUSE_SECONDS)
        return max(2 * self._pause, _doubled(2 * _FIRST_PAUSE_SECONDS, attempts, _PARKED_SECONDS))

    async def _spent(self, tokens: int) -> None:
        self.problem, self._last_failed, self._stalled = "", "", False
        self._pause, self._backoff, self._turns = 0.0, 0.0, min(2 * self._turns, llm.MAX_TURNS)
        await self._database.write(usage.LOCK, usage.add, self.today, tokens)

    async def _postpone(self, space: Space, due: Sequence[Due], seconds: float) -> None:
        revisions, until = [each.job.revision for each in due], self._database.clock() + int(seconds * SECOND)
        await self._database.write_to(space, backlog.postpone, space.id, Task.LLM_EXTRACT, revisions, until)

    def _store(
        self,
        connection: Connection,
        readings: ReadBefore,
        space: Space,
        said: Sequence[Episode],
        drafts: Sequence[tuple[Episode, Draft]],
        next_piece: int | None,
    ) -> None:
        [space] = spaces.by_ids(connection, [space.id])
        revisions, now = [episode.revision for episode in said], self._database.clock()
        if next_piece and space.extraction and not episodes.ended_among(connection, space.id, revisions):
            # The next piece waits a little, so that other turns get theirs.
            until = now + int(_FIRST_PAUSE_SECONDS * SECOND)
            wanted = backlog.advance(connection, space.id, revisions, next_piece, until)
        else:
            wanted = still_current(connection, space, Task.LLM_EXTRACT, revisions)
        tx = Transaction(journal_writer(connection, space, f"llm:{self.model}", now), readings)
        tx.record_extracted(d for episode, d in drafts if episode.revision in wanted and space.extraction)
        tx.close()
        queue_work(tx.writer, self._embedder, tx.texts)


def _doubled(seconds: float, times: int, longest: float) -> float:
    return min(seconds * 2.0 ** min(times, _MOST_DOUBLINGS), longest)


def _pieces(text: str) -> list[str]:
    """Each fits a request. What is not asserted is left out before the cut, which could part a fence from its start."""
    if len(text) <= llm.MAX_CHARACTERS:
        return [text]
    pieces = [""]
    for sentence in talk.sentences(_BLANKS.sub(" ", talk.asserted_text(text))):
        while sentence:
            cut = len(sentence) if len(sentence) < llm.MAX_CHARACTERS else sentence.rfind(" ", 1, llm.MAX_CHARACTERS)
            cut = cut if cut > 0 else llm.MAX_CHARACTERS - 1
            if len(pieces[-1]) + cut >= llm.MAX_CHARACTERS:
                pieces.append("")
            pieces[-1] += sentence[:cut] + "\n"
            sentence = sentence[cut:]
    return pieces


def _nearest(connection: Connection, space: Space, said: Sequence[Episode]) -> list[Claim]:
    """The current facts about the speakers and about what the turns name."""
    entities = changes.vocabulary_at(connection, space.id).entities
    named = [mention.key for mention in graph.mentions_in(connection, space.id, [e.revision for e in said])]
    subjects = list(dict.fromkeys(map(entities.resolve, [*(family_of(e.speaker or OWNER) for e in said), *named])))
    view = graph.View(space.id, max(space.clock, said[-1].occurred_at), space.clock)
    share = max(5, llm.MAX_KNOWN // len(subjects))
    found = [
        f
        for key in subjects[: llm.MAX_KNOWN]
        for f in graph.facts_around(connection, view, "subject_key", [key], share)
    ]
    heads = claims.by_revisions(connection, space.id, [fact.head for fact in found[: llm.MAX_KNOWN]])
    return [claim for claim in heads.values() if not claim.negated]


def _draft(episode: Episode, proposal: llm.Proposal) -> Draft:
    """The model's word on cardinality does not count: a new value replaces only in a slot that is known to hold one."""
    cardinality = DOUBTED if talk.is_one_of_several(proposal.subject) else ""
    draft = replace(
        extracted_draft(episode, proposal.text),
        subject=proposal.subject,
        attribute=proposal.attribute,
        value=proposal.value,
        negated=proposal.operation == "delete",
        valid_from=instants.from_datetime(proposal.valid_from) if proposal.valid_from else None,
        begins_by=instants.from_datetime(proposal.begins_by) if proposal.begins_by else None,
        reading=Reading(cardinality=cardinality, subject_type=proposal.subject_type, value_type=proposal.value_type),
    )
    return dated(draft, episode)
