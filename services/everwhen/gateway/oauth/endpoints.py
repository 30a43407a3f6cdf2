"""The SDK's handlers, and the services' failures as OAuth's errors."""

import json
from urllib.parse import parse_qsl, urlsplit

from mcp.server.auth.handlers.authorize import AuthorizationHandler
from mcp.server.auth.handlers.register import RegistrationHandler
from mcp.server.auth.handlers.revoke import RevocationHandler
from mcp.server.auth.handlers.token import TokenHandler
from mcp.server.auth.middleware.client_auth import AuthenticationError
from mcp.server.auth.settings import ClientRegistrationOptions
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from everwhen.gateway.oauth import consent, pages
from everwhen.gateway.oauth.provider import ClaimedClient, Provider, find_client
from everwhen.gateway.statuses import failure
from everwhen_client.errors import EverwhenError, InvalidArgumentError, Reason, UnauthenticatedError
from everwhen_client.transport import Backend

_ERRORS_BY_FIELD = {
    "name": "invalid_client_metadata",
    "redirect_uris": "invalid_redirect_uri",
    "resource": "invalid_target",
}


async def answer(name: str, request: Request, public_url: str, backend: Backend) -> Response:
    """`name` is the last part of the path."""
    if name in ("authorize", "consent"):
        try:
            return await (_authorize if name == "authorize" else consent.answer)(request, public_url, backend)
        except EverwhenError as error:
            return pages.problem(str(error), 400 if error.code == "UNAUTHENTICATED" else failure(error).status_code)
    try:
        response = await _for_program(name, request, public_url, backend)
    except AuthenticationError as error:
        response = _error(401, "invalid_client", error.message)
    except EverwhenError as error:
        response = _translated(error)
    response.headers["Cache-Control"] = "no-store"
    return response


async def _authorize(request: Request, public_url: str, backend: Backend) -> Response:
    client = await find_client(backend, request.query_params.get("client_id", ""))
    response = await AuthorizationHandler(Provider(backend, public_url, {}, client)).handle(request)
    target = urlsplit(response.headers.get("location", ""))
    told = dict(parse_qsl(target.query)) if target.netloc else json.loads(bytes(response.body))
    # Anyone can register any address, so a browser is sent there only by a person's choice (RFC 9700, 4.11.2).
    return pages.problem(told.get("error_description", told["error"]), 400) if "error" in told else response


async def _for_program(name: str, request: Request, public_url: str, backend: Backend) -> Response:
    if name == "register":
        options = ClientRegistrationOptions(enabled=True)
        return await RegistrationHandler(Provider(backend, public_url, {}, None), options).handle(request)
    fields = {field: str(value) for field, value in (await request.form()).items()}
    claimed = ClaimedClient(request, fields)
    provider = Provider(backend, public_url, fields, claimed.client)
    handler = TokenHandler(provider, claimed) if name == "token" else RevocationHandler(provider, claimed)
    response: Response = await handler.handle(request)
    return response


def _translated(error: EverwhenError) -> Response:
    if error.reason == Reason.CLIENT_REFUSED:
        return _error(401, "invalid_client", str(error))
    if isinstance(error, UnauthenticatedError):
        return _error(400, "invalid_grant", str(error))
    if isinstance(error, InvalidArgumentError):
        return _error(400, _ERRORS_BY_FIELD.get(error.field, "invalid_request"), str(error))
    # Upon a 400 a client would throw its tokens away.
    if (status := failure(error).status_code) in (429, 503, 504):
        return _error(status, "temporarily_unavailable", str(error))
    return _error(500, "server_error", str(error))


def _error(status: int, code: str, description: str) -> Response:
    headers = {"WWW-Authenticate": 'Basic realm="Everwhen"'} if status == 401 else None
    return JSONResponse({"error": code, "error_description": description}, status, headers)
