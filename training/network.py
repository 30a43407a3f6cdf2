"""The upper layers of the encoder in PyTorch, with a low-rank update (LoRA) of each matrix, and the head."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from everwhen.models.bert_graph import Weights
from everwhen.models.deberta_graph import distance_buckets, distance_embeddings
from everwhen.understanding.judge import LABELS

HALF = torch.bfloat16

_RANK = 16
_UPDATE_SCALE = 2.0
_FEATURE_SCALE = 0.3


class Network:
    """Takes the states that the layers below `first` have left. It computes in bfloat16, and learns in float32."""

    def __init__(self, config: Mapping[str, Any], weights: Weights, first: int) -> None:
        self._config, self._heads = config, config["num_attention_heads"]
        self._layers = [f"encoder.layer.{number}" for number in range(first, config["num_hidden_layers"])]
        self._distances = None
        if config["model_type"] == "deberta-v2":
            self._distances = torch.from_numpy(distance_embeddings(config, weights)).to(HALF)
        suffix = "" if self._distances is None else "_proj"
        self._projections = [f"attention.self.{part}{suffix}" for part in ("query", "key", "value")]
        matrices = [*self._projections, "attention.output.dense", "intermediate.dense", "output.dense"]
        self._frozen = {
            name: torch.from_numpy(weights(name)).to(HALF)
            for layer in self._layers
            for part in (*matrices, "attention.output.LayerNorm", "output.LayerNorm")
            for name in (f"{layer}.{part}.weight", f"{layer}.{part}.bias")
        }
        self._updates: dict[str, Tensor] = {}
        for name in (f"{layer}.{part}.weight" for layer in self._layers for part in matrices):
            rows, columns = self._frozen[name].shape
            self._updates[f"{name}.down"] = (torch.randn(_RANK, columns) / math.sqrt(3 * columns)).requires_grad_()
            self._updates[f"{name}.up"] = torch.zeros(rows, _RANK, requires_grad=True)
        self._weight = torch.zeros(len(LABELS), 2 * config["hidden_size"], requires_grad=True)
        self._bias = torch.zeros(len(LABELS), requires_grad=True)
        self.parameters = [*self._updates.values(), self._weight, self._bias]

    def adapter(self) -> dict[str, NDArray[np.float16]]:
        scaled = {name: each * (_UPDATE_SCALE if name.endswith(".up") else 1) for name, each in self._updates.items()}
        return {name: each.detach().numpy().astype(np.float16) for name, each in scaled.items()}

    def head(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return (self._weight * _FEATURE_SCALE).detach().numpy(), self._bias.detach().numpy()

    def logits(self, states: Tensor, is_token: Tensor) -> Tensor:
        padding = torch.zeros(is_token.shape, dtype=HALF).masked_fill(~is_token, -1e4)[:, None, None]
        for layer in self._layers:
            attended = self._linear(self._attend(states, padding, layer), f"{layer}.attention.output.dense")
            states = self._normalize(states + attended, f"{layer}.attention.output.LayerNorm")
            inner = functional.gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states = self._normalize(states + self._linear(inner, f"{layer}.output.dense"), f"{layer}.output.LayerNorm")
        mean = (states.float() * is_token[..., None]).sum(1) / is_token.sum(1, keepdim=True)
        return functional.linear(torch.cat([states[:, 0].float(), mean], 1) * _FEATURE_SCALE, self._weight, self._bias)

    def _attend(self, states: Tensor, padding: Tensor, layer: str) -> Tensor:
        names = [f"{layer}.{part}" for part in self._projections]
        query, key, value = (self._by_head(states, name) for name in names)
        scores, terms, length = query @ key.transpose(2, 3), 1, states.shape[1]
        if self._distances is not None:
            distances, terms = np.arange(-length, length), 3
            to_position = self._by_head(self._distances[distance_buckets(self._config, -distances)], names[1])
            from_position = self._by_head(self._distances[distance_buckets(self._config, distances)], names[0])
            scores = scores + _by_token(query @ to_position.transpose(2, 3))
            scores = scores + _by_token(key @ from_position.transpose(2, 3)).transpose(2, 3)
        shares = (scores * (terms * query.shape[-1]) ** -0.5 + padding).softmax(-1)
        return (shares @ value).transpose(1, 2).reshape(states.shape)

    def _by_head(self, states: Tensor, name: str) -> Tensor:
        projected = self._linear(states, name)
        return projected.view(-1, states.shape[-2], self._heads, states.shape[-1] // self._heads).transpose(1, 2)

    def _linear(self, states: Tensor, name: str) -> Tensor:
        down, up = self._updates[f"{name}.weight.down"].to(HALF), self._updates[f"{name}.weight.up"] * _UPDATE_SCALE
        frozen = functional.linear(states, self._frozen[f"{name}.weight"], self._frozen[f"{name}.bias"])
        return frozen + functional.linear(functional.linear(states, down), up.to(HALF))

    def _normalize(self, states: Tensor, name: str) -> Tensor:
        weight, bias = self._frozen[f"{name}.weight"], self._frozen[f"{name}.bias"]
        return functional.layer_norm(states, weight.shape, weight, bias, self._config.get("layer_norm_eps", 1e-12))


def _by_token(by_distance: Tensor) -> Tensor:
    """Row i has token j in column n + j - i of 2n. Read from n on, in rows that are one shorter, it is in column j."""
    batch, heads, length, _ = by_distance.shape
    return by_distance.flatten(2)[..., length:].view(batch, heads, length, -1)[..., :length]
