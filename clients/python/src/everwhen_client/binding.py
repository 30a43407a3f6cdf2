"""Turns plans into methods, keeping their signatures and docstrings for type checkers and for `help`."""

import inspect
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import update_wrapper
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, get_args

from everwhen_client.plans import Plan, Subscription
from everwhen_client.transport import AsyncTransport, BlockingTransport

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
Transport = TypeVar("Transport", BlockingTransport, AsyncTransport)


class SpaceHandle(Generic[Transport]):
    def __init__(self, transport: Transport, name: str) -> None:
        self._transport: Transport = transport
        self.name = name

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r} at {self._transport.address}>"


def _named_after(plan: Callable[..., Any], method: F, wrapper: Any = None) -> F:
    update_wrapper(method, plan, assigned=("__name__", "__qualname__", "__doc__"))
    signature = inspect.signature(plan)
    others = [each for each in signature.parameters.values() if each.name != "space"]
    result = get_args(signature.return_annotation)[-1]
    method.__signature__ = signature.replace(  # type: ignore[attr-defined]
        parameters=[inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD), *others],
        return_annotation=wrapper[result] if wrapper else result,
    )
    return method


def blocking(plan: Callable[Concatenate[str, P], Plan[T]]) -> Callable[Concatenate[SpaceHandle[Any], P], T]:
    def method(self: SpaceHandle[BlockingTransport], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._transport.run(plan(self.name, *args, **kwargs))

    return _named_after(plan, method)


def awaitable(
    plan: Callable[Concatenate[str, P], Plan[T]],
) -> Callable[Concatenate[SpaceHandle[Any], P], Coroutine[Any, Any, T]]:
    async def method(self: SpaceHandle[AsyncTransport], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._transport.run(plan(self.name, *args, **kwargs))

    return _named_after(plan, method)


def blocking_call(plan: Callable[P, Plan[T]]) -> Callable[Concatenate[Any, P], T]:
    """For a client's own calls, which are on no space."""

    def method(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
        transport: BlockingTransport = self._transport
        return transport.run(plan(*args, **kwargs))

    return _named_after(plan, method)


def awaitable_call(plan: Callable[P, Plan[T]]) -> Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]:
    async def method(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
        transport: AsyncTransport = self._transport
        return await transport.run(plan(*args, **kwargs))

    return _named_after(plan, method)


def blocking_stream(
    subscribe: Callable[Concatenate[str, P], Subscription[T]],
) -> Callable[Concatenate[SpaceHandle[Any], P], Iterator[T]]:
    def method(self: SpaceHandle[BlockingTransport], /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        return self._transport.follow(subscribe(self.name, *args, **kwargs))

    return _named_after(subscribe, method, Iterator)


def async_stream(
    subscribe: Callable[Concatenate[str, P], Subscription[T]],
) -> Callable[Concatenate[SpaceHandle[Any], P], AsyncIterator[T]]:
    def method(self: SpaceHandle[AsyncTransport], /, *args: P.args, **kwargs: P.kwargs) -> AsyncIterator[T]:
        return self._transport.follow(subscribe(self.name, *args, **kwargs))

    return _named_after(subscribe, method, AsyncIterator)
