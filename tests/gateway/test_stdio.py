"""`everwhen mcp` as a process, and the local server behind it."""

import asyncio
import json
import subprocess
import sys

import pytest
from tests.gateway.talking import COMMAND, INITIALIZE, call, message, over_stdio
from tests.support.servers import environment

from everwhen import Client
from everwhen.cli.local import stop_server
from everwhen.hosting.data_folder import DataFolder

LOCAL = {"port": 0, "embedder": "none"}


@pytest.fixture
def folder(tmp_path):
    folder = DataFolder(tmp_path / "data")
    yield folder
    stop_server(folder)


async def test_clients_that_start_together_share_one_server_and_lose_nothing(folder):
    ready = asyncio.Barrier(3)

    async def write(writer):
        async with over_stdio("--data", folder.path, **LOCAL) as client:
            await ready.wait()
            await asyncio.gather(*(call(client, "remember", text=f"note {writer}-{n}") for n in range(25)))

    await asyncio.gather(*map(write, range(3)))
    with Client(folder.running_server().address) as client:
        stored = sorted(episode.text for episode in client.space().episodes())
    assert stored == sorted(f"note {writer}-{n}" for writer in range(3) for n in range(25))
    assert folder.log.read_text().count("serving ") == 1
    assert "error" not in folder.log.read_text()


async def test_the_handshake_does_not_wait_for_the_server_and_a_stopped_one_is_started_again(folder):
    starting = folder.starting()
    starting.acquire()
    async with over_stdio("--data", folder.path, **LOCAL) as client:
        assert len((await client.list_tools()).tools) == 8
        assert folder.running_server() is None
        starting.release()
        await call(client, "remember", text="The key is in the blue box.")
        first = stop_server(folder)
        assert len((await call(client, "search", query="key", kind="episode"))["results"]) == 1
        assert folder.running_server().pid != first.pid


async def test_a_server_that_cannot_start_is_a_tool_error_until_it_can(folder):
    folder.create()
    folder.database.write_text("no database " * 100)
    async with over_stdio("--data", folder.path, **LOCAL) as client:
        result = await client.call_tool("search", {"query": "key"})
        assert result.is_error
        assert "did not start" in result.content[0].text
        folder.database.unlink()
        assert (await call(client, "search", query="key"))["results"] == []


async def test_an_address_alone_starts_nothing(start):
    server = start()
    server.stop()
    async with over_stdio("--address", server.address) as client:
        result = await client.call_tool("remember", {"text": "lost"})
    assert result.is_error
    assert f"no Everwhen server answers at {server.address}" in result.content[0].text


async def test_further_spaces_are_read(gateway, direct, name):
    direct.space(f"{name}-firm").record_fact("The office opens at nine")
    async with over_stdio("--address", gateway.address, "--also", f"{name}-firm", mcp_space=name) as client:
        await call(client, "remember", text="ok")
        assert len((await call(client, "search", query="office", kind="fact"))["results"]) == 1
    assert len(direct.space(name).episodes()) == 1


def test_only_protocol_goes_to_standard_output(folder):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command, env = [*COMMAND, "--data", folder.path], environment(**LOCAL, log_level="debug")
    with subprocess.Popen(command, env=env, text=True, **pipes) as process:

        def answer(*lines):
            print(*lines, sep="\n", file=process.stdin, flush=True)
            while "id" not in (reply := json.loads(process.stdout.readline())) or reply["id"] is None:
                assert reply["jsonrpc"] == "2.0"
            return reply

        assert "result" in answer(json.dumps(message("initialize", **INITIALIZE)))
        initialized = json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"})
        remember = json.dumps(message("tools/call", name="remember", arguments={"text": "Häuser 成都"}))
        assert "episode" in answer(initialized, "{broken", remember)["result"]["structuredContent"]
        assert "error" in answer(json.dumps({"jsonrpc": "2.0", "id": 2, "method": 5}))
        rest, errors = process.communicate(timeout=30)
    assert (process.returncode, rest) == (0, "")
    assert "Started the local server" in errors
    assert "Traceback" not in errors


def test_a_signal_ends_it_while_its_input_is_open(gateway):
    command = [*COMMAND, "--address", gateway.address]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print(json.dumps(message("initialize", **INITIALIZE)), file=process.stdin, flush=True)
        process.stdout.readline()
        process.terminate()
        process.wait(10)


def test_the_sdk_is_loaded_only_when_needed():
    program = "import sys, everwhen.cli.app, everwhen.server.process; sys.exit('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
