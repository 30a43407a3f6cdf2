"""The journal's table, and the writer through which every change to a space passes."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, func, insert, select

from everwhen.memory import journal as rules
from everwhen.memory.instants import Instant
from everwhen.memory.journal import Action, Entry
from everwhen.store import spaces
from everwhen.store.rows import KEYS, columns_of, for_keys, row_of
from everwhen.store.spaces import Space
from everwhen.store.tables import journal

_IN_SPACE = select(*columns_of(journal, Entry)).where(journal.c.space_id == bindparam("space_id"))
_AFTER = _IN_SPACE.where(journal.c.revision > bindparam("after")).order_by(journal.c.revision).limit(bindparam("limit"))


class JournalWriter:
    """Appends entries within one write transaction. Nothing reaches the table before `flush`."""

    def __init__(self, connection: Connection, space: Space, actor: str, now: Instant) -> None:
        self.connection = connection
        self.space = space
        self.revision = space.revision
        self._actor = actor
        self.now = now
        self.clock = space.clock
        self._hash = space.head_hash
        self._entries: list[Entry] = []
        self.stored_bytes = space.stored_bytes

    @property
    def next(self) -> tuple[int, Instant]:
        """The revision and the stamp that the next entry will have."""
        return self.revision + 1, rules.next_stamp(self.clock, self.now)

    def append(self, action: Action, item_id: str, digest: bytes, effects: bytes = b"") -> None:
        fields = (*self.next, action.value, self._actor, item_id, digest, effects)
        entry = Entry(*fields, Entry(*fields, b"").hash_after(self._hash))
        self.revision, self.clock, self._hash = entry.revision, entry.recorded_at, entry.hash
        self._entries.append(entry)

    def count_text(self, text: str) -> None:
        """Of an episode, claim, block or summary that is being stored."""
        self.stored_bytes += len(text.encode())

    def flush(self, **counts: int) -> None:
        """Store the entries, and move the space's head together with any of its counts."""
        if not self._entries:
            return
        self.connection.execute(insert(journal), [row_of(entry, self.space.id) for entry in self._entries])
        head = {"revision": self.revision, "head_hash": self._hash, "clock": self.clock}
        spaces.change(self.connection, self.space.id, stored_bytes=self.stored_bytes, **head, **counts)
        self._entries.clear()


def after(connection: Connection, space_id: int, revision: int, limit: int) -> list[Entry]:
    rows = connection.execute(_AFTER, {"space_id": space_id, "after": revision, "limit": limit})
    return [Entry(*row) for row in rows]


def by_stamps(connection: Connection, space_id: int, stamps: Collection[Instant]) -> list[Entry]:
    query = _IN_SPACE.where(journal.c.recorded_at.in_(KEYS))
    return [Entry(*row) for row in for_keys(connection, query, stamps, space_id=space_id)]


def count_operations(connection: Connection, space_id: int, after: Instant, until: Instant) -> dict[str, int]:
    within = journal.c.space_id == space_id, journal.c.recorded_at > after, journal.c.recorded_at <= until
    query = select(journal.c.operation, func.count()).where(*within).group_by(journal.c.operation)
    return dict(connection.execute(query).all())


def stamp_of(connection: Connection, space_id: int, revision: int) -> Instant:
    """0 for the revision before the first."""
    return after(connection, space_id, revision - 1, 1)[0].recorded_at if revision else 0


def revision_at(connection: Connection, space_id: int, moment: Instant) -> int:
    query = select(journal.c.revision).where(journal.c.space_id == space_id, journal.c.recorded_at <= moment)
    return connection.execute(query.order_by(journal.c.recorded_at.desc()).limit(1)).scalar() or 0


def is_all_by(connection: Connection, space_id: int, revision: int, actor: str) -> bool:
    """Whether every entry after the revision is this actor's."""
    others = journal.c.space_id == space_id, journal.c.revision > revision, journal.c.actor != actor
    return connection.execute(select(journal.c.revision).where(*others).limit(1)).first() is None


def last_stamp_without(connection: Connection, space_id: int, actor: str, operations: Collection[Action]) -> Instant:
    """That of the latest entry which is neither this actor's nor one of these operations, or 0."""
    wanted = journal.c.actor != actor, journal.c.operation.not_in([each.value for each in operations])
    query = select(journal.c.recorded_at).where(journal.c.space_id == space_id, *wanted)
    return connection.execute(query.order_by(journal.c.revision.desc()).limit(1)).scalar() or 0
