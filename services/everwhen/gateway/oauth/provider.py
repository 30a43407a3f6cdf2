"""What the SDK's authorisation server asks of its provider, passed on to `SignInService`."""

import hashlib
import math
from base64 import b64decode, urlsafe_b64encode
from collections.abc import Mapping
from typing import TypeVar
from urllib.parse import unquote, urlencode

from google.protobuf.message import Message
from mcp.server.auth.middleware.client_auth import AuthenticationError, ClientAuthenticator
from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    AuthorizationParams,
    AuthorizeError,
    IdentityAssertionParams,
    OAuthAuthorizationServerProvider,
    RefreshToken,
    TokenError,
)
from mcp.shared.auth import InvalidRedirectUriError, OAuthClientInformationFull, OAuthToken
from pydantic import AnyUrl
from starlette.requests import Request

from everwhen.hosting.auth import oauth
from everwhen_client import plans
from everwhen_client.transport import Backend, RelayTransport
from everwhen_client.v1 import sign_in_pb2 as pb

M = TypeVar("M", bound=Message)


async def ask(backend: Backend, request: Message, response: type[M]) -> M:
    return await RelayTransport(backend, None).run(plans.call(request, response))


class Client(OAuthClientInformationFull):
    def validate_scope(self, requested_scope: str | None) -> list[str] | None:
        """There are no scopes: the person who consents chooses a role."""
        return None

    def validate_redirect_uri(self, redirect_uri: AnyUrl | None) -> AnyUrl:
        if redirect_uri is None:
            return super().validate_redirect_uri(None)
        if not oauth.may_redirect([str(uri) for uri in self.redirect_uris or ()], str(redirect_uri)):
            raise InvalidRedirectUriError("the redirect_uri is not one that the client registered")
        return redirect_uri


async def find_client(backend: Backend, client_id: str) -> Client:
    found = await ask(backend, pb.GetClientRequest(client_id=client_id), pb.GetClientResponse)
    uris = [*found.redirect_uris]
    return Client.model_validate({"client_id": client_id, "client_name": found.name, "redirect_uris": uris})


class Provider(OAuthAuthorizationServerProvider[AuthorizationCode, RefreshToken, AccessToken]):
    """For one request, whose `fields` these are.

    The service checks and spends a code or token in one transaction. So the `load_` methods, which the SDK calls first,
    only repeat what the request claims.
    """

    def __init__(self, backend: Backend, public_url: str, fields: Mapping[str, str], client: Client | None) -> None:
        self._backend = backend
        self._public_url = public_url
        self._fields = fields
        self._client = client
        self._credential = (
            pb.ClientCredential(id=client.client_id, secret=client.client_secret or "") if client else None
        )

    async def get_client(self, client_id: str) -> Client | None:
        return self._client if self._client and self._client.client_id == client_id else None

    async def register_client(self, client_info: OAuthClientInformationFull) -> None:
        """The SDK answers with this very object, so it gets the service's id and secret."""
        request = pb.RegisterClientRequest(
            name=client_info.client_name or "",
            redirect_uris=map(str, client_info.redirect_uris or ()),
            confidential=client_info.client_secret is not None,
        )
        client = (await ask(self._backend, request, pb.RegisterClientResponse)).client
        client_info.client_id, client_info.client_secret = client.id, client.secret or None

    async def authorize(self, client: OAuthClientInformationFull, params: AuthorizationParams) -> str:
        resource = params.resource or f"{self._public_url}/mcp"
        if oauth.space_of(self._public_url, resource) is None:
            raise AuthorizeError("invalid_target", f"the resource must be {self._public_url}/mcp, or that and a space")
        asked = {
            "client_id": client.client_id,
            "redirect_uri": str(params.redirect_uri),
            "code_challenge": params.code_challenge,
            "resource": resource,
        }
        state = {} if params.state is None else {"state": params.state}
        return f"{self._public_url}/oauth/consent?{urlencode(asked | state)}"

    async def load_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: str
    ) -> AuthorizationCode:
        digest = hashlib.sha256(self._fields["code_verifier"].encode()).digest()
        return AuthorizationCode(
            code=authorization_code,
            scopes=[],
            expires_at=math.inf,
            client_id=client.client_id,
            code_challenge=urlsafe_b64encode(digest).decode().rstrip("="),
            redirect_uri=AnyUrl(self._fields.get("redirect_uri", self._public_url)),
            redirect_uri_provided_explicitly="redirect_uri" in self._fields,
        )

    async def exchange_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: AuthorizationCode
    ) -> OAuthToken:
        request = pb.ExchangeCodeRequest(
            client=self._credential,
            code=authorization_code.code,
            code_verifier=self._fields["code_verifier"],
            redirect_uri=str(authorization_code.redirect_uri) if "redirect_uri" in self._fields else "",
            resource=self._fields.get("resource", ""),
        )
        return _tokens((await ask(self._backend, request, pb.ExchangeCodeResponse)).tokens)

    async def load_refresh_token(self, client: OAuthClientInformationFull, refresh_token: str) -> RefreshToken:
        scopes = self._fields.get("scope", "").split()
        return RefreshToken(token=refresh_token, client_id=client.client_id, scopes=scopes)

    async def exchange_refresh_token(
        self, client: OAuthClientInformationFull, refresh_token: RefreshToken, scopes: list[str]
    ) -> OAuthToken:
        request = pb.RefreshTokensRequest(
            client=self._credential, refresh_token=refresh_token.token, resource=self._fields.get("resource", "")
        )
        return _tokens((await ask(self._backend, request, pb.RefreshTokensResponse)).tokens)

    async def load_access_token(self, token: str) -> AccessToken | None:
        """Only revocation asks."""
        return AccessToken(token=token, client_id=self._client.client_id, scopes=[]) if self._client else None

    async def revoke_token(self, token: AccessToken | RefreshToken) -> None:
        request = pb.RevokeTokenRequest(client=self._credential, token=token.token)
        await ask(self._backend, request, pb.RevokeTokenResponse)

    async def exchange_identity_assertion(
        self, client: OAuthClientInformationFull, params: IdentityAssertionParams
    ) -> OAuthToken:
        raise TokenError("unsupported_grant_type")


def _tokens(tokens: pb.Tokens) -> OAuthToken:
    return OAuthToken(
        access_token=tokens.access_token, expires_in=tokens.lifetime.seconds, refresh_token=tokens.refresh_token
    )


class ClaimedClient(ClientAuthenticator):
    """Who a request says that it is from. The service checks that, together with the code or token."""

    def __init__(self, request: Request, fields: Mapping[str, str]) -> None:
        client_id, secret = fields.get("client_id", ""), fields.get("client_secret", "")
        scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "basic":
            try:
                client_id, secret = map(unquote, b64decode(encoded, validate=True).decode().split(":", 1))
            except ValueError:
                raise AuthenticationError("the Authorization header is malformed") from None
        if not client_id:
            raise AuthenticationError("the client_id is missing")
        self.client = Client(client_id=client_id, client_secret=secret)

    async def authenticate_request(self, request: Request) -> Client:
        return self.client
