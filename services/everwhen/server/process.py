"""Runs a server: its ports, its database and its services, from start to stop."""

import asyncio
import gc
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator, Callable, Collection, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import uvloop

from everwhen.hosting import publication
from everwhen.hosting.auth.authentication import Authenticator
from everwhen.hosting.auth.verifiers import verifiers
from everwhen.hosting.data_folder import DataFolder
from everwhen.hosting.embedding import embedder_spec
from everwhen.hosting.http_server import serving_http
from everwhen.hosting.judging import JudgeLoader, judge_loader
from everwhen.hosting.rpc.admission import Admission
from everwhen.hosting.rpc.host import Host, address_of, listen, listen_on_ipv6_too
from everwhen.hosting.settings import DEFAULT_HTTP_PORT, DEFAULT_PORT, Settings, reveal
from everwhen.hosting.telemetry import http_requests, traces
from everwhen.hosting.telemetry.gauges import Gauges
from everwhen.hosting.telemetry.grpc_calls import Observer
from everwhen.hosting.telemetry.meter import Meter
from everwhen.hosting.telemetry.scraping import MetricsPage, judge_by
from everwhen.importers.loading.background import Followers
from everwhen.models import EmbedderLoader, Progress
from everwhen.retrieval.service import RetrievalService
from everwhen.server.services import build_services
from everwhen.server.space_files import FolderFiles
from everwhen.store import keys
from everwhen.store.database import Database, open_database, sqlite_url
from everwhen_client.errors import SetupError

log = logging.getLogger(__name__)

_ON_GRPC = ("ingest", "access", "retrieval", "graph", "consolidation")
SERVICES = (*_ON_GRPC, "gateway")


@dataclass(frozen=True)
class Server:
    address: str
    database: Database | None
    http_address: str | None


def _http_port(settings: Settings, names: Collection[str]) -> int | None:
    """A server that was moved off the default port is probably not alone, so it takes no default HTTP port.

    A gateway that was asked for by name is of no use without one.
    """
    if "gateway" in names and settings.http_port == 0:
        raise SetupError("the gateway serves HTTP, so http_port must not be 0")
    if settings.http_port is None and (settings.port == DEFAULT_PORT or "gateway" in names):
        return DEFAULT_HTTP_PORT
    return settings.http_port or None


def _gateway_routes(settings: Settings, addresses: Mapping[str, str | None]) -> dict[str, str]:
    routes = {}
    for name, address in addresses.items():
        if not (route := address or settings.address):
            raise SetupError(f"the gateway calls the {name} service, so {name}_address or address must be set")
        routes[name] = route
    return routes


async def _service_secret(settings: Settings, database: Database) -> bytes:
    given = reveal(settings.service_secret)
    return given.encode() if given else await database.write(keys.LOCK, keys.shared_secret, "services")


