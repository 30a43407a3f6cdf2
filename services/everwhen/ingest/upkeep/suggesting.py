"""Stores the LLM's answer about a conflict, if the conflict and the answer's sources are as the LLM saw them."""

from collections.abc import Iterator

from everwhen.hosting.api import fields
from everwhen.ingest.facts import editing
from everwhen.ingest.writes.transaction import Transaction
from everwhen.memory import reporting
from everwhen.memory.changes import Body, SuggestionBody
from everwhen.memory.journal import Action
from everwhen.memory.reporting import Line
from everwhen.store import facts, lookup, suggestions
from everwhen_client.errors import FailedPreconditionError, Reason
from everwhen_client.v1 import upkeep_pb2 as pb


def store(tx: Transaction, given: pb.NewSuggestion) -> Iterator[Line]:
    """An unusable answer is stored without its content, so that the conflict is not asked about every night."""
    here, sources = (tx.connection, tx.space_id), sorted(set(given.sources))
    rivals = facts.in_conflicts(*here, [given.conflict_id], facts.NOW)
    if (
        not rivals
        or editing.etag_of_conflict(editing.with_states(tx, rivals)) != given.etag
        or len(lookup.items(*here, sources)) < len(sources)
        or suggestions.withdrawn(*here, sources)
        or suggestions.answered(*here, {given.conflict_id: given.etag}, given.model)
    ):
        return
    body = SuggestionBody(etag=given.etag, model=given.model, usable=False, keep=[], replace=False, sources=sources)
    if problem := given.problem or _refusal(tx, given):
        operation, why, explanation = reporting.UNANSWERED, f"The LLM gave no suggestion: {problem}.", ""
    else:
        body["usable"], body["keep"], body["replace"] = True, list(given.keep), given.replace
        operation, explanation = reporting.SUGGESTED, fields.reason(given.explanation, "suggestions.explanation")
        why = "The LLM suggests a decision." if given.keep or given.replace else "The LLM cannot tell, and says why."
    change = tx.change(Action.DECISION_SUGGESTED, given.conflict_id, Body(suggestion=body), explanation)
    yield Line(operation, why, rivals[0].head, rivals[0].id, change_id=change.id)


def _refusal(tx: Transaction, given: pb.NewSuggestion) -> str:
    """Why a person could not make this decision, or empty."""
    try:
        if given.keep or given.replace:
            editing.decision(tx, editing.Edit(given.conflict_id, "", (), given.etag), given.keep, remember=False)
    except FailedPreconditionError as error:
        if error.reason != Reason.FACT_PINNED:
            raise
        return "a pin forbids what it answered"
    return ""
