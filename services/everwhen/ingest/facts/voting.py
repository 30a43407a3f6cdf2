"""Ending a fact from talk takes two votes: the rules', and the judge's. With one, a claim only disputes.

The judge is not asked under the lock. A write that needs its vote is rolled back, and made again with the answer.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from everwhen.ingest.writes.transaction import Prepared, Transaction
from everwhen.memory import condensing
from everwhen.memory.changes import Body, in_force
from everwhen.memory.claims import DOUBTED, Claim, Draft, Reading, Stance
from everwhen.memory.facts import Fact
from everwhen.memory.journal import Action
from everwhen.memory.verdicts import Operation, Verdict
from everwhen.store import changes, claims, episodes, facts

_REASON = "The judge does not see that it changes a statement which has arrived since."


class Ending(NamedTuple):
    """The texts of a claim and of the extracted one that would end it. `stored` is the latter's revision if that
    was recorded before the write, and else 0."""

    older: str
    newer: str
    stored: int


class VoteNeeded(Exception):
    def __init__(self, ending: Ending) -> None:
        super().__init__("a claim from talk would end a fact")
        self.ending = ending


@dataclass
class Votes:
    agreed: dict[Ending, bool] = field(default_factory=dict)

    @property
    def refused(self) -> list[Ending]:
        return [ending for ending, is_agreed in self.agreed.items() if not is_agreed]


def check(tx: Transaction, recorded: Iterable[Claim], votes: Votes) -> None:
    """Carries out the refusals so far, and has the votes for callers' claims that arrived after talk had ended them.

    Raises `VoteNeeded`. It comes before `record`.
    """
    for revision in {ending.stored for ending in votes.refused} - {0}:
        _doubt(tx, revision)
    here, stated = (tx.connection, tx.space_id), {claim.revision: claim for claim in recorded}
    heads = {s.claim: s.head for s in facts.supports_by_claims(*here, stated) if s.recorded_to is None}
    believed = facts.believed(*here, set(heads.values()), facts.NOW)
    for claim, own in ((stated[key], believed[head]) for key, head in heads.items()):
        for later in _successors(tx, claim, own):
            if (
                later.revision < claim.revision
                and (ending := Ending(claim.text, later.text, later.revision)) not in votes.agreed
            ):
                raise VoteNeeded(ending)


def record(tx: Transaction, drafts: Iterable[Draft], votes: Votes) -> list[tuple[Claim, Claim]]:
    """Gives each claim with those that it has ended, been ended by or disputes. Raises `VoteNeeded`.

    What has been claimed from an episode, even if since retracted, is not claimed again.
    """
    first, rivals = tx.writer.next[0], []
    for draft in drafts:
        if any(ending.newer == draft.text and not ending.stored for ending in votes.refused):
            draft = replace(draft, reading=replace(draft.reading or Reading(), cardinality=DOUBTED))
        if tx.repeats((prepared := tx.prepare(draft, "")).claim):
            continue
        verdict = tx.record(prepared, tx.increment(prepared.claim))
        rivals += (endings := _endings(tx, prepared.claim, verdict)) + _disputes(tx, prepared.claim, verdict)
        for older, newer in endings:
            ending = Ending(older.text, newer.text, newer.revision if newer.revision < first else 0)
            if ending not in votes.agreed:
                raise VoteNeeded(ending)
    return rivals


def _disputes(tx: Transaction, claim: Claim, verdict: Verdict) -> list[tuple[Claim, Claim]]:
    """With the one other value, if the claim has opened a conflict of two."""
    if verdict.operation != Operation.FLAG or not verdict.fact or not verdict.fact.conflict_id:
        return []
    here = tx.connection, tx.space_id
    heads = [fact.head for fact in facts.in_conflicts(*here, [verdict.fact.conflict_id], facts.NOW)]
    others = claims.by_revisions(*here, set(heads) - {verdict.fact.head} if len(heads) == 2 else ())
    return [(other, claim) if other.valid_from <= claim.valid_from else (claim, other) for other in others.values()]


def _endings(tx: Transaction, claim: Claim, verdict: Verdict) -> list[tuple[Claim, Claim]]:
    """The facts that a claim has ended, and the claims from talk that end it because it has arrived late."""
    own, ended = verdict.fact, list(verdict.ended)
    if own and verdict.operation == Operation.DELETE and not ended:
        ended.append(own)
    heads = claims.by_revisions(tx.connection, tx.space_id, [fact.head for fact in ended])
    found = [(head, claim) for head in heads.values()]
    if own and own not in ended and claim.stance == Stance.HOLDS:
        found += [(claim, later) for later in _successors(tx, claim, own)]
    return found


def _successors(tx: Transaction, claim: Claim, own: Fact) -> list[Claim]:
    """None if a caller's claim ends it there anyway. One that a person has edited or decided on needs no judge."""
    if own.valid_to is None or own.valid_to == claim.valid_to:
        return []
    around = claims.starting_at(tx.connection, tx.space_id, *tx.vocabulary.keys_around(claim), own.valid_to)
    named = in_force(changes.naming(tx.connection, tx.space_id, [each.revision for each in around]))
    withdrawn = {key for change in named for key in change.body.get("withdraws", ())}
    cutting = [each for each in around if each.revision not in withdrawn and each.implied_cardinality != DOUBTED]
    is_vouched = any(change.body.keys() & {"pins", "coexist", "turns"} for change in named)
    return [] if is_vouched or not all(each.extracted for each in cutting) else cutting


def _doubt(tx: Transaction, revision: int) -> None:
    """Puts the same claim in its place, as one that ends nothing."""
    here = tx.connection, tx.space_id
    for old in claims.by_revisions(*here, [revision]).values():
        if not old.is_erased and not any(
            revision in c.body.get("withdraws", ()) for c in changes.naming(*here, [revision])
        ):
            new = condensing.restated(old, revision, replace(old, implied_cardinality=DOUBTED), *tx.writer.next)
            tx.record_pending(Prepared(new, list(episodes.by_revisions(*here, new.sources).values()), worded=True))
            body = Body(restates=[[revision, new.revision]], withdraws=[revision], about=[revision, new.revision])
            tx.change(Action.CLAIM_DOUBTED, "", body, _REASON)
