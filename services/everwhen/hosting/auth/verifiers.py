"""The kinds of bearer token that a server takes besides keys."""

from dataclasses import replace

from everwhen.hosting.auth import oauth
from everwhen.hosting.auth.authentication import Verifier, caller_of, refused
from everwhen.hosting.auth.caller import Caller, Role
from everwhen.hosting.auth.signed_values import Signer
from everwhen.hosting.settings import Settings
from everwhen.store import grants
from everwhen.store.database import Database


def verifiers(settings: Settings, database: Database, service_secret: bytes) -> list[Verifier]:
    if settings.oidc_issuer:
        from everwhen.hosting.auth.oidc import OidcTokens  # Its HTTP client takes a while to load.

        return [OidcTokens(settings, settings.oidc_issuer).verify]
    return [_OwnTokens(database, Signer(service_secret), settings.public_url).verify] if settings.public_url else []


class _OwnTokens:
    """The grant and its key are read for every call, so a token ends with either at once."""

    def __init__(self, database: Database, signer: Signer, public_url: str) -> None:
        self._database = database
        self._signer = signer
        self._public_url = public_url

    async def verify(self, token: str) -> Caller | None:
        if not (claims := self._signer.read(oauth.ACCESS_TOKEN, token)):
            return None
        if claims["expires_at"] <= (now := self._database.clock()):
            raise refused("has expired")
        if not (found := await self._database.read(grants.find, claims["grant"])):
            raise refused("has been revoked")
        grant, key = found
        if (space := oauth.space_of(self._public_url, grant.resource)) is None:
            raise refused("is for another resource")
        caller = caller_of(key, now)
        return replace(caller, role=Role[grant.role.upper()], spaces=(space,) if space else caller.spaces)
