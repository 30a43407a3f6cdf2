"""What each request id was answered, so that a retry is answered alike and changes nothing."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, insert, select, update

from everwhen.store.tables import replies
from everwhen_client.errors import Reason, invalid


@dataclass(frozen=True, slots=True)
class Request:
    """A write's request id, which may be empty, its message's name, and a digest of its content."""

    id: str
    call: str
    digest: bytes | None


_INSERT = insert(replies)
_FIND = select(replies.c.call, replies.c.request_digest, replies.c.reply).where(
    replies.c.space_id == bindparam("space"), replies.c.request_id.in_([bindparam("id"), bindparam("hidden")])
)


# Longer than any request id, so that none can pass for a hidden one.
_HIDDEN = "#" * 97


def _hidden(request_id: str) -> str:
    return _HIDDEN + hashlib.sha256(request_id.encode()).hexdigest()[:32]


def find(connection: Connection, space_id: int, request: Request) -> Any:
    """The stored reply, or None for a new request."""
    wanted = {"space": space_id, "id": request.id, "hidden": _hidden(request.id)}
    row = connection.execute(_FIND, wanted).first() if request.id else None
    if row is None:
        return None
    if row.call != request.call or row.request_digest not in (None, request.digest):
        raise invalid("request_id", "was already used for a different request", Reason.REQUEST_ID_REUSED)
    return row.reply


def extend(connection: Connection, space_id: int, request: Request, reply: object) -> None:
    """For a request that takes several transactions."""
    own = replies.c.space_id == space_id, replies.c.request_id.in_([request.id, _hidden(request.id)])
    connection.execute(update(replies).where(*own).values(reply=reply))


def add(connection: Connection, space_id: int, request: Request, reply: object) -> None:
    """A request whose content must leave no trace has no digest, and its id may say as much as its content."""
    if request.id:
        kept = request.id if request.digest else _hidden(request.id)
        row = {"request_id": kept, "call": request.call, "request_digest": request.digest, "reply": reply}
        connection.execute(_INSERT, row | {"space_id": space_id})


def request_ids(connection: Connection, space_id: int) -> list[str]:
    """Those that can still be read."""
    found = connection.execute(select(replies.c.request_id).where(replies.c.space_id == space_id)).scalars()
    return [request_id for request_id in found if not request_id.startswith(_HIDDEN)]


def hide(connection: Connection, space_id: int, ids: Collection[str]) -> None:
    """Keep only a digest of each request id, by which its retry is still known."""
    these = update(replies).where(replies.c.space_id == space_id, replies.c.request_id == bindparam("id"))
    if ids:
        connection.execute(these, [{"id": each, "request_id": _hidden(each)} for each in ids])
