"""What concerns a whole tenant: its defaults, its conflicts and its limits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from everwhen_client import plans, wire
from everwhen_client.conflicts import AttributeRule, Conflict, read_conflict, read_rule
from everwhen_client.facts import Cardinality
from everwhen_client.plans import Plan, call
from everwhen_client.upkeep import Policy, policy_message, read_policy
from everwhen_client.v1 import tenants_pb2 as pb
from everwhen_client.values import FrozenList


@dataclass(frozen=True)
class Defaults:
    """What holds in each space that does not say otherwise. Without a `policy`, the built-in one does."""

    version: int
    policy: Policy | None
    rules: Sequence[AttributeRule]
    receipts: bool
    extraction: bool
    actor: str | None
    reason: str
    recorded_at: datetime | None


@dataclass(frozen=True)
class Limits:
    """A tenant's own limits, and what it uses. None leaves a limit to the servers' settings, and 0 lifts it."""

    tenant: str
    requests_per_second: int | None
    stored_bytes: int | None
    backlog: int | None
    calls_in_flight: int | None
    used_stored_bytes: int
    used_backlog: int


def _read_defaults(message: pb.Defaults) -> Defaults:
    return Defaults(
        version=message.version,
        policy=read_policy(message.policy) if message.HasField("policy") else None,
        rules=FrozenList(map(read_rule, message.rules)),
        receipts=message.receipts,
        extraction=message.extraction,
        actor=message.actor or None,
        reason=message.reason,
        recorded_at=wire.optional_moment(message, "recorded_at"),
    )


def defaults() -> Plan[Defaults]:
    """The tenant's defaults."""
    return _read_defaults((yield from call(pb.GetDefaultsRequest(), pb.GetDefaultsResponse)).defaults)


def set_defaults(
    *,
    policy: Policy | None = None,
    receipts: bool | None = None,
    extraction: bool | None = None,
    reset: Sequence[str] = (),
    reason: str = "",
    wait: bool = True,
    request_id: str | None = None,
) -> Plan[Defaults]:
    """Change what is given, and `wait` until every space has it. `reset` names the arguments to take back."""
    request = wire.build(
        pb.UpdateDefaultsRequest,
        policy=policy_message(policy),
        receipts=receipts,
        extraction=extraction,
        reset=reset,
        reason=reason,
        request_id=plans.request_id(request_id),
    )
    made = (yield from call(request, pb.UpdateDefaultsResponse)).defaults
    if wait:
        yield from settle_defaults(made.version)
    return _read_defaults(made)


def set_default_attribute_rule(
    attribute: str,
    *,
    cardinality: Cardinality | str | None = None,
    aliases: Sequence[str] = (),
    remove_aliases: Sequence[str] = (),
    protected: bool | None = None,
    reset: bool = False,
    reason: str = "",
    wait: bool = True,
    request_id: str | None = None,
) -> Plan[Defaults]:
    """`set_attribute_rule` for all spaces that have no rule of their own for the attribute."""
    request = wire.build(
        pb.SetDefaultAttributeRuleRequest,
        attribute=attribute,
        cardinality=cardinality,
        aliases=aliases,
        remove_aliases=remove_aliases,
        protected=protected,
        reset=reset,
        reason=reason,
        request_id=plans.request_id(request_id),
    )
    made = (yield from call(request, pb.SetDefaultAttributeRuleResponse)).defaults
    if wait:
        yield from settle_defaults(made.version)
    return _read_defaults(made)


def settle_defaults(version: int | None = None, *, on_progress: Callable[[int], object] | None = None) -> Plan[None]:
    """Wait until every space has this version, or the latest. `on_progress` is told how many spaces are left."""
    request = wire.build(pb.SettleDefaultsRequest, version=version)
    while pending := (yield from call(request, pb.SettleDefaultsResponse)).pending:
        if on_progress:
            on_progress(pending)


def conflicts() -> Plan[list[Conflict]]:
    """The open conflicts of all spaces that the key reaches, by space and then oldest first."""
    request = pb.ListTenantConflictsRequest()
    return plans.pages(request, pb.ListTenantConflictsResponse, lambda page: map(read_conflict, page.conflicts))


def _read_limits(message: pb.TenantLimits) -> Limits:
    own = {field.name: value for field, value in message.limits.ListFields()}
    values = {name: own.get(name) for name in pb.Limits.DESCRIPTOR.fields_by_name}
    return Limits(
        message.tenant, **values, used_stored_bytes=message.used_stored_bytes, used_backlog=message.used_backlog
    )


def limits(tenant: str | None = None) -> Plan[Limits]:
    """For the server's owner alone."""
    request = wire.build(pb.GetLimitsRequest, tenant=tenant)
    return _read_limits((yield from call(request, pb.GetLimitsResponse)).tenant_limits)


def set_limits(
    tenant: str | None = None,
    *,
    requests_per_second: int | None = None,
    stored_bytes: int | None = None,
    backlog: int | None = None,
    calls_in_flight: int | None = None,
    reset: bool = False,
) -> Plan[Limits]:
    """For the server's owner alone. 0 lifts a limit. What is not given stays, unless `reset`."""
    given = wire.build(
        pb.Limits,
        "limits.",
        requests_per_second=requests_per_second,
        stored_bytes=stored_bytes,
        backlog=backlog,
        calls_in_flight=calls_in_flight,
    )
    request = wire.build(pb.UpdateLimitsRequest, tenant=tenant, limits=given, reset=reset)
    return _read_limits((yield from call(request, pb.UpdateLimitsResponse)).tenant_limits)
