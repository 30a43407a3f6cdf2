"""A chat completion from an OpenAI-compatible endpoint, bounded in time and size."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from typing import Any

import httpx2
import openai

from everwhen.models.llm import completion
from everwhen.models.llm.dialect import MAX_OUTPUT_TOKENS, Dialect
from everwhen.models.llm.errors import BadAnswerError, EndpointDownError
from everwhen.models.llm.refusal import RefusalError
from everwhen.models.openai_access import is_sendable, only_key, shown_url

MAX_REPLY_BYTES = 256 * 1024
_CONNECT_SECONDS = 5.0


class Chat:
    """Errors are raised without their causes, which can quote the key or a turn."""

    def __init__(self, url: str, model: str, api_key: str | None, timeout: float) -> None:
        self._model = model
        self._timeout = timeout
        self._name = f"The LLM endpoint {shown_url(url)}"
        self._key = (api_key or "").strip()
        self._dialect: Dialect | None = None
        self._client: openai.AsyncOpenAI | None = None
        with suppress(httpx2.InvalidURL, ValueError):
            parsed = httpx2.URL(url)
            if parsed.scheme in ("http", "https") and parsed.host and 0 <= (parsed.port or 0) < 2**16:
                self._client = _client(url, timeout)

    async def complete(self, system: str, user: str, schema: dict[str, Any]) -> tuple[str, int]:
        """The model's text and the tokens used. Raises `EndpointDownError` or `BadAnswerError`."""
        if self._client is None:
            raise EndpointDownError(f"{self._name} is not a valid URL. Correct it.")
        if not is_sendable(self._key):
            raise EndpointDownError(f"{self._name} has an API key with spaces or non-ASCII characters. Correct it.")
        try:
            # The client's own time-out is for each read, which a reply that trickles in would never reach.
            async with asyncio.timeout(self._timeout):
                body = await self._negotiate(self._client, system, user, schema)
        except RefusalError as refusal:
            raise refusal.error(self._name, self._model) from None
        except (TimeoutError, openai.APITimeoutError, httpx2.TimeoutException):
            raise EndpointDownError(f"{self._name} did not answer in time. Check that it is not overloaded.") from None
        except (openai.OpenAIError, httpx2.HTTPError, OSError):
            raise EndpointDownError(f"{self._name} cannot be reached. Check the URL and that it is running.") from None
        asked_tokens = completion.estimate(len((system + user).encode()))
        if len(body) > MAX_REPLY_BYTES:
            raise BadAnswerError(f"The reply is over {MAX_REPLY_BYTES} bytes.", asked_tokens + MAX_OUTPUT_TOKENS)
        if body.lstrip().startswith(b"<"):
            raise EndpointDownError(f"{self._name} answered with a web page. Check that it is the API's base URL.")
        return completion.read(body, asked_tokens)

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()

    async def _negotiate(self, client: openai.AsyncOpenAI, system: str, user: str, schema: dict[str, Any]) -> bytes:
        """Steps down until the endpoint takes the request. Only a dialect that worked is remembered."""
        dialect = self._dialect or Dialect()
        while True:
            try:
                async with client.chat.completions.with_streaming_response.create(
                    model=self._model,
                    messages=[{"role": "system", "content": system}, {"role": "user", "content": user}],
                    extra_headers=only_key(self._key),
                    **dialect.options(schema),
                ) as reply:
                    body = await _read(reply.http_response)
            except RefusalError as refusal:
                simpler = self._step_down(dialect, refusal)
                if simpler is None:
                    raise
                dialect = simpler
            else:
                self._dialect = dialect
                return body

    def _step_down(self, dialect: Dialect, refusal: RefusalError) -> Dialect | None:
        if not refusal.may_be_about_options:
            return None
        if simpler := dialect.without(refusal.names):
            return simpler
        # Not every endpoint says what it dislikes. Until one request has worked, the format is a suspect too.
        if self._dialect is None and refusal.is_about_the_input and dialect.reply != "text":
            return replace(dialect, reply="text")
        return None


def _client(url: str, timeout: float) -> openai.AsyncOpenAI:
    return openai.AsyncOpenAI(
        base_url=url,
        # Given no key, the client would take OPENAI_API_KEY. The headers decide what is sent.
        api_key="unused",
        timeout=httpx2.Timeout(timeout, connect=_CONNECT_SECONDS),
        max_retries=0,
        # The turns go to the configured endpoint and nowhere else.
        http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False, event_hooks={"response": [_refuse]}),
    )


async def _refuse(response: httpx2.Response) -> None:
    """Takes an error status before the client does, which would read a body of any size."""
    if not response.is_success:
        raise RefusalError(response, await _read(response))


async def _read(response: httpx2.Response) -> bytes:
    """Stops as soon as the body is over the limit."""
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > MAX_REPLY_BYTES:
            break
    return bytes(body)
