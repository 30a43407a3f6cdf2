"""Deliberate edits and decisions, each put as a change that names claims."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from everwhen.memory import timeline
from everwhen.memory.changes import Body, Change, TurnsBody, has_turns, in_force, named_claims, withdrawn_claims
from everwhen.memory.claims import Cardinality, Claim, Draft, Reading, Stance
from everwhen.memory.episodes import Episode
from everwhen.memory.facts import Fact, State
from everwhen.memory.instants import Instant
from everwhen.memory.journal import Action
from everwhen.memory.replacements import handovers
from everwhen.text.keys import mentions
from everwhen_client.errors import FailedPreconditionError, Reason, invalid


def _revisions(claims: Sequence[Claim]) -> list[int]:
    return sorted(claim.revision for claim in claims)


def _refuse_if_pinned(fact: Fact) -> None:
    if fact.pinned:
        raise FailedPreconditionError("the fact is pinned; unpin it first", Reason.FACT_PINNED, {"id": fact.id})


def pinned_claims(changes: Iterable[Change]) -> set[int]:
    return {claim for change in in_force(changes) for claim in change.body.get("pins", ())}


def handled_claims(changes: Sequence[Change]) -> set[int]:
    """Those that a change in force names, other than a conflict or a replacement that came about by itself."""
    automatic = Action.CONFLICT_OPENED, Action.CONFLICT_SETTLED, Action.FACT_REPLACED
    counting = (
        change for change in in_force(changes) if change.action not in automatic and "undoes" not in change.body
    )
    return {claim for change in counting for claim in named_claims(change.body)} | withdrawn_claims(changes)


def is_taken_from(claim: Claim, sources: Sequence[Episode]) -> bool:
    """Whether only its sources vouch for it: it was extracted, or is the fact that an imported row or memory states."""
    is_imported = claim.corrects is None and all(each.metadata.get("imported_as") == "fact" for each in sources)
    return claim.extracted or is_imported


def withdrawal(claim: Claim, changes: Iterable[Change]) -> Body:
    """Takes back a single claim."""
    if claim.revision in pinned_claims(changes):
        raise FailedPreconditionError("its fact is pinned; unpin it first", Reason.FACT_PINNED, {"id": claim.id})
    return Body(withdraws=[claim.revision])


def invalidation(state: State, fact: Fact, at: Instant) -> Body:
    """The fact stopped being true at `at`, whatever its later claims say."""
    _refuse_if_pinned(fact)
    if at <= fact.valid_from:
        raise invalid("valid_to", "must be after the fact's valid_from; retract a fact that was never true")
    if not fact.holds_at(at):
        raise FailedPreconditionError("the fact had already ended by then", Reason.FACT_ALREADY_ENDED, {"id": fact.id})
    return _ending(state.claims_of(fact), at)


def _ending(claims: Sequence[Claim], at: Instant) -> Body:
    return Body(
        ends=[[claim.revision, at] for claim in claims if claim.valid_from < at],
        withdraws=_revisions([claim for claim in claims if claim.valid_from >= at]),
    )


def retraction(state: State, fact: Fact) -> Body:
    _refuse_if_pinned(fact)
    return Body(withdraws=_revisions(state.claims_of(fact)))


def start_of(fact: Fact, given: Draft) -> Instant:
    return fact.valid_from if given.valid_from is None else given.valid_from


def corrected(state: State, fact: Fact, given: Draft, read: Claim | None) -> Draft:
    """The claim that takes a wrong fact's place. What `given` leaves out is kept.

    `read` is the claim that a text given without a value makes by itself, if that falls into the fact's slot.
    """
    old = min(wrong_claims(state, fact, given), key=lambda claim: claim.revision)
    if given.value and not old.subject:
        raise invalid("value", "cannot be corrected, because the fact is text alone; give text instead")
    reworded = bool(given.text) and not given.value
    filed = not reworded or any(map(is_filed_by_caller, state.claims_of(fact)))
    stated = {claim.cardinality for claim in state.claims_of(fact)} - {""}
    kept_end = _own_end(state, fact) if filed or read else fact.valid_to
    draft = replace(
        given,
        text=given.text or ("" if given.value else old.text),
        cardinality=stated.pop() if len(stated) == 1 else "",
        valid_from=start_of(fact, given),
        valid_to=kept_end if given.valid_to is None else given.valid_to,
    )
    if not filed or not old.subject:
        return draft
    value, negated, value_type = given.value or old.value, old.negated and not given.value, old.value_type
    if reworded and read:
        value, negated, value_type = read.value, read.negated, read.value_type
        draft = replace(draft, valid_to=read.valid_to) if draft.valid_to is None else draft
    elif reworded and not mentions(old.value)(given.text):
        value, negated, value_type = given.text, False, ""
    reading = Reading("", "" if reworded else old.implied_cardinality, old.subject_type, value_type)
    return replace(draft, subject=old.subject, attribute=old.attribute, value=value, negated=negated, reading=reading)


def is_filed_by_caller(claim: Claim) -> bool:
    """A slot that was read from a sentence comes with the cardinality that the wording implies."""
    return bool(claim.subject) and not claim.extracted and not claim.implied_cardinality


def wrong_claims(state: State, fact: Fact, given: Draft) -> list[Claim]:
    """All of the fact's claims, unless only its dates are wrong: then the repeats that fit the new period stand."""
    if given.text or given.value:
        return state.claims_of(fact)
    start, end = max(fact.valid_from, start_of(fact, given)), given.valid_to

    def fits(claim: Claim) -> bool:
        within = end is None or (claim.valid_from < end and (claim.valid_to is None or claim.valid_to >= end))
        return within and start < claim.valid_from

    return [claim for claim in state.claims_of(fact) if not fits(claim)]


