"""Updates and contradictions in the user turns of BEAM (Tavakoli et al. 2025), with one space a chat."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from everwhen.evaluation import recall
from everwhen.evaluation.recall import Progress
from everwhen.evaluation.updates.cases import Case, Judge
from everwhen.evaluation.updates.loading import Loader
from everwhen.evaluation.updates.scoring import Share, comes_first, is_marked, search, share_of
from everwhen_client import Client, Episode
from everwhen_client.errors import invalid

_KINDS = ("update", "contradiction")


@dataclass(frozen=True)
class Question:
    """`first` and `second` are the source ids of the original and the update, or of a contradiction's two sides."""

    kind: str
    text: str
    first: frozenset[str]
    second: frozenset[str]


@dataclass(frozen=True)
class Chat:
    turns: list[Episode]
    questions: list[Question]


@dataclass(frozen=True)
class Report:
    update_first: Share
    contradiction_marked: Share
    cpu_ms_per_turn: float | None


def read_chats(path: Path) -> list[Chat]:
    """Those that have a question."""
    with recall.reading(path, "BEAM") as entries:
        chats = [chat for chat in map(_chat, entries) if chat.questions]
    if not chats:
        raise invalid(str(path), "has no question")
    return chats


def _chat(entry: Any) -> Chat:
    turns = [_turn(turn) for turn in entry["turns"] if turn["text"].strip()]
    questions = [_question(question) for question in entry["questions"]]
    ids = {turn.source_id for turn in turns}
    if len(ids) < len(turns):
        raise ValueError("two turns of one chat have the same id")
    for question in questions:
        if not (question.first and question.second and question.first | question.second <= ids):
            raise ValueError(f"first and second must name turns of the chat, for {question.text!r}")
    return Chat(turns, questions)


def _turn(turn: Any) -> Episode:
    when = datetime.strptime(turn["date"], "%Y-%m-%d").replace(tzinfo=UTC) + timedelta(minutes=turn["id"])
    return Episode(turn["text"], occurred_at=when, conversation=str(turn["conversation"]), source_id=str(turn["id"]))


def _question(question: Any) -> Question:
    if question["kind"] not in _KINDS:
        raise ValueError(f"a question's kind must be {' or '.join(_KINDS)}")
    first, second = (frozenset(map(str, question[side])) for side in ("first", "second"))
    return Question(question["kind"], question["question"].strip(), first, second)


def evaluate(client: Client, chats: Sequence[Chat], loader: Loader, progress: Progress) -> tuple[Report, list[Case]]:
    updates, contradictions, cases = [], [], []
    for number, chat in enumerate(chats):
        progress("BEAM: chats", number, len(chats))
        memory = client.space(f"beam-{number}")
        stored, judge = loader.load_by_source(memory, chat.turns), Judge(memory)
        for question in chat.questions:
            hits = search(memory, question.text, with_llm=loader.with_llm)
            sides = [
                [turn for key, turn in stored.items() if key in side] for side in (question.first, question.second)
            ]
            first, second = ({turn.episode.id for turn in side} for side in sides)
            if question.kind == "update":
                updates.append(comes_first(hits, second, first))
                cases.append(judge.update(question.text, *sides))
            else:
                contradictions.append(is_marked(hits, first | second))
    return Report(share_of(updates), share_of(contradictions), loader.cpu_ms_per_turn), cases
