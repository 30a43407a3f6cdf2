"""Binds a service object to its descriptor. Every call is guarded here, and only here do errors become statuses.

A service has one method for each RPC, named in snake case, that takes the request and the caller.
"""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from datetime import timedelta
from functools import partial
from typing import Any, NoReturn, TypeAlias

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from google.rpc import error_details_pb2, status_pb2

from everwhen.hosting.auth.authentication import Authenticator
from everwhen.hosting.auth.caller import STRANGER, Caller, Role
from everwhen.hosting.auth.permissions import LEAST_ROLES
from everwhen.hosting.rpc.admission import Admission
from everwhen.hosting.rpc.decoding import decode
from everwhen_client.errors import DOMAIN, EverwhenError, InternalError, Reason

log = logging.getLogger(__name__)

_IDLE_CHECK_SECONDS = 2.0

Context: TypeAlias = "grpc.aio.ServicerContext[bytes, Message]"
IsOwners: TypeAlias = Callable[[Context], bool]
"""Whether a call comes from the account that runs the server."""


class Service:
    descriptor: ServiceDescriptor

    async def start(self) -> None:
        """Begin the background work."""

    def drain(self) -> None:
        """End the calls that would otherwise go on for ever."""

    async def stop(self) -> None:
        """End the background work, after the last call."""


def register(
    server: grpc.aio.Server, service: Service, authenticator: Authenticator, admission: Admission, is_owners: IsOwners
) -> None:
    handlers = {
        method.name: _handler(service, method, authenticator, admission, is_owners)
        for method in service.descriptor.methods
    }
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service.descriptor.full_name, handlers)])


def method_of(service: Service, rpc: str) -> Callable[..., Any]:
    return getattr(service, re.sub(r"(?<!^)(?=[A-Z])", "_", rpc).lower())  # type: ignore[no-any-return]


def _handler(
    service: Service, method: MethodDescriptor, authenticator: Authenticator, admission: Admission, is_owners: IsOwners
) -> "grpc.RpcMethodHandler[bytes, Message]":
    call, least_role = method_of(service, method.name), LEAST_ROLES[method.name]
    request_type = GetMessageClass(method.input_type)
    serialize = GetMessageClass(method.output_type).SerializeToString

    async def admit(context: Context) -> Caller:
        if least_role == Role.ANYONE:
            return STRANGER
        caller = await authenticator.caller(context.invocation_metadata() or (), partial(is_owners, context))
        caller.require(least_role, method.name)
        return caller

    async def unary(data: bytes, context: Context) -> Message:
        try:
            caller = await admit(context)
            async with admission.place_for(caller, method):
                answer: Awaitable[Message] = call(decode(request_type, data), caller)
                return await answer
        except Exception as error:  # noqa: BLE001
            await fail(context, method.name, error)

    async def stream(data: bytes, context: Context) -> AsyncIterator[Message]:
        try:
            caller = await admit(context)
            async with (
                admission.place_for(caller, method),
                aclosing(call(decode(request_type, data), caller)) as answers,
            ):
                # A stream may outlive its key.
                while (answer := await _next_while(answers, partial(admit, context))) is not None:
                    await admit(context)
                    yield answer
        except Exception as error:  # noqa: BLE001
            await fail(context, method.name, error)

    if method.server_streaming:
        return grpc.unary_stream_rpc_method_handler(stream, response_serializer=serialize)
    return grpc.unary_unary_rpc_method_handler(unary, response_serializer=serialize)


async def _next_while(answers: AsyncIterator[Message], check: Callable[[], Awaitable[object]]) -> Message | None:
    """None at their end. An error of `check`, which is repeated meanwhile, ends the wait."""

    async def keep_checking() -> None:
        try:
            while True:
                await asyncio.sleep(_IDLE_CHECK_SECONDS)
                await check()
        except Exception:
            waiting.reschedule(0)
            raise

    checking = asyncio.create_task(keep_checking())
    try:
        async with asyncio.timeout(None) as waiting:
            return await anext(answers, None)
    except TimeoutError:
        if waiting.expired():
            await checking
        raise
    finally:
        checking.cancel()


async def fail(context: Context, rpc: str, error: Exception) -> NoReturn:
    if not isinstance(error, EverwhenError):
        log.error("%s failed", rpc, exc_info=error)
        error = InternalError(f"{rpc} failed with {type(error).__name__}; see the server's log", Reason.INTERNAL)
    code = grpc.StatusCode[error.code]
    # Trailers over 8 KiB would make the client drop the status.
    message = str(error)[:600]
    status = status_pb2.Status(code=code.value[0], message=message)
    status.details.add().Pack(error_details_pb2.ErrorInfo(reason=error.reason, domain=DOMAIN, metadata=error.metadata))
    if error.retry_after is not None:
        status.details.add().Pack(error_details_pb2.RetryInfo(retry_delay=timedelta(seconds=error.retry_after)))
    await context.abort(code, message, (("grpc-status-details-bin", status.SerializeToString()),))
