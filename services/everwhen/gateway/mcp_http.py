"""MCP over stateless Streamable HTTP."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib import import_module
from typing import Any

from starlette import types as asgi
from starlette.requests import Request

from everwhen.gateway.gate import Gate
from everwhen.gateway.guard import unless_json
from everwhen.gateway.scope import Scope
from everwhen.gateway.statuses import failure
from everwhen.hosting.settings import Settings
from everwhen_client.errors import EverwhenError, invalid


def _names(values: list[str]) -> list[str]:
    return [name for value in values for name in map(str.strip, value.split(",")) if name]


class McpEndpoint:
    """Loads the SDK at the first request, because that takes longer than all the rest of a server's start."""

    def __init__(self, gate: Gate, settings: Settings, challenge: Callable[[Request], str]) -> None:
        self._challenge = challenge
        self._gate = gate
        self._settings = settings
        self._task: asyncio.Task[None] | None = None
        self._app: asyncio.Future[asgi.ASGIApp] = asyncio.get_running_loop().create_future()
        self._closing = asyncio.Event()

    async def __call__(self, scope: asgi.Scope, receive: asgi.Receive, send: asgi.Send) -> None:
        request = Request(scope)
        try:
            request.state.memory_scope = await self._scope_of(request)
            refused = unless_json(request)
        except EverwhenError as error:
            refused = failure(error)
            if refused.status_code == 401:
                refused.headers["WWW-Authenticate"] = self._challenge(request)
        await (refused or await self._loaded())(scope, receive, send)

    async def _scope_of(self, request: Request) -> Scope:
        transport, caller = await self._gate.admit(request)
        query, headers = request.query_params, request.headers
        # A misspelt parameter would otherwise send writes to the default space.
        if unknown := set(query) - {"space", "also"}:
            raise invalid("URL", f"may have the parameters space and also, not {min(unknown)!r}")
        spaces = {*request.path_params.values(), *query.getlist("space"), *headers.getlist("everwhen-space")}
        if len(spaces) > 1:
            raise invalid("space", f"is given in different ways: {', '.join(map(repr, sorted(spaces)))}")
        also = _names(query.getlist("also") + headers.getlist("everwhen-also"))
        # A credential for one space needs no other way to name it.
        only = caller.spaces[0] if len(caller.spaces) == 1 and "*" not in caller.spaces[0] else None
        space = spaces.pop() if spaces else only or self._settings.mcp_space
        return Scope(transport, space, also, masks_secrets=self._settings.mcp_mask_secrets)

    async def _loaded(self) -> asgi.ASGIApp:
        self._task = self._task or asyncio.create_task(self._run())
        either: list[asyncio.Future[Any]] = [self._app, self._task]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if self._task.done():
            self._task.result()
        return self._app.result()

    async def _run(self) -> None:
        """The SDK's manager must begin and end in one task."""
        await asyncio.to_thread(import_module, "everwhen.gateway.mcp_server")
        from everwhen.gateway.mcp_server import http_manager

        manager = http_manager(self._settings.http_body_mb << 20)
        async with manager.run():
            self._app.set_result(manager.handle_request)
            await self._closing.wait()

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        try:
            yield
        finally:
            self._closing.set()
            if self._task:
                await self._task
