"""Passes requests on to the real endpoint. Nothing else in a measurement has its key."""

import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import httpx2

from everwhen.evaluation.llm.completion import Answer, RefusedError, Request
from everwhen_client.errors import FailedPreconditionError

if TYPE_CHECKING:
    from everwhen.hosting.settings import LlmOptions

_PAUSES = (1, 2, 4, 8, 16)
_LONGEST_PAUSE = 60
_ABOUT_THE_REQUEST = (400, 413, 422)


@dataclass(frozen=True)
class Upstream:
    """Waits out a busy endpoint. If the server saw that, it would cut its batches anew, and no replay would match."""

    llm: "LlmOptions"

    def __call__(self, request: Request, stopped: threading.Event) -> Answer:
        reply = self._post(request)
        for pause in _PAUSES:
            asked = reply.headers.get("Retry-After", "")
            is_busy = reply.status_code == 429 or reply.is_server_error
            if not is_busy or stopped.wait(min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else pause):
                break
            reply = self._post(request)
        said = self.llm.without_key(reply.text)[:500]
        if reply.status_code in _ABOUT_THE_REQUEST:
            raise RefusedError(reply.status_code, said)
        if not reply.is_success:
            raise FailedPreconditionError(f"{self.llm.name} answered with status {reply.status_code}: {said}")
        try:
            return _answer(reply.json())
        except (ValueError, LookupError, TypeError, AttributeError):
            raise FailedPreconditionError(f"{self.llm.name} did not send a chat completion: {said}") from None

    def _post(self, request: Request) -> httpx2.Response:
        base, mark, query = self.llm.url.partition("?")
        url = f"{base.rstrip('/')}/chat/completions{mark}{query}"
        key, name = (self.llm.api_key or "").strip(), self.llm.name
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        try:
            return httpx2.post(url, json=request, headers=headers, timeout=self.llm.timeout)
        except httpx2.TimeoutException:
            raise FailedPreconditionError(f"{name} did not answer in time. Raise llm_timeout.") from None
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
            # The error's own text can quote the key.
            cause = type(error).__name__
            raise FailedPreconditionError(f"{name} cannot be reached ({cause}). Check its URL and key.") from None


def _answer(reply: Any) -> Answer:
    choice, usage = reply["choices"][0], reply.get("usage") or {}
    content, reason = choice["message"].get("content") or "", choice.get("finish_reason") or "stop"
    # A list holds the model's reasoning too.
    text = content if isinstance(content, str) else "".join(chunk.get("text", "") for chunk in content)
    if not (asked := usage.get("prompt_tokens")):
        return Answer(text, reason)
    # Some endpoints count reasoning in the total alone.
    return Answer(
        text, reason, asked, max(usage.get("completion_tokens") or 0, (usage.get("total_tokens") or 0) - asked)
    )
