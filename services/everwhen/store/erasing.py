"""The only statements that delete or rewrite journalled rows."""

import hmac
from collections.abc import Collection, Iterable

from sqlalchemy import Column, Connection, bindparam, delete, insert, select, update

from everwhen.memory.blocks import Block
from everwhen.memory.facts import Fact
from everwhen.store import names, tables
from everwhen.store.rows import KEYS, for_keys
from everwhen.store.spaces import Space
from everwhen.store.tables import claims, erased_sources, replies


def _delete(connection: Connection, space_id: int, column: Column[int], keys: Collection[int]) -> None:
    for_keys(connection, delete(column.table).where(column.table.c.space_id == space_id, column.in_(KEYS)), keys)


def delete_items(connection: Connection, space_id: int, revisions: Collection[int]) -> None:
    """Remove episode versions, claims, summaries, blocks and changes, with every row that is keyed by them."""
    keyed = [
        tables.episodes.c.revision,
        tables.claims.c.revision,
        tables.changes.c.revision,
        tables.citations.c.claim,
        tables.citations.c.episode,
        tables.named_claims.c.claim,
        tables.claim_words.c.claim,
        tables.facts.c.head,
        tables.supports.c.head,
        tables.supports.c.claim,
        tables.mentions.c.episode,
        tables.follow_ups.c.revision,
        tables.blocks.c.revision,
        tables.summaries.c.revision,
        tables.summary_sources.c.summary,
        tables.summary_queue.c.revision,
        tables.archivings.c.revision,
        tables.ratings.c.revision,
        tables.recalls.c.revision,
        tables.vectors.c.revision,
        tables.backlog.c.revision,
        tables.receipt_hits.c.revision,
    ]
    entities = names.named_in(connection, space_id, revisions)
    for column in keyed:
        _delete(connection, space_id, column, revisions)
    names.forget_unused(connection, space_id, entities)


def blank_reasons(connection: Connection, space_id: int, revisions: Collection[int]) -> None:
    for table in (tables.claims, tables.changes):
        these = update(table).where(table.c.space_id == space_id, table.c.revision.in_(KEYS))
        for_keys(connection, these.values(reason="", reason_salt=None), revisions)


def redact_blocks(connection: Connection, space_id: int, versions: Collection[Block]) -> None:
    table = tables.blocks
    these = update(table).where(table.c.space_id == space_id, table.c.revision == bindparam("key"))
    names = "text", "reason", "version", "salt"
    if rows := [{"key": block.revision} | {name: getattr(block, name) for name in names} for block in versions]:
        connection.execute(these, rows)
    _delete(connection, space_id, tables.receipt_hits.c.revision, [block.revision for block in versions])


def pass_on_id(connection: Connection, space_id: int, heir: int, fact_id: str) -> None:
    own = claims.c.space_id == space_id, claims.c.revision == heir
    connection.execute(update(claims).where(*own).values(fact_id=fact_id))


def refile(connection: Connection, space_id: int, fact: Fact, subject_key: str) -> None:
    table = tables.facts
    version = table.c.space_id == space_id, table.c.head == fact.head, table.c.recorded_from == fact.recorded_from
    connection.execute(update(table).where(*version).values(subject_key=subject_key))


def forget_requests(connection: Connection, space_id: int) -> None:
    """A request's digest would confirm a guess at its text. The replies hold only revisions, and so can stay."""
    remembered = replies.c.space_id == space_id, replies.c.request_digest.is_not(None)
    connection.execute(update(replies).where(*remembered).values(request_digest=None))


def _source_digest(space: Space, source_id: str) -> bytes:
    return hmac.digest(space.source_key, source_id.encode(), "sha256")[:16]


def bar_sources(connection: Connection, space: Space, source_ids: Collection[str]) -> None:
    if new := set(source_ids) - _barred(connection, space, source_ids):
        rows = [{"space_id": space.id, "digest": _source_digest(space, source)} for source in new]
        connection.execute(insert(erased_sources), rows)


def barred_sources(connection: Connection, space: Space, source_ids: Iterable[str]) -> set[str]:
    return _barred(connection, space, source_ids) if space.erased_revision else set()


def _barred(connection: Connection, space: Space, source_ids: Iterable[str]) -> set[str]:
    sources = {_source_digest(space, source): source for source in source_ids}
    query = select(erased_sources.c.digest).where(erased_sources.c.space_id == space.id)
    rows = for_keys(connection, query.where(erased_sources.c.digest.in_(KEYS)), sources)
    return {sources[row.digest] for row in rows}
