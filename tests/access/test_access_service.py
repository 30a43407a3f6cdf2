"""Where the access service runs: with ingest, or apart from it."""

import pytest
from tests.support.servers import free_port, is_serving

from everwhen import Client, Episode, UnauthenticatedError

HOSTED = ["AccessService", "LimitService", "TenantService", "SignInService"]


@pytest.fixture
def url(postgres, postgres_template):
    return postgres.new_database(postgres_template)


def hosted(server):
    return [name for name in (*HOSTED, "IngestService") if is_serving(server.address, f"everwhen.v1.{name}")]


def use(address):
    with Client(address) as operator:
        operator.space("old").add_episodes([Episode("Before the defaults.")])
        key = operator.create_key(tenant="default", role="admin").secret
    with Client(address, key) as client:
        client.set_defaults(receipts=True)
        client.space("new").add_episodes([Episode("After the defaults.")])
        assert [client.space(name).verify().ok for name in ("old", "new")] == [True, True]
        assert [entry.actor for entry in client.space("old").watch(stop_at_end=True)].count("defaults") == 1
    with Client(address, key[:-4] + "0000") as stranger, pytest.raises(UnauthenticatedError):
        stranger.caller()


def gateway(start, ingest, **addresses):
    others = {f"{name}_address": f"127.0.0.1:{free_port()}" for name in ("retrieval", "graph", "consolidation")}
    return start(None, "gateway", http_port=free_port(), ingest_address=ingest.address, **others, **addresses)


def test_a_deployment_that_knows_only_ingest_has_it_there(start, url):
    ingest = start(None, "ingest", database_url=url)
    assert hosted(ingest) == [*HOSTED, "IngestService"]
    use(gateway(start, ingest).address)


def test_it_runs_apart_from_ingest(start, url):
    access = start(None, "access", database_url=url)
    ingest = start(None, "ingest", database_url=url, access_address=access.address)
    assert (hosted(access), hosted(ingest)) == (HOSTED, ["IngestService"])
    use(gateway(start, ingest, access_address=access.address).address)
