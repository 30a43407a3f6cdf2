"""A JSON endpoint on loopback, in this process."""

import json
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


@contextmanager
def serving(answer: Callable[[str, dict[str, Any]], tuple[int, object]]) -> Iterator[str]:
    """`answer` turns a POST's path and body into a status and a body. The URL holds a secret that callers need."""
    secret = secrets.token_hex(16)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            given, _, path = self.path.removeprefix("/").partition("/v1")
            is_ours = secrets.compare_digest(given.encode(), secret.encode())
            status, reply = answer(path, json.loads(body)) if is_ours else (404, {})
            # A run that stops takes the caller with it.
            with suppress(ConnectionError):
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_: object) -> None:
            """Thousands of calls would bury the report."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{secret}/v1"
        finally:
            server.shutdown()