@asynccontextmanager
async def running(
    settings: Settings, names: Collection[str], loader: EmbedderLoader | None, judge: JudgeLoader | None = None
) -> AsyncIterator[Server]:
    """Host the named services, or all, until the block ends. The caller starts and stops the loaders."""
    if unknown := set(names) - set(SERVICES):
        raise SetupError(f"there is no service named {min(unknown)!r}; there are {', '.join(SERVICES)}")
    settings = settings if names else publication.applied(settings)
    http_port = _http_port(settings, names)
    if "ingest" in names and not settings.access_address:
        names = [*names, "access"]
    names = [name for name in SERVICES if (name in names or not names) and (http_port or name != "gateway")]
    folder, url = DataFolder(settings.data), reveal(settings.database_url)
    uses_database = names != ["gateway"]
    uses_folder = "retrieval" in names or (uses_database and url is None)
    async with AsyncExitStack() as stack:
        if uses_folder:
            stack.enter_context(folder.owned())
        meter, followers = Meter(), Followers(folder)
        host = Host(settings, Observer(meter))
        listeners = [
            stack.enter_context(listener)
            for take in (listen, listen_on_ipv6_too)
            if http_port and (listener := take(settings.host, http_port))
        ]
        addresses = {
            name: host.own_address if name in names else getattr(settings, f"{name}_address") for name in _ON_GRPC
        }
        addresses["access"] = addresses["access"] or addresses["ingest"]
        app, http_address, relay = None, None, None
        if "gateway" in names:
            from everwhen.gateway.app import gateway  # It loads the whole client.
            from everwhen.gateway.backends import Services
            from everwhen.gateway.grpc_relay import GrpcRelay

            backends = Services(_gateway_routes(settings, addresses), settings.client_tls)
            stack.push_async_callback(backends.close)
            app = http_requests.observed(await stack.enter_async_context(gateway(settings, backends)), meter)
            relay = GrpcRelay(backends, names, may_be_open=settings.may_be_open)
            http_address = address_of(settings.host, http_port or 0)
        database, authenticator, admission, services = None, None, None, []
        if uses_database:
            database = await open_database(url or sqlite_url(folder.database))
            stack.push_async_callback(database.close)
            secret = await _service_secret(settings, database)
            owner_key = folder.ensure_owner_key() if uses_folder else None
            tokens = verifiers(settings, database, secret)
            authenticator = Authenticator(
                database, secret, owner_key, may_be_open=settings.may_be_open, verifiers=tokens
            )
            admission = Admission(database, settings)
            in_folder = FolderFiles(folder, followers) if uses_folder else None
            services = build_services(
                settings, names, database, loader, judge, addresses, secret, stack, admission, in_folder
            )
        await stack.enter_async_context(host.serving(services, authenticator, admission, relay))
        if listeners:
            if database and authenticator:
                indexes = next((each.indexes for each in services if isinstance(each, RetrievalService)), None)
                gauges = Gauges(database, names, indexes)
                stack.push_async_callback(gauges.close)
                page = MetricsPage(settings, meter, judge_by(authenticator, database, settings), gauges)
            else:
                page = MetricsPage(settings, meter, backends.may_scrape, None)
            ping = database.ping if database else None
            await stack.enter_async_context(serving_http(listeners, ping, app, settings, page.answer))
        if uses_folder and "ingest" in names:
            await stack.enter_async_context(followers.running(host.own_address, folder.owner_key()))
        if uses_folder:
            stack.enter_context(folder.announced(host.own_address, http_address, settings.public_url))
        where = (database.dialect if database else "no database") + (f", data in {folder.path}" if uses_folder else "")
        log.info("serving %s at %s (%s)", ", ".join(names), host.address, where)
        if http_address:
            scheme = "https" if settings.tls_cert else "http"
            log.info("The console is at %s://%s/, MCP at /mcp, and JSON under /v1/", scheme, http_address)
        yield Server(host.address, database, http_address)
        log.info("stopping")


def serve(
    settings: Settings,
    names: Collection[str],
    on_embedder: Callable[[Progress], None],
    on_judge: Callable[[Progress], None],
    on_stopped: Callable[[], None],
) -> None:
    """Serve until SIGINT or SIGTERM, and then end the process. A second signal ends it at once."""

    os.umask(0o077)
    # A search takes the GIL some dozens of times, and would wait 5 ms for each while a write is at work.
    sys.setswitchinterval(0.00005)
    traces.start("-".join(["everwhen", *sorted(set(names))]))

    async def main() -> None:
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, lambda: os._exit(1) if stop.is_set() else stop.set())
        embeds = not names or {"ingest", "retrieval"} & set(names)
        loader = EmbedderLoader(spec, on_embedder) if embeds and (spec := embedder_spec(settings)) else None
        judge = judge_loader(settings, on_judge) if not names or "ingest" in names else None
        async with running(settings, names, loader, judge):
            for each in (loader, judge):
                if each:
                    each.start()
            # A full collection would otherwise walk all modules' objects, and stop every call meanwhile.
            gc.freeze()
            await stop.wait()
        on_stopped()
        traces.stop()
        # All is saved. An ordinary exit would wait for threads that a download or a silent endpoint is holding.
        logging.shutdown()
        os._exit(0)

    uvloop.run(main())
