"""Episodes that state what no longer holds."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import Connection

from everwhen.memory.contradiction import Worded
from everwhen.memory.facts import contains
from everwhen.memory.instants import Instant
from everwhen.store import changes, claims, facts


def outdated(
    connection: Connection, space_id: int, said: Collection[int], valid_at: Instant, known_at: Instant
) -> dict[int, list[Worded]]:
    """Each with the facts that had ended, or were no longer believed, at those moments, and its claims of them."""
    if not (citations := claims.citing(connection, space_id, said)):
        return {}
    supports = facts.supports_by_claims(connection, space_id, {citation.claim for citation in citations})
    supports = sorted((s for s in supports if s.recorded_from <= known_at), key=lambda s: s.recorded_from)
    latest = {support.claim: support for support in supports}
    versions = facts.versions(connection, space_id, {support.head for support in latest.values()})
    last = {fact.head: fact for fact in versions if fact.recorded_from <= known_at}
    stated = claims.by_revisions(connection, space_id, latest)
    stale: list[tuple[int, Worded]] = []
    holding: set[tuple[object, ...]] = set()
    for citation in citations:
        if (support := latest.get(citation.claim)) and (fact := last.get(support.head)) and citation.claim in stated:
            each = Worded(fact, stated[citation.claim])
            believed = contains(support.recorded_from, support.recorded_to, known_at)
            if believed and (fact.valid_to is None or fact.valid_to > valid_at):
                holding |= _statements(citation.episode, each)
            else:
                stale.append((citation.episode, each))
    # What the rules had made of a turn before the LLM read it says nothing of the turn.
    reread = changes.reread_among(connection, space_id, [e.head.revision for _, e in stale if e.fact.recorded_to])
    found = defaultdict(list)
    for episode, each in stale:
        if each.head.revision not in reread and not _statements(episode, each) & holding:
            found[episode].append(each)
    return dict(found)


def _statements(episode: int, each: Worded) -> set[tuple[object, ...]]:
    """One statement can have two claims: a caller's in place of an extracted one, or one that restates the other."""
    return {(episode, each.slot, each.head.side), (episode, each.head.fact_id)}
