"""The RPCs of `RetrievalService`."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection

from everwhen import _core
from everwhen.hosting.api import fields, messages
from everwhen.hosting.api.moments import Moments, read_moments
from everwhen.hosting.auth.caller import Caller
from everwhen.hosting.background import Tasks
from everwhen.hosting.embedding import Embedding
from everwhen.hosting.routing.peers import Peer
from everwhen.hosting.rpc.handlers import Service
from everwhen.hosting.settings import Settings
from everwhen.memory import relevance
from everwhen.memory.usefulness import Counts
from everwhen.models import ModelUnavailableError
from everwhen.retrieval import context, following, hits, linking, recalls, receipts, unlinked
from everwhen.retrieval.counting import Counters
from everwhen.retrieval.following import Following
from everwhen.retrieval.indexes import Indexes
from everwhen.retrieval.query import Found, Link, Query, rated, read_query, read_spaces
from everwhen.retrieval.reranking import Reranking
from everwhen.retrieval.shown import Shown
from everwhen.retrieval.space_index import Resources
from everwhen.retrieval.threads import Unjudged
from everwhen.store import backlog, defaults, lookup, replies, spaces
from everwhen.store.database import Database
from everwhen.store.spaces import SpaceName
from everwhen_client.errors import UnavailableError, not_found
from everwhen_client.v1 import core_pb2
from everwhen_client.v1 import retrieval_pb2 as pb

log = logging.getLogger(__name__)

T = TypeVar("T")

_FEEDBACK: dict[int, Counts] = {
    pb.FEEDBACK_OPENED: Counts(opened=1),
    pb.FEEDBACK_CITED: Counts(cited=1),
    pb.FEEDBACK_HELPFUL: Counts(helpful=1),
    pb.FEEDBACK_UNHELPFUL: Counts(unhelpful=1),
}
_KEYWORDS_ONLY = "this search matched words and not meanings"
# An endpoint that hangs must not take the search with it.
_EMBED_SECONDS = 5.0
_FEW_HITS = 30


class RetrievalService(Service):
    descriptor = pb.DESCRIPTOR.services_by_name["RetrievalService"]

    def __init__(self, database: Database, embedding: Embedding, folder: Path, graph: Peer, settings: Settings) -> None:
        self._counters = Counters(settings)
        self._reranking = Reranking(database, settings)
        self._has_llm = bool(settings.llm_model)
        self._database = database
        self._embedding = embedding
        self._graph = graph
        self._recalls = recalls.Recalls(database)
        self._tasks = Tasks()
        self._upkeep = ThreadPoolExecutor(1, "index-upkeep")
        self._embedders = ThreadPoolExecutor(thread_name_prefix="embed-query")
        self.indexes = Indexes(
            Resources(database, folder, embedding.fingerprint, self._upkeep), settings.index_memory_mb << 20
        )

    async def start(self) -> None:
        self.indexes.start()
        self._tasks.repeat("counting recalls", self._recalls.flush_later)

    async def stop(self) -> None:
        await self._tasks.cancel()
        try:
            await self._recalls.flush_all()
        except UnavailableError as error:
            log.warning("the last recalls were not counted: %s", error)
        await self.indexes.stop()
        self._reranking.close()
        self._embedders.shutdown(wait=False, cancel_futures=True)
        await asyncio.to_thread(self._upkeep.shutdown)

    async def search(self, request: pb.SearchRequest, caller: Caller) -> pb.SearchResponse:
        names = read_spaces(request, caller)
        while True:
            # Reading the heads now is what makes every acknowledged write visible, whichever server took it.
            query = read_query(request, await read_moments(self._database, names, request))
            response, shown = await self._answer(request, query, caller)
            if await self._deliver(request, caller, names, query, response, shown):
                return response

    async def get_context(self, request: pb.GetContextRequest, caller: Caller) -> pb.GetContextResponse:
        search, budget = request.search, context.read_budget(request)
        names, count = read_spaces(search, caller), await self._counters.named(request.tokenizer)
        conversation = fields.optional_text(request.conversation, "conversation", fields.ID_BYTES)
        search.limit = context.hits_for(budget)
        if as_usual := not search.HasField("min_relevance"):
            search.min_relevance = relevance.FAINT
        while True:
            query = read_query(search, at := await read_moments(self._database, names, search))
            found, shown = (
                await self._answer(search, query, caller) if query.text.strip() else (pb.SearchResponse(), [])
            )
            shown, is_faint = (
                relevance.worth_showing(shown, lambda each: each.hit.relevance) if as_usual else (shown, False)
            )
            material = await self._database.read(
                context.gather, query, names[0].name, conversation, shown, self._has_llm
            )
            if is_faint:
                found.notices.add(missing="answer", message=relevance.ONLY_FAINT)
            made = await asyncio.to_thread(
                context.assemble, material, shown, at, search.utc_offset_seconds, budget, count
            )
            found.ClearField("hits")
            found.hits.extend(each.message() for each in made.shown)
            if made.omitted or (shown and not made.text):
                left_out = ", ".join(made.omitted[:10]) + ", …" * (len(made.omitted) > 10) or "anything"
                found.notices.add(missing="room", message=f"A budget of {budget:,} tokens has no room for {left_out}.")
            if await self._deliver(search, caller, names, query, found, made.shown, made):
                sizes = {"tokens": made.tokens, "budget": budget}
                return pb.GetContextResponse(text=made.text, found=found, omitted=made.omitted, **sizes)

    async def _deliver(
        self,
        request: pb.SearchRequest,
        caller: Caller,
        names: Sequence[SpaceName],
        query: Query,
        response: pb.SearchResponse,
        shown: Sequence[Shown],
        made: context.Assembled | None = None,
    ) -> bool:
        """Count the recalls, and store any receipt. False if an erasure came between: the answer must be made anew."""
        searched = query.at.spaces
        response.revisions.update({name.name: 0 for name in names} | {space.name: space.revision for space in searched})
        if not (request.uncounted or request.revision or request.HasField("known_at")):
            # What a context holds whatever the query has no score, and was not recalled.
            recalled = (each for each in shown if each.hit.score or not made)
            self._recalls.note(searched, sorted(recalled, key=lambda each: -each.hit.score))
        wanted = request.receipt or request.reference or any(space.receipts for space in searched)
        if not wanted and sum(space.revision > 0 for space in searched) < len(set(names)):
            wanted = (await self._database.read(defaults.latest, caller.tenant)).body["receipts"]
        if not wanted:
            return True
        text, quoted = (made.text, made.quoted) if made else (None, [])
        return await receipts.store(self._database, caller, names, searched, request, response, shown, text, quoted)

    async def _answer(
        self, request: pb.SearchRequest, query: Query, caller: Caller
    ) -> tuple[pb.SearchResponse, list[Shown]]:
        (vector, notices), (linked, ungraphed) = await asyncio.gather(
            self._query_vector(request, query), linking.linked(self._graph, query, caller)
        )
        try:
            found = await self._rank(query, vector, linked)
        except ValueError as error:
            if vector is None:
                raise
            vector = None
            notices = self._embedding.notices(_KEYWORDS_ONLY, f"Its vectors do not fit the stored: {error}")
            found = await self._rank(query, None, linked)
        if query.is_precise:
            found, unread = await self._reranking.rerank(query, found)
            notices += unread
        read = self._database.read_by_key if len(found) <= _FEW_HITS else self._database.read
        shown, sought, lagging = await read(self._fill_in, query, found, vector is not None)
        unjudged = await self._unjudged(query.at, request, sought)
        shown = await self._database.read(
            lambda connection: Following(connection, query.at, query, unjudged).arranged(shown, query)
        )
        for each in () if request.explain else shown:
            each.hit.ClearField("signals")
        notices = [*query.at.notices, *notices, *ungraphed, *lagging, *following.notices(shown)]
        response = pb.SearchResponse(hits=[each.message() for each in shown], notices=notices)
        if query.min_relevance and not shown:
            response.notices.add(missing="answer", message="No stored text matches the query.")
        if query.date and query.period:
            start, end = map(messages.timestamp, query.period)
            phrase = query.text[query.date.start : query.date.end]
            response.period.CopyFrom(pb.QueryPeriod(phrase=phrase, period_from=start, period_to=end))
        return response, shown

    def _fill_in(
        self, connection: Connection, query: Query, found: Sequence[Found], by_meaning: bool
    ) -> tuple[list[Shown], list[unlinked.Seed], list[core_pb2.Notice]]:
        causes = []
        for space in query.at.spaces if by_meaning else ():
            if space.embedder != self._embedding.fingerprint:
                causes.append(f"The vectors of {space.name} are not from this server's embedding model")
            elif backlog.awaits_vectors(connection, space.id):
                causes.append(f"Some items of {space.name} have no vectors yet")
        notices = [
            core_pb2.Notice(missing="vectors", message=f"{cause}, so they were matched by words.") for cause in causes
        ]
        shown = hits.fill_in(connection, query, found)
        return shown, unlinked.seeds(connection, query.at, shown, self._embedding.fingerprint), notices

    async def _unjudged(
        self, at: Moments, request: pb.SearchRequest | pb.GetItemsRequest, sought: Sequence[unlinked.Seed]
    ) -> dict[int, Unjudged]:
        """None for a read of the past, which must give the same for ever."""
        if not sought or request.revision or request.HasField("known_at"):
            return {}
        found = await self._on_indexes(at, lambda indexes: unlinked.search(indexes, at, sought))
        return await self._database.read(unlinked.links, at.spaces, sought, found)

    async def get_items(self, request: pb.GetItemsRequest, caller: Caller) -> pb.GetItemsResponse:
        name, ids = caller.space(request.space), fields.item_ids(request.ids)
        at = await read_moments(self._database, [name], request)
        shown = await self._database.read(hits.by_ids, at, ids)
        sought = await self._database.read(unlinked.seeds, at, shown, self._embedding.fingerprint)
        unjudged = await self._unjudged(at, request, sought)
        await self._database.read(lambda connection: Following(connection, at, None, unjudged).follow(shown))
        notices = [*at.notices, *following.notices(shown)]
        return pb.GetItemsResponse(hits=[each.message() for each in shown], notices=notices)

    async def _query_vector(
        self, request: pb.SearchRequest, query: Query
    ) -> tuple[bytes | None, list[core_pb2.Notice]]:
        if request.vector:
            return (await self._embedding.supplied(request.vector, "vector")).tobytes(), []
        if "vector" in query.disabled or not query.text.strip():
            return None, []
        if (embedder := await self._embedding.soon()) is None:
            return None, self._embedding.notices(_KEYWORDS_ONLY)
        text = await self._on_indexes(query.at, query.respelt)
        try:
            async with asyncio.timeout(_EMBED_SECONDS):
                rows = await asyncio.get_running_loop().run_in_executor(self._embedders, embedder.embed, [text])
        except (ModelUnavailableError, TimeoutError) as error:
            return None, self._embedding.notices(_KEYWORDS_ONLY, str(error) or "it did not answer in time")
        return rows[0].astype("<f4").tobytes(), []

    async def _rank(self, query: Query, vector: bytes | None, linked: list[Link]) -> list[Found]:
        found, items = await self._on_indexes(query.at, lambda indexes: query.run(indexes, vector, linked))
        return rated(found, items, query.min_relevance)

    async def _on_indexes(self, at: Moments, work: Callable[[list[_core.Index]], T]) -> T:
        async def attempt() -> T:
            return await asyncio.to_thread(work, [await self.indexes.current(space) for space in at.spaces])

        try:
            return await attempt()
        except _core.CoreError as error:
            for space in at.spaces:
                await self.indexes.discard(space, error)
            return await attempt()

    async def get_receipt(self, request: pb.GetReceiptRequest, caller: Caller) -> pb.GetReceiptResponse:
        name, receipt_id = caller.space(request.space), fields.item_id(request.id)
        return pb.GetReceiptResponse(receipt=await self._database.read(receipts.replay, caller, name, receipt_id))

    async def list_receipts(self, request: pb.ListReceiptsRequest, caller: Caller) -> pb.ListReceiptsResponse:
        return await self._database.read(receipts.page, caller.space(request.space), request)

    async def give_feedback(self, request: pb.GiveFeedbackRequest, caller: Caller) -> pb.GiveFeedbackResponse:
        name, ids = caller.space(request.space), fields.item_ids(request.ids)
        counts = fields.choice(request.feedback, "feedback", _FEEDBACK)
        identity = fields.request(request, request.request_id)

        def write(connection: Connection) -> None:
            if (space := spaces.find(connection, name)) is None:
                raise not_found("episode, fact or summary", ids[0])
            if replies.find(connection, space.id, identity) is None:
                revisions = lookup.revisions_of(connection, space.id, ids)
                recalls.store(connection, name, dict.fromkeys(revisions, counts), self._database.clock())
                replies.add(connection, space.id, identity, True)

        await self._database.write(name, write)
        return pb.GiveFeedbackResponse()

    async def flush_recalls(self, request: pb.FlushRecallsRequest, caller: Caller) -> pb.FlushRecallsResponse:
        await self._recalls.flush(caller.space(request.space))
        return pb.FlushRecallsResponse()

    async def settle_index(self, request: pb.SettleIndexRequest, caller: Caller) -> pb.SettleIndexResponse:
        space = await self._database.read(spaces.find, caller.space(request.space))
        await self.indexes.settle_deletions(strictly=space is None)
        return pb.SettleIndexResponse(settled=space is None or await self.indexes.settle(space, seconds=1.0))
