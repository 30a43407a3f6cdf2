"""The facts that are worded most like a text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from sqlalchemy import CompoundSelect, Connection, bindparam, delete, insert, select, union_all

from everwhen.memory.claims import Claim
from everwhen.memory.contradiction import Worded
from everwhen.memory.instants import to_datetime
from everwhen.memory.relations import Occasion, Said
from everwhen.store import claims, facts
from everwhen.store.rows import KEYS, for_keys
from everwhen.store.tables import claim_words, episodes
from everwhen.text.words import index_words

# Of a common word only the latest claims are read, so that the cost does not grow with the space.
_CLAIMS_A_WORD = 40
_CLAIMS_READ = 30
NEIGHBOURS = 10

_HERE = claim_words.c.space_id == bindparam("space")
_INSERT = insert(claim_words)
_INDEXED = select(claim_words.c.claim).where(_HERE, claim_words.c.claim.in_(KEYS)).distinct()
_DELETE = delete(claim_words).where(_HERE, claim_words.c.claim.in_(KEYS))
_OCCASIONS = select(episodes.c.revision, episodes.c.speaker, episodes.c.occurred_at, episodes.c.utc_offset).where(
    episodes.c.space_id == bindparam("space"), episodes.c.revision.in_(KEYS)
)


def add(connection: Connection, space_id: int, claim: Claim) -> None:
    if words := index_words(claim.text):
        connection.execute(_INSERT, [{"space_id": space_id, "word": word, "claim": claim.revision} for word in words])


def reindex(connection: Connection, space_id: int, stated: Sequence[Claim]) -> None:
    """Gives those of the claims that are indexed the words that they would get today."""
    held = indexed(connection, space_id, [claim.revision for claim in stated])
    for_keys(connection, _DELETE, held, space=space_id)
    for claim in stated:
        if claim.revision in held:
            add(connection, space_id, claim)


def indexed(connection: Connection, space_id: int, revisions: Sequence[int]) -> set[int]:
    return {row.claim for row in for_keys(connection, _INDEXED, revisions, space=space_id)}


@cache
def _with_words(count: int) -> CompoundSelect[Any]:
    """Each word has its own limit, which reads no further into the index than that."""
    latest = select(claim_words.c.word, claim_words.c.claim).order_by(claim_words.c.claim.desc()).limit(_CLAIMS_A_WORD)
    each = (latest.where(_HERE, claim_words.c.word == bindparam(f"word{n}")).subquery() for n in range(count))
    return union_all(*map(select, each))


def ranked(with_words: Iterable[Sequence[int]]) -> list[int]:
    """The nearest first, given for each word of a text the claims that have it, ascending. A rare word counts more."""
    shared: Counter[int] = Counter()
    for having in (each[-_CLAIMS_A_WORD:] for each in with_words):
        shared.update(dict.fromkeys(reversed(having), 2 * _CLAIMS_A_WORD - len(having)))
    return [revision for revision, _ in shared.most_common()]


def near(connection: Connection, space_id: int, claim: Claim) -> list[Worded]:
    """The nearest first, without the fact that the claim heads."""
    having: dict[str, list[int]] = {word: [] for word in index_words(claim.text)}
    if not having:
        return []
    values = {"space": space_id, **{f"word{n}": word for n, word in enumerate(having)}}
    for row in connection.execute(_with_words(len(having)), values):
        having[row.word].append(row.claim)
    best = [revision for revision in ranked(map(sorted, having.values())) if revision != claim.revision][:_CLAIMS_READ]
    led = {s.claim: s.head for s in facts.supports_by_claims(connection, space_id, best) if s.recorded_to is None}
    heads = list(dict.fromkeys(led[each] for each in best if led.get(each, claim.revision) != claim.revision))
    return worded(connection, space_id, heads[:NEIGHBOURS])


def said(connection: Connection, space_id: int, stated: Sequence[Claim]) -> list[Said]:
    """Each claim with the occasions on which it was said."""
    rows = for_keys(connection, _OCCASIONS, {source for claim in stated for source in claim.sources}, space=space_id)
    occasions = {row.revision: Occasion(row.speaker, to_datetime(row.occurred_at, row.utc_offset)) for row in rows}

    def of(claim: Claim) -> Said:
        own = tuple(occasions[source] for source in claim.sources if source in occasions)
        return Said(claim, own or (Occasion("", to_datetime(claim.valid_from)),))

    return [of(claim) for claim in stated]


def worded(connection: Connection, space_id: int, heads: Sequence[int]) -> list[Worded]:
    """Those of the heads that have a believed fact, in their order."""
    believed = facts.believed(connection, space_id, heads, facts.NOW)
    stated = claims.by_revisions(connection, space_id, believed)
    return [Worded(believed[head], stated[head]) for head in heads if head in stated]