def _endings(state: State, fact: Fact) -> list[Claim]:
    """The claims that say no more than that the fact's value has ended."""
    live = timeline.live_claims(state.claims.values(), state.changes)
    return [c for c in live if c.stance in (Stance.ENDS, Stance.END_MARKER) and c.side == state.value_of(fact)]


def _own_end(state: State, fact: Fact) -> Instant | None:
    """An end that a successor set is not the fact's own, and must go if that successor is retracted."""
    one = fact.cardinality == Cardinality.ONE
    if fact.valid_to is None or not (one or has_turns(state.changes)):
        return fact.valid_to
    own = state.claims_of(fact) + _endings(state, fact)
    return timeline.spans(own, state.changes, Cardinality(fact.cardinality), protected=False)[-1].valid_to


def correction(state: State, fact: Fact, given: Draft) -> Body:
    """Withdraws the wrong claims, and any that would end the value before the end that is given."""
    _refuse_if_pinned(fact)
    own, wrong = _revisions(state.claims_of(fact)), _revisions(wrong_claims(state, fact, given))
    body = Body(inherits=own) if has_turns(state.changes) else Body()
    if given.value and any(change.body.get("because") in own for change in state.changes):
        body["succeeds"] = True
    if given.valid_to is not None:
        if repeats := sorted(set(own) - set(wrong)):
            body |= Body(reopens=repeats, ends=[[claim, given.valid_to] for claim in repeats])
        wrong += [end.revision for end in _endings(state, fact) if fact.valid_from < end.valid_from < given.valid_to]
    return body | Body(withdraws=sorted(wrong))


def pin(state: State, fact: Fact, protected: bool) -> Body:
    own, live = state.claims_of(fact), timeline.live_claims(state.claims.values(), state.changes)
    ends = timeline.claim_ends(own, live, state.changes, Cardinality(fact.cardinality), protected)
    return Body(pins=_revisions(own), pinned_ends=ends)


def unpin(state: State, fact: Fact) -> Body:
    claims = set(_revisions(state.claims_of(fact)))
    pins = [change for change in in_force(state.changes) if claims.intersection(change.body.get("pins", ()))]
    named = claims.union(*(change.body["pins"] for change in pins))
    return Body(undoes=[change.revision for change in pins], about=sorted(named))


def resisted_ends(state: State, facts: Sequence[Fact], protected: bool) -> list[tuple[Fact, timeline.Cut]]:
    """What claims say about the end of one of the facts, and it has so far resisted."""
    by_head = {fact.head: fact for fact in facts}
    live = timeline.live_claims(state.claims.values(), state.changes)
    spans = timeline.spans(live, state.changes, Cardinality(facts[0].cardinality), protected)
    return [(fact, cut) for span in spans if (fact := by_head.get(span.head.revision)) for cut in span.resisted]


def keep(state: State, facts: Sequence[Fact], kept: Collection[str], protected: bool) -> Body:
    """The kept facts are true together, and the others were never true."""
    for fact in (fact for fact in facts if fact.id not in kept):
        _refuse_if_pinned(fact)
    staying = [claim for fact in facts if fact.id in kept for claim in state.claims_of(fact)]
    going = [claim for fact in facts if fact.id not in kept for claim in state.claims_of(fact)]
    going += [state.claims[cut.revision] for fact, cut in resisted_ends(state, facts, protected) if fact.id in kept]
    body = Body(withdraws=_revisions(going), about=_revisions(staying + going))
    return Body(**body, coexist=_revisions(staying)) if len(kept) > 1 else body


