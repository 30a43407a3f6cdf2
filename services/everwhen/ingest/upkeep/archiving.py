"""Archiving, forgetting and restoring at a caller's wish."""

from collections.abc import Sequence

from everwhen.ingest.blocks import unquoting
from everwhen.ingest.writes.transaction import Transaction
from everwhen.memory.changes import Body, Change, withdrawn_claims
from everwhen.memory.edits import pinned_claims
from everwhen.memory.journal import Action
from everwhen.store import changes, claims, episodes, facts, item_status, lookup
from everwhen_client.errors import FailedPreconditionError, Reason


def archive(tx: Transaction, ids: Sequence[str], reason: str, *, forget: bool, also_read_only: bool) -> Change | None:
    """Forgetting takes lines out of read-only blocks too, if the caller may change those."""
    here = tx.connection, tx.space_id
    items = set(lookup.revisions_of(*here, ids))
    believed = facts.believed(*here, items, facts.NOW)
    if pinned := next((fact for fact in believed.values() if fact.pinned), None):
        raise FailedPreconditionError("the fact is pinned; unpin it first", Reason.FACT_PINNED, {"id": pinned.id})
    body = Body()
    if forget:
        items, withdrawn = _forgotten(tx, items)
        pairs, emptied = unquoting.unquote(tx, items, withdrawn, also_read_only=also_read_only)
        body = Body(forgets=True, withdraws=sorted(withdrawn)) | (Body(unquotes=pairs) if pairs else Body())
        items |= emptied
    body["archives"] = sorted(items - item_status.archived(*here, items).keys())
    if not body["archives"] and not body.get("withdraws") and "unquotes" not in body:
        return None
    return tx.change(Action.ITEMS_ARCHIVED, ids[0] if len(ids) == 1 else "", body, reason)


def _forgotten(tx: Transaction, named: set[int]) -> tuple[set[int], set[int]]:
    """The items to archive, and the claims to withdraw. A fact's episodes go with it, but not their other facts."""
    here = tx.connection, tx.space_id
    heads = {fact.head for fact in facts.versions(*here, named)}
    stated = {support.claim for support in facts.supports_by_heads(*here, heads) if support.recorded_to is None}
    stating = {citation.episode_id for each in claims.cited_by(*here, stated).values() for citation in each}
    said = {episode.id for episode in episodes.by_revisions(*here, named).values()}
    cited = claims.cited_by(*here, {citation.claim for citation in claims.citing_any_version(*here, said)})
    gone = item_status.archived(*here, {citation.episode for each in cited.values() for citation in each})
    for claim, citations in cited.items():
        if all(c.episode_id in said or (c.episode in gone and gone[c.episode].forgotten) for c in citations):
            stated.add(claim)
    naming = changes.naming(*here, stated)
    items = (named - heads) | {versions[-1].revision for versions in episodes.by_ids(*here, stating).values()}
    return items, stated - withdrawn_claims(naming) - pinned_claims(naming)


def restore(tx: Transaction, ids: Sequence[str], reason: str) -> Change | None:
    here = tx.connection, tx.space_id
    if not (items := item_status.archived(*here, lookup.revisions_of(*here, ids))):
        return None
    return tx.change(Action.ITEMS_RESTORED, ids[0] if len(ids) == 1 else "", Body(restores=sorted(items)), reason)
