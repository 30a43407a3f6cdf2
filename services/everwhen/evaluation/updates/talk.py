"""Pairs of turns that one person said weeks apart, of which the newer is an `update` or `compatible`.

Each pair gets a space of its own, among the older turns of other pairs in its language.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from everwhen.evaluation.json_lines import read_texts
from everwhen.evaluation.recall import Progress
from everwhen.evaluation.updates.cases import Case, Judge
from everwhen.evaluation.updates.loading import Loader
from everwhen.evaluation.updates.scoring import Share, comes_first, is_marked, search, share_of, stands_for
from everwhen_client import Client, Episode, Memory

CONTEXT_TOKENS = 500
OTHER_TURNS = 10
# The older turn is said on day 0, and the others on days around it.
_DAY_0, _OTHER_DAYS, _NEWER_DAY = datetime(2026, 1, 15, 12, tzinfo=UTC), (*range(-14, 0), *range(1, 15)), 28
MOST_OTHER_TURNS = len(_OTHER_DAYS)


@dataclass(frozen=True)
class Pair:
    language: str
    older: str
    newer: str
    question: str
    outcome: str


@dataclass(frozen=True)
class Row:
    """The first three shares are of the updates, and the last three of the compatible pairs."""

    language: str
    newer_first: Share
    older_marked: Share
    newer_in_context: Share
    outdated_or_ended: Share
    any_mark: Share
    older_first: Share


@dataclass(frozen=True)
class Report:
    total: Row
    languages: list[Row]
    cpu_ms_per_turn: float | None


@dataclass(frozen=True)
class _Result:
    pair: Pair
    newer_first: bool
    older_first: bool
    marked: bool
    outdated_or_ended: bool
    newer_in_context: bool
    case: Case


def read_pairs(path: Path) -> list[Pair]:
    fields = "language", "older", "newer", "question"
    return [Pair(*texts) for texts in read_texts(path, fields, ("update", "compatible"))]


def _turn(text: str, day: int) -> Episode:
    return Episode(text, occurred_at=_DAY_0 + timedelta(days=day), conversation=f"day-{day}")


def _history(pair: Pair, pairs: Sequence[Pair], most: int) -> dict[int, str]:
    """What was said before the newer turn, by day and in order."""
    others = sorted({each.older for each in pairs if each.language == pair.language} - {pair.older, pair.newer})
    draw = random.Random(pair.older)
    texts = draw.sample(others, min(most, len(others)))
    return dict(sorted([(0, pair.older), *zip(draw.sample(_OTHER_DAYS, len(texts)), texts, strict=True)]))


def _result(memory: Memory, pair: Pair, history: dict[int, str], loader: Loader) -> _Result:
    stored = loader.load(memory, [_turn(text, day) for day, text in history.items()])
    first = stored[list(history).index(0)]
    older = {first.episode.id}
    stated = {fact.id for fact in memory.query_facts() if older.intersection(fact.sources)}
    [second] = loader.load(memory, [_turn(pair.newer, _NEWER_DAY)])
    newer = {second.episode.id}
    ended = bool(stated - {fact.id for fact in memory.query_facts()})
    hits = search(memory, pair.question, with_llm=loader.with_llm)
    context = memory.context(pair.question, CONTEXT_TOKENS, tokenizer="estimate", uncounted=True)
    judge, is_update = Judge(memory), pair.outcome == "update"
    return _Result(
        pair,
        newer_first=comes_first(hits, newer, older),
        older_first=comes_first(hits, older, newer),
        marked=is_marked(hits, older),
        outdated_or_ended=ended or any(hit.outdated for hit in hits if stands_for(hit, older)),
        newer_in_context=pair.newer in context.text or any(stands_for(hit, newer) for hit in context.hits),
        case=judge.update(pair.question, [first], [second]) if is_update else judge.pair(pair.question, first, second),
    )


def _row(language: str, results: Sequence[_Result]) -> Row:
    updates = [each for each in results if each.pair.outcome == "update"]
    compatible = [each for each in results if each.pair.outcome == "compatible"]
    return Row(
        language,
        newer_first=share_of(each.newer_first for each in updates),
        older_marked=share_of(each.marked for each in updates),
        newer_in_context=share_of(each.newer_in_context for each in updates),
        outdated_or_ended=share_of(each.outdated_or_ended for each in compatible),
        any_mark=share_of(each.marked or each.outdated_or_ended for each in compatible),
        older_first=share_of(each.older_first for each in compatible),
    )


def evaluate(
    client: Client, pairs: Sequence[Pair], loader: Loader, progress: Progress, first: int | None, others: int
) -> tuple[Report, list[Case]]:
    """The other turns are drawn from all `pairs`, so that a recording of the `first` serves a longer run too."""
    results, chosen = [], pairs[:first]
    for number, pair in enumerate(chosen):
        progress("Talk: pairs", number, len(chosen))
        results.append(_result(client.space(f"talk-{number}"), pair, _history(pair, pairs, others), loader))
    languages = dict.fromkeys(pair.language for pair in chosen)
    rows = [_row(language, [each for each in results if each.pair.language == language]) for language in languages]
    return Report(_row("all", results), rows, loader.cpu_ms_per_turn), [each.case for each in results]
