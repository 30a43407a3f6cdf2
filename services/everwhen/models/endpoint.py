"""An embedder behind an OpenAI-compatible endpoint."""

import json
from collections.abc import Sequence

import httpx2
import numpy as np
import openai
from numpy.typing import NDArray

from everwhen.models.embedder import ModelUnavailableError, clip, unit_rows
from everwhen.models.openai_access import is_sendable, only_key
from everwhen.models.urls import shown_url, split_query

# A token takes a byte at least, so this stays within OpenAI's 8,192 tokens a text.
_MAX_BYTES = 8000
_TIMEOUT = httpx2.Timeout(30, connect=5)
_MAX_QUOTED_CHARACTERS = 200


class EndpointEmbedder:
    """Learns the size of the vectors from one request when it is made, and holds later replies to it.

    Errors are raised without their causes, which can quote the key.
    """

    def __init__(self, model: str, url: str, api_key: str | None, batch_size: int) -> None:
        self._model = model
        self._batch_size = batch_size
        self._key = (api_key or "").strip()
        self._name = f"The embedding endpoint {shown_url(url)}"
        if not is_sendable(self._key):
            raise ModelUnavailableError(f"{self._name} has an API key with spaces or non-ASCII characters. Correct it.")
        base_url, query = split_query(url)
        self._headers = only_key(self._key, query)
        try:
            self._client = openai.OpenAI(
                base_url=base_url,
                default_query=query,
                # Given no key, the client would take OPENAI_API_KEY. The headers decide what is sent.
                api_key="unused",
                timeout=_TIMEOUT,
                max_retries=1,
                # A redirect to another host drops Authorization, but would keep Azure's header.
                http_client=openai.DefaultHttpxClient(follow_redirects=not self._headers["api-key"]),
            )
        except (httpx2.InvalidURL, ValueError):
            raise ModelUnavailableError(f"{self._name} is not a valid URL. Correct it.") from None
        self.dimensions: int = self._request(["probe"]).shape[1]

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        for start in range(0, len(texts), self._batch_size):
            rows = slice(start, start + self._batch_size)
            # Endpoints refuse the empty text.
            batch = self._request([clip(text, _MAX_BYTES) or " " for text in texts[rows]])
            if batch.shape[1] != self.dimensions:
                raise ModelUnavailableError(
                    f"{self._name} returned vectors of size {batch.shape[1]}, and earlier of size {self.dimensions}. "
                    f"Check that it still serves {self._model}."
                )
            vectors[rows] = batch
        return vectors

    def _request(self, texts: list[str]) -> NDArray[np.float32]:
        try:
            reply = self._client.embeddings.with_raw_response.create(
                model=self._model, input=texts, encoding_format="float", extra_headers=self._headers
            )
        except openai.OpenAIError as error:
            raise ModelUnavailableError(f"{self._name} {self._explain(error)}") from None
        vectors = _parse(reply.content, len(texts))
        if vectors is None and (reported := _error_in(reply.content)):
            raise ModelUnavailableError(f"{self._name} reported an error {self._quoted(reported)}")
        if vectors is None:
            raise ModelUnavailableError(
                f"{self._name} did not return one vector of one size for each text. Check that it is the base URL of "
                "an OpenAI-compatible API."
            )
        return unit_rows(vectors, self._name)

    def _explain(self, error: openai.OpenAIError) -> str:
        if isinstance(error, openai.APITimeoutError):
            return "did not answer in time. Check that it is running and not overloaded."
        if not isinstance(error, openai.APIStatusError):
            return "cannot be reached. Check the URL and that it is running."
        if error.status_code in (401, 403):
            return f"refused access with status {error.status_code}. Check the API key."
        return f"answered with status {error.status_code} {self._quoted(error.body)}"

    def _quoted(self, reported: object) -> str:
        said = str(reported.get("message", "") if isinstance(reported, dict) else reported or "")
        said = said.replace(self._key, "***") if self._key else said
        return (
            f"({said[:_MAX_QUOTED_CHARACTERS]!r}). Check that it is healthy, serves {self._model}, and takes "
            f"{self._batch_size} texts at once (embedder_batch_size)."
        )


def _error_in(body: bytes) -> object:
    """OpenRouter reports some errors with the status 200."""
    try:
        return json.loads(body)["error"]
    except (ValueError, KeyError, TypeError):
        return None


def _parse(body: bytes, count: int) -> NDArray[np.float64] | None:
    """The reply's vectors in the order of the request, or None if it is not `count` vectors of one size."""
    try:
        items = json.loads(body)["data"]
        by_index = {item.get("index", position): item["embedding"] for position, item in enumerate(items)}
        vectors = np.array([by_index[index] for index in range(count)], np.float64)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError):
        return None
    return vectors if len(items) == count and vectors.ndim == 2 else None
