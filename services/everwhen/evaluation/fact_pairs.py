"""What becomes of two facts given as plain text, the second valid a month after the first.

A file has one JSON object a line, with `language`, `older`, `newer` and the right `outcome`: `replace` (the older
ends), `coexist` (both stay) or `same` (one fact). Each pair is recorded in a space of its own.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from everwhen.evaluation.json_lines import read_texts
from everwhen.evaluation.recall import settle
from everwhen_client import Client, Memory

_OUTCOMES = ("replace", "coexist", "same")
_OLDER, _NEWER = datetime(2026, 1, 15, tzinfo=UTC), datetime(2026, 2, 15, tzinfo=UTC)


@dataclass(frozen=True)
class Pair:
    language: str
    older: str
    newer: str
    outcome: str


@dataclass(frozen=True)
class Miss:
    """`result` is `replaced`, `merged`, `flagged` or `both` (both stay, unmarked)."""

    pair: Pair
    result: str


@dataclass(frozen=True)
class Row:
    """`lost` are `coexist` pairs that lack a side. A conflict is needless unless the pair is `replace`."""

    language: str
    replace: int
    replaced: int
    flagged: int
    coexist: int
    lost: int
    same: int
    merged: int
    needless_conflicts: int


@dataclass(frozen=True)
class Report:
    total: Row
    languages: list[Row]
    misses: list[Miss]


def read_pairs(path: Path) -> list[Pair]:
    return [Pair(*texts) for texts in read_texts(path, ("language", "older", "newer"), _OUTCOMES)]


def _result(memory: Memory, pair: Pair) -> str:
    older = memory.record_fact(pair.older, valid_from=_OLDER).fact
    newer = memory.record_fact(pair.newer, valid_from=_NEWER).fact
    settle(memory)
    if older and newer and older.id == newer.id:
        return "merged"
    if memory.conflicts():
        return "flagged"
    current = {fact.id for fact in memory.query_facts(valid_at=_NEWER)}
    return "both" if older and newer and {older.id, newer.id} <= current else "replaced"


def _row(language: str, results: Sequence[tuple[Pair, str]]) -> Row:
    outcomes = Counter(pair.outcome for pair, _ in results)
    counts = Counter((pair.outcome, result) for pair, result in results)
    return Row(
        language=language,
        replace=outcomes["replace"],
        replaced=counts["replace", "replaced"],
        flagged=counts["replace", "flagged"],
        coexist=outcomes["coexist"],
        lost=counts["coexist", "replaced"] + counts["coexist", "merged"],
        same=outcomes["same"],
        merged=counts["same", "merged"],
        needless_conflicts=counts["coexist", "flagged"] + counts["same", "flagged"],
    )


def evaluate(client: Client, pairs: Sequence[Pair], progress: Callable[[str, int, int], None]) -> Report:
    results = []
    for number, pair in enumerate(pairs):
        progress("Recording pairs", number, len(pairs))
        results.append((pair, _result(client.space(f"pair-{number}"), pair)))
    right = dict(zip(_OUTCOMES, ("replaced", "both", "merged"), strict=True))
    languages = dict.fromkeys(pair.language for pair in pairs)
    return Report(
        _row("all", results),
        [_row(language, [each for each in results if each[0].language == language]) for language in languages],
        [Miss(pair, result) for pair, result in results if result != right[pair.outcome]],
    )
