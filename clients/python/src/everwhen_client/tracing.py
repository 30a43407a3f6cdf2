"""Passes the current span on in each call, as the W3C's `traceparent` header."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple

HEADER = "traceparent"


class Place(NamedTuple):
    """A span's place in its trace, in hexadecimal."""

    trace_id: str
    span_id: str
    flags: str


current: ContextVar[Place | None] = ContextVar("trace", default=None)


def propagating(call: Callable[..., Any]) -> Callable[..., Any]:
    """A gRPC callable that names the current span in each call."""

    def traced(request: object, *, metadata: Any = None, **options: Any) -> Any:
        if place := current.get():
            metadata = (*(metadata or ()), (HEADER, "-".join(("00", *place))))
        return call(request, metadata=metadata, **options)

    return traced
