"""A request to an OpenAI-compatible endpoint, bounded in time and size."""

import asyncio
from contextlib import suppress

import httpx2
import openai

from everwhen.models.llm import refusal
from everwhen.models.llm.errors import BadAnswerError, EndpointDownError
from everwhen.models.llm.escaping import as_data
from everwhen.models.llm.messages import Prompt
from everwhen.models.llm.options import LlmOptions
from everwhen.models.openai_access import is_sendable, only_key
from everwhen.models.urls import split_query

_MAX_REPLY_BYTES = 1024 * 1024
_CONNECT_SECONDS = 5.0
_NOT_CONNECTED = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)


class Transport:
    """Errors are raised without their causes, which can quote the key or a turn."""

    def __init__(self, options: LlmOptions) -> None:
        self._options = options
        self._name = options.name
        self._key = (options.api_key or "").strip()
        self._client: openai.AsyncOpenAI | None = None
        with suppress(httpx2.InvalidURL, ValueError):
            parsed = httpx2.URL(options.url)
            if parsed.scheme in ("http", "https") and parsed.host and 0 <= (parsed.port or 0) < 2**16:
                self._client = _client(options)

    async def send(self, prompt: Prompt, output_tokens: int) -> bytes:
        """The body of a reply with a status of success."""
        if self._client is None:
            raise _unsent(f"{self._name} is not a valid URL. Correct llm_url.")
        if not is_sendable(self._key):
            raise _unsent(f"{self._name} has an API key with spaces or non-ASCII characters. Correct llm_api_key.")
        try:
            # The client's own time-out is for each read, which a reply that trickles in would never reach.
            async with asyncio.timeout(self._options.timeout):
                body = await self._post(self._client, prompt, output_tokens)
        except _StatusError as refused:
            raise refusal.of_status(refused.status, refused.body, refused.retry_after, prompt, self._options) from None
        except (openai.OpenAIError, httpx2.HTTPError, OSError) as error:
            raise self._interrupted(error) from None
        if len(body) > _MAX_REPLY_BYTES:
            raise BadAnswerError(f"{self._name} sent a reply of over {_MAX_REPLY_BYTES:,} bytes.")
        return body

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()

    async def _post(self, client: openai.AsyncOpenAI, prompt: Prompt, output_tokens: int) -> bytes:
        async with client.chat.completions.with_streaming_response.create(
            model=self._options.model,
            messages=[
                {"role": "system", "content": prompt.instructions},
                {"role": "user", "content": as_data(prompt.material)},
            ],
            extra_headers=only_key(self._key, client.default_query),
            extra_body=self._options.fields(client.base_url.host, prompt.schema, output_tokens),
        ) as reply:
            return await _read(reply.http_response)

    def _interrupted(self, error: Exception) -> EndpointDownError:
        if isinstance(error.__cause__, _NOT_CONNECTED):
            return _unsent(f"{self._name} cannot be reached. Check llm_url, and that it is running.")
        if isinstance(error, TimeoutError | openai.APITimeoutError | httpx2.TimeoutException):
            return EndpointDownError(
                f"{self._name} did not answer in time. Check that it is not overloaded, or raise llm_timeout."
            )
        return EndpointDownError(f"{self._name} broke off its answer. Check that it is healthy.")


def _unsent(message: str) -> EndpointDownError:
    error = EndpointDownError(message)
    error.tokens = 0
    return error


def _client(options: LlmOptions) -> openai.AsyncOpenAI:
    base_url, query = split_query(options.url)
    return openai.AsyncOpenAI(
        base_url=base_url,
        default_query=query,
        # Given no key, the client would take OPENAI_API_KEY. The headers decide what is sent.
        api_key="unused",
        timeout=httpx2.Timeout(options.timeout, connect=min(_CONNECT_SECONDS, options.timeout / 2)),
        max_retries=0,
        # The turns go to the configured endpoint and nowhere else.
        http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False, event_hooks={"response": [_refuse]}),
    )


class _StatusError(openai.OpenAIError):
    def __init__(self, response: httpx2.Response, body: bytes) -> None:
        super().__init__(response.status_code)
        self.status, self.body = response.status_code, body.decode(errors="replace")
        self.retry_after: str = response.headers.get("retry-after", "")


async def _refuse(response: httpx2.Response) -> None:
    """Takes an error status before the client does, which would read a body of any size."""
    if not response.is_success:
        raise _StatusError(response, await _read(response))


async def _read(response: httpx2.Response) -> bytes:
    """Stops as soon as the body is over the limit."""
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > _MAX_REPLY_BYTES:
            break
    return bytes(body)
