"""Retention policies to and from their messages."""

import math

from everwhen.hosting.api import fields, messages
from everwhen.memory.retention import Policy, Rule
from everwhen_client.errors import invalid
from everwhen_client.v1 import upkeep_pb2 as pb

_RULES = 50
_DAYS = 365_000
_DISPOSALS: dict[int, str] = {pb.DISPOSAL_ARCHIVE: "archive", pb.DISPOSAL_ERASE: "erase"}


def _days(value: int, field: str) -> int:
    if not 0 <= value <= _DAYS:
        raise invalid(field, f"must be from 0 to {_DAYS:,}")
    return value


def _rule(message: pb.RetentionRule, path: str) -> Rule:
    for name in ("disposal", "kind", "older_than_days"):
        if not (message.HasField(name) if name == "older_than_days" else getattr(message, name)):  # type: ignore[arg-type]
            raise invalid(path + name, "is required")
    kind = fields.choice(message.kind, f"{path}kind", messages.KINDS)
    if kind != "episode" and (message.metadata or message.filler):
        raise invalid(path + ("filler" if message.filler else "metadata"), f"applies to episodes, and no {kind} has it")
    below = message.usefulness_below if message.HasField("usefulness_below") else None
    if below is not None and not (math.isfinite(below) and -1 <= below <= 1):
        raise invalid(f"{path}usefulness_below", "must be from -1 to 1")
    return Rule(
        disposal=fields.choice(message.disposal, f"{path}disposal", _DISPOSALS),
        kind=kind,
        older_than_days=_days(message.older_than_days, f"{path}older_than_days"),
        by_occurrence=message.by_occurrence,
        metadata=fields.metadata(message.metadata, f"{path}metadata"),
        filler=message.filler,
        never_recalled=message.never_recalled,
        usefulness_below=None if below is None else round(100 * below),
    )


def read(message: pb.Policy) -> Policy:
    fields.at_most(message.rules, "policy.rules", _RULES)
    rules = [_rule(rule, f"policy.rules[{number}].") for number, rule in enumerate(message.rules)]
    return Policy(rules=rules, minimum_days=_days(message.minimum_days, "policy.minimum_days"))


def message(policy: Policy) -> pb.Policy:
    rules = [
        pb.RetentionRule(
            disposal=pb.Disposal.Value(f"DISPOSAL_{rule['disposal'].upper()}"),
            kind=messages.kind_named(rule["kind"]),
            older_than_days=rule["older_than_days"],
            by_occurrence=rule["by_occurrence"],
            metadata=rule["metadata"],
            filler=rule["filler"],
            never_recalled=rule["never_recalled"],
            usefulness_below=None if rule["usefulness_below"] is None else rule["usefulness_below"] / 100,
        )
        for rule in policy["rules"]
    ]
    return pb.Policy(rules=rules, minimum_days=policy["minimum_days"])
