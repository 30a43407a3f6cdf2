"""Storing what a search returned, and replaying it."""

from collections.abc import Sequence

from sqlalchemy import Connection

from everwhen.hosting.api import fields, messages
from everwhen.hosting.api.paging import Page
from everwhen.hosting.auth.caller import Caller
from everwhen.memory import ids
from everwhen.memory.instants import LATEST
from everwhen.retrieval.shown import Shown
from everwhen.store import receipts, spaces
from everwhen.store.database import Database
from everwhen.store.receipts import Receipt, StoredHit
from everwhen.store.spaces import Space, SpaceName
from everwhen_client.errors import not_found
from everwhen_client.v1 import retrieval_pb2 as pb


async def store(
    database: Database,
    caller: Caller,
    names: Sequence[SpaceName],
    searched: Sequence[Space],
    request: pb.SearchRequest,
    response: pb.SearchResponse,
    shown: Sequence[Shown],
    context: str | None = None,
    quoted: Sequence[tuple[int, int]] = (),
) -> bool:
    """Give `response` its receipt. False if an erasure came between, whose items the receipt would bring back.

    `quoted` are the space ids and revisions of what `context` holds besides the hits.
    """
    response.receipt_id = ids.new_id(ids.Prefix.RECEIPT)
    asked, frame = pb.SearchRequest(), pb.SearchResponse()
    asked.CopyFrom(request)
    asked.ClearField("vector")
    frame.CopyFrom(response)
    frame.ClearField("hits")
    receipt = Receipt(
        id=response.receipt_id,
        searched_at=database.clock(),
        actor=caller.actor,
        reference=request.reference,
        hit_count=len(shown),
        redacted=False,
        request=asked.SerializeToString(),
        response=frame.SerializeToString(),
        context=context,
    )
    rows = [(each.space_id, each.revision, each.hit) for each in shown]
    # A follow-up has a row of its own, so that it is erased with its item. It is stored inside an empty hit.
    rows += [
        (each.space_id, later.revision, pb.Hit(id=each.hit.id, space=each.hit.space, follow_ups=[later.hit]))
        for each in shown
        for later in each.follow_ups
    ]
    hits = [StoredHit(rank, space, key, hit.SerializeToString()) for rank, (space, key, hit) in enumerate(rows)]
    hits += [StoredHit(rank, *row, b"") for rank, row in enumerate(quoted, len(hits))]

    def write(connection: Connection) -> bool:
        erasures = {space.id: space.erased_revision for space in spaces.find_all(connection, names)}
        if any(erasures.get(space.id) != space.erased_revision for space in searched):
            return False
        receipts.add(connection, names, receipt, hits)
        return True

    return await database.write_all(names, write)


def _message(receipt: Receipt) -> pb.Receipt:
    request = None if receipt.request is None else pb.SearchRequest.FromString(receipt.request)
    return messages.of(pb.Receipt, receipt, request=request, response=None, context=None)


def replay(connection: Connection, caller: Caller, name: SpaceName, receipt_id: str) -> pb.Receipt:
    if (found := receipts.find(connection, name, receipt_id)) is None:
        raise not_found("receipt", receipt_id)
    receipt, searched, hits = found
    for other in searched:
        caller.space(other)
    message = _message(receipt)
    message.response.MergeFromString(receipt.response or b"")
    message.response.receipt_id = receipt.id
    stored = [pb.Hit.FromString(hit) for hit in hits if hit]
    message.response.hits.extend(hit for hit in stored if hit.kind)
    shown = {(hit.space, hit.id): hit for hit in message.response.hits}
    for carrier in (hit for hit in stored if not hit.kind and (hit.space, hit.id) in shown):
        shown[carrier.space, carrier.id].follow_ups.extend(carrier.follow_ups)
    if receipt.context is not None:
        message.context = receipt.context
    return message


def page(connection: Connection, name: SpaceName, request: pb.ListReceiptsRequest) -> pb.ListReceiptsResponse:
    start, end = fields.instant(request, "searched_from"), fields.instant(request, "searched_to")
    paging = Page(request, (start or 0, ""))
    reference = fields.optional_text(request.reference, "reference", fields.ID_BYTES)
    until = LATEST if end is None else end
    found = receipts.page(
        connection, name, after=paging.cursor, until=until, reference=reference, limit=paging.size + 1
    )
    token = paging.token((found[-2].searched_at, found[-2].id) if len(found) > paging.size else None)
    return pb.ListReceiptsResponse(receipts=map(_message, found[: paging.size]), next_page_token=token)
