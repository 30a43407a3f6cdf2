"""The gateway's gRPC port in front of services that run elsewhere."""

from contextlib import ExitStack

import grpc
import pytest
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc
from tests.cli.conftest import Command
from tests.support.servers import free_port

from everwhen import Client, EverwhenError, NotFoundError, UnauthenticatedError, UnavailableError
from everwhen.gateway.backends import Services
from everwhen.gateway.grpc_relay import GrpcRelay
from everwhen.gateway.json_api import methods
from everwhen_client import calls
from everwhen_client.v1 import ingest_pb2 as pb


@pytest.fixture
def gateway(start):
    """Gives a gateway and a channel to it."""
    with ExitStack() as stack:

        def gateway(address, **settings):
            server = start(None, "gateway", address=address, http_port=free_port(), **settings)
            return server, stack.enter_context(grpc.insecure_channel(server.address))

        yield gateway


def listed(channel, *metadata):
    ask = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo
    [answer] = ask(iter([reflection_pb2.ServerReflectionRequest(list_services="")]), metadata=metadata)
    return {service.name for service in answer.list_services_response.service}


def test_clients_and_commands_work_through_it(start, gateway):
    services = start()
    front, channel = gateway(services.address)
    with Client(front.address, retry_seconds=0) as client:
        memory = client.space("a")
        memory.record_fact("Oren works at Marea Logistics")
        assert memory.search("Oren")
        assert memory.related("Oren").facts
        assert memory.consolidate().state == "succeeded"
        assert list(memory.export())
        with pytest.raises(NotFoundError):
            memory.fact("fa_0000000000")
        assert listed(channel) >= {method.containing_service.full_name for method in methods()}
        key = client.create_key("admin").secret
        with pytest.raises(UnauthenticatedError):
            client.status()
    with pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"):
        listed(channel)
    assert listed(channel, ("authorization", f"Bearer {key}"))
    assert "Marea" in Command(address=front.address, api_key=key)("search", "Oren", "--space", "a").stdout
    services.stop()
    with Client(front.address, key, retry_seconds=0) as client, pytest.raises(UnavailableError, match="ingest service"):
        client.status()


def test_a_call_from_elsewhere_never_becomes_an_open_local_one(stub, gateway):
    behind = stub()
    _, channel = gateway(behind.address)
    for header in ("x-forwarded-for", "cf-connecting-ip"):
        for method in methods():
            call = channel.unary_stream(f"/{method.containing_service.full_name}/{method.name}")
            with pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"):
                list(call(b"", metadata=[(header, "127.0.0.1")]))
        with pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"):
            listed(channel, (header, "127.0.0.1"))
    assert behind.calls == []


async def test_beyond_loopback_it_needs_a_credential():
    with pytest.raises(UnauthenticatedError):
        await GrpcRelay(Services({}, None), (), may_be_open=False).caller((), lambda: True)


@pytest.mark.parametrize("rpc", ["GetStatus", "Watch"])
@pytest.mark.parametrize("fails", [False, True])
def test_metadata_deadline_status_and_trailers_pass(stub, gateway, rpc, fails):
    behind, seen = stub(), {}

    def stream(data, context):
        seen.update(dict(context.invocation_metadata()), left=context.time_remaining())
        context.send_initial_metadata([("first", "1")])
        context.set_trailing_metadata([("last-bin", b"\xff")])
        yield from (b"", data) if rpc == "Watch" else ()
        if fails:
            context.abort(grpc.StatusCode.DATA_LOSS, "gone")

    behind.reply = stream if rpc == "Watch" else lambda data, context: next(stream(data, context), data)
    send = gateway(behind.address)[1].unary_stream(f"/everwhen.v1.IngestService/{rpc}")
    call, received = send(b"\xffno message", timeout=200, metadata=[("own-bin", b"\x00")]), []
    with pytest.raises(grpc.RpcError) if fails else ExitStack():
        received.extend(call)
    assert received == ([b"", b"\xffno message"] if rpc == "Watch" else [b"\xffno message"] * (not fails))
    assert (call.code().name, call.details() or "") == (("DATA_LOSS", "gone") if fails else ("OK", ""))
    assert (dict(call.initial_metadata())["first"], dict(call.trailing_metadata())["last-bin"]) == ("1", b"\xff")
    assert (seen["own-bin"], seen["left"] < 300) == (b"\x00", True)


def test_a_write_with_no_request_id_has_the_same_one_at_each_replica(stub, gateway):
    stubs = stub(), stub()
    for each in stubs:
        each.reply = lambda data, context: context.abort(grpc.StatusCode.UNAVAILABLE, "")
    _, channel = gateway(",".join(each.address for each in stubs))
    with pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
        calls.bind(channel, pb.AddEpisodesRequest)(pb.AddEpisodesRequest(space="a"))
    assert stubs[0].calls == stubs[1].calls
    assert pb.AddEpisodesRequest.FromString(stubs[0].calls[0]).request_id


def test_a_stream_passes_over_a_dead_replica_and_ends_as_unavailable_when_the_gateway_stops(start, stub, gateway):
    (dead := stub()).stop()
    front, channel = gateway(f"{dead.address},{start().address}")
    with Client(front.address) as client:
        client.space("a").record_fact("Oren works at Marea Logistics")
    streams = [calls.bind(channel, pb.WatchRequest)(pb.WatchRequest(space="a", after_revision=0)) for _ in range(2)]
    assert all(next(stream) for stream in streams)
    front.stop()
    with pytest.raises(grpc.RpcError, match="the gateway is stopping"):
        list(streams[0])


def test_an_address_that_leads_back_is_refused(start):
    front = start(None, "gateway", address="unix:unset", http_port=free_port())
    front.settings = front.settings.model_copy(update={"address": front.address})
    front.restart()
    with Client(front.address) as client, pytest.raises(EverwhenError, match="leads back"):
        client.status()
