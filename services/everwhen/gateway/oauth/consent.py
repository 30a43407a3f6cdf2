"""Asks a person whether to let a client in. The request travels in the page's URL, and is checked each time."""

from urllib.parse import urlencode, urlsplit

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from everwhen.gateway.oauth import pages
from everwhen.gateway.oauth.provider import ask, find_client
from everwhen.hosting.auth import oauth
from everwhen_client.errors import PermissionDeniedError, UnauthenticatedError, invalid
from everwhen_client.transport import Backend
from everwhen_client.v1 import access_pb2
from everwhen_client.v1 import sign_in_pb2 as pb


async def answer(request: Request, public_url: str, backend: Backend) -> Response:
    query = request.query_params
    asked = pb.GrantAccessRequest(
        client_id=query.get("client_id", ""),
        redirect_uri=query.get("redirect_uri", ""),
        code_challenge=query.get("code_challenge", ""),
        resource=query.get("resource", ""),
    )
    client = await find_client(backend, asked.client_id)
    if not oauth.may_redirect([str(uri) for uri in client.redirect_uris or ()], asked.redirect_uri):
        raise invalid("redirect_uri", "is not one that the client registered")
    if (space := oauth.space_of(public_url, asked.resource)) is None:
        raise invalid("resource", "is not this server's")
    question = pages.Question(client.client_name, asked.redirect_uri, urlsplit(public_url).netloc, space)
    if request.method != "POST":
        return pages.consent(question)

    def send_back(**outcome: str) -> Response:
        outcome |= {"iss": public_url} | ({"state": query["state"]} if "state" in query else {})
        url = asked.redirect_uri + ("&" if "?" in asked.redirect_uri else "?") + urlencode(outcome)
        # After a 303 a browser does not post the key again.
        return RedirectResponse(url, 303, pages.HEADERS)

    form = await request.form()
    if form.get("decision") == "deny":
        return send_back(error="access_denied")
    if (role := str(form.get("role", pages.USUAL_ROLE))) not in pages.ROLES:
        raise invalid("role", f"must be one of {', '.join(pages.ROLES)}")
    asked.key = str(form.get("key", "")).strip()
    asked.role = access_pb2.AccessRole.Value(f"ACCESS_ROLE_{role.upper()}")
    try:
        return send_back(code=(await ask(backend, asked, pb.GrantAccessResponse)).code)
    except (UnauthenticatedError, PermissionDeniedError) as error:
        return pages.consent(question, role, f"That key was refused: {error}.")
