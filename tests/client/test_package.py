"""The client's package beside the server's. `scripts/check_client.sh` tries it alone."""

import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import pytest
from google.rpc import error_details_pb2, status_pb2
from packaging.requirements import Requirement

import everwhen_client
from everwhen_client import v1
from everwhen_client.v1 import _status_pb2

ROOT = Path(__file__).parents[2]


def project(folder):
    return tomllib.loads((ROOT / folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]


@pytest.mark.parametrize("names", [("everwhen", "everwhen_client"), ("everwhen_client", "everwhen")])
def test_both_packages_give_the_same_objects_in_either_order(names):
    code = """
from {0} import Client
import {1}, {0}
assert Client is {1}.Client
assert all(getattr({0}, name) is getattr({1}, name) for name in {1}.__all__)
from {0}.v1.facts_pb2 import Claim
from {1}.v1 import facts_pb2
assert Claim is facts_pb2.Claim
"""
    subprocess.run([sys.executable, "-W", "error", "-c", code.format(*names)], check=True)


def test_the_servers_generated_modules_are_the_clients():
    assert "facts_pb2_grpc" in v1.__all__
    for name in v1.__all__:
        assert import_module(f"everwhen.v1.{name}") is import_module(f"everwhen_client.v1.{name}")


def test_the_server_that_carries_the_client_has_its_version_licence_and_dependencies():
    def needs(folder):
        return {Requirement(each).name for each in project(folder)["dependencies"]}

    assert everwhen_client.__version__ == project(".")["version"]
    assert (ROOT / "clients/python/LICENSE").read_bytes() == (ROOT / "LICENSE").read_bytes()
    assert needs("clients/python") <= needs(".")


def test_the_clients_status_messages_are_encoded_as_googles():
    info = {"reason": "RATE_LIMITED", "metadata": {"limit": "5"}}
    retry = {"retry_delay": {"seconds": 2, "nanos": 5}}
    status = {"details": [{"type_url": "a/b", "value": b"c"}]}
    for theirs, fields in (
        (error_details_pb2.ErrorInfo, info),
        (error_details_pb2.RetryInfo, retry),
        (status_pb2.Status, status),
    ):
        ours = getattr(_status_pb2, theirs.__name__)
        assert ours.FromString(theirs(**fields).SerializeToString()) == ours(**fields)
