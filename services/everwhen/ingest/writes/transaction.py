"""Keeps a space's facts in step with its claims and changes, within one write transaction.

Each operation stores its row, derives the slots that it touches again, and journals the row with its effects.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import Connection

from everwhen.ingest.facts.regions import Regions
from everwhen.memory import contradiction, increments, verdicts
from everwhen.memory.changes import Body, Change, has_turns, named_claims, new_change, open_doubts, withdrawn_claims
from everwhen.memory.claims import Claim, Draft, Stance, new_claim, on_the_journals_clock
from everwhen.memory.contradiction import Contradiction, Worded
from everwhen.memory.disputes import ConflictReason
from everwhen.memory.edits import pinned_claims
from everwhen.memory.episodes import Episode
from everwhen.memory.facts import Effects, Region, State, as_meant, derive, effects_of, shaken_claims
from everwhen.memory.instants import Instant
from everwhen.memory.journal import Action
from everwhen.memory.verdicts import WHY_FLAGGED, Operation, Verdict
from everwhen.memory.vocabulary import Vocabulary
from everwhen.store import (
    changes,
    claims,
    disputed,
    episodes,
    facts,
    follow_ups,
    item_status,
    neighbours,
    spaces,
    summaries,
)
from everwhen.store.changes import Topic
from everwhen.store.journal import JournalWriter
from everwhen.store.names import Registry
from everwhen.understanding.drafts import as_told
from everwhen.understanding.readings import ReadBefore
from everwhen.understanding.referents import comparable_among
from everwhen_client.errors import NotFoundError, Reason

_FEW_CLAIMS = 16


class NewText(NamedTuple):
    revision: int
    text: str
    occurred_at: Instant
    vector: bytes | None
    extract: bool = False
    link: bool = False
    """Whether it is a statement, which may follow up others."""


class Prepared(NamedTuple):
    """A claim that has the journal's next revision, with its sources. A `loose` one got its slot from a sentence."""

    claim: Claim
    sources: Sequence[Episode]
    worded: bool
    loose: bool = False


def find_sources(connection: Connection, space_id: int | None, given: Sequence[str], path: str) -> list[Episode]:
    """The latest version of each episode."""
    found = episodes.by_ids(connection, space_id, set(given)) if space_id else {}
    for number, source in enumerate(given):
        if source not in found:
            field = f"{path}sources[{number}]"
            raise NotFoundError(
                f"{field} is not an episode of this space", Reason.SOURCE_NOT_FOUND, {"field": field, "id": source}
            )
    return [found[source][-1] for source in given]


