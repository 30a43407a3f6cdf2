"""The graph of a pair encoder: the states after chosen layers, with int8 products that bear large activations."""

import math
from collections.abc import Sequence

import numpy as np
import onnx
from numpy.typing import NDArray

from everwhen.models.bert_graph import RUNTIME, BertGraph, quantize_rows

_BLOCK = 32


class PairGraph(BertGraph):
    """Takes one sequence at a time."""

    def model(self, layers: Sequence[int]) -> onnx.ModelProto:
        """The output has the shape (layers, tokens, width). Layers count from 1."""
        states = self.layers(max(layers))
        return self.finish(self.node("Concat", [states[layer - 1] for layer in layers], axis=0), "states")

    def _linears(self, states: str, names: Sequence[str]) -> list[str]:
        """A few values in a few tokens are far larger than the rest, which one int8 scale would round away.

        So blocks of the input and of the weights are rotated alike, which spreads such values and keeps the product,
        and each token is scaled by itself. That is as exact as 8-bit `MatMulNBits`, and quicker.
        """
        matrices = [self._weights(f"{name}.weight") for name in names]
        width = matrices[0].shape[1]
        rotation = _hadamard(math.gcd(width, _BLOCK))
        blocks = self.node("Reshape", [states, self.integers(-1, len(rotation))])
        rotated = self.node("MatMul", [blocks, self.constant(rotation)])
        rotated = self.node("Reshape", [rotated, self.integers(1, -1, width)])
        peaks = self.node("ReduceMax", [self.node("Abs", [rotated]), self.integers(-1)])
        peaks = self.node("Max", [peaks, self.constant(np.array(1e-12, np.float32))])
        scaled = self.node("Div", [rotated, peaks])
        outputs = []
        for name, matrix in zip(names, matrices, strict=True):
            values, scales = quantize_rows((matrix.reshape(-1, len(rotation)) @ rotation).reshape(matrix.shape))
            inputs = [scaled, self.constant(values.T), self.constant(scales[:, 0])]
            product = self.node("Mul", [self.node("DynamicQuantizeMatMul", inputs, RUNTIME), peaks])
            outputs.append(self.node("Add", [product, self._stored(f"{name}.bias")]))
        return outputs


def _hadamard(size: int) -> NDArray[np.float32]:
    """An orthogonal matrix whose entries are all equally large. `size` is a power of two.

    Its rows have mixed signs, or it would gather a block's mean, which is not zero after GELU, into one value.
    """
    indices = np.arange(size)
    signs = np.bitwise_count(indices[:, None] & indices) + np.bitwise_count(indices & (indices >> 1))[:, None]
    return np.asarray((-1.0) ** signs / math.sqrt(size), np.float32)
