import json
import threading
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import numpy as np
import pytest

from everwhen.hosting.embedding import embedder_spec
from everwhen.hosting.settings import Settings
from everwhen.models import EmbedderSpec, ModelUnavailableError

KEY = "sk-only-for-this-test"


def answer(texts):
    """Gives each text a vector that tells its length, last text first."""
    return 200, {"data": [{"index": at, "embedding": [len(text), 1, 0]} for at, text in enumerate(texts)][::-1]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, request))
        reply = self.server.answer(request["input"])
        if reply is None:
            return
        body = json.dumps(reply[1]).encode()
        self.send_response(reply[0])
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answer, server.requests = answer, []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_vectors_come_back_in_order_with_unit_length(server):
    embedder = EmbedderSpec("small", server.url, KEY).load()
    vectors = embedder.embed(["x" * length for length in range(1, 71)])
    assert (embedder.dimensions, vectors.dtype) == (3, np.float32)
    np.testing.assert_allclose(vectors[:, 0] / vectors[:, 1], range(1, 71), rtol=1e-5)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, rtol=1e-5)
    path, headers, request = server.requests[-1]
    assert (path, headers["Authorization"], request["model"]) == ("/v1/embeddings", f"Bearer {KEY}", "small")


def test_a_request_holds_no_more_texts_than_the_endpoint_takes(server):
    def embed(**chosen):
        spec = embedder_spec(Settings(embedder="small", embedder_url=server.url, **chosen))
        return spec.load().embed(["text"] * 25)

    server.answer = lambda texts: answer(texts) if len(texts) <= 10 else (400, {"error": {"message": "too many"}})
    assert len(embed()) == 25
    with pytest.raises(ModelUnavailableError, match=r"too many.*11 texts at once \(embedder_batch_size"):
        embed(embedder_batch_size=11)


def test_azure_keeps_its_query_and_gets_its_own_header(server):
    EmbedderSpec("small", f"{server.url}?api-version=2024-10-21", KEY).load()
    path, headers, _ = server.requests[0]
    assert (path, headers["api-key"], headers["Authorization"]) == ("/v1/embeddings?api-version=2024-10-21", KEY, None)


def test_texts_that_an_endpoint_would_refuse_are_made_fit(server):
    EmbedderSpec("small", server.url).load().embed(["", "\ud800", "中" * 2**20])
    assert [len(text.encode()) for text in server.requests[-1][2]["input"]] == [1, 1, 7998]


@pytest.mark.parametrize("key", [None, KEY])
def test_nothing_meant_for_openai_reaches_another_endpoint(server, monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: ambient\nX-Secret: ambient")
    EmbedderSpec("small", server.url, key).load()
    _, headers, _ = server.requests[0]
    assert "ambient" not in str(headers)
    assert headers["Authorization"] == (key and f"Bearer {key}")


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (200, {"data": []}, "one vector"),
        (200, {"data": [{"embedding": [1, 2, 3]}] * 2}, "one vector"),
        (200, {"data": [{"embedding": "text"}]}, "one vector"),
        (200, "a web page", "one vector"),
        (200, {"data": [{"embedding": [1, 2]}]}, "size 2"),
        (200, {"data": [{"embedding": [1, float("nan"), 3]}]}, "not finite"),
        (200, {"data": [{"embedding": [0, 0, 0]}]}, "zero"),
        (200, {"error": {"code": 429, "message": f"{KEY} is rate-limited"}}, "rate-limited"),
        (401, {"error": {"message": f"{KEY} is wrong"}}, "Check the API key"),
        (404, {"error": {"message": f"no such model for {KEY}"}}, "no such model"),
    ],
)
def test_a_bad_reply_is_explained_without_the_key(server, status, body, message):
    embedder = EmbedderSpec("small", server.url, KEY).load()
    server.answer = lambda _: (status, body)
    with pytest.raises(ModelUnavailableError, match=message) as raised:
        embedder.embed(["text"])
    assert KEY not in "".join(traceback.format_exception(raised.value))


def test_a_silent_endpoint_times_out(server, monkeypatch, request):
    monkeypatch.setattr("everwhen.models.endpoint._TIMEOUT", httpx2.Timeout(0.1))
    over = threading.Event()
    request.addfinalizer(over.set)

    def hang(_):
        over.wait()

    server.answer = hang
    with pytest.raises(ModelUnavailableError, match="in time"):
        EmbedderSpec("small", server.url).load()


def test_an_absent_endpoint_is_named_without_its_password(closed_url):
    with pytest.raises(ModelUnavailableError, match=f"{closed_url} cannot be reached"):
        EmbedderSpec("small", closed_url.replace("//", "//user:password@")).load()


def test_the_spec_follows_the_model_name_and_hides_the_key(closed_url):
    spec = EmbedderSpec("small", closed_url, KEY)
    assert KEY not in repr(spec)
    assert spec.dimensions is None
    assert spec.fingerprint == EmbedderSpec("small", f"{closed_url}/moved").fingerprint
    assert spec.fingerprint != EmbedderSpec("large", closed_url).fingerprint
