"""Carrying out an erasure."""

from collections import defaultdict
from collections.abc import Collection

from everwhen.ingest.blocks import block_writing
from everwhen.ingest.episodes import reimports
from everwhen.ingest.writes.transaction import Transaction
from everwhen.memory import erasure
from everwhen.memory.blocks import label_of
from everwhen.memory.changes import Body, ErasureBody
from everwhen.memory.facts import Effects, Fact, Support
from everwhen.memory.instants import Instant
from everwhen.memory.journal import Action
from everwhen.store import (
    backlog,
    claims,
    erasing,
    facts,
    follow_ups,
    item_status,
    limits,
    lookup,
    receipts,
    replies,
    runs,
    spaces,
    summaries,
)
from everwhen.store.backlog import Lane, Task
from everwhen.store.erasure.scope import Scope


def erase(tx: Transaction, scope: Scope, reason: str) -> int:
    """Returns the revision that records it, or 0 if there was nothing to erase."""
    if not scope:
        return 0
    connection, space = tx.connection, tx.writer.space
    regions = [] if scope.everything else tx.regions.of_claims(scope.claims.values())
    gone = scope.gone | scope.changes
    markers, ends = [], []
    for region in regions:
        state = tx.state_of(region)
        tx.note_links(state)
        left = erasure.markers(state, scope.claims, tx.vocabulary)
        markers += left
        ends += erasure.lost_ends(state, scope.claims, left, tx.vocabulary)
        gone |= {claim.revision for claim in state.claims.values() if claim.is_erased}
    links = follow_ups.touching(connection, space.id, scope.gone)
    gone |= {link.revision for link in links}
    heirs = _Heirs(tx, scope)

    trimmed = [each.versions[-1].revision for each in scope.trimmed.values()]
    archived = item_status.archived(connection, space.id, trimmed)
    redacted = list(scope.redacted.values())
    tx.writer.stored_bytes -= limits.bytes_of_items(connection, space.id, gone | scope.redacted.keys())
    tx.writer.count_text("".join(block.text for block in redacted))
    reimports.bar(connection, space, scope.episodes, [*scope.blocks.values(), *redacted])
    erasing.redact_blocks(connection, space.id, redacted)
    erasing.delete_items(connection, space.id, gone)
    erasing.blank_reasons(connection, space.id, scope.blanked)
    for marker in markers:
        claims.add(connection, space.id, marker)
    heirs.pass_on()
    heirs.refile(scope.subjects)
    erasing.bar_sources(connection, space, {version.source_id for version in scope.episodes.values()} - {""})
    erasing.forget_requests(connection, space.id)
    replies.hide(connection, space.id, scope.request_ids)
    runs.clear_text(connection, scope.reported)
    receipts.redact(connection, space, scope.receipts, scope.unlabelled)
    if scope.everything:
        receipts.remove(connection, space.full_name)

    body = ErasureBody(
        erased=erasure.as_ranges(gone),
        blanked=erasure.as_ranges(scope.blanked),
        rewritten=heirs.digests(),
        markers=[(marker.revision, marker.digest().hex()) for marker in markers],
        redacted=[(block.revision, block.digest().hex()) for block in redacted],
        heirs=sorted({fact.head for fact in heirs.versions}),
        everything=scope.everything,
    )
    change = tx.change(Action.ERASED, "", Body(erasure=body, ends=ends), reason, regions=regions)
    if scope.policy is not None:
        tx.change(Action.POLICY_SET, "", Body(policy=scope.policy), "An erasure took some of its rules.")
    for latest, text in ((each.versions[-1], each.text) for each in scope.trimmed.values()):
        rest = block_writing.add_paged_out(tx, label_of(latest), text, latest)
        block_writing.keep_archived(tx, rest, archived.get(latest.revision))
    if scope.episodes or scope.claims:
        unnamed = scope.subjects | scope.topics
        left_over = ((s, source) for s in scope.summaries.values() for source in s.sources if source not in gone)
        topics = {(s.scope, s.about): source for s, source in left_over if s.about not in unnamed}
        summaries.enqueue(connection, space, topics, change.recorded_at)
    erased_count = len({each.id for each in scope.episodes.values()})
    remaining = spaces.by_ids(connection, [space.id])[0].episode_count - erased_count
    spaces.change(connection, space.id, erased_revision=change.revision, episode_count=remaining)
    # What followed an erased statement may follow the one before it too.
    unlinked = lookup.statements(connection, space.id, {end for link in links for end in (link.older, link.newer)})
    backlog.add_missing(connection, space.id, Task.RELINK, Lane.BULK, [(key, change.recorded_at) for key in unlinked])
    backlog.add(connection, space.id, Task.SCRUB, Lane.BULK, [(change.revision, change.recorded_at)])
    return change.revision


class _Heirs:
    """The past of the facts that lose their first claim and keep another. Read before the erasure, stored after."""

    def __init__(self, tx: Transaction, scope: Scope) -> None:
        self._here = here = tx.connection, tx.space_id
        self.versions: list[Fact] = []
        self._supports: list[Support] = []
        self._ids: dict[int, str] = {}
        self._stamps: set[Instant] = set()
        if scope.everything:
            return
        versions, led = facts.versions(*here, scope.claims), facts.supports_by_heads(*here, scope.claims)
        by_head: dict[int, list[Fact]] = defaultdict(list)
        for fact in versions:
            by_head[fact.head].append(fact)
        survivors: dict[int, list[Support]] = defaultdict(list)
        for support in led:
            if support.claim not in scope.claims:
                survivors[support.head].append(support)
        stated = claims.by_revisions(*here, {support.claim for each in survivors.values() for support in each})
        for head, supports in survivors.items():
            inherited, passed_on = erasure.inherited(by_head[head], supports, stated)
            self.versions += inherited
            self._supports += passed_on
            self._ids |= {fact.head: fact.id for fact in inherited if fact.recorded_to is None}
        rows: list[Fact | Support] = [*versions, *led, *facts.supports_by_claims(*here, scope.claims)]
        self._stamps = {stamp for row in rows for stamp in (row.recorded_from, row.recorded_to) if stamp}

    def pass_on(self) -> None:
        facts.add(*self._here, self.versions, self._supports)
        for heir, fact_id in self._ids.items():
            erasing.pass_on_id(*self._here, heir, fact_id)

    def refile(self, subjects: Collection[str]) -> None:
        """Past facts of another entity may stand under an erased name, from a merge that was later split."""
        versions = facts.under_subjects(*self._here, subjects)
        heads = claims.by_revisions(*self._here, {fact.head for fact in versions})
        for fact in versions:
            erasing.refile(*self._here, fact, heads[fact.head].filing_at(fact.recorded_from).subject_key)
            self._stamps.add(fact.recorded_from)

    def digests(self) -> list[tuple[Instant, str]]:
        """Of what is left at each stamp that the erasure rewrote, so that it can still be verified."""
        left = facts.effects_at(*self._here, self._stamps)
        heads = claims.by_revisions(*self._here, {fact.head for effects in left.values() for fact in effects.opened})
        return [(stamp, left.get(stamp, Effects()).digest(heads).hex()) for stamp in sorted(self._stamps)]
