"""From a call's headers to its caller."""

import hashlib
import hmac
import re
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias
from urllib.parse import unquote

from everwhen.hosting.auth import service_tokens
from everwhen.hosting.auth.caller import LOCAL, Caller, Role
from everwhen.hosting.auth.local_requests import FORWARDED, credential_needed
from everwhen.memory.instants import Instant
from everwhen.store import keys
from everwhen.store.database import Database
from everwhen.store.keys import Key
from everwhen_client import calls
from everwhen_client.errors import Reason, UnauthenticatedError, invalid

Verifier: TypeAlias = Callable[[str], Awaitable[Caller | None]]
"""Reads another kind of bearer token. None if it is not of that kind, and an error if it is and fails."""

TRUSTED_SECONDS = 0.25
"""How long a server relies on what it has read of the keys. Whoever changes them waits this long before answering."""

_KEY = re.compile(r"(ew_[0-9a-f]{12})_[0-9a-f]{64}")
_KEYS_REMEMBERED = 10_000
_ON_BEHALF_BYTES = 256


def digest_of(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()


def refused(why: str) -> UnauthenticatedError:
    return UnauthenticatedError(f"the credential {why}", Reason.CREDENTIAL_REFUSED)


def key_id_in(token: str) -> str | None:
    found = _KEY.fullmatch(token)
    return found[1] if found else None


def caller_of(key: Key, now: Instant) -> Caller:
    """Refuses a key that no longer holds."""
    if key.revoked_at is not None:
        raise refused("has been revoked")
    if key.expires_at is not None and key.expires_at <= now:
        raise refused("has expired")
    return Caller(key.tenant, key.name, Role[key.role.upper()], tuple(key.spaces), key_id=key.id)


class Authenticator:
    """`may_be_open` says that the server listens on loopback alone, and has no other way of signing in."""

    def __init__(
        self,
        database: Database,
        service_secret: bytes,
        owner_key: str | None,
        *,
        may_be_open: bool,
        verifiers: Sequence[Verifier] = (),
    ) -> None:
        self._database = database
        self._service_secret = service_secret
        self._owner_digest = digest_of(owner_key) if owner_key else b""
        self._verifiers = verifiers
        self._open_until = 0.0 if may_be_open else None
        self._keys: dict[str, tuple[float, Key]] = {}

    async def caller(self, metadata: Iterable[tuple[str, str | bytes]], is_owners: Callable[[], bool]) -> Caller:
        """`is_owners` says whether the call comes from the account that runs the server."""
        headers = {name: value for name, value in metadata if isinstance(value, str)}
        if "authorization" in headers:
            caller = await self._by_credential(headers["authorization"])
        elif (
            self._open_until is not None
            and headers.keys().isdisjoint(FORWARDED)
            and is_owners()
            and await self._is_open()
        ):
            caller = LOCAL
        else:
            raise credential_needed()
        if person := unquote(headers.get(calls.ON_BEHALF_OF, "")):
            if not person.isprintable() or len(person.encode()) > _ON_BEHALF_BYTES:
                raise invalid("on_behalf_of", f"must be printable, and have at most {_ON_BEHALF_BYTES} bytes")
            return replace(caller, actor=f"{caller.actor} on behalf of {person}")
        return caller

    async def _is_open(self) -> bool:
        if self._open_until is not None and (now := time.monotonic()) >= self._open_until:
            closed = await self._database.read(keys.exist)
            self._open_until = None if closed or self._open_until is None else now + TRUSTED_SECONDS
        return self._open_until is not None

    async def _by_credential(self, header: str) -> Caller:
        scheme, _, token = header.partition(" ")
        if scheme == service_tokens.SCHEME and (named := service_tokens.read(self._service_secret, token)):
            return Caller(*named, Role.OPERATOR, is_service=True)
        if scheme.lower() != "bearer":
            raise refused("is not a bearer token, nor a valid one of a service")
        if hmac.compare_digest(digest := digest_of(token := token.strip()), self._owner_digest):
            return LOCAL
        if (key_id := key_id_in(token)) and (key := await self.key(key_id)) and hmac.compare_digest(key.digest, digest):
            return caller_of(key, self._database.clock())
        for verify in self._verifiers:
            if caller := await verify(token):
                return caller
        raise refused("is not known to this server")

    async def key(self, key_id: str) -> Key | None:
        now = time.monotonic()
        if (known := self._keys.get(key_id)) and now < known[0]:
            return known[1]
        if len(self._keys) >= _KEYS_REMEMBERED:
            self._keys.clear()
        if key := await self._database.read(keys.find, key_id):
            self._keys[key_id] = now + TRUSTED_SECONDS, key
        return key
