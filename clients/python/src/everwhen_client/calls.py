"""What every caller of a service needs, client or service: a channel, a request's method, a status's error."""

from collections.abc import Sequence
from typing import Any, cast

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from everwhen_client import tracing
from everwhen_client.errors import EverwhenError
from everwhen_client.tls import Tls, read_pem
from everwhen_client.v1._status_pb2 import ErrorInfo, RetryInfo, Status

ON_BEHALF_OF = "everwhen-on-behalf-of"

_ERRORS = {kind.code: kind for kind in EverwhenError.__subclasses__() if kind.code != EverwhenError.code}
_METHODS: dict[type[Message], MethodDescriptor] = {}


def is_secured(address: str, tls: Tls | None) -> bool:
    """A server's private socket has no TLS."""
    return tls is not None and not address.startswith("unix:")


def credentials(address: str, tls: Tls | None) -> grpc.ChannelCredentials | None:
    if tls is None or not is_secured(address, tls):
        return None
    return grpc.ssl_channel_credentials(*map(read_pem, (tls.ca, tls.key, tls.cert)))


def open_channel(address: str, options: Sequence[tuple[str, int | str]], tls: Tls | None) -> grpc.aio.Channel:
    if secured := credentials(address, tls):
        return grpc.aio.secure_channel(address, secured, options)
    return grpc.aio.insecure_channel(address, options)


def method_for(request: type[Message]) -> MethodDescriptor:
    """The one RPC that takes this request."""
    if request not in _METHODS:
        services = request.DESCRIPTOR.file.services_by_name.values()
        found = next(m for s in services for m in s.methods if m.input_type is request.DESCRIPTOR)
        _METHODS[request] = cast(MethodDescriptor, found)
    return _METHODS[request]


def bind(channel: grpc.Channel | grpc.aio.Channel, request: type[Message]) -> Any:
    """The callable of the one RPC that takes this request. It passes the current trace on."""
    method = method_for(request)
    make = channel.unary_stream if method.server_streaming else channel.unary_unary
    path = f"/{method.containing_service.full_name}/{method.name}"
    return tracing.propagating(make(path, request.SerializeToString, GetMessageClass(method.output_type).FromString))


def translate(error: grpc.RpcError, address: str) -> EverwhenError:
    code, message = error.code().name, error.details() or ""
    trailers: Any = error.trailing_metadata() or ()
    statuses = [Status.FromString(value) for key, value in trailers if key == "grpc-status-details-bin"]
    details = {detail.TypeName(): detail.value for status in statuses for detail in status.details}
    info = ErrorInfo.FromString(details.get("google.rpc.ErrorInfo", b""))
    retry = RetryInfo.FromString(details.get("google.rpc.RetryInfo", b""))
    if not info.reason:
        causes = {
            "UNAVAILABLE": f"no Everwhen server answers at {address}",
            "DEADLINE_EXCEEDED": f"the server at {address} did not answer in time",
            "UNIMPLEMENTED": f"the server at {address} does not host this call",
        }
        message = f"{causes.get(code, code)} ({message})"
    retry_after = retry.retry_delay.ToNanoseconds() / 1e9 if retry.HasField("retry_delay") else None
    failure = _ERRORS.get(code, EverwhenError)(message, info.reason, info.metadata, retry_after)
    if code not in _ERRORS:
        vars(failure)["code"] = code
    return failure
