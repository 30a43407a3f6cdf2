"""Completes a scope with all that holds a copy of what it has, and tells whether retention protects any of it."""

from sqlalchemy import Connection

from everwhen.memory.instants import Instant
from everwhen.naming import Subject
from everwhen.store import claims, journal, receipts, retention
from everwhen.store.erasure import lines, reasons, reports, searches
from everwhen.store.erasure.evidence import Evidence
from everwhen.store.erasure.scope import Scope
from everwhen.store.erasure.sources import Sources
from everwhen.store.spaces import Space


def complete(connection: Connection, space: Space, sources: Sources, subject: Subject | None = None) -> Evidence:
    scope, written = sources.scope, lines.histories(connection, space)
    evidence = Evidence(connection, space.id, scope, subject)
    # A line that goes may take a paged-out episode along, that a summary, and that a line which was paged in from it.
    while True:
        sources.follow()
        evidence.update()
        size = len(scope.gone)
        lines.take_lines(connection, space, written, sources, evidence)
        if len(scope.gone) == size:
            break
    lines.list_blocks(space, written, scope, scope.reasons)
    lines.list_citations(connection, space.id, scope)
    reasons.take_suggestions(connection, space.id, scope)
    reasons.take_reasons(connection, space.id, scope, evidence)
    searches.take_receipts(connection, space, scope, evidence)
    reports.take_reports(connection, space.id, scope, evidence.naming)
    return evidence


def changed_after(connection: Connection, space: Space, scope: Scope, since: Instant, now: Instant) -> bool:
    """Whether any of it, the history of a fact citing it, or a receipt is later than `since`."""
    here = connection, space.id
    stated = {*scope.claims, *(citation.claim for citation in claims.citing(*here, scope.episodes))}
    # A summary is made anew each time that its topic grows, and so would protect its sources for ever.
    rows = [*(scope.gone - scope.summaries.keys()), *stated, *scope.redacted, *scope.changes, *scope.blanked]
    moments = [
        journal.stamp_of(*here, max(rows, default=0)),
        *retention.facts_of(*here, stated, now)[1].values(),
        receipts.latest_of(connection, space.tenant, scope.receipts),
    ]
    return max(moments) > since
