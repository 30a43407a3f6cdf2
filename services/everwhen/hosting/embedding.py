"""The configured embedder as the services see it: perhaps off, still on its way, or failing."""

import asyncio
import math
import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from everwhen.hosting import extras
from everwhen.hosting.model_status import explained, status_of
from everwhen.hosting.settings import Settings, reveal
from everwhen.models import DEFAULT_EMBEDDER, Embedder, EmbedderLoader, EmbedderSpec
from everwhen_client.errors import FailedPreconditionError, Reason, SetupError, invalid
from everwhen_client.v1 import core_pb2, ingest_pb2

_LOAD_SECONDS = 10.0


def embedder_spec(settings: Settings) -> EmbedderSpec | None:
    if settings.embedder == "none":
        return None
    if settings.embedder_url:
        if not settings.embedder:
            raise SetupError("embedder_url is set, so embedder must name the endpoint's model")
        extras.require("openai")
    model = settings.embedder or DEFAULT_EMBEDDER
    key = reveal(settings.embedder_api_key)
    return EmbedderSpec(model, settings.embedder_url, key, settings.model_cache, settings.embedder_batch_size)


class Embedding:
    def __init__(self, loader: EmbedderLoader | None) -> None:
        self._loader = loader
        self.fingerprint = loader.spec.fingerprint if loader else ""
        self._dimensions = loader.spec.dimensions if loader else None

    @property
    def embedder(self) -> Embedder | None:
        return self._loader.loaded if self._loader else None

    async def soon(self, seconds: float = _LOAD_SECONDS) -> Embedder | None:
        """The embedder, waiting while it is read from the cache but never for a download."""
        deadline = time.monotonic() + seconds
        while not self.embedder and self.status().state == ingest_pb2.MODEL_STATE_LOADING:
            if time.monotonic() >= deadline:
                break
            await asyncio.sleep(0.02)
        return self.embedder

    def status(self, failure: str = "") -> ingest_pb2.ModelStatus:
        """`failure` is what went wrong in the caller's last use of a loaded embedder."""
        status = status_of(self._loader, failure)
        status.dimensions = self.embedder.dimensions if self.embedder else self._dimensions or 0
        return status

    def notices(self, consequence: str, failure: str = "") -> list[core_pb2.Notice]:
        """Says why there are no vectors at present, or nothing if there are."""
        status = self.status(failure)
        if status.state == ingest_pb2.MODEL_STATE_READY:
            return []
        return [core_pb2.Notice(missing="vectors", message=explained("embedding model", status, consequence))]

    async def supplied(self, values: Sequence[float], field: str) -> NDArray[np.float32]:
        """A caller's vector, checked and scaled to unit length."""
        if self._dimensions is None and (embedder := await self.soon()):
            self._dimensions = embedder.dimensions
        if self._dimensions is None:
            why = " ".join(notice.message for notice in self.notices("its size is unknown"))
            raise FailedPreconditionError(f"{field} cannot be used. {why}", Reason.EMBEDDER_UNAVAILABLE)
        if len(values) != self._dimensions:
            raise invalid(field, f"has {len(values)} numbers, and the embedder's vectors have {self._dimensions}")
        numbers = values[:]
        if not math.isfinite(length := math.hypot(*numbers)):
            raise invalid(field, "must not contain NaN or infinity")
        if not length:
            raise invalid(field, "must not be all zeros")
        return np.asarray(np.array(numbers) / length, "<f4")
