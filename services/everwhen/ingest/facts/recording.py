"""Records a batch of claims, in as many transactions as it takes to keep other spaces from waiting."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from everwhen.ingest.facts.fact_replies import Reply, reply_of
from everwhen.ingest.writes.transaction import Prepared, Transaction, find_sources
from everwhen.memory import verdicts
from everwhen.memory.claims import Claim, Draft
from everwhen.memory.facts import Region, State
from everwhen.memory.verdicts import Operation, Verdict

_COMPARED_AT_ONCE = 100
# Once so many stored claims have been read for those that need their whole slot, the rest are derived together.
_CLAIMS_READ_APART = 10_000
_REPEATED = Verdict(Operation.NOOP, "One of its sources has been cited for this before.", None)


@dataclass
class Batch:
    drafts: Sequence[Draft]
    once_per_source: bool
    seconds: float
    """After this long, a transaction takes no further claim."""
    claims_read: int = 0

    @property
    def is_compared(self) -> bool:
        """The sentences of a larger batch are compared at night."""
        return len(self.drafts) <= _COMPARED_AT_ONCE

    def record_next(self, tx: Transaction, done: int) -> list[Reply]:
        """Of one or more claims, from the first that is not done."""
        deadline = time.monotonic() + self.seconds
        for number, draft in enumerate(() if done else self.drafts):
            find_sources(tx.connection, tx.space_id, draft.sources, f"claims[{number}].")
        replies: dict[int, Reply] = {}
        waiting: dict[int, Claim] = {}
        for number in range(done, len(self.drafts)):
            if number > done and time.monotonic() > deadline:
                break
            draft, path = self.drafts[number], f"claims[{number}]."
            if self.once_per_source and tx.repeats(tx.read(draft)):
                replies[number] = reply_of(tx.writer, "", _REPEATED)
            elif verdict := self._record(tx, prepared := tx.prepare(draft, path), is_waiting=bool(waiting)):
                replies[number] = reply_of(tx.writer, prepared.claim.id, verdict)
            else:
                waiting[number] = prepared.claim
        # An attempt that is rolled back must not count.
        tx.readings.require_complete()
        self.claims_read += tx.claims_read
        replies |= _derive_together(tx, waiting)
        return [reply for _, reply in sorted(replies.items())]

    def _record(self, tx: Transaction, prepared: Prepared, *, is_waiting: bool) -> Verdict | None:
        """None if the claim is stored, and has yet to take effect."""
        increment = None if is_waiting else tx.increment(prepared.claim)
        if is_waiting or (increment is None and self.claims_read + tx.claims_read > _CLAIMS_READ_APART):
            tx.record_pending(prepared)
            return None
        return tx.record(prepared, increment, compared=self.is_compared)


def _derive_together(tx: Transaction, waiting: dict[int, Claim]) -> dict[int, Reply]:
    if not waiting:
        return {}
    slots: dict[object, list[Claim]] = defaultdict(list)
    for claim in waiting.values():
        tx.regions.slot_of(claim).note(claim)
        slots[tx.vocabulary.slot_of(claim)].append(claim)
    parts: list[Region | State] = []
    for own in slots.values():
        window = tx.regions.window_around(*own)
        parts += [window] if window else tx.regions.of_claims(own)
    states: list[State] = []
    tx.derive(parts, "", states.append)
    numbers = {claim.revision: number for number, claim in waiting.items()}
    judged: dict[int, Verdict] = {}
    for state in states:
        own = [claim for claim in state.claims.values() if claim.revision in numbers]
        judged |= {claim.revision: each for claim, each in zip(own, verdicts.judge_together(own, state), strict=True)}
        for claim in own:
            tx.restore_if_archived(claim, state)
    return {number: reply_of(tx.writer, claim.id, judged[claim.revision]) for number, claim in waiting.items()}
