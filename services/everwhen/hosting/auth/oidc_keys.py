"""The signing keys of an OIDC provider, found by discovery and kept for a while.

PyJWT reads them. Its `PyJWKClient` does not fetch them, since it bounds neither the size of an answer nor how often a
provider that is down is asked, and has no keys to offer meanwhile.
"""

import asyncio
import json
import logging
import math
import time
from typing import Any

import httpx2
import jwt

from everwhen.hosting.auth import oauth
from everwhen_client.errors import Reason, UnavailableError

log = logging.getLogger(__name__)

ALGORITHMS = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA")
FRESH_SECONDS = 300.0
STALE_SECONDS = 3600.0
"""How long the keys outlast a provider that is down."""
PAUSE_SECONDS = 10.0
"""Between two fetches, whatever tokens arrive."""

_FETCH_SECONDS = 5.0
_DOCUMENT_BYTES = 1 << 20


class ProviderKeys:
    def __init__(self, issuer: str) -> None:
        self._issuer = issuer
        self._keys: list[jwt.PyJWK] = []
        self._fetched_at = self._tried_at = -math.inf
        self._is_down = False
        self._fetching = asyncio.Lock()

    async def find(self, key_id: str | None, algorithm: str) -> jwt.PyJWK | None:
        """None if the provider has no such key, and UNAVAILABLE if it cannot be asked."""
        known = self._known(key_id, algorithm)
        is_due = time.monotonic() - self._fetched_at >= FRESH_SECONDS
        if not known or (is_due and not self._fetching.locked()):
            await self._refresh()
            known = self._known(key_id, algorithm)
        if not known and self._is_down:
            message = "the identity provider's keys cannot be fetched; the server's log has the cause"
            raise UnavailableError(message, Reason.PROVIDER_UNAVAILABLE)
        return known

    def _known(self, key_id: str | None, algorithm: str) -> jwt.PyJWK | None:
        """A token may leave out the key's id where only one key fits."""
        fitting = [key for key in self._keys if key_id in (None, key.key_id) and key.algorithm_name == algorithm]
        return fitting[0] if len(fitting) == 1 and time.monotonic() - self._fetched_at < STALE_SECONDS else None

    async def _refresh(self) -> None:
        async with self._fetching:
            if time.monotonic() - self._tried_at < PAUSE_SECONDS:
                return
            # Also if the call is cancelled, which must not be a way round the pause.
            self._tried_at, self._is_down = time.monotonic(), True
            try:
                async with asyncio.timeout(_FETCH_SECONDS):
                    self._keys = await self._fetch()
            except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
                log.warning("cannot fetch the keys of %s: %s: %s", self._issuer, type(error).__name__, error)
            else:
                self._fetched_at, self._is_down = time.monotonic(), False

    async def _fetch(self) -> list[jwt.PyJWK]:
        is_local = oauth.is_on_loopback(self._issuer)
        async with await asyncio.to_thread(httpx2.AsyncClient, trust_env=not is_local) as http:
            described = await _document(http, f"{self._issuer.removesuffix('/')}/.well-known/openid-configuration")
            if described.get("issuer") != self._issuer:
                raise ValueError(f"it calls itself {described.get('issuer')!r}, which oidc_issuer must equal")
            url = described.get("jwks_uri")
            if not isinstance(url, str) or not oauth.is_safe(url) or (oauth.is_on_loopback(url) and not is_local):
                raise ValueError("its jwks_uri is missing, or is not a public HTTPS URL")
            keys = (await _document(http, url)).get("keys")
        if not isinstance(keys, list) or not all(isinstance(key, dict) for key in keys):
            raise ValueError("its jwks_uri gives no list of keys")
        return await asyncio.to_thread(_signing_keys, keys)


def _signing_keys(listed: list[dict[str, Any]]) -> list[jwt.PyJWK]:
    """A key that names no algorithm is offered for each, and PyJWT keeps those that fit its type."""
    offered = [key | {"alg": each} for key in listed for each in ALGORITHMS if key.get("alg", each) == each]
    try:
        return [key for key in jwt.PyJWKSet(offered) if key.public_key_use in (None, "sig")]
    except jwt.PyJWKSetError:
        # The provider has withdrawn them all, which is no outage: the old ones must not go on serving.
        return []


async def _document(http: httpx2.AsyncClient, url: str) -> dict[str, Any]:
    body = bytearray()
    async with http.stream("GET", url) as response:
        if response.status_code != 200:
            raise ValueError(f"{url} answers with the status {response.status_code}")
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > _DOCUMENT_BYTES:
                raise ValueError(f"{url} gives more than {_DOCUMENT_BYTES} bytes")
    if not isinstance(document := json.loads(body), dict):
        raise ValueError(f"{url} gives no JSON object")
    return document
