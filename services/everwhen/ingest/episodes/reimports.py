"""Keeps a later import from bringing back what was erased, beyond the episodes that their source ids keep out."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from everwhen.memory.blocks import Block
from everwhen.memory.episodes import Draft
from everwhen.memory.imports import BLOCK_REASON, IMPORTED_FROM, without_lost_labels
from everwhen.memory.instants import LATEST
from everwhen.store import episodes, erasing
from everwhen.store.spaces import Space


def _mark(conversation: str) -> str:
    """Kept among the erased source ids, none of which can hold a NUL."""
    return f"\0{conversation}"


def bar(connection: Connection, space: Space, versions: Collection[int], blocks: Iterable[Block]) -> None:
    """Call it before these versions of episodes, given by revision, and of blocks are erased."""
    sources = {block.reason.removeprefix(BLOCK_REASON) for block in blocks if block.reason.startswith(BLOCK_REASON)}
    sources |= set(map(_mark, episodes.conversations_labelled(connection, space.id, versions, IMPORTED_FROM)))
    erasing.bar_sources(connection, space, sources)


def without_erased_labels(connection: Connection, space: Space, drafts: Sequence[Draft]) -> list[Draft]:
    imported = {_mark(draft.conversation): draft.conversation for draft in drafts if IMPORTED_FROM in draft.metadata}
    remaining = {}
    for conversation in map(imported.__getitem__, erasing.barred_sources(connection, space, imported)):
        last = episodes.latest_turns(connection, space.id, conversation, LATEST, 1)
        turns = episodes.by_revisions(connection, space.id, last).values()
        remaining[conversation] = {key: value for turn in turns for key, value in turn.metadata.items()}
    return [
        replace(draft, metadata=without_lost_labels(draft.metadata, remaining[draft.conversation]))
        if IMPORTED_FROM in draft.metadata and draft.conversation in remaining
        else draft
        for draft in drafts
    ]
