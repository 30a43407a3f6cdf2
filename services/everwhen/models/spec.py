"""Which embedder to use, and what is known about it before it is loaded."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import platformdirs

from everwhen.models import folder
from everwhen.models.cache import CacheEntry
from everwhen.models.embedder import Embedder, ModelUnavailableError, OnProgress, Progress

if TYPE_CHECKING:
    from everwhen.models.local import LocalEmbedder
    from everwhen.models.pair_encoder import PairEncoder
    from everwhen.models.reranker import LocalReranker

M = TypeVar("M", "LocalEmbedder", "LocalReranker", "PairEncoder")

DEFAULT_PAIR_ENCODER = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
DEFAULT_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
DEFAULT_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_DEFAULT_DIMENSIONS = 384


@dataclass(frozen=True)
class EmbedderSpec:
    model: str = DEFAULT_EMBEDDER
    """A name on the Hugging Face hub, a folder, or the model's name at `url`."""
    url: str | None = None
    """The base URL of an OpenAI-compatible endpoint."""
    api_key: str | None = field(default=None, repr=False)
    cache: Path | None = None
    """Where converted models are kept; by default in the user's cache folder."""
    batch_size: int = 10
    """The most texts in one request to `url`. DashScope takes no more than the default."""

    @cached_property
    def fingerprint(self) -> str:
        """Names the vector space, alike on every machine and fixed for this object's life. Needs no network.

        A folder is known by its contents. While it cannot be read, and so cannot be loaded, its path stands in.
        """
        if self.url:
            return _named("endpoint", self.model)
        if not folder.is_meant(self.model):
            return _named("hub", self.model)
        try:
            return folder.fingerprint(self.model)
        except OSError:
            return _named("unreadable", self.model)

    @property
    def dimensions(self) -> int | None:
        """The size of a vector, where that is known without loading."""
        if self.url:
            return None
        if self.model == DEFAULT_EMBEDDER:
            return _DEFAULT_DIMENSIONS
        manifest = _entry(self.cache, self.fingerprint).manifest()
        return manifest.dimensions if manifest else None

    def is_cached(self) -> bool:
        """Whether a local model is converted and whole. It reads every file."""
        return _entry(self.cache, self.fingerprint).verified() is not None

    def load(self, on_progress: OnProgress | None = None) -> Embedder:
        """Returns the embedder, after fetching and converting it if the cache lacks it.

        Raises `ModelUnavailableError`. `on_progress` is called on this thread.
        """
        report = on_progress or (lambda _: None)
        report(Progress("loading", 0, 0))
        if self.url:
            from everwhen.models.endpoint import EndpointEmbedder

            return EndpointEmbedder(self.model, self.url, self.api_key, self.batch_size)
        from everwhen.models.local import LocalEmbedder

        return _load_local(LocalEmbedder, self.model, self.cache, report)


def load_reranker(model: str, cache: Path | None) -> "LocalReranker":
    """`model` is a hub name or a folder. Raises `ModelUnavailableError`."""
    from everwhen.models.reranker import LocalReranker

    return _load_local(LocalReranker, model, cache, lambda _: None, ".reranker")


def load_pair_encoder(
    source: str,
    layers: Sequence[int],
    cache: Path | None = None,
    on_progress: OnProgress | None = None,
    adapter: Path | None = None,
) -> "PairEncoder":
    """`source` is a hub name or a folder. `layers` count from 1. Raises `ModelUnavailableError`.

    The `adapter` is merged into the weights when they are converted.
    """
    from everwhen.models.pair_encoder import PairEncoder

    if min(layers, default=0) < 1:
        raise ValueError(f"A pair encoder needs one or more layers, counted from 1, not {list(layers)}.")
    suffix = _pairs_suffix(layers, adapter)
    return _load_local(
        PairEncoder, source, cache, on_progress or (lambda _: None), suffix, layers=layers, adapter=adapter
    )


def is_pair_encoder_cached(source: str, layers: Sequence[int], cache: Path | None, adapter: Path | None) -> bool:
    """Whether it is converted and whole. It reads every file."""
    return _entry(cache, EmbedderSpec(source).fingerprint + _pairs_suffix(layers, adapter)).verified() is not None


def _pairs_suffix(layers: Sequence[int], adapter: Path | None) -> str:
    digest = f"-{hashlib.sha256(adapter.read_bytes()).hexdigest()[:12]}" if adapter else ""
    return f".pairs-{'-'.join(map(str, layers))}{digest}"


def _load_local(
    kind: type[M],
    model: str,
    cache: Path | None,
    report: OnProgress,
    suffix: str = "",
    *,
    layers: Sequence[int] = (),
    adapter: Path | None = None,
) -> M:
    try:
        # A folder may have changed since its fingerprint was first read.
        entry = _entry(cache, (folder.fingerprint(model) if folder.is_meant(model) else _named("hub", model)) + suffix)
        if manifest := entry.verified():
            return kind(model, entry.path, manifest.recipe)
        from everwhen.models.conversion import convert_and_load

        return convert_and_load(kind, model, entry, report, layers, adapter)
    except OSError as error:
        raise ModelUnavailableError(
            f"Cannot load the model {model}: {error}. Check the path, its permissions and the free space."
        ) from error


def cache_folder(chosen: Path | None) -> Path:
    return chosen or platformdirs.user_cache_path("everwhen") / "models"


def _entry(cache: Path | None, fingerprint: str) -> CacheEntry:
    return CacheEntry(cache_folder(cache), fingerprint)


def _named(kind: str, model: str) -> str:
    """A label for people, then a digest that tells equal labels apart. Safe as a file name."""
    label = re.sub(r"[^a-z0-9]+", "-", model.rpartition("/")[2].lower())[:40].strip("-") or kind
    return f"{label}-{hashlib.sha256(f'{kind}:{model}'.encode(errors='replace')).hexdigest()[:12]}"
