import json
import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from tests.support.fake_llm import Completion, FakeLLM, Status
from tests.support.servers import free_port

from everwhen import Client
from everwhen.hosting.data_folder import DataFolder


@pytest.fixture
def doctor(commands_on, monkeypatch, tmp_path):
    def doctor(status=0, **settings):
        with monkeypatch.context() as patch:
            for name, value in ({"data": tmp_path / "data", "embedder": "none"} | settings).items():
                patch.setenv(f"EVERWHEN_{name.upper()}", str(value or ""))
            report = commands_on("", "")("doctor --json", status, shared=False).stdout
        assert "hunter2" not in report
        checks = json.loads(report)["checks"]
        assert all(bool(each["advice"]) == (each["status"] in ("warn", "fail")) for each in checks)
        return {each["check"]: f"{each['status']}: {each['detail']}" for each in checks}

    return doctor


def test_it_makes_nothing_on_a_new_machine(doctor, tmp_path):
    found = doctor(embedder=None, model_cache=tmp_path / "models")
    assert [found[name][:4] for name in ("database", "server", "embedder")] == ["ok: ", "skip", "warn"]
    assert list(tmp_path.iterdir()) == []
    assert doctor(1, port="many").keys() == {"settings"}


def test_a_running_server_and_its_credentials(doctor, start, database_url):
    server = start(None, database_url=database_url)
    with Client(server.address, DataFolder(server.data).owner_key()) as owner:
        owner.space("acme").set_block("user", "Tove")
        key = owner.create_key("reader", name="bot", tenant="acme").secret
    found = doctor(database_url=database_url, graph_address=server.address)
    assert {found[name][:3] for name in ("database", "backlog", "last night", "server", "graph", "credential")} == {
        "ok:"
    }
    assert "bot, reader of the tenant acme" in doctor(data=None, address=server.address, api_key=key)["credential"]
    assert doctor(1, database_url=database_url, api_key="hunter2")["credential"].startswith("fail")
    server.sql("UPDATE journal SET recorded_at = revision")
    assert "over 36 hours" in doctor(1, database_url=database_url)["last night"]


def test_a_stopped_servers_folder_is_left_as_it_is(doctor, start):
    server = start(None)
    server.stop()

    def files():
        return {path: path.stat().st_mtime_ns for path in (server.data, *server.data.rglob("*"))}

    before = files()
    assert "this release's schema" in doctor()["database"]
    assert files() == before
    with closing(sqlite3.connect(server.data / "everwhen.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = 'later'")
    server.data.chmod(0o755)
    (server.data / "owner.key").chmod(0o644)
    found = doctor(1)
    assert "newer release" in found["database"]
    assert "owner.key is open to other users" in found["data folder"]


def test_what_is_down_fails(doctor):
    nobody = f"127.0.0.1:{free_port()}"
    found = doctor(
        1,
        database_url=f"postgresql://me:hunter2@{nobody}/x",
        address=nobody,
        retrieval_address=nobody,
        temporal_address=nobody,
        llm_url=f"http://me:hunter2@{nobody}/v1",
        llm_model="m",
        embedder_url=f"http://{nobody}/v1",
        embedder="m",
    )
    assert {found[name][:4] for name in ("database", "server", "retrieval", "Temporal", "LLM", "embedder")} == {"fail"}


def test_an_llm_reads_a_sample_turn(doctor):
    def reply(shown):
        [turn] = shown["turns"]
        fact = {"turn": turn["id"], "quote": turn["text"], "text": "Ingrid lives in Tromsø."}
        content = json.dumps({"facts": [fact, fact | {"quote": "not in the turn"}]})
        return Completion(content, usage={"prompt_tokens": 1200, "completion_tokens": 34})

    with FakeLLM() as llm:
        chosen = {"llm_url": llm.url, "llm_model": "small", "llm_api_key": "hunter2"}
        assert re.fullmatch(r"warn: .* and gave no fact", doctor(**chosen)["LLM"])
        llm.reply = reply
        told = r'ok: .* in [0-9.]+ s, with 1,200 tokens in and 34 out, and gave "Ingrid lives in Tromsø.";.*checks: 1'
        assert re.fullmatch(told, doctor(**chosen)["LLM"])
        llm.reply = lambda _: Status(400, body={"error": {"message": "hunter2 may not set a temperature"}})
        assert re.search(r"llm_temperature.*may not set a temperature", doctor(1, **chosen)["LLM"])
        assert [request.path for request in llm.requests] == ["/v1/chat/completions"] * 3


@pytest.mark.parametrize(
    ("days", "is_pair", "verdict"), [(90, 1, "ok"), (3, 1, "warn"), (-1, 1, "fail"), (90, 0, "fail")]
)
def test_certificates(doctor, tmp_path, days, is_pair, verdict):
    key, name, now = Ed25519PrivateKey.generate(), x509.Name.from_rfc4514_string("CN=server"), datetime.now(UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1)
    made = builder.not_valid_before(now - timedelta(9)).not_valid_after(now + timedelta(days))
    (tmp_path / "cert").write_bytes(made.sign(key, None).public_bytes(pem.Encoding.PEM))
    key = key if is_pair else Ed25519PrivateKey.generate()
    (tmp_path / "key").write_bytes(key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption()))
    found = doctor(int(verdict == "fail"), tls_cert=tmp_path / "cert", tls_key=tmp_path / "key")
    assert found["tls_cert"].startswith(verdict)
