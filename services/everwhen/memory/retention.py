"""Retention policies: what a space archives or erases, and what is safe."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

from everwhen.memory.instants import DAY, Instant


class Rule(TypedDict):
    """Stored as JSON, and so part of the format. `usefulness_below` is in hundredths."""

    disposal: str
    kind: str
    older_than_days: int
    by_occurrence: bool
    metadata: dict[str, str]
    filler: bool
    never_recalled: bool
    usefulness_below: int | None


class Policy(TypedDict):
    rules: list[Rule]
    minimum_days: int


DEFAULT = Policy(
    rules=[
        Rule(
            disposal="archive",
            kind="episode",
            older_than_days=90,
            by_occurrence=False,
            metadata={},
            filler=True,
            never_recalled=True,
            usefulness_below=None,
        )
    ],
    minimum_days=0,
)


@dataclass(frozen=True, slots=True)
class Candidate:
    """An item that is neither a pinned or current fact nor the source of one."""

    revision: int
    id: str
    kind: str
    changed_at: Instant
    """When it was recorded or, if later, when it or a fact that cites it last changed."""
    occurred_at: Instant
    metadata: Mapping[str, str]
    is_filler: bool
    restored_at: Instant | None = None
    is_archived: bool = False
    was_recalled: bool = False
    usefulness: int = 0


class Decision(NamedTuple):
    disposal: str
    reason: str


def _is_old(rule: Rule, item: Candidate, now: Instant) -> bool:
    since = item.occurred_at if rule["by_occurrence"] else item.changed_at
    return max(since, item.restored_at or since) <= now - rule["older_than_days"] * DAY


def _matches(rule: Rule, item: Candidate, now: Instant) -> bool:
    return (
        item.kind == rule["kind"]
        and _is_old(rule, item, now)
        and rule["metadata"].items() <= item.metadata.items()
        and (item.is_filler or not rule["filler"])
        and not (item.was_recalled and rule["never_recalled"])
        and (rule["usefulness_below"] is None or item.usefulness < rule["usefulness_below"])
        and not (item.is_archived and rule["disposal"] == "archive")
    )


def protected_from(policy: Policy, now: Instant) -> Instant | None:
    """What was recorded or changed after this moment is within the minimum retention period."""
    return now - policy["minimum_days"] * DAY if policy["minimum_days"] else None


def decision_on(item: Candidate, policy: Policy, now: Instant) -> Decision | None:
    """The reason quotes no metadata, because a run's report outlives an erasure."""
    if (since := protected_from(policy, now)) is not None and item.changed_at > since:
        return None
    matching = [(number, rule) for number, rule in enumerate(policy["rules"], 1) if _matches(rule, item, now)]
    if not matching:
        return None
    number, rule = min(matching, key=lambda pair: pair[1]["disposal"] != "erase")
    conditions = {
        "filler": rule["filler"],
        "never recalled": rule["never_recalled"],
        "of little use": rule["usefulness_below"] is not None,
        "has the rule's labels": bool(rule["metadata"]),
        f"older than {rule['older_than_days']} days": True,
    }
    met = ", ".join(condition for condition, is_set in conditions.items() if is_set)
    return Decision(rule["disposal"], f"Rule {number} of the retention policy: {met}.")


def may_take(fact: Candidate, episodes: Collection[Candidate], policy: Policy, now: Instant) -> bool:
    """A fact's episodes are erased with it, so they must be as old as a rule that erases the fact asks."""
    erasing = (rule for rule in policy["rules"] if rule["disposal"] == "erase" and _matches(rule, fact, now))
    return any(all(_is_old(rule, episode, now) for episode in episodes) for rule in erasing)


def youngest_at_stake(policy: Policy, now: Instant) -> Instant:
    """Nothing that was recorded later can match a rule."""
    days = min((0 if rule["by_occurrence"] else rule["older_than_days"] for rule in policy["rules"]), default=0)
    return now - max(days, policy["minimum_days"]) * DAY
