"""Works off the backlog of vectors. Of several servers, those with the newest embedder share it."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from sqlalchemy import Connection

from everwhen import _core
from everwhen.hosting.background import Signal, Tasks, wait
from everwhen.hosting.embedding import Embedding
from everwhen.ingest.pipeline import jobs
from everwhen.ingest.pipeline.bulk_throttle import BulkThrottle
from everwhen.ingest.pipeline.embedder_election import BEAT_SECONDS, EmbedderElection
from everwhen.ingest.pipeline.jobs import Due
from everwhen.ingest.pipeline.leasing import leased
from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.memory.instants import SECOND
from everwhen.models import Embedder, ModelUnavailableError
from everwhen.store import backlog, spaces, vectors
from everwhen.store.backlog import Lane, Task
from everwhen.store.database import Database
from everwhen.store.spaces import Space
from everwhen.store.vectors import Vector
from everwhen_client.errors import UnavailableError

log = logging.getLogger(__name__)

_JOBS = {Lane.LIVE: 16, Lane.BULK: 128}
_CHARACTERS_A_ROUND = 50_000
_PASSAGES_A_CALL = 128
_ADOPT_SECONDS = 10.0
_PROBE = "Is the model there?"


class VectorWorker:
    def __init__(
        self, database: Database, embedding: Embedding, queued: Signal, progressed: Signal, throttle: BulkThrottle
    ) -> None:
        self._database = database
        self._embedding = embedding
        self._queued = queued
        self._progressed = progressed
        self._throttle = throttle
        self._election = EmbedderElection(database, embedding.fingerprint)
        self._fits = False
        self.failure = ""
        """Why the loaded model cannot be used at present, or empty."""

    def start(self, tasks: Tasks) -> None:
        for lane in Lane:
            tasks.repeat(f"embedding ({lane})", partial(self._round, lane))
        tasks.repeat("looking for vectors of another model", self._adopt_again)
        if self._database.is_shared:
            tasks.repeat("announcing the embedding model", self._announce)

    async def _round(self, lane: Lane) -> None:
        await self._throttle.give_way(lane)
        queued = self._queued.next()
        if (embedder := self._embedding.embedder) is None or not await self._is_in_charge():
            await asyncio.sleep(0.1 if embedder is None else jobs.IDLE_SECONDS)
            return
        async with leased(self._database, Task.EMBED, lane, _JOBS[lane], _CHARACTERS_A_ROUND) as items:
            if items:
                await self._adopt(jobs.by_space(items))
                await self._work_off(embedder, items)
                self._progressed.fire()
        if items:
            await asyncio.sleep(jobs.IDLE_SECONDS if self.failure else 0)
        else:
            await wait(queued, jobs.IDLE_SECONDS)

    async def _is_in_charge(self) -> bool:
        """It waits for a working model, so a mistyped name costs no vector."""
        if not self._fits and (embedder := self._embedding.embedder):
            stored = await self._database.read(vectors.dimensions, self._embedding.fingerprint)
            self._fits = stored in (None, embedder.dimensions)
            if not self._fits:
                self.failure = f"It gives {embedder.dimensions} numbers, and gave {stored} under the same name."
        return self._fits and await self._election.leads()

    async def _announce(self) -> None:
        """No growing pause after an outage: a rival that resumed sooner would take this server for dead."""
        try:
            if self._fits:
                await self._election.beat()
        except UnavailableError as error:
            log.warning("the embedding model could not be announced: %s", error)
        await asyncio.sleep(BEAT_SECONDS)

    async def _adopt_again(self) -> None:
        """A server with another embedder, or none, may go on making spaces."""
        await asyncio.sleep(_ADOPT_SECONDS if await self.adopt_spaces() else jobs.IDLE_SECONDS)

    async def adopt_spaces(self) -> bool:
        """Queue what another embedder made. False if that is not for this server to do at present."""
        while await self._is_in_charge():
            if not (others := await self._database.read(spaces.with_other_embedder, self._embedding.fingerprint, 100)):
                return True
            await self._adopt(others)
            self._queued.fire()
        return False

    async def _adopt(self, among: Iterable[Space]) -> None:
        for space in among:
            if space.embedder != self._embedding.fingerprint:
                await self._database.write_to(space, _adopt, space, self._embedding.fingerprint)

    async def _work_off(self, embedder: Embedder, items: Sequence[Due]) -> None:
        by_space = {space: [each.job.revision for each in own] for space, own in jobs.by_space(items).items()}
        try:
            made = await self._embed(embedder, items)
        except ModelUnavailableError:
            # The error may quote the texts, so only the probe's is shown.
            if await self._probe(embedder):
                log.warning("the embedding model refused one of %d texts", len(items))
                until = self._database.clock() + (4 ** min(items[0].job.attempts, 7) - 1) * SECOND
                for space, revisions in by_space.items():
                    await self._database.write_to(space, backlog.postpone, space.id, Task.EMBED, revisions, until)
            return
        self.failure = ""
        for space, revisions in by_space.items():
            await self._database.write_to(
                space, _store, space.id, self._embedding.fingerprint, revisions, made[space.id]
            )

    async def _probe(self, embedder: Embedder) -> bool:
        """Whether the model works at all."""
        try:
            await asyncio.to_thread(embedder.embed, [_PROBE])
        except ModelUnavailableError as error:
            if str(error) != self.failure:
                # As text, since the log withholds this error's message, which here can quote only the probe.
                log.warning("embedding failed: %s", str(error))
            self.failure = str(error)
        else:
            self.failure = ""
        return not self.failure

    async def _embed(self, embedder: Embedder, items: Sequence[Due]) -> dict[int, list[Vector]]:
        passages = await asyncio.to_thread(list, (passage for item in items for passage in _passages(item)))
        # Chats repeat themselves: "Thanks!"
        texts = list(dict.fromkeys(text for *_, text in passages))
        embedded: dict[str, bytes] = {}
        for first in range(0, len(texts), _PASSAGES_A_CALL):
            part = texts[first : first + _PASSAGES_A_CALL]
            rows = await asyncio.to_thread(embedder.embed, part)
            embedded |= {text: row.tobytes() for text, row in zip(part, rows.astype("<f2"), strict=True)}
        made: dict[int, list[Vector]] = defaultdict(list)
        for item, start, end, text in passages:
            made[item.space.id].append(
                Vector(item.job.revision, start, end, self._embedding.fingerprint, False, embedded[text])
            )
        return made


def _passages(due: Due) -> list[tuple[Due, int, int, str]]:
    """Each with its speaker's name before it: questions name people, and people say "I"."""
    item = due.item
    text = item.wording if isinstance(item, Claim) else item.text
    prefix = f"{item.speaker}: " if isinstance(item, Episode) and item.speaker else ""
    if isinstance(item, Claim) and text.startswith("user's "):
        # Of the same length, so that the spans hold.
        text = "My".rjust(6) + text[6:]
    return [(due, start, end, prefix + text[start:end]) for start, end in _core.passages(text)]


def _adopt(connection: Connection, space: Space, embedder: str) -> None:
    backlog.add_unembedded(connection, space.id, embedder)
    spaces.change(connection, space.id, embedder=embedder)


def _store(
    connection: Connection, space_id: int, embedder: str, revisions: Sequence[int], made: Sequence[Vector]
) -> None:
    """If another embedder has taken the space meanwhile, the jobs are its to do."""
    if [space.embedder for space in spaces.by_ids(connection, [space_id])] != [embedder]:
        return
    owed = backlog.finish(connection, space_id, Task.EMBED, revisions)
    vectors.remove(connection, space_id, owed, embedder)
    vectors.add(connection, space_id, [vector for vector in made if vector.revision in owed])
