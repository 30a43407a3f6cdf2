"""Gives each call to a service its span, and counts it."""

import asyncio
import inspect
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import aclosing, contextmanager
from typing import Any

import grpc

from everwhen.hosting.telemetry import traces
from everwhen.hosting.telemetry.meter import Meter
from everwhen_client import tracing

# By OpenTelemetry's conventions, the other codes are the caller's errors and do not mark a server's span.
_FAULTS = {"UNKNOWN", "DEADLINE_EXCEEDED", "UNIMPLEMENTED", "INTERNAL", "UNAVAILABLE", "DATA_LOSS"}
# A caller's deadline reaches the server as a cancellation, which may come just before the server's own clock ends it.
_DEADLINE_SLACK_SECONDS = 0.01


class Observer(grpc.aio.ServerInterceptor):
    """Only RPCs that the server hosts are observed, so no caller can invent a label. Health checks are left out."""

    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._handlers: dict[str, Any] = {}

    async def intercept_service(self, continuation: Callable[[Any], Awaitable[Any]], handler_call_details: Any) -> Any:
        path: str = handler_call_details.method
        if path not in self._handlers:
            handler = await continuation(handler_call_details)
            if handler is None or not path.startswith("/everwhen."):
                return handler
            self._handlers[path] = self._wrapped(handler, path.removeprefix("/"))
        return self._handlers[path]

    def _wrapped(self, handler: Any, method: str) -> Any:
        rpc = method.partition("/")[2]
        coding = handler.request_deserializer, handler.response_serializer
        if handler.response_streaming and inspect.iscoroutinefunction(handler.unary_stream):

            async def write(request: object, context: Any) -> None:
                with self._observed(method, rpc, context):
                    await handler.unary_stream(request, context)

            return grpc.unary_stream_rpc_method_handler(write, *coding)
        if handler.response_streaming:

            async def stream(request: object, context: Any) -> AsyncIterator[object]:
                with self._observed(method, rpc, context):
                    async with aclosing(handler.unary_stream(request, context)) as answers:
                        async for answer in answers:
                            yield answer

            return grpc.unary_stream_rpc_method_handler(stream, *coding)
        seconds = self._meter.rpc_seconds.labels(rpc)

        async def unary(request: object, context: Any) -> object:
            began = time.perf_counter()
            try:
                with self._observed(method, rpc, context):
                    return await handler.unary_unary(request, context)
            finally:
                seconds.observe(time.perf_counter() - began)

        return grpc.unary_unary_rpc_method_handler(unary, *coding)

    @contextmanager
    def _observed(self, method: str, rpc: str, context: Any) -> Iterator[None]:
        header = next((value for name, value in context.invocation_metadata() or () if name == tracing.HEADER), None)
        with traces.span(method, traces.parse(header), is_server=True) as outcome:
            code = "OK"
            try:
                yield
            except BaseException as error:
                code = _code(error, context)
                raise
            finally:
                self._meter.rpcs.labels(rpc, code).inc()
                outcome.attributes = {"rpc.system.name": "grpc", "rpc.method": method, "rpc.response.status_code": code}
                outcome.error = code if code in _FAULTS else None


def _code(error: BaseException, context: Any) -> str:
    if isinstance(status := context.code(), grpc.StatusCode):
        return status.name
    if not isinstance(error, asyncio.CancelledError | GeneratorExit):
        return "UNKNOWN"
    left = context.time_remaining()
    return "DEADLINE_EXCEEDED" if left is not None and left < _DEADLINE_SLACK_SECONDS else "CANCELLED"
