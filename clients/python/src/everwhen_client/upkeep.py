"""Summaries, feedback, archiving and the retention policy."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime

from everwhen_client import plans, wire
from everwhen_client.consolidation import RunChange
from everwhen_client.errors import invalid
from everwhen_client.plans import Plan, call
from everwhen_client.search import Kind
from everwhen_client.v1 import consolidation_pb2, retrieval_pb2
from everwhen_client.v1 import upkeep_pb2 as pb
from everwhen_client.values import FrozenDict, FrozenList, StrEnum


class SummaryScope(StrEnum):
    CONVERSATION = "conversation"
    ENTITY = "entity"
    WEEK = "week"


class Feedback(StrEnum):
    OPENED = "opened"
    CITED = "cited"
    HELPFUL = "helpful"
    UNHELPFUL = "unhelpful"


class Disposal(StrEnum):
    ARCHIVE = "archive"
    ERASE = "erase"


@dataclass(frozen=True)
class Summary:
    """`model` is the LLM that wrote it, if any. One with `recorded_to` has been replaced or withdrawn."""

    id: str
    text: str
    scope: SummaryScope
    about: str
    sources: Sequence[str]
    model: str | None
    occurred_at: datetime
    recorded_from: datetime
    recorded_to: datetime | None


@dataclass(frozen=True)
class RetentionRule:
    """An item must meet every condition. Age counts from when it was recorded, unless `by_occurrence`."""

    disposal: Disposal | str
    kind: Kind | str
    older_than_days: int
    _: KW_ONLY
    by_occurrence: bool = False
    metadata: Mapping[str, str] = field(default_factory=FrozenDict)
    filler: bool = False
    never_recalled: bool = False
    usefulness_below: float | None = None


@dataclass(frozen=True)
class Policy:
    """For `minimum_days`, items, their history and receipts are safe from the rules and from erasure."""

    rules: Sequence[RetentionRule] = field(default_factory=FrozenList)
    minimum_days: int = 0
    is_default: bool = field(default=False, compare=False)
    inherited: bool = field(default=False, compare=False)
    """Whether the default is the tenant's, and not the built-in one."""


def summary(space: str, summary_id: str) -> Plan[Summary]:
    """A summary, also one that has been withdrawn."""
    request = wire.build(pb.GetSummaryRequest, space=space, id=summary_id)
    return wire.read(Summary, (yield from call(request, pb.GetSummaryResponse)).summary)


def summaries(space: str, scope: SummaryScope | str | None = None) -> Plan[list[Summary]]:
    """The summaries that stand, oldest first."""
    request = wire.build(pb.ListSummariesRequest, space=space, scope=scope)
    return plans.pages(request, pb.ListSummariesResponse, lambda page: wire.read_all(Summary, page.summaries))


def feedback(
    space: str, ids: str | Iterable[str], feedback: Feedback | str, *, request_id: str | None = None
) -> Plan[None]:
    """Say what came of some hits. The next run rates their usefulness by it."""
    request = plans.write(retrieval_pb2.GiveFeedbackRequest, request_id, space=space, ids=ids, feedback=feedback)
    yield from call(request, retrieval_pb2.GiveFeedbackResponse)


def archive(
    space: str, ids: str | Iterable[str], reason: str = "", *, forget: bool = False, request_id: str | None = None
) -> Plan[str | None]:
    """Take items out of default search. Returns the id that `undo` takes, or None if there was nothing to do.

    `forget` also retracts the facts among them, and the claims that have no other source, and archives those facts'
    episodes. Blocks lose the lines that quote them.
    """
    request = plans.write(pb.ArchiveItemsRequest, request_id, space=space, ids=ids, reason=reason, forget=forget)
    return (yield from call(request, pb.ArchiveItemsResponse)).change_id or None


def unarchive(
    space: str, ids: str | Iterable[str], reason: str = "", *, request_id: str | None = None
) -> Plan[str | None]:
    """Bring archived items back. Returns the id that `undo` takes, or None if none was archived."""
    request = plans.write(pb.UnarchiveItemsRequest, request_id, space=space, ids=ids, reason=reason)
    return (yield from call(request, pb.UnarchiveItemsResponse)).change_id or None


def policy_message(policy: Policy | None) -> pb.Policy | None:
    if policy is None:
        return None
    if not isinstance(policy, Policy) or not all(isinstance(rule, RetentionRule) for rule in policy.rules):
        raise invalid("policy", "must be a Policy of RetentionRules")
    rules = [wire.build(pb.RetentionRule, f"policy.rules[{n}].", **vars(rule)) for n, rule in enumerate(policy.rules)]
    return wire.build(pb.Policy, "policy.", rules=rules, minimum_days=policy.minimum_days)


def policy(space: str) -> Plan[Policy]:
    """The retention policy in force."""
    response = yield from call(wire.build(pb.GetPolicyRequest, space=space), pb.GetPolicyResponse)
    return wire.read(Policy, response.policy, is_default=response.is_default, inherited=response.inherited)


def set_policy(space: str, policy: Policy | None, reason: str = "", *, request_id: str | None = None) -> Plan[Policy]:
    """Replace the retention policy. None returns the space to its tenant's default, or the built-in one."""
    request = plans.write(pb.SetPolicyRequest, request_id, space=space, policy=policy_message(policy), reason=reason)
    response = yield from call(request, pb.SetPolicyResponse)
    return wire.read(Policy, response.policy, is_default=policy is None, inherited=response.inherited)


def preview_policy(space: str, policy: Policy | None = None) -> Plan[list[RunChange]]:
    """What a policy, by default the space's, would archive or erase now."""
    request = wire.build(consolidation_pb2.PreviewPolicyRequest, space=space, policy=policy_message(policy))
    return plans.pages(request, consolidation_pb2.PreviewPolicyResponse, lambda p: wire.read_all(RunChange, p.changes))
