"""What keys' holders have allowed OAuth clients. A grant's code and tokens are signed, and not stored."""

from dataclasses import asdict, dataclass

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from everwhen.memory.instants import Instant
from everwhen.store import keys, tables
from everwhen.store.keys import Key
from everwhen.store.rows import columns_of
from everwhen.store.spaces import SpaceName
from everwhen.store.tables import grants

LOCK = SpaceName("", "grants")

_PER_KEY = 100


@dataclass(frozen=True, slots=True)
class Grant:
    id: str
    key_id: str
    key_digest: bytes
    client_digest: bytes
    role: str
    resource: str
    redirect_uri: str
    code_challenge: str
    generation: int
    renewed_at: Instant
    expires_at: Instant


_BY_ID = select(*columns_of(grants, Grant)).where(grants.c.id == bindparam("id"))


def find(connection: Connection, grant_id: str) -> tuple[Grant, Key] | None:
    """None also if its key has been given a new secret."""
    if (row := connection.execute(_BY_ID, {"id": grant_id}).first()) is None:
        return None
    grant = Grant(*row)
    key = keys.find(connection, grant.key_id)
    return (grant, key) if key and key.digest == grant.key_digest else None


def add(connection: Connection, grant: Grant) -> None:
    """Drops the expired grants, and the key's longest unused ones above a cap."""
    connection.execute(delete(grants).where(grants.c.expires_at <= grant.renewed_at))
    of_key = select(grants.c.id).where(grants.c.key_id == grant.key_id).order_by(grants.c.renewed_at.desc())
    connection.execute(delete(grants).where(grants.c.id.in_(of_key.offset(_PER_KEY - 1))))
    connection.execute(insert(grants), asdict(grant))


def renew(connection: Connection, grant: Grant, now: Instant, expires_at: Instant) -> None:
    values = {"generation": grant.generation + 1, "renewed_at": now, "expires_at": expires_at}
    connection.execute(update(grants).where(grants.c.id == grant.id).values(values))


def remove(connection: Connection, grant_id: str) -> None:
    connection.execute(delete(grants).where(grants.c.id == grant_id))


def remove_for_space(connection: Connection, name: SpaceName) -> None:
    """Those that were given for this space alone."""
    path = f"/mcp/{name.name}"
    own_keys = select(tables.keys.c.id).where(tables.keys.c.tenant == name.tenant)
    ending = func.substr(grants.c.resource, func.length(grants.c.resource) - len(path) + 1)
    connection.execute(delete(grants).where(grants.c.key_id.in_(own_keys), ending == path))
