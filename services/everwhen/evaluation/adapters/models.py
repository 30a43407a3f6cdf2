"""Gives every system the same embedder and LLM, through one OpenAI-compatible endpoint that counts the LLM's tokens."""

import json
import secrets
import threading
from collections.abc import Callable, Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import TYPE_CHECKING, Any, Self

import httpx2

if TYPE_CHECKING:
    from everwhen.hosting.settings import LlmOptions


class SharedModels:
    """Listens on loopback while its block lasts, and answers only those who send `key`."""

    def __init__(self, embed: Callable[[Sequence[str]], list[list[float]]], llm: "LlmOptions | None" = None) -> None:
        self._embed, self.llm = embed, llm
        self.dimensions = len(embed(["size"])[0])
        self.key = secrets.token_hex(16)
        self.llm_tokens = 0
        self._counting = threading.Lock()

    def _answer(self, path: str, request: dict[str, Any]) -> tuple[int, object]:
        if path.endswith("/embeddings"):
            texts = [request["input"]] if isinstance(request["input"], str) else request["input"]
            return 200, {"data": [{"index": at, "embedding": row} for at, row in enumerate(self._embed(texts))]}
        if self.llm is None or not path.endswith("/chat/completions"):
            return 404, {"error": {"message": "no LLM is in use"}}
        headers = {"Authorization": f"Bearer {self.llm.api_key}"} if self.llm.api_key else {}
        try:
            reply = httpx2.post(
                f"{self.llm.url.rstrip('/')}/chat/completions", json=request, headers=headers, timeout=600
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
        models = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                is_ours = secrets.compare_digest(self.headers.get("Authorization", ""), f"Bearer {models.key}")
                status, answer = models._answer(self.path, json.loads(body)) if is_ours else (401, {})
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(answer).encode())

            def log_message(self, *_: object) -> None:
                """Thousands of calls would bury the report."""

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.shutdown()
        self._server.server_close()
