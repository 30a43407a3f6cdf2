"""A server for a benchmark, and the timing of calls to it."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.servers import ProcessServer

from everwhen import Client, ModelState
from everwhen.cli.local import throwaway_server


def await_model(client: Client) -> None:
    while ModelState.LOADING in (client.status().embedder.state, client.status().judge.state):
        time.sleep(0.1)


@contextmanager
def server(*, embedder: bool = True) -> Iterator[Client]:
    """A server process on SQLite, with its model loaded."""
    with throwaway_server(embedder=embedder) as client:
        await_model(client)
        yield client


@contextmanager
def server_process(data: Path | None = None, **settings: object) -> Iterator[tuple[ProcessServer, Client]]:
    """The same, for those who restart it or read its memory use. Only a given folder outlives it."""
    with TemporaryDirectory() as scratch:
        (config := Path(scratch, "config.toml")).touch()
        usual = {"database_url": "", "llm_url": "none", "temporal_address": "none", "log_level": "warning"}
        process = ProcessServer(data=data or Path(scratch, "data"), config=config, **usual | settings)
        try:
            with Client(process.address) as client:
                await_model(client)
                yield process, client
        finally:
            process.stop()


def resident_mb(pid: int) -> float:
    status = Path(f"/proc/{pid}/status")
    if status.exists():
        return int(status.read_text().partition("VmRSS:")[2].split()[0]) / 1024
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024
