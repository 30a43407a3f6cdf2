"""The credential of a call between services: whom it is for, signed with the secret that the services share."""

import time

from everwhen.hosting.auth.signed_values import Signer

SCHEME = "Service"

_KIND = "ews"
# Also how far two machines' clocks may differ.
_LIFE_SECONDS = 300


def sign(secret: bytes, tenant: str, actor: str) -> str:
    """The value of the authorization header."""
    now = int(time.time())
    return f"{SCHEME} {Signer(secret).sign(_KIND, tenant=tenant, sub=actor, iat=now, exp=now)}"


def read(secret: bytes, token: str) -> tuple[str, str] | None:
    """The tenant and the actor, unless the token is forged or stale."""
    claims = Signer(secret).read(_KIND, token, leeway=_LIFE_SECONDS)
    return (claims["tenant"], claims["sub"]) if claims else None
