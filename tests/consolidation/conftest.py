import os
import shutil

import grpc
import pytest
from tests.facts.conftest import plain, plain_client, plain_server  # noqa: F401
from tests.support.night_llm import NightLLM
from tests.support.servers import ThreadServer

from everwhen import Client
from everwhen.consolidation.steps import STEPS
from everwhen.memory.instants import DAY
from everwhen_client.v1 import consolidation_pb2 as pb
from everwhen_client.v1.consolidation_pb2_grpc import ConsolidationServiceStub


@pytest.fixture
def days_pass(plain_server, plain_client):  # noqa: F811
    """Moves the server's clock ahead, until the test ends."""

    def move(days):
        clock = plain_server.database.clock
        plain_server.database.clock = lambda: clock() + int(days * DAY)

    return move


@pytest.fixture
def night(plain_server, plain):  # noqa: F811
    """Does a scheduled run on the test's space, as the worker would."""

    def run():
        [(uid,)] = plain_server.sql("SELECT uid FROM spaces WHERE name = :name", name=plain.name)
        with grpc.insecure_channel(plain_server.address) as channel:
            stub = ConsolidationServiceStub(channel)
            run_id = stub.StartRun(pb.StartRunRequest(space_uid=uid, request_id=os.urandom(8).hex())).run.id
            for step in STEPS:
                request = pb.RunStepRequest(run_id=run_id, step=step)
                while token := stub.RunStep(request).next_page_token:
                    request.page_token = token
            stub.FinishRun(pb.FinishRunRequest(run_id=run_id))
        return plain.run(run_id)

    return run


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def llm_server(request, tmp_path_factory, folder_template):
    """A server with an LLM and no embedder, shared by many tests, once for each database."""
    data, url = tmp_path_factory.mktemp("llm") / "data", None
    if request.param == "postgresql":
        url = request.getfixturevalue("postgres").new_database(request.getfixturevalue("postgres_template"))
    else:
        shutil.copytree(folder_template, data)
    with NightLLM() as llm:
        server = ThreadServer(None, data=data, database_url=url, **llm.settings)
        server.llm = llm
        yield server
        server.stop()


@pytest.fixture
def llm(llm_server):
    llm_server.llm.reset()
    return llm_server.llm


@pytest.fixture
def llm_client(llm_server):
    with Client(llm_server.address) as client:
        yield client


@pytest.fixture
def advised(llm_client, llm):
    """A new space on the server with an LLM."""
    return llm_client.space(os.urandom(8).hex())
