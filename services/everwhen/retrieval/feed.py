"""Reads what an index lacks from the journal and the vector feed."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import Connection

from everwhen import _core
from everwhen.memory.changes import Body
from everwhen.memory.claims import Claim, Stance
from everwhen.memory.episodes import Episode
from everwhen.memory.erasure import from_ranges
from everwhen.memory.facts import Fact
from everwhen.memory.instants import Instant, from_datetime
from everwhen.memory.journal import GENESIS, Action, Entry
from everwhen.memory.summaries import Summary
from everwhen.store import changes, claims, episodes, facts, item_status, journal, spaces, summaries, vectors
from everwhen.store.lookup import Item
from everwhen.store.spaces import Space
from everwhen.text.attributes import known_attribute
from everwhen.understanding.rules.talk import spoken_periods
from everwhen_client.errors import InternalError

_ENTRIES = 2000
_CHARACTERS = 8_000_000
_VECTORS = 4000
_FOLLOWED_CHANGES = {
    *(Action.ERASED, Action.CHANGE_UNDONE, Action.SUMMARY_WITHDRAWN, Action.FACTS_CONDENSED),
    *(Action.ITEMS_ARCHIVED, Action.ITEMS_RESTORED, Action.ITEMS_RATED),
}


class DivergedError(Exception):
    """The index has followed a history that the database does not have, as after a restore from a backup."""


class Position(NamedTuple):
    """How far an index has read. `stamp` and `hash` are those of the entry at `revision`."""

    revision: int = 0
    stamp: Instant = 0
    hash: bytes = GENESIS
    vector_cursor: int = 0

    def is_at(self, space: Space) -> bool:
        return self.hash == space.head_hash and self.vector_cursor >= space.vector_cursor

    def covers(self, space: Space) -> bool:
        return self.revision >= space.revision and self.vector_cursor >= space.vector_cursor


@dataclass
class Step:
    """A batch, with the episodes whose dates are still to be read."""

    batch: _core.Batch = field(default_factory=_core.Batch)
    said: list[Episode] = field(default_factory=list)

    def apply(self, core: _core.Index, reached: Position) -> None:
        """Dates move the ranking alone, so they are read anew with each index and are not stored."""
        for episode in self.said:
            if periods := spoken_periods(episode.text, episode.local_time):
                self.batch.set_spoken(episode.revision, [(from_datetime(a), from_datetime(b)) for a, b in periods])
        core.apply(self.batch, reached.stamp, reached.vector_cursor)


def saved_position(connection: Connection, space: Space, stamp: Instant, vector_cursor: int) -> Position:
    """Where a saved index stands.

    An index saves its last entry's stamp and not its revision. After a restore from a backup the revisions are
    used again for other changes, and the stamps are not.
    """
    if not stamp:
        return Position()
    entries = journal.by_stamps(connection, space.id, [stamp])
    if not entries or vector_cursor > (spaces.find(connection, space.full_name) or space).vector_cursor:
        raise DivergedError
    return Position(entries[0].revision, stamp, entries[0].hash, vector_cursor)


def next_batch(connection: Connection, space: Space, at: Position, embedder: str) -> tuple[Step, Position]:
    """A bounded step from `at` towards `space`'s heads. Vectors come last, so that each finds its item."""
    step = Step()
    if at.hash != space.head_hash:
        entries = journal.after(
            connection,
            space.id,
            at.revision - 1,
            max(0, _reach(connection, space, at) - at.revision) + bool(at.revision),
        )
        if at.revision and (not entries or entries.pop(0).hash != at.hash):
            raise DivergedError
        if entries:
            _add_changes(connection, space, entries, step)
            at = Position(entries[-1].revision, entries[-1].recorded_at, entries[-1].hash, at.vector_cursor)
        elif at.revision < space.revision:
            raise InternalError(f"the journal of {space.uid} lacks its last entries; run `everwhen audit verify`")
    if at.revision >= space.revision and at.vector_cursor < space.vector_cursor:
        until = min(space.vector_cursor, at.vector_cursor + _VECTORS)
        for vector in vectors.between(connection, space.id, embedder, at.vector_cursor, until):
            step.batch.add_vector(vector.revision, vector.span_start, vector.span_end, vector.data)
        at = at._replace(vector_cursor=until)
    # A deletion takes the space's own row first, so what was read is whole if that is still there.
    spaces.require(connection, space.id)
    return step, at


