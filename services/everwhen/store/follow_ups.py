"""Finds links by either end. What a link says is in the change that stored it."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, and_, bindparam, insert, or_, select, update

from everwhen.memory.changes import Change
from everwhen.memory.follow_ups import MOST_STEPS, Link, Span, leads_on, link_of, overlap, thread
from everwhen.memory.instants import LATEST, Instant
from everwhen.store.rows import KEYS, for_keys
from everwhen.store.tables import changes, follow_ups


class Row(NamedTuple):
    revision: int
    older: int
    newer: int
    recorded_to: Instant | None


_HERE = follow_ups.c.space_id == bindparam("space")
_ROWS = select(*(follow_ups.c[name] for name in Row._fields)).where(_HERE)
_FROM = (
    select(changes.c.body, changes.c.id, changes.c.revision)
    .select_from(follow_ups)
    .join(changes, and_(changes.c.space_id == follow_ups.c.space_id, changes.c.revision == follow_ups.c.revision))
    .where(_HERE, follow_ups.c.older.in_(KEYS), changes.c.recorded_at <= bindparam("known_at"))
    .where(or_(follow_ups.c.recorded_to.is_(None), follow_ups.c.recorded_to > bindparam("known_at")))
)


def apply(connection: Connection, space_id: int, change: Change) -> None:
    """Carry out what a change says of links."""
    if ended := change.body.get("unlinks"):
        these = follow_ups.c.space_id == space_id, follow_ups.c.revision.in_(KEYS), follow_ups.c.recorded_to.is_(None)
        for_keys(connection, update(follow_ups).where(*these).values(recorded_to=change.recorded_at), ended)
    if "link" in change.body:
        link = link_of(change.body, change.id, change.revision)
        row = Row(change.revision, link.older, link.newer, None)
        connection.execute(insert(follow_ups), row._asdict() | {"space_id": space_id})


def links_from(
    connection: Connection, space_id: int, olders: Collection[int], known_at: Instant = LATEST
) -> dict[int, list[Link]]:
    """Those that were in force at that moment, by their older end."""
    found = defaultdict(list)
    for row in for_keys(connection, _FROM, olders, space=space_id, known_at=known_at):
        link = link_of(*row)
        found[link.older].append(link)
    return dict(found)


def challenged(
    connection: Connection,
    space_id: int,
    items: Collection[int],
    known_at: Instant = LATEST,
    valid_at: Instant = LATEST,
) -> set[int]:
    """Those that a follow-up had changed or contradicted by then."""
    found = links_from(connection, space_id, items, known_at)
    return {key for key, links in found.items() if any(link.challenges and link.since <= valid_at for link in links)}


def successors(connection: Connection, space_id: int, spans: Mapping[int, Span], until: Instant) -> dict[int, Link]:
    """For each of these parts of statements that had been changed by then, the link to what changed it last."""
    known: dict[int, list[Link]] = {}
    olders = set(spans)
    for _ in range(MOST_STEPS):
        if not (olders := olders - known.keys()):
            break
        found = links_from(connection, space_id, olders)
        known |= {key: [link for link in found.get(key, ()) if link.since <= until] for key in olders}
        olders = {link.newer for key in olders for link in known[key] if leads_on(link)}
    threads = (
        (key, thread((k for k in known[key] if overlap(k.older_span, span)), known)) for key, span in spans.items()
    )
    return {key: link for key, links in threads for link in links if link.challenges}


def touching(connection: Connection, space_id: int, items: Collection[int]) -> set[Row]:
    """Every link that one of the items has ever been an end of."""
    ends = follow_ups.c.older, follow_ups.c.newer
    return {
        Row(*row) for end in ends for row in for_keys(connection, _ROWS.where(end.in_(KEYS)), items, space=space_id)
    }


def between(connection: Connection, space_id: int, first: int, last: int) -> list[Row]:
    query = _ROWS.where(follow_ups.c.revision.between(first, last))
    return [Row(*row) for row in connection.execute(query, {"space": space_id})]


def by_revisions(connection: Connection, space_id: int, revisions: Collection[int]) -> list[Row]:
    query = _ROWS.where(follow_ups.c.revision.in_(KEYS))
    return [Row(*row) for row in for_keys(connection, query, revisions, space=space_id)]
