"""Carrying out an erasure, and reporting it."""

from collections import defaultdict
from collections.abc import Collection
from typing import TypedDict

from sqlalchemy import Connection

from everwhen.errors import FailedPreconditionError, Reason
from everwhen.ingest import block_writing, reimports
from everwhen.ingest.book import Book
from everwhen.ingest.erasure_scope import Scope, scope_of
from everwhen.memory import erasure
from everwhen.memory import retention as retention_rules
from everwhen.memory.changes import Body, ErasureBody
from everwhen.memory.facts import Effects, Fact, Support
from everwhen.memory.instants import Instant
from everwhen.memory.journal import Action
from everwhen.memory.retention import protected_from
from everwhen.rpc import messages
from everwhen.store import (
    backlog,
    changes,
    claims,
    erasing,
    facts,
    journal,
    limits,
    receipts,
    retention,
    runs,
    spaces,
    summaries,
)
from everwhen.store.backlog import Lane, Task
from everwhen.store.spaces import Space
from everwhen.v1 import audit_pb2

_ITEMS_REPORTED = 1000


class Report(TypedDict):
    """Stored as the request's reply, and so without text."""

    episodes: int
    facts: int
    claims: int
    summaries: int
    blocks: int
    receipts: int
    ids: list[str]
    revision: int


def is_retained(connection: Connection, space: Space, scope: Scope, now: Instant) -> bool:
    """Whether the minimum retention period protects any of it, the history of a fact citing it, or a receipt."""
    since = protected_from(changes.policy_of(connection, space.id) or retention_rules.DEFAULT, now)
    if since is None:
        return False
    stated = {*scope.claims, *(citation.claim for citation in claims.citing(connection, space.id, scope.episodes))}
    moments = [
        journal.stamp_of(
            connection,
            space.id,
            max([*scope.episodes, *stated, *scope.blocks, *scope.changes, *scope.blanked], default=0),
        ),
        *retention.facts_of(connection, space.id, stated, now)[1].values(),
        receipts.latest_of(connection, space.tenant, scope.receipts),
    ]
    return max(moments) > since


def permitted_scope(connection: Connection, space: Space, request: audit_pb2.EraseRequest, now: Instant) -> Scope:
    if space.hold:
        raise FailedPreconditionError("the space is under a legal hold, which refuses erasure", Reason.LEGAL_HOLD)
    scope = scope_of(connection, space, request)
    if receipts.any_held(connection, space.full_name, scope.receipts):
        message = "it would change the receipt of a search that included a space under a legal hold"
        raise FailedPreconditionError(message, Reason.LEGAL_HOLD)
    if is_retained(connection, space, scope, now):
        message = "it would take an item, history or receipt that is within the policy's minimum retention period"
        raise FailedPreconditionError(message, Reason.MINIMUM_RETENTION)
    return scope


def previews(scope: Scope) -> dict[str, str]:
    """The start of each item's text, by id."""
    found = {claim.fact_id: claim.text[:200] for claim in scope.facts}
    found |= {version.id: version.preview for _, version in sorted(scope.episodes.items())}
    return found | {summary.id: summary.text[:200] for summary in scope.summaries.values()}


def report_of(scope: Scope, revision: int) -> Report:
    return Report(
        episodes=len({version.id for version in scope.episodes.values()}),
        facts=len(scope.facts),
        claims=sum(not claim.is_erased for claim in scope.claims.values()),
        summaries=len({summary.id for summary in scope.summaries.values()}),
        blocks=len(scope.blocks),
        receipts=len(scope.receipts),
        ids=list(previews(scope))[:_ITEMS_REPORTED],
        revision=revision,
    )


def response_of(report: Report, texts: dict[str, str]) -> audit_pb2.EraseResponse:
    return audit_pb2.EraseResponse(
        episode_count=report["episodes"],
        fact_count=report["facts"],
        claim_count=report["claims"],
        summary_count=report["summaries"],
        block_version_count=report["blocks"],
        receipt_count=report["receipts"],
        items=[
            audit_pb2.ErasedItem(id=item, kind=messages.kind_of(item), text=texts.get(item, ""))
            for item in report["ids"]
        ],
        revision=report["revision"],
    )


