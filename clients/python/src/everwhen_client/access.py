"""Keys, and who is calling."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from everwhen_client import plans, wire
from everwhen_client.plans import Plan, call
from everwhen_client.v1 import access_pb2 as pb
from everwhen_client.values import FrozenList, StrEnum


class AccessRole(StrEnum):
    READER = "reader"
    WRITER = "writer"
    REVIEWER = "reviewer"
    ADMIN = "admin"


@dataclass(frozen=True)
class Caller:
    """What a credential allows. `spaces` are patterns, and empty for all."""

    tenant: str
    actor: str
    role: AccessRole
    spaces: Sequence[str]


@dataclass(frozen=True)
class Key:
    """`secret`, which is the credential, is there only in what `create_key` returns.

    `made_by` is the id of the key that made it. `also_revoked` is filled only in what `revoke_key` returns.
    """

    id: str
    tenant: str
    name: str
    role: AccessRole
    spaces: Sequence[str]
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None
    secret: str | None = field(default=None, repr=False)
    made_by: str | None = None
    also_revoked: Sequence[str] = ()


def caller() -> Plan[Caller]:
    """What this client's credential allows."""
    return wire.read(Caller, (yield from call(pb.GetCallerRequest(), pb.GetCallerResponse)))


def create_key(
    role: AccessRole | str,
    *,
    name: str | None = None,
    spaces: Iterable[str] | None = None,
    expires_at: datetime | None = None,
    tenant: str | None = None,
) -> Plan[Key]:
    """In `spaces`, * stands for any characters. Only the server's owner may name another `tenant`."""
    given = {"role": role, "name": name, "spaces": spaces, "expires_at": expires_at, "tenant": tenant}
    request = plans.write(pb.CreateKeyRequest, None, **given)
    made = yield from call(request, pb.CreateKeyResponse)
    return wire.read(Key, made.key, secret=made.secret)


def keys(tenant: str | None = None) -> Plan[list[Key]]:
    """The keys, oldest first, with the expired and revoked ones."""
    request = wire.build(pb.ListKeysRequest, tenant=tenant)
    return plans.pages(request, pb.ListKeysResponse, lambda page: wire.read_all(Key, page.keys))


def revoke_key(key_id: str, *, keep_made: bool = False) -> Plan[Key]:
    """No server accepts the key once this returns, nor, unless `keep_made`, the keys that stem from it.

    This client's own key and the keys that it made are revoked only by their own ids.
    """
    done = yield from call(wire.build(pb.RevokeKeyRequest, id=key_id, keep_made=keep_made), pb.RevokeKeyResponse)
    return wire.read(Key, done.key, also_revoked=FrozenList(done.also_revoked))
