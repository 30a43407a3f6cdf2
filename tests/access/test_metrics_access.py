"""Who may read `/metrics`."""

import pytest
from tests.support.metrics import get
from tests.support.servers import free_port

from everwhen import Client, UnauthenticatedError
from everwhen.hosting.data_folder import DataFolder

TOKEN = "a-token-for-the-scraper"
ELSEWHERE = [{"Host": "memory.example.com"}, {"X-Forwarded-For": "127.0.0.1"}, {"CF-Connecting-IP": "127.0.0.1"}]


def statuses(server, *tokens):
    return [get(server, token).status_code for token in tokens]


def owner_of(server):
    return Client(server.address, DataFolder(server.data).owner_key())


def test_with_two_tenants_only_the_owner(closed):
    assert statuses(closed, None, "wrong", DataFolder(closed.data).owner_key()) == [401, 401, 200]
    assert set(statuses(closed, *closed.keys.values())) == {403}
    assert get(closed).headers["WWW-Authenticate"] == "Bearer"
    assert get(closed, Authorization=b"Bearer \xe4").status_code == 401


def test_open_to_this_machine_until_there_is_a_key_and_then_to_the_token(start):
    server = start(None, http_port=free_port(), metrics_token=TOKEN)
    assert statuses(server, None, "wrong") == [200, 401]
    assert [get(server, **headers).status_code for headers in ELSEWHERE] == [401] * 3
    assert [get(server, TOKEN, **headers).status_code for headers in ELSEWHERE] == [200] * 3
    with owner_of(server) as owner:
        admin = owner.create_key("admin").secret
    assert statuses(server, None, admin, TOKEN, DataFolder(server.data).owner_key()) == [401, 403, 200, 200]
    with Client(server.address, TOKEN) as client, pytest.raises(UnauthenticatedError):
        client.status()


def test_an_admin_of_all_spaces_while_there_is_no_other_tenant(start, database_url):
    server = start(None, http_port=free_port(), database_url=database_url)
    with owner_of(server) as owner:
        admin = owner.create_key("admin", tenant="acme").secret
        narrow = owner.create_key("admin", tenant="acme", spaces=["team-*"]).secret
        reviewer = owner.create_key("reviewer", tenant="acme").secret
        assert statuses(server, admin, narrow, reviewer) == [200, 403, 403]
        # The tenant `default` has no key, but now it has a space.
        owner.space("own").set_block("user", "Tove")
    assert statuses(server, admin) == [403]


def test_a_gateway_alone_asks_ingest(start):
    server = start(None)
    gateway = start(None, "gateway", address=server.address, http_port=free_port(), metrics_token=TOKEN)
    assert statuses(gateway, None, "ew_owner_wrong") == [200, 401]
    assert get(gateway, **ELSEWHERE[0]).status_code == 401
    with owner_of(server) as owner:
        admin = owner.create_key("admin").secret
    assert statuses(gateway, None, admin, TOKEN, DataFolder(server.data).owner_key()) == [401, 403, 200, 200]
    server.stop()
    assert statuses(gateway, TOKEN) == [200]
