"""The items that a retention policy may touch, with all that its rules ask about."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from sqlalchemy import Connection, func, select

from everwhen.memory.facts import Fact
from everwhen.memory.instants import Instant
from everwhen.memory.retention import Candidate, Decision, Policy, decision_on
from everwhen.store import claims, facts, item_status, summaries
from everwhen.store.rows import KEYS, for_keys
from everwhen.store.tables import episodes
from everwhen.text.words import is_filler

# More than any filler has.
_START_CHARACTERS = 200


def _changed_at(fact: Fact) -> Instant:
    return fact.recorded_to or fact.recorded_from


def _is_kept(fact: Fact, now: Instant) -> bool:
    return fact.recorded_to is None and (fact.pinned or fact.valid_to is None or fact.valid_to > now)


def facts_of(
    connection: Connection, space_id: int, stated: Collection[int], now: Instant
) -> tuple[set[int], dict[int, Instant]]:
    """The claims that support a pinned or current fact, and when the facts of each claim last changed."""
    supports = facts.supports_by_claims(connection, space_id, stated)
    last = {fact.head: fact for fact in facts.versions(connection, space_id, {support.head for support in supports})}
    kept = {s.claim for s in supports if s.recorded_to is None and s.head in last and _is_kept(last[s.head], now)}
    moments = (
        (max(s.recorded_to or s.recorded_from, _changed_at(last[s.head])), s.claim) for s in supports if s.head in last
    )
    return kept, {claim: moment for moment, claim in sorted(moments)}


def _episodes(connection: Connection, space_id: int, revisions: Collection[int], now: Instant) -> Iterator[Candidate]:
    columns = episodes.c.revision, episodes.c.id, episodes.c.recorded_from, episodes.c.occurred_at, episodes.c.metadata
    query = select(*columns, func.substr(episodes.c.text, 1, _START_CHARACTERS))
    query = query.where(
        episodes.c.space_id == space_id, episodes.c.revision.in_(KEYS), episodes.c.recorded_to.is_(None)
    )
    rows = for_keys(connection, query, revisions)
    citations = claims.citing_any_version(connection, space_id, [row.id for row in rows])
    kept, changed = facts_of(connection, space_id, {citation.claim for citation in citations}, now)
    safe = {citation.episode_id for citation in citations if citation.claim in kept}
    cited = {item_id: at for at, item_id in sorted((changed.get(c.claim, 0), c.episode_id) for c in citations)}
    for revision, item_id, recorded_from, occurred_at, metadata, start in rows:
        if item_id not in safe:
            changed_at = max(recorded_from, cited.get(item_id, 0))
            yield Candidate(revision, item_id, "episode", changed_at, occurred_at, metadata, is_filler(start))


def _facts(connection: Connection, space_id: int, revisions: Collection[int], now: Instant) -> Iterator[Candidate]:
    last = {fact.head: fact for fact in facts.versions(connection, space_id, revisions)}
    live = {s.claim for s in facts.supports_by_claims(connection, space_id, last) if s.recorded_to is None}
    for fact in last.values():
        absorbed = fact.recorded_to is not None and fact.head in live
        if not absorbed and not _is_kept(fact, now):
            ended = _changed_at(fact) if fact.valid_to is None else fact.valid_to
            yield Candidate(fact.head, fact.id, "fact", _changed_at(fact), ended, {}, False)


def candidates(
    connection: Connection, space_id: int, revisions: Collection[int], kinds: Collection[str], now: Instant
) -> list[Candidate]:
    found = list(_episodes(connection, space_id, revisions, now)) if "episode" in kinds else []
    found += _facts(connection, space_id, revisions, now) if "fact" in kinds else ()
    for each in summaries.by_revisions(connection, space_id, revisions if "summary" in kinds else ()).values():
        found.append(Candidate(each.revision, each.id, "summary", each.recorded_from, each.occurred_at, {}, False))
    keys = [each.revision for each in found]
    archivings = {key: own[-1] for key, own in item_status.archivings_of(connection, space_id, keys).items()}
    counted = item_status.pooled_counts_of(connection, space_id, keys)
    rated = item_status.ratings_of(connection, space_id, keys)

    def with_status(item: Candidate) -> Candidate:
        last = archivings.get(item.revision)
        return replace(
            item,
            restored_at=last.recorded_to if last else None,
            is_archived=last is not None and last.recorded_to is None,
            was_recalled=item.revision in counted,
            usefulness=rated.get(item.revision, 0),
        )

    return sorted(map(with_status, found), key=lambda item: item.revision)


def decided(
    connection: Connection, space_id: int, revisions: Collection[int], policy: Policy, now: Instant
) -> list[tuple[Candidate, Decision]]:
    """Those of the items that the policy archives or erases."""
    found = candidates(connection, space_id, revisions, {rule["kind"] for rule in policy["rules"]}, now)
    return [(item, decision) for item in found if (decision := decision_on(item, policy, now))]
