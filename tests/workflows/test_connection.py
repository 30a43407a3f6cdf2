"""TLS and keys, through a relay that stands in for a hosted Temporal's front door."""

import asyncio
import shutil
import subprocess

import grpc
import pytest
import temporalio.api.workflowservice.v1.service_pb2  # noqa: F401 (the relay looks its methods up)
from tests.conftest import lacking
from tests.support.relay import Refusal
from tests.support.servers import on_server_loop

from everwhen.hosting.settings import Settings
from everwhen.workflows.connection import Connector
from everwhen.workflows.worker import work
from everwhen_client.errors import SetupError, UnavailableError


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    """A folder with a CA, a server and a client certificate, each as NAME.crt and NAME.key."""
    if not shutil.which("openssl"):
        lacking("openssl", "it is not on PATH")
    folder = tmp_path_factory.mktemp("pem")

    def openssl(arguments):
        subprocess.run(["openssl", *arguments.split()], cwd=folder, check=True, capture_output=True)

    new_key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    openssl(f"req -x509 {new_key} -subj /CN=ca -keyout ca.key -out ca.crt")
    (folder / "leaf.cnf").write_text("subjectAltName=IP:127.0.0.1\n")
    for serial, name in enumerate(("server", "client"), 1):
        openssl(f"req {new_key} -subj /CN={name} -keyout {name}.key -out {name}.csr")
        signer = f"-CA ca.crt -CAkey ca.key -set_serial {serial}"
        openssl(f"x509 -req -in {name}.csr {signer} -extfile leaf.cnf -out {name}.crt")
    openssl("pkcs8 -topk8 -in client.key -passout pass:secret -out locked.key")
    return folder


@pytest.fixture
def front_door(temporal, start_relay, pem):
    def front_door(mutual=False):
        identity = [((pem / "server.key").read_bytes(), (pem / "server.crt").read_bytes())]
        clients = (pem / "ca.crt").read_bytes() if mutual else None
        return start_relay(temporal.address, grpc.ssl_server_credentials(identity, clients, mutual))

    return front_door


def connect(relay, **settings):
    return on_server_loop(Connector(Settings(temporal_address=relay.address, **settings)).connect())


def test_tls_trusts_the_given_ca_and_carries_the_key(front_door, pem):
    relay = front_door()
    with pytest.raises(UnavailableError, match="UnknownIssuer"):
        connect(relay, temporal_tls=True)
    connect(relay, temporal_tls_ca=pem / "ca.crt", temporal_api_key="k-1")
    assert relay.metadata[0]["authorization"] == "Bearer k-1"
    assert relay.metadata[0]["temporal-namespace"] == "default"


def test_mutual_tls(front_door, pem):
    relay = front_door(mutual=True)
    with pytest.raises(UnavailableError, match=relay.address):
        connect(relay, temporal_tls_ca=pem / "ca.crt")
    assert not relay.requests
    connect(
        relay, temporal_tls_ca=pem / "ca.crt", temporal_tls_cert=pem / "client.crt", temporal_tls_key=pem / "client.key"
    )
    assert relay.requests


def test_a_key_goes_in_plain_text_only_if_tls_is_turned_off(temporal, start_relay):
    relay = start_relay(temporal.address)
    with pytest.raises(UnavailableError):
        connect(relay, temporal_api_key="k-1")
    assert not relay.requests
    connect(relay, temporal_api_key="k-1", temporal_tls=False)
    assert relay.metadata[0]["authorization"] == "Bearer k-1"


@pytest.mark.parametrize("code", ["UNAUTHENTICATED", "PERMISSION_DENIED"])
def test_a_refused_key_is_not_waited_out(temporal, start_relay, code):
    def refuse(request, forward):
        raise Refusal(code, "")

    relay = start_relay(temporal.address)
    relay.intercept = refuse
    with pytest.raises(SetupError, match="check temporal_api_key"):
        connect(relay, temporal_api_key="k-1", temporal_tls=False)


@pytest.mark.parametrize("schedule", ["03:00", "off"])
def test_a_missing_namespace_is_not_waited_out(temporal, schedule):
    settings = Settings(
        temporal_address=temporal.address, temporal_namespace="nope", schedule=schedule, schedule_zone="UTC"
    )
    with pytest.raises(SetupError, match=r"nope.*check temporal_namespace"):
        on_server_loop(work(settings, asyncio.Event()))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"cert": "client.crt"}, "must be set together"),
        ({"key": "client.key"}, "must be set together"),
        ({"ca": "missing.crt"}, r"cannot read temporal_tls_ca at .*missing.crt: No such file"),
        ({"cert": "client.crt", "key": "."}, "cannot read temporal_tls_key"),
        ({"ca": "client.key"}, "holds no certificate"),
        ({"cert": "client.crt", "key": "server.key"}, "must be a certificate and its key"),
        ({"cert": "leaf.cnf", "key": "client.key"}, "must be a certificate and its key"),
        ({"cert": "client.crt", "key": "locked.key"}, "must not be encrypted"),
    ],
)
def test_wrong_files_are_refused(pem, files, message):
    paths = {f"temporal_tls_{kind}": pem / name for kind, name in files.items()}
    with pytest.raises(SetupError, match=message):
        Connector(Settings(temporal_address="127.0.0.1:7233", **paths))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"temporal_address": None}, "set EVERWHEN_TEMPORAL_ADDRESS"),
        ({"temporal_address": "localhost"}, "must be HOST:PORT"),
        ({"temporal_address": "https://localhost:7233"}, "must be HOST:PORT"),
        ({"temporal_address": "localhost:72330"}, "must be HOST:PORT"),
        ({"temporal_task_queue": " "}, "temporal_task_queue must not be empty"),
        ({"temporal_api_key": "key\n"}, "printable ASCII"),
        ({"temporal_tls": False, "temporal_tls_ca": "ca.crt"}, "temporal_tls is false"),
    ],
)
def test_wrong_settings_are_refused(settings, message):
    with pytest.raises(SetupError, match=message):
        Connector(Settings(**{"temporal_address": "127.0.0.1:7233"} | settings))
