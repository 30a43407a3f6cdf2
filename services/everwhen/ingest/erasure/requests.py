"""Answers `Erase`: a preview a page at a time, or the erasure itself."""

from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Connection

from everwhen.hosting.api.paging import Page
from everwhen.ingest.erasure import erasing, listing, plan
from everwhen.ingest.erasure.listing import Listing
from everwhen.ingest.writes.committer import Committer
from everwhen.ingest.writes.transaction import Transaction
from everwhen.ingest.writes.write import Write
from everwhen.memory.instants import Instant
from everwhen.store import changes
from everwhen.store.erasure.reasons import doubt_of_record
from everwhen.store.erasure.scope import Scope
from everwhen.store.spaces import Space
from everwhen_client.errors import AbortedError, NotFoundError, Reason
from everwhen_client.v1 import audit_pb2 as pb

_PREVIEWS_KEPT = 4


def _stale() -> AbortedError:
    return AbortedError("what the erasure takes has changed since its preview; nothing was erased", Reason.STALE_ETAG)


def _preview(connection: Connection, space: Space, request: pb.EraseRequest, now: Instant) -> Listing:
    scope = plan.plan(connection, space, request).scope
    plan.check(connection, space, scope, now)
    return listing.preview_of(scope)


class Eraser:
    def __init__(self, committer: Committer) -> None:
        self._committer = committer
        self._previews: dict[tuple[str, int, str], Listing] = {}
        """Those with pages still to come, so that a page does not cost a reading of the whole space."""

    async def preview(self, space: Space, request: pb.EraseRequest, now: Instant) -> pb.EraseResponse:
        page = Page(request, ("", 0))
        etag, first = page.cursor
        found = self._previews.pop((space.uid, space.erased_revision, etag), None)
        found = found or await self._committer.database.read(_preview, space, request, now)
        if any(given and given != found.etag for given in (etag, request.etag)):
            raise _stale()
        response, following = listing.page_of(found, max(first, 0), request.page_size)
        if following is not None:
            response.next_page_token = page.token((found.etag, following))
            self._previews[space.uid, space.erased_revision, found.etag] = found
            self._previews = dict(list(self._previews.items())[-_PREVIEWS_KEPT:])
        return response

    async def erase(self, space: Space, request: pb.EraseRequest, write: Write, reason: str) -> pb.EraseResponse:
        """It plans before it takes the lock, and again under it only if the space has changed meanwhile."""
        early: plan.Plan | None = None
        done: Scope | None = None
        if not space.hold:
            # A repeated request no longer finds its target. Under the lock it gets its reply, or the same error.
            with suppress(NotFoundError):
                early = await self._committer.database.read(plan.plan, space, request)

        def apply(tx: Transaction) -> listing.Report:
            nonlocal done
            connection, locked = tx.connection, tx.writer.space
            holds = early and early.state == plan.state_of(connection, locked)
            done = (early if early and holds else plan.plan(connection, locked, request)).scope
            plan.check(connection, locked, done, write.clock())
            if request.etag and request.etag != listing.etag_of(done):
                raise _stale()
            if (revision := erasing.erase(tx, done, reason)) and done.is_named_in_reason:
                own = doubt_of_record(changes.by_revisions(connection, locked.id, [revision])[revision])
                done = replace(done, doubts=done.doubts | {own.id: own})
            return listing.report_of(done, revision)

        response = await self._committer.transact(write, apply, lambda _, __, report: listing.result_of(report, done))
        self._previews = {key: each for key, each in self._previews.items() if key[0] != space.uid}
        return response
