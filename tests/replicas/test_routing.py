"""Choosing among replicas, and passing over those that fail."""

import shutil
import socket
import subprocess
import sys

import grpc
import pytest
from tests.conftest import lacking
from tests.support.servers import eventually, on_server_loop

from everwhen.hosting.routing.replicas import Replicas
from everwhen_client.errors import SetupError
from everwhen_client.tls import Tls
from everwhen_client.v1 import ingest_pb2
from everwhen_client.v1 import retrieval_pb2 as pb

SEARCHES = [pb.SearchRequest(spaces=[f"space-{number}"]) for number in range(90)]
STATUS = ingest_pb2.GetStatusRequest()


@pytest.fixture
def route():
    made = []

    def route(*entries, tls=None):
        made.append(replicas := Replicas(", ".join(getattr(each, "address", each) for each in entries), tls))
        return lambda request: on_server_loop(replicas.call(request, timeout=60, metadata=()))

    yield route
    for replicas in made:
        on_server_loop(replicas.close())


def shares(call, stubs, requests):
    for each in stubs:
        each.calls.clear()
    for request in requests:
        call(request)
    return [set(each.calls) for each in stubs]


def test_a_space_keeps_its_replica_and_only_a_dead_ones_spaces_move(stub, route):
    stubs = stub(), stub(), stub()
    before = shares(call := route(*stubs), stubs, SEARCHES)
    assert all(before)
    assert shares(route(*reversed(stubs)), stubs, SEARCHES) == before
    contexts = shares(call, stubs, [pb.GetContextRequest(search=each) for each in SEARCHES])
    assert [{pb.GetContextRequest.FromString(x).search.SerializeToString() for x in own} for own in contexts] == before
    stubs[0].stop()
    after = shares(call, stubs, SEARCHES)
    assert (after[1] > before[1], after[2] > before[2], len(after[1]) + len(after[2])) == (True, True, len(SEARCHES))


def test_other_calls_take_turns_and_a_failed_replica_is_spared_for_a_while(stub, route, monkeypatch):
    monkeypatch.setattr("everwhen.hosting.routing.replicas._SHUNNED_SECONDS", 600)
    first, second = stubs = stub(), stub()
    shares(call := route(*stubs), stubs, [STATUS] * 6)
    assert (len(first.calls), len(second.calls)) == (3, 3)
    first.reply = lambda data, context: context.abort(grpc.StatusCode.UNAVAILABLE, "")
    shares(call, stubs, [STATUS] * 6)
    assert (len(first.calls), len(second.calls)) == (1, 6)
    first.reply = second.reply
    second.stop()
    call(STATUS)


def test_a_refusal_goes_to_no_second_replica(stub, route):
    stubs = stub(), stub()
    for each in stubs:
        each.reply = lambda data, context: context.abort(grpc.StatusCode.NOT_FOUND, "no")
    with pytest.raises(grpc.RpcError, match="NOT_FOUND"):
        route(*stubs)(STATUS)
    assert sum(len(each.calls) for each in stubs) == 1


def test_flushing_and_settling_reach_every_replica_that_answers(stub, route):
    dead, done, busy = stubs = stub(), stub(), stub()
    dead.stop()
    done.reply = lambda data, context: pb.SettleIndexResponse(settled=True).SerializeToString()
    call = route(*stubs)
    assert all(shares(call, stubs, [pb.FlushRecallsRequest(space="a")])[1:])
    assert not call(pb.SettleIndexRequest()).settled
    busy.stop()
    assert call(pb.SettleIndexRequest()).settled
    done.stop()
    with pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
        call(pb.SettleIndexRequest())


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_a_name_stands_for_its_addresses_of_the_moment_and_tls_checks_the_name(stub, route, monkeypatch, tmp_path):
    if not shutil.which("openssl"):
        lacking("openssl", "it is not on the PATH")
    make = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=x -days 1 -keyout key -out pem"
    )
    subprocess.run([*make.split(), "-addext", "subjectAltName=DNS:pods.test"], cwd=tmp_path, check=True)
    credentials = grpc.ssl_server_credentials([((tmp_path / "key").read_bytes(), (tmp_path / "pem").read_bytes())])
    first = stub(credentials=credentials)
    stubs, ips, asked = (first, stub(f"127.0.0.2:{first.port}", credentials)), set(), []

    async def look_up(host):
        asked.append(host)
        if not ips:
            raise socket.gaierror("no such name")
        return set(ips)

    def resolve_to(*new):
        ips.clear()
        ips.update(new)
        asked.clear()
        eventually(lambda: len(asked) > 1)

    monkeypatch.setattr("everwhen.hosting.routing.discovery.look_up", look_up)
    monkeypatch.setattr("everwhen.hosting.routing.replicas._RESOLVE_SECONDS", 0.02)
    call = route(f"pods.test:{first.port}", tls=Tls(tmp_path / "pem"))
    with pytest.raises(grpc.RpcError, match=r"cannot resolve pods\.test"):
        call(STATUS)
    for found, used in [(["127.0.0.1", "127.0.0.2"], [1, 1]), (["127.0.0.2"], [0, 1]), ([], [0, 1])]:
        resolve_to(*found)
        assert list(map(len, shares(call, stubs, [STATUS] * 2))) == used
    resolve_to("127.0.0.1")
    with pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
        route(f"other.test:{first.port}", tls=Tls(tmp_path / "pem"))(STATUS)


@pytest.mark.parametrize("setting", ["a:1,", "a:1 b:2", "http://a:1", "a:99999"])
def test_a_wrong_address_is_refused_at_the_start(setting):
    with pytest.raises(SetupError, match="must be HOST:PORT"):
        Replicas(setting, None)
