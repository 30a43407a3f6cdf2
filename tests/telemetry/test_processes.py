"""A gateway and a server as real processes: what they log, and what they send to a collector."""

import json
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import httpx2
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from tests.gateway.talking import ACCEPT, Assistant
from tests.support.servers import environment, eventually, free_port, is_serving

from everwhen import Client, EverwhenError
from everwhen.hosting.data_folder import DataFolder
from everwhen.hosting.telemetry import traces
from everwhen_client.errors import SetupError

CANARY = "marzipan"
SEARCH, TOOL, META, FAULT, HTTP_FAULT = (digit * 32 for digit in "12345")
CALLER = "a" * 16

# The command, with faults that quote the request, and with every library at debug level.
FAULTY = """
import logging
from everwhen import cli
from everwhen.server import process as server
from everwhen.gateway.json_api import JsonApi
from everwhen.gateway.reading import Related
from everwhen.graph.service import GraphService

async def rpc(self, request, caller):
    try:
        {}[request.name]
    except KeyError as error:
        raise ValueError(str(request)) from error

async def route(self, request):
    raise ValueError(str(request.headers))

async def tool(self, scope):
    raise ValueError(self.entity)

def serve(*arguments, serve=server.serve):
    logging.getLogger().setLevel("DEBUG")
    serve(*arguments)

GraphService.get_profile, JsonApi._list, Related.run, server.serve = rpc, route, tool, serve
cli.main()
"""


def within(trace_id):
    return {"traceparent": f"00-{trace_id}-{CALLER}-01"}


def collector(bodies):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200 if self.path == "/v1/traces" else 404)
            self.send_header("Content-Length", "0")
            self.end_headers()

        def log_message(self, *_):
            pass

    receiver = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=receiver.serve_forever, args=[0.02], daemon=True).start()
    return receiver


def use(address, http, key):
    with Client(address, key) as client:
        memory = client.space("acme")
        memory.record_fact(subject="Tove", attribute="employer", value=f"{CANARY.title()} Works")
        for wrong in (lambda: memory.fact(CANARY), lambda: client.space(f"{CANARY} /").search(CANARY)):
            with suppress(EverwhenError):
                wrong()
    search = {"spaces": ["acme"], "query": f"Tove {CANARY}"}
    http.post("/v1/RetrievalService/Search", json=search, headers=within(SEARCH)).raise_for_status()
    http.post("/v1/ConsolidationService/Consolidate", json={"space": "acme"}).raise_for_status()
    assistant = Assistant(http, "/mcp/acme")
    assistant("remember", text=f"The {CANARY} is in the tin.")
    Assistant(http, "/mcp/acme", within(TOOL))("search", query=CANARY)
    assistant.ask("tools/call", name="search", arguments={"query": CANARY}, _meta=within(META))
    assistant.refused("search", query=[CANARY])
    assistant.ask("tools/call", name=CANARY)
    assistant.ask("tools/call", name="related", arguments={"entity": CANARY})
    for body in (CANARY, json.dumps({CANARY: 1}), json.dumps({"jsonrpc": "2.0", "method": CANARY, "params": {}})):
        for path in ("/mcp", "/v1/RetrievalService/Search", f"/v1/{CANARY}/x", f"/{CANARY}?{CANARY}"):
            http.post(path, content=body, headers=ACCEPT | {"Content-Type": "application/json", "traceparent": CANARY})
    assert http.post("/mcp", headers={"Authorization": f"Bearer {CANARY}"}).status_code == 401
    profile = {"space": "acme", "name": CANARY}
    assert http.post("/v1/GraphService/GetProfile", json=profile, headers=within(FAULT)).status_code == 500
    assert http.get("/v1/", headers=within(HTTP_FAULT) | {"Note": CANARY}).status_code == 500


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder, bodies, processes = tmp_path_factory.mktemp("observed"), [], []
    port, gateway_port, http_port = free_port(), free_port(), free_port()
    address = f"127.0.0.1:{port}"
    with ExitStack() as stack:
        receiver = stack.enter_context(collector(bodies))
        stack.callback(receiver.shutdown)
        env = environment(data=folder / "data", embedder="none", log_level="debug", address=address)
        env["OTEL_EXPORTER_OTLP_ENDPOINT"] = f"http://127.0.0.1:{receiver.server_port}"
        log = stack.enter_context((folder / "log").open("ab"))
        for words in (f"--port {port}", f"gateway --port {gateway_port} --http-port {http_port}"):
            command = [sys.executable, "-c", FAULTY, "serve", *words.split()]
            processes.append(stack.enter_context(subprocess.Popen(command, env=env, stdout=log, stderr=log)))
            stack.callback(processes[-1].kill)
        eventually(lambda: is_serving(address) and is_serving(f"127.0.0.1:{gateway_port}"))
        key = DataFolder(folder / "data").owner_key()
        options = {"headers": {"Authorization": f"Bearer {key}"}, "trust_env": False, "timeout": 60}
        use(address, stack.enter_context(httpx2.Client(base_url=f"http://127.0.0.1:{http_port}", **options)), key)
        for process in processes:
            process.terminate()
        assert [process.wait() for process in processes] == [0, 0]
    spans = [
        (next(a.value.string_value for a in each.resource.attributes if a.key == "service.name"), span)
        for body in bodies
        for each in ExportTraceServiceRequest.FromString(body).resource_spans
        for scope in each.scope_spans
        for span in scope.spans
    ]
    return SimpleNamespace(spans=spans, sent=b"".join(bodies), log=(folder / "log").read_text(), key=key)


