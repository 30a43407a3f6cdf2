"""The scope of erasing all that a space holds."""

from sqlalchemy import Connection

from everwhen.ingest.erasure import entity
from everwhen.ingest.erasure.pages import pages
from everwhen.store import blocks, changes, receipts, replies, summaries
from everwhen.store.erasure import lines, reasons, reports, searches
from everwhen.store.erasure.scope import ASKED, Entry, Sort
from everwhen.store.erasure.sources import Sources
from everwhen.store.spaces import Space


def take_everything(connection: Connection, space: Space, sources: Sources) -> None:
    scope, whole = sources.scope, (connection, space.id, 1, space.revision)
    scope.everything = True
    for said, stated in pages(connection, space):
        sources.take_versions(said)
        scope.claims |= {claim.revision: claim for claim in stated}
    scope.summaries |= {summary.revision: summary for summary in summaries.between(*whole)}
    scope.blocks |= {block.revision: block for block in blocks.between(*whole)}
    sources.follow()
    lines.list_blocks(space, lines.histories(connection, space), scope, {})
    parts = []
    for change in changes.between(*whole):
        if change.action not in reasons.KEPT_FOR_EVER and "inherited" not in change.body:
            scope.changes.add(change.revision)
            parts += [entity.rule_entry(change, ASKED)] if "rule" in change.body else []
            parts += [reasons.entry_of(change, ASKED)] if change.reason else []
            if pair := change.body.get("entities"):
                parts.append(Entry(f"{change.id}:name1", Sort.MERGE, entity.described(pair), ASKED))
    for receipt in receipts.each(connection, space.full_name):
        parts.append(searches.entry_of(receipt, ASKED, with_reference=True))
        scope.receipts.add(receipt.id)
    scope.unlabelled = set(scope.receipts)
    scope.parts |= {part.id: part for part in parts}
    reports.take_all(connection, space.id, scope)
    scope.request_ids = set(replies.request_ids(connection, space.id))
