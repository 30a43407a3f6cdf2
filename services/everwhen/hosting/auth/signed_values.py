"""Client ids, codes and tokens of the built-in authorisation server: a kind, readable fields and a signature."""

import hmac
import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Any


class Signer:
    def __init__(self, service_secret: bytes) -> None:
        # A key of its own, since anyone can have a client id signed.
        self._key = hmac.digest(service_secret, b"sign in", "sha256")

    def signature(self, text: str) -> str:
        return hmac.digest(self._key, text.encode(), "sha256").hex()

    def sign(self, kind: str, *fields: object) -> str:
        payload = json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode()
        text = f"{kind}_{urlsafe_b64encode(payload).decode().rstrip('=')}"
        return f"{text}.{self.signature(text)}"

    def read(self, kind: str, value: str) -> list[Any] | None:
        """The fields, unless the value is forged or of another kind."""
        text, _, signature = value.partition(".")
        if not text.startswith(f"{kind}_") or not hmac.compare_digest(
            signature.encode(), self.signature(text).encode()
        ):
            return None
        return list(json.loads(urlsafe_b64decode(text.removeprefix(f"{kind}_") + "==")))
