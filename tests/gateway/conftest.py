import os

import httpx2
import pytest
from tests.gateway.talking import Assistant
from tests.support.servers import ThreadServer, free_port

from everwhen import Client


@pytest.fixture(scope="module")
def gateway(tmp_path_factory):
    """One server for the tests that need only a space of their own. It has no embedder."""
    server = ThreadServer(
        None,
        data=tmp_path_factory.mktemp("gateway"),
        http_port=free_port(),
        http_body_mb=1,
        allowed_hosts="memory.example.com, tunnel.example.com:8443",
        allowed_origins="https://app.example.com",
    )
    server.url = f"http://127.0.0.1:{server.settings.http_port}"
    yield server
    server.stop()


@pytest.fixture
def name():
    """Of a new space."""
    return os.urandom(8).hex()


@pytest.fixture
def direct(gateway):
    with Client(gateway.address) as client:
        yield client


@pytest.fixture
def http(gateway):
    with httpx2.Client(base_url=gateway.url, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def assistant(http, name):
    return Assistant(http, f"/mcp/{name}")
