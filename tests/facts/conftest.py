import os
import shutil

import pytest
from tests.support.servers import ThreadServer

from everwhen import Client


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def plain_server(request, tmp_path_factory, folder_template):
    """A server without an embedder, shared by many tests, once for each database."""
    data, url = tmp_path_factory.mktemp("facts") / "data", None
    if request.param == "postgresql":
        url = request.getfixturevalue("postgres").new_database(request.getfixturevalue("postgres_template"))
    else:
        shutil.copytree(folder_template, data)
    server = ThreadServer(None, data=data, database_url=url)
    yield server
    server.stop()


@pytest.fixture
def plain_client(plain_server):
    clock = plain_server.database.clock
    with Client(plain_server.address) as client:
        yield client
    plain_server.database.clock = clock


@pytest.fixture
def plain(plain_client):
    """A new space, once on each database."""
    return plain_client.space(os.urandom(8).hex())
