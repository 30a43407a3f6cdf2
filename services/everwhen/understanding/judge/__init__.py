"""The learned judge: what a newer statement does to an older one. `training/` makes its weights.

A multilingual encoder, with small updates to its upper layers, reads the two texts together. A linear head reads that.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from everwhen.memory.follow_ups import Relation
from everwhen.models.embedder import ModelUnavailableError, OnProgress
from everwhen.models.spec import is_pair_encoder_cached, load_pair_encoder

if TYPE_CHECKING:
    from everwhen.models.pair_encoder import PairEncoder

LABELS = Relation.CHANGES, Relation.CONTRADICTS, Relation.SAME, Relation.COMPATIBLE
WEIGHTS = Path(__file__).with_name("weights")
ADAPTER, HEAD = "adapter.safetensors", "head.safetensors"
PROBE = "The ferry leaves at six.", "The ferry leaves at seven."

_SAME_ENCODER = 0.98
_SAME = 0.6


class Head(NamedTuple):
    """`layer` is the encoder's that it reads, and `probe` what that gave for `PROBE` when it was trained.

    `likely` and `sure` are the chances of a change from which a statement is marked as disputed, and as outdated.
    `stating` are the weights and the bias of a second head, for `Judge.states`.
    """

    weight: NDArray[np.float32]
    bias: NDArray[np.float32]
    layer: NDArray[np.int64]
    probe: NDArray[np.float32]
    likely: NDArray[np.float32]
    sure: NDArray[np.float32]
    stating: NDArray[np.float32]


class Verdict(NamedTuple):
    """It is `sure` only of a change: of a contradiction, either side may be the true one.

    A pair `is_suspect` if its texts alone would make it a change or a contradiction.
    """

    relation: Relation
    sure: bool
    is_suspect: bool


def features(encoder: "PairEncoder", older: str, newer: str) -> NDArray[np.float32]:
    """The state of the first token, and the mean of all."""
    [states] = encoder.encode([(older, newer)])[0].states
    return np.concatenate([states[0], states.mean(axis=0)])


class Judge:
    def __init__(self, encoder: "PairEncoder", head: Head) -> None:
        self._encoder, self._head = encoder, head

    def chances(self, older: str, newer: str) -> NDArray[np.float32]:
        """Of each of `LABELS`."""
        logits = self._head.weight @ features(self._encoder, older, newer) + self._head.bias
        odds = np.exp(logits - logits.max())
        return np.asarray(odds / odds.sum(), np.float32)

    def states(self, sentence: str, plainly: str) -> float:
        """The log-odds that the sentence says what the plain one does, as true now."""
        return float(self._head.stating @ np.append(features(self._encoder, sentence, plainly), 1))

    def verdict(self, older: str, newer: str, odds: float = 1.0) -> Verdict:
        """`odds` scales those of a change, by what else is known of the pair."""
        if older == newer:
            return Verdict(Relation.SAME, False, False)
        changes, contradicts, same, _ = self.chances(older, newer).tolist()
        is_suspect = bool(changes + contradicts >= self._head.likely)
        if _weighed(changes + contradicts, odds) < self._head.likely:
            return Verdict(Relation.SAME if _weighed(same, odds) >= _SAME else Relation.COMPATIBLE, False, is_suspect)
        if contradicts > changes:
            return Verdict(Relation.CONTRADICTS, False, is_suspect)
        return Verdict(Relation.CHANGES, bool(_weighed(changes, odds) >= self._head.sure), is_suspect)


def _weighed(chance: float, odds: float) -> float:
    return chance * odds / (chance * odds + 1 - chance)


@contextmanager
def _reading(weights: Path | None) -> Iterator[tuple[Path, Head]]:
    folder = weights or WEIGHTS
    try:
        yield folder, Head(**load_file(folder / HEAD))
    except (OSError, SafetensorError, TypeError) as error:
        raise ModelUnavailableError(f"The judge's weights in {folder} cannot be read: {error}.") from error


def is_judge_cached(encoder: str, weights: Path | None, cache: Path | None) -> bool:
    """Raises `ModelUnavailableError` if the weights cannot be read."""
    with _reading(weights) as (folder, head):
        return is_pair_encoder_cached(encoder, [int(head.layer)], cache, folder / ADAPTER)


def load_judge(encoder: str, weights: Path | None, cache: Path | None, on_progress: OnProgress | None = None) -> Judge:
    """`encoder` is a hub name or a folder. Raises `ModelUnavailableError`."""
    with _reading(weights) as (folder, head):
        loaded = load_pair_encoder(encoder, [int(head.layer)], cache, on_progress, folder / ADAPTER)
    found, wanted = features(loaded, *PROBE), head.probe
    if found.shape != wanted.shape or found @ wanted < _SAME_ENCODER * np.linalg.norm(found) * np.linalg.norm(wanted):
        raise ModelUnavailableError(
            f"The judge's weights were trained on another encoder than {encoder}. Set judge_weights to its own."
        )
    return Judge(loaded, head)
