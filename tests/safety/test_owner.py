"""The local server is its owner's: other accounts are refused, and nothing is sent to whoever else holds its port."""

import socket
import struct
import subprocess
import sys

import httpx2
import pytest
from tests.gateway.talking import call, over_stdio
from tests.support.accounts import Listener, as_nobody
from tests.support.servers import ThreadServer, free_port

from everwhen import AsyncClient, Client, Episode, UnauthenticatedError, UnavailableError
from everwhen.cli import local
from everwhen.hosting.data_folder import DataFolder
from everwhen.hosting.routing.transport import RoutedTransport
from everwhen.hosting.settings import Settings
from everwhen.workflows.activities import Activities
from everwhen_client import ownership
from everwhen_client.ownership import sock_diag
from everwhen_client.v1 import access_pb2

ROUTES = {
    "/v1/": (),
    "/v1/IngestService/AddEpisodes": ("--json", '{"space": "s", "episodes": [{"text": "planted"}]}'),
    "/v1/RetrievalService/Search": ("--json", '{"spaces": ["s"], "query": "key"}'),
    "/mcp": ("--json", '{"jsonrpc": "2.0", "id": 1, "method": "ping"}', "-H", "Accept: */*"),
    "/metrics": (),
}
RPCS = "everwhen.v1.AccessService/GetCaller", "everwhen.v1.IngestService/ListSpaces"
REFLECTION = "grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
LIST_SERVICES = b"\x3a\x00"


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


HOSTS = ["127.0.0.1", "localhost", *(["[::1]"] if has_ipv6() else [])]


def port_of(address):
    return int(address.rpartition(":")[2])


def answer(curl, url, *options, body=b""):
    """The headers, the body and the trailers."""
    command = [*curl, "-qs", "--noproxy", "*", "-D", "-", *options, url]
    return subprocess.run(command, input=body, capture_output=True, timeout=60).stdout


def grpc_answer(curl, address, rpc, *options, request=b""):
    headers = "-H", "Content-Type: application/grpc", "-H", "TE: trailers"
    grpc = "--http2-prior-knowledge", *headers, "--data-binary", "@-"
    return answer(curl, f"http://{address}/{rpc}", *grpc, *options, body=len(request).to_bytes(5) + request)


def http_statuses(curl, address, *options):
    return {int(answer(curl, f"http://{address}{path}", *own, *options).split()[1]) for path, own in ROUTES.items()}


def grpc_statuses(curl, address, *options):
    return {int(grpc_answer(curl, address, rpc, *options).partition(b"grpc-status:")[2].split()[0]) for rpc in RPCS}


def gets_reflection(curl, address):
    """Judged by the content, since curl may drop the status of a stream that is refused before it was sent."""
    return b"everwhen.v1.IngestService" in grpc_answer(curl, address, REFLECTION, request=LIST_SERVICES)


@pytest.fixture(params=["sock_diag", "processes"])
def lookup(request, monkeypatch):
    """The second is what macOS uses."""
    if request.param == "processes":
        monkeypatch.setattr(sock_diag, "is_supported", lambda: False)
    elif not sock_diag.is_supported():
        pytest.skip("this system has no sock_diag")


@pytest.fixture(scope="module")
def open_server(tmp_path_factory):
    server = ThreadServer(None, data=tmp_path_factory.mktemp("open"), http_port=free_port())
    yield server
    server.stop()


@pytest.fixture
def hold():
    """Has a program take the port of an address: another account's, or else one of this account."""
    started = []

    def hold(address, *, foreign=True, host="127.0.0.1"):
        started.append(Listener(as_nobody("python3") if foreign else [sys.executable], host, port_of(address)))
        return started[-1]

    yield hold
    for listener in started:
        listener.stop()


@pytest.mark.parametrize("host", HOSTS)
def test_another_account_is_refused_on_both_ports_and_the_owner_is_not(open_server, lookup, host):
    grpc, http = f"{host}:{open_server.settings.port}", f"{host}:{open_server.settings.http_port}"
    assert (grpc_statuses(["curl"], grpc), http_statuses(["curl"], http)) == ({0}, {200})
    with Client(grpc) as owner:
        owner.space("s").settle(follow_ups=True)
        before = owner.space("s").info().revision
        assert (grpc_statuses(as_nobody("curl"), grpc), http_statuses(as_nobody("curl"), http)) == ({16}, {401})
        assert owner.space("s").info().revision == before
    assert (gets_reflection(["curl"], grpc), gets_reflection(as_nobody("curl"), grpc)) == (True, False)


@pytest.mark.parametrize("host", HOSTS)
async def test_the_asyncio_client_needs_no_key(open_server, host):
    async with AsyncClient(f"{host}:{open_server.settings.port}") as client:
        assert (await client.caller()).actor == "local"


def test_a_gateway_does_not_lend_its_account_to_another(open_server, start):
    gateway = start(None, "gateway", address=open_server.address, http_port=free_port())
    http = f"127.0.0.1:{gateway.settings.http_port}"
    assert (grpc_statuses(["curl"], gateway.address), http_statuses(["curl"], http)) == ({0}, {200})
    curl = as_nobody("curl")
    assert (grpc_statuses(curl, gateway.address), http_statuses(curl, http)) == ({16}, {401})
    assert grpc_statuses(curl, gateway.address, "-H", "Authorization;") == {16}
    assert (gets_reflection(["curl"], gateway.address), gets_reflection(curl, gateway.address)) == (True, False)


def test_a_service_alone_refuses_another_account(start):
    ingest = start(None, "ingest")
    assert (grpc_statuses(["curl"], ingest.address), grpc_statuses(as_nobody("curl"), ingest.address)) == ({0}, {16})


