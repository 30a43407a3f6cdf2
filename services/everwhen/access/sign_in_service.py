"""The RPCs of `SignInService`. Anyone may call them, so they rely on no check that the gateway makes."""

import hmac
import re
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Callable
from dataclasses import dataclass

from google.protobuf.duration_pb2 import Duration
from sqlalchemy import Connection

from everwhen.hosting.auth import oauth
from everwhen.hosting.auth.authentication import caller_of, digest_of, key_id_in, refused
from everwhen.hosting.auth.caller import Caller, Role
from everwhen.hosting.auth.signed_values import Signer
from everwhen.hosting.rpc.handlers import Service
from everwhen.hosting.settings import Settings
from everwhen.store import grants, keys
from everwhen.store.database import Database
from everwhen.store.grants import Grant
from everwhen_client.errors import FailedPreconditionError, Reason, UnauthenticatedError, invalid
from everwhen_client.v1 import sign_in_pb2 as pb

_CLIENT, _CODE, _REFRESH_TOKEN = "ewi", "ewc", "ewr"

_SECOND = 1_000_000
_CODE_LIFE = 300 * _SECOND
_ACCESS_LIFE = 3600 * _SECOND
_REFRESH_LIFE = 90 * 86400 * _SECOND
# A client that refreshes twice at once is careless, and no thief.
_RACE = 10 * _SECOND

# An admin's token could make a key, and so outlive its own.
_ROLES = {role.value: role for role in (Role.READER, Role.WRITER, Role.REVIEWER)}
_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")
_NAME_CHARACTERS, _URIS, _URI_CHARACTERS = 100, 10, 2000


@dataclass(frozen=True)
class _Client:
    name: str
    redirect_uris: list[str]
    confidential: bool
    nonce: str


