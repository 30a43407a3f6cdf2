"""The RPCs of `BlockService`."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from everwhen.hosting.api import fields, messages
from everwhen.hosting.api.moments import fix_moments
from everwhen.hosting.api.paging import Page
from everwhen.hosting.auth.caller import Caller, Role
from everwhen.hosting.rpc.handlers import Service
from everwhen.ingest.blocks import block_writing
from everwhen.ingest.writes.committer import Committer
from everwhen.ingest.writes.transaction import Transaction
from everwhen.memory import blocks as rules
from everwhen.memory.blocks import Block
from everwhen.store import blocks, facts, journal, lookup, spaces
from everwhen_client.errors import AbortedError, FailedPreconditionError, NotFoundError, Reason, invalid
from everwhen_client.v1 import blocks_pb2 as pb

_LABEL = re.compile(r"\w[\w ./-]{0,63}(?<! )")
_TEXT_BYTES = 4 * rules.LARGEST_LIMIT


class BlockService(Service):
    descriptor = pb.DESCRIPTOR.services_by_name["BlockService"]

    def __init__(self, committer: Committer) -> None:
        self._committer = committer
        self._database = committer.database

    async def list_blocks(self, request: pb.ListBlocksRequest, caller: Caller) -> pb.ListBlocksResponse:
        page = Page(request, 0)
        at = await fix_moments(self._database, [caller.space(request.space)], fields.instant(request, "known_at"))
        found = await self._database.read(blocks.current, at.spaces[0].id, at.known_at) if at.spaces else []
        found = [replace(block, recorded_to=None) for block in found if block.position > page.cursor]
        token = page.token(found[page.size - 1].position if len(found) > page.size else None)
        return pb.ListBlocksResponse(blocks=map(_message, found[: page.size]), next_page_token=token)

    async def list_block_versions(
        self, request: pb.ListBlockVersionsRequest, caller: Caller
    ) -> pb.ListBlockVersionsResponse:
        page, label, name = Page(request, 0), _label(request.label), caller.space(request.space)

        def read(connection: Connection) -> pb.ListBlockVersionsResponse:
            space = spaces.find(connection, name)
            if not space or not (found := blocks.versions(connection, space.id, label, page.cursor, page.size + 1)):
                raise _missing(label)
            entries = journal.by_stamps(connection, space.id, [block.recorded_from for block in found])
            actors = {entry.revision: entry.actor for entry in entries}
            return pb.ListBlockVersionsResponse(
                blocks=[_message(block, actors.get(block.revision, "")) for block in found[: page.size]],
                next_page_token=page.token(found[-2].revision if len(found) > page.size else None),
            )

        return await self._database.read(read)

    async def edit_block(self, request: pb.EditBlockRequest, caller: Caller) -> pb.EditBlockResponse:
        edit = _read_edit(request)

        def change(tx: Transaction, block: Block) -> Block:
            if block.read_only:
                message = f"the block {block.label!r} is read-only"
                raise FailedPreconditionError(message, Reason.BLOCK_READ_ONLY, {"label": block.label})
            return edit(tx, block)

        written = await self._write(request, caller, change, creates=not request.HasField("replace"))
        return pb.EditBlockResponse(**written)

    async def set_block(self, request: pb.SetBlockRequest, caller: Caller) -> pb.SetBlockResponse:
        fields.optional_text(request.text, "text", _TEXT_BYTES)
        if request.HasField("limit") and not 1 <= request.limit <= rules.LARGEST_LIMIT:
            raise invalid("limit", f"must be from 1 to {rules.LARGEST_LIMIT:,}")
        names = {"text": "text", "limit": "size_limit", "read_only": "read_only"}
        given = {names[field.name]: value for field, value in request.ListFields() if field.name in names}
        written = await self._write(request, caller, lambda _, block: replace(block, **given), creates=True)
        return pb.SetBlockResponse(**written)

    async def delete_block(self, request: pb.DeleteBlockRequest, caller: Caller) -> pb.DeleteBlockResponse:
        written = await self._write(request, caller, lambda _, old: replace(old, text="", deleted=True), creates=False)
        return pb.DeleteBlockResponse(**written)

    async def _write(
        self, request: Any, caller: Caller, change: Callable[[Transaction, Block], Block], *, creates: bool
    ) -> dict[str, Any]:
        write = self._committer.write_for(request, caller)
        label, reason = _label(request.label), fields.reason(request.reason)

        def apply(tx: Transaction) -> tuple[int, str]:
            current = {block.label: block for block in blocks.current(tx.connection, tx.space_id, facts.NOW)}
            old = current.get(label)
            if old is None and not creates:
                raise _missing(label)
            if request.etag and (old is None or request.etag != old.etag):
                raise AbortedError("the block has changed since it was read", Reason.STALE_ETAG, {"label": label})
            if old is None and len(current) >= rules.MOST_BLOCKS:
                raise FailedPreconditionError(f"a space can have {rules.MOST_BLOCKS} blocks", Reason.BLOCK_FULL)
            changed = change(tx, replace(old, paged_in=None) if old else rules.blank(label))
            if changed.read_only or (old and old.read_only):
                caller.require(Role.REVIEWER, "changing a read-only block, or making one")
            if old and changed.content == old.content:
                return old.revision, ""
            new = block_writing.store(tx, changed, reason, changed.paged_in)
            return new.revision, block_writing.page_out(tx, label, rules.cut(old.text, new.text) if old else "")

        def answer(connection: Connection, space_id: int, reply: tuple[int, str]) -> dict[str, Any]:
            revision, paged_out = reply
            for block in blocks.between(connection, space_id, revision, revision):
                return {"block": _message(replace(block, recorded_to=None)), "paged_out": paged_out}
            raise _missing(label)

        return await self._committer.transact(write, apply, answer)


def _label(value: str) -> str:
    if not _LABEL.fullmatch(value):
        raise invalid("label", "must have 1 to 64 letters, digits, blanks or ._-/ and begin with a letter or digit")
    return value


def _missing(label: str) -> NotFoundError:
    return NotFoundError(f"this space has no block labelled {label!r}", Reason.ITEM_NOT_FOUND, {"label": label})


def _read_edit(request: pb.EditBlockRequest) -> Callable[[Transaction, Block], Block]:
    match request.WhichOneof("edit"):
        case "append":
            addition = fields.required_text(request.append, "append", _TEXT_BYTES)
            return lambda _, block: replace(block, text=rules.appended(block, addition))
        case "replace":
            if not (old := request.replace.old_text):
                raise invalid("replace.old_text", "must not be empty")
            new = fields.optional_text(request.replace.new_text, "replace.new_text", _TEXT_BYTES)
            return lambda _, block: replace(block, text=rules.replaced(block, old, new))
        case "rewrite":
            text = fields.optional_text(request.rewrite, "rewrite", _TEXT_BYTES)
            return lambda _, block: replace(block, text=text)
        case "page_in":
            item_id = fields.required_text(request.page_in, "page_in", fields.KEY_BYTES)
            return lambda tx, block: _paged_in(tx, block, item_id)
    raise invalid("edit", "must be one of append, replace, rewrite and page_in")


def _paged_in(tx: Transaction, block: Block, item_id: str) -> Block:
    here = tx.connection, tx.space_id
    [item] = lookup.items(*here, lookup.revisions_of(*here, [item_id])).values()
    if item.text in block.text:
        return block
    return replace(block, text=rules.appended(block, item.text), paged_in=item.revision)


def _message(block: Block, actor: str = "") -> pb.Block:
    return messages.of(pb.Block, block, limit=block.size_limit, actor=actor)
