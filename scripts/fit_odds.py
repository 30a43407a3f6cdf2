"""Fits the weights of `comparison.odds` to the tests' pairs: `python -m scripts.fit_odds`."""

import json
from pathlib import Path

import numpy as np

from everwhen.understanding.rules.comparison.alignment import contrast
from everwhen.understanding.rules.comparison.doubt import is_doubtful
from everwhen.understanding.rules.comparison.odds import signs
from everwhen.understanding.rules.comparison.outline import outline
from everwhen.understanding.rules.comparison.overlap import side

_PAIRS = Path(__file__).parent.parent / "tests/understanding/statement_pairs"
# The rules were made from these same pairs, and so miss far fewer of them than of others.
_WEIGHT_OF_A_MISS = 2.0
_STEPS, _SHRINKAGE = 5000, 0.001


def main() -> None:
    rows, changes, shares = [], [], []
    for path in sorted({*_PAIRS.rglob("*.jsonl")} - {*_PAIRS.glob("unseen/*")}):
        for pair in map(json.loads, path.read_text("utf-8").splitlines()):
            older, newer = outline(pair["older"]), outline(pair["newer"])
            spans, is_change = contrast(older, newer), pair["outcome"] == "replace"
            rows.append(signs(side(older, newer), side(newer, older), spans))
            changes.append(is_change)
            shares.append(_WEIGHT_OF_A_MISS if is_change and not is_doubtful(older, newer, spans) else 1.0)
    table = np.array([list(row.values()) for row in rows], dtype=float)
    weights = np.zeros(table.shape[1])
    for _ in range(_STEPS):
        errors = (1 / (1 + np.exp(-table @ weights)) - np.array(changes)) * shares
        weights -= table.T @ errors / sum(shares) + _SHRINKAGE * weights
    print(json.dumps(dict(zip(rows[0], weights.round(1).tolist(), strict=True)), indent=4))


if __name__ == "__main__":
    main()
