"""Whether the turns that LoCoMo's observations cite give a fact, with one space a conversation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from everwhen.evaluation import locomo, recall
from everwhen.evaluation.recall import Progress
from everwhen.evaluation.updates.cases import Case, Judge
from everwhen.evaluation.updates.loading import Loader
from everwhen_client import Client, Episode
from everwhen_client.errors import invalid


@dataclass(frozen=True)
class Conversation:
    """`observed` are source ids."""

    turns: list[Episode]
    observed: frozenset[str]


def read_conversations(path: Path) -> list[Conversation]:
    with recall.reading(path, "LoCoMo") as samples:
        conversations = [
            Conversation(list(locomo.turns_of(s["conversation"])), _cited(s["observation"])) for s in samples
        ]
    if not any(turn.source_id in each.observed for each in conversations for turn in each.turns):
        raise invalid(str(path), "has no observation that cites a turn")
    return conversations


def _cited(sittings: Any) -> frozenset[str]:
    """An observation is a text, and then one id, several in a text, or a list of them."""
    cited = (each[1:] for speakers in sittings.values() for noted in speakers.values() for each in noted)
    return frozenset(key for ids in cited for key in re.findall(r"D\d+:\d+", str(ids)))


def evaluate(client: Client, conversations: Sequence[Conversation], loader: Loader, progress: Progress) -> list[Case]:
    cases = []
    for number, conversation in enumerate(conversations):
        progress("LoCoMo: conversations", number, len(conversations))
        memory = client.space(f"locomo-{number}")
        stored, judge = loader.load_by_source(memory, conversation.turns), Judge(memory)
        cases += [judge.observed(turn) for key, turn in stored.items() if key in conversation.observed]
    return cases
