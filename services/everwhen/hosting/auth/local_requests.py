"""Tells a request of the server's own account from another's, and from one that a proxy or a rebound name brought."""

import re
from urllib.parse import unquote

from starlette.requests import Request

from everwhen_client import ownership
from everwhen_client.errors import Reason, UnauthenticatedError

_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]+)?")
FORWARDED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "cf-connecting-ip")


def credential_needed() -> UnauthenticatedError:
    message = (
        "a credential is needed: pass an API key from `everwhen keys create`, as `Authorization: Bearer KEY`. "
        "Only the account that runs a local server needs none, and only until there is a key"
    )
    return UnauthenticatedError(message, Reason.CREDENTIAL_MISSING)


def is_owners_call(peer: str, host: str, port: int) -> bool:
    """`peer` is gRPC's name for the caller of a server that listens on the loopback address `host`."""
    scheme, _, place = unquote(peer).partition(":")
    if scheme not in ("ipv4", "ipv6"):
        # The server's Unix socket lies in a private folder.
        return scheme == "unix"
    ip, _, own_port = place.rpartition(":")
    caller = ownership.place(ip.strip("[]"), int(own_port))
    return ownership.is_own_connection(caller, ownership.place("::1" if caller.ip.version == 6 else host, port))


def is_owners_request(request: Request) -> bool:
    headers = request.headers
    if any(name in headers for name in FORWARDED) or not _LOOPBACK_HOST.fullmatch(headers.get("host", "").lower()):
        return False
    caller, server = request.scope.get("client"), request.scope.get("server")
    if not (caller and server):
        return False
    return ownership.is_own_connection(ownership.place(*caller), ownership.place(*server))
