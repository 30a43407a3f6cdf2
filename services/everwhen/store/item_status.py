"""What decides an item's rank in search besides its text: archiving, its rating, and how it has been used."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from everwhen.memory.changes import Body, in_force
from everwhen.memory.claims import Claim
from everwhen.memory.facts import Fact, State
from everwhen.memory.instants import Instant
from everwhen.memory.usefulness import Counts
from everwhen.store import changes, claims, facts
from everwhen.store.rows import KEYS, columns_of, for_keys, row_of
from everwhen.store.tables import archivings, ratings, recalls


@dataclass(frozen=True, slots=True)
class Archiving:
    revision: int
    recorded_from: Instant
    recorded_to: Instant | None
    forgotten: bool


_ARCHIVINGS = select(*columns_of(archivings, Archiving)).where(archivings.c.space_id == bindparam("space"))
_OF_ITEMS = _ARCHIVINGS.where(archivings.c.revision.in_(KEYS)).order_by(archivings.c.recorded_from)
_COUNTED = recalls.c.space_id == bindparam("space"), recalls.c.revision.in_(KEYS)
_RATED = ratings.c.space_id == bindparam("space"), ratings.c.revision.in_(KEYS)


def apply(connection: Connection, space_id: int, body: Body, stamp: Instant) -> None:
    """Carry out what a change says of archiving and ratings."""
    if items := body.get("archives"):
        rows = [row_of(Archiving(item, stamp, None, body.get("forgets", False)), space_id) for item in items]
        connection.execute(insert(archivings), rows)
    if items := body.get("restores"):
        here = archivings.c.space_id == space_id, archivings.c.revision.in_(KEYS), archivings.c.recorded_to.is_(None)
        for_keys(connection, update(archivings).where(*here).values(recorded_to=stamp), items)
    if rated := body.get("ratings"):
        for_keys(connection, delete(ratings).where(*_RATED), [item for item, *_ in rated], space=space_id)
        connection.execute(insert(ratings), [{"space_id": space_id, "revision": r[0], "rating": r[1]} for r in rated])


def archivings_of(connection: Connection, space_id: int, revisions: Collection[int]) -> dict[int, list[Archiving]]:
    """Oldest first, for the items that have any."""
    found = defaultdict(list)
    for row in for_keys(connection, _OF_ITEMS, revisions, space=space_id):
        found[row.revision].append(Archiving(*row))
    return dict(found)


def archived(
    connection: Connection, space_id: int, revisions: Collection[int], known_at: Instant | None = None
) -> dict[int, Archiving]:
    """Those of the items that are archived now, or were at that moment."""

    def counts(row: Archiving) -> bool:
        if known_at is None:
            return row.recorded_to is None
        return row.recorded_from <= known_at < (row.recorded_to or known_at + 1)

    found = archivings_of(connection, space_id, revisions).values()
    return {row.revision: row for own in found for row in own if counts(row)}


def claimed_again(connection: Connection, space_id: int, claim: Claim, state: State) -> Fact | None:
    """The archived fact that a new claim has joined."""
    head = state.heads.get(claim.revision, claim.revision)
    return state.facts[head] if head != claim.revision and archived(connection, space_id, [head]) else None


def ratings_of(connection: Connection, space_id: int, revisions: Collection[int]) -> dict[int, int]:
    query = select(ratings.c.revision, ratings.c.rating).where(*_RATED)
    return {row.revision: row.rating for row in for_keys(connection, query, revisions, space=space_id)}


def all_ratings(connection: Connection, space_id: int) -> dict[int, int]:
    query = select(ratings.c.revision, ratings.c.rating).where(ratings.c.space_id == space_id)
    return dict(connection.execute(query).all())


def counts_of(connection: Connection, space_id: int, revisions: Collection[int]) -> dict[int, Counts]:
    query = select(recalls.c.revision, *columns_of(recalls, Counts)).where(*_COUNTED)
    return {row[0]: Counts(*row[1:]) for row in for_keys(connection, query, revisions, space=space_id)}


def absorbed_by(connection: Connection, space_id: int, revisions: Collection[int]) -> dict[int, int]:
    """The claims that were condensed into the facts of these heads, at any remove, each with that head."""
    supports = facts.supports_by_heads(connection, space_id, revisions)
    ahead = {s.claim: s.head for s in supports if s.recorded_to is None and s.claim != s.head}
    found: dict[int, int] = {}
    while ahead:
        naming = in_force(changes.naming(connection, space_id, ahead))
        ahead = {old: ahead[new] for each in naming for old, new in each.body.get("restates", ()) if new in ahead}
        found |= ahead
    return found


def pooled_counts_of(connection: Connection, space_id: int, revisions: Collection[int]) -> dict[int, Counts]:
    """A fact's include those of the facts that it has absorbed."""
    counts, heirs = counts_of(connection, space_id, revisions), absorbed_by(connection, space_id, revisions)
    for absorbed, more in counts_of(connection, space_id, heirs).items():
        counts[heirs[absorbed]] = counts.get(heirs[absorbed], Counts()) + more
    return counts


def use_of(connection: Connection, space_id: int, revisions: Collection[int]) -> dict[int, Counts]:
    """The pooled counts, in which a caller's claim that cites an episode is a citation too."""
    counts = dict.fromkeys(revisions, Counts()) | pooled_counts_of(connection, space_id, revisions)
    citations = claims.citing(connection, space_id, revisions)
    stated = claims.by_revisions(connection, space_id, {citation.claim for citation in citations})
    for citation in citations:
        if (claim := stated.get(citation.claim)) and not claim.extracted and claim.corrects is None:
            counts[citation.episode] = replace(counts[citation.episode], cited=counts[citation.episode].cited + 1)
    return counts


def count(connection: Connection, space_id: int, more: Mapping[int, Counts], now: Instant) -> None:
    """Only within a write to the space."""
    before = counts_of(connection, space_id, more)
    for_keys(connection, delete(recalls).where(*_COUNTED), before, space=space_id)
    rows = []
    for revision, counts in more.items():
        total = counts + before.get(revision, Counts())
        rows.append(row_of(total, space_id) | {"revision": revision, "counted_at": now})
    if rows:
        connection.execute(insert(recalls), rows)


def counted_since(connection: Connection, space_id: int, moment: Instant) -> list[int]:
    query = select(recalls.c.revision).where(recalls.c.space_id == space_id, recalls.c.counted_at >= moment)
    return sorted(connection.execute(query).scalars())


def forgotten(connection: Connection, space_id: int, revisions: Collection[int]) -> set[int]:
    return {key for key, row in archived(connection, space_id, revisions).items() if row.forgotten}
