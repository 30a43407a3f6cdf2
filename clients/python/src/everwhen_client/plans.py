"""Plans: each operation written once, as a generator that yields requests and is sent their responses.

A plan does no I/O. `Client` and `AsyncClient` differ only in the transport that carries it out.
"""

import uuid
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, Protocol, TypeAlias, TypeVar, cast

from google.protobuf.message import Message

from everwhen_client import wire

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
M = TypeVar("M", bound=Message)

Plan: TypeAlias = Generator[Message, Message, T]


class Subscription(Protocol[T_co]):
    """A stream that can be resumed: `request` asks for what comes after the last item that `read` gave."""

    @property
    def request(self) -> Message: ...
    def read(self, response: Any) -> Iterator[T_co]: ...


def call(request: Message, response: type[M]) -> Plan[M]:
    """One RPC, which the request's type names."""
    return cast(M, (yield request))


def all_pages(request: Any, response: type[M]) -> Plan[list[M]]:
    found = []
    request.page_size = 1000
    while True:
        page: Any = yield from call(request, response)
        found.append(page)
        if not page.next_page_token:
            return found
        request.page_token = page.next_page_token


def pages(request: Any, response: type[M], read: Callable[[M], Iterable[T]]) -> Plan[list[T]]:
    """The items of every page of a list."""
    return [item for page in (yield from all_pages(request, response)) for item in read(page)]


def request_id(given: str | None) -> str:
    """Chosen once for an operation, so that its retries are recognised."""
    return given or uuid.uuid4().hex


def write(kind: type[M], chosen_id: str | None, /, **values: Any) -> M:
    """The request of a write, with the caller's request id or a new one."""
    return wire.build(kind, **values, request_id=request_id(chosen_id))
