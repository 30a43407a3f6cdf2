"""Mentions, and the bounded reads of a walk through the graph."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import BigInteger, Connection, and_, bindparam, exists, func, insert, or_, select, update

from everwhen.memory.facts import Fact
from everwhen.memory.instants import LATEST, Instant
from everwhen.memory.mentions import Mention
from everwhen.store.rows import KEYS, columns_of, for_keys, recorded_at, row_of
from everwhen.store.tables import archivings, claims, episodes, facts, mentions

_KNOWN_AT, _VALID_AT = bindparam("known_at", type_=BigInteger()), bindparam("valid_at", type_=BigInteger())
_BEGUN = facts.c.space_id == bindparam("space"), recorded_at(facts, _KNOWN_AT), facts.c.valid_from <= _VALID_AT
_HOLDING = or_(facts.c.valid_to.is_(None), facts.c.valid_to > _VALID_AT)
_FACTS = select(*columns_of(facts, Fact)).where(*_BEGUN).limit(bindparam("limit"))
_SIDES = {"subject_key": facts.c.subject_key.in_(KEYS), "object_key": facts.c.object_key.in_(KEYS)}
_AROUND = {
    (side, ended): _FACTS.where(condition) if ended else _FACTS.where(condition, _HOLDING)
    for side, condition in _SIDES.items()
    for ended in (False, True)
}
_SUBJECTS = select(facts.c.subject_key).where(*_BEGUN, facts.c.subject_key == bindparam("key")).limit(1)
_HERE = mentions.c.space_id == bindparam("space")
_MENTIONS = select(*columns_of(mentions, Mention)).where(_HERE)
_BELIEVED = recorded_at(mentions, _KNOWN_AT)
_PRESENT = mentions.c.recorded_to.is_(None)
_OF_EPISODE = and_(episodes.c.space_id == mentions.c.space_id, episodes.c.revision == mentions.c.episode)
_FORGOTTEN = (
    archivings.c.space_id == mentions.c.space_id,
    archivings.c.revision == mentions.c.episode,
    archivings.c.forgotten,
    recorded_at(archivings, _KNOWN_AT),
)
_LATEST = (
    select(mentions.c.episode, episodes.c.id)
    .join(episodes, _OF_EPISODE)
    .where(_HERE, mentions.c.key == bindparam("key"), mentions.c.occurred_at <= _VALID_AT)
    .where(_BELIEVED, recorded_at(episodes, _KNOWN_AT))
    .where(~exists().where(*_FORGOTTEN))
    .order_by(mentions.c.occurred_at.desc(), mentions.c.episode.desc())
    .limit(bindparam("limit"))
)
_ANY_MENTION = select(mentions.c.key).where(_HERE).limit(1)


class View(NamedTuple):
    """A space at two moments."""

    space: int
    valid_at: Instant
    known_at: Instant


def add_mentions(connection: Connection, space_id: int, new: Sequence[Mention]) -> None:
    if new:
        connection.execute(insert(mentions), [row_of(mention, space_id) for mention in new])


def close_mentions(connection: Connection, space_id: int, old: Sequence[Mention], stamp: Instant) -> None:
    own = _HERE, mentions.c.episode == bindparam("source"), mentions.c.key == bindparam("old")
    rows = [{"space": space_id, "source": mention.episode, "old": mention.key} for mention in old]
    connection.execute(update(mentions).where(*own).values(recorded_to=stamp), rows)


def mentions_in(
    connection: Connection, space_id: int, revisions: Collection[int], known_at: Instant | None = LATEST
) -> list[Mention]:
    """With no `known_at`, those of all times."""
    query = _MENTIONS.where(mentions.c.episode.in_(KEYS), *([] if known_at is None else [_BELIEVED]))
    return [Mention(*row) for row in for_keys(connection, query, revisions, space=space_id, known_at=known_at)]


def mentions_between(connection: Connection, space_id: int, first: int, last: int) -> list[Mention]:
    query = _MENTIONS.where(mentions.c.episode.between(first, last), _PRESENT).order_by(mentions.c.episode)
    return [Mention(*row) for row in connection.execute(query, {"space": space_id})]


def keys_between(connection: Connection, space_id: int, first: int, last: int) -> set[str]:
    """The names in the episodes and claims of a stretch of the journal."""
    stated = claims.c.space_id == space_id, claims.c.revision.between(first, last)
    queries = (
        select(mentions.c.key).where(
            mentions.c.space_id == space_id, mentions.c.episode.between(first, last), _PRESENT
        ),
        select(claims.c.subject_key).where(*stated),
        select(claims.c.object_key).where(*stated, claims.c.value_type != ""),
    )
    return {key for query in queries for key in connection.execute(query).scalars()} - {""}


def was_named(connection: Connection, space_id: int, key: str, revision: int) -> bool:
    """Whether an episode or a fact up to that revision has the name."""
    queries = (
        select(mentions.c.key).where(_HERE, mentions.c.key == key, mentions.c.episode <= revision, _PRESENT),
        *(
            select(facts.c.head).where(facts.c.space_id == space_id, side == key, facts.c.head <= revision)
            for side in (facts.c.subject_key, facts.c.object_key)
        ),
    )
    return any(connection.execute(query.limit(1), {"space": space_id}).first() for query in queries)


def has_mentions(connection: Connection, space_id: int) -> bool:
    return connection.execute(_ANY_MENTION, {"space": space_id}).first() is not None


def latest_mentioning(connection: Connection, view: View, key: str, limit: int) -> list[tuple[int, str]]:
    """The revisions and ids of episodes, newest first."""
    rows = connection.execute(_LATEST, view._asdict() | {"key": key, "limit": limit})
    return [(revision, name) for revision, name in rows]


def facts_around(
    connection: Connection, view: View, side: str, keys: Collection[str], limit: int, *, ended: bool = False
) -> list[Fact]:
    """Some `limit` facts whose `side`, the subject or the object, has one of the keys. With `ended`, past ones too."""
    rows = for_keys(connection, _AROUND[side, ended], keys, limit=limit, **view._asdict())
    return [Fact(*row) for row in rows]


def is_subject(connection: Connection, view: View, key: str) -> bool:
    return connection.execute(_SUBJECTS, view._asdict() | {"key": key}).first() is not None


def names(connection: Connection, space_id: int, limit: int) -> list[tuple[str, str, str]]:
    """Keys of subjects, named values and mentions, each with a spelling and a type. At most `limit` of each sort."""
    stated = claims.c.space_id == space_id, claims.c.subject != ""
    queries = [
        select(key, func.min(name), kind).where(*conditions).group_by(key, kind)
        for key, name, kind, conditions in (
            (claims.c.subject_key, claims.c.subject, claims.c.subject_type, stated),
            (
                claims.c.object_key,
                claims.c.value,
                claims.c.value_type,
                (*stated, claims.c.value_type != "", claims.c.object_key != ""),
            ),
            (mentions.c.key, mentions.c.name, mentions.c.type, (mentions.c.space_id == space_id, _PRESENT)),
        )
    ]
    return [(row[0], row[1], row[2]) for query in queries for row in connection.execute(query.limit(limit))]
