"""Imports a block, unless that would overwrite what someone else wrote, or bring back what was erased."""

from everwhen.importers.records import Block, Skipped, Unreadable
from everwhen.memory.imports import BLOCK_REASON
from everwhen_client import (
    AbortedError,
    Episode,
    FailedPreconditionError,
    InvalidArgumentError,
    Memory,
    NotFoundError,
    Outcome,
)

# The server's default, which applies where the source has no limit.
_DEFAULT_LIMIT = 2000


def load_block(memory: Memory, block: Block, *, dry_run: bool) -> Outcome | Skipped | Unreadable:
    try:
        return _load(memory, block, dry_run)
    except AbortedError:
        return _edited(block)
    except (InvalidArgumentError, FailedPreconditionError) as error:
        if error.metadata.get("field") == "space":
            raise
        return Unreadable(f"the server refused the block `{block.label}`: {error}", block.position)


def _load(memory: Memory, block: Block, dry_run: bool) -> Outcome | Skipped:
    # The erased source ids of blocks are kept with those of episodes.
    if Outcome.ERASED in memory.preview_episodes([Episode(block.label, source_id=block.source_id)]):
        return Outcome.ERASED
    # A version's reason is what tells ours from an edit, also in a later import.
    reason = BLOCK_REASON + block.source_id
    try:
        versions = memory.block_history(block.label)
    except NotFoundError:
        versions = []
    latest = versions[-1] if versions else None
    changed_since = latest and block.updated_at and block.updated_at > latest.recorded_from
    replayed = not changed_since and any(each.text == block.text and each.reason == reason for each in versions)
    if replayed or (latest and latest.text == block.text):
        return Outcome.UNCHANGED
    if latest and latest.reason != reason:
        return _edited(block)
    if not dry_run:
        limit = block.limit or (len(block.text) if len(block.text) > _DEFAULT_LIMIT else None)
        etag = latest.etag if latest else None
        memory.set_block(block.label, block.text, limit=limit, read_only=block.read_only, etag=etag, reason=reason)
    return Outcome.REVISED if latest else Outcome.ADDED


def _edited(block: Block) -> Skipped:
    return Skipped(f"the block `{block.label}` was written by someone else, and is not overwritten", block.position, 1)
