"""The HTTP port: health for monitors that do not speak gRPC, metrics, and the gateway where it is hosted."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from everwhen.hosting.settings import Settings
from everwhen_client.errors import UnavailableError


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to the process, which stops gRPC too."""
        yield


def _tls(settings: Settings) -> dict[str, Any]:
    if not settings.tls_cert:
        return {}
    clients = {"ssl_ca_certs": settings.tls_client_ca, "ssl_cert_reqs": ssl.CERT_REQUIRED}
    return {"ssl_certfile": settings.tls_cert, "ssl_keyfile": settings.tls_key} | (
        clients if settings.tls_client_ca else {}
    )


@asynccontextmanager
async def serving_http(
    listeners: list[socket.socket],
    check: Callable[[], Awaitable[object]] | None,
    others: ASGIApp | None,
    settings: Settings,
    metrics: Callable[[Request], Awaitable[Response]],
) -> AsyncIterator[None]:
    """`/healthz` answers while the process does, and `/readyz` while `check` passes. `others` gets the other paths.

    The probes answer under any Host, since a monitor may know the server by its IP address alone.
    """

    async def alive(_: Request) -> PlainTextResponse:
        return PlainTextResponse("ok\n")

    async def ready(_: Request) -> PlainTextResponse:
        try:
            if check:
                await check()
        except UnavailableError:
            return PlainTextResponse("the database is unavailable\n", status_code=503)
        return PlainTextResponse("ok\n")

    own = [Route("/healthz", alive), Route("/readyz", ready), Route("/metrics", metrics)]
    app = Starlette(routes=[*own, *([Mount("", others)] if others else [])])
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        lifespan="off",
        proxy_headers=False,
        timeout_graceful_shutdown=2,
        **_tls(settings),
    )
    server = _Server(config)
    task = asyncio.create_task(server.serve(listeners))
    try:
        yield
    finally:
        server.should_exit = True
        await task
