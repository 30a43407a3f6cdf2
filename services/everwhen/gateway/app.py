"""The gateway's HTTP routes, behind their guard."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from everwhen.gateway.backends import Services
from everwhen.gateway.console import console_routes
from everwhen.gateway.gate import Gate
from everwhen.gateway.guard import Guard
from everwhen.gateway.json_api import JsonApi
from everwhen.gateway.mcp_http import McpEndpoint
from everwhen.gateway.oauth.routes import challenge, sign_in_routes
from everwhen.gateway.statuses import refusal
from everwhen.hosting.settings import Settings


async def _no_route(request: Request, error: Exception) -> Response:
    return refusal(
        404, "NOT_FOUND", "nothing is here; the console is at /, MCP at /mcp, and GET /v1/ lists the JSON routes"
    )


async def _wrong_method(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    allowed = (error.headers or {})["Allow"]
    response = refusal(405, "UNIMPLEMENTED", f"this route takes {allowed}, not {request.method}")
    response.headers["Allow"] = allowed
    return response


async def _fault(request: Request, error: Exception) -> Response:
    """Starlette raises the error again afterwards, and so it reaches the log."""
    return refusal(500, "INTERNAL", "the gateway failed; its log has the details")


@asynccontextmanager
async def gateway(settings: Settings, services: Services) -> AsyncIterator[ASGIApp]:
    """The application, for as long as the block lasts."""
    gate = Gate(services, may_be_open=settings.may_be_open)
    mcp = McpEndpoint(gate, settings, partial(challenge, settings))
    routes = [Route(path, mcp, methods=["POST"]) for path in ("/mcp", "/mcp/", "/mcp/{space}")]
    app: ASGIApp = Starlette(
        routes=[*routes, *JsonApi(gate).routes, *sign_in_routes(settings, services), *console_routes()],
        exception_handlers={404: _no_route, 405: _wrong_method, 500: _fault},
    )
    app = CORSMiddleware(
        app,
        settings.allowed_origins,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        expose_headers=["WWW-Authenticate"],
    )
    public = [settings.public_url] if settings.public_url else []
    hosts = [*settings.allowed_hosts, *(url.partition("://")[2] for url in public)]
    async with mcp.open():
        yield Guard(app, hosts, [*settings.allowed_origins, *public], settings.http_body_mb)
