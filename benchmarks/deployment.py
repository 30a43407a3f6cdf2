"""Every service as a process of its own on loopback, two each of ingest and retrieval, with a key and a secret."""

import json
import os
import secrets
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import resident_mb
from tests.support.fake_embedder import FakeEmbedder
from tests.support.postgres import Postgres
from tests.support.servers import eventually, is_serving
from tests.support.temporal import Temporal

KEY_NAME = "load"

_REPLICAS = {
    "ingest": ("ingest-1", "ingest-2"),
    "retrieval": ("retrieval-1", "retrieval-2"),
    "graph": ("graph",),
    "consolidation": ("consolidation",),
    "gateway": ("gateway",),
}
_EVERWHEN = [sys.executable, "-m", "everwhen"]
_START_SECONDS = 180


class Process:
    """The worker has no address."""

    def __init__(self, folder: Path, arguments: list[str], environment: dict[str, str], address: str | None) -> None:
        self.data = folder
        self.log = folder.with_suffix(".log")
        self._command = [*_EVERWHEN, *arguments]
        self._environment = environment | {"EVERWHEN_DATA": str(folder)}
        self._address = address
        self._starts = 0
        self.start()

    def start(self) -> None:
        self._starts += 1
        with self.log.open("a") as log:
            self._process = subprocess.Popen(self._command, env=self._environment, stdout=log, stderr=log)

    def await_ready(self) -> None:
        eventually(lambda: not self.is_alive or self._is_ready(), _START_SECONDS)
        if not self.is_alive:
            raise RuntimeError(f"{self.data.name} has ended:\n{self.log.read_text()}")

    def _is_ready(self) -> bool:
        return is_serving(self._address) if self._address else self.log.read_text().count("polling") >= self._starts

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    @property
    def resident_mb(self) -> float:
        return resident_mb(self._process.pid)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()


@dataclass(frozen=True)
class Deployment:
    address: str
    key: str
    processes: dict[str, Process]
    postgres: Postgres


@contextmanager
def deployed(folder: Path) -> Iterator[Deployment]:
    """No setting of the user's takes part."""
    with ExitStack() as stack:
        stack.callback((postgres := Postgres()).remove)
        stack.callback((temporal := Temporal(folder)).stop)
        (folder / "config.toml").touch()
        names = [name for replicas in _REPLICAS.values() for name in replicas]
        *ports, http_port = _free_ports(len(names) + 1)
        addresses = {name: f"127.0.0.1:{port}" for name, port in zip(names, ports, strict=True)}
        settings = {
            "config": str(folder / "config.toml"),
            "database_url": postgres.new_database(),
            "temporal_address": temporal.address,
            "service_secret": secrets.token_hex(16),
            "embedder": "words",
            "embedder_url": stack.enter_context(FakeEmbedder()).url,
            "judge": "none",
            "schedule": "off",
        } | {f"{service}_address": ",".join(map(addresses.__getitem__, own)) for service, own in _REPLICAS.items()}
        del settings["gateway_address"]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("EVERWHEN_")}
        environment |= {f"EVERWHEN_{name.upper()}": value for name, value in settings.items()}
        processes = {}
        for name, address in [*addresses.items(), ("worker", None)]:
            arguments = ["serve", name.partition("-")[0], "--port", address.partition(":")[2]] if address else [name]
            arguments += ["--http-port", str(http_port)] * (name == "gateway")
            processes[name] = Process(folder / name, arguments, environment, address)
            stack.callback(processes[name].kill)
        create = [
            *f"keys create --tenant acme --role admin --name {KEY_NAME} --json --data".split(),
            str(folder / "keys"),
        ]
        key = json.loads(subprocess.check_output([*_EVERWHEN, *create], env=environment))["key"]
        for process in processes.values():
            process.await_ready()
        yield Deployment(addresses["gateway"], key, processes, postgres)


def _free_ports(count: int) -> list[int]:
    """Below the range from which outgoing connections take theirs, or one could take that of a killed process."""
    ports: set[int] = set()
    while len(ports) < count:
        with suppress(OSError), socket.create_server(("127.0.0.1", port := 20_000 + secrets.randbelow(10_000))):
            ports.add(port)
    return list(ports)
