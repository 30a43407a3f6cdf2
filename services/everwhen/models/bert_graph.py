"""Turns a BERT checkpoint into an int8 ONNX graph of ONNX Runtime's fused operators."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open
from safetensors.numpy import load_file

INPUTS = ("input_ids", "attention_mask", "token_type_ids")
RUNTIME = "com.microsoft"
_ROWS_AT_ONCE = 16_384
_PREFIX = re.compile(r"^(bert|roberta|deberta)\.")


class Weights:
    """A safetensors file, saved with or without a task's head, in any floating-point type.

    An `adapter` holds low-rank updates (LoRA): `NAME.up` times `NAME.down` is added to the matrix `NAME`.
    """

    def __init__(self, checkpoint: Path, adapter: Path | None = None) -> None:
        self._path = checkpoint
        self._updates = {name: each.astype(np.float32) for name, each in load_file(adapter).items()} if adapter else {}
        # Early checkpoints call a normalisation's weight and bias gamma and beta.
        self._names = {
            _PREFIX.sub("", stored).replace(".gamma", ".weight").replace(".beta", ".bias"): stored
            for stored in self._open().keys()  # noqa: SIM118 - not a mapping
        }

    def __call__(self, name: str) -> NDArray[np.float32]:
        """Reads a tensor by its name in a model without a head."""
        tensor = np.asarray(self._tensor(name)[:], np.float32)
        if f"{name}.up" not in self._updates:
            return tensor
        return np.asarray(tensor + self._updates[f"{name}.up"] @ self._updates[f"{name}.down"], np.float32)

    def blocks(self, name: str) -> Iterator[NDArray[np.float32]]:
        """Reads a large matrix some rows at a time."""
        rows = self._tensor(name).get_shape()[0]
        for start in range(0, rows, _ROWS_AT_ONCE):
            yield np.asarray(self._tensor(name)[start : min(start + _ROWS_AT_ONCE, rows)], np.float32)

    def _tensor(self, name: str) -> Any:
        if name not in self._names:
            raise ValueError(f"{self._path.name} has no tensor {name}")
        return self._open().get_slice(self._names[name])

    def _open(self) -> Any:
        # For each read, since what was read stays in memory while the file is mapped.
        return safe_open(self._path, framework="numpy")


class BertGraph:
    """A graph under construction. Call `encoder`, add any head with `linear` and `node`, then `finish`."""

    def __init__(self, config: Mapping[str, Any], weights: Weights) -> None:
        self._config = config
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def encoder(self) -> str:
        """Adds the whole encoder. Returns the name of its hidden states, of shape (batch, tokens, width)."""
        return self.layers(self._config["num_hidden_layers"])[-1]

    def layers(self, count: int) -> list[str]:
        """Adds the first `count` layers of the encoder. Returns the names of the hidden states after each."""
        states = [self._embeddings()]
        for index in range(count):
            states.append(self._layer(states[-1], f"encoder.layer.{index}"))
        return states[1:]

    def classifier(self, states: str) -> str:
        """Adds the head of a sequence classifier, which reads the first token."""
        first = self.node("Gather", [states, self.constant(np.array(0, np.int64))], axis=1)
        return self.linear(self.node("Tanh", [self.linear(first, "pooler.dense")]), "classifier")

    def linear(self, states: str, name: str) -> str:
        """Adds the checkpoint's linear layer `name`, with a scale for each output column.

        The operator scales its input as a whole, so rows of one batch shift each other's results slightly.
        """
        values, scales = quantize_rows(self._weights(f"{name}.weight"))
        inputs = [states, self.constant(values.T), self.constant(scales[:, 0]), "", self._stored(f"{name}.bias")]
        return self.node("DynamicQuantizeMatMul", inputs, RUNTIME)

    def node(self, operator: str, inputs: list[str], domain: str = "", **attributes: Any) -> str:
        """Adds an operator, and returns the name of its output."""
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def constant(self, value: NDArray[Any]) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(value, name))
        return name

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def finish(self, value: str, name: str) -> onnx.ModelProto:
        """Returns the model whose only output, called `name`, is `value`."""
        graph = helper.make_graph(
            [*self._nodes, helper.make_node("Identity", [value], [name])],
            "bert",
            [helper.make_tensor_value_info(each, TensorProto.INT64, ["batch", "tokens"]) for each in INPUTS],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None)],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)

    def _words(self) -> str:
        # EmbedLayerNormalization takes only float tables, and the word table is most of a multilingual model.
        blocks = map(quantize_rows, self._weights.blocks("embeddings.word_embeddings.weight"))
        table, scales = map(np.concatenate, zip(*blocks, strict=True))
        words = self.node("Cast", [self.node("Gather", [self.constant(table), "input_ids"])], to=TensorProto.FLOAT)
        return self.node("Mul", [words, self.node("Gather", [self.constant(scales), "input_ids"])])

    def _embeddings(self) -> str:
        # RoBERTa counts positions from after its padding token.
        first = 0 if self._config["model_type"] == "bert" else self._config["pad_token_id"] + 1
        table = self.constant(self._weights("embeddings.position_embeddings.weight")[first:])
        positions = self.node("Slice", [table, self.integers(0), self.node("Shape", ["input_ids"], start=1)])
        types = self.node("Gather", [self._stored("embeddings.token_type_embeddings.weight"), "token_type_ids"])
        summed = self.node("Add", [self._words(), self.node("Add", [types, positions])])
        return self._normalize(summed, "embeddings.LayerNorm")

    def _layer(self, states: str, name: str) -> str:
        states = self._output(self._attend(states, f"{name}.attention.self"), states, f"{name}.attention.output")
        inner = self.node("Gelu", self._linears(states, [f"{name}.intermediate.dense"]), RUNTIME)
        return self._output(inner, states, f"{name}.output")

    def _attend(self, states: str, name: str) -> str:
        projections = self._linears(states, [f"{name}.{part}" for part in ("query", "key", "value")])
        mask = self.node("Cast", ["attention_mask"], to=TensorProto.INT32)
        heads = self._config["num_attention_heads"]
        return self.node("MultiHeadAttention", [*projections, "", mask], RUNTIME, num_heads=heads)

    def _output(self, states: str, residual: str, name: str) -> str:
        summed = self.node("Add", [*self._linears(states, [f"{name}.dense"]), residual])
        return self._normalize(summed, f"{name}.LayerNorm")

    def _linears(self, states: str, names: Sequence[str]) -> list[str]:
        """Adds linear layers that read the same states."""
        return [self.linear(states, name) for name in names]

    def _normalize(self, states: str, name: str) -> str:
        inputs = [states, self._stored(f"{name}.weight"), self._stored(f"{name}.bias")]
        epsilon = float(self._config.get("layer_norm_eps", 1e-12))
        return self.node("LayerNormalization", inputs, epsilon=epsilon)

    def _stored(self, name: str) -> str:
        return self.constant(self._weights(name))


def quantize_rows(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Returns int8 values and a column of scales, one for each row, whose product approximates `matrix`."""
    peaks = np.maximum(matrix.max(axis=1, keepdims=True), -matrix.min(axis=1, keepdims=True))
    scales = np.where(peaks > 0, peaks / 127, 1).astype(np.float32)
    return np.rint(matrix / scales).astype(np.int8), scales
