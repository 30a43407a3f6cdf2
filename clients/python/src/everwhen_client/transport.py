"""Carries out plans over gRPC, blocking or on asyncio. Every call is safe to retry: writes have a request id."""

import asyncio
import random
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator
from copy import copy
from typing import Any, Generic, Protocol, TypeVar
from urllib.parse import quote

import grpc
from google.protobuf.message import Message
from typing_extensions import Self

from everwhen_client import calls
from everwhen_client.errors import EverwhenError, Reason, UnavailableError, invalid
from everwhen_client.ownership.listeners import Listener, ListenerCheck
from everwhen_client.plans import Plan, Subscription
from everwhen_client.tls import Tls

T = TypeVar("T")
C = TypeVar("C", grpc.Channel, grpc.aio.Channel)

Metadata = tuple[tuple[str, str], ...]

_PASSING_LIMITS = Reason.RATE_LIMITED, Reason.OVERLOADED, Reason.BACKLOG_FULL


def is_loopback(address: str) -> bool:
    return address.startswith(("127.", "localhost:", "[::1]:", "unix:"))


def bearer(api_key: str | None) -> str | None:
    """The value of the authorization header."""
    if api_key and not (api_key.isascii() and api_key.isprintable()):
        raise invalid("api_key", "must be printable ASCII")
    return f"Bearer {api_key}" if api_key else None


def _metadata(authorization: str | None, on_behalf_of: str | None = None) -> Metadata:
    person = quote(on_behalf_of, errors="replace") if on_behalf_of else None
    pairs = ("authorization", authorization), (calls.ON_BEHALF_OF, person)
    return tuple((name, value) for name, value in pairs if value is not None)


class _Backoff:
    """How long to pause before the next attempt. It runs from the first failure, and anew while a backlog moves."""

    def __init__(self, address: str, seconds: float, waits_for_limits: bool) -> None:
        self._waits_for_limits = waits_for_limits
        self._backlog: str | None = None
        self._address = address
        self._seconds = seconds
        self.reset()

    def reset(self) -> None:
        self._deadline: float | None = None
        self._pause = 0.025

    def pause_after(self, error: grpc.RpcError) -> float:
        failure = calls.translate(error, self._address)
        if failure.reason == Reason.BACKLOG_FULL and failure.metadata["used"] != self._backlog:
            self._backlog = failure.metadata["used"]
            self.reset()
        self._deadline = self._deadline or time.monotonic() + self._seconds
        left = self._deadline - time.monotonic()
        asked = failure.retry_after or 0.0
        passes = isinstance(failure, UnavailableError) or (self._waits_for_limits and failure.reason in _PASSING_LIMITS)
        if not passes or failure.reason == Reason.DISK_FULL or left <= asked:
            raise failure from None
        self._pause = min(self._pause * 2, 1.0)
        return min(left, asked + random.uniform(self._pause / 2, self._pause))


class _Transport(ABC, Generic[C]):
    waits_for_limits = True

    def __init__(
        self, address: str, api_key: str | None, timeout: float | None, retry_seconds: float, tls: Tls | None = None
    ) -> None:
        if not isinstance(address, str) or not address:
            raise invalid("address", "must be a string such as 127.0.0.1:7410")
        self.address = address
        self._authorization = bearer(api_key)
        self.metadata = _metadata(self._authorization)
        self._tls = tls
        self._owner: _Transport[C] = self
        self._timeout = timeout
        self._retry_seconds = min(retry_seconds, timeout or retry_seconds)
        self._check = ListenerCheck(address, api_key, is_secured=calls.is_secured(address, tls))
        self._listener: Listener | None = None
        # The last is in use. Those to earlier listeners may still be finishing calls.
        self._channels: list[C] = []
        self._reads: set[asyncio.Future[Any]] = set()
        self._opening = threading.Lock()
        self._closed = False
        self._callables: dict[type[Message], Any] = {}
        self._options = [
            ("grpc.max_receive_message_length", -1),
            ("grpc.initial_reconnect_backoff_ms", 100),
            ("grpc.max_reconnect_backoff_ms", 1000),
            # A shared connection would pass on the back-off of another client's failures.
            ("grpc.use_local_subchannel_pool", 1),
            ("grpc.enable_http_proxy", int(not is_loopback(address))),
        ]

    @abstractmethod
    def _open(self, target: str) -> C:
        """Called at the first call, because an asyncio channel belongs to the loop that is running then."""

    def on_behalf_of(self, person: str | None) -> Self:
        """The same connection, with that person named in each call."""
        if person is None:
            return self
        if not isinstance(person, str):
            raise invalid("on_behalf_of", "must be a string")
        view = copy(self)
        view.metadata = _metadata(self._authorization, person)
        return view

    def _callable(self, request: Message) -> Any:
        if self._owner is not self:
            return self._owner._callable(request)
        if self._closed:
            raise EverwhenError("the client is closed")
        kind = type(request)
        with self._opening:
            if (listener := self._check.listener()) != self._listener:
                self._channels.append(self._open(listener.target))
                self._listener, self._callables = listener, {}
            if kind not in self._callables:
                self._callables[kind] = calls.bind(self._channels[-1], kind)
            return self._callables[kind]

    def _start(self, request: Message, metadata: Metadata | None = None, *, timed: bool = True) -> Any:
        # The end of a restore verifies the whole space.
        timed = timed and request.DESCRIPTOR.name != "RestoreSpaceRequest"
        sent = self.metadata if metadata is None else metadata
        return self._callable(request)(request, timeout=self._timeout if timed else None, metadata=sent)

    def _backoff(self) -> _Backoff:
        return _Backoff(self.address, self._retry_seconds, self.waits_for_limits)


