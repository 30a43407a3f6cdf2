"""The receipts that lose their query: those that showed an erased item, and those that name or repeat one."""

from sqlalchemy import Connection

from everwhen.store import receipts
from everwhen.store.erasure.evidence import Evidence, surest
from everwhen.store.erasure.scope import ASKED, Entry, Scope, Sort, excerpt
from everwhen.store.receipts import Receipt
from everwhen.store.spaces import Space
from everwhen_client.v1 import retrieval_pb2


def words_of(receipt: Receipt) -> list[str]:
    """What the caller wrote in the request."""
    asked = retrieval_pb2.SearchRequest.FromString(receipt.request or b"")
    pairs = (part for pair in sorted(asked.metadata.items()) for part in pair)
    return [words for words in (asked.query, *asked.speakers, *asked.conversations, *pairs) if words]


def entry_of(receipt: Receipt, why: str, *, with_reference: bool) -> Entry:
    reference = [f"reference {receipt.reference}"] if receipt.reference and with_reference else []
    return Entry(receipt.id, Sort.RECEIPT, " · ".join([*map(excerpt, words_of(receipt)), *reference]), why)


def take_receipts(connection: Connection, space: Space, scope: Scope, evidence: Evidence) -> None:
    showing = receipts.showing(connection, space.id, [*scope.gone, *scope.redacted])
    for receipt in receipts.each(connection, space.full_name):
        asked = surest(*(evidence.find(words, receipt.searched_at) for words in words_of(receipt)))
        labelled, is_chosen = evidence.find(receipt.reference, receipt.searched_at), receipt.id in scope.chosen
        found, is_showing = surest(asked, labelled), receipt.id in showing
        if not (found or is_showing or is_chosen):
            continue
        is_sure = is_showing or is_chosen or bool(found and not found.doubt)
        # Where the query is sure, the same value in its reference is no coincidence.
        has_value = is_sure and evidence.has_value(receipt.reference)
        unlabels = bool(receipt.reference) and (is_chosen or bool(labelled and (not labelled.doubt or has_value)))
        why = (
            "It showed an erased item." if is_showing else ASKED if is_chosen else "It names or repeats what is erased."
        )
        if is_sure:
            scope.weigh(entry_of(receipt, why, with_reference=unlabels), is_doubtful=False)
            scope.receipts.add(receipt.id)
            scope.unlabelled |= {receipt.id} if unlabels else set()
        if (left := (None if unlabels else labelled) if is_sure else found) is not None:
            text = receipt.reference if is_sure else entry_of(receipt, "", with_reference=True).text
            scope.doubts[receipt.id] = Entry(receipt.id, Sort.RECEIPT, text, left.doubt)
