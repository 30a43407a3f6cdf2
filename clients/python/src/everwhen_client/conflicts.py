"""Conflicts, and the attribute rules that prevent them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from everwhen_client import plans, wire
from everwhen_client.edits import Change, read_change
from everwhen_client.facts import Cardinality, Fact, read_fact
from everwhen_client.plans import Plan, call
from everwhen_client.v1 import core_pb2
from everwhen_client.v1 import facts_pb2 as pb
from everwhen_client.values import FrozenList, StrEnum


class ConflictReason(StrEnum):
    UNKNOWN_CARDINALITY = "unknown_cardinality"
    SAME_START = "same_start"
    PINNED = "pinned"
    PROTECTED = "protected"
    WORDING = "wording"


@dataclass(frozen=True)
class Conflict:
    """Facts that may contradict: the pinned or protected first, then the newer. One alone if it is said to be over."""

    id: str
    facts: Sequence[Fact]
    reason: ConflictReason
    etag: str
    space: str


@dataclass(frozen=True)
class AttributeRule:
    """`cardinality` is None where the space leaves it to the built-in knowledge."""

    attribute: str
    cardinality: Cardinality | None
    aliases: Sequence[str]
    protected: bool
    change_id: str | None = field(default=None, compare=False)
    """From `set_attribute_rule`: what `undo` takes."""
    inherited: bool = field(default=False, compare=False)
    """Whether the space has it from its tenant's defaults."""


def read_conflict(message: pb.Conflict) -> Conflict:
    reason = wire.enum_value(ConflictReason, pb.ConflictReason, message.reason)
    return Conflict(message.id, FrozenList(map(read_fact, message.facts)), reason, message.etag, message.space)


def read_rule(message: pb.AttributeRule, change_id: str = "") -> AttributeRule:
    stated = wire.enum_value(Cardinality, core_pb2.Cardinality, message.cardinality) if message.cardinality else None
    return AttributeRule(
        message.attribute, stated, FrozenList(message.aliases), message.protected, change_id or None, message.inherited
    )


def conflicts(space: str) -> Plan[list[Conflict]]:
    """The open conflicts, oldest first."""
    request = wire.build(pb.ListConflictsRequest, space=space)
    return plans.pages(request, pb.ListConflictsResponse, lambda page: map(read_conflict, page.conflicts))


def resolve_conflict(
    space: str,
    conflict_id: str,
    keep: Sequence[str] | None = None,
    reason: str = "",
    *,
    replace: bool = False,
    remember: bool = False,
    sources: Sequence[str] = (),
    etag: str | None = None,
    request_id: str | None = None,
) -> Plan[Change]:
    """Keep these facts and retract the others, or with `replace` let each value end where the next begins.

    `remember` makes it the attribute's rule: many values if several facts are kept, and otherwise one.
    """
    request = wire.build(
        pb.ResolveConflictRequest,
        space=space,
        id=conflict_id,
        keep=keep,
        replace=replace,
        remember=remember,
        reason=reason,
        sources=sources,
        etag=etag,
        request_id=plans.request_id(request_id),
    )
    return read_change((yield from call(request, pb.ResolveConflictResponse)).change)


def attribute_rules(space: str) -> Plan[list[AttributeRule]]:
    """The space's own rules and those that it inherits. The built-in knowledge is not listed."""
    request = wire.build(pb.ListAttributeRulesRequest, space=space)
    return plans.pages(request, pb.ListAttributeRulesResponse, lambda page: map(read_rule, page.rules))


def set_attribute_rule(
    space: str,
    attribute: str,
    *,
    cardinality: Cardinality | str | None = None,
    aliases: Sequence[str] = (),
    remove_aliases: Sequence[str] = (),
    protected: bool | None = None,
    reset: bool = False,
    reason: str = "",
    request_id: str | None = None,
) -> Plan[AttributeRule]:
    """Amend an attribute's rule, and with it the facts that are there. What is not given stays, unless `reset`."""
    request = wire.build(
        pb.SetAttributeRuleRequest,
        space=space,
        attribute=attribute,
        cardinality=cardinality,
        aliases=aliases,
        remove_aliases=remove_aliases,
        protected=protected,
        reset=reset,
        reason=reason,
        request_id=plans.request_id(request_id),
    )
    response = yield from call(request, pb.SetAttributeRuleResponse)
    return read_rule(response.rule, response.change_id)
