"""Handing a stored run to Temporal."""

import socket
from datetime import timedelta

import pytest
from tests.support.servers import free_port, on_server_loop
from tests.workflows.scripted import STEPS

from everwhen.hosting.settings import Settings
from everwhen.workflows import starter
from everwhen.workflows.starter import Starter
from everwhen_client.errors import FailedPreconditionError, Reason, UnavailableError
from everwhen_client.v1 import consolidation_pb2 as pb


@pytest.fixture
def begin(temporal, queue):
    def begin(run_id, **settings):
        async def once():
            defaults = {"temporal_address": temporal.address, "temporal_task_queue": queue}
            made = Starter(Settings(**defaults | settings))
            try:
                await made.start(run_id)
            finally:
                await made.close()

        on_server_loop(once())
        return temporal.client.get_workflow_handle(f"{queue}-run-{run_id}")

    return begin


def test_a_run_is_begun_once(begin, start_worker, relay, script):
    start_worker(consolidation_address=relay.address)
    begin("r1")
    assert on_server_loop(begin("r1").result()) == {"outcome": "succeeded", "run_id": "r1", "changes": 5}
    on_server_loop(begin("r1").result())
    assert [request.step for request in relay.seen(pb.RunStepRequest)] == STEPS
    assert not relay.seen(pb.StartRunRequest)
    assert script.finished == {"r1": ""}


def test_a_worker_that_has_gone_does_not_count(begin, start_worker, relay, script, monkeypatch):
    worker = start_worker(consolidation_address=relay.address)
    on_server_loop(begin("r1").result())
    worker.stop()
    with monkeypatch.context() as patch:
        patch.setattr(starter, "_PICK_UP", timedelta(seconds=0.3))
        with pytest.raises(FailedPreconditionError, match="run `everwhen worker`"):
            begin("refused")

    start_worker(consolidation_address=relay.address)
    on_server_loop(begin("r2").result())
    assert script.finished == {"r1": "", "r2": ""}


def test_a_temporal_that_is_down_is_named(begin):
    address = f"127.0.0.1:{free_port()}"
    with pytest.raises(UnavailableError, match=address) as refused:
        begin("r1", temporal_address=address)
    assert refused.value.reason == Reason.PEER_UNAVAILABLE


def test_a_temporal_that_is_silent_is_not_waited_for(begin, monkeypatch):
    monkeypatch.setattr(starter, "_ANSWER", timedelta(seconds=0.2))
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(UnavailableError, match="no answer in time"):
        begin("r1", temporal_address=f"127.0.0.1:{silent.getsockname()[1]}")


def test_a_missing_namespace_is_named(begin):
    with pytest.raises(FailedPreconditionError, match="check temporal_namespace"):
        begin("r1", temporal_namespace="nope")
