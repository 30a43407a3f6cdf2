"""Reads order and marks off the hits of a search. A fact's hit stands for the episodes that it cites."""

from collections.abc import Iterable, Set
from dataclasses import dataclass

from everwhen.evaluation import recall
from everwhen_client import Hit, Hits, Memory

DEPTH = 100


@dataclass(frozen=True)
class Share:
    """`share` is None where there was nothing to count."""

    part: int
    whole: int
    share: float | None


def share_of(results: Iterable[bool]) -> Share:
    counted = list(results)
    return Share(sum(counted), len(counted), sum(counted) / len(counted) if counted else None)


def search(memory: Memory, question: str, *, with_llm: bool = False) -> Hits:
    """An LLM reads in the judge's place, and leaves unjudged the follow-ups that it does not name."""
    return recall.ask(memory, question, recall.FULL, DEPTH, kinds=None, excused=["judge"] * with_llm)


def stands_for(hit: Hit, ids: Set[str]) -> bool:
    return hit.id in ids or (hit.fact is not None and not ids.isdisjoint(hit.fact.sources))


def comes_first(hits: Iterable[Hit], these: Set[str], others: Set[str]) -> bool:
    """False if neither side is found. A hit that stands for both sides decides nothing."""
    sides = ((stands_for(hit, these), stands_for(hit, others)) for hit in hits)
    return next((this for this, other in sides if this != other), False)


def is_marked(hits: Iterable[Hit], ids: Set[str]) -> bool:
    return any(hit.disputed or hit.outdated for hit in hits if stands_for(hit, ids))
