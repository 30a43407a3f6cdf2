"""Fills a cache entry from a folder or from the hub."""

import logging
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import onnx
from safetensors import SafetensorError

from everwhen.models import checkpoint, folder
from everwhen.models.bert_graph import BertGraph, Weights
from everwhen.models.cache import CacheEntry, remove
from everwhen.models.checkpoint import Checkpoint, UnsupportedModelError
from everwhen.models.deberta_graph import DebertaGraph
from everwhen.models.embedder import ModelUnavailableError, OnProgress, Progress
from everwhen.models.local import LocalEmbedder
from everwhen.models.pair_encoder import PairEncoder, write_tokenizer
from everwhen.models.pair_graph import PairGraph
from everwhen.models.reranker import LocalReranker

logger = logging.getLogger(__name__)

_PAIR_ENCODERS = "a DeBERTa-v3, BERT, RoBERTa or XLM-R model with safetensors weights"
_OTHER_MODELS = (
    "a BERT model with safetensors weights or a model with an ONNX file, with mean or CLS pooling, or serve it from an "
    "OpenAI-compatible endpoint"
)

M = TypeVar("M", LocalEmbedder, LocalReranker, PairEncoder)


def convert_and_load(
    kind: type[M], model: str, entry: CacheEntry, report: OnProgress, layers: Sequence[int], adapter: Path | None
) -> M:
    """Of several processes that call this together, one converts; the others wait and load its result."""
    with entry.locked():
        manifest = entry.verified()
        if manifest is None:
            if entry.path.exists():
                logger.warning("The cached model in %s is damaged and will be rebuilt.", entry.path)
            return _convert(kind, model, entry, report, layers, adapter)
    return kind(model, entry.path, manifest.recipe)


def _convert(
    kind: type[M], model: str, entry: CacheEntry, report: OnProgress, layers: Sequence[int], adapter: Path | None
) -> M:
    try:
        source, found = _gather(model, entry, report, layers)
        with entry.draft() as draft:
            report(Progress("converting", 0, 0))
            if layers:
                _write_pair_encoder(source, found, draft, layers, adapter)
            else:
                _write(source, found, draft, scores=kind is LocalReranker)
            report(Progress("loading", 0, 0))
            # Loading tries a text, so only a model that runs is published.
            loaded = kind(model, draft, found.recipe)
            entry.publish(found.recipe, loaded.dimensions)
            return loaded
    except UnsupportedModelError as error:
        choice = _PAIR_ENCODERS if layers else _OTHER_MODELS
        raise ModelUnavailableError(f"Cannot use the model {model}: {error}. Choose {choice}.") from error
    except (SafetensorError, ValueError, KeyError, TypeError, AttributeError) as error:
        remove(entry.downloads)
        raise ModelUnavailableError(
            f"The files of the model {model} are damaged or incomplete ({error!r}). Replace them or choose another."
        ) from error


def _gather(model: str, entry: CacheEntry, report: OnProgress, layers: Sequence[int]) -> tuple[Path, Checkpoint]:
    if folder.is_meant(model):
        path = folder.locate(model)
        return path, checkpoint.read(path, folder.files(path), layers)
    from everwhen.models.hub import HubModel

    remote = HubModel(model, entry.downloads)
    remote.fetch([name for name in checkpoint.SETTINGS if name in remote.files], lambda _: None)
    found = checkpoint.read(entry.downloads, remote.files, layers)
    remote.fetch([checkpoint.TOKENIZER, *found.weights], report)
    return entry.downloads, found


def _write(source: Path, found: Checkpoint, draft: Path, *, scores: bool) -> None:
    shutil.copyfile(source / checkpoint.TOKENIZER, draft / checkpoint.TOKENIZER)
    if found.weights != (checkpoint.SAFETENSORS,):
        for name in found.weights:
            shutil.copyfile(source / name, draft / Path(name).name)
        return
    graph = BertGraph(found.config, Weights(source / checkpoint.SAFETENSORS))
    states = graph.encoder()
    model = graph.finish(graph.classifier(states), "logits") if scores else graph.finish(states, "last_hidden_state")
    _save(model, draft / found.recipe.graph)


def _write_pair_encoder(
    source: Path, found: Checkpoint, draft: Path, layers: Sequence[int], adapter: Path | None
) -> None:
    write_tokenizer(source / checkpoint.TOKENIZER, draft / checkpoint.TOKENIZER)
    weights = Weights(source / checkpoint.SAFETENSORS, adapter)
    relative = found.config["model_type"] == "deberta-v2"
    graph = (
        DebertaGraph(found.config, weights, found.recipe.max_tokens) if relative else PairGraph(found.config, weights)
    )
    _save(graph.model(layers), draft / found.recipe.graph)


def _save(model: onnx.ModelProto, path: Path) -> None:
    # ONNX Runtime maps a separate data file, so processes share the word table.
    data = path.with_name(f"{path.name}_data")
    data.touch()  # Created by onnx, it would be readable by its owner alone.
    onnx.save_model(model, path, save_as_external_data=True, location=data.name)
