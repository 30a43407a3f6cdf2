"""The RPCs of `AccessService`."""

import asyncio
import re
import secrets
from dataclasses import replace

from sqlalchemy import Connection

from everwhen.hosting.api import fields, messages
from everwhen.hosting.api.paging import Page
from everwhen.hosting.auth.authentication import TRUSTED_SECONDS, caller_of, digest_of
from everwhen.hosting.auth.caller import Caller, Role, is_own_actor
from everwhen.hosting.rpc.handlers import Service
from everwhen.store import keys
from everwhen.store.database import Database
from everwhen.store.keys import Key
from everwhen_client.errors import NotFoundError, Reason, invalid
from everwhen_client.v1 import access_pb2 as pb

_ROLES = {role.value: role.name.lower() for role in Role if Role.READER <= role <= Role.ADMIN}
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._:@+-]{0,63}")
_PATTERN = re.compile(r"(?!(.*\*){4})[A-Za-z0-9._:@+*-]{1,128}")
_PATTERNS = 100


class AccessService(Service):
    descriptor = pb.DESCRIPTOR.services_by_name["AccessService"]

    def __init__(self, database: Database) -> None:
        self._database = database

    async def get_caller(self, request: pb.GetCallerRequest, caller: Caller) -> pb.GetCallerResponse:
        role = pb.AccessRole.ValueType(min(caller.role, Role.ADMIN))
        return pb.GetCallerResponse(tenant=caller.tenant, actor=caller.actor, role=role, spaces=caller.spaces)

    async def create_key(self, request: pb.CreateKeyRequest, caller: Caller) -> pb.CreateKeyResponse:
        asked = self._read_key(request, _tenant(request.tenant, caller) or caller.tenant)

        def write(connection: Connection) -> tuple[Key, str]:
            maker = keys.find(connection, caller.key_id) if caller.key_id else None
            draft = _made_by(maker, asked) if maker else asked
            earlier = keys.by_request(connection, draft.tenant, draft.request_id)
            secret = f"{(earlier or draft).id}_{secrets.token_hex(32)}"
            if earlier is None:
                keys.add(connection, replace(draft, digest=digest_of(secret)))
            elif _is_repeated(earlier, draft):
                keys.change(connection, earlier.id, digest=digest_of(secret))
            else:
                raise invalid("request_id", "was already used for a different request", Reason.REQUEST_ID_REUSED)
            return earlier or draft, secret

        key, secret = await self._database.write(keys.LOCK, write)
        await asyncio.sleep(TRUSTED_SECONDS)
        return pb.CreateKeyResponse(key=_message(key), secret=secret)

    def _read_key(self, request: pb.CreateKeyRequest, tenant: str) -> Key:
        now, key_id = self._database.clock(), f"ew_{secrets.token_hex(6)}"
        expires_at = fields.instant(request, "expires_at")
        if request.name and not _NAME.fullmatch(request.name):
            raise invalid("name", "must have 1 to 64 ASCII letters, digits or ._:@+- and begin with a letter or digit")
        if is_own_actor(request.name):
            raise invalid("name", "is one that the server's own changes are recorded under")
        fields.at_most(request.spaces, "spaces", _PATTERNS)
        if not all(map(_PATTERN.fullmatch, request.spaces)):
            raise invalid("spaces", "must be names of spaces, in which up to three * stand for any characters")
        if expires_at is not None and expires_at <= now:
            raise invalid("expires_at", "must lie in the future")
        if not request.role:
            raise invalid("role", "is required")
        role, request_id = fields.choice(request.role, "role", _ROLES), fields.request(request, request.request_id).id
        name, spaces = request.name or key_id, [*request.spaces]
        return Key(key_id, tenant, name, role, spaces, b"", request_id, now, expires_at, revoked_at=None, made_by=None)

    async def list_keys(self, request: pb.ListKeysRequest, caller: Caller) -> pb.ListKeysResponse:
        tenant, page = _tenant(request.tenant, caller), Page(request, (0, ""))
        found = await self._database.read(keys.page, tenant, page.cursor, page.size + 1)
        token = page.token((found[-2].created_at, found[-2].id) if len(found) > page.size else None)
        return pb.ListKeysResponse(keys=map(_message, found[: page.size]), next_page_token=token)

    async def revoke_key(self, request: pb.RevokeKeyRequest, caller: Caller) -> pb.RevokeKeyResponse:
        # A whole key is taken too, and is never repeated in an error.
        tenant, key_id = _tenant("", caller), "_".join(fields.item_id(request.id).split("_")[:2])

        def write(connection: Connection) -> tuple[Key, list[str]]:
            if (key := keys.find(connection, key_id)) is None or tenant not in (None, key.tenant):
                raise NotFoundError(f"there is no key with the id {key_id!r}", Reason.ITEM_NOT_FOUND, {"id": key_id})
            now = self._database.clock()
            made = [] if request.keep_made else keys.descendants(connection, key, sparing=caller.key_id)
            for each in (key, *made):
                keys.change(connection, each.id, revoked_at=each.revoked_at or now)
            key = replace(key, revoked_at=key.revoked_at or now)
            return key, [each.id for each in made if (each.revoked_at or now) in (now, key.revoked_at)]

        key, also_revoked = await self._database.write(keys.LOCK, write)
        await asyncio.sleep(TRUSTED_SECONDS)
        return pb.RevokeKeyResponse(key=_message(key), also_revoked=also_revoked)


def _made_by(maker: Key, draft: Key) -> Key:
    """A key ends no later than its maker. That may have been revoked since the call was admitted."""
    caller_of(maker, draft.created_at)
    if maker.expires_at and draft.expires_at and draft.expires_at > maker.expires_at:
        raise invalid("expires_at", "must not lie after the end of the key that makes this one")
    return replace(draft, made_by=maker.id, expires_at=draft.expires_at or maker.expires_at)


def _is_repeated(earlier: Key, draft: Key) -> bool:
    """A key that is given no name has its id as one."""
    first, second = (
        (key.name != key.id and key.name, key.role, key.spaces, key.expires_at) for key in (earlier, draft)
    )
    return first == second and earlier.revoked_at is None


def _tenant(named: str, caller: Caller) -> str | None:
    """None for all. An admin of some spaces could otherwise make a key to the others."""
    caller.require_all_spaces("managing keys")
    if named and named != caller.tenant:
        caller.require(Role.OPERATOR, "managing another tenant's keys")
    if named:
        return fields.space_name(named, "tenant")
    return None if caller.role == Role.OPERATOR else caller.tenant


def _message(key: Key) -> pb.Key:
    return messages.of(pb.Key, key, role=Role[key.role.upper()])
