import httpx2
import pytest
from tests.support.servers import ThreadServer, free_port

from everwhen import AccessRole, Client
from everwhen.hosting.data_folder import DataFolder


@pytest.fixture(scope="module")
def closed(tmp_path_factory):
    """A server with a key for each role of the tenant `acme`, and an admin's of another."""
    url = f"http://127.0.0.1:{(port := free_port())}"
    server = ThreadServer(None, data=tmp_path_factory.mktemp("closed"), http_port=port, public_url=url)
    server.url = url
    with Client(server.address, DataFolder(server.data).owner_key()) as owner:
        server.owner = owner
        server.keys = {
            role.value: owner.create_key(role, name=f"the-{role}", tenant="acme").secret for role in AccessRole
        }
        server.keys["foreign"] = owner.create_key("admin", tenant="other").secret
        yield server
    server.stop()


@pytest.fixture
def as_(closed):
    """A client with the key of that role, or with that very key."""
    clients = []

    def make(key):
        clients.append(Client(closed.address, closed.keys.get(key, key)))
        return clients[-1]

    yield make
    for client in clients:
        client.close()


@pytest.fixture
def http(closed):
    with httpx2.Client(base_url=closed.url, trust_env=False, timeout=60) as client:
        yield client
