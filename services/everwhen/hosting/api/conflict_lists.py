"""Pages of open conflicts, of one space or of a tenant's."""

from collections import defaultdict

from sqlalchemy import Connection

from everwhen.hosting.api import fact_messages
from everwhen.hosting.auth.caller import Caller
from everwhen.memory.changes import Change
from everwhen.memory.disputes import ConflictReason
from everwhen.memory.facts import conflict_etag
from everwhen.memory.instants import Instant
from everwhen.store import disputed, facts, suggestions
from everwhen.store.spaces import Space
from everwhen_client.v1 import facts_pb2 as pb

_REASONS = {reason.value: pb.ConflictReason.Value(f"CONFLICT_REASON_{reason.name}") for reason in ConflictReason}


def in_space(connection: Connection, space: Space, after: int, limit: int) -> tuple[list[pb.Conflict], int | None]:
    known_at: Instant = space.clock
    positions = facts.open_conflicts(connection, space.id, after, limit + 1, known_at)
    ids = list(positions)[:limit]
    rivals = facts.in_conflicts(connection, space.id, ids, known_at)
    reasons = {fact.conflict_id: _REASONS[fact.conflict_reason] for fact in rivals}
    members = defaultdict(list)
    for fact in fact_messages.describe(connection, space.id, rivals, known_at):
        members[fact.conflict_id].append(fact)
    etags = {name: conflict_etag(fact.etag for fact in members[name]) for name in ids if members[name]}
    standing = suggestions.standing(connection, space.id, etags, known_at)
    conflicts = [
        pb.Conflict(
            id=name,
            space=space.name,
            facts=members[name],
            reason=reasons[name],
            etag=etag,
            suggestion=_suggestion(standing[name]) if name in standing else None,
        )
        for name, etag in etags.items()
    ]
    return conflicts, positions[ids[-1]] if len(positions) > limit else None


def _suggestion(change: Change) -> pb.Suggestion:
    body = change.body["suggestion"]
    return pb.Suggestion(keep=body["keep"], replace=body["replace"], explanation=change.reason, model=body["model"])


def across_spaces(
    connection: Connection, caller: Caller, cursor: tuple[str, int], limit: int
) -> tuple[list[pb.Conflict], tuple[str, int] | None]:
    """A cursor is a space's name and a position in that space."""
    found: list[pb.Conflict] = []
    for number, space in enumerate(disputed.page(connection, caller.tenant, cursor[0], limit + 1, caller.spaces)):
        if limit in (len(found), number):
            return found, (space.name, 0)
        after = cursor[1] if space.name == cursor[0] else 0
        conflicts, following = in_space(connection, space, after, limit - len(found))
        found += conflicts
        if following is not None:
            return found, (space.name, following)
    return found, None
