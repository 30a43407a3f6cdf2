"""The built-in authorisation server."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import httpx2
import mcp
import pytest
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client
from tests.gateway.talking import ACCEPT, Assistant, call, message
from tests.support.servers import free_port
from tests.support.signing_in import CALLBACK, VERIFIER, Visitor, bearer, query_of

from everwhen import Client, UnauthenticatedError
from everwhen.hosting.data_folder import DataFolder

URL = "https://memory.example"


@pytest.fixture
def visitor(http):
    return Visitor(http)


@pytest.fixture
def later(closed, monkeypatch):
    return lambda seconds: monkeypatch.setattr(closed.database, "clock", lambda: int((time.time() + seconds) * 1e6))


def error_of(response):
    return response.status_code, response.json()["error"]


def caller_of(server, tokens):
    with Client(server.address, tokens["access_token"]) as client:
        caller = client.caller()
    return caller.tenant, caller.actor, caller.role, list(caller.spaces)


@asynccontextmanager
async def official_client(url, key):
    """Gives a function that connects to a path, and signs in there whenever the SDK opens a browser."""

    def plain(**options):
        return httpx2.AsyncClient(trust_env=False, timeout=60, **options)

    async def be_the_user(opened):
        async with plain(follow_redirects=True) as browser:
            page = await browser.get(opened)
            assert "Official" in page.text
            form = {"key": key, "decision": "allow"}
            await browser.post(page.url, data=form, headers={"Origin": url})

    async def open_url(opened):
        users.create_task(be_the_user(opened))

    auth = BrowserAuth("Official", open_url=open_url, http_client_factory=plain)
    async with asyncio.timeout(60), asyncio.TaskGroup() as users, plain(auth=auth) as http:
        yield lambda path: mcp.Client(streamable_http_client(url + path, http_client=http))


async def test_the_official_client_signs_in_and_remembers(closed, as_):
    async with official_client(closed.url, closed.keys["admin"]) as connect, connect("/mcp/signed-in") as client:
        await call(client, "remember", text="The oars are in the loft.")
        assert "loft" in str(await call(client, "search", query="oars"))
    assert [episode.text for episode in as_("reader").space("signed-in").episodes()] == ["The oars are in the loft."]


async def test_the_official_client_registers_and_signs_in_again_once_its_id_is_stale(start):
    url = f"http://127.0.0.1:{(port := free_port())}"
    server = start(public_url=url, http_port=port, service_secret="a" * 32)
    with Client(server.address, DataFolder(server.data).owner_key()) as owner:
        key = owner.create_key("writer").secret
    async with official_client(url, key) as connect:
        async with connect("/mcp") as client:
            await call(client, "remember", text="The oars are in the loft.")
        server.stop()
        server = start(public_url=url, http_port=port, service_secret="b" * 32)
        async with connect("/mcp") as client:
            assert "loft" in str(await call(client, "search", query="oars"))
    assert server.sql("SELECT count(DISTINCT client_digest) FROM grants") == [(2,)]


@pytest.mark.parametrize("rest", [f"WyJhIiwxXQ.{'0' * 64}", "", "..", "e30.e30.", "W10.W10.W10"])
def test_an_id_or_token_of_another_form_tells_a_client_to_begin_again(http, visitor, rest):
    refused = http.post("/mcp", json=message("tools/list"), headers=ACCEPT | bearer({"access_token": f"ewa_{rest}"}))
    assert (refused.status_code, "resource_metadata" in refused.headers["WWW-Authenticate"]) == (401, True)
    stale = {"refresh_token": f"ewr_{rest}"}
    assert error_of(visitor.refresh(stale)) == (400, "invalid_grant")
    assert error_of(visitor.refresh(stale, client_id=f"ewi_{rest}")) == (401, "invalid_client")
    assert "add it again" in visitor.authorize(client_id=f"ewi_{rest}").text


def test_one_kind_of_token_does_not_pass_for_another(closed, visitor):
    tokens = visitor.tokens(closed.keys["reader"])
    for other in (tokens["refresh_token"], visitor.client["client_id"]):
        assert visitor.status({"access_token": f"ewa_{other.partition('_')[2]}"}) == 401


@pytest.mark.parametrize("path", ["/mcp", "/mcp/work"])
def test_a_401_leads_to_the_metadata(closed, http, path):
    where = f"{closed.url}/.well-known/oauth-protected-resource{path}"
    refused = http.post(path, json=message("tools/list"), headers=ACCEPT)
    assert refused.headers["WWW-Authenticate"] == f'Bearer resource_metadata="{where}"'
    described = http.get(where).json()
    assert (described["resource"], described["authorization_servers"]) == (closed.url + path, [closed.url])
    assert http.get("/.well-known/oauth-authorization-server").json()["issuer"] == closed.url


@pytest.mark.parametrize(
    ("key", "form", "role"),
    [
        ("admin", {}, "writer"),
        ("admin", {"role": "reviewer"}, "reviewer"),
        ("admin", {"role": "reader"}, "reader"),
        ("reader", {"role": "reviewer"}, "reader"),
    ],
)
def test_the_role_is_the_lower_of_the_keys_and_the_chosen_one(closed, visitor, key, form, role):
    assert caller_of(closed, visitor.tokens(closed.keys[key], form)) == ("acme", f"the-{key}", role, [])


def test_a_token_keeps_to_the_keys_spaces_and_to_its_resource(closed, http, visitor):
    key = closed.owner.create_key("writer", tenant="acme", spaces=["team-*"]).secret
    assert caller_of(closed, visitor.tokens(key))[3] == ["team-*"]
    assert visitor.consent(key, resource=f"{closed.url}/mcp/other").status_code == 403
    tokens = visitor.tokens(key, resource=f"{closed.url}/mcp/team-a")
    assert "does not reach" in Assistant(http, "/mcp/team-b", bearer(tokens)).refused("search", query="x")
    assert http.post("/v1/AccessService/GetCaller", json={}, headers=bearer(tokens)).status_code == 401
    assert error_of(visitor.refresh(tokens, resource=f"{closed.url}/mcp")) == (400, "invalid_target")


def test_the_page_shows_the_client_as_text_and_cannot_be_framed(http):
    visitor = Visitor(http, client_name='<img src=x onerror="y">')
    page = http.get("/oauth/consent", params=query_of(visitor.authorize()))
    assert "<img" not in page.text
    assert "&lt;img" in page.text
    assert "<b>assistant.example</b>" in page.text
    assert {"default-src 'none'", "frame-ancestors 'none'"} < set(page.headers["Content-Security-Policy"].split("; "))


def test_only_a_key_gives_consent(closed, visitor):
    token = visitor.tokens(closed.keys["writer"])["access_token"]
    for wrong in ("", "é", closed.keys["writer"][:-1] + "x", token, DataFolder(closed.data).owner_key()):
        page = visitor.consent(wrong)
        assert (page.status_code, "was refused" in page.text) == (403, True)
        assert len(wrong) < 2 or wrong not in page.text
    assert visitor.consent(closed.keys["admin"], {"role": "admin"}).status_code == 400
    denied = query_of(visitor.consent(closed.keys["admin"], {"decision": "deny"}))
    assert denied == {"error": "access_denied", "state": "a b&c", "iss": closed.url}


@pytest.mark.parametrize(
    "wrong",
    [
        {"client_id": "nobody"},
        {"redirect_uri": "https://elsewhere.example/callback"},
        {"redirect_uri": "https://assistant.example:8443/callback"},
        {"code_challenge_method": "plain"},
        {"response_type": "token"},
        {"resource": "https://elsewhere.example/mcp"},
    ],
    ids=str,
)
def test_a_wrong_request_sends_the_browser_nowhere(closed, http, visitor, wrong):
    assert visitor.authorize(**wrong).status_code == 400
    if wrong.keys() <= (asked := query_of(visitor.authorize())).keys():
        for form in ({"key": closed.keys["admin"]}, {"decision": "deny"}):
            assert http.post("/oauth/consent", params=asked | wrong, data=form).status_code == 400


def test_a_loopback_redirect_may_change_its_port_and_nothing_else(closed, http):
    visitor, moved = Visitor(http, redirect_uris=["http://127.0.0.1:1000/back"]), "http://127.0.0.1:2000/back"
    assert visitor.exchange(visitor.code(closed.keys["reader"], redirect_uri=moved), redirect_uri=moved).is_success
    assert visitor.authorize(redirect_uri="http://127.0.0.1:2000/other").status_code == 400


@pytest.mark.parametrize(
    "uri",
    ["http://assistant.example/", "javascript:x", "https://a@b.example/", f"{CALLBACK}#x", CALLBACK + "x" * 2000],
    ids=lambda uri: uri[:40],
)
def test_registration_refuses_an_unsafe_redirect(http, uri):
    assert error_of(http.post("/oauth/register", json={"redirect_uris": [uri]})) == (400, "invalid_redirect_uri")


def test_nothing_is_stored_before_a_key_is_shown(closed, http):
    before = closed.sql("SELECT count(*) FROM grants")
    Visitor(http).consent("no key")
    assert closed.sql("SELECT count(*) FROM grants") == before
    assert http.post("/oauth/register", content=b" " * 40_000).status_code == 413
    assert error_of(http.post("/oauth/token", json={})) == (400, "invalid_request")


def test_a_code_needs_its_verifier_client_and_redirect_and_works_once(closed, http, visitor):
    code = visitor.code(closed.keys["writer"])
    for wrong in ({"code_verifier": VERIFIER + "x"}, {"redirect_uri": f"{CALLBACK}2"}, Visitor(http).client):
        assert error_of(visitor.exchange(code, **wrong)) == (400, "invalid_grant")
    assert error_of(visitor.exchange(code, client_secret="wrong")) == (401, "invalid_client")
    assert error_of(visitor.refresh({"refresh_token": code})) == (400, "invalid_grant")
    tokens = visitor.exchange(code).json()
    assert [visitor.status({"access_token": each}) for each in (code, tokens["refresh_token"])] == [401, 401]
    assert visitor.status(tokens) == 200
    assert error_of(visitor.exchange(code)) == (400, "invalid_grant")
    assert visitor.status(tokens) == 401


def test_a_clients_secret_may_come_in_the_header(closed, http):
    visitor = Visitor(http, token_endpoint_auth_method="client_secret_basic")
    form = {"grant_type": "refresh_token", "refresh_token": visitor.tokens(closed.keys["reader"])["refresh_token"]}
    assert http.post("/oauth/token", data=form, headers={"Authorization": "Basic !"}).status_code == 401
    assert http.post("/oauth/token", data=form, auth=tuple(visitor.client.values())).is_success


def test_refresh_tokens_rotate_and_a_late_reuse_ends_the_grant(closed, visitor, later):
    first = visitor.tokens(closed.keys["writer"])
    second = visitor.refresh(first).json()
    assert error_of(visitor.refresh(first)) == (400, "invalid_grant")
    assert visitor.status(second) == 200
    later(11)
    assert error_of(visitor.refresh(first)) == (400, "invalid_grant")
    assert (visitor.status(second), visitor.refresh(second).status_code) == (401, 400)


def test_codes_and_tokens_expire(closed, visitor, later):
    code, tokens = visitor.code(closed.keys["writer"]), visitor.tokens(closed.keys["writer"])
    later(3601)
    assert (visitor.exchange(code).status_code, visitor.status(tokens)) == (400, 401)
    assert visitor.status(tokens := visitor.refresh(tokens).json()) == 200
    later(91 * 86400)
    assert error_of(visitor.refresh(tokens)) == (400, "invalid_grant")


@pytest.mark.parametrize("kind", ["access_token", "refresh_token"])
def test_revoking_either_token_ends_both(closed, http, visitor, kind):
    tokens = visitor.tokens(closed.keys["writer"])
    assert http.post("/oauth/revoke", data=Visitor(http).client | {"token": tokens[kind]}).is_success
    assert visitor.status(tokens) == 200
    assert http.post("/oauth/revoke", data=visitor.client | {"token": tokens[kind]}).is_success
    assert (visitor.status(tokens), visitor.refresh(tokens).status_code) == (401, 400)


def test_tokens_die_with_their_key(closed, visitor):
    key = closed.owner.create_key("writer", tenant="acme")
    tokens = visitor.tokens(key.secret)
    closed.owner.revoke_key(key.id)
    assert (visitor.status(tokens), error_of(visitor.refresh(tokens))) == (401, (400, "invalid_grant"))


def test_a_sign_in_spans_gateways_and_restarts_but_not_a_change_of_url(start, database_url):
    server = start(database_url=database_url, public_url=URL, http_port=free_port())
    replica = start(None, "gateway", address=server.address, public_url=URL, http_port=free_port())
    with Client(server.address, DataFolder(server.data).owner_key()) as owner:
        key = owner.create_key("writer").secret

    def through(gateway):
        url = f"http://127.0.0.1:{gateway.settings.http_port}"
        return httpx2.Client(base_url=url, headers={"Host": "memory.example"}, trust_env=False, timeout=60)

    with through(server) as one, through(replica) as other:
        visitor = Visitor(one)
        code = visitor.code(key)
        server.restart()
        visitor.http = other
        tokens = visitor.exchange(code).json()
        with ThreadPoolExecutor(4) as pool:
            assert sorted(answer.status_code for answer in pool.map(visitor.refresh, [tokens] * 4)) == [200, *[400] * 3]
        visitor.http = one
        assert visitor.status(tokens) == 200
    server.stop()
    with pytest.raises(UnauthenticatedError, match="another resource"):
        caller_of(start(database_url=database_url, public_url="https://moved.example"), tokens)
