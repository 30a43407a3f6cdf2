import shutil
import ssl
import subprocess
from datetime import UTC, datetime, timedelta

import httpx2
import pytest
from tests.cli.conftest import Command
from tests.conftest import lacking
from tests.gateway.talking import call, over_stdio
from tests.support.servers import free_port

from everwhen import (
    Client,
    Episode,
    InvalidArgumentError,
    PermissionDeniedError,
    Tls,
    UnauthenticatedError,
    UnavailableError,
)
from everwhen.hosting.auth import service_tokens
from everwhen.memory.instants import DAY


def test_loopback_is_open_until_the_first_key_and_then_for_ever_closed(start, database_url):
    server = start(None, database_url=database_url, http_port=free_port(), allowed_hosts="tunnel.example.com")
    url = f"http://127.0.0.1:{server.settings.http_port}/v1/IngestService/GetStatus"
    with Client(server.address) as client, httpx2.Client(trust_env=False) as http:
        assert http.post(url, json={}).status_code == 200
        for headers in (
            {"Host": "tunnel.example.com"},
            {"X-Forwarded-For": "192.0.2.1"},
            {"Authorization": "Bearer x"},
        ):
            assert http.post(url, json={}, headers=headers).status_code == 401
        key = client.create_key("admin")
        with pytest.raises(UnauthenticatedError, match="is needed"):
            client.status()
        with Client(server.address, key.secret) as admin:
            assert [each.secret for each in list(admin.keys())] == [None]
            admin.revoke_key(key.id)
            with pytest.raises(UnauthenticatedError, match="revoked"):
                admin.status()
        server.restart()
        assert http.post(url, json={}).status_code == 401
    assert key.secret[-64:] not in repr(server.sql("SELECT * FROM keys"))


def test_off_loopback_a_credential_is_always_needed(start):
    with Client(start(None, host="0.0.0.0").address) as client, pytest.raises(UnauthenticatedError):
        client.status()


def test_a_key_expires(closed, as_, monkeypatch):
    client = as_(as_("admin").create_key("reader", expires_at=datetime.now(UTC) + timedelta(hours=1)).secret)
    assert client.caller().tenant == "acme"
    clock = closed.database.clock
    monkeypatch.setattr(closed.database, "clock", lambda: clock() + DAY)
    with pytest.raises(UnauthenticatedError, match="expired"):
        client.status()


def test_no_key_makes_a_greater_one(as_):
    admin = as_("admin")
    with pytest.raises(PermissionDeniedError):
        admin.create_key("admin", tenant="other")
    limited = as_(admin.create_key("admin", spaces=["team-*", "solo"]).secret)
    with pytest.raises(PermissionDeniedError):
        limited.create_key("reader")
    for name in ("team-a", "solo", "solo2", "Team-b"):
        admin.space(name).add_episodes([Episode("x")])
    assert [space.name for space in limited.spaces()] == ["solo", "team-a"]
    with pytest.raises(PermissionDeniedError):
        limited.space("solo").search("x", also=["solo2"])
    for wrong in (
        {"name": "local"},
        {"name": "a on behalf of b"},
        {"spaces": ["[a]"]},
        {"expires_at": datetime.now(UTC)},
    ):
        with pytest.raises(InvalidArgumentError):
            admin.create_key("reader", **wrong)


def test_a_writer_cannot_take_back_a_reviewers_work(as_):
    writer, reviewer = (as_(role).space("undo") for role in ("writer", "reviewer"))
    fact = writer.record_fact("Tove lives in Graz").fact
    pin = reviewer.pin_fact(fact.id)
    reviewer.set_block("persona", "Be brief.", read_only=True)
    for attempt in (
        lambda: writer.undo(pin.change_id),
        lambda: writer.set_block("persona", read_only=False),
        lambda: writer.delete_block("persona"),
    ):
        with pytest.raises(PermissionDeniedError, match="reviewer"):
            attempt()
    assert writer.fact(fact.id).pinned
    reviewer.undo(pin.change_id)
    writer.undo(writer.retract_fact(fact.id).change_id)


