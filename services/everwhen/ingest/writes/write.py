"""What every write shares: its space, its journal entries, its request id, and the work that it queues."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from sqlalchemy import Connection

from everwhen.ingest.writes.tenant_defaults import journal_writer
from everwhen.ingest.writes.transaction import NewText
from everwhen.memory.instants import Instant
from everwhen.store import backlog, spaces, vectors
from everwhen.store.backlog import Lane, Task
from everwhen.store.journal import JournalWriter
from everwhen.store.replies import Request
from everwhen.store.spaces import SpaceDeletedError, SpaceName
from everwhen.store.vectors import Vector
from everwhen_client.errors import NotFoundError, Reason

T = TypeVar("T")

_LIVE_ITEMS = 16
_LIVE_CHARACTERS = 16_000
# These come here only for a space that was there a moment ago, and must not bring its name back.
_NEVER_CREATING = {"EraseRequest"}


def space_gone() -> NotFoundError:
    """For a call that is bound to one space, and so is not tried again."""
    return NotFoundError("the space has been deleted", Reason.SPACE_DELETED)


@dataclass(frozen=True, slots=True)
class Write:
    space: SpaceName
    actor: str
    request: Request
    embedder: str
    clock: Callable[[], Instant]
    bulk: bool = False
    expected_bytes: int = 0
    """Of text, for a write that may take several transactions. A tenant's limit refuses it whole or not at all."""
    is_begun: bool = False
    space_uid: str = ""
    """If it is given, no other space of the name is written to."""

    def begin(self, connection: Connection) -> JournalWriter:
        """The clock is read here, under the space's lock, and not when the request arrived."""
        now = self.clock()
        space = spaces.find(connection, self.space)
        if self.space_uid and (space is None or space.uid != self.space_uid):
            raise space_gone()
        if space is None and (self.is_begun or self.request.call in _NEVER_CREATING):
            raise SpaceDeletedError
        space = space or spaces.create(connection, self.space, now, self.embedder)
        return journal_writer(connection, space, self.actor, now)

    def without_digest(self) -> "Write":
        """For a request whose content must leave no trace. Any such request with its id then counts as a repeat."""
        return replace(self, request=replace(self.request, digest=None))


@dataclass(frozen=True)
class Committed(Generic[T]):
    """`awaited` are the revisions whose background work the caller may wait for briefly."""

    answer: T
    space_id: int
    awaited: range


def queue_work(writer: JournalWriter, embedder: str, texts: Sequence[NewText], *, bulk: bool = False) -> range:
    """Store supplied vectors, and queue the other work. Returns the revisions that a caller may wait for."""
    connection, space = writer.connection, writer.space
    supplied = [Vector(new.revision, 0, len(new.text), embedder, True, new.vector) for new in texts if new.vector]
    vectors.add(connection, space.id, supplied)
    if supplied and space.embedder != embedder:
        spaces.change(connection, space.id, embedder="")
    owed = [new for new in texts if new.extract or new.link or not new.vector]
    live = not bulk and 0 < len(owed) <= _LIVE_ITEMS and sum(len(new.text) for new in owed) <= _LIVE_CHARACTERS
    lane = Lane.LIVE if live else Lane.BULK
    # The newest go first, and a date in the future must not be a way to jump the queue.
    queued = [(new, (new.revision, min(new.occurred_at, writer.next[1]))) for new in owed]
    backlog.add(connection, space.id, Task.EMBED, lane, [job for new, job in queued if not new.vector])
    backlog.add(connection, space.id, Task.EXTRACT, lane, [job for new, job in queued if new.extract])
    backlog.add(connection, space.id, Task.LINK, lane, [job for new, job in queued if new.link and not new.extract])
    return range(owed[0].revision, owed[-1].revision + 1) if live else range(0)
