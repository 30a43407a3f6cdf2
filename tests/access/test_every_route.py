"""Walks all that a server offers, as it describes itself, so that nothing new can be left unguarded."""

import re

import grpc
import httpx2
import pytest
import uvicorn
from google.protobuf.message_factory import GetMessageClass
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc
from starlette.routing import Mount, Route
from tests.gateway.talking import ACCEPT, Assistant, message
from tests.support.servers import free_port, is_serving

from everwhen import Client, Episode
from everwhen.gateway.json_api import methods
from everwhen.gateway.mcp_server import TOOLS
from everwhen.hosting.auth.permissions import LEAST_ROLES
from everwhen.hosting.data_folder import DataFolder
from everwhen_client import calls
from everwhen_client.v1 import sign_in_pb2

RANKS = {"reader": 1, "writer": 2, "reviewer": 3, "admin": 4, "foreign": 4}
METHODS = {method.name: method for method in methods()}
SECRET = "marzipan"
SIGN_IN = {"RegisterClient", "GetClient", "GrantAccess", "ExchangeCode", "RefreshTokens", "RevokeToken"}
HEALTH = {"/healthz", "/readyz"}
CONSOLE = {"/", "/console/{name}"}
RESOURCES = {f"/.well-known/oauth-protected-resource{path}" for path in ("", "/mcp", "/mcp/{space}")}
OAUTH = {f"/oauth/{name}" for name in ("register", "authorize", "consent", "token", "revoke")}


@pytest.fixture(scope="module")
def ids(closed):
    """Of each kind of item in acme's space `walk`, all of which hold the secret."""
    with Client(closed.address, closed.keys["admin"]) as client:
        memory = client.space("walk")
        said = memory.add_episodes(
            Episode(f"The {SECRET} is in tin {n} on shelf {n}{n}.", conversation="c") for n in "abc"
        )
        facts = [memory.record_fact(subject="Tove", attribute="zork", value=f"{SECRET} {n}") for n in "ab"]
        memory.set_block("user", SECRET)
        found = [said[0].id, facts[0].fact.id, memory.conflicts()[0].id, memory.consolidate().id]
        found += [memory.search(SECRET, receipt=True).receipt_id, client.keys()[0].id, memory.block("user").id]
        memory.settle()
        before = memory.verify()
        yield found + [summary.id for summary in memory.summaries()]
        assert memory.verify() == before
        assert not any(key.revoked_at for key in client.keys()[:4])


def request_for(method, space, item_id=""):
    request = GetMessageClass(method.input_type)()
    values = {"space": space, "id": item_id, "query": SECRET, "name": "Tove", "label": "user", "stop_at_end": True}
    for target in (request, *([request.search] if method.name == "GetContext" else [])):
        for name, value in (values | {"spaces": [space], "ids": [item_id]}).items():
            if name in target.DESCRIPTOR.fields_by_name:
                target.MergeFrom(type(target)(**{name: value}))
    return request


def outcome(closed, request, key):
    """The status, and all that came back."""
    metadata = [("authorization", f"Bearer {closed.keys.get(key, key)}")] if key else []
    with grpc.insecure_channel(closed.address) as channel:
        try:
            answer = calls.bind(channel, type(request))(request, metadata=metadata, timeout=60)
            return "OK", str(list(answer) if hasattr(answer, "__next__") else answer)
        except grpc.RpcError as error:
            return error.code().name, error.details()


def test_the_table_of_roles_names_exactly_the_rpcs_and_lets_no_reader_write():
    assert LEAST_ROLES.keys() == METHODS.keys() | SIGN_IN
    assert {name for name, role in LEAST_ROLES.items() if role < RANKS["reader"]} == SIGN_IN
    writes = {name for name, method in METHODS.items() if "request_id" in method.input_type.fields_by_name}
    assert all(LEAST_ROLES[name] > RANKS["reader"] for name in writes)
    assert {LEAST_ROLES[name] for name in ("PinFact", "ResolveConflict", "MergeEntities", "VerifyJournal")} == {3}
    assert {LEAST_ROLES[name] for name in ("Erase", "SetPolicy", "RestoreSpace", "CreateKey")} == {4}


@pytest.mark.parametrize("name", METHODS)
def test_every_rpc_over_grpc_and_http(closed, http, ids, name):
    method = METHODS[name]
    request, path = request_for(method, "scratch"), f"/v1/{method.containing_service.name}/{name}"
    for key in (None, "ew_000000000000_" + "0" * 64, *RANKS):
        expected = (
            "UNAUTHENTICATED" if key not in RANKS else "PERMISSION_DENIED" if RANKS[key] < LEAST_ROLES[name] else None
        )
        status, _ = outcome(closed, request, key)
        assert status == expected or (
            not expected and status not in ("UNAUTHENTICATED", "PERMISSION_DENIED", "INTERNAL")
        )
        if not method.server_streaming:
            headers = {"Authorization": f"Bearer {closed.keys.get(key, key)}"} if key else {}
            code = http.post(path, json={}, headers=headers).status_code
            assert {401: "UNAUTHENTICATED", 403: "PERMISSION_DENIED", 500: "INTERNAL"}.get(code) == expected


