"""Edits, decisions, rules and undoing: each finds its target, checks it, and makes one change."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from everwhen.ingest.blocks import unquoting
from everwhen.ingest.writes.transaction import Transaction, find_sources
from everwhen.memory import edits
from everwhen.memory.changes import Body, Change, EntitiesBody, RuleBody, in_force, open_doubts, withdrawn_claims
from everwhen.memory.claims import Cardinality, Claim, Draft
from everwhen.memory.disputes import ConflictReason
from everwhen.memory.facts import Fact, State, conflict_etag, etag
from everwhen.memory.instants import Instant
from everwhen.memory.journal import Action
from everwhen.memory.verdicts import Operation, Verdict
from everwhen.store import changes, claims, episodes, facts, follow_ups, item_status, lookup, names
from everwhen.store.lookup import latest_version
from everwhen_client.errors import AbortedError, FailedPreconditionError, Reason, invalid, not_found


@dataclass(frozen=True, slots=True)
class Edit:
    """What every edit is given: its target's id, its grounds, and the etag that the caller saw, if any."""

    id: str
    reason: str
    sources: Sequence[str]
    etag: str


Edited = tuple[Change | None, Verdict]


def _etag_of(state: State, fact: Fact) -> str:
    return etag(fact, (claim.revision for claim in state.claims_of(fact)))


def _check_etag(edit: Edit, noun: str, present: str) -> None:
    if edit.etag and edit.etag != present:
        message = f"the {noun} has changed since its etag was read"
        raise AbortedError(message, Reason.STALE_ETAG, {"id": edit.id, "etag": present})


def _state_of(tx: Transaction, fact: Fact) -> State:
    return tx.state_around(claims.by_revisions(tx.connection, tx.space_id, [fact.head])[fact.head])


def _target(tx: Transaction, edit: Edit) -> tuple[State, Fact]:
    fact = latest_version(tx.connection, tx.space_id, edit.id)
    if fact.recorded_to is not None:
        _check_etag(edit, "fact", "")
        message = "the fact was corrected or retracted, and is no longer believed"
        raise FailedPreconditionError(message, Reason.FACT_WITHDRAWN, {"id": edit.id})
    state = _state_of(tx, fact)
    _check_etag(edit, "fact", _etag_of(state, fact))
    return state, fact


def _grounded(tx: Transaction, edit: Edit, body: Body) -> Body:
    find_sources(tx.connection, tx.space_id, edit.sources, "")
    return Body(**body, sources=list(dict.fromkeys(edit.sources))) if edit.sources else body


def _after(tx: Transaction, fact: Fact) -> Fact:
    return latest_version(tx.connection, tx.space_id, fact.id)


def _is_protected(tx: Transaction, fact: Fact) -> bool:
    return tx.vocabulary.attributes.resolve(fact.attribute_key).protected


def invalidate(tx: Transaction, edit: Edit, valid_to: Instant | None) -> Edited:
    state, fact = _target(tx, edit)
    body = edits.invalidation(state, fact, tx.writer.next[1] if valid_to is None else valid_to)
    change = tx.change(Action.FACT_INVALIDATED, fact.id, _grounded(tx, edit, body), edit.reason)
    return change, Verdict(Operation.DELETE, "The fact stopped being true.", _after(tx, fact))


def succeed(tx: Transaction, edit: Edit, given: Draft) -> tuple[list[str], Verdict]:
    """End the fact, and record what is true from then on. Returns the ids of the changes, in order."""
    state, fact = _target(tx, edit)
    if given.value:
        old = state.claims[fact.head]
        if not old.attribute:
            raise invalid("value", "cannot be used, as this fact has no attribute; give the whole sentence as text")
        given = replace(given, subject=old.subject, attribute=old.attribute)
    start = tx.writer.next[1] if given.valid_from is None else given.valid_from
    # In a slot of one value, the new claim ends the old fact by itself. Elsewhere that takes an edit.
    stands = fact.valid_to is None and not fact.pinned and start > fact.valid_from
    if given.value and stands and fact.cardinality == Cardinality.ONE:
        claim, verdict = tx.record_draft(given)
        return [claim.id], verdict
    body = _grounded(tx, edit, edits.invalidation(state, fact, start))
    ending = tx.change(Action.FACT_INVALIDATED, fact.id, body, edit.reason)
    claim, verdict = tx.record_draft(replace(given, valid_from=start))
    others = [each for each in verdict.ended if each.id != fact.id]
    ended = [each for each in [_after(tx, fact)] if each.valid_to is not None]
    return [ending.id, claim.id], replace(verdict, ended=[*ended, *others])


