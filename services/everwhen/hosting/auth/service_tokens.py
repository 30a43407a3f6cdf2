"""The credential of a call between services: whom it is for, signed with the secret that the services share."""

import hmac
import json
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode

SCHEME = "Service"

# Also how far two machines' clocks may differ.
_LIFE_SECONDS = 300


def _signature(secret: bytes, payload: str) -> str:
    return hmac.digest(secret, payload.encode(), "sha256").hex()


def sign(secret: bytes, tenant: str, actor: str) -> str:
    """The value of the authorization header."""
    payload = urlsafe_b64encode(json.dumps([tenant, actor, int(time.time())]).encode()).decode()
    return f"{SCHEME} {payload}.{_signature(secret, payload)}"


def read(secret: bytes, token: str) -> tuple[str, str] | None:
    """The tenant and the actor, unless the token is forged or stale."""
    payload, _, signature = token.partition(".")
    if not hmac.compare_digest(signature.encode(), _signature(secret, payload).encode()):
        return None
    tenant, actor, signed_at = json.loads(urlsafe_b64decode(payload))
    return (tenant, actor) if abs(time.time() - signed_at) <= _LIFE_SECONDS else None
