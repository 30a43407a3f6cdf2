"""Which sign-in routes there are, and the documents that describe them."""

import asyncio
from importlib import import_module
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from everwhen.hosting.auth import oauth
from everwhen.hosting.settings import Settings
from everwhen_client.transport import Backend

_RESOURCE_METADATA = "/.well-known/oauth-protected-resource"
_FORM = "application/x-www-form-urlencoded"
_BODY_BYTES = 32 << 10
_METHODS = {
    "register": ["POST"],
    "authorize": ["GET"],
    "consent": ["GET", "POST"],
    "token": ["POST"],
    "revoke": ["POST"],
}


def challenge(settings: Settings, request: Request) -> str:
    """The WWW-Authenticate header of a 401 from the MCP endpoint."""
    if not (url := settings.public_url):
        return "Bearer"
    space = oauth.space_of(url, f"{url}/mcp/{request.path_params.get('space', '')}")
    parameters = {"resource_metadata": f"{url}{_RESOURCE_METADATA}/mcp/{space or ''}".removesuffix("/")}
    if "authorization" in request.headers:
        parameters["error"] = "invalid_token"
    if settings.oidc_scopes:
        parameters["scope"] = " ".join(settings.oidc_scopes)
    return "Bearer " + ", ".join(f'{name}="{value}"' for name, value in parameters.items())


def sign_in_routes(settings: Settings, backend: Backend) -> list[Route]:
    if not (url := settings.public_url):
        return []

    async def describe_resource(request: Request) -> Response:
        space = request.path_params.get("space")
        path = f"/mcp/{space}" if space else "/mcp" if request.url.path.endswith("/mcp") else ""
        if space and oauth.space_of(url, url + path) != space:
            raise HTTPException(404)
        described = {
            "resource": url + path,
            "resource_name": "Everwhen",
            "authorization_servers": [settings.oidc_issuer or url],
            "bearer_methods_supported": ["header"],
        }
        return JSONResponse(described | ({"scopes_supported": settings.oidc_scopes} if settings.oidc_scopes else {}))

    async def describe_server(request: Request) -> Response:
        return JSONResponse(_server_metadata(url))

    routes = [Route(_RESOURCE_METADATA + path, describe_resource) for path in ("", "/mcp", "/mcp/{space}")]
    if settings.oidc_issuer:
        return routes
    routes.append(Route("/.well-known/oauth-authorization-server", describe_server))
    return routes + [_endpoint(name, url, backend) for name in _METHODS]


def _server_metadata(url: str) -> dict[str, Any]:
    client_methods = ["client_secret_post", "client_secret_basic", "none"]
    return {
        "issuer": url,
        "registration_endpoint": f"{url}/oauth/register",
        "authorization_endpoint": f"{url}/oauth/authorize",
        "token_endpoint": f"{url}/oauth/token",
        "revocation_endpoint": f"{url}/oauth/revoke",
        "response_types_supported": ["code"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": client_methods,
        "revocation_endpoint_auth_methods_supported": client_methods,
        "authorization_response_iss_parameter_supported": True,
    }


def _endpoint(name: str, url: str, backend: Backend) -> Route:
    async def handle(request: Request) -> Response:
        if len(await request.body()) > _BODY_BYTES:
            return JSONResponse({"error": "invalid_request", "error_description": "the body is too large"}, 413)
        is_form = request.headers.get("content-type", "").partition(";")[0].strip().lower() == _FORM
        if request.method == "POST" and name != "register" and not is_form:
            return JSONResponse({"error": "invalid_request", "error_description": f"the body must be {_FORM}"}, 400)
        # The SDK takes longer to load than all the rest of a server's start.
        await asyncio.to_thread(import_module, "everwhen.gateway.oauth.endpoints")
        from everwhen.gateway.oauth.endpoints import answer

        return await answer(name, request, url, backend)

    return Route(f"/oauth/{name}", handle, methods=_METHODS[name])
