"""Gives every system the same embedder and LLM, through one OpenAI-compatible endpoint that counts the LLM's tokens."""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Self

import httpx2

from everwhen.evaluation.loopback import serving

if TYPE_CHECKING:
    from everwhen.hosting.settings import LlmOptions


class SharedModels:
    """Listens on loopback while its block lasts. Its URL is the secret, and `key` is for clients that insist on one."""

    def __init__(self, embed: Callable[[Sequence[str]], list[list[float]]], llm: "LlmOptions | None" = None) -> None:
        self._embed, self.llm = embed, llm
        self.dimensions = len(embed(["size"])[0])
        self.key = "unused"
        self.llm_tokens = 0
        self._counting = threading.Lock()
        self._stack = ExitStack()

    def _answer(self, path: str, request: dict[str, Any]) -> tuple[int, object]:
        if path.endswith("/embeddings"):
            texts = [request["input"]] if isinstance(request["input"], str) else request["input"]
            return 200, {"data": [{"index": at, "embedding": row} for at, row in enumerate(self._embed(texts))]}
        if self.llm is None or not path.endswith("/chat/completions"):
            return 404, {"error": {"message": "no LLM is in use"}}
        headers = {"Authorization": f"Bearer {self.llm.api_key}"} if self.llm.api_key else {}
        try:
            reply = httpx2.post(
                f"{self.llm.url.rstrip('/')}/chat/completions", json=request, headers=headers, timeout=None
            )
            answer = reply.json()
        except (httpx2.HTTPError, ValueError) as error:
            return 502, {"error": {"message": f"the LLM did not answer: {error}"}}
        if reply.is_success:
            if not (spent := (answer.get("usage") or {}).get("total_tokens")):
                return 400, {"error": {"message": "the LLM does not report its tokens, so they cannot be counted"}}
            with self._counting:
                self.llm_tokens += spent
        return reply.status_code, answer

    def __enter__(self) -> Self:
        self.url = self._stack.enter_context(serving(self._answer))
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()
