from contextlib import ExitStack

import pytest
from tests.support.servers import free_port

from everwhen import Client
from everwhen.hosting.data_folder import DataFolder


@pytest.fixture
def server(start, database_url):
    """Without a model, on which nothing here depends."""
    return start(database_url=database_url, http_port=free_port())


@pytest.fixture
def owner(server):
    with Client(server.address, DataFolder(server.data).owner_key()) as owner:
        yield owner


@pytest.fixture
def tenant(server, owner):
    """Makes a client with a new admin's key, which it keeps as `key`."""
    with ExitStack() as exits:

        def make(name, spaces=None, **options):
            key = owner.create_key("admin", tenant=name, spaces=spaces).secret
            client = exits.enter_context(Client(server.address, key, **options))
            client.key = key
            return client

        yield make
