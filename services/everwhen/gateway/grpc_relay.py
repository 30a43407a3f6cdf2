"""The gateway's gRPC port: an RPC that this process does not host is passed on as bytes, for its service to judge."""

import asyncio
import secrets
import uuid
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, NoReturn

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from everwhen.gateway.backends import Services, host_of
from everwhen.gateway.json_api import methods
from everwhen.hosting.auth.local_requests import FORWARDED, credential_needed
from everwhen.hosting.routing.replicas import Headers, is_unanswered
from everwhen.hosting.rpc.handlers import IsOwners, fail
from everwhen_client.errors import EverwhenError, FailedPreconditionError, Reason, UnavailableError
from everwhen_client.v1 import access_pb2

_VIA = "everwhen-via"
# Less than the time that a stopping server gives its calls, after which it would cancel them.
_DRAIN_SECONDS = 3.0


class GrpcRelay:
    """`may_be_open` says that the gateway listens on loopback alone."""

    def __init__(self, services: Services, hosted: Collection[str], *, may_be_open: bool) -> None:
        self._services = services
        self._may_be_open = may_be_open
        self._id = secrets.token_hex(8)
        self._streams: set[asyncio.Timeout] = set()
        self._methods = [each for each in methods() if _host(each) not in hosted]
        self.names = sorted({each.containing_service.full_name for each in self._methods})

    def register(self, server: grpc.aio.Server, is_owners: IsOwners) -> None:
        for name in self.names:
            own = {
                each.name: self._handler(each, is_owners)
                for each in self._methods
                if each.containing_service.full_name == name
            }
            server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(name, own)])

    def drain(self) -> None:
        for stream in self._streams:
            stream.reschedule(asyncio.get_running_loop().time() + _DRAIN_SECONDS)

    async def caller(self, metadata: Any, is_owners: Callable[[], bool]) -> None:
        """Raises unless the services accept this credential."""
        outcome = await self._services.send(access_pb2.GetCallerRequest(), self._admitted(metadata, is_owners))
        if isinstance(outcome, EverwhenError):
            raise outcome

    def _admitted(self, metadata: Headers | None, is_owners: Callable[[], bool]) -> Any:
        """To the services every relayed call is the gateway's account's, so anyone else must bring a credential."""
        headers = tuple((name, value) for name, value in metadata or ())
        named = dict(headers)
        if not named.get("authorization") and not (
            self._may_be_open and named.keys().isdisjoint(FORWARDED) and is_owners()
        ):
            raise credential_needed()
        if (_VIA, self._id) in headers:
            message = "the gateway's address for this service leads back to the gateway"
            raise FailedPreconditionError(message, Reason.PEER_UNAVAILABLE)
        return (*headers, (_VIA, self._id))

    def _handler(self, method: MethodDescriptor, is_owners: IsOwners) -> "grpc.RpcMethodHandler[bytes, bytes]":
        if method.client_streaming:
            raise NotImplementedError(f"{method.name} takes a stream, which could not be sent to a second replica")
        if method.server_streaming:
            return grpc.unary_stream_rpc_method_handler(partial(self._stream, method, is_owners))
        return grpc.unary_unary_rpc_method_handler(partial(self._unary, method, is_owners))

    async def _unary(self, method: MethodDescriptor, is_owners: IsOwners, data: bytes, context: Any) -> bytes | None:
        replicas = self._services.replicas(_host(method))
        try:
            headers = self._admitted(context.invocation_metadata(), partial(is_owners, context))
            answer = await replicas.unary(*_repeatable(method, data), headers, context.time_remaining())
        except (EverwhenError, grpc.RpcError) as error:
            await _refuse(context, method, error)
        await _send_headers(context, await answer.call.initial_metadata())
        context.set_trailing_metadata(tuple(await answer.call.trailing_metadata()))
        return answer.data

    async def _stream(self, method: MethodDescriptor, is_owners: IsOwners, data: bytes, context: Any) -> None:
        try:
            async with asyncio.timeout(None) as stream:
                self._streams.add(stream)
                try:
                    await self._pass_on(method, is_owners, data, context)
                finally:
                    self._streams.discard(stream)
        except TimeoutError:
            await fail(context, method.name, UnavailableError("the gateway is stopping", Reason.PEER_UNAVAILABLE))
        except (EverwhenError, grpc.RpcError) as error:
            await _refuse(context, method, error, begun=True)

    async def _pass_on(self, method: MethodDescriptor, is_owners: IsOwners, data: bytes, context: Any) -> None:
        replicas = self._services.replicas(_host(method))
        headers = self._admitted(context.invocation_metadata(), partial(is_owners, context))
        async with replicas.stream(*_repeatable(method, data), headers, context.time_remaining()) as (message, call):
            await _send_headers(context, await call.initial_metadata())
            while isinstance(message, bytes):
                await context.write(message)
                message = await call.read()
            context.set_trailing_metadata(tuple(await call.trailing_metadata()))


def _host(method: MethodDescriptor) -> str:
    return host_of(method.containing_service.file.name)


def _repeatable(method: MethodDescriptor, data: bytes) -> tuple[Message, bytes]:
    """The request, and the bytes to send. A write with no request id gets one, or a second replica could double it."""
    kind: Any = GetMessageClass(method.input_type)
    try:
        request = kind.FromString(data)
    except DecodeError:
        # The service says what is wrong with it, after it has checked the credential.
        return kind(), data
    if getattr(request, "request_id", None) == "":
        data += kind(request_id=str(uuid.uuid4())).SerializeToString()
    return request, data


async def _send_headers(context: Any, headers: Any) -> None:
    if headers:
        await context.send_initial_metadata(tuple(headers))


async def _refuse(context: Any, method: MethodDescriptor, error: Any, *, begun: bool = False) -> NoReturn:
    if isinstance(error, grpc.RpcError) and is_unanswered(error):
        # gRPC's words would name inner addresses, and read as if the gateway were down.
        error = UnavailableError(f"the {_host(method)} service did not answer", Reason.PEER_UNAVAILABLE)
    if isinstance(error, EverwhenError):
        await fail(context, method.name, error)
    if not begun:
        await _send_headers(context, error.initial_metadata())
    await context.abort(error.code(), error.details() or "", tuple(error.trailing_metadata() or ()))
    raise AssertionError("abort raises")
