"""Tokens of the operator's provider."""

import httpx2
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from tests.gateway.talking import ACCEPT, Assistant, message
from tests.support.fake_oidc import FakeProvider
from tests.support.servers import ThreadServer, free_port

from everwhen import Client, Episode, NotFoundError, PermissionDeniedError, UnauthenticatedError, UnavailableError
from everwhen.hosting.auth import oidc_keys
from everwhen.hosting.auth.caller import Caller, Role
from everwhen.hosting.auth.oidc import OidcTokens
from everwhen.hosting.settings import load_settings
from everwhen_client.errors import SetupError

URL = "https://memory.example"
OTHER_KEY = ec.generate_private_key(ec.SECP256R1())


@pytest.fixture(scope="module")
def provider():
    provider = FakeProvider()
    yield provider
    provider.stop()


def settings_for(provider):
    return {"oidc_issuer": provider.issuer, "oidc_audience": "everwhen", "oidc_tenant_claim": "org", "public_url": URL}


@pytest.fixture(scope="module")
def trusting(provider, tmp_path_factory):
    server = ThreadServer(None, data=tmp_path_factory.mktemp("oidc"), http_port=free_port(), **settings_for(provider))
    with httpx2.Client(base_url=f"http://127.0.0.1:{server.settings.http_port}", trust_env=False, timeout=60) as http:
        server.http = http
        yield server
    server.stop()


def verifier(provider, **changes):
    return OidcTokens(load_settings(**settings_for(provider) | changes), provider.issuer).verify


def test_a_token_acts_as_its_subject_in_its_tenant_alone(provider, trusting):
    Assistant(trusting.http, "/mcp/a", {"Authorization": f"Bearer {provider.token('ec')}"})("remember", text="Oars.")
    with Client(trusting.address, provider.token(aud=["other", "everwhen"])) as client:
        assert (client.caller().tenant, client.caller().actor, client.caller().role) == ("acme", "tove", "writer")
        stored = client.space("a").add_episodes([Episode("Sails.")])
        assert len(list(client.space("a").episodes())) == 2
    with Client(trusting.address, provider.token(org="other", everwhen_role="admin")) as foreign:
        assert not list(foreign.space("a").episodes())
        with pytest.raises(NotFoundError):
            foreign.space("a").item(stored[0].id)


@pytest.mark.parametrize(
    ("status", "cause", "wrong"),
    [
        (401, "audience", {"aud": "other"}),
        (401, "audience", {"aud": f"{URL}/mcp"}),
        (401, "issuer", {"iss": "https://other.example"}),
        (401, "expired", {"exp": 1}),
        (401, "not a valid", {"nbf": 2**40}),
        (401, "asymmetric", {"alg": "none", "key": ""}),
        (401, "asymmetric", {"alg": "HS256", "key": "s" * 32}),
        (401, "does not list", {"kid": "unknown", "key": OTHER_KEY}),
        (401, "does not list", {"kid": "rsa", "key": OTHER_KEY}),
        (401, "not a valid", {"kid": "ec", "key": OTHER_KEY}),
        *((401, f"lacks the claim {name}", {name: None}) for name in ("exp", "iss", "aud", "sub")),
        *((401, "subject", {"sub": name}) for name in ("local", "llm:any", "", "a on behalf of b")),
        *((403, "tenant", {"org": value}) for value in (None, "", ["a", "b"], 7, "../a")),
        *((403, "role", {"everwhen_role": value}) for value in (None, "operator", "anyone", {"admin": 1})),
    ],
)
def test_refusals(provider, trusting, status, cause, wrong):
    headers = ACCEPT | {"Authorization": f"Bearer {provider.token(**wrong)}"}
    answer = trusting.http.post("/mcp", json=message("tools/list"), headers=headers)
    assert (answer.status_code, cause in answer.text) == (status, True), answer.text


def test_loopback_is_closed_and_signing_in_is_left_to_the_provider(provider, trusting):
    with Client(trusting.address) as client, pytest.raises(UnauthenticatedError):
        client.status()
    assert trusting.http.get("/v1/").status_code == 401
    described = trusting.http.get("/.well-known/oauth-protected-resource/mcp", headers={"Host": "memory.example"})
    assert described.json()["authorization_servers"] == [provider.issuer]
    assert trusting.http.post("/oauth/register", json={}).status_code == 404


