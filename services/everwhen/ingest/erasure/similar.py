"""The items that stay, and by their vectors may be a paraphrase or a translation of one that goes."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from everwhen.ingest.erasure.by_subject import Doubted
from everwhen.ingest.erasure.doubts import claim_entries
from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.naming.quoting import content_of
from everwhen.store import lookup, vectors
from everwhen.store.erasure.scope import Entry, Scope, Sort, excerpt
from everwhen.store.spaces import Space
from everwhen.store.vectors import Vector

# Chosen for the default embedder. docs/concepts/erasure.md has the figures.
_LEAST_COSINE = 0.7
_NEIGHBOURS = 10
_LEAD = 0.45
_VECTORS_A_READ = 2000
_SIMILAR = "It is close in meaning to an erased item, and may be a paraphrase or a translation."


def add_similar(connection: Connection, space: Space, scope: Scope) -> None:
    erased = lookup.items(connection, space.id, [*scope.episodes, *(claim.revision for claim in scope.facts)])
    telling = [revision for revision, item in erased.items() if content_of(item.text)]
    originals = vectors.of_revisions(connection, space.id, space.embedder, telling)
    close = sorted(_close(connection, space, originals, scope.gone)) if originals else []
    items = lookup.items(connection, space.id, {revision for revision, _, _ in close})
    found: dict[str, Entry] = {}
    stated: dict[int, Doubted] = {}
    for revision, middle, original in close:
        if (item := items.get(revision)) is None or _differs(item, erased[original], scope.facts):
            continue
        if isinstance(item, Episode):
            found[item.id] = Entry(item.id, Sort.EPISODE, excerpt(item.text, middle), _SIMILAR)
        elif isinstance(item, Claim):
            stated[revision] = Doubted(item, _SIMILAR, excerpt(item.text, middle))
    found |= {entry.id: entry for entry in claim_entries(connection, space.id, stated)}
    scope.similar = found.keys() - scope.doubts.keys()
    scope.doubts = found | scope.doubts


def _close(
    connection: Connection, space: Space, originals: Sequence[Vector], gone: Collection[int]
) -> Iterator[tuple[int, int, int]]:
    """The revision and the middle of each close passage, with the erased revision that it is close to.

    Small talk is near to much. So a passage must also lead the last of the original's neighbours, by a part of the
    way from there to the original itself.
    """
    wanted, passages = _matrix(originals).T, list[tuple[int, int]]()
    best = np.zeros((_NEIGHBOURS, len(originals)), np.float32)
    places = np.zeros(best.shape, np.intp)
    for after in range(0, space.vector_cursor, _VECTORS_A_READ):
        page = vectors.between(connection, space.id, space.embedder, after, after + _VECTORS_A_READ)
        if page := [each for each in page if each.revision not in gone]:
            numbers = np.arange(len(page))[:, None].repeat(len(originals), axis=1) + len(passages)
            passages += [(each.revision, (each.span_start + each.span_end) // 2) for each in page]
            best, places = np.vstack([best, _matrix(page) @ wanted]), np.vstack([places, numbers])
            top = np.argpartition(best, -_NEIGHBOURS, axis=0)[-_NEIGHBOURS:]
            best, places = np.take_along_axis(best, top, axis=0), np.take_along_axis(places, top, axis=0)
    last = best.min(axis=0)
    for row, column in np.argwhere(best > np.maximum(_LEAST_COSINE, last + _LEAD * (1 - last))):
        yield *passages[places[row, column]], originals[column].revision


def _matrix(rows: Sequence[Vector]) -> NDArray[np.float32]:
    return np.frombuffer(b"".join(row.data for row in rows), "<f2").reshape(len(rows), -1).astype(np.float32)


def _differs(item: lookup.Item, original: lookup.Item, facts: Sequence[Claim]) -> bool:
    """What vectors hardly tell: it has other numbers, or is another subject's fact of an erased one's attribute."""
    if isinstance(item, Claim) and item.attribute:
        subjects = {fact.subject_key for fact in facts if fact.attribute_key == item.attribute_key}
        if subjects and item.subject_key not in subjects:
            return True
    own, other = ({term for term in content_of(each.text) if term.isdigit()} for each in (item, original))
    return bool(own and other) and own.isdisjoint(other)
