"""JSON over HTTP, the guard, and the choice of space."""

import pytest
from tests.gateway.talking import ACCEPT, Assistant, message

from everwhen.gateway.backends import host_of
from everwhen.gateway.json_api import methods
from everwhen.hosting.data_folder import DataFolder

ADD = "/v1/IngestService/AddEpisodes"
JSON = {"Content-Type": "application/json"}


def error(response, status):
    assert response.status_code == response.json()["error"]["code"] == status
    return response.json()["error"]


def test_a_write_and_a_search(http, name):
    episode = {"text": "The key is in the box.", "occurred_at": "2025-03-01T10:00:00Z", "sourceId": "m1"}
    [stored] = http.post(ADD, json={"space": name, "episodes": [episode]}).json()["episodes"]
    request = {"spaces": [name], "query": "key", "kinds": ["KIND_EPISODE"]}
    [hit] = http.post("/v1/RetrievalService/Search", json=request).json()["hits"]
    assert (hit["id"], hit["occurredAt"], hit["disputed"]) == (stored["id"], "2025-03-01T10:00:00Z", False)


def test_every_unary_rpc_has_a_route_that_reaches_its_service(http):
    paths = [route["path"] for route in http.get("/v1/").json()["routes"]]
    assert len(paths) == sum(not method.server_streaming for method in methods()) > 50
    assert all(host_of(method.containing_service.file.name) for method in methods())
    for path in paths:
        response = http.post(path, json={})
        assert response.status_code == 200 or response.json()["error"]["details"], path
        assert response.status_code < 500, path


def test_failures_have_googles_form(http, name):
    assert error(http.post(ADD, json={"space": name, "episodes": [{"text": ""}]}), 400) == {
        "code": 400,
        "status": "INVALID_ARGUMENT",
        "message": "episodes[0].text must not be empty",
        "details": [
            {
                "@type": "type.googleapis.com/google.rpc.ErrorInfo",
                "reason": "INVALID_FIELD",
                "domain": "everwhen",
                "metadata": {"field": "episodes[0].text"},
            }
        ],
    }
    error(http.post("/v1/FactService/GetFact", json={"space": name, "id": "fa_1"}), 404)
    error(http.post("/v1/IngestService/Watch", json={}), 501)
    assert "GET /v1/" in error(http.post("/v1/IngestService/Nothing", json={}), 404)["message"]
    assert "/mcp" in error(http.get("/nothing"), 404)["message"]
    for path in (ADD, "/mcp"):
        assert "POST" in error(http.get(path), 405)["message"]


@pytest.mark.parametrize(
    "body",
    [
        b"{broken",
        b"[]",
        b"null",
        b"\xff\xfe\xfd",
        b"[" * 100_000,
        b'{"spaec": "a"}',
        b'{"\\ud800": "a"}',
        b'{"space": "\\ud800"}',
        b'{"space": 5}',
        b'{"episodes": [5]}',
        b'{"episodes": [{"occurredAt": "yesterday"}]}',
        b'{"episodes": [{"role": 1e999}]}',
        b'{"episodes": [{"utcOffsetSeconds": 1e999}]}',
    ],
    ids=lambda body: ascii(body[:40]),
)
def test_broken_bodies(http, body):
    assert error(http.post(ADD, content=body, headers=JSON), 400)["message"].startswith("body ")
    response = http.post("/mcp", content=body, headers=JSON | ACCEPT)
    assert response.status_code == 400
    assert response.json()["error"]["message"]


@pytest.mark.parametrize("path", [ADD, "/mcp"])
class TestGuard:
    @pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded", "multipart/form-data", ""])
    def test_a_form_cannot_write(self, http, path, kind):
        error(http.post(path, content=b"{}", headers={"Content-Type": kind}), 415)

    @pytest.mark.parametrize("host", ["evil.example", "localhost.evil.example", "tunnel.example.com:1", "localhost:x"])
    def test_a_foreign_host(self, http, path, host):
        assert "allowed_hosts" in error(http.post(path, json={}, headers={"Host": host}), 421)["message"]

    @pytest.mark.parametrize("origin", ["https://evil.example", "null", "http://127.0.0.1:1", "http://app.example.com"])
    def test_a_foreign_origin(self, http, path, origin):
        assert "allowed_origins" in error(http.post(path, json={}, headers={"Origin": origin}), 403)["message"]

    def test_an_oversized_body(self, http, path):
        for content in (b" " * (1 << 20) + b"{}", iter([b" " * (1 << 19)] * 3)):
            assert "http_body_mb" in error(http.post(path, content=content, headers=JSON), 413)["message"]

    def test_an_unfit_credential(self, http, path):
        error(http.post(path, json={}, headers={"Authorization": "Bearer ü".encode()}), 400)


def test_allowed_hosts_and_origins(http, gateway):
    for headers in (
        {"Host": "Memory.example.com", "Origin": "https://memory.example.com"},
        {"Host": "tunnel.example.com:8443"},
        {"Origin": gateway.url},
        {"Origin": "https://app.example.com"},
    ):
        assert http.get("/v1/", headers=headers).status_code == (401 if "Host" in headers else 200)
        owner = {"Authorization": f"Bearer {DataFolder(gateway.data).owner_key()}"}
        assert Assistant(http, "/mcp", headers | owner).ask("tools/list")["result"]
    asking = {"Origin": "https://app.example.com", "Access-Control-Request-Method": "POST"}
    assert http.options(ADD, headers=asking).headers["Access-Control-Allow-Origin"] == asking["Origin"]
    assert http.get("/readyz", headers={"Host": "pod.example"}).status_code == 200


def test_the_space_comes_from_the_url_or_a_header(http, direct, name):
    for path, headers in ((f"/mcp/{name}", {}), (f"/mcp?space={name}", {}), ("/mcp", {"Everwhen-Space": name})):
        Assistant(http, path, headers)("remember", text="ok")
    assert len(direct.space(name).episodes()) == 3
    for path, headers in ((f"/mcp/{name}", {"Everwhen-Space": "other"}), ("/mcp?spaec=a", {})):
        error(http.post(path, json=message("tools/list"), headers=ACCEPT | headers), 400)
    for path in ("/mcp/no good", "/mcp?space="):
        assert "space must have" in Assistant(http, path).refused("remember", text="ok")
