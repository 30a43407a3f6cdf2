"""Searching."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from everwhen_client import plans, wire
from everwhen_client.episodes import Role
from everwhen_client.facts import Fact
from everwhen_client.plans import Plan, call
from everwhen_client.v1 import retrieval_pb2 as pb
from everwhen_client.values import FrozenDict, FrozenList, Results, StrEnum

# Far more than the server reads, and far less than a message may hold.
_QUERY_CHARACTERS = 1 << 20


class Kind(StrEnum):
    EPISODE = "episode"
    FACT = "fact"
    SUMMARY = "summary"


class Mode(StrEnum):
    FAST = "fast"
    PRECISE = "precise"


class Relation(StrEnum):
    """What a follow-up does to the statement before it."""

    UNJUDGED = "unjudged"
    COMPATIBLE = "compatible"
    SAME = "same"
    CHANGES = "changes"
    CONTRADICTS = "contradicts"


@dataclass(frozen=True)
class Hit:
    """An item that a search found. Where `partial` is true, `text` is the best passage of a longer text.

    `relevance`, from 0 to 1, compares between searches, and `score` only within one.
    `signals` holds each signal's share of `score`, if the search was asked to explain.

    `follow_ups` are later statements on the same matter, in order of time. Each has its `relation` to this item,
    and a `link_id` for `Memory.undo`. If one has likely changed the item, that is `disputed`, or `outdated` if the
    judge is sure, and `successor_id` names the latest. An episode is also `outdated` if a fact that it states has
    ended, or been corrected or retracted.
    """

    id: str
    kind: Kind
    space: str
    text: str
    partial: bool
    score: float
    relevance: float
    signals: Mapping[str, float]
    source_id: str | None
    speaker: str | None
    role: Role | None
    conversation: str | None
    occurred_at: datetime
    metadata: Mapping[str, str]
    fact: Fact | None
    disputed: bool
    outdated: bool
    archived: bool
    follow_ups: Sequence["Hit"] = ()
    successor_id: str | None = None
    relation: Relation | None = None
    link_id: str | None = None


@dataclass(frozen=True)
class QueryPeriod:
    """A date phrase in the query, and what it was taken to mean."""

    phrase: str
    period_from: datetime
    period_to: datetime


@dataclass(frozen=True, eq=False)
class Hits(Results[Hit]):
    """Hits, best first, with the date read from the query and the revision seen of each space."""

    period: QueryPeriod | None
    revisions: Mapping[str, int]
    receipt_id: str | None


@dataclass(frozen=True)
class Receipt:
    """The record of one search or context. In a list it has neither `hits` nor `context`, which is the text.

    An erasure that touches it also takes its `query` and its `context`.
    """

    id: str
    searched_at: datetime
    actor: str
    reference: str | None
    query: str | None
    valid_at: datetime | None
    known_at: datetime | None
    hit_count: int
    hits: Hits | None
    context: str | None
    redacted: bool


def _read_hit(message: pb.Hit) -> Hit:
    signals = FrozenDict(sorted(message.signals.items(), key=lambda pair: -pair[1]))
    occurred_at = wire.moment(message.occurred_at, message.utc_offset_seconds)
    follow_ups = FrozenList(map(_read_hit, message.follow_ups))
    return wire.read(Hit, message, signals=signals, occurred_at=occurred_at, follow_ups=follow_ups)


def search(
    space: str,
    query: str,
    *,
    limit: int = 10,
    mode: Mode | str = Mode.FAST,
    kinds: Iterable[Kind | str] | None = None,
    vector: Sequence[float] | None = None,
    valid_at: datetime | None = None,
    known_at: datetime | None = None,
    revision: int | None = None,
    also: Iterable[str] | None = None,
    occurred_from: datetime | None = None,
    occurred_to: datetime | None = None,
    speakers: Iterable[str] | None = None,
    conversations: Iterable[str] | None = None,
    metadata: Mapping[str, str] | None = None,
    min_relevance: float | None = None,
    include_archived: bool = False,
    uncounted: bool = False,
    explain: bool = False,
    disabled_signals: Iterable[str] | None = None,
    receipt: bool = False,
    reference: str | None = None,
) -> Plan[Hits]:
    """Find what best answers `query`, which can be any text. `also` names further spaces to rank with this one.

    `valid_at` admits what was true or had occurred then, and `known_at` or `revision` what the memory held then.
    `receipt`, or a `reference` such as a case number, stores the answer for `Memory.receipt` to replay.
    The hits count as recalled, unless `uncounted`. A date such as "yesterday" is read in this machine's time zone.
    """
    request = request_for(
        space,
        query,
        also,
        limit=limit,
        mode=mode,
        kinds=kinds,
        vector=vector,
        occurred_from=occurred_from,
        occurred_to=occurred_to,
        speakers=speakers,
        conversations=conversations,
        metadata=metadata,
        min_relevance=min_relevance,
        include_archived=include_archived,
        uncounted=uncounted,
        explain=explain,
        disabled_signals=disabled_signals,
        valid_at=valid_at,
        known_at=known_at,
        revision=revision,
        receipt=receipt,
        reference=reference,
    )
    return read_hits((yield from call(request, pb.SearchResponse)), request)


def items(
    space: str,
    ids: Iterable[str],
    *,
    valid_at: datetime | None = None,
    known_at: datetime | None = None,
    revision: int | None = None,
) -> Plan[Results[Hit]]:
    """Episodes and facts as a search would give them, with their marks and follow-ups. Unknown ids are left out."""
    ids = [ids] if isinstance(ids, str) else ids
    request = wire.build(
        pb.GetItemsRequest, space=space, ids=ids, valid_at=valid_at, known_at=known_at, revision=revision
    )
    response = yield from call(request, pb.GetItemsResponse)
    return Results(tuple(map(_read_hit, response.hits)), wire.notices(response.notices))


def request_for(space: str, query: str, also: Iterable[str] | None, **others: object) -> pb.SearchRequest:
    here = datetime.now().astimezone()
    return wire.build(
        pb.SearchRequest,
        spaces=[space, *([also] if isinstance(also, str) else also or ())],
        query=query[:_QUERY_CHARACTERS].encode(errors="replace").decode() if isinstance(query, str) else query,
        utc_offset_seconds=wire.utc_offset(here),
        time_zone=wire.time_zone(here),
        **others,
    )


def read_hits(response: pb.SearchResponse, asked: pb.SearchRequest) -> Hits:
    period = None
    if response.HasField("period"):
        found = response.period
        ends = (wire.moment(end, asked.utc_offset_seconds) for end in (found.period_from, found.period_to))
        period = QueryPeriod(
            found.phrase, *(end.astimezone(ZoneInfo(asked.time_zone)) if asked.time_zone else end for end in ends)
        )
    hits = tuple(map(_read_hit, response.hits))
    return Hits(
        hits, wire.notices(response.notices), period, FrozenDict(response.revisions), response.receipt_id or None
    )


def _read_receipt(message: pb.Receipt) -> Receipt:
    asked = message.request
    return wire.read(
        Receipt,
        message,
        query=asked.query if message.HasField("request") else None,
        valid_at=wire.optional_moment(asked, "valid_at"),
        known_at=wire.optional_moment(asked, "known_at"),
        hits=read_hits(message.response, asked) if message.HasField("response") else None,
    )


def receipt(space: str, receipt_id: str) -> Plan[Receipt]:
    """Exactly what a search returned, less what has been erased since."""
    request = wire.build(pb.GetReceiptRequest, space=space, id=receipt_id)
    return _read_receipt((yield from call(request, pb.GetReceiptResponse)).receipt)


def receipts(
    space: str,
    *,
    reference: str | None = None,
    searched_from: datetime | None = None,
    searched_to: datetime | None = None,
) -> Plan[list[Receipt]]:
    """The space's receipts, oldest first."""
    request = wire.build(
        pb.ListReceiptsRequest, space=space, reference=reference, searched_from=searched_from, searched_to=searched_to
    )
    return plans.pages(request, pb.ListReceiptsResponse, lambda page: map(_read_receipt, page.receipts))
