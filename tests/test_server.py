"""Servers as processes."""

import itertools
import threading
import urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase
from tests.support import forking
from tests.support.servers import environment, eventually, free_port, is_serving

from everwhen import Client, DeadlineExceededError, Episode, UnavailableError, UnimplementedError


def test_health_and_reflection(start):
    http_port = free_port()
    server = start(http_port=http_port)
    assert server.address.startswith("127.0.0.1:")
    assert is_serving(server.address)
    assert is_serving(server.address, "everwhen.v1.RetrievalService")
    with grpc.insecure_channel(server.address) as channel:
        reflection = ProtoReflectionDescriptorDatabase(channel)
        assert {"everwhen.v1.IngestService", "everwhen.v1.RetrievalService"} <= set(reflection.get_services())
        assert reflection.FindFileContainingSymbol("everwhen.v1.IngestService").name == "everwhen/v1/ingest.proto"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for path in ("healthz", "readyz"):
        with direct.open(f"http://127.0.0.1:{http_port}/{path}") as response:
            assert response.status == 200


def test_a_second_server_is_refused(start, tmp_path):
    first = start()

    def refusal(*arguments):
        done = forking.run(["serve", *arguments], env=environment(embedder="none"), timeout=60)
        assert done.returncode == 1
        assert "Traceback" not in done.stderr
        return done.stderr

    assert "is using the data folder" in refusal("--data", first.data, "--port", free_port())
    assert "already in use" in refusal("--data", tmp_path / "other", "--port", first.settings.port)
    assert "no service named 'oracle'" in refusal("oracle", "--data", tmp_path / "other")
    assert is_serving(first.address)


def test_a_call_ends_at_its_deadline_and_a_retry_does_not_double_it(start):
    server = start()
    release, clock = threading.Event(), server.database.clock
    server.database.clock = lambda: release.wait() and clock()
    with Client(server.address, timeout=0.3) as hasty, pytest.raises(DeadlineExceededError):
        hasty.space("a").add_episodes([Episode("slow")], request_id="r")
    release.set()
    with Client(server.address) as client:
        client.space("a").add_episodes([Episode("slow")], request_id="r")
        assert len(client.space("a").episodes()) == 1


def test_sigterm_ends_streams_and_exits_cleanly(start, tmp_path):
    server = start(process=True, embedder="none")
    with Client(server.address, retry_seconds=0) as client:
        client.space("a").add_episodes([Episode("x")])
        stream = client.space("a").watch()
        next(stream)
        server.process.terminate()
        with pytest.raises(UnavailableError, match="shutting down"):
            next(stream)
    assert server.process.wait(60) == 0
    assert not list((tmp_path / "data").glob("*-wal"))


def test_a_search_sees_what_another_process_just_acknowledged(start, postgres):
    settings = {"process": True, "database_url": postgres.new_database(), "embedder": "none"}
    ingest, retrieval = start(None, "ingest", **settings), start(None, "retrieval", **settings)
    with Client(ingest.address) as writer, Client(retrieval.address) as reader:

        def write_and_find(number):
            [stored] = writer.space("a").add_episodes([Episode(f"parcel p{number}x arrived")])
            return reader.space("a").search(f"p{number}x")[0].id == stored.id

        with ThreadPoolExecutor(4) as pool:
            assert all(pool.map(write_and_find, range(200)))
        assert writer.space("a").settle().notices[0].missing == "vectors"
        with pytest.raises(UnimplementedError):
            writer.space("a").search("parcel")


def test_kill_9_loses_and_doubles_nothing(start, database_url):
    server = start(process=True, database_url=database_url, embedder="none")
    acknowledged, numbers, done = [], itertools.count(), threading.Event()
    with Client(server.address, retry_seconds=60) as client, ThreadPoolExecutor(6) as pool:
        memory = client.space("a")

        def write():
            while not done.is_set():
                acknowledged.extend(memory.add_episodes([Episode(f"entry e{next(numbers)}x") for _ in range(3)]))

        writers = [pool.submit(write) for _ in range(6)]
        try:
            for _ in range(3):
                eventually(lambda goal=len(acknowledged) + 150: len(acknowledged) > goal)  # noqa: B008
                memory.search("entry")
                server.stop()
                server.start()
        finally:
            done.set()
        for writer in writers:
            writer.result()
        stored = memory.episodes()
        assert Counter((e.id, e.text) for e in stored) == Counter((e.id, e.text) for e in acknowledged)
        assert len({episode.text for episode in stored}) == len(stored) == next(numbers)
        entries = list(memory.watch(stop_at_end=True))
        assert [entry.revision for entry in entries] == list(range(1, len(entries) + 1))
        assert sum(entry.operation != "follow_up.linked" for entry in entries) == len(stored)
        assert all(memory.search(episode.text.split()[1])[0].id == episode.id for episode in stored[::20])
