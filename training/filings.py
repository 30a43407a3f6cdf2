"""Reads the sentences that do or do not state a value, and fits the head that tells which."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from everwhen.text.words import content_words
from everwhen.understanding.filing import Filed

FOLDER = Path(__file__).with_name("filings")

_RIDGE = 100


class Example(NamedTuple):
    """`kind` is "+" or "-" as written, or says which part of a "+" was made wrong."""

    batch: str
    kind: str
    sentence: str
    filed: Filed


def read_examples() -> list[Example]:
    return [example for path in sorted(FOLDER.glob("*.txt")) for example in _batch(path)]


def fit_head(examples: Sequence[Example], rows: NDArray[np.float32]) -> NDArray[np.float32]:
    """From the judge's features of each example. It first prints how a head does on a batch that it has not seen."""
    kinds, batches = (np.array([getattr(each, name) for each in examples]) for name in ("kind", "batch"))
    odds = np.zeros(len(examples))
    for is_left_out in (batches == batch for batch in set(batches)):
        head = _fit(rows[~is_left_out], kinds[~is_left_out] == "+")
        odds[is_left_out] = rows[is_left_out] @ head[:-1] + head[-1]
    for kind in sorted(set(kinds)):
        print(
            f"Of {(kinds == kind).sum()} sentences ({kind}), {(odds[kinds == kind] > 0).mean():.0%} state their value"
        )
    return _fit(rows, kinds == "+")


def _fit(rows: NDArray[np.float32], wanted: NDArray[np.bool_]) -> NDArray[np.float32]:
    """A logistic regression by Newton's method, on standardised features."""
    mean, spread = rows.mean(axis=0), rows.std(axis=0)
    scaled = np.c_[(rows - mean) / spread, np.full(len(rows), 10)].astype(np.float32)
    fitted = np.zeros(scaled.shape[1], np.float32)
    for _ in range(7):
        chances = 1 / (1 + np.exp(-scaled @ fitted))
        curvature = (scaled.T * chances * (1 - chances)) @ scaled + _RIDGE * np.eye(len(fitted))
        fitted += np.linalg.solve(curvature, scaled.T @ (wanted - chances) - _RIDGE * fitted)
    weights = fitted[:-1] / spread
    return np.asarray(np.append(weights, 10 * fitted[-1] - weights @ mean), np.float32)


def _batch(path: Path) -> Iterator[Example]:
    draw, lines = random.Random(path.stem), path.read_text(encoding="utf-8").splitlines()
    attributes = [line.split(" | ")[1] for line in lines if line.startswith("@ ")]
    filed, related = None, list[str]()
    for number, line in enumerate(lines, 1):
        if line.startswith("@ ") and len(parts := line[2:].split(" | ")) == 4:
            filed, related = Filed(*parts[:3]), re.split("[;；] ?", parts[3])
        elif filed and line[:2] in ("+ ", "- "):
            yield Example(path.stem, line[0], line[2:], filed)
            if line[0] == "+":
                kind, wrong = draw.choice(list(_made_wrong(line[2:], filed, related, attributes, draw)))
                yield Example(path.stem, kind, line[2:], wrong)
        elif line:
            raise ValueError(f"{path}, line {number}, is neither the head of a group nor a sentence of one")


def _made_wrong(
    sentence: str, filed: Filed, related: list[str], attributes: list[str], draw: random.Random
) -> Iterator[tuple[str, Filed]]:
    """As the suggestions that the judge is asked about can be."""
    yield "related attribute", filed._replace(attribute=draw.choice(related))
    yield "other attribute", filed._replace(attribute=draw.choice([a for a in attributes if a != filed.attribute]))
    if filed.value[0].isupper():
        yield "swapped", Filed(filed.value, filed.attribute, filed.subject)
    named = set(content_words(" ".join(filed)))
    if words := [
        word for word in re.findall(r"[^\W\d]{3,12}\b", sentence) if not named.issuperset(content_words(word))
    ]:
        yield "other value", filed._replace(value=draw.choice(words))
