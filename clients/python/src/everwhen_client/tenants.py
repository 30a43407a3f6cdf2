"""What concerns a whole tenant: its defaults, its conflicts and its limits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from everwhen_client import plans, wire
from everwhen_client.conflicts import AttributeRule, Conflict
from everwhen_client.facts import Cardinality
from everwhen_client.plans import Plan, call
from everwhen_client.upkeep import Policy, policy_message
from everwhen_client.v1 import tenants_pb2 as pb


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


def defaults() -> Plan[Defaults]:
    """The tenant's defaults."""
    return wire.read(Defaults, (yield from call(pb.GetDefaultsRequest(), pb.GetDefaultsResponse)).defaults)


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
    request = plans.write(
        pb.UpdateDefaultsRequest,
        request_id,
        policy=policy_message(policy),
        receipts=receipts,
        extraction=extraction,
        reset=reset,
        reason=reason,
    )
    made = (yield from call(request, pb.UpdateDefaultsResponse)).defaults
    if wait:
        yield from settle_defaults(made.version)
    return wire.read(Defaults, made)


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
    request = plans.write(
        pb.SetDefaultAttributeRuleRequest,
        request_id,
        attribute=attribute,
        cardinality=cardinality,
        aliases=aliases,
        remove_aliases=remove_aliases,
        protected=protected,
        reset=reset,
        reason=reason,
    )
    made = (yield from call(request, pb.SetDefaultAttributeRuleResponse)).defaults
    if wait:
        yield from settle_defaults(made.version)
    return wire.read(Defaults, made)


def settle_defaults(version: int | None = None, *, on_progress: Callable[[int], object] | None = None) -> Plan[None]:
    """Wait until every space has this version, or the latest. `on_progress` is told how many spaces are left."""
    request = wire.build(pb.SettleDefaultsRequest, version=version)
    while pending := (yield from call(request, pb.SettleDefaultsResponse)).pending:
        if on_progress:
            on_progress(pending)


def conflicts() -> Plan[list[Conflict]]:
    """The open conflicts of all spaces that the key reaches, by space and then oldest first."""
    request = pb.ListTenantConflictsRequest()
    return plans.pages(request, pb.ListTenantConflictsResponse, lambda page: wire.read_all(Conflict, page.conflicts))


def _read_limits(message: pb.TenantLimits) -> Limits:
    used = {"used_stored_bytes": message.used_stored_bytes, "used_backlog": message.used_backlog}
    return wire.read(Limits, message.limits, tenant=message.tenant, **used)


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
