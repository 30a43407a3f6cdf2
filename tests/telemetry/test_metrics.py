import httpx2
import pytest
from tests.support.metrics import get, scrape
from tests.support.servers import eventually, free_port

from everwhen import Client, Episode, NotFoundError
from everwhen.hosting.telemetry import gauges
from everwhen.memory.instants import DAY
from everwhen_client.errors import UnavailableError


def test_the_figures(start, database_url, monkeypatch):
    monkeypatch.setattr(gauges, "CACHE_SECONDS", 0)
    server = start(None, http_port=free_port(), database_url=database_url)
    with Client(server.address) as client:
        memory = client.space("marzipan")
        for value in "ab":
            memory.record_fact(subject="Tove", attribute="zork", value=value)
        memory.search("zork")
        memory.add_episodes([Episode("ok"), Episode("fine")])
        with pytest.raises(NotFoundError):
            memory.fact("absent")
        assert list(memory.export())
        httpx2.get(f"http://127.0.0.1:{server.settings.http_port}/marzipan", trust_env=False)
        found = scrape(server)
        expected = {
            "everwhen_rpcs_total OK RecordFacts": 2,
            "everwhen_rpcs_total NOT_FOUND GetFact": 1,
            "everwhen_rpcs_total OK ExportSpace": 1,
            "everwhen_rpc_duration_seconds_count Search": 1,
            "everwhen_http_requests_total other 404": 1,
            "everwhen_backlog_jobs consult": 0,
            "everwhen_open_conflicts": 1,
            "everwhen_indexes_loaded": 1,
            "everwhen_index_lag_revisions": 2,
            "everwhen_last_successful_night_timestamp_seconds": 0,
            "everwhen_overdue_spaces": 0,
            "everwhen_database_up": 1,
        }
        assert {name: found.get(name) for name in expected} == expected
        assert found["everwhen_index_memory_bytes"] > 0
        assert "marzipan" not in get(server).text

        server.sql("INSERT INTO backlog VALUES (1, 1, 'consult', 'live', 0, 0, 0, NULL)")
        now = server.database.clock
        server.database.clock = lambda: now() + 2 * DAY
        found = scrape(server)
        assert (found["everwhen_overdue_spaces"], found["everwhen_backlog_jobs consult"]) == (1, 1)
        server.sql("DELETE FROM backlog WHERE task = 'consult'")
        memory.consolidate()
        server.sql("UPDATE runs SET actor = 'schedule'")
        found = scrape(server)
        assert found["everwhen_overdue_spaces"] == found["everwhen_failed_runs"] == 0
        assert found["everwhen_last_successful_night_timestamp_seconds"] > now() / 1e6
        server.sql("UPDATE runs SET state = 'failed'")
        assert scrape(server)["everwhen_failed_runs"] == 1


def test_servers_count_apart_and_keep_the_figures_for_a_while(start, tmp_path):
    one, other = (start(None, http_port=free_port(), data=tmp_path / name) for name in "ab")
    assert scrape(one)["everwhen_open_conflicts"] == 0
    with Client(one.address) as client:
        for value in "ab":
            client.space("acme").record_fact(subject="Tove", attribute="zork", value=value)
    assert scrape(one)["everwhen_open_conflicts"] == 0
    assert "everwhen_rpcs_total OK RecordFacts" in scrape(one).keys() - scrape(other).keys()


def test_an_outage_costs_only_the_figures_of_the_database(start, monkeypatch):
    async def down():
        raise UnavailableError("the database is unavailable")

    server = start(None, http_port=free_port())
    with monkeypatch.context() as patch:
        patch.setattr(server.database, "ping", down)
        found = scrape(server)
    assert found["everwhen_database_up"] == 0
    assert "everwhen_open_conflicts" not in found
    eventually(lambda: scrape(server)["everwhen_database_up"])
