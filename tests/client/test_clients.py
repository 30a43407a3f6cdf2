import asyncio
import dataclasses
import inspect
import json
import pickle
import subprocess
import sys

import pytest
from tests.support.servers import free_port

import everwhen
from everwhen import AsyncClient, AsyncMemory, Client, Episode, InvalidArgumentError, Memory, UnavailableError
from everwhen.ingest.pipeline.workers import Pipeline
from everwhen_client.errors import EverwhenError, Reason


def test_importing_the_client_loads_none_of_the_servers_libraries():
    code = "import sys; from everwhen import *; Client().space('a'); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "grpc" in loaded
    server = {"sqlalchemy", "alembic", "asyncpg", "numpy", "onnxruntime", "tokenizers", "pydantic", "typer", "rich"}
    assert not loaded & {*server, "everwhen._core", "everwhen.store"}


@pytest.mark.parametrize(("blocking", "asynchronous"), [(Client, AsyncClient), (Memory, AsyncMemory)])
def test_both_clients_offer_the_same_calls(blocking, asynchronous):
    def calls(kind):
        return {name: inspect.signature(call).parameters for name, call in vars(kind).items() if name[0] != "_"}

    assert calls(blocking) == calls(asynchronous)


async def test_the_async_client(space, shared_client):
    async with AsyncClient(shared_client.address) as client:
        memory = client.space(space.name)
        stored = await memory.add_episodes([Episode("The mast is cracked")])
        await memory.settle()
        assert await memory.episodes() == stored
        assert (await memory.search("mast"))[0].id == stored[0].id
        assert [entry.item_id async for entry in memory.watch(stop_at_end=True)] == [stored[0].id]
        assert space.name in [info.name for info in await client.spaces()]
        with pytest.raises(InvalidArgumentError, match=r"episodes\[600\].text"):
            await memory.add_episodes([Episode("x")] * 600 + [Episode("")])


def test_results_are_immutable_plain_values(space):
    [episode] = space.add_episodes([Episode("rope", metadata={"k": "v"})])
    hits = space.search("rope")
    with pytest.raises(dataclasses.FrozenInstanceError):
        episode.text = "x"
    with pytest.raises(TypeError):
        episode.metadata["k"] = "x"
    assert hits[0].kind is everwhen.Kind.EPISODE
    assert json.loads(json.dumps(dataclasses.asdict(hits[0]), default=str))["metadata"] == {"k": "v"}
    assert pickle.loads(pickle.dumps(hits)) == hits
    assert len({episode, episode}) == 1


def test_a_lost_answer_is_retried_without_doubling(space, monkeypatch):
    after_commit, failures = Pipeline.after_commit, iter([True, True, False])

    async def lose_the_answer(*arguments):
        if next(failures):
            raise UnavailableError("lost", Reason.SHUTTING_DOWN)
        await after_commit(*arguments)

    monkeypatch.setattr(Pipeline, "after_commit", lose_the_answer)
    assert space.add_episodes([Episode("once")]) == space.episodes()
    assert next(failures, None) is None


async def test_an_absent_server_is_named():
    address = f"127.0.0.1:{free_port()}"
    with Client(address, retry_seconds=0.1) as client, pytest.raises(UnavailableError, match=address):
        client.spaces()
    async with AsyncClient(address, retry_seconds=0.1) as client:
        with pytest.raises(UnavailableError, match=address):
            await client.spaces()


async def test_closing_the_client_ends_a_watch_and_cancelling_stays_cancelling(space, shared_client):
    space.add_episodes([Episode("rope")])
    client = AsyncClient(shared_client.address)
    watches = [client.space(space.name).watch() for _ in range(2)]
    for watch in watches:
        await anext(watch)
    closed, cancelled = (asyncio.ensure_future(anext(watch)) for watch in watches)
    await asyncio.sleep(0)
    cancelled.cancel()
    await client.close()
    with pytest.raises(EverwhenError, match="the client is closed"):
        await closed
    with pytest.raises(asyncio.CancelledError):
        await cancelled
