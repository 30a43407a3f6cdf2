"""The DeBERTa-v2 architecture, which v3 shares: BERT's layers, with attention to the distances between tokens."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from everwhen.models.bert_graph import RUNTIME, Weights
from everwhen.models.pair_graph import PairGraph


class DebertaGraph(PairGraph):
    """Takes one unpadded sequence of at most `max_tokens`."""

    def __init__(self, config: Mapping[str, Any], weights: Weights, max_tokens: int) -> None:
        super().__init__(config, weights)
        self._max_tokens = max_tokens
        self._distance_embeddings = distance_embeddings(config, weights)
        self._heads: int = config["num_attention_heads"]
        self._scale = float((3 * config["hidden_size"] / self._heads) ** -0.5)

    def _embeddings(self) -> str:
        return self._normalize(self._words(), "embeddings.LayerNorm")

    def _attend(self, states: str, name: str) -> str:
        query, key, value = self._linears(states, [f"{name}.{part}_proj" for part in ("query", "key", "value")])
        distances = np.arange(-self._max_tokens, self._max_tokens)
        to_position = self._distance_scores(query, f"{name}.key_proj", -distances)
        from_position = self._distance_scores(key, f"{name}.query_proj", distances)
        bias = self.node("Add", [to_position, self.node("Transpose", [from_position], perm=[0, 1, 3, 2])])
        inputs = [query, key, value, "", "", bias]
        return self.node("MultiHeadAttention", inputs, RUNTIME, num_heads=self._heads, scale=self._scale)

    def _distance_scores(self, content: str, projection: str, distances: NDArray[np.int64]) -> str:
        """Adds scores of shape (1, heads, n, n): token i times the embedding of `distances[max_tokens + j - i]`."""
        embedded = self._distance_embeddings[distance_buckets(self._config, distances)]
        table = self._weights(f"{projection}.weight") @ embedded.T
        table = (table + self._weights(f"{projection}.bias")[:, None]) * np.float32(self._scale)
        length, start, end, square = self._bounds
        last = self.integers(-1)
        used = self.node("Slice", [self.constant(table.reshape(self._heads, -1, len(distances))), start, end, last])
        content = self.node("Reshape", [content, self.integers(0, 0, self._heads, -1)])
        scores = self.node("MatMul", [self.node("Transpose", [content], perm=[0, 2, 1, 3]), used])
        # Row i has token j in column n + j - i of 2n. Read from n on, in rows that are one shorter, it is in column j.
        flat = self.node("Reshape", [scores, self.integers(0, 0, -1)])
        flat = self.node("Slice", [flat, length, self.integers(2 * self._max_tokens**2), last])
        return self.node("Slice", [self.node("Reshape", [flat, square]), self.integers(0), length, last])

    @cached_property
    def _bounds(self) -> tuple[str, str, str, str]:
        """The number of tokens, the start and the end of the distances among them, and a shape with a row for each."""
        length, middle = self.node("Shape", ["input_ids"], start=1), self.integers(self._max_tokens)
        shape = self.node("Concat", [self.integers(1, self._heads), length, self.integers(-1)], axis=0)
        return length, self.node("Sub", [middle, length]), self.node("Add", [middle, length]), shape


def distance_embeddings(config: Mapping[str, Any], weights: Weights) -> NDArray[np.float32]:
    table = weights("encoder.rel_embeddings.weight")
    table = table - table.mean(axis=1, keepdims=True)
    table /= np.sqrt(table.var(axis=1, keepdims=True) + config.get("layer_norm_eps", 1e-7))
    table *= weights("encoder.LayerNorm.weight")
    return np.asarray(table + weights("encoder.LayerNorm.bias"), np.float32)


def distance_buckets(config: Mapping[str, Any], distances: NDArray[np.int64]) -> NDArray[np.int64]:
    """Rows of the embeddings. Near distances have one each, and far ones share them on a logarithmic scale."""
    span = config["position_buckets"]
    near, sizes = span // 2, np.abs(distances)
    farthest = config.get("max_relative_positions", -1)
    if farthest < 1:
        farthest = config["max_position_embeddings"]
    far = near + np.ceil(np.log(np.maximum(sizes, near) / near) / np.log((farthest - 1) / near) * (near - 1))
    buckets = np.sign(distances) * np.where(sizes <= near, sizes, far)
    return np.asarray(np.clip(span + buckets, 0, 2 * span - 1), np.int64)
