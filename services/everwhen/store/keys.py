"""Keys, and the secrets that servers share. A key is never deleted, so a server that had one stays closed."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, Text, bindparam, cast, insert, select, tuple_, update

from everwhen.memory.instants import Instant
from everwhen.store.rows import columns_of
from everwhen.store.spaces import SpaceName
from everwhen.store.tables import keys, server_secrets

LOCK = SpaceName("", "keys")


@dataclass(frozen=True, slots=True)
class Key:
    id: str
    tenant: str
    name: str
    role: str
    spaces: Sequence[str]
    digest: bytes
    request_id: str
    created_at: Instant
    expires_at: Instant | None
    revoked_at: Instant | None
    made_by: str | None


_ALL = select(*columns_of(keys, Key))
_BY_ID = _ALL.where(keys.c.id == bindparam("id"))
_ANY = select(keys.c.id).limit(1)


def exist(connection: Connection) -> bool:
    return connection.execute(_ANY).first() is not None


def find(connection: Connection, key_id: str) -> Key | None:
    row = connection.execute(_BY_ID, {"id": key_id}).first()
    return Key(*row) if row else None


def by_request(connection: Connection, tenant: str, request_id: str) -> Key | None:
    row = connection.execute(_ALL.where(keys.c.tenant == tenant, keys.c.request_id == request_id)).first()
    return Key(*row) if row and request_id else None


def descendants(connection: Connection, key: Key, sparing: str | None) -> list[Key]:
    """The keys that it made, and theirs. The key with the id `sparing` is left out, with all that stem from it."""
    made: dict[str | None, list[Key]] = defaultdict(list)
    for row in connection.execute(_ALL.where(keys.c.tenant == key.tenant, keys.c.made_by.is_not(None))):
        if sparing not in (row.id, row.made_by):
            made[row.made_by].append(Key(*row))
    found = [key]
    for maker in found:
        found += made[maker.id]
    return found[1:]


def add(connection: Connection, key: Key) -> None:
    connection.execute(insert(keys), asdict(key))


def change(connection: Connection, key_id: str, **values: object) -> None:
    connection.execute(update(keys).where(keys.c.id == key_id).values(values))


def page(connection: Connection, tenant: str | None, after: tuple[Instant, str], limit: int) -> list[Key]:
    order = keys.c.created_at, keys.c.id
    query = _ALL.where(tuple_(*order) > after, *([keys.c.tenant == tenant] if tenant else []))
    return [Key(*row) for row in connection.execute(query.order_by(*order).limit(limit))]


def naming(connection: Connection, name: SpaceName) -> list[Key]:
    """Those that have the space's very name among their patterns."""
    query = _ALL.where(keys.c.tenant == name.tenant, cast(keys.c.spaces, Text).contains(name.name, autoescape=True))
    return [key for row in connection.execute(query.order_by(keys.c.id)) if name.name in (key := Key(*row)).spaces]


def shared_secret(connection: Connection, name: str) -> bytes:
    """Within a write under `LOCK`. The first server to ask makes it."""
    query = select(server_secrets.c.value).where(server_secrets.c.name == name)
    value: bytes | None = connection.execute(query).scalar()
    if value is None:
        connection.execute(insert(server_secrets), {"name": name, "value": (value := secrets.token_bytes(32))})
    return value
