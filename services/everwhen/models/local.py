"""An embedder that runs in this process."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from everwhen.models import priority
from everwhen.models.checkpoint import TOKENIZER, Recipe
from everwhen.models.embedder import ModelUnavailableError, clip, unit_rows
from everwhen.models.runtime import open_session

# Several times what a token takes in any script, so that the tokenizer still makes the cut that counts.
MAX_BYTES_A_TOKEN = 32
_MAX_THREADS = 8
_MIN_TEXTS_A_THREAD = 2


class LocalEmbedder:
    """Runs each text by itself, and spreads a call's texts over the cores.

    Padded batches are no quicker on a CPU, and int8 scales are shared within one. This way a text's vector does not
    depend on its company, and memory does not grow with the call.
    """

    def __init__(self, name: str, path: Path, recipe: Recipe) -> None:
        self._name = name
        self._recipe = recipe
        try:
            # Compiling a large vocabulary takes most of the time, and releases the GIL.
            with ThreadPoolExecutor(1, "open-session") as pool:
                session = pool.submit(open_session, path / recipe.graph)
                self._tokenizer = open_tokenizer(path / TOKENIZER, recipe.max_tokens)
            self._session = session.result()
            self._inputs = [each.name for each in self._session.get_inputs()]
            outputs = [each.name for each in self._session.get_outputs()]
            self._output = "last_hidden_state" if "last_hidden_state" in outputs else outputs[0]
            self.dimensions = len(self._pooled("probe"))
        except Exception as error:  # ONNX Runtime's errors have no base class of their own.
            raise ModelUnavailableError(
                f"The model {name} does not run as a text embedder ({error}). Check its files or choose another."
            ) from error

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = np.empty((len(texts), self.dimensions), np.float32)

        def fill(row: int) -> None:
            vectors[row] = self._pooled(texts[row])

        threads = min(len(texts) // _MIN_TEXTS_A_THREAD, cores(), _MAX_THREADS)
        try:
            if threads <= 1:
                for row in range(len(texts)):
                    fill(row)
            else:
                # A pool for each call, so that a small call never queues behind a large one. Longest first, so that
                # the threads finish together.
                with ThreadPoolExecutor(threads, "embed", priority.lower) as pool:
                    list(pool.map(fill, sorted(range(len(texts)), key=lambda row: -len(texts[row]))))
        except Exception as error:
            raise ModelUnavailableError(
                f"The model {self._name} failed ({error}). Check the free memory and the model's files."
            ) from error
        return unit_rows(vectors, f"The model {self._name}")

    def _pooled(self, text: str) -> NDArray[np.float32]:
        text = clip(text, self._recipe.max_tokens * MAX_BYTES_A_TOKEN)
        # A "[SEP]" in the text is text, not a separator.
        encoding = self._tokenizer.encode(text.lower() if self._recipe.lowercase else text, encode_special_tokens=True)
        ids = np.array([encoding.ids], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        ((states,),) = self._session.run([self._output], {name: known[name] for name in self._inputs})
        return np.asarray(states[0] if self._recipe.pooling == "cls" else states.mean(axis=0), np.float32)


def open_tokenizer(path: Path, max_tokens: int) -> CompiledTokenizer:
    tokenizer = Tokenizer.from_file(path)
    tokenizer.padding = None
    tokenizer.truncation = Truncation(max_tokens)
    return tokenizer.compile()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
