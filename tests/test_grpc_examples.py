"""The examples that use no Python, against a real server that wants a key."""

import os
import shutil
import subprocess

import pytest
from tests.support.tools import ROOT, tool

from everwhen import Client

# A cold build compiles gRPC and much of Go's standard library, so it is spared optimisation, debug data, and the
# collections and threads of the compiler.
QUICK_BUILD = {"GOFLAGS": "'-gcflags=all=-N -l -dwarf=false' -tags=grpcnotrace", "CGO_ENABLED": "0"}
QUICK_BUILD |= {"GOGC": "off", "GOMEMLIMIT": "1GiB", "GOMAXPROCS": "1"}


@pytest.fixture
def settings(start, model):
    address = start(model).address
    with Client(address) as client:
        return {"EVERWHEN_ADDRESS": address, "EVERWHEN_API_KEY": client.create_key("writer").secret}


def run(*command, tools=(), cwd=None, **variables):
    path = os.pathsep.join([*(str(each.parent) for each in tools), os.environ["PATH"]])
    return subprocess.run(command, cwd=cwd, env=os.environ | variables | {"PATH": path}, capture_output=True, text=True)


@pytest.mark.timeout(900)
def test_the_go_client_is_generated_and_finds_by_meaning(settings, tmp_path):
    tools = tool("go", "go-nocgo"), tool("buf", "buf")
    shutil.copytree(ROOT / "protos", tmp_path / "protos")
    folder = shutil.copytree(ROOT / "examples/go", tmp_path / "examples/go", ignore=shutil.ignore_patterns("gen"))
    for command in (("buf", "generate"), ("go", "build", "-o", "client")):
        done = run(*command, tools=tools, cwd=folder, **QUICK_BUILD)
        assert done.returncode == 0, done.stderr

    for outcome in ("OUTCOME_ADDED", "OUTCOME_UNCHANGED"):
        done = run(folder / "client", **settings)
        assert (done.returncode, done.stderr) == (0, "")
        assert done.stdout.splitlines() == [f"[{outcome} {outcome}]", "We left the car at the airport."]
    refused = run(folder / "client", **settings | {"EVERWHEN_API_KEY": ""})
    assert refused.returncode == 1
    assert "Unauthenticated" in refused.stderr


def test_grpcurl_writes_and_reads(settings):
    script, tools = ROOT / "examples/grpcurl.sh", [tool("grpcurl", "grpcurl")]
    done = run(script, tools=tools, **settings)
    assert (done.returncode, done.stderr) == (0, "")
    _, _, searched, queried = done.stdout.strip().split("\n}\n")
    assert '"text": "The spare key is in the blue box."' in searched
    assert '"value": "high"' in queried

    refused = run(script, tools=tools, **settings | {"EVERWHEN_API_KEY": ""})
    assert refused.returncode != 0
    assert "Unauthenticated" in refused.stderr
