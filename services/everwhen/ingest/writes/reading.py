"""Reads claims' texts before a write takes its space's lock, and again if the write meets what was not read.

The transaction loads the cited episodes and the neighbours anew, and only looks up what was read of them. A result is
kept under the texts, speakers and days that it came from, so one that a later revision has outdated is not found.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakValueDictionary

from sqlalchemy import Connection

from everwhen.memory.claims import Claim, Draft, new_claim
from everwhen.memory.episodes import Episode
from everwhen.memory.instants import Instant
from everwhen.memory.journal import next_stamp
from everwhen.memory.names import family_of
from everwhen.memory.relations import Said
from everwhen.store import episodes, neighbours, spaces
from everwhen.store.database import Database
from everwhen.store.spaces import Space, SpaceName
from everwhen.text.words import index_words
from everwhen.understanding.drafts import as_told
from everwhen.understanding.readings import ReadBefore, Readings
from everwhen.understanding.referents import comparable
from everwhen_client.errors import InvalidArgumentError, Reason, ResourceExhaustedError

P = ParamSpec("P")
T = TypeVar("T")

_ATTEMPTS = 30
_RETRY_SECONDS = 1.0

# A process's writers of claims take turns in a space, or each would outdate what the others have just read again.
_TURNS: WeakValueDictionary[tuple[Database, SpaceName], asyncio.Lock] = WeakValueDictionary()


async def write_drafts(
    database: Database,
    space: Space,
    drafts: Sequence[Draft],
    change: Callable[Concatenate[Connection, ReadBefore, P], T],
    *args: P.args,
    **kwargs: P.kwargs,
) -> T:
    """`Database.write_to` for a change that records these drafts. It gives the readings to its `Transaction`."""
    readings = await read_drafts(database, space.full_name, drafts)
    return await until_read(
        database, space.full_name, readings, lambda: database.write_to(space, change, readings, *args, **kwargs)
    )


async def until_read(database: Database, name: SpaceName, readings: ReadBefore, write: Callable[[], Awaitable[T]]) -> T:
    """Repeats a write that lacked a reading. It has been rolled back, and any error of its own may be due to that."""
    async with _TURNS.setdefault((database, name), asyncio.Lock()):
        for _ in range(_ATTEMPTS):
            try:
                return await write()
            except Exception:
                if not readings.missing:
                    raise
            await asyncio.to_thread(readings.read_missing)
    message = "other servers keep recording similar facts in this space; try again"
    raise ResourceExhaustedError(message, Reason.OVERLOADED, {"limit": str(_ATTEMPTS)}, _RETRY_SECONDS)


async def read_drafts(
    database: Database, name: SpaceName, drafts: Sequence[Draft], *, compared: bool = True
) -> ReadBefore:
    """What recording the drafts in this order is likely to need. If `compared`, that includes their neighbours."""
    if not drafts:
        return ReadBefore()
    readings, now = Readings(), database.clock()
    sentences = [draft for draft in drafts if draft.is_sentence]
    space, sources = await database.read(_cited, name, sentences) if sentences else (None, {})
    stamp = next_stamp(space.clock, now) if space else now
    stated = await asyncio.to_thread(list, _claims(drafts, sources, stamp, readings, compared=compared))
    if stated:
        pairs = await database.read(_with_neighbours, space.id if space else 0, stated)
        if pairs:
            await asyncio.to_thread(_compare, pairs, readings)
    return ReadBefore(readings)


async def read_pairs(database: Database, name: SpaceName, heads: Sequence[tuple[int, int]]) -> ReadBefore:
    """What weighing these pairs of facts needs."""
    readings = Readings()
    if heads:
        await asyncio.to_thread(_compare, await database.read(_stored_pairs, name, heads), readings)
    return ReadBefore(readings)


def _cited(connection: Connection, name: SpaceName, drafts: Sequence[Draft]) -> tuple[Space | None, dict[str, Episode]]:
    if (space := spaces.find(connection, name)) is None:
        return None, {}
    found = episodes.by_ids(connection, space.id, {source for draft in drafts for source in draft.sources})
    return space, {key: versions[-1] for key, versions in found.items()}


def _claims(
    drafts: Sequence[Draft], sources: Mapping[str, Episode], stamp: Instant, readings: Readings, *, compared: bool
) -> Iterator[Claim]:
    """Reads every draft, and gives the claims of those that are to be compared, numbered in their order from -n."""
    for number, draft in enumerate(drafts):
        cited = [sources[source] for source in draft.sources if source in sources]
        read = as_told(draft, cited[0] if cited else None, stamp, readings)
        if compared and draft.is_sentence:
            # It is for the transaction to refuse a draft, with the field's path and unless the request is a repeat.
            with suppress(InvalidArgumentError):
                yield new_claim(read, [e.revision for e in cited], number - len(drafts), stamp + number, "", family_of)


def _with_neighbours(connection: Connection, space_id: int, stated: Sequence[Claim]) -> list[tuple[Said, Said]]:
    """Each claim with those that are near it in the space, and among the ones before it."""
    by_number, with_word = {claim.revision: claim for claim in stated}, defaultdict[str, list[int]](list)
    pairs: list[tuple[Claim, Claim]] = []
    for claim in stated:
        words = index_words(claim.text)
        earlier = neighbours.ranked(with_word[word] for word in words)[: neighbours.NEIGHBOURS]
        stored = neighbours.near(connection, space_id, claim) if space_id else []
        pairs += [(claim, by_number[number]) for number in earlier]
        pairs += [(claim, other.head) for other in stored if other.fact.valid_to is None]
        for word in words:
            with_word[word].append(claim.revision)
    return _said(connection, space_id, pairs)


def _stored_pairs(connection: Connection, name: SpaceName, heads: Sequence[tuple[int, int]]) -> list[tuple[Said, Said]]:
    if (space := spaces.find(connection, name)) is None:
        return []
    found = {w.fact.head: w.head for w in neighbours.worded(connection, space.id, [h for pair in heads for h in pair])}
    return _said(connection, space.id, [(found[a], found[b]) for a, b in heads if a in found and b in found])


def _said(connection: Connection, space_id: int, pairs: Sequence[tuple[Claim, Claim]]) -> list[tuple[Said, Said]]:
    said = neighbours.said(connection, space_id, [claim for pair in pairs for claim in pair])
    return list(zip(said[::2], said[1::2], strict=True))


def _compare(pairs: Sequence[tuple[Said, Said]], readings: Readings) -> None:
    for own, other in pairs:
        if comparable(own, other, readings):
            older, newer = sorted((other.claim, own.claim), key=lambda claim: claim.valid_from)
            readings.relation(older.text, newer.text)
