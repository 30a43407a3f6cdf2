"""Turns an HTTP request's credential into a way to call the services, which alone judge it."""

from urllib.parse import unquote

from starlette.requests import Request

from everwhen.hosting.auth import oauth
from everwhen.hosting.auth.local_requests import credential_needed, is_owners_request
from everwhen_client import access, calls
from everwhen_client.errors import Reason, UnauthenticatedError
from everwhen_client.transport import Backend, RelayTransport


class Gate:
    """`may_be_open` says that the gateway listens on loopback alone."""

    def __init__(self, backend: Backend, *, may_be_open: bool) -> None:
        self._backend = backend
        self._may_be_open = may_be_open

    def relay(self, request: Request) -> RelayTransport:
        """To the services every relayed call is the gateway's account's, so anyone else must bring a credential."""
        authorization = request.headers.get("authorization")
        if not authorization and not (self._may_be_open and is_owners_request(request)):
            raise credential_needed()
        token = (authorization or "").partition(" ")[2].strip()
        if token.startswith(f"{oauth.ACCESS_TOKEN}_") and request.scope["path"].split("/")[1] != "mcp":
            raise UnauthenticatedError("the credential is for /mcp alone", Reason.CREDENTIAL_REFUSED)
        return RelayTransport(
            self._backend, authorization or None, unquote(request.headers.get(calls.ON_BEHALF_OF, ""))
        )

    async def admit(self, request: Request) -> tuple[RelayTransport, access.Caller]:
        """For a route that might answer without calling any service."""
        transport = self.relay(request)
        return transport, await transport.run(access.caller())
