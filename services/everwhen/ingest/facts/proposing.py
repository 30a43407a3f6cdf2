"""Carries out what an LLM has proposed. It may end or correct any fact of the space that is not pinned or protected."""

from collections.abc import Sequence
from dataclasses import replace

from everwhen.ingest.writes.transaction import Prepared, Transaction
from everwhen.memory import contradiction, edits, proposals
from everwhen.memory.changes import Body
from everwhen.memory.claims import DOUBTED, Cardinality, Claim, Draft, Reading, Stance
from everwhen.memory.contradiction import Contradiction, Worded
from everwhen.memory.episodes import Episode
from everwhen.memory.instants import SECOND, Instant
from everwhen.memory.journal import Action
from everwhen.memory.proposals import Effect, Proposal
from everwhen.store import changes, claims, facts, neighbours

_RIVALS_READ = 20
_CLAIMS_READ = 8


class Proposals:
    """Those of one batch, which come in order of time."""

    def __init__(self, tx: Transaction) -> None:
        self._tx, self._here = tx, (tx.connection, tx.space_id)
        self._made: dict[Proposal, int] = {}

    def supersede_rules(self, turns: Sequence[Episode]) -> None:
        """Withdraws what the rules have read of these turns, unless a person has dealt with it."""
        read = [c for turn in turns for c in claims.from_episode(*self._here, turn.revision, extracted=True)]
        handled = edits.handled_claims(changes.naming(*self._here, [claim.revision for claim in read]))
        if superseded := sorted({claim.revision for claim in read} - handled):
            body = Body(withdraws=superseded)
            self._tx.change(Action.TURNS_REREAD, "", body, "The LLM's reading takes the place of the rules'.")

    def record(self, turn: Episode, proposal: Proposal) -> None:
        tx, draft = self._tx, proposal.draft
        named = self._facts_of([key if isinstance(key, int) else self._made.get(key, 0) for key in proposal.targets])
        if proposal.effect == Effect.REPEATS and any(map(self._is_defended, named)):
            draft = replace(draft, valid_from=turn.occurred_at, valid_to=None, begins_by=None, told_at=None)
        named = named if proposal.effect and proposal.effect.challenges else []
        disputed = [each for each in named if proposal.effect == Effect.DOUBTS or self._is_defended(each)]
        changed = [each for each in named if each not in disputed]
        superseded, twin = self._twins(turn, draft)
        if twin:
            # What has been claimed from the turn, even if it was since retracted, is not claimed again.
            self._made[proposal] = twin.revision
            if self._facts_of([twin.revision]):
                self._challenge(twin, changed, disputed)
            return
        wrong = [each for each in changed if proposal.effect == Effect.CORRECTS or _never_began(each, draft, turn)]
        changed = [each for each in changed if each not in wrong]
        if wrong and proposal.effect == Effect.CORRECTS and draft.begins_by is None and draft.valid_to is None:
            draft = replace(draft, valid_from=min(turn.occurred_at, *(each.fact.valid_from for each in wrong)))
        for each in (*changed, *disputed):
            draft = proposals.after(draft, turn.occurred_at, self._last_held(each, turn))
        prepared = tx.prepare(self._in_its_slot(draft, turn, proposal, named), "")
        # A caller may have the id of the fact that the rules had read.
        claim = replace(prepared.claim, fact_id=superseded.fact_id) if superseded else prepared.claim
        prepared = prepared._replace(claim=claim, worded=False, loose=False)
        self._made[proposal] = claim.revision
        if wrong:
            self._correct(prepared, wrong)
        else:
            tx.record(prepared, tx.increment(claim))
        self._challenge(claim, changed, disputed)

    def _twins(self, turn: Episode, draft: Draft) -> tuple[Claim | None, Claim | None]:
        """Of the turn's claims that say the same: one of the rules' that was superseded, and any other."""
        place = self._tx.vocabulary.place_of(self._tx.read(draft))
        cited = claims.from_episode(*self._here, turn.revision, extracted=False)
        twins = [claim for claim in cited if self._tx.vocabulary.place_of(claim) == place]
        reread = changes.reread_among(*self._here, [claim.revision for claim in twins])
        return next((c for c in twins if c.revision in reread), None), next(
            (c for c in twins if c.revision not in reread), None
        )

    def _challenge(self, claim: Claim, changed: Sequence[Worded], disputed: Sequence[Worded]) -> None:
        for each in changed:
            self._end(each, claim)
        for each in disputed:
            self._dispute(each, claim)

    def _facts_of(self, revisions: Sequence[int]) -> list[Worded]:
        """The facts that these claims support now. One that was withdrawn while the model read is left out."""
        supports = facts.supports_by_claims(*self._here, revisions)
        return neighbours.worded(*self._here, sorted({each.head for each in supports if each.recorded_to is None}))

    def _is_defended(self, target: Worded) -> bool:
        return target.fact.pinned or self._tx.vocabulary.slot_of(target.head)[1].protected

    def _last_held(self, target: Worded, turn: Episode) -> Instant:
        """The latest start of one of its claims before the turn. Those of one instant lie microseconds apart."""
        own = claims.by_revisions(
            *self._here, facts.latest_claims(*self._here, target.fact.head, facts.NOW, _CLAIMS_READ)
        )
        starts = (target.fact.valid_from, *(claim.valid_from for claim in own.values()))
        return max((start for start in starts if start < turn.occurred_at + SECOND), default=-(2**62))

    def _in_its_slot(self, draft: Draft, turn: Episode, proposal: Proposal, named: Sequence[Worded]) -> Draft:
        """With the cardinality that counts. What holds now does not begin before a rival, which would end it."""
        claim, reading, vocabulary = self._tx.read(draft), draft.reading or Reading(), self._tx.vocabulary
        if proposal.effect == Effect.DOUBTS or draft.negated or not draft.subject:
            return replace(draft, reading=replace(reading, cardinality=DOUBTED * (proposal.effect == Effect.DOUBTS)))
        (subjects, attributes), place = vocabulary.keys_around(claim), vocabulary.place_of(claim)
        is_open = claim.stance == Stance.HOLDS and claim.valid_to is None
        at = max(claim.valid_from, turn.occurred_at + SECOND - 1) if is_open else claim.valid_from
        holding = facts.page(
            *self._here, subjects=subjects, attributes=attributes, valid_at=at, known_at=facts.NOW, limit=_RIVALS_READ
        )
        others = neighbours.worded(*self._here, sorted({f.head for f in holding} - {each.fact.head for each in named}))
        rivals = [fact for fact, head in others if not head.negated and vocabulary.place_of(head) != place]
        shown = self._facts_of([*proposal.seen, *self._made.values()] if rivals else [])
        slot = facts.of_slot(*self._here, subjects, attributes, limit=2)
        implied = proposals.implied_cardinality(
            reading.cardinality, place[1], slot, rivals, frozenset(each.fact.head for each in shown)
        )
        if rivals and is_open and implied != Cardinality.MANY:
            draft = proposals.after(draft, turn.occurred_at, max(rival.valid_from for rival in rivals))
        return replace(draft, reading=replace(reading, cardinality=implied))

    def _correct(self, prepared: Prepared, wrong: Sequence[Worded]) -> None:
        claim = replace(prepared.claim, corrects=wrong[0].fact.head)
        bodies = [edits.retraction(self._tx.state_around(head), fact) for fact, head in wrong]
        withdrawn = sorted(key for body in bodies for key in body["withdraws"])
        self._tx.record_pending(prepared._replace(claim=claim))
        body = Body(
            withdraws=withdrawn, adds=claim.revision, because=claim.revision, about=[claim.revision, *withdrawn]
        )
        self._tx.change(Action.FACT_CORRECTED, wrong[0].fact.id, body | Body(succeeds=not claim.negated), "")

    def _end(self, target: Worded, claim: Claim) -> None:
        """Unless the rules of its slot have."""
        own = self._facts_of([claim.revision])
        since = own[0].fact.valid_from if own and own[0].fact.head == claim.revision else claim.valid_from
        for fact, _ in self._facts_of([target.fact.head]):
            if fact.valid_from < since and fact.holds_at(since) and all(each.fact != fact for each in own):
                body = Body(ends=[[fact.head, since]], because=claim.revision, about=[fact.head, claim.revision])
                self._tx.change(Action.FACT_REPLACED, fact.id, body, "")

    def _dispute(self, target: Worded, claim: Claim) -> None:
        """Unless the rules of its slot have. A fact is in one conflict at a time."""
        pair = self._facts_of([target.fact.head, claim.revision])
        if len(pair) == 2 and all(map(contradiction.is_free, pair)):
            older, newer = sorted(pair, key=lambda each: (each.fact.valid_from, each.fact.head))
            self._tx.weigh(Contradiction(older, newer, clear=False))


def _never_began(target: Worded, draft: Draft, turn: Episode) -> bool:
    """It was announced for later, and is called off before then."""
    return target.fact.valid_from >= max(turn.occurred_at + SECOND, draft.valid_from or turn.occurred_at)