class Transaction:
    def __init__(self, writer: JournalWriter, readings: ReadBefore | None = None) -> None:
        self.writer = writer
        self.readings = readings or ReadBefore()
        """A write that records or compares claims gets these from `reading`."""
        self.connection = writer.connection
        self.space_id = writer.space.id
        self._has_edges = writer.space.has_edges
        self._may_have_conflicts = writer.space.has_conflicts
        self.texts: list[NewText] = []
        """The claims that were stored and need vectors."""
        self._linking: set[int] = set()
        """Claims of the regions derived so far that a change ties to a claim of another slot."""
        self._shaken: set[int] = set()
        """Claims that no summary may rest on any more."""
        self._names = Registry(self.connection, self.space_id, lambda: self.vocabulary.entities)
        self._citing: dict[tuple[int, bool], dict[object, set[int]]] = {}
        """The claims that cite an episode, all or the extracted ones, by what they say."""
        self.claims_read = 0
        """By the derivations that new claims have needed, as far as those read more than a few."""

    def close(self) -> None:
        """Draw the consequences that lie outside the slots which were derived, and store the journal's entries."""
        self.readings.require_complete()
        self._follow_links()
        if self._shaken:
            cited = claims.cited_by(self.connection, self.space_id, self._shaken)
            sources = self._shaken | {citation.episode for each in cited.values() for citation in each}
            self.withdraw_summaries(sources, "A fact that it rests on has changed.")
        if self._may_have_conflicts:
            disputed.mark(self.connection, self.space_id)
        self.writer.flush()

    def _follow_links(self) -> None:
        while linking := self._linking:
            self._linking = set()
            naming = changes.naming(self.connection, self.space_id, linking)
            for change in contradiction.unfounded(naming):
                body = Body(undoes=[change.revision], about=change.body["about"])
                self.change(Action.CHANGE_UNDONE, change.id, body, "The fact that had replaced it was withdrawn.")
                if onward := contradiction.handed_on(change, naming):
                    self.change(Action.FACT_REPLACED, change.target, onward, "")
            for doubt in open_doubts(naming):
                self._settle_if_moot(doubt)

    def withdraw_summaries(self, sources: Collection[int], reason: str) -> None:
        """The next night makes them anew."""
        citing = summaries.citing(self.connection, self.space_id, sources) if self.writer.space.has_summaries else []
        if stale := [summary for summary in citing if summary.recorded_to is None]:
            change = self.change(Action.SUMMARY_WITHDRAWN, "", Body(retires=[s.revision for s in stale]), reason)
            topics = {(summary.scope, summary.about): summary.revision for summary in stale}
            summaries.enqueue(self.connection, self.writer.space, topics, change.recorded_at)

    def _settle_if_moot(self, doubt: Change) -> None:
        conflict = doubt.body["doubt"]["conflict"]
        rivals = facts.in_conflicts(self.connection, self.space_id, [conflict], facts.NOW)
        if len(rivals) < 2 or any(fact.valid_to is not None for fact in rivals):
            body = Body(settles=[doubt.revision], about=doubt.body["about"])
            self.change(Action.CONFLICT_SETTLED, conflict, body, "A later change has settled it.")

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return changes.vocabulary_at(self.connection, self.space_id)

    @cached_property
    def regions(self) -> Regions:
        return Regions(self.connection, self.space_id, self.vocabulary)

    def entity_of(self, name: str) -> str:
        """The key of the entity that a name in this write means."""
        return self._names.key_for(name, self.writer.next[1])

    def state_of(self, region: Region) -> State:
        return as_meant(facts.state_of(self.connection, self.space_id, region), self.vocabulary)

    def state_around(self, claim: Claim, *, whole: bool = False) -> State:
        state = self.state_of(self.regions.around(claim, whole=whole))
        if state.region.value is not None and has_turns(state.changes):
            return self.state_of(self.regions.around(claim, whole=True))
        return state

    def prepare(self, draft: Draft, path: str) -> Prepared:
        """The claim that is to be stored next."""
        prepared = self._new_claim(draft, path)
        return (
            self._new_claim(draft, path)
            if not draft.extracted and self._withdraw_extracted(prepared.claim)
            else prepared
        )

    def increment(self, claim: Claim) -> tuple[State, State] | None:
        """What a new claim touches, before and after it, if its neighbours are enough to tell."""
        (slot := self.regions.slot_of(claim)).note(claim)
        if self.vocabulary.has_other_keys(claim):
            return None
        found = increments.with_claim(claim, *self.vocabulary.slot_of(claim), slot)
        return None if found and any(map(self.vocabulary.has_other_keys, found[0].claims.values())) else found

    def record(self, prepared: Prepared, increment: tuple[State, State] | None, *, compared: bool = True) -> Verdict:
        """Without an increment, the slot is derived again. A sentence that is not `compared` here is at night."""
        claim = prepared.claim
        self._store(prepared)
        if increment:
            before, after = increment
            effects = self._apply(before, after, claim.recorded_at)
            self._note_all_claims(effects)
        else:
            window = self.regions.window_around(claim)
            before = (
                as_meant(window, self.vocabulary)
                if window
                else self.state_around(claim, whole=self.regions.narrows(claim))
            )
            after, effects = self._derive(before, claim.recorded_at)
            self.claims_read += max(0, len(before.claims) - _FEW_CLAIMS)
        self.writer.append(Action.CLAIM_RECORDED, claim.id, claim.digest(), effects.digest(after.claims))
        verdict = verdicts.judge(after.claims[claim.revision], before, after)
        self.restore_if_archived(claim, after)
        if verdict.fact and prepared.loose:
            own = Worded(verdict.fact, claim)
            if compared and verdict.operation == Operation.ADD:
                verdict = self._decide(own, self._contradictions(own)) or verdict
            elif verdict.operation == Operation.FLAG and own.fact.head == claim.revision:
                rivals = [Worded(fact, after.claims[fact.head]) for fact in after.facts.values()]
                rivals = [each for each in rivals if each.fact.conflict_id == own.fact.conflict_id and each != own]
                near = self.comparable(claim, rivals) if len(rivals) == 1 else []
                verdict = self._decide(own, contradiction.outright(own, near, self.readings)) or verdict
            if compared and any(fact.conflict_reason == ConflictReason.WORDING for fact in verdict.ended):
                # It takes over the doubt of the fact that it has replaced.
                self._follow_links()
                if flagged := self._decide(own, self._contradictions(own)):
                    verdict = replace(flagged, ended=[*verdict.ended, *flagged.ended])
        return verdict

    def _contradictions(self, own: Worded) -> list[Contradiction]:
        near = [
            each for each in neighbours.near(self.connection, self.space_id, own.head) if each.fact.valid_to is None
        ]
        return contradiction.contradictions(own, self.comparable(own.head, near), self.readings)

    def comparable(self, claim: Claim, others: Sequence[Worded]) -> list[Worded]:
        """Those whose wording may be compared with the claim's."""
        stated = [claim, *(other.head for other in others)] if others else []
        return comparable_among(others, neighbours.said(self.connection, self.space_id, stated), self.readings)

    def restore_if_archived(self, claim: Claim, after: State) -> None:
        if again := item_status.claimed_again(self.connection, self.space_id, claim, after):
            self.change(Action.ITEMS_RESTORED, again.id, Body(restores=[again.head]), "It was claimed again.")

    def _decide(self, own: Worded, found: Sequence[Contradiction]) -> Verdict | None:
        if not found:
            return None
        change = self.weigh(found[0], own.head)
        now = facts.believed(self.connection, self.space_id, change.body["about"], facts.NOW)
        fact = now.pop(own.fact.head)
        if fact.conflict_id:
            return Verdict(Operation.FLAG, WHY_FLAGGED[ConflictReason.WORDING], fact)
        if fact.valid_to is None:
            return Verdict(Operation.UPDATE, "It says that another fact no longer holds.", fact, list(now.values()))
        return Verdict(Operation.ADD, "The claim arrived late: a newer fact says that it no longer holds.", fact)

    def weigh(self, found: Contradiction, recorded: Claim | None = None) -> Change:
        """Let the newer fact replace the older, or open a conflict.

        What was extracted ends no protected value, and none but as it is `recorded`, when its reader answers for it.
        """
        newer = found.newer.head
        if newer.extracted and (newer is not recorded or self.vocabulary.slot_of(found.older.head)[1].protected):
            found = found._replace(clear=False)
        action = Action.FACT_REPLACED if found.clear else Action.CONFLICT_OPENED
        return self.change(action, found.older.fact.id, contradiction.body_of(found), "")

    def record_draft(self, draft: Draft) -> tuple[Claim, Verdict]:
        prepared = self.prepare(draft, "")
        return prepared.claim, self.record(prepared, self.increment(prepared.claim))

    def repeats(self, claim: Claim) -> bool:
        return bool(self._said_already(claim, extracted=False))

    def _said_already(self, claim: Claim, *, extracted: bool) -> set[int]:
        """The claims that cite one of the same episodes, and say the same; with `extracted`, those of no caller."""
        for key in ((source, extracted) for source in claim.sources if (source, extracted) not in self._citing):
            self._citing[key] = defaultdict(set)
            for other in claims.from_episode(self.connection, self.space_id, key[0], extracted=extracted):
                self._citing[key][self.vocabulary.place_of(other)].add(other.revision)
        place = self.vocabulary.place_of(claim)
        return {other for source in claim.sources for other in self._citing[source, extracted][place]}

    def _withdraw_extracted(self, claim: Claim) -> bool:
        """A caller knows better than extraction from when an episode's statement holds."""
        doubled = self._said_already(claim, extracted=True) if claim.stance == Stance.HOLDS else set()
        naming = changes.naming(self.connection, self.space_id, doubled)
        if doubled := doubled - withdrawn_claims(naming) - pinned_claims(naming):
            reason = "A caller has recorded this from the same episode."
            self.change(Action.CHANGE_UNDONE, "", Body(withdraws=sorted(doubled)), reason)
        return bool(doubled)

    def read(self, draft: Draft) -> Claim:
        """The claim that a draft would make. Nothing is stored."""
        return self._new_claim(draft, "", entity_of=lambda name: self._names.key_for(name, None)).claim

    def record_correction(self, draft: Draft, corrects: int) -> Claim:
        self.record_pending(prepared := self._new_claim(draft, "", corrects))
        return prepared.claim

    def record_pending(self, prepared: Prepared) -> None:
        """Store a claim that takes effect with the change that follows it."""
        self._store(prepared)
        self.writer.append(Action.CLAIM_RECORDED, prepared.claim.id, prepared.claim.digest())

    def _new_claim(
        self, draft: Draft, path: str, corrects: int | None = None, entity_of: Callable[[str], str] | None = None
    ) -> Prepared:
        sources = find_sources(self.connection, self.space_id, draft.sources, path)
        revision, stamp = self.writer.next
        draft = draft if corrects else on_the_journals_clock(draft, self.writer.now, stamp)
        read = as_told(draft, sources[0] if sources else None, stamp, self.readings)
        cited = [source.revision for source in sources]
        claim = new_claim(read, cited, revision, stamp, path, entity_of or self.entity_of, corrects)
        claim = replace(claim, horizon=increments.own_horizon(claim))
        return Prepared(claim, sources, worded=bool(draft.text), loose=draft.is_sentence)

    def _store(self, prepared: Prepared) -> None:
        claim = prepared.claim
        claims.add(self.connection, self.space_id, claim, prepared.sources)
        for key in ((source, only) for source in claim.sources for only in {False, claim.extracted}):
            if key in self._citing:
                self._citing[key][self.vocabulary.place_of(claim)].add(claim.revision)
        self.writer.count_text(claim.text)
        if prepared.worded and claim.stance == Stance.HOLDS:
            neighbours.add(self.connection, self.space_id, claim)
        if claim.value_type and not self._has_edges:
            spaces.change(self.connection, self.space_id, has_edges=True)
            self._has_edges = True
        if claim.stance == Stance.HOLDS:
            self.texts.append(NewText(claim.revision, claim.text, claim.valid_from, None, link=not claim.extracted))

    def change(
        self,
        action: Action,
        target: str,
        body: Body,
        reason: str,
        *,
        concerning: Body | None = None,
        regions: Collection[Region] = (),
        reopened: str | None = None,
    ) -> Change:
        """Store a change, and derive the slots of the claims that it names, and those that its rule or merge concerns.

        `concerning` is the body of the change that this one undoes.
        """
        change = new_change(action, target, body, reason, *self.writer.next)
        stamp = change.recorded_at
        touched = [
            *regions,
            *self.regions.of_claims(claims.by_revisions(self.connection, self.space_id, named_claims(body)).values()),
        ]
        concerning, earlier = concerning or body, self.vocabulary
        changes.add(self.connection, self.space_id, change, topic := changes.topic_of(concerning))
        item_status.apply(self.connection, self.space_id, body, stamp)
        follow_ups.apply(self.connection, self.space_id, change)
        summaries.retire(self.connection, self.space_id, body.get("retires", ()), stamp)
        if topic == Topic.RULE:
            del self.vocabulary
            vars(self).pop("regions", None)
            self._citing.clear()
        if rule := concerning.get("rule"):
            touched = self.regions.under_rule(rule["key"], earlier, touched)
        if pair := concerning.get("entities"):
            touched = self.regions.under_merge(pair["keys"], earlier)
        self._journal(change, touched, reopened)
        self.withdraw_summaries(body.get("archives", ()), "An item that it cites was archived.")
        return change

    def derive(self, parts: Iterable[Region | State], reason: str, seen: Callable[[State], object] = id) -> None:
        """Let claims that were stored or refiled take effect. `seen` gets each part as it is afterwards."""
        change = new_change(Action.FACTS_DERIVED, "", Body(derives=True), reason, *self.writer.next)
        changes.add(self.connection, self.space_id, change, Topic.NONE)
        self._journal(change, parts, None, seen)

    def _journal(
        self,
        change: Change,
        parts: Iterable[Region | State],
        reopened: str | None,
        seen: Callable[[State], object] = id,
    ) -> None:
        effects, heads = Effects(), {}
        for part in parts:
            before = part if isinstance(part, State) else facts.state_of(self.connection, self.space_id, part)
            after, own = self._derive(before, change.recorded_at, reopened)
            effects.extend(own)
            heads.update({fact.head: after.claims[fact.head] for fact in own.opened})
            seen(after)
        self.writer.append(Action(change.action), change.id, change.digest(), effects.digest(heads))

    def _derive(self, before: State, stamp: Instant, reopened: str | None = None) -> tuple[State, Effects]:
        after = derive(before, self.vocabulary, stamp, reopened)
        self.store_horizons(after)
        return after, self._apply(before, after, stamp)

    def store_horizons(self, state: State) -> None:
        moved = {key: at for key, at in increments.horizons(state).items() if at != state.claims[key].horizon}
        claims.set_horizons(self.connection, self.space_id, moved)

    def _apply(self, before: State, after: State, stamp: Instant) -> Effects:
        effects = effects_of(before, after, stamp)
        facts.apply(self.connection, self.space_id, effects, stamp)
        self._may_have_conflicts |= any(fact.conflict_id for fact in effects.opened)
        self.note_links(before)
        if self.writer.space.has_summaries:
            self._shaken |= shaken_claims(after, effects)
        return effects

    def _note_all_claims(self, effects: Effects) -> None:
        """An increment knows only some claims of the facts that it has shaken."""
        shaken = [fact.head for fact in effects.opened if fact.head in self._shaken and fact.head in effects.closed]
        supports = facts.supports_by_heads(self.connection, self.space_id, shaken)
        self._shaken |= {support.claim for support in supports if support.recorded_to is None}

    def note_links(self, state: State) -> None:
        for change in state.changes:
            if change.body.keys() & {"doubt", "because"}:
                self._linking.update(change.body["about"])
