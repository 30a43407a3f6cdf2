"""Recall on XQuAD (Artetxe et al. 2020): the same paragraphs and questions in several languages.

Each language is a space, and each paragraph an episode. A question is asked of its own language, and of English.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from everwhen.evaluation import recall
from everwhen.evaluation.recall import Progress, Question, Ranking, Row
from everwhen_client import Client, Episode, Memory
from everwhen_client.errors import invalid


@dataclass(frozen=True)
class Edition:
    paragraphs: list[Episode]
    questions: list[Question]


@dataclass(frozen=True)
class Report:
    """A row's categories are the languages, and such as `de>en` for German questions over English text."""

    paragraphs: int
    questions: int
    rows: list[Row]


def read_editions(folder: Path) -> dict[str, Edition]:
    """From files named such as `de.json` or `xquad.de.json`."""
    editions = {}
    for path in sorted(folder.glob("*.json")):
        language = path.stem.rpartition(".")[2]
        with recall.reading(path, "XQuAD") as content:
            found = [paragraph for article in content["data"] for paragraph in article["paragraphs"]]
            paragraphs = [Episode(each["context"], source_id=str(n), extract=False) for n, each in enumerate(found)]
            asked = ((str(n), question["question"]) for n, each in enumerate(found) for question in each["qas"])
            editions[language] = Edition(paragraphs, [Question(text, language, frozenset([n])) for n, text in asked])
    if not editions:
        raise invalid(str(folder), "is not a folder with a JSON file for each language")
    return editions


def evaluate(
    client: Client, editions: Mapping[str, Edition], rankings: Sequence[Ranking], progress: Progress
) -> Report:
    asked: list[tuple[Memory, Question]] = []
    for number, (language, edition) in enumerate(editions.items()):
        progress("Loading paragraphs", number, len(editions))
        recall.load(client.space(language), edition.paragraphs)
        asked += [(client.space(language), question) for question in edition.questions]
        if language != "en" and "en" in editions:
            asked += [(client.space("en"), replace(each, category=f"{language}>en")) for each in edition.questions]
    rows = [recall.measure(ranking, asked, 5, progress) for ranking in rankings]
    return Report(sum(len(edition.paragraphs) for edition in editions.values()), len(asked), rows)
