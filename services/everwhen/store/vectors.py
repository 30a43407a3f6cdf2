"""Stored vectors. They live outside the journal, in a feed with a cursor of its own."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from everwhen.store.rows import columns_of, row_of
from everwhen.store.tables import spaces, vectors


@dataclass(frozen=True, slots=True)
class Vector:
    """The vector of a span of the text that `revision` stored."""

    revision: int
    span_start: int
    span_end: int
    embedder: str
    supplied: bool
    data: bytes


_ADVANCE = (
    update(spaces)
    .where(spaces.c.id == bindparam("space"))
    .values(vector_cursor=spaces.c.vector_cursor + bindparam("count"))
    .returning(spaces.c.vector_cursor)
)
_FEED = select(*columns_of(vectors, Vector)).where(
    vectors.c.space_id == bindparam("space"),
    vectors.c.sequence > bindparam("after"),
    vectors.c.sequence <= bindparam("until"),
    vectors.c.embedder == bindparam("embedder"),
)


def add(connection: Connection, space_id: int, new: Sequence[Vector]) -> None:
    """Append to the feed. Only within a write to the space, which keeps the feed in commit order."""
    if not new:
        return
    cursor = connection.execute(_ADVANCE, {"space": space_id, "count": len(new)}).scalar_one()
    numbered = enumerate(new, start=cursor - len(new) + 1)
    connection.execute(insert(vectors), [row_of(vector, space_id) | {"sequence": n} for n, vector in numbered])


def of_sentences(embedder: str) -> str:
    """The name under which the vectors of sentences are stored. They find follow-ups, and search does not read them."""
    return f"{embedder}/sentences"


def remove(connection: Connection, space_id: int, revisions: Collection[int], embedder: str) -> None:
    """All but those that this embedder has made of sentences."""
    these = vectors.c.space_id == space_id, vectors.c.revision.in_(revisions)
    connection.execute(delete(vectors).where(*these, vectors.c.embedder != of_sentences(embedder)))


def between(connection: Connection, space_id: int, embedder: str, after: int, until: int) -> list[Vector]:
    rows = connection.execute(_FEED, {"space": space_id, "after": after, "until": until, "embedder": embedder})
    return [Vector(*row) for row in rows]


def of_revisions(connection: Connection, space_id: int, embedder: str, revisions: Collection[int]) -> list[Vector]:
    own = vectors.c.space_id == space_id, vectors.c.embedder == embedder, vectors.c.revision.in_(revisions)
    return [Vector(*row) for row in connection.execute(select(*columns_of(vectors, Vector)).where(*own))]


def dimensions(connection: Connection, embedder: str) -> int | None:
    """The size of this embedder's stored vectors, if there are any."""
    query = select(func.length(vectors.c.data)).where(vectors.c.embedder == embedder).limit(1)
    size = connection.execute(query).scalar()
    return size // 2 if size else None