def _reach(connection: Connection, space: Space, at: Position) -> int:
    last = min(space.revision, at.revision + _ENTRIES)
    if last - at.revision <= 1:
        return last
    return episodes.last_within(connection, space.id, at.revision + 1, last, _CHARACTERS)


def _add_changes(connection: Connection, space: Space, entries: list[Entry], step: Step) -> None:
    batch = step.batch
    here, first, last = (connection, space.id), entries[0], entries[-1]
    operations = {entry.operation for entry in entries}
    items: list[Item] = []
    if operations & {Action.EPISODE_ADDED, Action.EPISODE_REVISED}:
        step.said = episodes.between(*here, first.revision, last.revision)
        items += step.said
    if Action.CLAIM_RECORDED in operations:
        items += claims.between(*here, first.revision, last.revision)
    if Action.SUMMARY_ADDED in operations:
        items += summaries.between(*here, first.revision, last.revision)
    for item in sorted(items, key=lambda item: item.revision):
        _add_item(item, last.recorded_at, batch)
    if Action.EPISODE_REVISED in operations:
        for episode in episodes.ended_between(*here, first.recorded_at, last.recorded_at):
            batch.set_periods(episode.revision, [_period(episode.occurred_at, None, episode, last.recorded_at)])

    # The digest says whether an entry had effects, unless an erasure has since moved a fact's past to another claim.
    heads = set()
    if space.erased_revision or any(entry.effects for entry in entries):
        heads = facts.heads_changed(*here, first.recorded_at, last.recorded_at)
    made = changes.by_revisions(*here, [entry.revision for entry in entries if entry.operation in _FOLLOWED_CHANGES])
    bodies = [change.body for _, change in sorted(made.items())]
    for erasure in (body["erasure"] for body in bodies if "erasure" in body):
        heads.update(erasure["heirs"])
        for revision in from_ranges(erasure["erased"]):
            batch.erase(revision)
    _add_status(connection, space, bodies, last.recorded_at, batch)
    periods = defaultdict(list)
    for fact in facts.versions(*here, heads):
        if fact.recorded_from <= last.recorded_at:
            periods[fact.head].append(_period(fact.valid_from, fact.valid_to, fact, last.recorded_at))
    for head, own in periods.items():
        batch.set_periods(head, own)


def _add_status(connection: Connection, space: Space, bodies: list[Body], until: Instant, batch: _core.Batch) -> None:
    retired = [revision for body in bodies for revision in body.get("retires", ())]
    for summary in summaries.by_revisions(connection, space.id, retired).values():
        batch.set_periods(summary.revision, [_period(summary.occurred_at, None, summary, until)])
    moved = {revision for body in bodies for revision in (*body.get("archives", ()), *body.get("restores", ()))}
    for revision, rows in item_status.archivings_of(connection, space.id, moved).items():
        batch.set_archived(revision, [(row.recorded_from, row.recorded_to) for row in rows])
    for revision, rating, _ in (each for body in bodies for each in body.get("ratings", ())):
        batch.set_usefulness(revision, rating / 100)


def _add_item(item: Item, until: Instant, batch: _core.Batch) -> None:
    """Any claim may come to head a fact. Until it does it has no period, and no search admits it."""
    if isinstance(item, Episode):
        batch.add_item(
            item.revision,
            "episode",
            item.text,
            occurred_at=item.occurred_at,
            periods=[_period(item.occurred_at, None, item, until)],
            speaker=item.speaker,
            is_generated=item.role != "user",
            conversation=item.conversation,
            position=item.position,
            metadata=item.metadata,
        )
    elif isinstance(item, Summary):
        periods = [_period(item.occurred_at, None, item, until)]
        batch.add_item(item.revision, "summary", item.text, occurred_at=item.occurred_at, periods=periods)
    elif item.stance == Stance.HOLDS:
        batch.add_item(item.revision, "fact", _searched_by(item), occurred_at=item.valid_from, periods=[])


def _searched_by(claim: Claim) -> str:
    """With the built-in name of its attribute, so that "hourly rate" finds a "Stundensatz"."""
    wording, attribute = claim.wording, known_attribute(claim.attribute_key)
    if attribute is None or attribute.name.casefold() in wording.casefold():
        return wording
    return f"{wording} {attribute.name}"


def _period(
    valid_from: Instant, valid_to: Instant | None, row: Episode | Fact | Summary, until: Instant
) -> tuple[Instant, Instant | None, Instant, Instant | None]:
    """As it stood at `until`. An end set since then must wait for the successor, or a search would find neither."""
    end = row.recorded_to
    return valid_from, valid_to, row.recorded_from, end if end is not None and end <= until else None