def _agreements(state: State, facts: Sequence[Fact]) -> list[set[int]]:
    """For each decision that has kept several of the facts together, all claims of those."""
    found = []
    for change in in_force(state.changes):
        kept = {state.heads.get(claim) for claim in change.body.get("coexist", ())} & {fact.head for fact in facts}
        if len(kept) > 1:
            found.append({claim for claim, head in state.heads.items() if head in kept})
    return found


def newer_replaces_older(state: State, facts: Sequence[Fact], protected: bool) -> Body:
    """Each value ends where the next begins, unless the two were kept together. A pinned fact must not be touched.

    Of two that begin together, the one recorded later is the newer.
    """
    claims = sorted((c for fact in facts for c in state.claims_of(fact)), key=lambda c: (c.valid_from, c.revision))
    spared = _agreements(state, facts)
    withdraws: set[int] = set()
    for _, group in groupby(claims, key=lambda claim: claim.valid_from):
        *older, newest = group
        beside = set().union(*(each for each in spared if newest.revision in each))
        withdraws |= {claim.revision for claim in older if claim.side != newest.side} - beside
    turns = TurnsBody(claims=sorted({c.revision for c in claims} - withdraws), spared=[sorted(each) for each in spared])
    resisted = resisted_ends(state, facts, protected)
    cuts = [*handovers(turns, claims), *((state.value_of(fact), cut.at) for fact, cut in resisted)]
    for fact in (fact for fact in facts if fact.pinned):
        ended = any(side == state.value_of(fact) and at > fact.valid_from and fact.holds_at(at) for side, at in cuts)
        if ended or withdraws.intersection(_revisions(state.claims_of(fact))):
            _refuse_if_pinned(fact)
    ends = [[c.revision, cut.at] for fact, cut in resisted for c in state.claims_of(fact) if c.valid_from < cut.at]
    return Body(turns=turns, ends=ends, withdraws=sorted(withdraws), about=_revisions(claims))


def decided_doubt(doubt: Change, rivals: Sequence[tuple[State, Fact]], kept: Collection[str]) -> Body:
    """As `keep`, or with nothing kept as `newer_replaces_older`, for two facts of different slots."""
    body = Body(settles=[doubt.revision], about=doubt.body["about"])
    (state, older), (_, newer) = sorted(rivals, key=lambda pair: (pair[1].valid_from, pair[1].head))
    if kept:
        for fact in (fact for _, fact in rivals if fact.id not in kept):
            _refuse_if_pinned(fact)
        going = [claim for own, fact in rivals if fact.id not in kept for claim in own.claims_of(fact)]
        return body | Body(withdraws=_revisions(going))
    _refuse_if_pinned(older)
    return body | _ending(state.claims_of(older), newer.valid_from) | Body(because=newer.head)


def added_claims(change: Change) -> list[int]:
    """The claims that took effect with a change."""
    return [new for _, new in change.body.get("restates", ())] + (
        [change.body["adds"]] if "adds" in change.body else []
    )


def undoing(change: Change, others: Sequence[Change]) -> Body:
    """It also withdraws the claims that the change added. `others` are the changes that name those."""
    done, added = change.body, added_claims(change)
    if "undoes" in done:
        raise _not_undoable(change, "an undo or an unpinning cannot be undone; make the change again")
    if done.keys() & {"erasure", "hold", "receipts", "extraction", "mentions", "policy", "retires"}:
        raise _not_undoable(change, "erasures, mentions, withdrawals of summaries and settings cannot be undone")
    if done.keys() & {"refiles", "derives"}:
        raise _not_undoable(change, "it only applies the rules to the claims; undo one of those")
    if pinned_claims(others).intersection(added):
        raise FailedPreconditionError("its fact is pinned; unpin it first", Reason.FACT_PINNED, {"id": change.id})
    later = (other for other in in_force(others) if other.revision > change.revision and "undoes" not in other.body)
    if "restates" in done and any(named_claims(other.body).intersection(added) for other in later):
        raise _not_undoable(change, "the condensed fact has been edited since")
    body = Body(undoes=[change.revision], about=sorted(named_claims(done)))
    body |= Body(withdraws=added) if added else Body()
    body |= Body(unlinks=[change.revision]) if "link" in done else Body()
    body |= Body(restores=done["archives"]) if "archives" in done else Body()
    body |= Body(archives=done["restores"]) if "restores" in done else Body()
    return body | (
        Body(ratings=[[item, old, new] for item, new, old in done["ratings"]]) if "ratings" in done else Body()
    )


def _not_undoable(change: Change, why: str) -> FailedPreconditionError:
    return FailedPreconditionError(why, Reason.NOT_UNDOABLE, {"id": change.id})
