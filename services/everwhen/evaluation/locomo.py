"""Recall on LoCoMo (Maharana et al. 2024): long conversations, with questions that name their evidence turns.

Each conversation becomes a space, and each turn an episode. The questions are those of categories 1 to 4 that have
evidence. Recall@10 is the mean, over questions, of the share of evidence turns among the first ten episodes.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean
from typing import Any

from everwhen.evaluation import recall
from everwhen.evaluation.recall import FULL, Asked, Progress, Question, Ranking, Row
from everwhen.text.token_estimate import estimate
from everwhen_client import Client, Episode, Memory
from everwhen_client.errors import invalid

CONTEXT_BUDGET = 2000


@dataclass(frozen=True)
class Conversation:
    turns: list[Episode]
    questions: list[Question]


@dataclass(frozen=True)
class Report:
    """`recall_at_10` is the full ranking's. The sizes are means over the questions, in estimated tokens."""

    conversations: int
    episodes: int
    questions: int
    embedder: str | None
    recall_at_10: float
    rows: list[Row]
    evidence_in_context: float
    context_tokens: int
    history_tokens: int


def read_conversations(path: Path) -> list[Conversation]:
    with recall.reading(path, "LoCoMo") as samples:
        conversations = [Conversation(list(turns_of(s["conversation"])), list(_questions(s["qa"]))) for s in samples]
    if not any(conversation.questions for conversation in conversations):
        raise invalid(str(path), "has no question with evidence in categories 1 to 4")
    return conversations


def turns_of(conversation: Mapping[str, Any]) -> Iterator[Episode]:
    sittings = [key for key in conversation if re.fullmatch(r"session_\d+", key)]
    for sitting in sorted(sittings, key=lambda key: int(key.removeprefix("session_"))):
        date = datetime.strptime(conversation[f"{sitting}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        for turn in conversation[sitting]:
            photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            text = turn["text"] + photo
            yield Episode(
                text, speaker=turn["speaker"], occurred_at=date, conversation=sitting, source_id=turn["dia_id"]
            )


def _questions(entries: Sequence[Mapping[str, Any]]) -> Iterator[Question]:
    for entry in entries:
        evidence = frozenset(re.findall(r"D\d+:\d+", " ".join(entry.get("evidence") or ())))
        if evidence and 1 <= int(entry["category"]) <= 4:
            yield Question(entry["question"], str(entry["category"]), evidence)


def evaluate(
    client: Client, conversations: Sequence[Conversation], rankings: Sequence[Ranking], progress: Progress
) -> Report:
    """Load the conversations into an empty store, and ask every question under each ranking, and after a night."""
    memories = [client.space(f"conversation-{number}") for number in range(len(conversations))]
    asked: list[tuple[Memory, Question]] = []
    for number, (memory, conversation) in enumerate(zip(memories, conversations, strict=True)):
        progress("Loading conversations", number, len(conversations))
        recall.load(memory, conversation.turns)
        asked += [(memory, question) for question in conversation.questions]
    rows = [recall.measure(ranking, asked, 10, progress) for ranking in rankings]
    in_context = _measure_context(asked, progress)
    for memory in memories:
        memory.consolidate()
        recall.settle(memory)
    rows.append(recall.measure(Ranking("full ranking, after a night"), asked, 10, progress))
    sizes = len(conversations), sum(len(conversation.turns) for conversation in conversations), len(asked)
    full = rows[rankings.index(FULL)].recall
    return Report(*sizes, client.status().embedder.name, full, rows, *in_context, _history_tokens(conversations))


def _measure_context(asked: Asked, progress: Progress) -> tuple[float, int]:
    """A turn counts only if the text has all of it."""
    shares, sizes = [], []
    for number, (memory, question) in enumerate(asked):
        progress("Asking for contexts", number, len(asked))
        context = memory.context(question.text, CONTEXT_BUDGET, tokenizer="estimate", uncounted=True)
        found = question.evidence & {hit.source_id for hit in context.hits if not hit.partial}
        shares.append(len(found) / len(question.evidence))
        sizes.append(context.tokens)
    return fmean(shares), round(fmean(sizes))


def _history_tokens(conversations: Sequence[Conversation]) -> int:
    sizes = [estimate("\n".join(f"{turn.speaker}: {turn.text}" for turn in each.turns)) for each in conversations]
    return round(fmean(sizes, [len(each.questions) for each in conversations]))
