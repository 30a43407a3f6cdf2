"""What is pinned or read-only. An erasure takes it all the same, so its preview says so."""

from collections.abc import Collection

from sqlalchemy import Connection

from everwhen.store import blocks, facts
from everwhen.store.erasure.scope import ALONG, ASKED, Scope

PINNED = " It is pinned."
_READ_ONLY = " Its block is read-only."


def pinned_claims(connection: Connection, space_id: int, revisions: Collection[int]) -> set[int]:
    supports = [each for each in facts.supports_by_claims(connection, space_id, revisions) if not each.recorded_to]
    believed = facts.believed(connection, space_id, {support.head for support in supports}, facts.NOW)
    return {support.claim for support in supports if support.head in believed and believed[support.head].pinned}


def mark_protected(connection: Connection, space_id: int, scope: Scope) -> None:
    """Call it last, since it adds to the reasons."""
    pinned = pinned_claims(connection, space_id, [claim.revision for claim in scope.facts])
    for claim in (claim for claim in scope.facts if claim.revision in pinned):
        why = scope.reasons.get(claim.fact_id) or scope.reasons.get(claim.id, ASKED if scope.everything else ALONG)
        scope.reasons[claim.fact_id] = why + PINNED
    fixed = [block for block in blocks.current(connection, space_id, facts.NOW) if block.read_only]
    labels, ids = {block.label for block in fixed}, {block.id for block in fixed}
    for listed in (scope.parts, scope.doubts):
        marked = [entry for entry in listed.values() if entry.block in labels or entry.id in ids]
        listed.update({entry.id: entry._replace(reason=entry.reason + _READ_ONLY) for entry in marked})
