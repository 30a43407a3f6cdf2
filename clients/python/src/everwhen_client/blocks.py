"""Blocks: small labelled texts that are in every context."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from everwhen_client import plans, wire
from everwhen_client.errors import NotFoundError, Reason, invalid
from everwhen_client.plans import Plan, call
from everwhen_client.v1 import blocks_pb2 as pb


@dataclass(frozen=True)
class Block:
    """One version. `limit` counts characters. `actor` and `recorded_to` are set in a history only."""

    id: str
    label: str
    text: str
    limit: int
    read_only: bool
    version: int
    etag: str
    recorded_from: datetime
    recorded_to: datetime | None
    actor: str | None
    reason: str | None
    deleted: bool


@dataclass(frozen=True)
class BlockResult:
    """`paged_out` is the id of the episode that holds the lines which were cut. `page_in` takes it."""

    block: Block
    paged_out: str | None


def _written(kind: Any, response: Any, request_id: str | None, **values: object) -> Plan[BlockResult]:
    return wire.read(BlockResult, (yield from call(plans.write(kind, request_id, **values), response)))


def blocks(space: str, *, known_at: datetime | None = None) -> Plan[list[Block]]:
    """The space's blocks, oldest first."""
    request = wire.build(pb.ListBlocksRequest, space=space, known_at=known_at)
    return plans.pages(request, pb.ListBlocksResponse, lambda page: wire.read_all(Block, page.blocks))


def block(space: str, label: str, *, known_at: datetime | None = None) -> Plan[Block]:
    """The block with this label."""
    for found in (yield from blocks(space, known_at=known_at)):
        if found.label == label:
            return found
    raise NotFoundError(f"this space has no block labelled {label!r}", Reason.ITEM_NOT_FOUND, {"label": label})


def block_history(space: str, label: str) -> Plan[list[Block]]:
    """Every version, oldest first."""
    request = wire.build(pb.ListBlockVersionsRequest, space=space, label=label)
    return plans.pages(request, pb.ListBlockVersionsResponse, lambda page: wire.read_all(Block, page.blocks))


def edit_block(
    space: str,
    label: str,
    *,
    append: str | None = None,
    old: str | None = None,
    new: str | None = None,
    rewrite: str | None = None,
    page_in: str | None = None,
    etag: str | None = None,
    reason: str = "",
    request_id: str | None = None,
) -> Plan[BlockResult]:
    """Append a line, replace `old` by `new`, rewrite the text, or append that of the item with the id `page_in`.

    Adding to a full block pages out its first lines. A read-only block refuses.
    """
    if sum(each is not None for each in (append, old, rewrite, page_in)) != 1 or (old is None) != (new is None):
        raise invalid("edit", "must be exactly one of append, old with new, rewrite and page_in")
    replace = None if old is None else wire.build(pb.Replacement, "replace.", old_text=old, new_text=new)
    edit = {"append": append, "replace": replace, "rewrite": rewrite, "page_in": page_in}
    kinds = pb.EditBlockRequest, pb.EditBlockResponse
    return (yield from _written(*kinds, request_id, space=space, label=label, etag=etag, reason=reason, **edit))


def set_block(
    space: str,
    label: str,
    text: str | None = None,
    *,
    limit: int | None = None,
    read_only: bool | None = None,
    etag: str | None = None,
    reason: str = "",
    request_id: str | None = None,
) -> Plan[BlockResult]:
    """Create a block, or set what is given of it, also of a read-only one."""
    given = {"text": text, "limit": limit, "read_only": read_only}
    kinds = pb.SetBlockRequest, pb.SetBlockResponse
    return _written(*kinds, request_id, space=space, label=label, etag=etag, reason=reason, **given)


def delete_block(
    space: str, label: str, *, etag: str | None = None, reason: str = "", request_id: str | None = None
) -> Plan[BlockResult]:
    """Take a block out of the context. Its text is paged out, and its history stays."""
    kinds = pb.DeleteBlockRequest, pb.DeleteBlockResponse
    return _written(*kinds, request_id, space=space, label=label, etag=etag, reason=reason)
