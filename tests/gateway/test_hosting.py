"""The gateway beside the other services, and alone."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import httpx2
import pytest
from tests.gateway.talking import Assistant
from tests.support.servers import free_port, is_serving

from everwhen import Client
from everwhen.hosting.data_folder import DataFolder
from everwhen.hosting.settings import load_settings
from everwhen_client.errors import SetupError
from everwhen_client.v1 import access_pb2, core_pb2, ingest_pb2, retrieval_pb2


def http_of(server):
    return httpx2.Client(base_url=f"http://127.0.0.1:{server.settings.http_port}", trust_env=False, timeout=60)


class Recorder(grpc.GenericRpcHandler):
    """A service that knows one episode, and notes each request with its authorization."""

    def __init__(self):
        self.calls = []
        self.server = grpc.server(ThreadPoolExecutor(4), [self])
        self.address = f"127.0.0.1:{self.server.add_insecure_port('127.0.0.1:0')}"
        self.server.start()

    def service(self, details):
        method = details.method.rpartition("/")[2]
        answers = {
            "GetCaller": access_pb2.GetCallerResponse(role="ACCESS_ROLE_ADMIN"),
            "ResolveId": ingest_pb2.ResolveIdResponse(id="ep_1", kind=core_pb2.KIND_EPISODE),
            "GetEpisode": ingest_pb2.GetEpisodeResponse(episode={"id": "ep_1", "text": "x", "role": "ROLE_USER"}),
        }

        def answer(request, context):
            self.calls.append((method, request, dict(details.invocation_metadata).get("authorization")))
            return answers[method].SerializeToString() if method in answers else b""

        return grpc.unary_unary_rpc_method_handler(answer)


@pytest.fixture
def recorders():
    made = Recorder(), Recorder()
    yield made
    for recorder in made:
        recorder.server.stop(0)


def test_the_folder_announces_the_http_address(gateway):
    assert f"http://{DataFolder(gateway.data).running_server().http_address}" == gateway.url


def test_alone_it_opens_no_database(start, tmp_path):
    services = start()
    alone = start(
        None, "gateway", data=tmp_path / "none", address=services.address, http_port=free_port(), mcp_space="a"
    )
    with http_of(alone) as http:
        Assistant(http, "/mcp")("remember", text="The key is in the box.")
        with Client(services.address) as client:
            assert len(client.space("a").episodes()) == 1
        assert is_serving(alone.address)
        assert http.get("/readyz").status_code == 200
        services.stop()
        assert http.post("/v1/IngestService/GetStatus", json={}).status_code == 503
        assert http.post("/mcp", json={}).status_code == 503
    assert not alone.data.exists()


def test_each_call_goes_to_its_service_with_its_own_credential(start, recorders):
    other, retrieval = recorders
    addresses = {"address": other.address, "retrieval_address": retrieval.address}
    with http_of(start(None, "gateway", **addresses, api_key="own", http_port=free_port())) as http:

        def search(number):
            headers = {"Authorization": f"Custom key-{number}"} if number else {}
            if number % 2:
                Assistant(http, "/mcp", headers)("search", query=str(number))
            else:
                http.post("/v1/RetrievalService/Search", json={"query": str(number)}, headers=headers)

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(search, range(24)))
        seen = {retrieval_pb2.SearchRequest.FromString(request).query: key for _, request, key in retrieval.calls}
        assert seen == {str(number): f"Custom key-{number}" if number else None for number in range(24)}
        assert {method for method, *_ in other.calls} == {"GetCaller"}

        Assistant(http, "/mcp")("fetch", id="ep_1")
        [sent] = [request for method, request, _ in retrieval.calls if method == "GiveFeedback"]
        feedback = retrieval_pb2.GiveFeedbackRequest.FromString(sent)
        assert (feedback.ids, feedback.feedback) == (["ep_1"], retrieval_pb2.FEEDBACK_OPENED)

        http.post("/v1/IngestService/AddEpisodes", json={})
        assert ingest_pb2.AddEpisodesRequest.FromString(other.calls[-1][1]).request_id


def test_wrong_set_ups(start):
    with pytest.raises(SetupError, match="ingest_address or address must be set"):
        start(None, "gateway", http_port=free_port())
    with pytest.raises(SetupError, match="http_port must not be 0"):
        start(None, "gateway", http_port=0)
    for setting in ({"allowed_hosts": "https://a.example"}, {"allowed_hosts": "*"}, {"allowed_origins": "a.example"}):
        with pytest.raises(SetupError, match="must look like"):
            load_settings(**setting)
