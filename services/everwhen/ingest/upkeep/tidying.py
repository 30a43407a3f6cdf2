"""Makes a run's changes, and takes them back. Each is checked again under the space's lock, so a later write wins."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from everwhen.hosting.api import fields, messages
from everwhen.ingest.erasure import erasing
from everwhen.ingest.facts import editing
from everwhen.ingest.upkeep import suggesting, summarising
from everwhen.ingest.writes.transaction import Prepared, Transaction
from everwhen.memory import condensing, contradiction, ids, reporting, retention, usefulness
from everwhen.memory.changes import Body
from everwhen.memory.contradiction import Worded
from everwhen.memory.instants import Instant
from everwhen.memory.journal import Action
from everwhen.memory.reporting import Line
from everwhen.memory.summaries import Summary
from everwhen.store import changes, episodes, facts, item_status, journal, lookup, neighbours, summaries
from everwhen.store.disposal import Disposer
from everwhen_client.errors import FailedPreconditionError, NotFoundError
from everwhen_client.v1 import upkeep_pb2 as pb

_SUMMARY_BYTES = 16 * 1024


class RunWriter:
    def __init__(self, tx: Transaction, run_id: str, now: Instant) -> None:
        self._tx = tx
        self._here = tx.connection, tx.space_id
        self._run_id = run_id
        self._now = now

    def apply(self, request: pb.TidyRequest) -> list[Line]:
        decided_at = journal.stamp_of(*self._here, min(request.revision, self._tx.writer.revision))
        since = *self._here, decided_at + 1, facts.NOW
        moved = facts.heads_changed(*since) | facts.heads_resupported(*since)
        condense, weigh = (
            [(pair.item, pair.other) for pair in pairs if not moved & {pair.item, pair.other}]
            for pairs in (request.condense, request.weigh)
        )
        return [
            *(line for pair in condense for line in self._condense(*pair)),
            *(line for pair in weigh for line in self._weigh(*pair)),
            *self._rate(request.ratings),
            *self._retain(request.retain),
            *(line for summary in request.summaries for line in self._summarise(summary)),
            *(line for each in request.suggestions for line in suggesting.store(self._tx, each)),
        ]

    def _pair(self, first: int, second: int) -> list[Worded]:
        """Empty unless both are believed, and their wordings may be compared."""
        pair = neighbours.worded(*self._here, [first, second])
        return pair if pair and self._tx.comparable(pair[0].head, pair[1:]) else []

    def _condense(self, absorbed: int, survivor: int) -> Iterator[Line]:
        tx, pair = self._tx, self._pair(absorbed, survivor)
        if not pair or not condensing.can_be_absorbed(state := tx.state_around(pair[0].head), pair[0].fact):
            return
        restates = []
        for old in state.claims_of(pair[0].fact):
            new = condensing.restated(state.stored.get(old.revision, old), absorbed, pair[1].head, *tx.writer.next)
            sources = list(episodes.by_revisions(*self._here, new.sources).values())
            tx.record_pending(Prepared(new, sources, worded=True))
            restates.append([old.revision, new.revision])
        about = sorted({survivor, *(claim for each in restates for claim in each)})
        body = Body(restates=restates, withdraws=[old for old, _ in restates], about=about)
        if item_status.archived(*self._here, [absorbed, survivor]).keys() == {survivor}:
            body["restores"] = [survivor]
        change = tx.change(Action.FACTS_CONDENSED, self._run_id, body, reporting.SAME_WORDING)
        yield reporting.condensed(pair[0], pair[1], change.id)

    def _weigh(self, older: int, newer: int) -> Iterator[Line]:
        pair = self._pair(older, newer)
        for found in contradiction.contradictions(pair[0], pair[1:], self._tx.readings) if pair else ():
            change = self._tx.weigh(found)
            yield reporting.weighed(found._replace(clear="because" in change.body), change.id)

    def _rate(self, ratings: Mapping[int, int]) -> Iterator[Line]:
        items, before = lookup.items(*self._here, ratings), item_status.ratings_of(*self._here, ratings)
        new = [[key, ratings[key], before.get(key, 0)] for key in sorted(items) if ratings[key] != before.get(key, 0)]
        if new:
            change = self._tx.change(Action.ITEMS_RATED, self._run_id, Body(ratings=new), "Rated by its use.")
            counts = item_status.use_of(*self._here, items)
            for key, rating, _ in new:
                why = usefulness.reason(counts[key], rating)
                yield Line("rated", why, key, lookup.id_of(items[key]), change_id=change.id)

    def _retain(self, revisions: Sequence[int]) -> Iterator[Line]:
        """Under the policy of this moment, which need not be the one that the run read."""
        tx, space = self._tx, self._tx.writer.space
        if not revisions or space.hold:
            return
        policy = changes.policy_of(*self._here) or retention.DEFAULT
        disposal = Disposer(tx.connection, space, policy, self._now).of(revisions)
        if disposal.archived:
            body = Body(archives=[item.revision for item, _ in disposal.archived])
            change = tx.change(Action.ITEMS_ARCHIVED, self._run_id, body, "The retention policy.")
            yield from (reporting.retained(*each, change.id) for each in disposal.archived)
        if disposal.erased:
            revision = erasing.erase(tx, disposal.scope, f"The retention policy, in {self._run_id}.")
            yield from disposal.erasure_lines(changes.by_revisions(*self._here, [revision])[revision].id)

    def _summarise(self, given: pb.NewSummary) -> Iterator[Line]:
        scope, sources = fields.choice(given.scope, "summaries.scope", messages.SCOPES), sorted(set(given.sources))
        old = summaries.of_topic(*self._here, scope, given.about)
        if not given.text and not sources:
            if old:
                summarising.retire(self._tx, old, given.reason)
                yield Line("withdrawn", given.reason, old.revision, old.id)
            return
        text = fields.required_text(given.text, "summaries.text", _SUMMARY_BYTES)
        occurred_at = summarising.latest_if_sound(self._tx, sources)
        if occurred_at is None or (old and (old.text, old.sources) == (text, sources)):
            return
        if old:
            summarising.retire(self._tx, old, "A newer summary has taken its place.")
        draft = Summary(
            0, ids.new_id(ids.Prefix.SUMMARY), scope, given.about, text, given.model, sources, occurred_at, 0, None, b""
        )
        new = summarising.store(self._tx, draft)
        yield Line("summarised", given.reason, new.revision, new.id, old.revision if old else 0)


def undo(tx: Transaction, lines: Sequence[Line], reason: str) -> tuple[int, int]:
    """How many of the lines were taken back, and how many had to stay."""
    undone = kept = 0
    for change_id, group in groupby(lines, key=lambda line: line.change_id):
        own = [line for line in group if line.operation != reporting.MERGE_PROPOSED]
        done = (
            len(own) * _undo_change(tx, change_id, reason)
            if change_id
            else sum(_undo_summary(tx, each, reason) for each in own)
        )
        undone, kept = undone + done, kept + len(own) - done
    return undone, kept


def _undo_change(tx: Transaction, change_id: str, reason: str) -> bool:
    if any("undoes" in each.body for each in changes.aimed_at(tx.connection, tx.space_id, change_id)):
        return True
    try:
        editing.undo(tx, change_id, reason)
    except (FailedPreconditionError, NotFoundError):
        # It is an erasure, or has been edited or erased since. Nothing is written before these refusals.
        return False
    return True


def _undo_summary(tx: Transaction, line: Line, reason: str) -> bool:
    """The summary that it replaced or withdrew comes back, if that is still sound."""
    found = summaries.by_revisions(tx.connection, tx.space_id, [line.item, line.other])
    if (new := found.get(line.item)) is None:
        return True
    current = summaries.of_topic(tx.connection, tx.space_id, new.scope, new.about)
    if line.operation == "withdrawn":
        if current is None and summarising.latest_if_sound(tx, new.sources) is not None:
            summarising.store(tx, new)
    elif current and current.id == new.id:
        summarising.retire(tx, current, reason or "Its run was undone.")
        if (old := found.get(line.other)) and summarising.latest_if_sound(tx, old.sources) is not None:
            summarising.store(tx, old)
    return True
