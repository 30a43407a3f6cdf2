"""From an id to the item that it means now, and from a revision to its item."""

from collections.abc import Collection, Sequence
from typing import TypeAlias

from sqlalchemy import Connection, select

from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.memory.facts import Fact
from everwhen.memory.follow_ups import is_statement
from everwhen.memory.ids import SHORT_ID, Prefix
from everwhen.memory.summaries import Summary
from everwhen.store import claims, episodes, facts, summaries, tables
from everwhen_client.errors import not_found

Item: TypeAlias = Episode | Claim | Summary
"""What a search can return. A claim stands for the fact that it heads."""


def id_of(item: Item) -> str:
    return item.fact_id if isinstance(item, Claim) else item.id


def items(connection: Connection, space_id: int, revisions: Collection[int]) -> dict[int, Item]:
    """Those that have not been erased."""
    found: dict[int, Item] = {**episodes.by_revisions(connection, space_id, revisions)}
    found |= claims.by_revisions(connection, space_id, set(revisions) - found.keys())
    found |= summaries.by_revisions(connection, space_id, set(revisions) - found.keys())
    return {key: item for key, item in found.items() if not (isinstance(item, Claim) and item.is_erased)}


def statements(connection: Connection, space_id: int, revisions: Collection[int]) -> dict[int, Episode | Claim]:
    """Those that a link may have as an end."""
    found = items(connection, space_id, revisions).items()
    return {key: item for key, item in found if isinstance(item, Episode | Claim) and is_statement(item)}


def ids_beginning(connection: Connection, space_id: int, start: str) -> list[str]:
    """At most two."""
    columns = {
        Prefix.EPISODE: tables.episodes.c.id,
        Prefix.FACT: tables.claims.c.fact_id,
        Prefix.SUMMARY: tables.summaries.c.id,
    }
    if not (found := SHORT_ID.fullmatch(start)):
        return []
    column = columns[Prefix(found[1])]
    query = select(column).where(column.table.c.space_id == space_id, column >= start, column < f"{start}g")
    return list(connection.execute(query.distinct().limit(2)).scalars())


def revisions_of(connection: Connection, space_id: int, ids: Sequence[str]) -> list[int]:
    """Of the latest version of each episode and summary, and of each fact's head."""
    said = episodes.by_ids(connection, space_id, ids)

    def revision_of(item_id: str) -> int:
        if item_id in said:
            return said[item_id][-1].revision
        if item_id.startswith(Prefix.FACT):
            return latest_version(connection, space_id, item_id).head
        if versions := summaries.by_id(connection, space_id, item_id):
            return versions[-1].revision
        raise not_found("episode, fact or summary", item_id)

    return list(dict.fromkeys(map(revision_of, ids)))


def latest_version(connection: Connection, space_id: int, fact_id: str) -> Fact:
    """The believed fact that has the id or absorbed it, or else the last version that had it."""
    named = {claim.revision for claim in claims.by_fact_id(connection, space_id, fact_id)}
    versions = facts.versions(connection, space_id, named)
    if not versions:
        raise not_found("fact", fact_id)
    last = max(reversed(versions), key=lambda fact: fact.recorded_to is None)
    if last.recorded_to is None:
        return last
    own = facts.supports_by_heads(connection, space_id, [last.head])
    members = named | {support.claim for support in own if support.recorded_to == last.recorded_to}
    current = [s for s in facts.supports_by_claims(connection, space_id, members) if s.recorded_to is None]
    if not current:
        return last
    head = min(current, key=lambda support: support.claim).head
    return facts.believed(connection, space_id, [head], facts.NOW).get(head, last)
