"""Runs whole histories through the real index: to fit its ranking, and for the look-alikes that it offers the judge."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from everwhen.memory import episodes
from everwhen.memory.episodes import Episode
from everwhen.memory.follow_ups import Relation
from everwhen.models import Embedder
from everwhen.understanding import likeness
from everwhen.understanding.likeness import Candidate, Evidence
from everwhen.understanding.nearby import StatementIndex
from training.pairs import Pair

FOLDER = Path(__file__).with_name("histories")

_TURN = re.compile(r"(\d+)((?: \w+ [\d, ]+?)*) ?\| (.+)")
_OFFERED = 4


class History(NamedTuple):
    """`labels` are by the numbers of the older and the newer turn. One that only adds to the older is compatible."""

    name: str
    language: str
    turns: dict[int, Episode]
    labels: dict[tuple[int, int], Relation]


class Found(NamedTuple):
    history: History
    turn: Episode
    candidates: list[Candidate]

    def label(self, candidate: Candidate) -> Relation | None:
        """None if the turn takes up a later turn which takes up the candidate: the writer named only that one."""
        labels, older, newer = self.history.labels, candidate.other.revision, self.turn.revision
        if (older, newer) in labels:
            return labels[older, newer]
        tied, waiting = {newer}, [newer]
        while waiting:
            turn = waiting.pop()
            waiting += (new := {end for ends in labels if turn in ends and max(ends) <= newer for end in ends} - tied)
            tied |= new
        return None if older in tied else Relation.COMPATIBLE


def read_histories() -> Iterator[History]:
    for path in sorted(FOLDER.glob("*.txt")):
        first, *lines = path.read_text(encoding="utf-8").splitlines()
        history, day = History(path.stem, first.removeprefix("language: "), {}, {}), ""
        for line in lines:
            day = line if line.startswith("@") else day
            if found := _TURN.fullmatch(line):
                number = int(found[1])
                history.turns[number] = _turn(number, found[3], day)
                for word, olders in re.findall(r"(\w+) ([\d, ]+)", found[2]):
                    label = Relation.COMPATIBLE if word == "adds" else Relation(word)
                    history.labels.update({(int(older), number): label for older in re.findall(r"\d+", olders)})
        yield history


def _turn(number: int, text: str, day: str) -> Episode:
    draft = episodes.Draft(text, "", "user", number, 0, day, "", {}, None, extract=False)
    return episodes.next_version(draft, None, number, number)


def search(history: History, embedder: Embedder | None) -> Iterator[Found]:
    index = StatementIndex()
    index.add(history.turns.values())
    for number, turn in history.turns.items():
        parts = index.parts[number] if embedder else []
        rows = embedder.embed([turn.text[slice(*part.span)] for part in parts]) if embedder else np.empty(0)
        vectors = {part: row.astype("<f2").tobytes() for part, row in zip(parts, rows, strict=True)}
        index.add_vectors((number, part, vector) for part, vector in vectors.items())
        matches = index.matches(turn, vectors)
        others = {key: history.turns[key] for key in likeness.shortlist(matches)}
        yield Found(history, turn, list(likeness.candidates(turn, matches, others)))


def _likest(found: Found, weights: Evidence) -> list[Candidate]:
    ranked = sorted(found.candidates, key=lambda each: np.dot(each.evidence, weights))
    best = {each.other.revision: each for each in ranked}
    return sorted(best.values(), key=lambda each: -np.dot(each.evidence, weights))


def fit_likeness(found: Sequence[Found]) -> Evidence:
    """A logistic regression by Newton's method. A pair of turns counts by its likest pair of parts."""
    weights = Evidence(1, *[0] * (len(Evidence._fields) - 1))
    for _ in range(3):
        labelled = [(own.evidence, each.label(own)) for each in found for own in _likest(each, weights)]
        rows = np.array([row for row, label in labelled if label], float)
        wanted = np.array([label != Relation.COMPATIBLE for _, label in labelled if label], float)
        fitted = np.zeros(rows.shape[1])
        for _ in range(15):
            chances = 1 / (1 + np.exp(-rows @ fitted))
            curvature = (rows.T * chances * (1 - chances)) @ rows + 0.1 * np.eye(len(fitted))
            fitted += np.linalg.solve(curvature, rows.T @ (wanted - chances) - 0.1 * fitted)
        weights = Evidence(*fitted.round(2).tolist())
        # The histories' writers were told to put changes into other conversations, as people do not always.
        weights = weights._replace(in_one_sitting=max(weights.in_one_sitting, -1.5))
    return weights


def offered_pairs(found: Sequence[Found], weights: Evidence) -> Iterator[Pair]:
    """What the judge would be given first for each turn, and the next few if they are not merely compatible."""
    for each in found:
        for place, own in enumerate(_likest(each, weights)[:_OFFERED]):
            if (label := each.label(own)) and (not place or label != Relation.COMPATIBLE):
                older, newer = own.other.text[slice(*own.other_span)], each.turn.text[slice(*own.own_span)]
                yield Pair(each.history.name, each.history.language, label, older, newer)
