"""Slows the bulk lane's workers while an import is arriving, so that its text is stored and searchable first."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

from everwhen.store.backlog import Lane

# Longer than an importer takes between two batches.
_QUIET_SECONDS = 0.2
_LONGEST_WAIT_SECONDS = 3.0


class BulkThrottle:
    def __init__(self) -> None:
        self._writes = 0
        self._quiet_at = 0.0

    @contextmanager
    def during(self, *, bulk: bool) -> Iterator[None]:
        """Around each write."""
        self._writes += bulk
        try:
            yield
        finally:
            if bulk:
                self._writes -= 1
                self._quiet_at = time.monotonic() + _QUIET_SECONDS

    async def give_way(self, lane: Lane) -> None:
        """Before each round. The wait is bounded, so that a long import stops no other backlog."""
        deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
        while lane == Lane.BULK and (now := time.monotonic()) < deadline and (self._writes or now < self._quiet_at):
            await asyncio.sleep(_QUIET_SECONDS)
