"""Stands in for links that are still to be made, with a hit's nearest later statements in the index."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from everwhen import _core
from everwhen.hosting.api.moments import Moments
from everwhen.memory.follow_ups import Link, Relation, is_near, time_of
from everwhen.memory.instants import Instant
from everwhen.retrieval.query import SIGNALS
from everwhen.retrieval.shown import Shown
from everwhen.retrieval.threads import Unjudged
from everwhen.store import backlog, lookup, vectors
from everwhen.store.spaces import Space
from everwhen_client.v1 import core_pb2

_HITS = 20
_SOUGHT = 8
_NEAREST = 3
_CHARACTERS = 600
_BY_LIKENESS = [signal for signal in SIGNALS if signal not in ("keyword", "vector")]


class Seed(NamedTuple):
    """A hit to search from. `place` is its space's among those searched."""

    place: int
    revision: int
    text: str
    said: Instant
    vector: bytes | None


def seeds(connection: Connection, at: Moments, shown: Sequence[Shown], embedder: str) -> list[Seed]:
    """None while all is linked."""
    found = []
    for place, space in enumerate(at.spaces):
        if not (last := backlog.last_unlinked(connection, space.id)):
            continue
        stating = (each for each in shown[:_HITS] if each.hit.role == core_pb2.ROLE_USER or each.hit.HasField("fact"))
        own = {each.revision: each.hit for each in stating if each.space_id == space.id and each.revision <= last}
        stored = {each.revision: each.data for each in vectors.of_revisions(connection, space.id, embedder, own)[::-1]}
        for key, hit in own.items():
            vector = np.frombuffer(stored[key], "<f2").astype("<f4").tobytes() if key in stored else None
            found.append(Seed(place, key, hit.text[:_CHARACTERS], hit.occurred_at.ToMicroseconds(), vector))
    return found


def search(indexes: list[_core.Index], at: Moments, sought: Sequence[Seed]) -> list[list[_core.Hit]]:
    """For each seed, the items from its time on that are like it."""
    found = (
        _core.search(
            [indexes[seed.place]],
            seed.text,
            now=at.valid_at,
            valid_at=at.valid_at if at.travels else None,
            known_at=at.known_at,
            limit=_SOUGHT,
            vector=seed.vector,
            kinds=["episode", "fact"],
            occurred_from=seed.said,
            disabled=_BY_LIKENESS,
        )
        for seed in sought
    )
    return [[hit for hit in hits if is_near(hit.cosine, hit.coverage)] for hits in found]


def links(
    connection: Connection, spaces: Sequence[Space], sought: Sequence[Seed], found: Sequence[Sequence[_core.Hit]]
) -> dict[int, Unjudged]:
    """By space id. A pair counts only while the job that would link it waits."""
    made: dict[int, Unjudged] = {}
    for place, space in enumerate(spaces):
        own = [(seed, hits) for seed, hits in zip(sought, found, strict=True) if seed.place == place]
        keys = {key for seed, hits in own for key in (seed.revision, *(hit.key for hit in hits))}
        waiting, items = (
            backlog.unlinked_among(connection, space.id, keys),
            lookup.statements(connection, space.id, keys),
        )
        made[space.id] = {
            seed.revision: [
                Link(seed.revision, (0, len(seed.text)), hit.key, hit.span, said, Relation.UNJUDGED)
                for hit in hits
                if hit.key in items and max(seed.revision, hit.key) in waiting
                if (said := time_of(items[hit.key]), hit.key) > (seed.said, seed.revision)
            ][:_NEAREST]
            for seed, hits in own
        }
    return made
