import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx2
import pytest
from tests.support.servers import eventually, is_serving

from everwhen import Client, Episode, InvalidArgumentError, PermissionDeniedError, ResourceExhaustedError
from everwhen.hosting.data_folder import DataFolder
from everwhen.hosting.rpc import admission
from everwhen.hosting.rpc.admission import TokenBucket
from everwhen.ingest.service import IngestService
from everwhen.ingest.writes import quotas
from everwhen_client import batches
from everwhen_client.v1 import ingest_pb2


def refusal(call, *arguments):
    with pytest.raises(ResourceExhaustedError) as refused:
        call(*arguments)
    assert refused.value.retry_after > 0
    return refused.value.reason


def test_a_bucket_holds_one_second():
    now = 0.0
    bucket = TokenBucket(lambda: now)
    assert [bucket.take(2) for _ in range(3)] == [0, 0, 0.5]
    now = 0.5
    assert [bucket.take(2) for _ in range(2)] == [0, 0.5]
    now = 100.0
    assert [bucket.take(2) for _ in range(3)] == [0, 0, 0.5]


def test_the_rate_binds_one_tenant_and_not_the_operator(server, owner, tenant, monkeypatch):
    monkeypatch.setattr(admission, "TokenBucket", lambda: TokenBucket(lambda: 0.0))
    limited, other = tenant("default", retry_seconds=0), tenant("other", retry_seconds=0)
    with pytest.raises(PermissionDeniedError):
        limited.set_limits(requests_per_second=0)
    with pytest.raises(InvalidArgumentError, match="backlog"):
        owner.set_limits(backlog=-1)
    owner.set_limits(requests_per_second=2)
    assert limited.spaces() == limited.spaces()
    assert refusal(limited.spaces) == "RATE_LIMITED"
    url = f"http://127.0.0.1:{server.settings.http_port}/v1/IngestService/ListSpaces"
    answer = httpx2.post(url, json={}, headers={"Authorization": f"Bearer {limited.key}"}, trust_env=False)
    assert (answer.status_code, answer.headers["Retry-After"]) == (429, "1")
    assert answer.json()["error"]["details"][1]["retryDelay"] == "0.500s"
    for _ in range(4):
        assert owner.spaces() == other.spaces() == []
    assert owner.set_limits(reset=True).requests_per_second is None
    assert limited.spaces() == []


@pytest.mark.parametrize("database_url", [None])
def test_the_client_waits_for_its_turn(owner, tenant):
    owner.set_limits("acme", requests_per_second=10)
    client = tenant("acme")
    assert [client.spaces() for _ in range(15)] == [[]] * 15


def test_storage_is_counted_refused_and_freed(server, owner):
    memory = owner.space("acme")
    [first] = memory.add_episodes([Episode("ä" * 50, extract=False)], request_id="first")
    fact = memory.record_fact("The boathouse has a flat roof.").fact
    memory.set_block("user", "Tove")
    assert memory.info().stored_bytes == 134
    assert owner.set_limits(stored_bytes=140).used_stored_bytes == 134
    owner.space("other").add_episodes([Episode("123456", extract=False)])
    assert refusal(memory.add_episodes, [Episode("x")]) == "STORAGE_FULL"
    assert refusal(memory.record_fact, "The shed is red.") == "STORAGE_FULL"
    assert refusal(memory.set_block, "user", "Maren") == "STORAGE_FULL"
    assert refusal(owner.space("copy").restore, list(memory.export())) == "STORAGE_FULL"
    assert server.sql("SELECT name FROM spaces ORDER BY name") == [("acme",), ("other",)]

    assert memory.add_episodes([Episode("ä" * 50, extract=False)], request_id="first")[0].id == first.id
    assert memory.archive(fact.id)
    memory.erase(first.id, reason="asked")
    assert memory.info().stored_bytes == 34
    owner.space("copy").restore(memory.export())
    assert owner.space("copy").info().stored_bytes == 34
    memory.add_episodes([Episode("There is room again.")])
    memory.erase(everything=True, reason="asked")
    assert memory.info().stored_bytes == 0


def test_a_backlog_slows_a_large_write_down_and_a_stuck_one_refuses_it(server, owner, monkeypatch):
    monkeypatch.setattr(batches, "_ITEMS", 20)
    monkeypatch.setattr(quotas, "_COUNT_SECONDS", 0.05)
    owner.set_limits(backlog=2)
    memory = owner.space("acme")
    assert len(memory.add_episodes(Episode(f"Note {number}.") for number in range(80))) == 80
    eventually(lambda: not server.sql("SELECT 1 FROM backlog WHERE task = 'extract'"))
    server.sql("UPDATE backlog SET task = 'extract', due_at = :never WHERE task = 'embed'", never=2**62)
    owner.set_limits(backlog=3)
    with Client(server.address, retry_seconds=0.2) as hasty:
        assert refusal(hasty.space("acme").add_episodes, [Episode("More.")]) == "BACKLOG_FULL"
    assert memory.archive(memory.episodes()[0].id)


def test_calls_in_flight_are_capped_for_a_tenant_and_for_the_process(start, monkeypatch):
    release, arrived = threading.Event(), threading.Semaphore(0)

    async def held(*_):
        arrived.release()
        await asyncio.to_thread(release.wait)
        return ingest_pb2.GetStatusResponse(embedder={"state": ingest_pb2.MODEL_STATE_OFF})

    monkeypatch.setattr(IngestService, "get_status", held)
    server = start(limit_calls_in_flight=1, max_calls_in_flight=2)
    with ExitStack() as exits:
        owner = exits.enter_context(Client(server.address, DataFolder(server.data).owner_key()))
        keys = [owner.create_key("reader", tenant=name).secret for name in "abc"]
        a, b, c = (exits.enter_context(Client(server.address, key, retry_seconds=0)) for key in keys)
        pool = exits.enter_context(ThreadPoolExecutor())
        exits.callback(release.set)
        calls = [pool.submit(a.status)]
        assert arrived.acquire(timeout=60)
        assert (refusal(a.spaces), b.spaces()) == ("OVERLOADED", [])
        calls.append(pool.submit(b.status))
        assert arrived.acquire(timeout=60)
        assert refusal(c.spaces) == "OVERLOADED"
        assert is_serving(server.address)
        calls.append(pool.submit(owner.caller))
        release.set()
        assert all(call.result() for call in calls)
        assert a.spaces() == []