def retract(tx: Transaction, edit: Edit) -> Edited:
    state, fact = _target(tx, edit)
    body = edits.retraction(state, fact)
    change = tx.change(Action.FACT_RETRACTED, fact.id, _grounded(tx, edit, body), edit.reason)
    return change, Verdict(Operation.DELETE, "The fact was never true.", _after(tx, fact))


def _read_into_slot(tx: Transaction, state: State, fact: Fact, given: Draft) -> Claim | None:
    """The claim that a correction's text makes by itself, if it falls into the fact's slot."""
    if given.value or not given.text:
        return None
    read = tx.read(replace(given, valid_from=edits.start_of(fact, given), valid_to=None))
    return read if tx.vocabulary.slot_of(read) == tx.vocabulary.slot_of(state.claims[fact.head]) else None


def correct(tx: Transaction, edit: Edit, given: Draft) -> Edited:
    state, fact = _target(tx, edit)
    body = edits.correction(state, fact, given)
    if not (given.text or given.value or given.sources):
        # Only the dates were wrong, so the episodes still vouch for the value.
        wrong = edits.wrong_claims(state, fact, given)
        cited = claims.cited_by(tx.connection, tx.space_id, [own.revision for own in wrong])
        given = replace(given, sources=list(dict.fromkeys(c.episode_id for each in cited.values() for c in each)))
    draft = edits.corrected(state, fact, given, _read_into_slot(tx, state, fact, given))
    claim = tx.record_correction(draft, fact.head)
    body |= Body(adds=claim.revision, about=[claim.revision])
    change = tx.change(Action.FACT_CORRECTED, fact.id, _grounded(tx, edit, body), edit.reason)
    [support] = facts.supports_by_claims(tx.connection, tx.space_id, [claim.revision])
    right = facts.believed(tx.connection, tx.space_id, [support.head], facts.NOW)[support.head]
    return change, Verdict(Operation.UPDATE, "The fact was wrong, and this one takes its place.", right, [fact])


def set_pinned(tx: Transaction, edit: Edit, pinned: bool) -> Edited:
    state, fact = _target(tx, edit)
    word = "pinned" if pinned else "not pinned"
    if fact.pinned == pinned:
        return None, Verdict(Operation.NOOP, f"The fact is {word} already.", fact)
    if pinned:
        action, body = Action.FACT_PINNED, edits.pin(state, fact, _is_protected(tx, fact))
    else:
        action, body = Action.FACT_UNPINNED, edits.unpin(state, fact)
    change = tx.change(action, fact.id, _grounded(tx, edit, body), edit.reason)
    return change, Verdict(Operation.UPDATE, f"The fact is {word} now.", _after(tx, fact))


def with_states(tx: Transaction, rivals: Sequence[Fact]) -> list[tuple[State, Fact]]:
    """The facts of one conflict. They share a slot, unless only their wording contradicts."""
    state, apart = _state_of(tx, rivals[0]), rivals[0].conflict_reason == ConflictReason.WORDING
    return [(_state_of(tx, fact) if apart else state, fact) for fact in rivals]


def etag_of_conflict(placed: Sequence[tuple[State, Fact]]) -> str:
    return conflict_etag(_etag_of(*each) for each in placed)


def decide(tx: Transaction, edit: Edit, keep: Sequence[str], remember: bool) -> Change:
    body = decision(tx, edit, keep, remember)
    return tx.change(Action.CONFLICT_DECIDED, edit.id, _grounded(tx, edit, body), edit.reason)


