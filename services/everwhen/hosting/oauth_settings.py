"""The settings for signing in, which `Settings` takes in. `docs/reference/oauth.md` describes each."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, field_validator
from pydantic_settings import BaseSettings, NoDecode

from everwhen.hosting.auth import oauth
from everwhen.memory.space_names import is_space_name
from everwhen_client.errors import SetupError


def _split(given: object) -> object:
    return given.replace(",", " ").split() if isinstance(given, str) else given


Words = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]
"""A list, or words with commas or blanks between."""


class OAuthSettings(BaseSettings):
    public_url: str | None = None
    oidc_issuer: str | None = None
    oidc_audience: str | None = None
    oidc_scopes: Words = ()
    oidc_tenant: str | None = None
    oidc_tenant_claim: str | None = None
    oidc_role_claim: str = "everwhen_role"
    oidc_roles: dict[str, Literal["reader", "writer", "reviewer", "admin"]] = Field(default_factory=dict)
    oidc_default_role: Literal["reader", "writer"] | None = None
    oidc_space_claim: str | None = None

    @field_validator("public_url")
    @classmethod
    def _an_origin(cls, url: str | None) -> str | None:
        return oauth.origin(url) if url else None

    @field_validator("oidc_issuer")
    @classmethod
    def _an_issuer(cls, url: str | None) -> str | None:
        if url and (not oauth.is_safe(url) or "?" in url):
            raise ValueError("must be an HTTPS URL with no query; http:// is for loopback alone")
        return url

    @field_validator("oidc_tenant")
    @classmethod
    def _a_tenant(cls, name: str | None) -> str | None:
        if name and not is_space_name(name):
            raise ValueError("must have 1 to 128 ASCII letters, digits or ._:@+- and begin with a letter or digit")
        return name

    @field_validator("oidc_scopes")
    @classmethod
    def _scopes(cls, scopes: tuple[str, ...]) -> tuple[str, ...]:
        if not all(re.fullmatch(r"[!#-\[\]-~]+", scope) for scope in scopes):
            raise ValueError("each must be printable ASCII, with no blank, quote or backslash")
        return scopes

    def _check_provider(self) -> None:
        if not self.oidc_issuer:
            if stray := [name for name in self.model_fields_set if name.startswith("oidc_") and getattr(self, name)]:
                raise SetupError(f"{min(stray)} is set, so oidc_issuer must be too")
        elif not (self.oidc_audience or self.public_url):
            raise SetupError("oidc_issuer needs oidc_audience or public_url, to tell which tokens are for this server")
        elif bool(self.oidc_tenant) == bool(self.oidc_tenant_claim):
            raise SetupError("oidc_issuer needs exactly one of oidc_tenant and oidc_tenant_claim")
