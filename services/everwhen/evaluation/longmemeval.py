"""Recall on LongMemEval (Wu et al. 2024): chats with an assistant, all pooled in one space.

Pooling makes each question's chats the others' haystack, so the figures do not compare with published ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from everwhen.evaluation import recall
from everwhen.evaluation.recall import FULL, Progress, Question, Ranking, Row
from everwhen_client import Client, Episode
from everwhen_client.errors import invalid


@dataclass(frozen=True)
class Pool:
    turns: list[Episode]
    questions: list[Question]


@dataclass(frozen=True)
class Report:
    episodes: int
    questions: int
    recall_at_10: float
    rows: list[Row]


def read_pool(path: Path, first: int | None = None) -> Pool:
    turns: dict[str, Episode] = {}
    questions = []
    with recall.reading(path, "LongMemEval") as entries:
        for entry in entries[:first]:
            evidence = set()
            for name, date, chat in zip(
                *(entry[f"haystack_{k}"] for k in ("session_ids", "dates", "sessions")), strict=True
            ):
                when = datetime.strptime(date[:10] + date[-6:], "%Y/%m/%d %H:%M").replace(tzinfo=UTC)
                for number, turn in enumerate(turn for turn in chat if turn["content"].strip()):
                    key = f"{name}/{number}"
                    turns[key] = Episode(
                        turn["content"], role=turn["role"], occurred_at=when, conversation=name, source_id=key
                    )
                    evidence |= {key} if turn.get("has_answer") else set()
            if evidence and not entry["question_id"].endswith("_abs"):
                questions.append(Question(entry["question"], entry["question_type"], frozenset(evidence)))
    if not questions:
        raise invalid(str(path), "has no question with evidence")
    return Pool(list(turns.values()), questions)


def evaluate(client: Client, pool: Pool, rankings: Sequence[Ranking], progress: Progress) -> Report:
    memory = client.space("pool")
    progress("Loading the chats", 0, 1)
    recall.load(memory, pool.turns)
    rows = [recall.measure(ranking, [(memory, each) for each in pool.questions], 10, progress) for ranking in rankings]
    return Report(len(pool.turns), len(pool.questions), rows[rankings.index(FULL)].recall, rows)