def decision(tx: Transaction, edit: Edit, keep: Sequence[str], remember: bool) -> Body:
    """With nothing to keep, the newer replaces the older. It is checked, and not yet made."""
    rivals = facts.in_conflicts(tx.connection, tx.space_id, [edit.id], facts.NOW)
    if not rivals and facts.conflict_existed(tx.connection, tx.space_id, edit.id):
        message = "the conflict has been decided, or settled by later changes"
        raise FailedPreconditionError(message, Reason.CONFLICT_CLOSED, {"id": edit.id})
    if not rivals:
        raise not_found("conflict", edit.id)
    placed, apart = with_states(tx, rivals), rivals[0].conflict_reason == ConflictReason.WORDING
    state = placed[0][0]
    _check_etag(edit, "conflict", etag_of_conflict(placed))
    for number, fact_id in enumerate(keep):
        if fact_id not in {fact.id for fact in rivals}:
            raise invalid(f"keep[{number}]", "is not one of the conflict's facts")
    protected = _is_protected(tx, rivals[0])
    if apart:
        doubt = next(each for each in open_doubts(state.changes) if each.body["doubt"]["conflict"] == edit.id)
        body = edits.decided_doubt(doubt, placed, set(keep))
    elif keep:
        body = edits.keep(state, rivals, set(keep), protected)
    else:
        body = edits.newer_replaces_older(state, rivals, protected)
    if keep and (refuted := _challenges_to(tx, placed, keep)):
        body["unlinks"] = refuted
    if remember:
        if apart or not (name := state.claims[rivals[0].head].attribute):
            raise invalid("remember", "needs an attribute, and these facts share none")
        cardinality = Cardinality.MANY if len(set(keep)) > 1 else Cardinality.ONE
        body["rule"] = tx.vocabulary.attributes.amended(name, cardinality=cardinality.value)
    return body


def _challenges_to(tx: Transaction, placed: Sequence[tuple[State, Fact]], keep: Sequence[str]) -> list[int]:
    """The links by which one of a conflict's facts, or a turn that it cites, marks one that is kept."""
    ends = {
        key: fact.id in keep
        for state, fact in placed
        for claim in state.claims_of(fact)
        for key in (claim.revision, *claim.sources)
    }
    found = follow_ups.links_from(tx.connection, tx.space_id, [key for key, is_kept in ends.items() if is_kept])
    return sorted(link.revision for own in found.values() for link in own if link.challenges and link.newer in ends)


def set_rule(tx: Transaction, rule: RuleBody, reason: str) -> Change:
    return tx.change(Action.RULE_SET, "", Body(rule=rule), reason)


def relate(tx: Transaction, name: str, other: str, reason: str, *, same: bool) -> Change:
    """Merge `name` into `other`, or split it from it."""
    keys = [tx.entity_of(name), tx.entity_of(other)]
    if keys[0] == keys[1]:
        raise invalid(
            "name", "differs from the other only in spelling or by a missing legal form, so the two are one entity"
        )
    if not same and any(
        names.is_spelling_of(tx.connection, tx.space_id, each, key)
        for each, key in zip((name, other), reversed(keys), strict=True)
    ):
        advice = "retract the facts that were not meant for it, and record them under their full name"
        raise invalid("name", f"was taken for the other while that was the only one that it fitted; {advice}")
    body = Body(entities=EntitiesBody(same=same, names=[name.strip(), other.strip()], keys=keys))
    return tx.change(Action.ENTITIES_MERGED if same else Action.ENTITIES_SPLIT, "", body, reason)


