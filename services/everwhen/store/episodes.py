"""Episode versions. A row never changes, except that its `recorded_to` is set once."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Text, bindparam, cast, func, insert, select, update

from everwhen.memory.episodes import Episode
from everwhen.memory.instants import LATEST, Instant
from everwhen.store.rows import KEYS, Journalled, for_keys, recorded_at, row_of
from everwhen.store.tables import episodes

_HERE = episodes.c.space_id == bindparam("space")
_ROWS = Journalled(episodes, Episode)
by_revisions, between = _ROWS.by_revisions, _ROWS.between
_ALL = _ROWS.all
_BY_SOURCES = _ALL.where(episodes.c.source_id.in_(KEYS))
_BY_IDS = _ALL.where(episodes.c.id.in_(KEYS))
_ENDED = _ALL.where(episodes.c.recorded_to.between(bindparam("first"), bindparam("last")))
_END = update(episodes).where(_HERE, episodes.c.revision == bindparam("key"))


def add(connection: Connection, space_id: int, versions: Sequence[Episode]) -> None:
    if versions:
        connection.execute(insert(episodes), [row_of(version, space_id) for version in versions])


def end(connection: Connection, space_id: int, ends: Sequence[tuple[int, Instant]]) -> None:
    """Set `recorded_to` for each revision."""
    if ends:
        connection.execute(_END, [{"space": space_id, "key": key, "recorded_to": stamp} for key, stamp in ends])


def by_sources(connection: Connection, space_id: int, source_ids: Collection[str]) -> dict[str, list[Episode]]:
    """All versions of each source id, oldest first."""
    return _versions(for_keys(connection, _BY_SOURCES, source_ids, space=space_id), "source_id")


def by_ids(connection: Connection, space_id: int, ids: Collection[str]) -> dict[str, list[Episode]]:
    """All versions of each id, oldest first."""
    return _versions(for_keys(connection, _BY_IDS, ids, space=space_id), "id")


def _versions(rows: Iterable[Any], key: str) -> dict[str, list[Episode]]:
    versions: dict[str, list[Episode]] = {}
    for row in sorted(rows, key=lambda row: row.version):
        versions.setdefault(getattr(row, key), []).append(Episode(*row))
    return versions


def ids_in_conversation(connection: Connection, space_id: int, conversation: str) -> set[str]:
    query = select(episodes.c.id).where(_HERE, episodes.c.conversation == conversation)
    return set(connection.execute(query, {"space": space_id}).scalars())


def conversations_labelled(connection: Connection, space_id: int, revisions: Collection[int], key: str) -> set[str]:
    """Of those versions whose metadata has the key."""
    query = select(episodes.c.conversation, episodes.c.metadata).where(_HERE, episodes.c.revision.in_(KEYS))
    return {name for name, metadata in for_keys(connection, query, revisions, space=space_id) if key in metadata}


def latest_turns(
    connection: Connection, space_id: int, conversation: str, known_at: Instant, limit: int, until: Instant = LATEST
) -> list[int]:
    """The revisions of a conversation's last turns to arrive, the last first."""
    query = select(episodes.c.revision).where(_HERE, episodes.c.conversation == conversation)
    query = query.where(recorded_at(episodes, known_at), episodes.c.occurred_at <= until)
    query = query.order_by(episodes.c.position.desc()).limit(limit)
    return list(connection.execute(query, {"space": space_id}).scalars())


def preceding(connection: Connection, space_id: int, episode: Episode, limit: int) -> list[Episode]:
    """What users and assistants said before it in its conversation, the last first."""
    earlier = episodes.c.conversation == episode.conversation, episodes.c.position < episode.position
    query = _ALL.where(*earlier, episodes.c.recorded_to.is_(None), episodes.c.role.in_(["user", "assistant"]))
    rows = connection.execute(query.order_by(episodes.c.position.desc()).limit(limit), {"space": space_id})
    return [Episode(*row) for row in rows]


