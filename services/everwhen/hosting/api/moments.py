"""The two moments of a read. Fixing `known_at` is what keeps the past from changing."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from everwhen.hosting.api import fields
from everwhen.memory import instants
from everwhen.memory.instants import SECOND, Instant
from everwhen.store import journal, spaces
from everwhen.store.database import Database
from everwhen.store.spaces import Space, SpaceName
from everwhen_client.errors import Reason, invalid
from everwhen_client.v1 import core_pb2

# A caller's "now" from a clock that runs this much ahead is waited for, and not refused.
_SKEW = SECOND // 4


@dataclass(frozen=True, slots=True)
class Moments:
    """`spaces` are those of the named ones that exist. `travels` says whether the caller chose either moment."""

    spaces: list[Space]
    valid_at: Instant
    known_at: Instant
    travels: bool
    notices: list[core_pb2.Notice]


async def read_moments(database: Database, names: Sequence[SpaceName], request: Any) -> Moments:
    """From a request with `valid_at`, `known_at` and `revision`."""
    valid_at, known_at = fields.instant(request, "valid_at"), fields.instant(request, "known_at")
    if fields.not_negative(request.revision, "revision"):
        if known_at is not None or len(names) > 1:
            raise invalid("revision", "cannot go with known_at, or with several spaces")
        known_at = await _stamp_of(database, names[0], request.revision)
    return await fix_moments(database, names, known_at, valid_at)


async def fix_moments(
    database: Database,
    names: Sequence[SpaceName],
    known_at: Instant | None,
    valid_at: Instant | None = None,
    field: str = "known_at",
) -> Moments:
    found = await database.read_by_key(spaces.find_all, names)
    latest = max((space.clock for space in found), default=0)
    now = max(database.clock(), latest)
    if known_at is None:
        return Moments(found, now if valid_at is None else valid_at, latest, valid_at is not None, [])
    if known_at > now + _SKEW:
        raise invalid(field, "lies in the future", Reason.KNOWN_AT_IN_FUTURE)
    if known_at > now:
        await asyncio.sleep((known_at - now) / SECOND)
    # Taking a space's lock waits for the write under way, which may be stamped before `known_at`.
    sealed: dict[SpaceName, Space | None] = {space.full_name: space for space in found if space.clock >= known_at}
    for name in names:
        if name not in sealed:
            sealed[name] = await database.write(name, spaces.seal, name, known_at)
    found = [space for name in names if (space := sealed[name])]
    notices = [_records_begin(space) for space in found if known_at < space.created_at]
    return Moments(found, known_at if valid_at is None else valid_at, known_at, True, notices)


async def _stamp_of(database: Database, name: SpaceName, revision: int) -> Instant:
    space = await database.read(spaces.find, name)
    if space is None or revision > space.revision:
        raise invalid("revision", f"lies ahead of the space, which is at revision {space.revision if space else 0}")
    [entry] = await database.read(journal.after, space.id, revision - 1, 1)
    return entry.recorded_at


def _records_begin(space: Space) -> core_pb2.Notice:
    begin = instants.to_datetime(space.created_at).isoformat()
    message = f"Nothing was known then: the records of {space.name} begin at {begin}."
    return core_pb2.Notice(missing="records", message=message)
