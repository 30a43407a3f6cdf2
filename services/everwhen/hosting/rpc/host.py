"""A gRPC server, with health for anyone and reflection for those who may read."""

import errno
import logging
import socket
import tempfile
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from ipaddress import ip_address
from typing import Any, Protocol

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2_grpc

from everwhen.hosting.auth.authentication import Authenticator
from everwhen.hosting.auth.local_requests import is_owners_call
from everwhen.hosting.rpc import handlers
from everwhen.hosting.rpc.admission import Admission
from everwhen.hosting.rpc.handlers import Context, IsOwners, Service
from everwhen.hosting.settings import Settings
from everwhen_client.errors import EverwhenError, SetupError
from everwhen_client.tls import read_pem

log = logging.getLogger(__name__)

MESSAGE_BYTES = 64 * 1024 * 1024
_GRACE_SECONDS = 5


def address_of(host: str, port: int) -> str:
    """Where this machine reaches a server that listens on `host`."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ip_address(host).version == 6 else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, ValueError) as error:
        cause = (getattr(error, "strerror", None) or str(error)).partition(" (")[0].lower()
        raise SetupError(f"cannot listen on port {port} of {host}: {cause}") from error


def listen_on_ipv6_too(host: str, port: int) -> socket.socket | None:
    """A caller of `localhost` tries ::1 first, where another account could otherwise wait for it."""
    if host != "127.0.0.1":
        return None
    try:
        return socket.create_server(("::1", port), family=socket.AF_INET6)
    except OSError as error:
        # Any other cause is a machine without IPv6.
        if error.errno == errno.EADDRINUSE:
            log.warning("another program holds port %d of ::1, so call this server as 127.0.0.1, not localhost", port)
        return None


class Relay(Protocol):
    """Passes on the calls to the services in `names`, which are hosted elsewhere."""

    names: list[str]

    def register(self, server: grpc.aio.Server, is_owners: IsOwners) -> None: ...

    def drain(self) -> None: ...

    async def caller(self, metadata: Any, is_owners: Callable[[], bool]) -> None:
        """Raises unless the credential is accepted."""


class _Reflection(reflection.aio.ReflectionServicer):
    """The library's stubs miss that its method is a generator."""

    def __init__(self, names: Sequence[str], authenticator: Authenticator | Relay, is_owners: IsOwners) -> None:
        super().__init__(names)
        self._authenticator = authenticator
        self._is_owners = is_owners

    async def ServerReflectionInfo(self, requests: Any, context: Any) -> AsyncIterator[Any]:  # type: ignore[override]
        try:
            await self._authenticator.caller(context.invocation_metadata() or (), partial(self._is_owners, context))
        except EverwhenError as error:
            await handlers.fail(context, "reflection", error)
        async for response in super().ServerReflectionInfo(requests, context):  # type: ignore[attr-defined]
            yield response


class Host:
    """Takes the port when it is made, so that a second server fails before it touches anything else.

    `own_address` is for this process and its owner. With TLS it is a private socket, since no certificate names that.
    """

    def __init__(self, settings: Settings, observer: grpc.aio.ServerInterceptor) -> None:
        # gRPC's own failure to bind does not give the cause.
        listen(settings.host, settings.port).close()
        # With so_reuseport, which is the default, a second server would silently share the port.
        options = [("grpc.so_reuseport", 0), ("grpc.max_receive_message_length", MESSAGE_BYTES)]
        # Callers ping during long calls, to notice a replica that has vanished.
        options.append(("grpc.http2.min_ping_interval_without_data_ms", 5000))
        self._server = grpc.aio.server(interceptors=[observer], options=options)
        self._private: tempfile.TemporaryDirectory[str] | None = None
        place = f"[{settings.host}]:{settings.port}" if ":" in settings.host else f"{settings.host}:{settings.port}"
        credentials = _credentials(settings)
        try:
            port = self._add_port(place, credentials)
            if free := listen_on_ipv6_too(settings.host, port):
                free.close()
                self._add_port(f"[::1]:{port}", credentials)
        except RuntimeError as error:
            cause = "tls_cert and tls_key are no pair" if credentials else "another program has just taken it"
            raise SetupError(f"cannot listen on port {settings.port}: {cause}") from error
        self._place = settings.host, port
        self.address = self.own_address = address_of(settings.host, port)
        if credentials:
            self._private = tempfile.TemporaryDirectory(prefix="everwhen-")
            self.own_address = f"unix:{self._private.name}/grpc"
            self._server.add_insecure_port(self.own_address)

    def _add_port(self, place: str, credentials: grpc.ServerCredentials | None) -> int:
        server = self._server
        return server.add_secure_port(place, credentials) if credentials else server.add_insecure_port(place)

    def _is_owners(self, context: Context) -> bool:
        return is_owners_call(context.peer(), *self._place)

    @asynccontextmanager
    async def serving(
        self,
        services: Sequence[Service],
        authenticator: Authenticator | None,
        admission: Admission | None,
        relay: Relay | None = None,
    ) -> AsyncIterator[None]:
        """Serve until the block ends. Calls under way then get a few seconds."""
        names = [service.descriptor.full_name for service in services]
        checks = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(checks, self._server)
        async with AsyncExitStack() as stack:
            if self._private:
                stack.enter_context(self._private)
            if relay:
                relay.register(self._server, self._is_owners)
            if guard := authenticator or relay:
                offered = [*names, *(relay.names if relay else ()), health.SERVICE_NAME, reflection.SERVICE_NAME]
                described = _Reflection(offered, guard, self._is_owners)
                reflection_pb2_grpc.add_ServerReflectionServicer_to_server(described, self._server)  # type: ignore[no-untyped-call]
            if authenticator and admission:
                for service in services:
                    handlers.register(self._server, service, authenticator, admission, self._is_owners)
                    await service.start()
                    stack.push_async_callback(service.stop)
            for name in ("", *names):
                await checks.set(name, health_pb2.HealthCheckResponse.SERVING)
            await self._server.start()
            try:
                yield
            finally:
                await checks.enter_graceful_shutdown()
                for service in services:
                    service.drain()
                if relay:
                    relay.drain()
                await self._server.stop(_GRACE_SECONDS)


def _credentials(settings: Settings) -> grpc.ServerCredentials | None:
    cert, key, clients = map(read_pem, (settings.tls_cert, settings.tls_key, settings.tls_client_ca))
    return (
        grpc.ssl_server_credentials([(key, cert)], clients, require_client_auth=bool(clients)) if cert and key else None
    )
