"""Recording claims, and reading facts on both time axes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import datetime

from everwhen_client import batches, plans, wire
from everwhen_client.errors import EverwhenError, invalid
from everwhen_client.plans import Plan, call
from everwhen_client.v1 import facts_pb2 as pb
from everwhen_client.values import Notice, Results, StrEnum


class Cardinality(StrEnum):
    """How many values a subject's attribute can have at once."""

    ONE = "one"
    MANY = "many"
    UNKNOWN = "unknown"


class Operation(StrEnum):
    ADD = "add"
    UPDATE = "update"
    DELETE = "delete"
    NOOP = "noop"
    FLAG = "flag"


@dataclass(frozen=True)
class Claim:
    """One statement: text, or subject, attribute and value, or both. See `Memory.record_fact`."""

    text: str | None = None
    _: KW_ONLY
    subject: str | None = None
    attribute: str | None = None
    value: str | None = None
    cardinality: Cardinality | str | None = None
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    sources: Sequence[str] | None = ()
    reason: str = ""
    negated: bool = False


@dataclass(frozen=True)
class Fact:
    """One version of a state of the world. `sources` are the ids of the episodes that its claims cite."""

    id: str
    text: str
    subject: str | None
    attribute: str | None
    value: str | None
    valid_from: datetime
    valid_to: datetime | None
    recorded_from: datetime
    recorded_to: datetime | None
    sources: Sequence[str]
    disputed: bool
    pinned: bool
    cardinality: Cardinality
    conflict_id: str | None
    claim_count: int
    etag: str
    negated: bool
    extracted: bool


@dataclass(frozen=True)
class FactResult:
    """What a claim or an edit did, and why. `change_id` is for `Memory.undo`.

    `replaced` are the other facts that now end earlier, or the fact that was corrected. `fact` is None only if a claim
    ended a value that was not known, or was left out by `once_per_source`.
    """

    operation: Operation
    reason: str
    fact: Fact | None
    replaced: Sequence[Fact]
    change_id: str | None
    revision: int
    notices: Sequence[Notice]


@dataclass(frozen=True, eq=False)
class Facts(Results[Fact]):
    """Facts by subject and attribute. If `known_at` lies before `records_begin`, a notice says so."""

    records_begin: datetime | None


def _messages(claims: Iterable[Claim]) -> Iterator[pb.Claim]:
    if isinstance(claims, str) or not isinstance(claims, Iterable):
        raise invalid("claims", "must be a list of Claim")
    here = datetime.now().astimezone()
    for number, claim in enumerate(claims):
        if not isinstance(claim, Claim):
            raise invalid(f"claims[{number}]", f"must be a Claim, not {type(claim).__name__}")
        zone = None if claim.subject else wire.time_zone(claim.valid_from or here)
        yield wire.build(pb.Claim, f"claims[{number}].", **vars(claim), time_zone=zone)


def record_facts(
    space: str,
    claims: Iterable[Claim],
    *,
    once_per_source: bool = False,
    bulk: bool = False,
    request_id: str | None = None,
) -> Plan[Results[FactResult]]:
    """Record any number of claims, in order. If one is refused, none is stored.

    With `once_per_source`, a claim for which one of its sources has been cited before is not stored: its result is a
    noop with no fact and no change id. `bulk` is as in `add_episodes`.
    """
    request = plans.write(pb.RecordFactsRequest, request_id, space=space, once_per_source=once_per_source, bulk=bulk)
    responses = yield from batches.write(request, "claims", list(_messages(claims)), pb.RecordFactsResponse)
    notices = wire.notices(responses[-1].notices)
    results = (wire.read(FactResult, result, notices=notices) for each in responses for result in each.results)
    return Results(tuple(results), notices)


def record_fact(
    space: str,
    text: str | None = None,
    *,
    subject: str | None = None,
    attribute: str | None = None,
    value: str | None = None,
    cardinality: Cardinality | str | None = None,
    valid_from: datetime | None = None,
    valid_to: datetime | None = None,
    sources: Sequence[str] | None = (),
    reason: str = "",
    negated: bool = False,
    request_id: str | None = None,
) -> Plan[FactResult]:
    """Claim that something holds from `valid_from`, which is now by default. `sources` are ids of episodes.

    Text alone gets its subject, attribute and value where the wording allows. `negated` denies the value.
    A past `valid_to` without `valid_from` says only that the value has ended.
    """
    claim = Claim(
        text,
        subject=subject,
        attribute=attribute,
        value=value,
        cardinality=cardinality,
        valid_from=valid_from,
        valid_to=valid_to,
        sources=sources,
        reason=reason,
        negated=negated,
    )
    try:
        return (yield from record_facts(space, [claim], request_id=request_id))[0]
    except EverwhenError as error:
        raise batches.renamed(error, r"^claims\[0\]\.", "") from None


def query_facts(
    space: str,
    subject: str | None = None,
    attribute: str | None = None,
    valid_at: datetime | None = None,
    known_at: datetime | None = None,
    *,
    revision: int | None = None,
) -> Plan[Facts]:
    """The facts that were true at `valid_at`, as known at `known_at` or at a journal revision.

    Both moments are now by default, except that `valid_at` follows a `known_at` that is given alone.
    """
    moments = {"valid_at": valid_at, "known_at": known_at, "revision": revision}
    request = wire.build(pb.QueryFactsRequest, space=space, subject=subject, attribute=attribute, **moments)
    pages = yield from plans.all_pages(request, pb.QueryFactsResponse)
    found = tuple(wire.read(Fact, message) for page in pages for message in page.facts)
    return Facts(found, wire.notices(pages[0].notices), wire.optional_moment(pages[0], "records_begin"))


def snapshot_at(space: str, when: datetime) -> Plan[Facts]:
    """The facts held true at that moment, as known then. The answer never changes, erasure aside."""
    if when is None:
        raise invalid("when", "is required")
    return query_facts(space, known_at=when)


def fact(space: str, fact_id: str) -> Plan[Fact]:
    """A fact's latest version, whenever it was true. It has `recorded_to` if it was corrected or retracted."""
    response = yield from call(wire.build(pb.GetFactRequest, space=space, id=fact_id), pb.GetFactResponse)
    return wire.read(Fact, response.fact)
