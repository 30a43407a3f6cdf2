"""Following a space's journal."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from everwhen_client import wire
from everwhen_client.plans import Subscription
from everwhen_client.v1 import ingest_pb2 as pb


@dataclass(frozen=True)
class JournalEntry:
    """One change, as ids and digests."""

    revision: int
    recorded_at: datetime
    operation: str
    actor: str
    item_id: str
    digest: str
    effects: str
    hash: str


@dataclass
class _Watch:
    request: pb.WatchRequest

    def read(self, response: pb.WatchResponse) -> Iterator[JournalEntry]:
        for entry in response.entries:
            self.request.after_revision = entry.revision
            yield wire.read(JournalEntry, entry)


def watch(space: str, after_revision: int = 0, *, stop_at_end: bool = False) -> Subscription[JournalEntry]:
    """Every journal entry after a revision, in order, and then new ones as they come.

    It resumes by itself after an outage shorter than `retry_seconds`. With `stop_at_end` it does not wait for new ones.
    """
    return _Watch(wire.build(pb.WatchRequest, space=space, after_revision=after_revision, stop_at_end=stop_at_end))
