"""Where the gateway's requests go: to services at fixed addresses, or to a local server that may come and go."""

import asyncio
import logging
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any

from google.protobuf.message import Message

from everwhen.hosting.data_folder import OWNER_KEY_PREFIX
from everwhen.hosting.routing.replicas import Replicas
from everwhen.hosting.routing.transport import RoutedTransport
from everwhen_client import access
from everwhen_client.errors import EverwhenError, Reason, UnavailableError
from everwhen_client.tls import Tls
from everwhen_client.transport import AsyncTransport, Metadata, RelayTransport, bearer

log = logging.getLogger(__name__)

# Which service hosts each file of the API.
HOSTS = {
    "access": "access",
    "audit": "ingest",
    "blocks": "ingest",
    "consolidation": "consolidation",
    "facts": "ingest",
    "graph": "graph",
    "ingest": "ingest",
    "retrieval": "retrieval",
    "sign_in": "access",
    "tenants": "access",
    "transfer": "ingest",
    "upkeep": "ingest",
}

_Found = tuple[str, str | None, Tls | None]

_CALL_SECONDS = 60.0
# Short, because the caller is waiting, and has retries of its own.
_RETRY_SECONDS = 2.0


def host_of(file_name: str) -> str:
    return HOSTS[file_name.removeprefix("everwhen/v1/").removesuffix(".proto")]


class _PassingOnLimits(RoutedTransport):
    """To wait for a limit here would make the gateway the queue that the limit is there to prevent."""

    waits_for_limits = False


class Services:
    """One channel to each replica, which all callers share. It holds no credential of its own."""

    def __init__(self, addresses: Mapping[str, str], tls: Tls | None) -> None:
        self._addresses = addresses
        self._transports = {
            address: _PassingOnLimits(address, _CALL_SECONDS, _RETRY_SECONDS, tls) for address in addresses.values()
        }

    def replicas(self, service: str) -> Replicas:
        return self._transports[self._addresses[service]].replicas

    async def send(self, request: Message, metadata: Metadata) -> Any:
        address = self._addresses[host_of(request.DESCRIPTOR.file.name)]
        return await self._transports[address].send(request, metadata)

    async def may_scrape(self, token: str | None) -> bool:
        """For a gateway with no database. Access says whether it is open, or the key its owner's.

        It tells no admin whether there are other tenants.
        """
        await RelayTransport(self, bearer(token)).run(access.caller())
        return token is None or token.startswith(OWNER_KEY_PREFIX)

    async def close(self) -> None:
        for transport in self._transports.values():
            await transport.close()


class FoundServer:
    """The server whose address, key and TLS `find` gives, which may take long and may start it.

    The search begins at once, in the background. It is repeated after a failure, and when the server has gone.
    """

    def __init__(self, find: Callable[[], _Found]) -> None:
        self._find = find
        self._transports: dict[_Found, AsyncTransport] = {}
        self._search = self._begin_search()

    def _begin_search(self) -> Future[_Found]:
        search: Future[_Found] = Future()
        # A call that is cancelled must not cancel the search, for which others wait.
        search.set_running_or_notify_cancel()

        def run() -> None:
            try:
                search.set_result(self._find())
            except Exception as error:  # noqa: BLE001 - raised again in each call that waits
                log.warning("no server to use: %s", error)
                search.set_exception(error)

        # A daemon, so that the process can end while a server is still starting.
        threading.Thread(target=run, daemon=True).start()
        return search

    async def send(self, request: Message, metadata: Metadata) -> Any:
        search = self._search
        if not (search.done() and search.exception()):
            outcome = await self._send_after(search, request, metadata)
            # With a reason, the answer is the server's own, so it is still there.
            is_gone = isinstance(outcome, UnavailableError) and not outcome.reason
            # Before the first call, another account may have taken the place of a server that needed no key.
            if not (is_gone or (isinstance(outcome, EverwhenError) and outcome.reason == Reason.CREDENTIAL_MISSING)):
                return outcome
        if self._search is search:
            self._search = self._begin_search()
        return await self._send_after(self._search, request, metadata)

    async def _send_after(self, search: Future[_Found], request: Message, metadata: Metadata) -> Any:
        try:
            address, key, tls = found = await asyncio.wrap_future(search)
            if found not in self._transports:
                self._transports[found] = AsyncTransport(address, key, _CALL_SECONDS, _RETRY_SECONDS, tls)
        except EverwhenError as failure:
            return failure
        transport = self._transports[found]
        return await transport.send(request, metadata + transport.metadata)

    async def close(self) -> None:
        for transport in self._transports.values():
            await transport.close()
