"""What the gateway and the services agree on about OAuth: URLs, resources and how an access token begins."""

import re
from collections.abc import Sequence

from everwhen.memory.space_names import is_space_name

ACCESS_TOKEN = "ewa"

_URL = re.compile(
    r"(?P<scheme>https?)://(?P<host>[a-z0-9._-]+|\[[0-9a-f:]+\])(:(?P<port>[0-9]{1,5}))?(?P<rest>[/?][!-\"$-\[\]-~]*)?",
    re.IGNORECASE | re.ASCII,
)
_LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "[::1]")
_USUAL_PORTS = {"https": 443, "http": 80}


def _parts(url: str) -> tuple[str, str, int, str] | None:
    """Scheme, host, port and the rest. The pattern admits nothing that a browser would read otherwise."""
    if not (found := _URL.fullmatch(url)):
        return None
    scheme, host = found["scheme"].lower(), found["host"].lower()
    port = int(found["port"] or _USUAL_PORTS[scheme])
    is_safe = (scheme == "https" or host in _LOOPBACK_HOSTS) and 0 < port < 65536
    return (scheme, host, port, found["rest"] or "/") if is_safe else None


def is_safe(url: str) -> bool:
    """Whether it is HTTPS, or HTTP on loopback, with no user and no fragment."""
    return _parts(url) is not None


def is_on_loopback(url: str) -> bool:
    return (parts := _parts(url)) is not None and parts[1] in _LOOPBACK_HOSTS


def origin(url: str) -> str:
    """The one spelling of a server's public URL."""
    if not (parts := _parts(url)) or parts[3] != "/":
        raise ValueError("must look like https://memory.example.com, with no path; http:// is for loopback alone")
    scheme, host, port, _ = parts
    return f"{scheme}://{host}" + ("" if port == _USUAL_PORTS[scheme] else f":{port}")


def may_redirect(registered: Sequence[str], uri: str) -> bool:
    """A program on the user's machine listens on whichever port is free (RFC 8252, 7.3)."""

    def comparable(url: str) -> object:
        parts = _parts(url)
        return (*parts[:2], parts[3]) if parts and is_on_loopback(url) else parts

    return is_safe(uri) and comparable(uri) in map(comparable, registered)


def space_of(public_url: str, resource: str) -> str | None:
    """The space that a resource names: empty for the whole of `/mcp`, and None if it is not this server's."""
    ours, theirs = _parts(public_url), _parts(resource)
    if not ours or not theirs or ours[:3] != theirs[:3]:
        return None
    path = theirs[3].partition("?")[0].removesuffix("/")
    if path in ("", "/mcp"):
        return ""
    space = path.removeprefix("/mcp/")
    return space if is_space_name(space) else None
