"""Works off the backlog of episodes to read: their names become mentions, and their lasting statements claims."""

import asyncio
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from everwhen.hosting.background import Signal, Tasks, wait
from everwhen.ingest.pipeline import jobs
from everwhen.ingest.pipeline.bulk_throttle import BulkThrottle
from everwhen.ingest.pipeline.leasing import leased
from everwhen.ingest.writes.reading import write_drafts
from everwhen.ingest.writes.tenant_defaults import journal_writer
from everwhen.ingest.writes.transaction import Transaction
from everwhen.ingest.writes.write import queue_work
from everwhen.memory import instants, mentions
from everwhen.memory.changes import Body
from everwhen.memory.claims import Draft
from everwhen.memory.episodes import Episode
from everwhen.memory.journal import Action
from everwhen.memory.mentions import Mention
from everwhen.store import backlog, episodes, graph, spaces
from everwhen.store.backlog import Lane, Task
from everwhen.store.database import Database
from everwhen.store.spaces import Space
from everwhen.understanding.drafts import with_statement
from everwhen.understanding.readings import ReadBefore
from everwhen.understanding.rules import talk
from everwhen_client.errors import UnavailableError

log = logging.getLogger(__name__)

_ACTOR = "extraction"
_JOBS = {Lane.LIVE: 16, Lane.BULK: 200}
_CHARACTERS_A_ROUND = 200_000
_CLAIMS_A_WRITE = 20


class Found(NamedTuple):
    episode: Episode
    names: list[talk.Name]
    drafts: list[Draft]


def extracted_draft(episode: Episode, text: str) -> Draft:
    return Draft(text, sources=[episode.id], extracted=True)


def dated(draft: Draft, episode: Episode) -> Draft:
    """Valid from the date that it names, or else from when it was said."""
    if draft.valid_from is None and (draft.valid_to is None or draft.valid_to > episode.occurred_at):
        return replace(draft, valid_from=episode.occurred_at)
    return draft


def _read(episode: Episode) -> Found:
    try:
        statements = talk.extract(episode.text, episode.local_time, episode.speaker) if episode.role == "user" else []
        drafts = [
            dated(with_statement(extracted_draft(episode, each.text), each, episode.text), episode)
            for each in statements
        ]
        speaker = episode.speaker.strip() if episode.role == "user" else ""
        return Found(episode, talk.find_names(episode.text, speaker), drafts)
    except Exception as error:  # noqa: BLE001
        # The same text would fail again for ever, and hold up all others. The message may quote it.
        log.error("%s could not be read (%s), and is kept as an episode alone", episode.id, type(error).__name__)
        return Found(episode, [], [])


def _parts(found: Sequence[Found]) -> Iterator[list[Found]]:
    """Each for one transaction, short enough to keep no other space's write waiting."""
    part: list[Found] = []
    for each in sorted(found, key=lambda each: each.episode.revision):
        part.append(each)
        if sum(len(own.drafts) for own in part) >= _CLAIMS_A_WRITE:
            yield part
            part = []
    if part or not found:
        yield part


def _warm_up() -> None:
    """Compiling the grammars takes half a second, which the first write should not wait for."""
    talk.extract("I live in Graz since May.", instants.to_datetime(0), "")


def still_current(connection: Connection, space: Space, task: Task, revisions: Sequence[int]) -> set[int]:
    """Finish jobs, and return those whose result is wanted: not erased, not revised, and not switched off meanwhile."""
    owed = backlog.finish(connection, space.id, task, revisions)
    return owed - episodes.ended_among(connection, space.id, owed) if space.extraction else set()


@dataclass
class ExtractionWorker:
    _database: Database
    _embedder: str
    _uses_llm: bool
    _written: Signal
    _progressed: Signal
    _throttle: BulkThrottle

    def start(self, tasks: Tasks) -> None:
        tasks.spawn(asyncio.to_thread(_warm_up))
        for lane in Lane:
            tasks.repeat(f"extraction ({lane})", partial(self._round, lane))

    async def _round(self, lane: Lane) -> None:
        await self._throttle.give_way(lane)
        written = self._written.next()
        async with leased(self._database, Task.EXTRACT, lane, _JOBS[lane], _CHARACTERS_A_ROUND) as due:
            for space, own in jobs.by_space(due).items():
                said = (each.item for each in own if isinstance(each.item, Episode))
                found = await asyncio.to_thread(list, map(_read, said))
                try:
                    for part in _parts(found):
                        drafts = [draft for each in part for draft in each.drafts]
                        await write_drafts(self._database, space, drafts, self._store, space, lane, part)
                except UnavailableError:
                    raise
                except Exception:
                    log.exception("what was read in space %d could not be stored, and is put off", space.id)
                    await self._put_off(space, own)
                self._progressed.fire()
                self._written.fire()
        if not due:
            await wait(written, jobs.IDLE_SECONDS)

    async def _put_off(self, space: Space, own: Sequence[jobs.Due]) -> None:
        """So that one space's trouble holds up no other."""
        until = self._database.clock() + 4 ** min(own[0].job.attempts, 7) * instants.SECOND
        revisions = [each.job.revision for each in own]
        await self._database.write_to(space, backlog.postpone, space.id, Task.EXTRACT, revisions, until)

    def _store(
        self, connection: Connection, readings: ReadBefore, space: Space, lane: Lane, found: Sequence[Found]
    ) -> None:
        [space] = spaces.by_ids(connection, [space.id])
        wanted = still_current(connection, space, Task.EXTRACT, [each.episode.revision for each in found])
        found = [each for each in found if each.episode.revision in wanted]
        tx = Transaction(journal_writer(connection, space, _ACTOR, self._database.clock()), readings)
        _store_mentions(tx, found)
        tx.record_extracted(draft for each in found for draft in each.drafts)
        tx.close()
        queue_work(tx.writer, self._embedder, tx.texts, bulk=lane == Lane.BULK)
        if self._uses_llm:
            turns = [(each.episode.revision, each.episode.occurred_at) for each in found if each.episode.role == "user"]
            backlog.add(connection, space.id, Task.LLM_EXTRACT, lane, turns)


def _store_mentions(tx: Transaction, found: Sequence[Found]) -> None:
    stamp = tx.writer.next[1]
    new: list[Mention] = []
    digests = {}
    for episode, names, _ in found:
        keyed = dict(reversed([(tx.entity_of(name.text), name) for name in names]))
        own = [
            Mention(episode.revision, key, n.text, n.type, n.sentence, episode.occurred_at, stamp)
            for key, n in keyed.items()
        ]
        if own:
            new += own
            digests[str(episode.revision)] = mentions.digest(episode.salt, own)
    if new:
        graph.add_mentions(tx.connection, tx.space_id, new)
        tx.change(Action.NAMES_FOUND, "", Body(mentions=digests), "")
