"""Finding the local server, and starting one where there is none."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from everwhen.cli.output import complain
from everwhen.cli.progress import await_model
from everwhen.hosting import publication
from everwhen.hosting.data_folder import DataFolder, RunningServer
from everwhen.hosting.settings import DEFAULT_HTTP_PORT, DEFAULT_PORT, Settings, load_settings, reveal
from everwhen_client import Client, EverwhenError, Tls, UnauthenticatedError
from everwhen_client.errors import SetupError
from everwhen_client.ownership import listeners
from everwhen_client.transport import is_loopback

_START_SECONDS = 120
_STOP_SECONDS = 120
_LOG_BYTES = 5 << 20


def is_taken(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return True
    return False


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _answers(address: str) -> bool:
    try:
        with Client(address, timeout=2, retry_seconds=0) as client:
            client.status()
    except UnauthenticatedError:
        return True
    except EverwhenError:
        return False
    return True


def _own_port(settings: Settings) -> int | None:
    """The port of the server that the settings would start, or None if their address is someone else's server.

    An address alone never starts one: writes meant for a server that is down must not land in another store.
    """
    if settings.address is None:
        return settings.port
    port = settings.address.rpartition(":")[2]
    return int(port) if settings.is_set("data") and is_loopback(settings.address) and port.isdecimal() else None


def find_server(settings: Settings) -> str | None:
    """The address to use without starting anything."""
    port = _own_port(settings)
    server = DataFolder(settings.data).running_server()
    if port is None or (settings.address and (server or is_taken(port))):
        return settings.address
    if server:
        return server.address
    default = f"127.0.0.1:{port}"
    return default if not settings.is_set("data") and listeners.is_own(default) and _answers(default) else None


def find_or_start(settings: Settings) -> str:
    return find_server(settings) or _start_shared(settings)


def reach(settings: Settings) -> tuple[str, str | None, Tls | None]:
    """The address, the key and the TLS to use. A key goes to another account only at an address that the user named."""
    address, folder, key = find_or_start(settings), DataFolder(settings.data), reveal(settings.api_key)
    if folder.is_served_at(address):
        return address, folder.credential(key), None
    if key and not settings.address:
        key = listeners.BoundKey(key, listeners.is_own)
    return address, key, settings.client_tls


def folder_of(client: Client, data: Path | None) -> DataFolder | None:
    """The data folder, if the client's server is the one that owns it, and the client is of its owner's tenant."""
    folder = DataFolder(load_settings(data=data).data)
    server = folder.running_server()
    same_port = server and server.address.rpartition(":")[2] == client.address.rpartition(":")[2]
    return folder if same_port and is_loopback(client.address) and client.caller().tenant == "default" else None


@contextmanager
def connect(data: Path | None, address: str | None) -> Iterator[Client]:
    settings = load_settings(data=data, address=address)
    found, key, tls = reach(settings)
    with Client(found, key, tls=tls) as client:
        yield client


def _start_shared(settings: Settings) -> str:
    folder = DataFolder(settings.data)
    with folder.starting():
        deadline = time.monotonic() + _START_SECONDS
        while folder.is_owned() and time.monotonic() < deadline:
            if server := folder.running_server():
                return server.address
            time.sleep(0.05)
        port = _own_port(settings) or 0
        if not settings.is_set("port") and is_taken(port):
            port = 0
        overrides: dict[str, str] = {"EVERWHEN_LOG_FORMAT": settings.log_format or "text"}
        if _lacks_default_http_port(settings, port):
            overrides["EVERWHEN_HTTP_PORT"] = str(free_port())
        _, server = _spawn(folder, port, overrides, detached=True)
    complain(f"Started the local server at {server.address}, with its data in {folder.path}.", "dim")
    return server.address


def _lacks_default_http_port(settings: Settings, port: int) -> bool:
    """Whether a server that should have both default ports, and so a console, finds one of them taken."""
    wants_both = _own_port(settings) == DEFAULT_PORT and publication.applied(settings).http_port is None
    return wants_both and (port != DEFAULT_PORT or is_taken(DEFAULT_HTTP_PORT))


def _spawn(
    folder: DataFolder, port: int, overrides: dict[str, str], *, detached: bool
) -> "tuple[subprocess.Popen[bytes], RunningServer]":
    if folder.log.exists() and folder.log.stat().st_size > _LOG_BYTES:
        folder.log.replace(folder.log.with_suffix(".log.1"))
    # -P keeps the working directory off the module path.
    command = [sys.executable, "-P", "-m", "everwhen", "serve", "--data", str(folder.path), "--port", str(port)]
    environment = os.environ | overrides
    folder.log.touch(mode=0o600)
    with folder.log.open("ab") as log:
        start = log.tell()
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment, start_new_session=detached
        )
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        if server := folder.running_server():
            return process, server
        time.sleep(0.02)
    process.kill()
    process.wait()
    lines = folder.log.read_bytes()[start:].decode(errors="replace").strip().splitlines() or ["it gave no reason"]
    raise SetupError(f"the local server did not start: {lines[-1].removeprefix('error: ')}")


@contextmanager
def throwaway_server(*, embedder: bool = True, llm: Mapping[str, str] | None = None) -> Iterator[Client]:
    """A server of one's own, with its models ready, on a store that is deleted afterwards.

    It has an LLM only by the settings in `llm`, which are named as in the environment, less `EVERWHEN_`.
    """
    load_settings()
    with tempfile.TemporaryDirectory(prefix="everwhen-") as path:
        folder = DataFolder(Path(path))
        # Whatever the settings say, it touches no real database, takes no fixed port and spends no tokens unasked.
        overrides = {"DATABASE_URL": f"sqlite:///{folder.database}", "HTTP_PORT": "0"}
        overrides |= dict(llm or {"LLM_URL": "none"})
        overrides |= {"SCHEDULE": "off", "TEMPORAL_ADDRESS": "none", "HOST": "127.0.0.1", "LOG_FORMAT": "text"}
        overrides |= {} if embedder else {"EMBEDDER": "none", "JUDGE": "none"}
        process, server = _spawn(folder, 0, {f"EVERWHEN_{name}": v for name, v in overrides.items()}, detached=False)
        try:
            with Client(server.address, folder.credential()) as client:
                await_model(client, fully=True)
                if (judge := client.status().judge) and judge.problem:
                    complain(f"note: this runs without the judge. {judge.problem}")
                yield client
        finally:
            process.kill()
            process.wait()


def stop_server(folder: DataFolder) -> RunningServer | None:
    """Ask the folder's owner to stop, and wait until it has let go of the folder."""
    if (server := folder.running_server()) is None:
        return None
    with suppress(ProcessLookupError):
        os.kill(server.pid, signal.SIGTERM)
    deadline = time.monotonic() + _STOP_SECONDS
    while folder.is_owned() and folder.running_server() in (server, None):
        if time.monotonic() > deadline:
            raise SetupError(f"the server (process {server.pid}) is still stopping after {_STOP_SECONDS} s")
        time.sleep(0.02)
    return server
