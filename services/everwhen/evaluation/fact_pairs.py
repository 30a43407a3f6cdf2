"""What becomes of two facts given as plain text, the second valid a month after the first.

A file has one JSON object a line, with `language`, `older`, `newer` and the right `outcome`: `replace` (the older
ends), `coexist` (both stay) or `same` (one fact). Each pair is recorded in a space of its own.
"""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from everwhen_client import Client, Memory
from everwhen_client.errors import invalid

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
    try:
        lines = path.read_bytes()
    except OSError as error:
        raise invalid(str(path), f"cannot be read: {error.strerror}") from error
    try:
        text = lines.decode(json.detect_encoding(lines))
    except UnicodeError as error:
        raise invalid(str(path), f"is not UTF-8 or UTF-16: {error}") from error
    pairs = [_pair(line, f"{path}, line {n},") for n, line in enumerate(text.split("\n"), start=1) if line.strip()]
    if not pairs:
        raise invalid(str(path), "holds no pair")
    return pairs


def _pair(line: str, place: str) -> Pair:
    try:
        record = json.loads(line)
    except ValueError as error:
        raise invalid(place, f"is not JSON: {error}") from error
    values = [
        record.get(name) if isinstance(record, dict) else None for name in ("language", "older", "newer", "outcome")
    ]
    texts = [value for value in values if isinstance(value, str) and value.strip()]
    if len(texts) < len(values) or texts[-1] not in _OUTCOMES:
        raise invalid(place, f"needs language, older, newer, and an outcome of {', '.join(_OUTCOMES)}")
    return Pair(*texts)


def _result(memory: Memory, pair: Pair) -> str:
    older = memory.record_fact(pair.older, valid_from=_OLDER).fact
    newer = memory.record_fact(pair.newer, valid_from=_NEWER).fact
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
