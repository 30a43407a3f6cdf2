"""Copying a tenant's defaults into its spaces' journals: before a write, and in the background."""

from collections.abc import Iterator

from sqlalchemy import Connection

from everwhen.hosting.background import Signal, wait
from everwhen.ingest.facts import upgrading
from everwhen.ingest.writes.transaction import Transaction
from everwhen.memory import defaults as rules
from everwhen.memory.changes import Body
from everwhen.memory.instants import Instant
from everwhen.store import changes, defaults, spaces
from everwhen.store.changes import Topic
from everwhen.store.database import Database
from everwhen.store.journal import JournalWriter
from everwhen.store.spaces import Space, SpaceName

_POLL_SECONDS = 2.0


def journal_writer(connection: Connection, space: Space, actor: str, now: Instant) -> JournalWriter:
    """How every write begins, so that none is judged by defaults that have been replaced."""
    return JournalWriter(connection, _caught_up(connection, space, now), actor, now)


def _caught_up(connection: Connection, space: Space, now: Instant) -> Space:
    space = upgrading.upgraded(connection, space, now)
    if (latest := defaults.newer(connection, space.tenant, space.defaults_version)) is None:
        return space
    topics = Topic.POLICY, Topic.SETTING, Topic.RULE
    made = [change for topic in topics for change in changes.on_topic(connection, space.id, topic)]
    tx = Transaction(JournalWriter(connection, space, rules.ACTOR, now))
    for action, body in rules.owed(latest.body, made):
        tx.change(action, "", body | Body(inherited=latest.version), "")
    tx.close()
    spaces.change(connection, space.id, defaults_version=latest.version, **changes.settings_of(connection, space.id))
    return spaces.by_ids(connection, [space.id])[0]


class DefaultsPropagator:
    """Takes the defaults to the spaces that nobody writes to, one transaction each, so that writes come in between."""

    def __init__(self, database: Database, written: Signal, changed: Signal, finished: Signal) -> None:
        self._database = database
        self._written = written
        self._left: Iterator[SpaceName] = iter(())
        self._changed = changed
        self._finished = finished

    async def step(self) -> None:
        """After a failure it goes on with the next space, and comes back to that one in the next round."""
        changed = self._changed.next()
        for name in self._left:
            await self._database.write(name, self._catch_up, name)
            self._written.fire()
        self._finished.fire()
        behind = await self._database.read(defaults.spaces_behind)
        self._left = iter(behind)
        if not behind:
            await wait(changed, _POLL_SECONDS)

    def _catch_up(self, connection: Connection, name: SpaceName) -> None:
        if space := spaces.find(connection, name):
            _caught_up(connection, space, self._database.clock())