def position_before(connection: Connection, space_id: int, episode: Episode, turns: int, known_at: Instant) -> int:
    """The position after which a list of its conversation begins with so many turns before the episode."""
    earlier = episodes.c.conversation == episode.conversation, episodes.c.position < episode.position
    query = select(episodes.c.position).where(_HERE, *earlier, recorded_at(episodes, known_at))
    query = query.order_by(episodes.c.position.desc()).offset(turns).limit(1)
    return connection.execute(query, {"space": space_id}).scalar() or 0


def latest_within(connection: Connection, space_id: int, start: Instant, end: Instant, limit: int) -> list[int]:
    """The revisions of the last versions to occur in a period, the last first. Replaced ones are among them."""
    query = select(episodes.c.revision).where(_HERE, episodes.c.occurred_at >= start, episodes.c.occurred_at < end)
    query = query.order_by(episodes.c.occurred_at.desc(), episodes.c.revision.desc()).limit(limit)
    return list(connection.execute(query, {"space": space_id}).scalars())


def placings(connection: Connection, space_id: int, first: int, last: int) -> list[tuple[int, str, Instant]]:
    """The revision, conversation and time of each version in a range of revisions."""
    query = select(episodes.c.revision, episodes.c.conversation, episodes.c.occurred_at)
    query = query.where(_HERE, episodes.c.revision.between(first, last)).order_by(episodes.c.revision)
    return [(row[0], row[1], row[2]) for row in connection.execute(query, {"space": space_id})]


def speakers(connection: Connection, space_id: int, first: int, last: int, limit: int) -> list[tuple[int, str]]:
    """The revision and speaker of the last user turns in a range of revisions, the last first."""
    query = select(episodes.c.revision, episodes.c.speaker).where(_HERE, episodes.c.role == "user")
    query = query.where(episodes.c.revision.between(first, last)).order_by(episodes.c.revision.desc()).limit(limit)
    return [(row[0], row[1]) for row in connection.execute(query, {"space": space_id})]


def ended_among(connection: Connection, space_id: int, revisions: Collection[int]) -> set[int]:
    query = select(episodes.c.revision, episodes.c.recorded_to).where(_HERE, episodes.c.revision.in_(KEYS))
    return {revision for revision, end in for_keys(connection, query, revisions, space=space_id) if end is not None}


def ended_between(connection: Connection, space_id: int, first: Instant, last: Instant) -> list[Episode]:
    return [Episode(*row) for row in connection.execute(_ENDED, {"space": space_id, "first": first, "last": last})]


def last_within(connection: Connection, space_id: int, first: int, last: int, characters: int) -> int:
    """The revision, at most `last`, at which the texts from `first` on reach `characters`."""
    sizes = select(episodes.c.revision, func.length(episodes.c.text)).where(_HERE)
    query = sizes.where(episodes.c.revision.between(first, last)).order_by(episodes.c.revision)
    for revision, length in connection.execute(query, {"space": space_id}).all():
        characters -= length
        if characters <= 0:
            return int(revision)
    return last


def page(
    connection: Connection,
    space_id: int,
    *,
    after: int,
    conversation: str,
    known_at: Instant,
    limit: int,
    characters: int,
) -> tuple[list[Episode], int | None]:
    """The latest versions after a position, and the position to go on from. Only one text may exceed `characters`."""
    wanted = [_HERE, episodes.c.position > after, recorded_at(episodes, known_at)]
    if conversation:
        wanted.append(episodes.c.conversation == conversation)
    size = func.length(episodes.c.text) + func.length(cast(episodes.c.metadata, Text))
    sizes = select(episodes.c.revision, episodes.c.position, size).where(*wanted)
    rows = connection.execute(sizes.order_by(episodes.c.position).limit(limit + 1), {"space": space_id}).all()
    revisions: list[int] = []
    for revision, position, length in rows[:limit]:
        characters -= length
        if revisions and characters < 0:
            break
        revisions.append(revision)
        after = position
    found = by_revisions(connection, space_id, revisions)
    return [found[key] for key in revisions if key in found], after if len(rows) > len(revisions) else None
