"""Keeps the indexes in which new statements find earlier ones. They are caches of the database, and have no files."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from sqlalchemy import Connection

from everwhen.hosting.background import Signal, Tasks, wait
from everwhen.hosting.embedding import Embedding
from everwhen.memory.claims import Claim, Stance
from everwhen.memory.follow_ups import is_statement
from everwhen.models import Embedder, ModelUnavailableError
from everwhen.store import claims, episodes, lookup, spaces, vectors
from everwhen.store.database import Database
from everwhen.store.spaces import Space
from everwhen.store.vectors import Vector
from everwhen.understanding.nearby import Part, StatementIndex
from everwhen.understanding.reader import Statement

log = logging.getLogger(__name__)

_REVISIONS = 2000
_CHARACTERS = 4_000_000
_VECTORS = 4000
_SWEEP_SECONDS = 10.0
_MOST_SPACES = 500
_STATEMENTS_EMBEDDED = 16


@dataclass
class _Entry:
    erased_revision: int
    index: StatementIndex = field(default_factory=StatementIndex)
    revision: int = 0
    vector_cursor: int = 0
    memory_bytes: int = 0
    loading: "asyncio.Task[None] | None" = None


class StatementIndexes:
    def __init__(
        self, database: Database, embedding: Embedding, most_bytes: int, erased: Signal, *, for_llm: bool
    ) -> None:
        self._for_llm = for_llm
        self._database, self._embedding, self._most_bytes, self._erased = database, embedding, most_bytes, erased
        self._entries: OrderedDict[tuple[int, str], _Entry] = OrderedDict()
        self._tasks = Tasks()

    def start(self, tasks: Tasks) -> None:
        self._tasks = tasks
        tasks.repeat("dropping indexes that hold erased text", self._sweep)

    async def _sweep(self) -> None:
        await wait(self._erased.next(), _SWEEP_SECONDS)
        if held := dict(self._entries):
            found = await self._database.read(spaces.by_ids, [space_id for space_id, _ in held])
            erasures = {(space.id, space.uid): space.erased_revision for space in found}
            for key in (key for key, entry in held.items() if erasures.get(key) != entry.erased_revision):
                self._entries.pop(key, None)

    async def current(self, space: Space, patience: float | None) -> StatementIndex | None:
        """None if it takes longer than that to load. The loading then goes on."""
        key = space.id, space.uid
        if (entry := self._entries.get(key)) is None or entry.erased_revision < space.erased_revision:
            entry = self._entries[key] = _Entry(space.erased_revision)
        self._entries.move_to_end(key)
        while entry.loading or entry.revision < space.revision or entry.vector_cursor < space.vector_cursor:
            loading = entry.loading = entry.loading or self._tasks.spawn(self._catch_up(entry, space))
            if not (await asyncio.wait([loading], timeout=patience))[0]:
                return None
            entry.loading = None if entry.loading is loading else entry.loading
            loading.result()
        held = sum(each.memory_bytes for each in self._entries.values())
        while len(self._entries) > _MOST_SPACES or (held > self._most_bytes and len(self._entries) > 2):
            held -= self._entries.popitem(last=False)[1].memory_bytes
        return entry.index

    async def _catch_up(self, entry: _Entry, space: Space) -> None:
        while entry.revision < space.revision:
            found, reached = await self._database.read(_statements_after, space, entry.revision, self._for_llm)
            await asyncio.to_thread(entry.index.add, found)
            entry.revision = reached
        while entry.vector_cursor < space.vector_cursor:
            until = min(space.vector_cursor, entry.vector_cursor + _VECTORS)
            stored = await self._database.read(self._vectors_between, space, entry.vector_cursor, until)
            await asyncio.to_thread(entry.index.add_vectors, self._as_parts(stored))
            entry.vector_cursor = until
        await asyncio.to_thread(entry.index.maintain)
        entry.memory_bytes = entry.index.memory_bytes

    @property
    def _embedders(self) -> tuple[str, str]:
        return self._embedding.fingerprint, vectors.of_sentences(self._embedding.fingerprint)

    def _vectors_between(self, connection: Connection, space: Space, after: int, until: int) -> list[Vector]:
        return [each for name in self._embedders for each in vectors.between(connection, space.id, name, after, until)]

    def _as_parts(self, stored: Sequence[Vector]) -> Iterator[tuple[int, Part, bytes]]:
        for each in stored:
            yield each.revision, Part((each.span_start, each.span_end), each.embedder == self._embedders[1]), each.data

    def stored_vectors(self, connection: Connection, space: Space, revisions: Collection[int]) -> list[Vector]:
        return [
            each for name in self._embedders for each in vectors.of_revisions(connection, space.id, name, revisions)
        ]

    def embed(
        self, embedder: Embedder | None, index: StatementIndex, statement: Statement, stored: Sequence[Vector]
    ) -> tuple[dict[Part, bytes], list[Vector]]:
        """The vectors of a statement's parts, and those of its sentences that are new and want storing."""
        own = self._as_parts([each for each in stored if each.revision == statement.revision])
        known = {(part.span[0], part.is_sentence): data for _, part, data in own}
        parts = index.parts.get(statement.revision, [])
        found = {part: known[key] for part in parts if (key := (part.span[0], part.is_sentence)) in known}
        if not embedder or not (lacking := [part for part in parts if part not in found]):
            return found, []
        rows = embedder.embed([statement.text[slice(*part.span)] for part in lacking]).astype("<f2")
        made = {part: row.tobytes() for part, row in zip(lacking, rows, strict=True)}
        index.add_vectors((statement.revision, part, data) for part, data in made.items())
        new = [(part.span, data) for part, data in made.items() if part.is_sentence]
        return found | made, [Vector(statement.revision, *span, self._embedders[1], False, data) for span, data in new]

    async def embed_some(self, embedder: Embedder, space: Space, index: StatementIndex) -> None:
        """Of an import, whose newest turns are linked first and must find the sentences of the oldest."""
        revisions = list(islice(index.unembedded, _STATEMENTS_EMBEDDED))
        found = await self._database.read(lookup.statements, space.id, revisions)
        stored = await self._database.read(self.stored_vectors, space, found)
        made: list[Vector] = []
        for each in found.values():
            try:
                made += (await asyncio.to_thread(self.embed, embedder, index, each, stored))[1]
            except ModelUnavailableError:
                log.warning("the sentences of %s could not be embedded, and are found by their words", each.id)
        await self._database.write_to(space, store_vectors, space.id, made)
        for revision in revisions:
            index.unembedded.pop(revision, None)


def store_vectors(connection: Connection, space_id: int, made: Sequence[Vector]) -> None:
    """Unless their statement has been erased meanwhile, or has got them from another job."""
    if made:
        wanted = set(lookup.statements(connection, space_id, {each.revision for each in made}))
        wanted -= {each.revision for each in vectors.of_revisions(connection, space_id, made[0].embedder, wanted)}
        vectors.add(connection, space_id, [each for each in made if each.revision in wanted])


def _statements_after(
    connection: Connection, space: Space, revision: int, with_extracted: bool
) -> tuple[list[Statement], int]:
    first, last = revision + 1, min(space.revision, revision + _REVISIONS)
    last = episodes.last_within(connection, space.id, first, last, _CHARACTERS) if last > first else last
    found: list[Statement] = [*episodes.between(connection, space.id, first, last)]
    found += claims.between(connection, space.id, first, last)
    wanted = (
        e for e in found if is_statement(e) or (with_extracted and isinstance(e, Claim) and e.stance == Stance.HOLDS)
    )
    return sorted(wanted, key=lambda each: each.revision), last
