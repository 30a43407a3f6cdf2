"""From a token of the operator's OIDC provider to its caller."""

import re
from collections.abc import Mapping
from typing import Any

import jwt

from everwhen.hosting.auth import oauth
from everwhen.hosting.auth.authentication import refused
from everwhen.hosting.auth.caller import Caller, Role, is_own_actor
from everwhen.hosting.auth.oidc_keys import ALGORITHMS, ProviderKeys
from everwhen.hosting.settings import Settings
from everwhen.memory.space_names import is_space_name
from everwhen_client.errors import PermissionDeniedError, Reason

_LEEWAY_SECONDS = 30
_JWT = re.compile(r"eyJ[\w-]*\.[\w-]+\.[\w-]*", re.ASCII)
# With a blank, a subject could read as "… on behalf of …".
_SUBJECT = re.compile(r"[!-~]{1,255}")
_ROLES = ("reader", "writer", "reviewer", "admin")


class OidcTokens:
    def __init__(self, settings: Settings, issuer: str) -> None:
        self._settings = settings
        self._issuer = issuer
        self._keys = ProviderKeys(issuer)
        self._roles: Mapping[str, str] = settings.oidc_roles or {role: role for role in _ROLES}

    async def verify(self, token: str) -> Caller | None:
        if not _JWT.fullmatch(token):
            return None
        claims = await self._claims(token)
        audiences = self._audiences(claims)
        if not _SUBJECT.fullmatch(subject := claims["sub"]) or is_own_actor(subject):
            raise refused("has a subject that cannot be the journal's actor")
        return Caller(self._tenant(claims), subject, self._role(claims), self._spaces(claims, audiences))

    async def _claims(self, token: str) -> dict[str, Any]:
        try:
            header = jwt.get_unverified_header(token)
            if (algorithm := header.get("alg")) not in ALGORITHMS:
                raise refused("is not signed with an asymmetric algorithm")
            if not (key := await self._keys.find(header.get("kid"), algorithm)):
                raise refused("is signed with a key that the identity provider does not list")
            return jwt.decode(
                token,
                key,
                [algorithm],
                {"require": ["exp", "iss", "aud", "sub"], "verify_aud": False, "enforce_minimum_key_length": True},
                issuer=[self._issuer],
                leeway=_LEEWAY_SECONDS,
            )
        except jwt.ExpiredSignatureError:
            raise refused("has expired") from None
        except jwt.InvalidIssuerError:
            raise refused("is from another issuer") from None
        except jwt.MissingRequiredClaimError as error:
            raise refused(f"lacks the claim {error.claim}") from None
        except jwt.PyJWTError as error:
            # Its message may quote the token.
            raise refused(f"is not a valid token ({type(error).__name__})") from None

    def _audiences(self, claims: dict[str, Any]) -> set[str]:
        """The spaces that the token was issued for, where an empty name stands for all."""
        named = _texts(claims, "aud")
        if self._settings.oidc_audience:
            found = {""} if self._settings.oidc_audience in named else set()
        else:
            spaces = (oauth.space_of(self._settings.public_url or "", audience) for audience in named)
            found = {space for space in spaces if space is not None}
        if not found:
            raise refused("is for another audience")
        return found

    def _tenant(self, claims: dict[str, Any]) -> str:
        if self._settings.oidc_tenant:
            return self._settings.oidc_tenant
        tenants = _texts(claims, name := self._settings.oidc_tenant_claim or "")
        if len(tenants) != 1 or not is_space_name(tenants[0]):
            raise _lacking(f"one tenant in the claim {name}")
        return tenants[0]

    def _role(self, claims: dict[str, Any]) -> Role:
        values = _texts(claims, name := self._settings.oidc_role_claim)
        if name in ("scope", "scp"):
            values = " ".join(values).split()
        roles = [self._roles[value] for value in values if value in self._roles]
        if not roles and self._settings.oidc_default_role:
            roles = [self._settings.oidc_default_role]
        if not roles:
            raise _lacking(f"a role in the claim {name}")
        return max(Role[role.upper()] for role in roles)

    def _spaces(self, claims: dict[str, Any], audiences: set[str]) -> tuple[str, ...]:
        """Names and never patterns, since a user may have a say in a claim such as their address."""
        if not (name := self._settings.oidc_space_claim):
            return () if "" in audiences else tuple(sorted(audiences))
        spaces = _texts(claims, name)
        if not spaces or not all(map(is_space_name, spaces)):
            raise _lacking(f"names of spaces in the claim {name}")
        if not (reached := set(spaces) if "" in audiences else audiences.intersection(spaces)):
            raise _lacking(f"the space of its audience in the claim {name}")
        return tuple(sorted(reached))


def _lacking(what: str) -> PermissionDeniedError:
    """Not UNAUTHENTICATED, upon which a client would sign in again, to the same end."""
    return PermissionDeniedError(f"the token must have {what}", Reason.CLAIM_MISSING)


def _texts(claims: dict[str, Any], name: str) -> list[str]:
    """A claim's text, or list of texts. Dots lead into objects, unless a claim has that very name."""
    value: object = claims
    for step in [name] if name in claims else name.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    values: list[Any] = value if isinstance(value, list) else [value]
    return values if all(isinstance(each, str) for each in values) else []
