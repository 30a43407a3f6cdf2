"""The RPCs of `AuditService`."""

from sqlalchemy import Connection

from everwhen.hosting.api import fields, messages
from everwhen.hosting.api.fact_messages import FactMessages
from everwhen.hosting.api.moments import fix_moments
from everwhen.hosting.api.paging import Page
from everwhen.hosting.auth.caller import Caller
from everwhen.hosting.rpc.handlers import Service
from everwhen.ingest.audit import journal_lines, verifying
from everwhen.ingest.erasure import listing
from everwhen.ingest.erasure.requests import Eraser
from everwhen.ingest.writes.committer import Committer
from everwhen.memory.instants import Instant
from everwhen.store import changes, facts, journal, spaces
from everwhen.store.changes import Topic
from everwhen.store.erasure.scope import Scope
from everwhen_client.errors import invalid, not_found
from everwhen_client.v1 import audit_pb2 as pb


class AuditService(Service):
    descriptor = pb.DESCRIPTOR.services_by_name["AuditService"]

    def __init__(self, committer: Committer) -> None:
        self._committer = committer
        self._database = committer.database
        self._eraser = Eraser(committer)

    async def list_journal(self, request: pb.ListJournalRequest, caller: Caller) -> pb.ListJournalResponse:
        page = Page(request, 0)
        at = await fix_moments(self._database, [caller.space(request.space)], fields.instant(request, "known_at"))
        if not at.spaces:
            return pb.ListJournalResponse()
        space_id = at.spaces[0].id
        last = await self._database.read(journal.revision_at, space_id, at.known_at) if page.is_first else page.cursor
        lines = await self._database.read(journal_lines.back_from, space_id, max(0, last), page.size)
        following = last - page.size if last > page.size else None
        return pb.ListJournalResponse(lines=lines, next_page_token=page.token(following))

    async def verify_journal(self, request: pb.VerifyJournalRequest, caller: Caller) -> pb.VerifyJournalResponse:
        name, page, kept = caller.space(request.space), Page(request, 0), verifying.read_head(request.head)
        checked = await self._database.read(verifying.verify, name, page.cursor, page.size, kept)
        return pb.VerifyJournalResponse(
            problems=[pb.JournalProblem(revision=revision, message=message) for revision, message in checked.problems],
            next_page_token=page.token(None if checked.is_last else checked.head.revision),
            head=str(checked.head),
            revision=checked.head.revision,
        )

    async def diff_facts(self, request: pb.DiffFactsRequest, caller: Caller) -> pb.DiffFactsResponse:
        name, page = caller.space(request.space), Page(request, (0, 0))
        start, end = fields.instant(request, "known_from"), fields.instant(request, "known_to")
        if start is None:
            raise invalid("known_from", "is required")
        if end is not None and end < start:
            raise invalid("known_to", "must not be before known_from")
        earlier = await fix_moments(self._database, [name], start, field="known_from")
        later = await fix_moments(self._database, [name], end if page.is_first else page.cursor[0], field="known_to")
        if not later.spaces:
            return pb.DiffFactsResponse()
        space_id, end = later.spaces[0].id, later.known_at
        differences, last = await self._database.read(_differences, space_id, start, end, page.cursor[1], page.size)
        done = await self._database.read(journal.count_operations, space_id, start, end) if page.is_first else {}
        return pb.DiffFactsResponse(
            differences=differences,
            next_page_token=page.token(None if last is None else (end, last)),
            operations=done,
            notices=earlier.notices,
        )

    async def erase(self, request: pb.EraseRequest, caller: Caller) -> pb.EraseResponse:
        write = self._committer.write_for(request, caller)
        target = request.WhichOneof("target")
        if target is None or (target == "everything" and not request.everything):
            raise invalid("target", "is required: an id, a conversation, a subject, or everything")
        if target != "everything":
            fields.required_text(getattr(request, target), target, fields.ID_BYTES)
        for number, item_id in enumerate(request.include):
            fields.required_text(item_id, f"include[{number}]", fields.KEY_BYTES)
        if request.page_token and not request.dry_run:
            raise invalid("page_token", "continues a dry run, and so needs dry_run")
        reason = fields.reason(request.reason)
        space = await self._database.read(spaces.find, write.space)
        if space is None and (request.id or request.include):
            raise not_found("episode, fact or summary", request.id or request.include[0])
        if space is None:
            return pb.EraseResponse(etag=listing.etag_of(Scope()) if request.dry_run else "")
        if request.dry_run:
            return await self._eraser.preview(space, request, write.clock())
        response = await self._eraser.erase(space, request, write.without_digest(), reason)
        self._committer.pipeline.erased.fire()
        self._committer.quotas.recount(caller.tenant)
        return response

    async def list_erasures(self, request: pb.ListErasuresRequest, caller: Caller) -> pb.ListErasuresResponse:
        name, page = caller.space(request.space), Page(request, 0)
        space = await self._database.read(spaces.find, name)
        found = await self._database.read(_erasures, space.id, page.cursor, page.size + 1) if space else []
        token = page.token(found[page.size - 1].revision if len(found) > page.size else None)
        return pb.ListErasuresResponse(erasures=found[: page.size], next_page_token=token)


def _differences(
    connection: Connection, space_id: int, start: Instant, end: Instant, after: int, limit: int
) -> tuple[list[pb.FactDifference], int | None]:
    within = connection, space_id, start + 1, end
    ahead = sorted(head for head in facts.heads_changed(*within) | facts.heads_resupported(*within) if head > after)
    heads = ahead[:limit]
    before, now = (facts.believed(connection, space_id, heads, moment) for moment in (start, end))
    describer = FactMessages(connection, space_id, heads)
    differences = [
        pb.FactDifference(
            before=describer.message(before[head], start) if head in before else None,
            after=describer.message(now[head], end) if head in now else None,
        )
        for head in heads
        if head in before or head in now
    ]
    return differences, heads[-1] if len(ahead) > limit else None


def _erasures(connection: Connection, space_id: int, after: int, limit: int) -> list[pb.Erasure]:
    made = changes.on_topic(connection, space_id, Topic.ERASURE, after)[:limit]
    actors = {e.revision: e.actor for e in journal.by_stamps(connection, space_id, [c.recorded_at for c in made])}
    return [messages.of(pb.Erasure, c, actor=actors[c.revision]) for c in made]
