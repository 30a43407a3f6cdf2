"""Moves a caller's sentence into the slot that the judge has found it to state."""

from everwhen.ingest.writes.transaction import Transaction
from everwhen.memory import condensing, edits
from everwhen.memory.changes import Body
from everwhen.memory.claims import Cardinality, Claim, Draft, Reading
from everwhen.memory.journal import Action
from everwhen.store import changes, episodes, facts
from everwhen.understanding.filing import Filed

_REASON = "The judge finds that it states an attribute which the space knows."


def file(tx: Transaction, claim: Claim, filed: Filed) -> bool:
    """Not one that has ended or been repeated, that anyone has edited, or that was filed before."""
    here = tx.connection, tx.space_id
    supports = [each for each in facts.supports_by_heads(*here, [claim.revision]) if each.recorded_to is None]
    naming = changes.naming(*here, [claim.revision])
    if (
        len(supports) != 1
        or claim.revision in edits.handled_claims(naming)
        or any("restates" in c.body for c in naming)
    ):
        return False
    state = tx.state_around(claim)
    if (own := state.facts[claim.revision]).valid_to is not None:
        return False
    subject_type = tx.readings.type_of(filed.subject)
    reading = Reading("", Cardinality.ONE, subject_type, tx.readings.type_of(filed.value))
    prepared = tx.prepare(Draft(claim.text, *filed, valid_from=claim.valid_from, reading=reading), "")
    new = condensing.restated(claim, claim.revision, prepared.claim, *tx.writer.next)
    tx.record_pending(prepared._replace(claim=new, sources=list(episodes.by_revisions(*here, new.sources).values())))
    # What it has replaced in the slot that it leaves stays replaced.
    ended = [
        [fact.head, own.valid_from]
        for fact in state.facts.values()
        if own.cardinality == Cardinality.ONE and fact.valid_to == own.valid_from
    ]
    pair = [claim.revision, new.revision]
    body = Body(restates=[pair], withdraws=pair[:1], about=pair, ends=ended, succeeds=True)
    tx.change(Action.CLAIM_FILED, own.id, body, _REASON)
    return True