def test_the_journal_names_the_key_and_the_person_and_services_carry_the_caller(as_):
    client = as_("writer")
    client.space("actors", on_behalf_of="林岚 <lan@example.com>").record_fact("Oren works at Marea Logistics")
    client.space("actors").add_episodes([Episode("x", extract=False)])
    actors = [entry.actor for entry in client.space("actors").watch(stop_at_end=True)]
    assert actors == ["the-writer on behalf of 林岚 <lan@example.com>", "the-writer"]
    assert "graph" not in [notice.missing for notice in client.space("actors").search("Oren").notices]
    assert client.space("actors").consolidate().actor == "the-writer"
    with pytest.raises(InvalidArgumentError, match="on_behalf_of"):
        client.space("actors", on_behalf_of="a\nb").info()


def test_a_service_token_is_refused_if_forged_or_stale(monkeypatch):
    token = service_tokens.sign(b"secret", "acme", "someone").split()[1]
    assert service_tokens.read(b"secret", token) == ("acme", "someone")
    assert service_tokens.read(b"other", token) is service_tokens.read(b"secret", "x" + token) is None
    monkeypatch.setattr(service_tokens, "_LIFE_SECONDS", -1)
    assert service_tokens.read(b"secret", token) is None


async def test_the_folders_owner_goes_on_working_and_its_files_are_private(tmp_path):
    (data := tmp_path / "data").mkdir(mode=0o755)
    command = Command(data=data, port=0, embedder="none")
    made = command.json("keys", "create", "--tenant", "acme", "--role", "writer")
    assert not (data / "server.json").exists()
    try:
        command("remember", "The key is in the blue box.")
        async with over_stdio("--data", data, port=0, embedder="none") as assistant:
            assert (await call(assistant, "search", query="key"))["results"]
        address = command.json("status")["address"]
        assert "credential is needed" in Command(address=address)("status", status=1).stderr
        assert Command(address=address, api_key=made["key"]).json("status")["spaces"] == []
        command("keys", "revoke", made["id"])
        assert "revoked" in command("keys", "list").stdout
        assert [
            path for path in (data, *data.iterdir()) if path.stat().st_mode & 0o077 and path.suffix != ".lock"
        ] == []
    finally:
        command("stop")


@pytest.fixture
def certificates(tmp_path):
    if not shutil.which("openssl"):
        lacking("openssl", "it is not on the PATH")
    for name in ("server", "stranger"):
        make = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} -days 1"
        files = f"-keyout {name}.key -out {name}.pem -addext subjectAltName=IP:127.0.0.1"
        subprocess.run(["openssl", *make.split(), *files.split()], cwd=tmp_path, check=True, capture_output=True)
    return lambda name: (tmp_path / f"{name}.pem", tmp_path / f"{name}.key")


@pytest.mark.parametrize("mutual", [False, True])
def test_tls(start, certificates, mutual):
    cert, key = certificates("server")
    server = start(None, tls_cert=cert, tls_key=key, tls_client_ca=cert if mutual else None, http_port=free_port())
    with Client(server.address, tls=Tls(cert, cert, key) if mutual else Tls(cert)) as client:
        client.space().record_fact("Oren works at Marea Logistics")
        assert "graph" not in [notice.missing for notice in client.space().search("Oren").notices]
    for tls in (None, True, *([Tls(cert), Tls(cert, *certificates("stranger"))] if mutual else [])):
        with Client(server.address, tls=tls, retry_seconds=0) as client, pytest.raises(UnavailableError):
            client.status()
    context = ssl.create_default_context(cafile=cert)
    context.load_cert_chain(cert, key)
    with httpx2.Client(verify=context, trust_env=False) as http:
        url = f"https://127.0.0.1:{server.settings.http_port}/v1/IngestService/GetStatus"
        assert http.post(url, json={}).json()["spaceCount"] in (1, "1")


def test_a_receipt_is_replayed_only_for_those_who_reach_all_its_spaces(as_):
    admin = as_("admin")
    admin.space("staff").add_episodes([Episode("The salary is a secret.")])
    receipt = admin.space("public").search("salary", also=["staff"], receipt=True).receipt_id
    assert admin.space("public").receipt(receipt).hits
    with pytest.raises(PermissionDeniedError, match="staff"):
        as_(admin.create_key("reviewer", spaces=["public"]).secret).space("public").receipt(receipt)


def test_a_stream_with_nothing_to_say_ends_with_its_key(as_):
    admin = as_("admin")
    admin.space("quiet").add_episodes([Episode("Hello.", extract=False)])
    made = admin.create_key("reader")
    stream = as_(made.secret).space("quiet").watch()
    next(stream)
    admin.revoke_key(made.secret)
    with pytest.raises(UnauthenticatedError, match="revoked"):
        next(stream)