class _Run(Generic[T]):
    """A plan under way. `request` is None once `result` is there."""

    result: T

    def __init__(self, plan: Plan[T]) -> None:
        self._plan = plan
        self.request: Message | None = None
        self.resume(None)

    def resume(self, outcome: Any) -> None:
        try:
            self.request = self._plan.throw(outcome) if isinstance(outcome, Exception) else self._plan.send(outcome)
        except StopIteration as end:
            self.request, self.result = None, end.value


class BlockingTransport(_Transport[grpc.Channel]):
    def _open(self, target: str) -> grpc.Channel:
        if secured := calls.credentials(target, self._tls):
            return grpc.secure_channel(target, secured, self._options)
        return grpc.insecure_channel(target, self._options)

    def run(self, plan: Plan[T]) -> T:
        run = _Run(plan)
        while run.request is not None:
            run.resume(self._send(run.request))
        return run.result

    def _send(self, request: Message) -> Any:
        backoff = self._backoff()
        try:
            while True:
                try:
                    return self._start(request)
                except grpc.RpcError as error:
                    time.sleep(backoff.pause_after(error))
        except EverwhenError as failure:
            return failure

    def follow(self, subscription: Subscription[T]) -> Iterator[T]:
        backoff = self._backoff()
        while True:
            stream = None
            try:
                stream = self._start(subscription.request, timed=False)
                for response in stream:
                    backoff.reset()
                    yield from subscription.read(response)
                return
            except grpc.RpcError as error:
                time.sleep(backoff.pause_after(error))
            finally:
                if stream is not None:
                    stream.cancel()

    def close(self) -> None:
        self._closed = True
        for channel in self._channels:
            channel.close()


class AsyncTransport(_Transport[grpc.aio.Channel]):
    def _open(self, target: str) -> grpc.aio.Channel:
        return calls.open_channel(target, self._options, self._tls)

    async def run(self, plan: Plan[T]) -> T:
        run = _Run(plan)
        while run.request is not None:
            run.resume(await self.send(run.request, self.metadata))
        return run.result

    async def send(self, request: Message, metadata: Metadata) -> Any:
        """The response, or the `EverwhenError` in its place."""
        backoff = self._backoff()
        try:
            while True:
                try:
                    return await self._start(request, metadata)
                except grpc.RpcError as error:
                    await asyncio.sleep(backoff.pause_after(error))
        except EverwhenError as failure:
            return failure

    async def follow(self, subscription: Subscription[T]) -> AsyncIterator[T]:
        backoff = self._backoff()
        while True:
            stream = None
            try:
                stream = self._start(subscription.request, timed=False)
                responses = aiter(stream)
                while (response := await self._read(responses)) is not None:
                    backoff.reset()
                    for item in subscription.read(response):
                        yield item
                return
            except grpc.RpcError as error:
                await asyncio.sleep(backoff.pause_after(error))
            finally:
                if stream is not None:
                    stream.cancel()

    async def _read(self, responses: AsyncIterator[Any]) -> Any:
        """The next response or None. It is read in a task of its own, which `close` can cancel without the caller's."""
        if not self._owner._closed:
            self._reads.add(read := asyncio.ensure_future(anext(responses, None)))
            try:
                await asyncio.wait([read])
            finally:
                self._reads.remove(read)
                read.cancel()
        if self._owner._closed:
            raise EverwhenError("the client is closed")
        return read.result()

    async def close(self) -> None:
        self._closed = True
        for read in self._reads:
            read.cancel()
        for channel in self._channels:
            await channel.close()


class Backend(Protocol):
    async def send(self, request: Message, metadata: Metadata) -> Any:
        """As `AsyncTransport.send`."""


class RelayTransport(AsyncTransport):
    """One caller's unary calls, with that caller's credential, over channels that `backend` chooses and owns."""

    def __init__(self, backend: Backend, authorization: str | None, on_behalf_of: str | None = None) -> None:
        super().__init__("the gateway", None, None, 0)
        self._backend = backend
        self.metadata = _metadata(authorization, on_behalf_of)

    def _open(self, target: str) -> grpc.aio.Channel:
        raise NotImplementedError("streams are not relayed")

    async def send(self, request: Message, metadata: Metadata) -> Any:
        return await self._backend.send(request, metadata)
