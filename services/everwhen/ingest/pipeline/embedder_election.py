"""Settles whose vectors count while ingest servers differ in their embedder: the newest that is still running."""

import asyncio
import logging

from everwhen.store import embedders
from everwhen.store.database import Database

log = logging.getLogger(__name__)

BEAT_SECONDS = 1.0
# Counted in this server's own beats, so that neither a wrong clock nor an outage of the database unseats a rival.
_BEATS_OF_SILENCE = 8


class EmbedderElection:
    def __init__(self, database: Database, fingerprint: str) -> None:
        self._database = database
        self._fingerprint = fingerprint
        self._rank: int | None = None
        self._beats = 0
        # Each rival's beats, and our own count when they last moved.
        self._heard: dict[str, tuple[int, int]] = {}
        self._beating = asyncio.Lock()
        self._leads: bool | None = None if database.is_shared else True

    async def leads(self) -> bool:
        """Only ask with a working model: the first question enters it as the newest."""
        if self._leads is None:
            await self.beat()
        return bool(self._leads)

    async def beat(self) -> None:
        async with self._beating:
            silent = {name: beats for name, (beats, at) in self._heard.items() if self._beats - at >= _BEATS_OF_SILENCE}
            running = await self._database.write(embedders.LOCK, embedders.beat, self._fingerprint, self._rank, silent)
            self._beats += 1
            self._rank = running.pop(self._fingerprint).rank
            unmoved = {
                name: was for name, was in self._heard.items() if name in running and running[name].beats == was[0]
            }
            self._heard = {name: (rival.beats, self._beats) for name, rival in running.items()} | unmoved
            leads = all((rival.rank, name) < (self._rank, self._fingerprint) for name, rival in running.items())
            if not leads and self._leads is not False:
                log.warning("another server runs a newer embedding model, so this one leaves the vectors to it")
            elif leads and self._leads is False:
                log.info("no server runs a newer embedding model any more, so this one makes the vectors")
            self._leads = leads
