"""What the measurements of recall share: loading spaces, asking under several rankings, and the rows that result."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any, TypeAlias

from everwhen_client import Episode, FailedPreconditionError, Hits, Memory, StoredEpisodes
from everwhen_client.errors import invalid

Progress: TypeAlias = Callable[[str, int, int], None]

_TURNS_A_WRITE = 100
_BONUSES = ("context", "speaker", "date", "detail", "recency", "graph", "usefulness")


@dataclass(frozen=True)
class Question:
    """`evidence` are source ids."""

    text: str
    category: str
    evidence: frozenset[str]


Asked: TypeAlias = Sequence[tuple[Memory, Question]]


@dataclass(frozen=True)
class Ranking:
    name: str
    disabled: Sequence[str] = ()
    mode: str = "fast"
    reword: Callable[[str], str] = field(default=str)


@dataclass(frozen=True)
class Row:
    ranking: str
    recall: float
    by_category: Mapping[str, float]


FULL = Ranking("full ranking")
ARMS = (
    Ranking("keywords only", ("fuzzy", "vector", *_BONUSES)),
    Ranking("vectors only", ("keyword", "fuzzy", *_BONUSES)),
)
PRECISE = Ranking("precise mode", mode="precise")
# The other signals apply to facts, or need feedback, and only episodes are asked for.
WITHOUT_EACH = tuple(Ranking(f"without {name}", (name,)) for name in ("keyword", "fuzzy", "vector", *_BONUSES[:6]))


@contextmanager
def reading(path: Path, data_set: str) -> Iterator[Any]:
    """A JSON file's content. What goes wrong in the block is blamed on its format."""
    try:
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise invalid(str(path), f"cannot be read: {error.strerror}") from error
    except ValueError as error:
        raise invalid(str(path), f"is not JSON: {error}") from error
    try:
        yield content
    except (KeyError, TypeError, ValueError, AttributeError, IndexError) as error:
        cause = f"it lacks the field {error}" if isinstance(error, KeyError) else str(error)
        raise invalid(str(path), f"is not in {data_set}'s format: {cause}") from error


def settle(memory: Memory, check: Callable[[], None] | None = None) -> None:
    """Every evaluation waits for the background work here. `check` is called each second, and may raise."""
    if notices := memory.settle(follow_ups=True, on_progress=lambda _: check and check()).notices:
        raise FailedPreconditionError(f"this cannot be measured without vectors, facts and links. {notices[0].message}")


def writes(episodes: Sequence[Episode], *, with_llm: bool) -> list[Sequence[Episode]]:
    """The parts to store, settling after each. With an LLM each is one write, so that no request depends on timing."""
    if not with_llm:
        return [episodes]
    return [episodes[start : start + _TURNS_A_WRITE] for start in range(0, len(episodes), _TURNS_A_WRITE)]


def load(memory: Memory, episodes: Sequence[Episode]) -> StoredEpisodes:
    stored = memory.add_episodes(episodes)
    settle(memory)
    return stored


def ask(
    memory: Memory,
    text: str,
    ranking: Ranking,
    limit: int,
    kinds: Sequence[str] | None = ("episode",),
    excused: Sequence[str] = (),
) -> Hits:
    """A search that lacks a signal is an error, unless that is `excused`."""
    hits = memory.search(
        ranking.reword(text),
        limit=limit,
        mode=ranking.mode,
        kinds=kinds,
        disabled_signals=ranking.disabled,
        uncounted=True,
    )
    if lacking := [notice for notice in hits.notices if notice.missing not in ("language", "time", *excused)]:
        raise FailedPreconditionError(f"a search lacked a signal. {lacking[0].message}")
    return hits


def measure(ranking: Ranking, asked: Asked, limit: int, progress: Progress) -> Row:
    """The mean, over the questions, of the share of evidence among the first episodes."""
    shares: dict[str, list[float]] = {}
    for number, (memory, question) in enumerate(asked):
        progress(f"Asking, {ranking.name}", number, len(asked))
        found = question.evidence & {hit.source_id for hit in ask(memory, question.text, ranking, limit)}
        shares.setdefault(question.category, []).append(len(found) / len(question.evidence))
    recall = fmean(share for category in shares.values() for share in category)
    return Row(ranking.name, recall, {category: fmean(shares[category]) for category in sorted(shares)})
