"""Calls to the replicas of one service. Messages travel as bytes, and a failure is gRPC's own error."""

import asyncio
import logging
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import ExitStack, asynccontextmanager, contextmanager
from functools import partial
from itertools import count
from typing import Any, NamedTuple, TypeAlias

import grpc
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from everwhen.hosting.routing import placement
from everwhen.hosting.routing.discovery import Discovery, Endpoint
from everwhen_client import calls, tracing
from everwhen_client.ownership.listeners import Listener, ListenerCheck
from everwhen_client.tls import Tls

log = logging.getLogger(__name__)

Headers: TypeAlias = Sequence[tuple[str, str | bytes]]

_RESOLVE_SECONDS = 3.0
_SHUNNED_SECONDS = 2.0
# A server that is stopping cancels the calls that it has not begun.
_WORTH_ANOTHER_REPLICA = grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED
_OPTIONS: list[tuple[str, int | str]] = [
    ("grpc.enable_http_proxy", 0),
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.max_receive_message_length", -1),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # A machine that has vanished refuses nothing. Despite its name, the first of these bounds an attempt to connect.
    ("grpc.min_reconnect_backoff_ms", 3000),
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
]


class Answer(NamedTuple):
    """`call` has the metadata, and the rest of a stream. `data` is the first message, or None if there is none."""

    data: bytes | None
    call: Any


def is_unanswered(error: grpc.RpcError) -> bool:
    """Whether the replica itself is out of reach, as against one that says what it lacks."""
    return error.code() in _WORTH_ANOTHER_REPLICA and not calls.translate(error, "").reason


class _Replica:
    def __init__(self, endpoint: Endpoint, tls: Tls | None) -> None:
        self.target = endpoint.target
        named = [("grpc.default_authority", endpoint.name)] if endpoint.name != endpoint.target else []
        self._open = partial(calls.open_channel, options=[*_OPTIONS, *named], tls=tls)
        self._check = ListenerCheck(self.target, None, is_secured=calls.is_secured(self.target, tls), is_service=True)
        self._listener: Listener | None = None
        # The last is in use. Those to earlier listeners may still be finishing calls.
        self._channels: list[grpc.aio.Channel] = []
        self.users = 0
        self.shunned_until = 0.0
        self._callables: dict[type[Message], Any] = {}

    @contextmanager
    def in_use(self) -> Iterator[None]:
        self.users += 1
        try:
            yield
        finally:
            self.users -= 1

    def _callable(self, kind: type[Message]) -> Any:
        if (listener := self._check.listener()) != self._listener:
            self._channels.append(self._open(listener.target))
            self._listener, self._callables = listener, {}
        if kind not in self._callables:
            method, channel = calls.method_for(kind), self._channels[-1]
            make = channel.unary_stream if method.server_streaming else channel.unary_unary
            self._callables[kind] = tracing.propagating(make(f"/{method.containing_service.full_name}/{method.name}"))
        return self._callables[kind]

    async def close(self) -> None:
        for channel in self._channels:
            await channel.close()

    async def ask(self, kind: type[Message], data: bytes, metadata: Headers, deadline: float | None) -> Answer:
        timeout = None if deadline is None else deadline - time.monotonic()
        try:
            call = self._callable(kind)(data, timeout=timeout, metadata=metadata)
            first = await (call.read() if calls.method_for(kind).server_streaming else call)
        except grpc.RpcError as error:
            if is_unanswered(error):
                if not self.shunned_until:
                    log.warning("the replica at %s does not answer: %s", self.target, error.details())
                self.shunned_until = time.monotonic() + _SHUNNED_SECONDS
            raise
        except asyncio.CancelledError:
            call.cancel()
            raise
        self.shunned_until = 0.0
        return Answer(first if isinstance(first, bytes) else None, call)


