"""Attribute rules to and from their messages."""

from collections.abc import Callable
from functools import partial
from typing import Any

from everwhen.hosting.api import fields, messages
from everwhen.memory.attributes import Attributes
from everwhen.memory.changes import RuleBody
from everwhen_client.v1 import facts_pb2 as pb

_CARDINALITIES: dict[int, str] = {code: name for name, code in messages.CARDINALITIES.items()}


def cardinality(value: int, field: str) -> str:
    return fields.choice(value, field, _CARDINALITIES)


def read_amendment(request: Any) -> Callable[[Attributes], RuleBody]:
    """From a request that sets a space's rule or a default one: a function that gives the new rule."""
    return partial(
        Attributes.amended,
        name=fields.required_text(request.attribute, "attribute", fields.NAME_BYTES),
        cardinality=cardinality(request.cardinality, "cardinality"),
        protected=request.protected if request.HasField("protected") else None,
        add_aliases=fields.names(request.aliases, "aliases"),
        remove_aliases=fields.names(request.remove_aliases, "remove_aliases"),
        reset=request.reset,
    )


def rule_message(rule: RuleBody, *, inherited: bool = False) -> pb.AttributeRule:
    return pb.AttributeRule(
        attribute=rule["name"],
        cardinality=messages.CARDINALITIES[rule["cardinality"]],
        aliases=rule["aliases"].values(),
        protected=rule["protected"],
        inherited=inherited,
    )


def rule_in_force(attributes: Attributes, key: str) -> pb.AttributeRule:
    return rule_message(attributes.rules[key], inherited=key not in attributes.own)