def erase(book: Book, scope: Scope, reason: str) -> Report:
    if not scope:
        return report_of(scope, 0)
    connection, space = book.connection, book.writer.space
    regions = [] if scope.everything else book.regions_of(scope.claims.values())
    gone = {*scope.episodes, *scope.claims, *scope.summaries, *scope.blocks, *scope.changes}
    markers, ends = [], []
    for region in regions:
        state = facts.state_of(connection, space.id, region)
        book.note_links(state)
        left = erasure.markers(state, scope.claims, book.vocabulary)
        markers += left
        ends += erasure.lost_ends(state, scope.claims, left, book.vocabulary)
        gone |= {claim.revision for claim in state.claims.values() if claim.is_erased}
    heritage = _Heritage(book, scope)

    book.writer.stored_bytes -= limits.bytes_of_items(connection, space.id, gone)
    reimports.bar(connection, space, scope.episodes, scope.blocks.values())
    erasing.delete_items(connection, space.id, gone)
    erasing.blank_reasons(connection, space.id, scope.blanked)
    for marker in markers:
        claims.add(connection, space.id, marker)
    heritage.pass_on()
    heritage.refile(scope.subjects)
    erasing.bar_sources(connection, space, {version.source_id for version in scope.episodes.values()} - {""})
    erasing.forget_requests(connection, space.id)
    runs.forget_names(connection, space.id)
    receipts.redact(connection, space, scope.receipts, scope.unlabelled)
    if scope.everything:
        receipts.remove(connection, space.full_name)

    body = ErasureBody(
        erased=erasure.as_ranges(gone),
        blanked=erasure.as_ranges(scope.blanked),
        rewritten=heritage.digests(),
        markers=[(marker.revision, marker.digest().hex()) for marker in markers],
        heirs=sorted({fact.head for fact in heritage.versions}),
        everything=scope.everything,
    )
    change = book.change(Action.ERASED, "", Body(erasure=body, ends=ends), reason, regions=regions)
    for block in scope.cleaned:
        block_writing.store(book, block, "Lines were erased.")
    if scope.episodes or scope.claims:
        left_over = ((s, source) for s in scope.summaries.values() for source in s.sources if source not in gone)
        topics = {(s.scope, s.about): source for s, source in left_over if s.about not in scope.subjects}
        summaries.enqueue(connection, space, topics, change.recorded_at)
    report = report_of(scope, change.revision)
    remaining = spaces.by_ids(connection, [space.id])[0].episode_count - report["episodes"]
    spaces.change(connection, space.id, erased_revision=change.revision, episode_count=remaining)
    backlog.add(connection, space.id, Task.SCRUB, Lane.BULK, [(change.revision, change.recorded_at)])
    return report


class _Heritage:
    """The past of the facts that lose their first claim and keep another. Read before the erasure, stored after."""

    def __init__(self, book: Book, scope: Scope) -> None:
        self._book = book
        self.versions: list[Fact] = []
        self._supports: list[Support] = []
        self._ids: dict[int, str] = {}
        self._stamps: set[Instant] = set()
        if scope.everything:
            return
        here = book.connection, book.space_id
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
        facts.add(self._book.connection, self._book.space_id, self.versions, self._supports)
        for heir, fact_id in self._ids.items():
            erasing.pass_on_id(self._book.connection, self._book.space_id, heir, fact_id)

    def refile(self, subjects: Collection[str]) -> None:
        """Past facts of another entity may stand under an erased name, from a merge that was later split."""
        here = self._book.connection, self._book.space_id
        versions = facts.under_subjects(*here, subjects)
        heads = claims.by_revisions(*here, {fact.head for fact in versions})
        for fact in versions:
            erasing.refile(*here, fact, heads[fact.head].subject_key)
            self._stamps.add(fact.recorded_from)

    def digests(self) -> list[tuple[Instant, str]]:
        """Of what is left at each stamp that the erasure rewrote, so that it can still be verified."""
        here = self._book.connection, self._book.space_id
        left = facts.effects_at(*here, self._stamps)
        heads = claims.by_revisions(*here, {fact.head for effects in left.values() for fact in effects.opened})
        return [(stamp, left.get(stamp, Effects()).digest(heads).hex()) for stamp in sorted(self._stamps)]
