"""Updates of any relation, given as facts in plain text, all in one space.

`templated.jsonl` has invented names in sentences that a model wrote without sight of the code that reads them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from everwhen.evaluation import recall
from everwhen.evaluation.json_lines import read_texts
from everwhen.evaluation.recall import Progress
from everwhen.evaluation.updates.scoring import Share, comes_first, search, share_of
from everwhen_client import Claim, Client, Memory

OWN_DATA = Path(__file__).with_name("templated.jsonl")
_OLDER, _NEWER = datetime(2026, 1, 15, tzinfo=UTC), datetime(2026, 2, 15, tzinfo=UTC)


@dataclass(frozen=True)
class Update:
    older: str
    newer: str
    question: str


@dataclass(frozen=True)
class Report:
    newer_first: Share


def read_updates(path: Path) -> list[Update]:
    return [Update(*texts) for texts in read_texts(path, ("older", "newer", "question"))]


def _record(memory: Memory, texts: Sequence[str], since: datetime) -> list[set[str]]:
    """For each text, the id of its fact, if it gave one."""
    results = memory.record_facts([Claim(text, valid_from=since) for text in texts])
    recall.settle(memory)
    return [{result.fact.id} if result.fact else set() for result in results]


def evaluate(client: Client, updates: Sequence[Update], progress: Progress) -> Report:
    memory = client.space("templated")
    progress("Templated updates: recording", 0, 1)
    older = _record(memory, [update.older for update in updates], _OLDER)
    newer = _record(memory, [update.newer for update in updates], _NEWER)
    ordered = []
    for number, update in enumerate(updates):
        progress("Templated updates: asking", number, len(updates))
        ordered.append(comes_first(search(memory, update.question), newer[number], older[number]))
    return Report(share_of(ordered))