@pytest.mark.parametrize("name", METHODS)
def test_another_tenants_id_is_like_one_that_does_not_exist(closed, ids, name):
    takes_id = {"id", "ids"} & set(METHODS[name].input_type.fields_by_name)
    for item_id in ids if takes_id else ids[:1]:
        unknown = item_id[:3] + "0" * (len(item_id) - 3)
        status, answer = outcome(closed, request_for(METHODS[name], "walk", item_id), "foreign")
        assert SECRET not in answer
        if takes_id:
            assert (status, answer) == ("OK", "") if name == "GetItems" else status != "OK"
            expected = outcome(closed, request_for(METHODS[name], "walk", unknown), "foreign")
            assert (status, answer.replace(item_id, unknown)) == expected


def test_every_rpc_keeps_a_key_to_its_spaces(closed, ids):
    key = closed.owner.create_key("admin", tenant="acme", spaces=["team-*"]).secret
    for method in METHODS.values():
        status, answer = outcome(closed, request_for(method, "walk", ids[0]), key)
        assert SECRET not in answer
        assert status != "OK" or "walk" not in answer, method.name
        if {"space", "spaces", "search"} & set(method.input_type.fields_by_name):
            assert status in ("PERMISSION_DENIED", "INVALID_ARGUMENT"), method.name


def routes_of(app, prefix=""):
    """Through mounts and middleware. What it cannot see into fails the test."""
    while not hasattr(app, "routes"):
        app = getattr(app, "app", None) or getattr(app, "__wrapped__", None) or app._app
    for route in app.routes:
        if isinstance(route, Mount):
            yield from routes_of(route.app, prefix + route.path)
        else:
            assert isinstance(route, Route)
            yield from ((method, prefix + route.path) for method in route.methods or ("GET", "POST"))


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, HEALTH | CONSOLE),
        (
            {"public_url": "https://memory.example"},
            {*HEALTH, *CONSOLE, *RESOURCES, *OAUTH, "/.well-known/oauth-authorization-server"},
        ),
    ],
)
def test_every_http_route_is_guarded_but_for_health_signing_in_and_the_consoles_files(
    start, monkeypatch, settings, expected
):
    served, configure = [], uvicorn.Config
    monkeypatch.setattr(uvicorn, "Config", lambda app, **options: served.append(app) or configure(app, **options))
    server = start(http_port=free_port(), **settings)
    with Client(server.address, DataFolder(server.data).owner_key()) as owner:
        owner.create_key("admin")
    answering = set()
    with httpx2.Client(base_url=f"http://127.0.0.1:{server.settings.http_port}", trust_env=False, timeout=60) as http:
        for method, route in routes_of(*served):
            path = re.sub(r"\{.*?\}", "a", route.replace("{service}/{method}", "AccessService/GetCaller"))
            for headers in ({}, {"Authorization": "Bearer wrong"}):
                if http.request(method, path, json={}, headers=headers).status_code != 401:
                    answering.add(route)
    assert answering == expected


@pytest.mark.parametrize("name", sorted(SIGN_IN))
def test_the_rpcs_for_signing_in_give_nothing_without_their_own_proof(closed, http, name):
    request = getattr(sign_in_pb2, f"{name}Request")()
    for key in (None, *RANKS):
        assert outcome(closed, request, key)[0] == (
            "INVALID_ARGUMENT" if name == "RegisterClient" else "UNAUTHENTICATED"
        )
    assert http.post(f"/v1/SignInService/{name}", json={}).status_code == 404


def test_health_is_open_and_the_listings_are_not(closed, http):
    assert is_serving(closed.address)
    assert [http.get(path).status_code for path in ("/healthz", "/readyz", "/v1/")] == [200, 200, 401]
    for method in ("initialize", "tools/list", "resources/list"):
        refused = http.post("/mcp", json=message(method), headers=ACCEPT)
        assert (refused.status_code, refused.headers["WWW-Authenticate"][:6]) == (401, "Bearer")
    with grpc.insecure_channel(closed.address) as channel:
        ask = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo
        listing = [reflection_pb2.ServerReflectionRequest(list_services="")]
        assert next(ask(iter(listing), metadata=[("authorization", f"Bearer {closed.keys['reader']}")]))
        with pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"):
            next(ask(iter(listing)))


@pytest.mark.parametrize("key", [None, *RANKS])
@pytest.mark.parametrize("tool", TOOLS)
def test_every_mcp_tool(closed, http, as_, ids, tool, key):
    own = as_("writer").space("tools").record_fact(subject=f"{tool} {key}", attribute="address", value=SECRET).fact.id
    rank, arguments = {
        "remember": (2, {"text": "hello"}),
        "search": (1, {"query": "address"}),
        "fetch": (1, {"id": own}),
        "context": (1, {"query": "address"}),
        "related": (1, {"entity": f"{tool} {key}"}),
        "revise": (2, {"id": own, "action": "ended"}),
        "forget": (4, {"ids": [own], "erase": True, "reason": "asked"}),
        "edit_block": (2, {"label": "user", "append": "hello"}),
    }[tool]
    if key is None:
        call = message("tools/call", name=tool, arguments=arguments)
        assert http.post("/mcp/tools", json=call, headers=ACCEPT).status_code == 401
        return
    result = Assistant(http, "/mcp/tools", {"Authorization": f"Bearer {closed.keys[key]}"}).result(tool, **arguments)
    if key == "foreign":
        assert SECRET not in str(result)
        assert as_("reader").space("tools").fact(own).valid_to is None
    else:
        assert bool(result.get("isError")) == ("needs the role" in str(result)) == (RANKS[key] < rank), result