def paths(seen, trace_id):
    """For each span of a trace, the way to it from the caller's."""
    spans = {span.span_id.hex(): (name, span) for name, span in seen.spans if span.trace_id.hex() == trace_id}

    def path(span_id):
        if span_id == CALLER:
            return ()
        service, span = spans[span_id]
        return (*path(span.parent_span_id.hex()), f"{service}: {span.name.removeprefix('everwhen.v1.')}")

    return set(map(path, spans))


def test_a_trace_runs_from_the_caller_through_the_gateway_to_services_and_their_peers(seen):
    search, tool = "everwhen: RetrievalService/Search", "everwhen-gateway: tools/call search"
    assert ("everwhen-gateway: POST /v1", search, "everwhen: GraphService/WeighFacts") in paths(seen, SEARCH)
    assert ("everwhen-gateway: POST /mcp", tool, search) in paths(seen, TOOL)
    assert (tool, search) in paths(seen, META)


def test_a_fault_marks_its_spans_and_is_logged_with_their_trace(seen):
    assert [span.status.code for _, span in seen.spans if span.trace_id.hex() == FAULT] == [2, 2]
    faults = {line.get("trace_id"): line for line in map(json.loads, seen.log.splitlines()) if "exception" in line}
    assert faults[FAULT]["message"] == "GetProfile failed"
    assert all(part in faults[FAULT]["exception"] for part in ("KeyError", "ValueError", "handlers.py"))
    assert faults[HTTP_FAULT]["message"] == "GET /v1 failed"


def test_no_text_or_key_is_logged_or_exported(seen):
    assert "is withheld" in seen.log
    for secret in (CANARY, seen.key[-64:]):
        assert secret not in seen.log.lower()
        assert secret.encode() not in seen.sent.lower()
    assert b"acme" not in seen.sent
    assert not any(span.events or span.status.message for _, span in seen.spans)


def test_without_an_endpoint_opentelemetry_is_not_loaded():
    program = "import sys, everwhen.server.process as s; s.traces.start('x'); sys.exit('opentelemetry' in sys.modules)"
    env = {name: value for name, value in environment().items() if not name.startswith("OTEL_")}
    subprocess.run([sys.executable, "-c", program], env=env, check=True)


def test_the_standard_variables():
    endpoint = {"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": "http://127.0.0.1:1"}
    assert traces.is_wanted(endpoint)
    assert not traces.is_wanted(endpoint | {"OTEL_SDK_DISABLED": "true"})
    with pytest.raises(SetupError, match="http/protobuf"):
        traces.is_wanted(endpoint | {"OTEL_EXPORTER_OTLP_PROTOCOL": "grpc"})


@pytest.mark.parametrize(
    "header", [None, "", f"00-{'0' * 32}-{CALLER}-01", f"ff-{TOOL}-{CALLER}-01", f"00-{TOOL}-1-01"]
)
def test_an_invalid_traceparent_is_ignored(header):
    assert traces.parse(header) is None
