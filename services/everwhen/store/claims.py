"""Claims, and the episodes that they cite."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, select, update

from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.memory.facts import Region
from everwhen.memory.instants import LATEST, Instant
from everwhen.store.rows import KEYS, Journalled, for_keys, row_of
from everwhen.store.tables import citations, claims, episodes

_HERE = claims.c.space_id == bindparam("space")
_ROWS = Journalled(claims, Claim)
by_revisions, between = _ROWS.by_revisions, _ROWS.between
_ALL = _ROWS.all
_OF_ATTRIBUTES = claims.c.attribute_key.in_(bindparam("attributes", expanding=True))
_IN_SLOTS = _ALL.where(_OF_ATTRIBUTES, claims.c.subject_key.in_(KEYS))
_OF_VALUE = _IN_SLOTS.where(claims.c.value_key == bindparam("value"))
_INSERT = insert(claims)
_UPDATE = update(claims).where(_HERE, claims.c.revision == bindparam("key"))
_CITING_CLAIMS = _ALL.where(
    claims.c.revision.in_(
        select(citations.c.claim).where(
            citations.c.space_id == bindparam("space"), citations.c.episode == bindparam("episode")
        )
    )
)
_EXTRACTED_FROM = _CITING_CLAIMS.where(claims.c.extracted)
_CITATIONS = select(citations.c.claim, citations.c.episode, citations.c.episode_id).where(
    citations.c.space_id == bindparam("space")
)
_CITED_BY = _CITATIONS.where(citations.c.claim.in_(KEYS))
_CITING = _CITATIONS.where(citations.c.episode.in_(KEYS))


class Citation(NamedTuple):
    claim: int
    episode: int
    episode_id: str


def add(connection: Connection, space_id: int, claim: Claim, sources: Sequence[Episode] = ()) -> None:
    connection.execute(_INSERT, row_of(claim, space_id))
    if cited := {source.revision: source.id for source in sources}:
        rows = [{"space_id": space_id} | Citation(claim.revision, *pair)._asdict() for pair in cited.items()]
        connection.execute(insert(citations), rows)


def starting_at(
    connection: Connection, space_id: int, subjects: Collection[str], attributes: Collection[str], moment: Instant
) -> list[Claim]:
    query = _IN_SLOTS.where(claims.c.valid_from == moment)
    return [Claim(*row) for row in for_keys(connection, query, subjects, space=space_id, attributes=list(attributes))]


def set_horizons(connection: Connection, space_id: int, horizons: Mapping[int, Instant | None]) -> None:
    if horizons:
        connection.execute(_UPDATE, [{"space": space_id, "key": key, "horizon": at} for key, at in horizons.items()])


def refile(connection: Connection, space_id: int, refiled: Sequence[Claim]) -> None:
    rows = [
        {"space": space_id, "key": c.revision, "refiled": c.refiled} | c.filing_at(LATEST)._asdict() for c in refiled
    ]
    connection.execute(_UPDATE, rows)


def by_id(connection: Connection, space_id: int, claim_id: str) -> Claim | None:
    row = connection.execute(_ALL.where(claims.c.id == claim_id), {"space": space_id}).first()
    return Claim(*row) if row else None


def by_fact_id(connection: Connection, space_id: int, fact_id: str) -> list[Claim]:
    """The claim that gave a fact this id, and any that restate it."""
    return [Claim(*row) for row in connection.execute(_ALL.where(claims.c.fact_id == fact_id), {"space": space_id})]


def in_region(connection: Connection, space_id: int, region: Region) -> dict[int, Claim]:
    query, value = (_IN_SLOTS, {}) if region.value is None else (_OF_VALUE, {"value": region.value})
    rows = for_keys(connection, query, region.subjects, space=space_id, attributes=list(region.attributes), **value)
    return {row.revision: Claim(*row) for row in rows}


def subjects_with(connection: Connection, space_id: int, attributes: Collection[str]) -> list[str]:
    query = select(claims.c.subject_key).where(_HERE, _OF_ATTRIBUTES).distinct()
    return list(connection.execute(query, {"space": space_id, "attributes": list(attributes)}).scalars())


def with_attributes(connection: Connection, space_id: int, attributes: Collection[str]) -> list[Claim]:
    rows = connection.execute(_ALL.where(_OF_ATTRIBUTES), {"space": space_id, "attributes": list(attributes)})
    return [Claim(*row) for row in rows]


def with_reasons(connection: Connection, space_id: int) -> list[Claim]:
    return [Claim(*row) for row in connection.execute(_ALL.where(claims.c.reason != ""), {"space": space_id})]


def keys_of_others(connection: Connection, space_id: int, keys: Collection[str], own: Collection[int]) -> set[str]:
    """Those of the keys that a claim besides `own` has as its value or subject. It reads all of the space's claims."""
    query = select(claims.c.revision, claims.c.value_key, claims.c.subject_key).where(_HERE)
    rows = connection.execute(query, {"space": space_id})
    return {key for revision, *both in rows if revision not in own for key in both if key in keys}


def cited_by(connection: Connection, space_id: int, revisions: Collection[int]) -> dict[int, list[Citation]]:
    """Each claim's citations, in the order of the episodes."""
    found = defaultdict(list)
    for row in sorted(for_keys(connection, _CITED_BY, revisions, space=space_id)):
        found[row.claim].append(Citation(*row))
    return found


def citing(connection: Connection, space_id: int, episodes: Collection[int]) -> list[Citation]:
    return [Citation(*row) for row in for_keys(connection, _CITING, episodes, space=space_id)]


def from_episode(connection: Connection, space_id: int, episode: int, *, extracted: bool) -> list[Claim]:
    """The claims that cite a version of an episode; with `extracted`, those that no caller made."""
    rows = connection.execute(_EXTRACTED_FROM if extracted else _CITING_CLAIMS, {"space": space_id, "episode": episode})
    return [Claim(*row) for row in rows]


def citing_any_version(connection: Connection, space_id: int, episode_ids: Collection[str]) -> list[Citation]:
    versions = select(episodes.c.revision).where(episodes.c.space_id == space_id, episodes.c.id.in_(KEYS))
    return citing(connection, space_id, [row.revision for row in for_keys(connection, versions, episode_ids)])


def cited_between(connection: Connection, space_id: int, after: int, until: int) -> set[int]:
    """The episode versions that the claims of a stretch of the journal cite."""
    within = citations.c.space_id == space_id, citations.c.claim > after, citations.c.claim <= until
    return set(connection.execute(select(citations.c.episode).where(*within)).scalars())


def last_derived(connection: Connection, space_id: int, revision: int) -> int:
    """The latest claim after `revision` that cites an episode up to it, or restates a claim up to it. Else 0."""
    citing = citations.c.space_id == space_id, citations.c.claim > revision, citations.c.episode <= revision
    restating = claims.c.space_id == space_id, claims.c.revision > revision, claims.c.corrects <= revision
    queries = select(func.max(citations.c.claim)).where(*citing), select(func.max(claims.c.revision)).where(*restating)
    return max(connection.execute(query).scalar() or 0 for query in queries)
