"""Replicas as real processes on one PostgreSQL: the backlog, a change of embedder, and erasure."""

import signal
import threading
import time
from collections import Counter

import asyncpg
import grpc
import pytest
from tests.support.fake_embedder import FakeEmbedder
from tests.support.fake_llm import FakeLLM
from tests.support.servers import eventually, on_server_loop

from everwhen import Client, Episode
from everwhen_client import calls
from everwhen_client.v1.retrieval_pb2 import SettleIndexRequest


@pytest.fixture
def endpoint():
    with FakeEmbedder() as fake:
        yield fake


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
def replica(start, url, endpoint, tmp_path):
    """Starts a process, and gives it with the space `a` there."""
    clients = []

    def replica(*services, embedder="old", **settings):
        own = {"data": tmp_path / str(len(clients)), "embedder": embedder, "embedder_url": endpoint.url}
        server = start(None, *services, process=True, database_url=url, **own, **settings)
        server.data = own["data"]
        clients.append(Client(server.address))
        return server, clients[-1].space("a")

    yield replica
    for client in clients:
        client.close()


def column(url, query):
    async def fetch():
        connection = await asyncpg.connect(url)
        try:
            return [row[0] for row in await connection.fetch(query)]
        finally:
            await connection.close()

    return on_server_loop(fetch())


def lockers(count, **options):
    return [Episode(f"Locker {number}", **options) for number in range(count)]


def test_no_job_is_done_twice_and_a_killed_replicas_jobs_are_taken_over(replica, endpoint, url):
    with FakeLLM() as llm:
        (first, memory), (second, other) = (replica("ingest", llm_url=llm.url, llm_model="m") for _ in range(2))
        embedded, met = [], threading.Event()

        def note(model, texts):
            if own := [text for text in texts if text.startswith("Locker")]:
                embedded.append(own)
                # A lane has one request under way at a time, so a second one is the other replica's.
                met.set() if len(embedded) > 1 else met.wait(120)

        endpoint.on_request = note
        llm.reply = lambda _: time.sleep(0.05) or {}
        long = Episode(" ".join(f"Sentence number {number} is here." for number in range(700)))
        memory.add_episodes([*lockers(300), long])
        assert memory.settle().pending == 0
        assert sorted(text for texts in embedded for text in texts) == sorted(each.text for each in lockers(300))
        sent = Counter(turn["text"] for request in llm.requests for turn in request.shown["turns"])
        assert (len(sent) > 302, set(sent.values())) == (True, {1})

    memory.settle(follow_ups=True)
    second.process.send_signal(signal.SIGSTOP)
    held, release = threading.Event(), threading.Event()
    endpoint.on_request = lambda model, texts: "Held" in texts and not held.is_set() and (held.set(), release.wait())
    memory.add_episodes([Episode("Held", extract=False)])
    assert held.wait(60)
    lease = "SELECT due_at FROM backlog WHERE task = 'embed'"
    [leased_until] = column(url, lease)
    second.process.send_signal(signal.SIGCONT)
    eventually(lambda: column(url, lease)[0] > leased_until, pause=0.2)
    first.stop()
    release.set()
    assert other.settle().pending == 0


def test_the_newest_embedder_prevails_while_search_goes_on(replica, endpoint, url):
    _, old = replica("ingest", "retrieval")
    old.add_episodes(lockers(40, extract=False))
    old.settle(follow_ups=True)
    [before] = column(url, "SELECT DISTINCT embedder FROM vectors")
    release, models = threading.Event(), []

    def hold(model, texts):
        if any(text.startswith("Locker") for text in texts):
            models.append(model)
            release.wait()

    endpoint.on_request = hold
    newer, new = replica("ingest", "retrieval", embedder="new")
    eventually(lambda: "new" in models)
    for memory, notice in ((old, "not from this server's"), (new, "no vectors yet")):
        hits = memory.search("locker 7")
        assert (hits[0].text, any(notice in each.message for each in hits.notices)) == ("Locker 7", True)
    release.set()
    old.add_episodes([Episode("Written at the old replica", extract=False)])
    eventually(lambda: column(url, f"SELECT count(*) FROM vectors WHERE embedder != '{before}'") == [41], pause=0.2)
    hits = new.search("locker 7", explain=True)
    assert (hits[0].text, "vector" in hits[0].signals) == ("Locker 7", True)
    assert {notice.missing for notice in hits.notices} <= {"judge"}

    newer.stop()
    eventually(lambda: column(url, "SELECT embedder FROM vectors") == [before] * 41, pause=0.2)


def test_an_erasure_reaches_the_files_of_a_replica_that_was_down(replica):
    (_, memory), *searchers = replica("ingest"), replica("retrieval"), replica("retrieval")
    [secret, *_] = memory.add_episodes([Episode("zqxjkvbw", extract=False), *lockers(300, extract=False)])
    memory.settle()

    written = set()

    def holds_it(server):
        """Files are immutable, and these hold the words."""
        return written & set(server.data.glob("indexes/*/*.keywords"))

    for server, _ in searchers:
        with grpc.insecure_channel(server.address) as channel:
            settle = calls.bind(channel, SettleIndexRequest)
            eventually(lambda settle=settle: settle(SettleIndexRequest(space="a")).settled)
        written.update(server.data.glob("indexes/*/*.keywords"))
        assert holds_it(server)
    (up, _), (down, there) = searchers
    down.stop()
    memory.erase(secret.id)
    eventually(lambda: not holds_it(up))
    assert holds_it(down)
    down.start()
    eventually(lambda: not holds_it(down))
    assert secret.id not in [hit.id for hit in there.search("zqxjkvbw")]
