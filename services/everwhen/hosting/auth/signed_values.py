"""What this server signs and reads back: client ids, codes and tokens. Each is its kind, an underscore and a JWT."""

import hmac
from typing import Any

import jwt

_ALGORITHM = "HS256"


class Signer:
    """Each kind has a key of its own, so that none passes for another. Anyone can have a client id signed."""

    def __init__(self, service_secret: bytes) -> None:
        self._secret = service_secret

    def derive(self, purpose: str) -> str:
        """A secret that serves this purpose alone."""
        return hmac.digest(self._secret, purpose.encode(), "sha256").hex()

    def _key(self, kind: str) -> str:
        return self.derive(f"key of {kind}")

    def sign(self, kind: str, **claims: object) -> str:
        return f"{kind}_{jwt.encode(claims, self._key(kind), _ALGORITHM)}"

    def read(self, kind: str, value: str, leeway: float = 0) -> dict[str, Any] | None:
        """The claims, unless the value is forged, of another kind, or over `leeway` outside its `iat` and `exp`."""
        named, _, token = value.partition("_")
        try:
            return jwt.decode(token, self._key(kind), [_ALGORITHM], leeway=leeway) if named == kind else None
        except jwt.InvalidTokenError:
            return None
