"""Gives each request to the gateway its span, and counts it."""

import logging
import time
from functools import update_wrapper
from http import HTTPMethod

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from everwhen.hosting.telemetry import traces
from everwhen.hosting.telemetry.meter import Meter
from everwhen_client import tracing

log = logging.getLogger(__name__)

# The rest of a path may be a space's name, or anything that a caller has made up.
_ROUTES = {"mcp": "/mcp", "v1": "/v1"}
_CALLER_LEFT = 499


def observed(app: ASGIApp, meter: Meter) -> ASGIApp:
    async def observe(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await app(scope, receive, send)
            return
        route = _ROUTES.get(scope["path"].removeprefix("/").partition("/")[0], "other")
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "_OTHER"
        status, began = _CALLER_LEFT, time.perf_counter()

        async def note_status(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
            await send(message)

        parent = traces.parse(Headers(scope=scope).get(tracing.HEADER))
        with traces.span(f"{method} {route}", parent, is_server=True) as outcome:
            try:
                await app(scope, receive, note_status)
            except Exception:
                # Logged here and not by uvicorn, so that the line has the trace's id. Uvicorn still answers 500.
                status = 500
                log.exception("%s %s failed", method, route)
            finally:
                meter.requests.labels(route, status).inc()
                meter.request_seconds.labels(route).observe(time.perf_counter() - began)
                outcome.attributes = {
                    "http.request.method": method,
                    "http.route": route,
                    "http.response.status_code": status,
                }
                outcome.error = str(status) if status >= 500 else None

    return update_wrapper(observe, app, assigned=(), updated=())
