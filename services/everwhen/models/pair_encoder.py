"""An encoder that reads two texts together, and gives the hidden states of their tokens."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from everwhen.models.checkpoint import TOKENIZER, Recipe
from everwhen.models.embedder import ModelUnavailableError, clip
from everwhen.models.local import MAX_BYTES_A_TOKEN, open_tokenizer
from everwhen.models.runtime import open_session


@dataclass(frozen=True)
class PairStates:
    states: NDArray[np.float32]
    """Of shape (layers, tokens, width), with the layers in the order asked for. The model's own markers are tokens."""
    second: int
    """The index of the second text's first token; if that text is empty, of the closing marker."""


class PairEncoder:
    """Runs each pair by itself on the calling thread, so that its states do not depend on its company."""

    def __init__(self, name: str, path: Path, recipe: Recipe) -> None:
        self.name = name
        self._max_bytes = recipe.max_tokens * MAX_BYTES_A_TOKEN
        try:
            self._tokenizer = open_tokenizer(path / TOKENIZER, recipe.max_tokens)
            self._session = open_session(path / recipe.graph)
            # BERT has one separator between the texts, and RoBERTa two.
            _, *self._separators, _ = self._tokenizer.encode(("", "")).ids
        except Exception as error:  # ONNX Runtime's errors have no base class of their own.
            raise ModelUnavailableError(f"The model {name} cannot be opened ({error}). Check its files.") from error
        self.dimensions: int = self.encode([("probe", "probe")])[0].states.shape[-1]

    def encode(self, pairs: Sequence[tuple[str, str]]) -> list[PairStates]:
        """A pair that is too long loses the end of its longer text first. Any thread may call it."""
        try:
            return [self._encode(first, second) for first, second in pairs]
        except Exception as error:
            raise ModelUnavailableError(f"The model {self.name} does not run as a pair encoder ({error}).") from error

    def _encode(self, first: str, second: str) -> PairStates:
        texts = clip(first, self._max_bytes), clip(second, self._max_bytes)
        pair = self._tokenizer.encode(texts, encode_special_tokens=True)
        inputs = {"input_ids": pair.ids, "attention_mask": pair.attention_mask, "token_type_ids": pair.type_ids}
        (states,) = self._session.run(None, {name: np.array([row], np.int64) for name, row in inputs.items()})
        return PairStates(states, list(pair.ids).index(self._separators[0], 1) + len(self._separators))


def write_tokenizer(source: Path, target: Path) -> None:
    """Copies a tokenizer so that no text yields a marker such as "[SEP]".

    A Unigram vocabulary holds the markers as ordinary pieces too. With a space in them, they match no word.
    """
    tokenizer = json.loads(source.read_bytes())
    if isinstance(tokenizer["model"]["vocab"], list):  # Only Unigram's is, and older files do not name the type.
        markers = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
        for entry in (entry for entry in tokenizer["model"]["vocab"] if entry[0] in markers):
            entry[0] += " "
        for token in (token for token in tokenizer["added_tokens"] if token["special"]):
            token["content"] += " "
    target.write_text(json.dumps(tokenizer, ensure_ascii=False), encoding="utf-8")