def test_with_keys_another_account_gets_in_by_one_and_the_owner_not_without(start):
    server = start(http_port=free_port())
    with Client(server.address) as keyless:
        header = "-H", f"Authorization: Bearer {keyless.create_key('admin').secret}"
        with pytest.raises(UnauthenticatedError):
            keyless.status()
    assert grpc_statuses(as_nobody("curl"), server.address, *header) == {0}
    assert http_statuses(as_nobody("curl"), f"127.0.0.1:{server.settings.http_port}", *header) == {200}


def test_a_closed_connection_is_nobodys(lookup):
    """Its remains may show root's uid, and a search for it may give a listener on its port."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        at = ownership.place(*server.getsockname())
        for is_reset in (False, True):
            with socket.create_connection(server.getsockname()) as connection, server.accept()[0]:
                caller = ownership.place(*connection.getsockname())
                assert ownership.is_own_connection(caller, at)
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", is_reset, 0))
                connection.close()
                assert not ownership.is_own_connection(caller, at)
        with socket.create_server(("127.0.0.1", caller.port)):
            assert not ownership.is_own_connection(caller, at)


def test_a_client_without_a_key_sends_nothing_to_another_account(hold, lookup):
    other = hold(address := f"127.0.0.1:{free_port()}")
    with Client(address) as client:
        with pytest.raises(UnauthenticatedError, match="another account"):
            client.space().add_episodes([Episode("private")])
        with pytest.raises(UnauthenticatedError, match="another account"):
            next(client.space().watch())
    assert other.stop() == b""


def test_a_key_for_another_accounts_server_is_sent_there(hold, lookup):
    other = hold(address := f"127.0.0.1:{free_port()}")
    with Client(address, "theirs", retry_seconds=0) as client, pytest.raises(UnavailableError):
        client.status()
    assert other.stop().startswith(b"PRI * HTTP/2.0")


def test_a_client_follows_its_server_through_a_restart_and_never_to_another_account(start, hold, lookup):
    server = start()
    with Client(server.address, DataFolder(server.data).owner_key(), retry_seconds=0.2) as client:
        client.status()
        server.stop()
        other = hold(server.address)
        with pytest.raises(UnavailableError, match="another account"):
            client.status()
        assert other.stop() == b""
        server.start()
        assert client.caller().actor == "local"


@pytest.mark.skipif(not has_ipv6(), reason="this machine has no IPv6")
def test_localhost_is_the_owners_server_even_where_another_account_has_its_ipv6_address(start, hold):
    server = start()
    server.stop()
    other = hold(server.address, host="::1")
    server.start()
    with Client(f"localhost:{server.settings.port}") as client:
        assert client.caller().actor == "local"
    assert other.stop() == b""


async def test_services_send_nothing_to_another_account(hold):
    other = hold(address := f"127.0.0.1:{free_port()}")
    transport = RoutedTransport(address, 5, 0, None)
    failure = await transport.send(access_pb2.GetCallerRequest(), (("authorization", "Service token"),))
    await transport.close()
    assert "another account" in str(failure)
    assert other.stop() == b""


async def test_the_workers_key_goes_to_the_folders_server_alone(start, hold):
    server = start()
    activities = Activities(Settings(data=server.data, address=server.address))
    transport = activities._transport()
    assert (await transport.send(access_pb2.GetCallerRequest(), transport.metadata)).actor == "local"
    server.stop()
    other = hold(server.address, foreign=False)
    assert "another program" in str(await transport.send(access_pb2.GetCallerRequest(), transport.metadata))
    await activities.close()
    assert other.stop() == b""


async def test_an_assistant_replaces_a_killed_server_and_sends_its_port_nothing(start, hold, tmp_path):
    server, folder = start(process=True, embedder="none"), DataFolder(tmp_path / "data")
    try:
        async with over_stdio("--data", folder.path, port=0, embedder="none") as assistant:
            await call(assistant, "remember", text="The key is in the blue box.")
            server.stop()
            assert folder.is_announced()
            other = hold(server.address, foreign=False)
            assert len((await call(assistant, "search", query="key", kind="episode"))["results"]) == 1
    finally:
        local.stop_server(folder)
    assert other.stop() == b""


@pytest.mark.parametrize("taken", ["DEFAULT_PORT", "DEFAULT_HTTP_PORT"])
def test_where_another_account_has_a_default_port_commands_get_a_server_and_a_console(
    hold, tmp_path, monkeypatch, taken
):
    for name in ("DEFAULT_PORT", "DEFAULT_HTTP_PORT"):
        monkeypatch.setattr(local, name, free_port())
    monkeypatch.setenv("EVERWHEN_EMBEDDER", "none")
    settings = Settings(data=tmp_path / "data", port=local.DEFAULT_PORT, api_key="secret")
    settings.model_fields_set.difference_update({"data", "port"})
    other, folder = hold(f":{getattr(local, taken)}"), DataFolder(settings.data)
    try:
        address, _, _ = local.reach(settings)
        assert folder.is_served_at(address)
        assert httpx2.get(f"http://{folder.running_server().http_address}/v1/", trust_env=False).status_code == 200
    finally:
        local.stop_server(folder)
    assert other.stop() == b""


def test_commands_find_their_accounts_server_that_has_another_folder(open_server, tmp_path):
    settings = Settings(data=tmp_path / "data", port=open_server.settings.port)
    settings.model_fields_set.difference_update({"data", "port"})
    assert local.reach(settings) == (open_server.address, None, None)


def test_any_command_that_writes_to_the_data_folder_makes_it_private(tmp_path):
    (data := tmp_path / "data").mkdir()
    data.chmod(0o755)
    subprocess.run([sys.executable, "-m", "everwhen", "migrate", "--data", data], check=True)
    assert [path for path in (data, *data.iterdir()) if path.stat().st_mode & 0o077] == []
