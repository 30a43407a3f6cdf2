"""An OpenAI-compatible chat endpoint on loopback, whose replies a test writes.

    with FakeLLM() as llm:
        llm.reply = lambda shown: {"summary": shown["lines"][0]}

`reply` gets the parsed user message, and runs on the server's thread. It returns a dict (the JSON of the model's
answer), a string (the model's raw text), a `Completion`, a `Status`, `HANG` or `DROP`.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKENS = 100
HANG = object()  # Says nothing until `release` or the end of the test, then closes the connection.
DROP = object()  # Closes the connection at once.


@dataclass
class Completion:
    content: str | list | None
    finish_reason: str = "stop"
    usage: object = field(default_factory=lambda: {"total_tokens": TOKENS})


@dataclass
class Status:
    """Any HTTP reply. The body is bytes, an iterator of bytes, or else sent as JSON."""

    code: int
    headers: dict = field(default_factory=dict)
    body: object = b""


@dataclass
class Request:
    path: str
    headers: object
    body: dict
    shown: object


class FakeLLM:
    def __init__(self):
        self.reply = lambda shown: {}
        self.requests = []
        self._released = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release()
        self._server.shutdown()
        self._server.server_close()

    def release(self):
        """Ends the requests that hang now."""
        released, self._released = self._released, threading.Event()
        released.set()

    def _answer(self, path, headers, body):
        released = self._released
        shown = json.loads(body["messages"][-1]["content"])
        self.requests.append(Request(path, headers, body, shown))
        reply = self.reply(shown)
        if reply is HANG:
            released.wait()
        if reply is HANG or reply is DROP:
            return None
        if isinstance(reply, dict):
            reply = json.dumps(reply)
        if isinstance(reply, str):
            reply = Completion(reply)
        if isinstance(reply, Completion):
            choice = {"message": {"role": "assistant", "content": reply.content}, "finish_reason": reply.finish_reason}
            reply = Status(200, body={"object": "chat.completion", "choices": [choice], "usage": reply.usage})
        return reply


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.fake._answer(self.path, self.headers, body)
        if reply is None:
            return
        chunks = reply.body
        if not hasattr(chunks, "__next__"):
            chunks = [chunks if isinstance(chunks, bytes) else json.dumps(chunks).encode()]
        # A client that has read enough hangs up.
        with suppress(ConnectionError):
            self.send_response(reply.code)
            for name, value in ({"Content-Type": "application/json"} | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in chunks:
                self.wfile.write(chunk)

    def log_message(self, *_):
        pass