def undo(tx: Transaction, target: str, reason: str) -> Change:
    """`target` is the id of a claim, a change, or a decided conflict."""
    connection, space_id = tx.connection, tx.space_id
    claim = claims.by_id(connection, space_id, target)
    if claim and not claim.is_erased:
        naming = changes.naming(connection, space_id, [claim.revision])
        if claim.revision not in withdrawn_claims(naming):
            return tx.change(Action.CHANGE_UNDONE, target, edits.withdrawal(claim, naming), reason)
    elif change := next(_undoable(tx, target), None):
        if "inherited" in change.body:
            message = "the change is a copy of the tenant's defaults; change those, or override them in this space"
            raise FailedPreconditionError(message, Reason.NOT_UNDOABLE, {"id": target})
        reopened = change.target if change.action == Action.CONFLICT_DECIDED and "settles" not in change.body else None
        body = edits.undoing(change, changes.naming(connection, space_id, edits.added_claims(change)))
        body = _still_applicable(tx, body)
        unquoting.requote(tx, change.body.get("unquotes", ()))
        _undo_along(tx, change, reason)
        return tx.change(Action.CHANGE_UNDONE, change.id, body, reason, concerning=change.body, reopened=reopened)
    raise FailedPreconditionError(
        "there is no claim, edit or decision in force to undo", Reason.NOT_UNDOABLE, {"id": target}
    )


def _undo_along(tx: Transaction, change: Change, reason: str) -> None:
    """A link takes the conflict that it opened with it, and a decision gives back the links that it took."""
    here = tx.connection, tx.space_id
    if "link" not in change.body:
        for link in changes.by_revisions(*here, change.body.get("unlinks", ())).values():
            tx.change(Action.FOLLOW_UP_LINKED, link.target, link.body, "")
        return
    opening = changes.by_id(*here, change.target)
    if opening and opening.id in {each.id for each in open_doubts(changes.naming(*here, opening.body["about"]))}:
        undo(tx, opening.id, reason)


def _still_applicable(tx: Transaction, body: Body) -> Body:
    """An undo leaves the items alone that have since been erased, archived, restored or rated again."""
    here = tx.connection, tx.space_id
    named = [*body.get("archives", ()), *body.get("restores", ()), *(item for item, *_ in body.get("ratings", ()))]
    left = lookup.items(*here, named)
    archived, rated = item_status.archived(*here, named), item_status.ratings_of(*here, named)
    if "archives" in body:
        body["archives"] = [item for item in body["archives"] if item in left and item not in archived]
    if "restores" in body:
        body["restores"] = [item for item in body["restores"] if item in archived]
    if "ratings" in body:
        body["ratings"] = [each for each in body["ratings"] if rated.get(each[0]) == each[2]]
    return body


def _undoable(tx: Transaction, target: str) -> Iterator[Change]:
    """The change with this id, or this conflict's decisions from the latest back, as far as they are in force."""
    connection, space_id = tx.connection, tx.space_id
    if change := changes.by_id(connection, space_id, target):
        candidates = [change]
    elif facts.conflict_existed(connection, space_id, target):
        candidates = [each for each in changes.aimed_at(connection, space_id, target) if "suggestion" not in each.body]
    else:
        raise not_found("change or conflict", target)
    for change in reversed(candidates):
        unpinnings = changes.naming(connection, space_id, change.body.get("pins", ()))
        counting = in_force([change, *changes.aimed_at(connection, space_id, change.id), *unpinnings])
        if any(each.revision == change.revision for each in counting):
            yield change


def retract_unsourced(tx: Transaction, replaced: Collection[int]) -> set[int]:
    """Retract the claims that were taken from replaced versions of episodes alone, unless they are pinned.

    A caller's own claim stays. Returns those that count and cite one of these versions.
    """
    here = tx.connection, tx.space_id
    cited = claims.cited_by(*here, {c.claim for c in claims.citing(*here, replaced)})
    sources = episodes.by_revisions(*here, {c.episode for each in cited.values() for c in each})
    stated, naming = claims.by_revisions(*here, cited), changes.naming(*here, cited)
    counting = stated.keys() - withdrawn_claims(naming)
    taken = {key for key in counting if edits.is_taken_from(stated[key], [sources[c.episode] for c in cited[key]])}
    orphans = {key for key in taken if all(sources[citation.episode].recorded_to for citation in cited[key])}
    if orphans := orphans - edits.pinned_claims(naming):
        tx.change(Action.FACT_RETRACTED, "", Body(withdraws=sorted(orphans)), "The episode that stated it was revised.")
    return counting - orphans