async def test_claims_are_mapped_as_the_settings_say(provider):
    roles = {"staff": "reader", "leads": "reviewer"}
    verify = verifier(provider, oidc_role_claim="realm.roles", oidc_roles=roles, oidc_space_claim="home")
    token = provider.token(realm={"roles": ["staff", "leads", "admin"]}, home="tove")
    assert await verify(token) == Caller("acme", "tove", Role.REVIEWER, ("tove",))
    for home in (None, [], "*"):
        with pytest.raises(PermissionDeniedError, match="spaces"):
            await verify(provider.token(realm={"roles": ["staff"]}, home=home))
    verify = verifier(provider, oidc_audience=None, oidc_tenant_claim=None, oidc_tenant="t", oidc_default_role="reader")
    token = provider.token(aud=f"{URL}/mcp/work", everwhen_role=None)
    assert await verify(token) == Caller("t", "tove", Role.READER, ("work",))


async def test_keys_rotate_and_are_fetched_at_a_bounded_rate(provider, monkeypatch):
    verify, old, before = verifier(provider), provider.token("ec"), provider.fetches
    await verify(old)
    monkeypatch.setattr(provider, "keys", {"new": OTHER_KEY})
    for _ in range(5):
        with pytest.raises(UnauthenticatedError):
            await verify(provider.token("new"))
    assert provider.fetches == before + 1
    monkeypatch.setattr(oidc_keys, "PAUSE_SECONDS", 0)
    assert await verify(provider.token("new"))
    with pytest.raises(UnauthenticatedError):
        await verify(old)


async def test_a_key_serves_each_algorithm_of_its_type_until_the_provider_lists_none(provider, monkeypatch):
    verify, token = verifier(provider), provider.token(alg="PS384")
    assert await verify(token)
    monkeypatch.setattr(provider, "keys", {})
    for name in ("PAUSE_SECONDS", "FRESH_SECONDS"):
        monkeypatch.setattr(oidc_keys, name, 0)
    with pytest.raises(UnauthenticatedError, match="does not list"):
        await verify(token)


@pytest.mark.parametrize(
    "fault", [("status", 500), ("discovery", {"issuer": "https://other.example"}), ("discovery", {"jwks_uri": None})]
)
async def test_a_provider_that_is_down_is_unavailable_once_its_keys_are_stale(provider, monkeypatch, fault):
    verify = verifier(provider)
    await verify(provider.token())
    monkeypatch.setattr(provider, *fault)
    for name in ("PAUSE_SECONDS", "FRESH_SECONDS"):
        monkeypatch.setattr(oidc_keys, name, 0)
    assert await verify(provider.token())
    with pytest.raises(UnavailableError):
        await verify(provider.token("new", OTHER_KEY))
    monkeypatch.setattr(oidc_keys, "STALE_SECONDS", 0)
    with pytest.raises(UnavailableError):
        await verify(provider.token())


def test_a_provider_that_has_gone_is_unavailable_to_a_client(start):
    gone = FakeProvider()
    gone.stop()
    server = start(**settings_for(gone))
    with Client(server.address, gone.token(), retry_seconds=0) as client, pytest.raises(UnavailableError) as failure:
        client.status()
    assert failure.value.reason == "PROVIDER_UNAVAILABLE"


@pytest.mark.parametrize(
    "wrong",
    [
        {"public_url": "http://memory.example"},
        {"public_url": f"{URL}/mcp"},
        {"oidc_issuer": "http://id.example"},
        {"oidc_issuer": None},
        {"oidc_audience": None, "public_url": None},
        {"oidc_tenant_claim": None},
        {"oidc_tenant": "acme"},
        {"oidc_default_role": "admin"},
        {"oidc_roles": {"root": "operator"}},
    ],
    ids=str,
)
def test_unsafe_settings_are_refused(provider, wrong):
    with pytest.raises(SetupError):
        load_settings(**settings_for(provider) | wrong)
