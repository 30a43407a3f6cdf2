"""The RPCs of `IngestService`."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from importlib import metadata

from sqlalchemy import Connection

from everwhen.hosting.api import fields, messages
from everwhen.hosting.api.moments import Moments, fix_moments
from everwhen.hosting.api.paging import Page
from everwhen.hosting.auth.authentication import TRUSTED_SECONDS
from everwhen.hosting.auth.caller import Caller, Role
from everwhen.hosting.background import wait
from everwhen.hosting.model_status import status_of
from everwhen.hosting.rpc.handlers import Service
from everwhen.ingest.audit import journal_lines
from everwhen.ingest.episodes import adding
from everwhen.ingest.erasure import deleting
from everwhen.ingest.pipeline.llm_reading import LlmWorker
from everwhen.ingest.pipeline.workers import POLL_SECONDS
from everwhen.ingest.writes.committer import Committer
from everwhen.ingest.writes.transaction import Transaction
from everwhen.ingest.writes.write import space_gone
from everwhen.memory.changes import Body
from everwhen.memory.defaults import SETTINGS
from everwhen.memory.episodes import Episode, Outcome
from everwhen.memory.facts import contains
from everwhen.memory.instants import Instant
from everwhen.memory.journal import Action, Entry
from everwhen.store import (
    backlog,
    changes,
    claims,
    defaults,
    deletions,
    episodes,
    journal,
    lookup,
    overview,
    spaces,
    usage,
)
from everwhen.store.backlog import Task
from everwhen.store.spaces import Space
from everwhen_client.errors import Reason, UnavailableError, invalid, not_found
from everwhen_client.v1 import core_pb2
from everwhen_client.v1 import ingest_pb2 as pb

_OUTCOMES = {outcome: pb.Outcome.Value(f"OUTCOME_{outcome.name}") for outcome in Outcome}
# Keeps an ordinary page under the 4 MiB that gRPC clients accept by default.
_PAGE_CHARACTERS = 750_000
# Longer than Settle's, because a caller whose key went with the space cannot ask again.
_DELETION_WAIT_SECONDS = 10.0


class IngestService(Service):
    """Also starts and stops the pipeline, which the other ingest services share."""

    descriptor = pb.DESCRIPTOR.services_by_name["IngestService"]

    def __init__(self, committer: Committer, files: deleting.SpaceFiles | None) -> None:
        self._files = files
        self._committer = committer
        self._pipeline = committer.pipeline
        self._database = committer.database
        self._draining = False

    async def start(self) -> None:
        await self._pipeline.start()

    def drain(self) -> None:
        self._draining = True
        self._pipeline.written.fire()

    async def stop(self) -> None:
        await self._pipeline.stop()

    async def add_episodes(self, request: pb.AddEpisodesRequest, caller: Caller) -> pb.AddEpisodesResponse:
        write = replace(self._committer.write_for(request, caller), bulk=request.bulk, space_uid=request.space_uid)
        fields.at_most(request.episodes, "episodes", fields.BATCH_ITEMS)
        drafts = [
            await adding.read_draft(episode, f"episodes[{number}]", self._pipeline.embedding)
            for number, episode in enumerate(request.episodes)
        ]
        if request.validate_only or request.dry_run or not drafts:
            foreseen = await self._database.read(adding.check, write.space, drafts)
            return pb.AddEpisodesResponse(outcomes=[_OUTCOMES[each] for each in foreseen] if request.dry_run else ())
        added = await self._committer.commit(write, lambda connection: adding.add(connection, write, drafts))
        response = pb.AddEpisodesResponse(
            episodes=[messages.episode(episode) if episode else core_pb2.Episode() for _, episode in added.results],
            outcomes=[_OUTCOMES[outcome] for outcome, _ in added.results],
            revision=added.revision,
            space_uid=added.space_uid,
            notices=self._pipeline.notices(embeds=any(draft.vector is None for draft in drafts)),
        )
        for fact_id in added.shaken:
            message = (
                f"The fact {fact_id} stays, but its source has changed. Correct or retract it if it no longer holds."
            )
            response.notices.add(missing="source", message=message)
        for episode in response.episodes:
            episode.ClearField("text")
        return response

    async def settle(self, request: pb.SettleRequest, caller: Caller) -> pb.SettleResponse:
        fields.not_negative(request.revision, "revision")
        space = await self._database.read(spaces.find, caller.space(request.space))
        if space is None:
            pending, notices = await self._pipeline.await_deletions(caller.tenant)
            return pb.SettleResponse(pending=pending, notices=notices)
        revision = min(request.revision or space.revision, space.revision)
        if request.erasures_only:
            pending, notices = await self._pipeline.await_backlog(space.id, range(1, revision + 1), [Task.SCRUB])
            return pb.SettleResponse(revision=revision, pending=pending, notices=notices)
        if space.embedder != self._pipeline.embedding.fingerprint:
            await self._pipeline.embedding.soon()
            await self._pipeline.worker.adopt_spaces()
        pending, notices = await self._pipeline.await_backlog(
            space.id, range(1, revision + 1), deferred=request.follow_ups
        )
        # Extraction and filing make claims, which need vectors and links in turn.
        derived = await self._database.read(claims.last_derived, space.id, revision) if not pending else 0
        if derived:
            pending, notices = await self._pipeline.await_backlog(
                space.id, range(revision, derived + 1), [Task.EMBED, Task.LINK], deferred=request.follow_ups
            )
        return pb.SettleResponse(revision=revision, pending=pending, notices=notices)

    async def get_episode(self, request: pb.GetEpisodeRequest, caller: Caller) -> pb.GetEpisodeResponse:
        at = await fix_moments(self._database, [caller.space(request.space)], fields.instant(request, "known_at"))
        return pb.GetEpisodeResponse(episode=messages.episode(await self._version_at(at, fields.item_id(request.id))))

    async def _version_at(self, at: Moments, episode_id: str) -> Episode:
        found = await self._database.read(episodes.by_ids, at.spaces[0].id, [episode_id]) if at.spaces else {}
        for version in found.get(episode_id, ()):
            if contains(version.recorded_from, version.recorded_to, at.known_at):
                return replace(version, recorded_to=None)
        raise not_found("episode", episode_id)

    async def resolve_id(self, request: pb.ResolveIdRequest, caller: Caller) -> pb.ResolveIdResponse:
        start = fields.item_id(request.id)
        space = await self._database.read(spaces.find, caller.space(request.space))
        found = await self._database.read(lookup.ids_beginning, space.id, start) if space else []
        if not found:
            raise not_found("episode, fact or summary", start)
        if len(found) > 1:
            raise invalid("id", f"is the start of several ids, such as {' and '.join(found)}")
        return pb.ResolveIdResponse(id=found[0], kind=messages.kind_of(found[0]))

    async def list_episodes(self, request: pb.ListEpisodesRequest, caller: Caller) -> pb.ListEpisodesResponse:
        name, page = caller.space(request.space), Page(request, 0)
        conversation = fields.optional_text(request.conversation, "conversation", fields.ID_BYTES)
        at = await fix_moments(self._database, [name], fields.instant(request, "known_at"))
        after = page.cursor
        if request.around:
            if conversation:
                raise invalid("around", "cannot go with conversation")
            middle = await self._version_at(at, fields.required_text(request.around, "around", fields.KEY_BYTES))
            if not (conversation := middle.conversation):
                return pb.ListEpisodesResponse(episodes=[messages.episode(middle)])
            if page.is_first:
                before = at.spaces[0].id, middle, (page.size - 1) // 2, at.known_at
                after = await self._database.read(episodes.position_before, *before)
        if not at.spaces:
            return pb.ListEpisodesResponse()
        found, following = await self._database.read(
            episodes.page,
            at.spaces[0].id,
            after=after,
            conversation=conversation,
            known_at=at.known_at,
            limit=page.size,
            characters=_PAGE_CHARACTERS,
        )
        listed = (messages.episode(replace(episode, recorded_to=None)) for episode in found)
        return pb.ListEpisodesResponse(episodes=listed, next_page_token=page.token(following))

    async def update_space(self, request: pb.UpdateSpaceRequest, caller: Caller) -> pb.UpdateSpaceResponse:
        write, reason = self._committer.write_for(request, caller), fields.reason(request.reason)
        body = Body(hold=request.hold) if request.HasField("hold") else Body()
        body |= Body(receipts=request.receipts) if request.HasField("receipts") else Body()
        body |= Body(extraction=request.extraction) if request.HasField("extraction") else Body()
        body |= Body(resets=fields.resets(request, SETTINGS)) if request.reset else Body()
        if not body:
            raise invalid("hold", "or receipts, extraction or reset must be set")

        def apply(tx: Transaction) -> int:
            change = tx.change(Action.SPACE_UPDATED, "", body, reason)
            spaces.change(tx.connection, tx.space_id, **changes.settings_of(tx.connection, tx.space_id))
            return change.revision

        def answer(connection: Connection, space_id: int, _: int) -> pb.UpdateSpaceResponse:
            return pb.UpdateSpaceResponse(space=_describe(connection, spaces.by_ids(connection, [space_id]))[0])

        return await self._committer.transact(write, apply, answer)

    async def delete_space(self, request: pb.DeleteSpaceRequest, caller: Caller) -> pb.DeleteSpaceResponse:
        name = caller.space(request.space)
        request_id = fields.optional_text(request.request_id, "request_id", fields.KEY_BYTES)
        digest = deletions.request_digest(name, request_id)
        deletion = None if request.dry_run else await self._database.read(deletions.by_request, digest)
        followed: list[str] = []
        if deletion is None:
            report = (await self._database.read(deleting.plan, name, self._database.clock())).report
            followed = self._files.followed(name) if self._files else []
            if request.dry_run:
                report.MergeFrom(pb.DeleteSpaceResponse(existed=bool(followed), followed=followed))
                return report
            # First, or a follower's next batch would make the space anew.
            if self._files and (report.existed or followed):
                await self._files.remove(name)
            deletion = await self._database.write_all(
                deleting.locks_of(name), lambda c: deleting.delete(c, name, digest, followed, self._database.clock())
            )
            self._pipeline.written.fire()
            self._committer.quotas.recount(caller.tenant)
        if deletion:
            await self._pipeline.scrubber.purge(deletion)
        report = deleting.report_of(deletion) if deletion else pb.DeleteSpaceResponse()
        if report.revoked_keys or report.narrowed_keys:
            await asyncio.sleep(TRUSTED_SECONDS)
        pending, notices = await self._pipeline.await_deletions(caller.tenant, _DELETION_WAIT_SECONDS)
        report.MergeFrom(pb.DeleteSpaceResponse(followed=followed, pending=bool(pending), notices=notices))
        return report

    async def get_space(self, request: pb.GetSpaceRequest, caller: Caller) -> pb.GetSpaceResponse:
        found = await self._database.read(spaces.find_all, [caller.space(request.space)])
        if found and found[0].revision:
            return pb.GetSpaceResponse(space=(await self._database.read(_describe, found))[0])
        usual = (await self._database.read(defaults.latest, caller.tenant)).body
        empty = pb.Space(name=request.space, receipts=usual["receipts"], extraction=usual["extraction"])
        return pb.GetSpaceResponse(space=empty)

    async def get_overview(self, request: pb.GetOverviewRequest, caller: Caller) -> pb.GetOverviewResponse:
        space = await self._database.read(spaces.find, caller.space(request.space))
        counted = (
            await self._database.read(_overview, space, self._database.clock()) if space else pb.GetOverviewResponse()
        )
        counted.space.CopyFrom((await self.get_space(pb.GetSpaceRequest(space=request.space), caller)).space)
        return counted

    async def list_spaces(self, request: pb.ListSpacesRequest, caller: Caller) -> pb.ListSpacesResponse:
        page = Page(request, "")
        found = await self._database.read(spaces.page, caller.tenant, page.cursor, page.size + 1, caller.spaces)
        return pb.ListSpacesResponse(
            spaces=await self._database.read(_describe, found[: page.size]),
            next_page_token=page.token(found[page.size - 1].name) if len(found) > page.size else "",
        )

    async def watch(self, request: pb.WatchRequest, caller: Caller) -> AsyncIterator[pb.WatchResponse]:
        name = caller.space(request.space)
        revision = fields.not_negative(request.after_revision, "after_revision")
        announced, uid = False, None
        while not self._draining:
            written = self._pipeline.written.next()
            space = await self._database.read(spaces.find, name)
            head = space.revision if space else 0
            if uid and (space is None or space.uid != uid):
                raise space_gone()
            uid = space.uid if space and head else None
            if revision > head:
                raise invalid("after_revision", f"lies ahead of the space, which is at revision {head}")
            if space and revision < head:
                entries = await self._database.read(_entries_after, space, revision)
                revision = entries[-1].revision
                yield pb.WatchResponse(entries=map(journal_lines.entry_message, entries))
            elif request.stop_at_end:
                return
            elif not announced:
                announced = True
                yield pb.WatchResponse()
            else:
                await wait(written, POLL_SECONDS)
        raise UnavailableError("the server is shutting down", Reason.SHUTTING_DOWN)

    async def get_status(self, request: pb.GetStatusRequest, caller: Caller) -> pb.GetStatusResponse:
        llm_worker = self._pipeline.llm_worker
        return pb.GetStatusResponse(
            disk_problem=await self._pipeline.disk_problem(),
            version=metadata.version("everwhen"),
            database=self._database.dialect,
            embedder=self._pipeline.embedding.status(self._pipeline.worker.failure),
            space_count=await self._database.read(spaces.count, caller.tenant, caller.spaces),
            backlog=await self._database.read(backlog.count_for_tenant, caller.tenant),
            judge=status_of(self._pipeline.judge),
            follow_up_backlog=await self._database.read(backlog.count_for_tenant, caller.tenant, deferred=True),
            vector_backlog=await self._database.read(backlog.count_for_tenant, caller.tenant, [Task.EMBED]),
            llm=await self._database.read(_llm_status, llm_worker, caller) if llm_worker else None,
        )


def _entries_after(connection: Connection, space: Space, revision: int) -> list[Entry]:
    entries = journal.after(connection, space.id, revision, 1000)
    if not spaces.by_ids(connection, [space.id]):
        raise space_gone()
    return entries


def _llm_status(connection: Connection, llm_worker: LlmWorker, caller: Caller) -> pb.LlmStatus:
    """The tokens are those of all tenants together, and so the operator's to see."""
    sees_all = caller.role == Role.OPERATOR
    refused = backlog.count_for_tenant(connection, caller.tenant, [Task.LLM_EXTRACT], refused=True)
    return pb.LlmStatus(
        model=llm_worker.llm.model,
        problem=llm_worker.problem_with(refused),
        backlog=backlog.count_for_tenant(connection, caller.tenant, [Task.LLM_EXTRACT]),
        tokens_today=usage.since(connection, llm_worker.llm.today) if sees_all else 0,
        tokens_total=usage.since(connection, 0) if sees_all else 0,
        daily_token_cap=llm_worker.llm.daily_tokens,
        proposals=llm_worker.proposals if sees_all else 0,
        dropped_proposals=llm_worker.dropped if sees_all else 0,
    )


def _describe(connection: Connection, found: Sequence[Space]) -> list[pb.Space]:
    waiting = backlog.count_by_space(connection, [space.id for space in found])
    return [messages.of(pb.Space, space, backlog=waiting.get(space.id, 0)) for space in found]


def _overview(connection: Connection, space: Space, now: Instant) -> pb.GetOverviewResponse:
    growth = overview.growth(connection, space.id)
    return pb.GetOverviewResponse(
        fact_count=overview.true_facts(connection, space.id, max(now, space.clock)),
        conflict_count=overview.open_conflicts(connection, space.id),
        summary_count=overview.current_summaries(connection, space.id),
        growth=[pb.Growth(occurred_at=messages.timestamp(at), episode_count=count) for at, count in growth],
    )
