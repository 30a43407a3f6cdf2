"""A scope as a caller sees it: its counts, its lists and their etag."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from everwhen.hosting.api import messages
from everwhen.memory.blocks import label_of
from everwhen.store.erasure.scope import ALONG, ASKED, Entry, Scope, Sort, excerpt
from everwhen_client.v1 import audit_pb2 as pb

_IDS_REPORTED = 1000
# Well within the 4 MiB that a gRPC client takes by default.
_BYTES_A_PAGE = 2_000_000
_TRIMMED = "It was paged out of the block, and stays without the erased lines."


class Report(TypedDict):
    """Stored as the request's reply, and so without text. A reply of release 0.1.0 lacks the last three counts."""

    episodes: int
    facts: int
    claims: int
    summaries: int
    blocks: int
    receipts: int
    ids: list[str]
    revision: int
    lines: NotRequired[int]
    reasons: NotRequired[int]
    doubtful: NotRequired[int]


def _items(scope: Scope) -> list[Entry]:
    def why(*ids: str) -> str:
        usual = ASKED if scope.everything else ALONG
        return next((scope.reasons[each] for each in ids if each in scope.reasons), usual)

    found = {c.fact_id: Entry(c.fact_id, Sort.FACT, excerpt(c.text), why(c.fact_id, c.id)) for c in scope.facts}
    found |= {e.id: Entry(e.id, Sort.EPISODE, e.preview, why(e.id)) for _, e in sorted(scope.episodes.items())}
    found |= {s.id: Entry(s.id, Sort.SUMMARY, excerpt(s.text), why(s.id)) for _, s in sorted(scope.summaries.items())}
    return list(found.values())


def _parts(scope: Scope) -> Iterator[Entry]:
    """With the claims that say something which no listed fact does, or whose fact stays."""
    told = {claim.text for claim in scope.facts}
    for _, claim in sorted(scope.claims.items()):
        if not claim.is_erased and claim.text not in told:
            yield Entry(claim.id, Sort.CLAIM, excerpt(claim.text), scope.reasons.get(claim.id, ALONG))
    yield from sorted(scope.parts.values(), key=_order)
    for latest in (each.versions[-1] for each in scope.trimmed.values()):
        yield Entry(latest.id, Sort.EPISODE, excerpt(latest.text), _TRIMMED, label_of(latest))


def _order(entry: Entry) -> tuple[int, str, str, str]:
    return list(Sort).index(entry.sort), entry.block, entry.text, entry.id


def report_of(scope: Scope, revision: int) -> Report:
    sorts = Counter(part.sort for part in scope.parts.values())
    return Report(
        episodes=len({version.id for version in scope.episodes.values()}),
        facts=len(scope.facts),
        claims=sum(not claim.is_erased for claim in scope.claims.values()),
        summaries=len({summary.id for summary in scope.summaries.values()}),
        blocks=len(scope.blocks) + len(scope.redacted),
        receipts=len(scope.receipts),
        ids=[item.id for item in _items(scope)[:_IDS_REPORTED]],
        revision=revision,
        lines=sorts[Sort.LINE],
        reasons=sorts[Sort.REASON],
        doubtful=len(scope.doubts),
    )


def etag_of(scope: Scope) -> str:
    """It changes with what the lists show, and with no other write."""
    doubts = scope.doubts.keys() - scope.similar
    rows = scope.gone, scope.redacted, scope.changes, scope.blanked, scope.parts, scope.unlabelled, doubts
    return hashlib.sha256(repr([sorted(each) for each in rows]).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Listing:
    """Each entry comes with the field of the response that lists it."""

    report: Report
    etag: str
    entries: Sequence[tuple[str, Entry]]


def _doubts(scope: Scope) -> list[tuple[str, Entry]]:
    ordered = sorted(scope.doubts.values(), key=lambda entry: (entry.id in scope.similar, _order(entry)))
    return [("doubtful", entry) for entry in ordered]


def preview_of(scope: Scope) -> Listing:
    entries = [*(("items", each) for each in _items(scope)), *(("parts", each) for each in _parts(scope))]
    return Listing(report_of(scope, 0), etag_of(scope), entries + _doubts(scope))


def page_of(listing: Listing, first: int, size: int) -> tuple[pb.EraseResponse, int | None]:
    """With the place where the next page begins."""
    response = _counted(listing.report)
    response.etag = listing.etag
    end = first + _fill(response, listing.entries[first : first + size] if size else listing.entries[first:])
    return response, end if end < len(listing.entries) else None


def result_of(report: Report, scope: Scope | None) -> pb.EraseResponse:
    """A repeated request has no scope."""
    response = _counted(report)
    response.items.extend(pb.ErasedItem(id=item, kind=messages.kind_of(item)) for item in report["ids"])
    _fill(response, _doubts(scope) if scope is not None else [])
    return response


def _counted(report: Report) -> pb.EraseResponse:
    return pb.EraseResponse(
        episode_count=report["episodes"],
        fact_count=report["facts"],
        claim_count=report["claims"],
        summary_count=report["summaries"],
        block_version_count=report["blocks"],
        receipt_count=report["receipts"],
        line_count=report.get("lines", 0),
        reason_count=report.get("reasons", 0),
        doubtful_count=report.get("doubtful", 0),
        revision=report["revision"],
    )


def _fill(response: pb.EraseResponse, entries: Sequence[tuple[str, Entry]]) -> int:
    """Returns how many fit."""
    room = _BYTES_A_PAGE
    for number, (field, entry) in enumerate(entries):
        if room <= 0:
            return number
        message: pb.ErasedItem | pb.ErasureEntry
        if field == "items":
            message = response.items.add(
                id=entry.id, kind=messages.kind_of(entry.id), text=entry.text, reason=entry.reason
            )
        else:
            kind = pb.ErasureEntryKind.Value(f"ERASURE_ENTRY_KIND_{entry.sort.name}")
            listed = response.parts if field == "parts" else response.doubtful
            message = listed.add(id=entry.id, kind=kind, text=entry.text, reason=entry.reason, block=entry.block)
        room -= message.ByteSize()
    return len(entries)
