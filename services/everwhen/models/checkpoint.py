"""Reads a published model's settings: which weights to use, and how to get a text's vector from them."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
SAFETENSORS = "model.safetensors"
_MODULES = "modules.json"
_POOLING = "1_Pooling/config.json"
_SENTENCE_CONFIG = "sentence_bert_config.json"
_TOKENIZER_CONFIG = "tokenizer_config.json"
# In order of preference: int8 first.
_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")

SETTINGS = (CONFIG, _MODULES, _POOLING, _SENTENCE_CONFIG, _TOKENIZER_CONFIG)
FILES = (*SETTINGS, TOKENIZER, SAFETENSORS, *_GRAPHS, *(f"{graph}_data" for graph in _GRAPHS))

_USUAL_MAX_TOKENS = 512
# Attention's memory grows with the square of the length.
_MAX_TOKENS = 2048
_MAX_PAIR_TOKENS = 192

# The settings that a graph assumes: the value that an absent one has, and the values that it may have.
_Assumptions = Mapping[str, tuple[object, list[object]]]
_BERT: _Assumptions = {
    "hidden_act": ("gelu", ["gelu"]),
    "position_embedding_type": ("absolute", ["absolute"]),
}
_DEBERTA: _Assumptions = {
    "hidden_act": ("gelu", ["gelu"]),
    "relative_attention": (False, [True]),
    "share_att_key": (False, [True]),
    "position_biased_input": (True, [False]),
    "pos_att_type": (None, [["p2c", "c2p"], ["c2p", "p2c"], "p2c|c2p", "c2p|p2c"]),
    "position_buckets": (-1, [256]),
    "norm_rel_ebd": ("none", ["layer_norm"]),
    "type_vocab_size": (0, [0]),
    "conv_kernel_size": (0, [0]),
}
_PAIR_ENCODERS = {"bert": _BERT, "roberta": _BERT, "xlm-roberta": _BERT, "deberta-v2": _DEBERTA}


class UnsupportedModelError(Exception):
    """The model is of a kind that cannot be run. The message says why, as a clause."""


@dataclass(frozen=True)
class Recipe:
    """How a text becomes a vector."""

    graph: str
    pooling: Literal["mean", "cls"]
    max_tokens: int
    lowercase: bool


@dataclass(frozen=True)
class Checkpoint:
    config: Mapping[str, Any]
    weights: tuple[str, ...]
    """`SAFETENSORS` alone, or an ONNX graph and any data file of its own."""
    recipe: Recipe


def read(path: Path, available: Collection[str], layers: Sequence[int] = ()) -> Checkpoint:
    """Needs only the `SETTINGS` on disk, so that an unusable model is refused before its weights are fetched.

    With `layers`, the model is read as a pair encoder that gives their states.
    """
    for name in (CONFIG, TOKENIZER):
        if name not in available:
            raise UnsupportedModelError(f"it has no {name}")
    settings = {name: json.loads((path / name).read_bytes()) for name in SETTINGS if name in available}
    if layers:
        return _pair_encoder(settings, available, max(layers))
    for module in settings.get(_MODULES, []):
        kind = module["type"].rpartition(".")[2]
        if kind not in ("Transformer", "Pooling", "Normalize"):
            raise UnsupportedModelError(f"it has a {kind} module")
        if kind == "Pooling" and _POOLING not in settings:
            raise UnsupportedModelError(f"it has no {_POOLING}")
    weights = _choose_weights(settings[CONFIG], available)
    recipe = Recipe(
        graph=Path(weights[0]).with_suffix(".onnx").name,
        pooling=_pooling(settings.get(_POOLING, {"pooling_mode": "mean"})),
        max_tokens=_max_tokens(settings),
        lowercase=bool(settings.get(_SENTENCE_CONFIG, {}).get("do_lower_case")),
    )
    return Checkpoint(settings[CONFIG], weights, recipe)


def _pair_encoder(settings: Mapping[str, Any], available: Collection[str], depth: int) -> Checkpoint:
    config = settings[CONFIG]
    if obstacle := _obstacle_to_conversion(config, available, _PAIR_ENCODERS):
        raise UnsupportedModelError(obstacle)
    if depth > config["num_hidden_layers"]:
        raise UnsupportedModelError(f"it has {config['num_hidden_layers']} layers, and layer {depth} is needed")
    recipe = Recipe("model.onnx", "mean", min(_max_tokens(settings), _MAX_PAIR_TOKENS), lowercase=False)
    return Checkpoint(config, (SAFETENSORS,), recipe)


def _choose_weights(config: Mapping[str, Any], available: Collection[str]) -> tuple[str, ...]:
    obstacle = _obstacle_to_conversion(config, available, {"bert": _BERT})
    if obstacle is None:
        return (SAFETENSORS,)
    for graph in _GRAPHS:
        if graph in available:
            return tuple(name for name in (graph, f"{graph}_data") if name in available)
    raise UnsupportedModelError(f"{obstacle}, and it has no ONNX file")


def _obstacle_to_conversion(
    config: Mapping[str, Any], available: Collection[str], architectures: Mapping[str, _Assumptions]
) -> str | None:
    if config.get("model_type") not in architectures:
        return f"its architecture is {config.get('model_type')}, not {' or '.join(architectures)}"
    for key, (default, allowed) in architectures[config["model_type"]].items():
        if config.get(key, default) not in allowed:
            return f"its {key} is {config.get(key, default)}, not {allowed[0]}"
    return None if SAFETENSORS in available else f"it has no {SAFETENSORS}"


def _pooling(config: Mapping[str, Any]) -> Literal["mean", "cls"]:
    # Older files have a flag for each mode, newer ones name the mode.
    flags = [key.removeprefix("pooling_mode_") for key, on in config.items() if key.startswith("pooling_mode_") and on]
    match config.get("pooling_mode", flags):
        case "mean" | ["mean" | "mean_tokens"]:
            return "mean"
        case "cls" | ["cls" | "cls_token"]:
            return "cls"
        case other:
            raise UnsupportedModelError(f"its pooling is {other}, not mean or CLS")


def _max_tokens(settings: Mapping[str, Any]) -> int:
    trained = settings.get(_SENTENCE_CONFIG, {}).get("max_seq_length")
    stated = trained or settings.get(_TOKENIZER_CONFIG, {}).get("model_max_length") or _USUAL_MAX_TOKENS
    return int(min(stated, settings[CONFIG].get("max_position_embeddings", _USUAL_MAX_TOKENS), _MAX_TOKENS))
