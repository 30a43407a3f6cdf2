"""Conflicts, and the attribute rules that prevent them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from everwhen_client import plans, wire
from everwhen_client.edits import Change
from everwhen_client.facts import Cardinality, Fact
from everwhen_client.plans import Plan, call
from everwhen_client.v1 import facts_pb2 as pb
from everwhen_client.values import StrEnum


class ConflictReason(StrEnum):
    UNKNOWN_CARDINALITY = "unknown_cardinality"
    SAME_START = "same_start"
    PINNED = "pinned"
    PROTECTED = "protected"
    WORDING = "wording"


@dataclass(frozen=True)
class Suggestion:
    """What the LLM would pass to `resolve_conflict`. With neither `keep` nor `replace`, it cannot tell."""

    keep: Sequence[str]
    replace: bool
    explanation: str
    model: str


@dataclass(frozen=True)
class Conflict:
    """Facts that may contradict: the pinned or protected first, then the newer. One alone if it is said to be over."""

    id: str
    facts: Sequence[Fact]
    reason: ConflictReason
    etag: str
    space: str
    suggestion: Suggestion | None = None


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


def conflicts(space: str) -> Plan[list[Conflict]]:
    """The open conflicts, oldest first."""
    request = wire.build(pb.ListConflictsRequest, space=space)
    return plans.pages(request, pb.ListConflictsResponse, lambda page: wire.read_all(Conflict, page.conflicts))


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
    request = plans.write(
        pb.ResolveConflictRequest,
        request_id,
        space=space,
        id=conflict_id,
        keep=keep,
        replace=replace,
        remember=remember,
        reason=reason,
        sources=sources,
        etag=etag,
    )
    return wire.read(Change, (yield from call(request, pb.ResolveConflictResponse)).change)


def attribute_rules(space: str) -> Plan[list[AttributeRule]]:
    """The space's own rules and those that it inherits. The built-in knowledge is not listed."""
    request = wire.build(pb.ListAttributeRulesRequest, space=space)
    return plans.pages(request, pb.ListAttributeRulesResponse, lambda page: wire.read_all(AttributeRule, page.rules))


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
    request = plans.write(
        pb.SetAttributeRuleRequest,
        request_id,
        space=space,
        attribute=attribute,
        cardinality=cardinality,
        aliases=aliases,
        remove_aliases=remove_aliases,
        protected=protected,
        reset=reset,
        reason=reason,
    )
    response = yield from call(request, pb.SetAttributeRuleResponse)
    return wire.read(AttributeRule, response.rule, change_id=response.change_id or None)
