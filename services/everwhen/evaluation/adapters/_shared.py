"""Turns other systems' answers into ours."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from everwhen.evaluation.system_under_test import Recalled
from everwhen.text.token_estimate import estimate
from everwhen_client import Cardinality, Fact, FactResult, Operation
from everwhen_client.errors import invalid


def wording(text: str | None, subject: str | None, attribute: str | None, value: str | None) -> str:
    if not (text or (subject and attribute and value)):
        raise invalid("text", "is required without a subject, an attribute and a value")
    return text or f"{subject}'s {attribute} is {value}"


def fact(
    fact_id: str,
    text: str,
    parts: Sequence[str | None],
    valid: tuple[datetime, datetime | None],
    recorded_from: datetime,
    sources: Sequence[str],
) -> Fact:
    """`parts` are the subject, the attribute and the value."""
    subject, attribute, value = parts
    return Fact(
        id=fact_id,
        text=text,
        subject=subject,
        attribute=attribute,
        value=value,
        valid_from=valid[0],
        valid_to=valid[1],
        recorded_from=recorded_from,
        recorded_to=None,
        sources=tuple(sources),
        disputed=False,
        pinned=False,
        cardinality=Cardinality.UNKNOWN,
        conflict_id=None,
        claim_count=1,
        etag="",
        negated=False,
        extracted=False,
    )


def result(operation: Operation, done: Fact | None) -> FactResult:
    return FactResult(operation if done else Operation.NOOP, "", done, (), None, 0, ())


def matching(facts: Iterable[Fact], subject: str | None, attribute: str | None) -> list[Fact]:
    return [each for each in facts if subject in (None, each.subject) and attribute in (None, each.attribute)]


def within(items: Iterable[Recalled], budget: int) -> tuple[list[Recalled], int]:
    """The best items that fit, a line each."""
    kept, used = [], 0
    for item in items:
        if used + (size := estimate(item.text) + 1) > budget:
            break
        kept.append(item)
        used += size
    return kept, used
