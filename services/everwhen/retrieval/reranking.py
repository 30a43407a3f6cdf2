"""Precise mode: a cross-encoder reads the best hits with the query, for as long as its budget lasts."""

import asyncio
import logging
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import Connection

from everwhen.hosting.settings import Settings
from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.memory.instants import to_datetime
from everwhen.models import ModelUnavailableError
from everwhen.models.spec import DEFAULT_RERANKER, load_reranker
from everwhen.retrieval.query import SHORTLIST, Found, Query
from everwhen.store import lookup
from everwhen.store.database import Database
from everwhen.understanding.rules.statements.foreign import is_foreign
from everwhen.understanding.rules.talk import language_of
from everwhen_client.v1 import core_pb2

if TYPE_CHECKING:
    from everwhen.models.reranker import LocalReranker

log = logging.getLogger(__name__)

_THREADS = 2
_FIRST_LOAD_SECONDS = 45.0
_RETRY_SECONDS = 60.0
# The range of the default model's logits, and what the highest adds as a share of the best score.
_LOWEST, _HIGHEST = -12.0, 12.0
_WEIGHT = 1.0
_CHARACTERS_BEFORE = 200
# Those of strftime follow the locale.
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


class _Passage(NamedTuple):
    """A reply says little without what it answers, and a question may ask who said it, or when."""

    own: str = ""
    told: str = ""
    before: str = ""


class Reranking:
    """The model is loaded by the first precise search, which waits for it."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._name = settings.reranker or DEFAULT_RERANKER
        self._cache = settings.model_cache
        self._languages = settings.reranker_languages
        self._seconds = settings.rerank_ms / 1000
        self._pool = ThreadPoolExecutor(_THREADS, "rerank")
        self._loading: Future[LocalReranker] | None = None
        self._retry_at = 0.0

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    async def rerank(self, query: Query, found: list[Found]) -> tuple[list[Found], list[core_pb2.Notice]]:
        passages = await self._database.read(_passages, query, found[:SHORTLIST])
        if not passages:
            return found, []
        own = [passage.own for passage in passages]
        if not self._knows(query.text) or 2 * sum(map(self._knows, own)) < len(own):
            return found, [_skipped("language", f"its model knows only {', '.join(self._languages)}")]
        try:
            logits = await self._score(await self._model(), query.text, passages)
        except ModelUnavailableError as error:
            return found, [_skipped("reranker", str(error).rstrip("."))]
        best = found[0].score
        for number, logit in enumerate(logits):
            bonus = _WEIGHT * best * min(max((logit - _LOWEST) / (_HIGHEST - _LOWEST), 0.0), 1.0)
            hit = found[number]
            found[number] = hit._replace(score=hit.score + bonus, signals=hit.signals | {"reranker": bonus})
        late = core_pb2.Notice(missing="time", message=f"Precise mode had time for {len(logits)} hits.")
        return sorted(found, key=lambda hit: -hit.score), [late] * (len(logits) < len(passages))

    def _knows(self, text: str) -> bool:
        sample = text[:300]
        return "any" in self._languages or (language_of(sample) in self._languages and not is_foreign(sample))

    async def _score(self, model: "LocalReranker", query: str, passages: Sequence[_Passage]) -> list[float]:
        """Of the first passages, without gaps."""
        deadline, loop = time.monotonic() + self._seconds, asyncio.get_running_loop()
        logits: dict[int, float] = {}
        ahead = iter(list(enumerate(passages)))

        def work() -> None:
            while time.monotonic() < deadline and (following := next(ahead, None)):
                number, passage = following
                logits[number] = model.score(query, passage.told, passage.before)

        await asyncio.gather(*(loop.run_in_executor(self._pool, work) for _ in range(_THREADS)))
        return [logits[number] for number in range(len(logits))]

    async def _model(self) -> "LocalReranker":
        if self._name == "none":
            raise ModelUnavailableError("the setting reranker is none")
        failed = self._loading and self._loading.done() and self._loading.exception()
        if self._loading is None or (failed and time.monotonic() > self._retry_at):
            self._loading = self._begin_loading()
        with suppress(TimeoutError):
            return await asyncio.wait_for(asyncio.wrap_future(self._loading), _FIRST_LOAD_SECONDS)
        raise ModelUnavailableError("its model is still being fetched")

    def _begin_loading(self) -> "Future[LocalReranker]":
        loading: Future[LocalReranker] = Future()
        # A search that gives up must not cancel it.
        loading.set_running_or_notify_cancel()

        def load() -> None:
            try:
                loading.set_result(load_reranker(self._name, self._cache))
            except Exception as error:  # noqa: BLE001 - raised again in each search that waits
                log.warning("the reranker cannot be loaded: %s", error)
                self._retry_at = time.monotonic() + _RETRY_SECONDS
                loading.set_exception(error)

        threading.Thread(target=load, name="reranker-loader", daemon=True).start()
        return loading


def _skipped(missing: str, why: str) -> core_pb2.Notice:
    return core_pb2.Notice(missing=missing, message=f"Precise mode was skipped: {why}.")


def _passage(item: lookup.Item, span: tuple[int, int], before: lookup.Item | None) -> _Passage:
    text = item.wording if isinstance(item, Claim) else item.text[slice(*span)]
    if not isinstance(item, Episode):
        return _Passage(text, text)
    day, who = to_datetime(item.occurred_at, item.utc_offset), (item.speaker or "").strip() or item.role
    lead_in = before.text[-_CHARACTERS_BEFORE:] if isinstance(before, Episode) and not span[0] else ""
    return _Passage(text, f"On {day.day} {_MONTHS[day.month - 1]} {day.year}, {who} said: {text}", lead_in)


def _passages(connection: Connection, query: Query, found: Sequence[Found]) -> list[_Passage]:
    """One that has just been erased is empty."""
    passages = {}
    for number, space in enumerate(query.at.spaces):
        hits = [hit for hit in found if hit.space == number]
        items = lookup.items(connection, space.id, {key for hit in hits for key in (hit.key, hit.before) if key})
        for hit in hits:
            if hit.key in items:
                passages[number, hit.key] = _passage(items[hit.key], hit.span, items.get(hit.before or 0))
    return [passages.get((hit.space, hit.key), _Passage()) for hit in found]
