"""A manual run, between being stored and being taken up by a worker."""

import asyncio
import threading
from datetime import timedelta

import grpc
import pytest
from tests.consolidation.story import fill
from tests.support.servers import eventually, free_port

from everwhen import Client, FailedPreconditionError, UnavailableError
from everwhen.workflows import starter
from everwhen.workflows.starter import Starter
from everwhen_client.v1 import consolidation_pb2 as pb
from everwhen_client.v1.consolidation_pb2_grpc import ConsolidationServiceStub


@pytest.fixture
def server(start, temporal, queue):
    return start(None, temporal_address=temporal.address, temporal_task_queue=queue)


@pytest.fixture
def stub(server):
    with grpc.insecure_channel(server.address) as channel:
        yield ConsolidationServiceStub(channel)


@pytest.fixture
def held(monkeypatch):
    """Runs do not reach Temporal until the second event is set. The first says that one is waiting."""
    reached, released, start = threading.Event(), threading.Event(), Starter.start

    async def start_later(self, run_id):
        reached.set()
        await asyncio.to_thread(released.wait)
        await start(self, run_id)

    monkeypatch.setattr(Starter, "start", start_later)
    yield reached, released
    released.set()


def test_retries_while_temporal_is_down_are_refused_alike_and_leave_one_run(start):
    server = start(None, temporal_address=f"127.0.0.1:{free_port()}")
    with Client(server.address, retry_seconds=0.5) as client:
        memory = client.space("acme")
        fill(memory)
        for _ in range(2):
            with pytest.raises(UnavailableError, match="Temporal cannot be reached"):
                memory.consolidate(request_id="a")
        assert [run.state for run in memory.runs()] == ["failed"]


def test_a_refused_request_may_be_made_again(server, memory, start_worker, monkeypatch):
    fill(memory)
    with monkeypatch.context() as patch:
        patch.setattr(starter, "_PICK_UP", timedelta(seconds=0.1))
        with pytest.raises(FailedPreconditionError, match="run `everwhen worker`"):
            memory.consolidate(request_id="a")
    start_worker(consolidation_address=server.address)
    run = memory.consolidate(request_id="a")
    assert run.changes
    assert memory.consolidate(request_id="a") == run
    assert len(memory.runs()) == 1


def test_a_run_goes_on_when_its_caller_hangs_up(server, memory, stub, start_worker, held):
    reached, released = held
    fill(memory)
    start_worker(consolidation_address=server.address)
    call = stub.Consolidate.future(pb.ConsolidateRequest(space=memory.name))
    assert reached.wait(60)
    call.cancel()
    assert [run.state for run in memory.runs()] == ["running"]
    released.set()
    eventually(lambda: memory.runs()[0].state == "succeeded")


def test_a_run_that_a_restart_kept_from_temporal_does_not_block_the_next(server, memory, stub, start_worker, held):
    reached, released = held
    fill(memory)
    call = stub.Consolidate.future(pb.ConsolidateRequest(space=memory.name))
    assert reached.wait(60)
    call.cancel()
    server.restart()
    released.set()
    start_worker(consolidation_address=server.address)

    def is_stuck(run):
        waits.append(run)
        assert len(waits) < 60

    waits = []
    assert memory.consolidate(on_progress=is_stuck).changes == []
    assert [run.state for run in memory.runs()] == ["succeeded", "succeeded"]