class Replicas:
    """A request may reach a second replica after the first has carried it out, so it must be safe to repeat."""

    def __init__(self, setting: str, tls: Tls | None) -> None:
        self._setting = setting
        self._discovery = Discovery(setting)
        self._tls = tls
        self._replicas: dict[Endpoint, _Replica] = {}
        self._turns = count(random.randrange(1 << 16))
        self._looked_up = asyncio.Event()
        self._watching: asyncio.Task[None] | None = None

    async def call(self, request: Message, *, timeout: float | None, metadata: Headers) -> Any:
        """The response to a unary request."""
        answer = await self.unary(request, request.SerializeToString(), metadata, timeout)
        return GetMessageClass(calls.method_for(type(request)).output_type).FromString(answer.data or b"")

    async def unary(self, request: Message, data: bytes, metadata: Headers, timeout: float | None) -> Answer:
        """`request` chooses the RPC and the replica, and `data` is what is sent."""
        ask = _asking(request, data, metadata, timeout)
        async with self._candidates(request) as replicas:
            if not isinstance(request, placement.FOR_EVERY_REPLICA):
                return await _first(replicas, ask)
            answers = await _every(replicas, ask)
        return next((each for each in answers if placement.is_unfinished(request, each.data or b"")), answers[0])

    @asynccontextmanager
    async def stream(
        self, request: Message, data: bytes, metadata: Headers, timeout: float | None
    ) -> AsyncIterator[Answer]:
        """After its first message a stream stays with its replica, since only the caller knows how to resume it."""
        async with self._candidates(request) as replicas:
            answer = await _first(replicas, _asking(request, data, metadata, timeout))
            try:
                yield answer
            finally:
                answer.call.cancel()

    @asynccontextmanager
    async def _candidates(self, request: Message) -> AsyncIterator[list[_Replica]]:
        """The best first, and last those that have just failed. Their channels stay open until the block ends."""
        if self._discovery.has_names:
            self._watching = self._watching or asyncio.create_task(self._watch())
            if not self._discovery.endpoints:
                await self._looked_up.wait()
        if not (endpoints := self._discovery.endpoints):
            none = grpc.aio.Metadata()
            raise grpc.aio.AioRpcError(grpc.StatusCode.UNAVAILABLE, none, none, f"cannot resolve {self._setting}")
        for endpoint in endpoints:
            if endpoint not in self._replicas:
                self._replicas[endpoint] = _Replica(endpoint, self._tls)
        replicas, now = [self._replicas[endpoint] for endpoint in endpoints], time.monotonic()
        if (space := placement.space_of(request)) is not None:
            replicas.sort(key=lambda each: placement.affinity(space, each.target), reverse=True)
        else:
            first = next(self._turns) % len(replicas)
            replicas = replicas[first:] + replicas[:first]
        with ExitStack() as stack:
            for replica in replicas:
                stack.enter_context(replica.in_use())
            yield sorted(replicas, key=lambda each: each.shunned_until > now)

    async def _watch(self) -> None:
        while True:
            await self._discovery.refresh()
            self._looked_up.set()
            for gone in self._replicas.keys() - self._discovery.endpoints:
                if not self._replicas[gone].users:
                    await self._replicas.pop(gone).close()
            await asyncio.sleep(_RESOLVE_SECONDS)

    async def close(self) -> None:
        if self._watching:
            self._watching.cancel()
            await asyncio.wait([self._watching])
        for replica in list(self._replicas.values()):
            await replica.close()


_Ask: TypeAlias = Callable[[_Replica], Awaitable[Answer]]


def _asking(request: Message, data: bytes, metadata: Headers, timeout: float | None) -> _Ask:
    """All attempts share one deadline."""
    deadline = None if timeout is None else time.monotonic() + timeout
    return partial(_Replica.ask, kind=type(request), data=data, metadata=metadata, deadline=deadline)


async def _first(replicas: Sequence[_Replica], ask: _Ask) -> Answer:
    failures = []
    for replica in replicas:
        try:
            return await ask(replica)
        except grpc.RpcError as error:
            if error.code() not in _WORTH_ANOTHER_REPLICA:
                raise
            failures.append(error)
    # What a replica says of its trouble is worth more than another's silence.
    raise min(failures, key=is_unanswered)


async def _every(replicas: Sequence[_Replica], ask: _Ask) -> list[Answer]:
    """Of those that answer, which must be one at least. A refusal by any of them is the outcome."""
    outcomes = await asyncio.gather(*map(ask, replicas), return_exceptions=True)
    failures = [each for each in outcomes if isinstance(each, BaseException)]
    for failure in failures:
        if not (isinstance(failure, grpc.RpcError) and is_unanswered(failure)):
            raise failure
    if len(failures) == len(outcomes):
        raise failures[0]
    return [each for each in outcomes if isinstance(each, Answer)]