class SignInService(Service):
    descriptor = pb.DESCRIPTOR.services_by_name["SignInService"]

    def __init__(self, database: Database, service_secret: bytes, settings: Settings) -> None:
        self._database = database
        self._signer = Signer(service_secret)
        self._url = None if settings.oidc_issuer else settings.public_url

    def _public_url(self) -> str:
        if not self._url:
            message = "signing in with a key needs the setting public_url on every service, and no oidc_issuer"
            raise FailedPreconditionError(message, Reason.SIGN_IN_OFF)
        return self._url

    def _client(self, client_id: str) -> _Client:
        self._public_url()
        if not (described := self._signer.read(_CLIENT, client_id)):
            message = "the client is not registered with this server; remove the connection to it, and add it again"
            raise UnauthenticatedError(message, Reason.CLIENT_REFUSED)
        return _Client(**described)

    def _secret_of(self, client_id: str) -> str:
        return self._signer.derive(f"secret of {client_id}")

    def _authenticate(self, given: pb.ClientCredential) -> _Client:
        client = self._client(given.id)
        if client.confidential and not hmac.compare_digest(given.secret.encode(), self._secret_of(given.id).encode()):
            raise UnauthenticatedError("the client's secret is missing or wrong", Reason.CLIENT_REFUSED)
        return client

    async def register_client(self, request: pb.RegisterClientRequest, caller: Caller) -> pb.RegisterClientResponse:
        self._public_url()
        uris = [*request.redirect_uris]
        if len(request.name) > _NAME_CHARACTERS or not request.name.isprintable():
            raise invalid("name", f"must have at most {_NAME_CHARACTERS} printable characters")
        if not 0 < len(uris) <= _URIS or sum(map(len, uris)) > _URI_CHARACTERS:
            raise invalid("redirect_uris", f"must be 1 to {_URIS}, with at most {_URI_CHARACTERS} characters in all")
        if not all(map(oauth.is_safe, uris)):
            raise invalid("redirect_uris", "must be HTTPS, or HTTP on loopback, with no user and no fragment")
        client = _Client(request.name, uris, request.confidential, secrets.token_hex(8))
        client_id = self._signer.sign(_CLIENT, **vars(client))
        secret = self._secret_of(client_id) if request.confidential else ""
        return pb.RegisterClientResponse(client=pb.ClientCredential(id=client_id, secret=secret))

    async def get_client(self, request: pb.GetClientRequest, caller: Caller) -> pb.GetClientResponse:
        client = self._client(request.client_id)
        return pb.GetClientResponse(name=client.name, redirect_uris=client.redirect_uris)

    async def grant_access(self, request: pb.GrantAccessRequest, caller: Caller) -> pb.GrantAccessResponse:
        if not oauth.may_redirect(self._client(request.client_id).redirect_uris, request.redirect_uri):
            raise invalid("redirect_uri", "is not one that the client registered")
        if not _CHALLENGE.fullmatch(request.code_challenge):
            raise invalid("code_challenge", "must be made by S256")
        if (space := oauth.space_of(self._public_url(), request.resource)) is None:
            raise invalid("resource", f"must be {self._url}/mcp, or that and a space")
        if request.role not in _ROLES:
            raise invalid("role", "must be reader, writer or reviewer")
        key_id, now = key_id_in(request.key), self._database.clock()
        key = await self._database.read(keys.find, key_id) if key_id else None
        if not key or not hmac.compare_digest(key.digest, digest_of(request.key)):
            raise refused("is not an API key of this server")
        holder = caller_of(key, now)
        if space:
            holder.space(space)
        grant = Grant(
            id=secrets.token_hex(16),
            key_id=key.id,
            key_digest=key.digest,
            client_digest=digest_of(request.client_id),
            role=min(_ROLES[request.role], holder.role).name.lower(),
            resource=f"{self._url}/mcp/{space}".removesuffix("/"),
            redirect_uri=request.redirect_uri,
            code_challenge=request.code_challenge,
            generation=0,
            renewed_at=now,
            expires_at=now + _CODE_LIFE,
        )
        await self._database.write(grants.LOCK, grants.add, grant)
        return pb.GrantAccessResponse(code=self._signer.sign(_CODE, grant=grant.id, generation=0))

    async def exchange_code(self, request: pb.ExchangeCodeRequest, caller: Caller) -> pb.ExchangeCodeResponse:
        client = self._authenticate(request.client)

        def check(grant: Grant) -> None:
            if urlsafe_b64encode(digest_of(request.code_verifier)).decode().rstrip("=") != grant.code_challenge:
                raise _no_grant("the code_verifier does not match the challenge")
            if grant.redirect_uri != request.redirect_uri and (request.redirect_uri or len(client.redirect_uris) > 1):
                raise _no_grant("the redirect_uri is not the one that the code was sent to")

        return pb.ExchangeCodeResponse(tokens=await self._redeem(_CODE, request.code, request, check))

    async def refresh_tokens(self, request: pb.RefreshTokensRequest, caller: Caller) -> pb.RefreshTokensResponse:
        self._authenticate(request.client)
        return pb.RefreshTokensResponse(tokens=await self._redeem(_REFRESH_TOKEN, request.refresh_token, request))

    async def _redeem(
        self,
        kind: str,
        value: str,
        request: pb.ExchangeCodeRequest | pb.RefreshTokensRequest,
        check: Callable[[Grant], None] | None = None,
    ) -> pb.Tokens:
        """A code is a grant's generation 0, and each refresh token the next. Only the latest can be redeemed."""
        if not (signed := self._signer.read(kind, value)):
            raise _no_grant("the code or token is not known to this server")
        grant_id, generation, now = signed["grant"], signed["generation"], self._database.clock()

        def write(connection: Connection) -> bool:
            grant = self._valid_grant(connection, grant_id, request)
            if check:
                check(grant)
            if generation == grant.generation:
                grants.renew(connection, grant, now, now + _REFRESH_LIFE)
                return True
            if kind == _CODE or generation != grant.generation - 1 or now - grant.renewed_at > _RACE:
                grants.remove(connection, grant.id)
            return False

        if not await self._database.write(grants.LOCK, write):
            raise _no_grant("the code or token has already been used")
        return pb.Tokens(
            access_token=self._signer.sign(oauth.ACCESS_TOKEN, grant=grant_id, expires_at=now + _ACCESS_LIFE),
            lifetime=Duration(seconds=_ACCESS_LIFE // _SECOND),
            refresh_token=self._signer.sign(_REFRESH_TOKEN, grant=grant_id, generation=generation + 1),
        )

    def _valid_grant(
        self, connection: Connection, grant_id: str, request: pb.ExchangeCodeRequest | pb.RefreshTokensRequest
    ) -> Grant:
        found, now = grants.find(connection, grant_id), self._database.clock()
        if not found or found[0].expires_at <= now or found[0].client_digest != digest_of(request.client.id):
            raise _no_grant("the grant has ended, or is another client's")
        grant, key = found
        caller_of(key, now)
        if (space := oauth.space_of(self._public_url(), grant.resource)) is None:
            raise _no_grant("the grant is for a URL that this server no longer has")
        if request.resource and oauth.space_of(self._public_url(), request.resource) != space:
            raise invalid("resource", "is not the one that was granted")
        return grant

    async def revoke_token(self, request: pb.RevokeTokenRequest, caller: Caller) -> pb.RevokeTokenResponse:
        self._authenticate(request.client)

        def write(connection: Connection, grant_id: str) -> None:
            if (found := grants.find(connection, grant_id)) and found[0].client_digest == digest_of(request.client.id):
                grants.remove(connection, grant_id)

        for kind in (oauth.ACCESS_TOKEN, _REFRESH_TOKEN):
            if signed := self._signer.read(kind, request.token):
                await self._database.write(grants.LOCK, write, signed["grant"])
        return pb.RevokeTokenResponse()


def _no_grant(why: str) -> UnauthenticatedError:
    return UnauthenticatedError(why, Reason.CREDENTIAL_REFUSED)
