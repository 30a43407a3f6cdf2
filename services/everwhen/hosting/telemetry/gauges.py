"""The metrics that describe a state, most of which are read from the database."""

import asyncio
import logging
import time
from collections.abc import Collection, Mapping
from typing import Protocol

from prometheus_client.core import GaugeMetricFamily as Gauge
from sqlalchemy import Connection

from everwhen.memory.instants import SECOND
from everwhen.store import monitoring
from everwhen.store.database import Database
from everwhen_client.errors import UnavailableError

log = logging.getLogger(__name__)

CACHE_SECONDS = 30.0
# Well within Prometheus's ten seconds, so that a database that hangs does not cost the other metrics.
_PATIENCE_SECONDS = 4.0


class LoadedIndexes(Protocol):
    memory_bytes: int

    def revisions(self) -> dict[str, int]: ...


class Gauges:
    """Each service reports what it looks after. The database is read only for a scrape, and by one at a time."""

    def __init__(self, database: Database, services: Collection[str], indexes: LoadedIndexes | None) -> None:
        self._database = database
        self._services = services
        self._indexes = indexes
        self._reading: asyncio.Task[list[Gauge] | None] | None = None
        self._fresh_until = 0.0

    async def read(self) -> list[Gauge]:
        """Figures that cannot be had are left out, so that none is stale."""
        if self._reading is None or (self._reading.done() and time.monotonic() >= self._fresh_until):
            self._reading = asyncio.create_task(self._refresh())
        reading = self._reading
        await asyncio.wait([reading], timeout=_PATIENCE_SECONDS)
        stored = reading.result() if reading.done() else None
        found = [Gauge("everwhen_database_up", "Whether the database's figures could be read.", stored is not None)]
        if self._indexes:
            found.append(Gauge("everwhen_index_memory_bytes", "Of the loaded indexes.", self._indexes.memory_bytes))
        return found + (stored or [])

    async def close(self) -> None:
        if self._reading:
            self._reading.cancel()
            await asyncio.wait([self._reading])

    async def _refresh(self) -> list[Gauge] | None:
        try:
            await self._database.ping()
            found = await self._database.read(self._query, self._indexes.revisions() if self._indexes else None)
        except UnavailableError as error:
            log.warning("the metrics lack the database's figures: %s", error)
            return None
        self._fresh_until = time.monotonic() + CACHE_SECONDS
        return found

    def _query(self, connection: Connection, indexed: Mapping[str, int] | None) -> list[Gauge]:
        found = []
        if "ingest" in self._services:
            backlog = Gauge("everwhen_backlog_jobs", "Work that waits, after its write.", labels=["task"])
            for task, count in monitoring.jobs(connection).items():
                backlog.add_metric([task], count)
            found += [
                backlog,
                Gauge("everwhen_open_conflicts", "In all spaces.", monitoring.open_conflicts(connection)),
            ]
        if "consolidation" in self._services:
            nights = monitoring.nights(connection, self._database.clock())
            last = (nights.last_success or 0) / SECOND
            found += [
                Gauge("everwhen_last_successful_night_timestamp_seconds", "When a scheduled run last succeeded.", last),
                Gauge("everwhen_failed_runs", "Runs that failed in the last 24 hours.", nights.failed_runs),
                Gauge("everwhen_overdue_spaces", "Spaces that have waited 36 hours for a run.", nights.overdue_spaces),
            ]
        if indexed is not None:
            lag = max((head - indexed[uid] for uid, head in monitoring.heads(connection, indexed).items()), default=0)
            found += [
                Gauge("everwhen_indexes_loaded", "Indexes in memory.", len(indexed)),
                Gauge("everwhen_index_lag_revisions", "The most that a loaded index is behind.", max(lag, 0)),
            ]
        return found
