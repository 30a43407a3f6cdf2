"""Verifying a space's journal, comparing two moments, and erasing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from everwhen_client import plans, wire
from everwhen_client.errors import invalid
from everwhen_client.facts import Fact
from everwhen_client.plans import Plan, call
from everwhen_client.search import Kind
from everwhen_client.v1 import audit_pb2 as pb
from everwhen_client.values import FrozenDict, Results, StrEnum


@dataclass(frozen=True)
class JournalProblem:
    revision: int
    message: str


@dataclass(frozen=True)
class Verification:
    """Keep `head` somewhere else: a later check against it shows a journal that was rewritten or shortened."""

    ok: bool
    revision: int
    head: str
    problems: Sequence[JournalProblem]


@dataclass(frozen=True)
class FactDifference:
    """`before` is None for a fact that was not believed yet, and `after` for one that was no longer."""

    before: Fact | None
    after: Fact | None


@dataclass(frozen=True, eq=False)
class Diff(Results[FactDifference]):
    """The facts that differ, and how many journal entries of each operation lie between the moments."""

    operations: Mapping[str, int]


@dataclass(frozen=True)
class ErasedItem:
    """`text` is the start of the item's. It and the `reason` why the item goes are given in a dry run only."""

    id: str
    kind: Kind
    text: str | None
    reason: str | None = None


class ErasureEntryKind(StrEnum):
    EPISODE = "episode"
    FACT = "fact"
    SUMMARY = "summary"
    CLAIM = "claim"
    BLOCK = "block"
    LINE = "line"
    REASON = "reason"
    RECEIPT = "receipt"
    MERGE = "merge"
    RULE = "rule"


@dataclass(frozen=True)
class ErasureEntry:
    """Something that an erasure changes or leaves as doubtful. `erase` takes its id. `block` is a label."""

    id: str
    kind: ErasureEntryKind
    text: str
    reason: str
    block: str | None


@dataclass(frozen=True)
class ErasureReport:
    """What went, or would go. `doubtful_count` things stay that may be about the target.

    A dry run lists all `items`, the other `parts` that would change, and all that is `doubtful`. An erasure gives the
    first 1,000 `items`, and the first 2 MB of what is `doubtful`. Its repeat by request id only counts the latter.
    """

    dry_run: bool
    episode_count: int
    fact_count: int
    claim_count: int
    summary_count: int
    block_version_count: int
    receipt_count: int
    items: Sequence[ErasedItem]
    revision: int | None
    line_count: int = 0
    reason_count: int = 0
    doubtful_count: int = 0
    parts: Sequence[ErasureEntry] = ()
    doubtful: Sequence[ErasureEntry] = field(default=(), compare=False)
    etag: str | None = None


@dataclass(frozen=True)
class Erasure:
    """What the journal keeps of an erasure."""

    revision: int
    recorded_at: datetime
    actor: str
    reason: str


def verify(space: str, head: str | None = None) -> Plan[Verification]:
    """Check the journal's hash chain, and every stored row against it. `head` is one that an earlier check gave."""
    request = wire.build(pb.VerifyJournalRequest, space=space, head=head)
    pages = yield from plans.all_pages(request, pb.VerifyJournalResponse)
    problems = wire.read_all(JournalProblem, (found for page in pages for found in page.problems))
    return Verification(not problems, pages[-1].revision, pages[-1].head, problems)


def diff(space: str, known_from: datetime, known_to: datetime | None = None) -> Plan[Diff]:
    """What the memory believed differently at two moments. The later one is now by default."""
    request = wire.build(pb.DiffFactsRequest, space=space, known_from=known_from, known_to=known_to)
    pages = yield from plans.all_pages(request, pb.DiffFactsResponse)
    found = tuple(wire.read(FactDifference, message) for page in pages for message in page.differences)
    return Diff(found, wire.notices(pages[0].notices), FrozenDict(sorted(pages[0].operations.items())))


def erase(
    space: str,
    item_id: str | None = None,
    reason: str = "",
    *,
    conversation: str | None = None,
    subject: str | None = None,
    everything: bool = False,
    include: Sequence[str] = (),
    dry_run: bool = False,
    etag: str | None = None,
    request_id: str | None = None,
) -> Plan[ErasureReport]:
    """Remove one of these for good: an episode or a fact, a conversation, all about a subject, or everything.

    Erasing a fact erases the episodes that state it. `reason` is kept for ever. After `settle`, the text has also
    left the server's files. What is doubtful stays, unless its id is in `include`. With the `etag` of a dry run,
    nothing is erased if that would now show something else.
    """
    targets = {"id": item_id, "conversation": conversation, "subject": subject, "everything": everything or None}
    if sum(target is not None for target in targets.values()) != 1:
        raise invalid("target", "must be exactly one of item_id, conversation, subject and everything")
    given = {"reason": reason, "include": include, "dry_run": dry_run, "etag": etag}
    request = plans.write(pb.EraseRequest, request_id, space=space, **given, **targets)
    done = page = yield from call(request, pb.EraseResponse)
    while page.next_page_token:
        request.page_token = page.next_page_token
        page = yield from call(request, pb.EraseResponse)
        done.MergeFrom(pb.EraseResponse(items=page.items, parts=page.parts, doubtful=page.doubtful))
    return wire.read(ErasureReport, done, dry_run=dry_run)


def erasures(space: str) -> Plan[list[Erasure]]:
    """Who erased something, when and why."""
    request = wire.build(pb.ListErasuresRequest, space=space)
    return plans.pages(request, pb.ListErasuresResponse, lambda page: wire.read_all(Erasure, page.erasures))
