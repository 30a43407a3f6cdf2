"""Commits a write once for each request id, and hands its follow-up work to the pipeline."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import Connection

from everwhen.hosting.api import fields
from everwhen.hosting.auth.caller import Caller
from everwhen.hosting.rpc.admission import Admission
from everwhen.ingest.pipeline.workers import Pipeline
from everwhen.ingest.writes.quotas import Quotas
from everwhen.ingest.writes.reading import until_read
from everwhen.ingest.writes.transaction import Transaction
from everwhen.ingest.writes.write import Committed, Write, queue_work
from everwhen.store import replies
from everwhen.understanding.readings import ReadBefore

R = TypeVar("R")
T = TypeVar("T")

# A longer answer is put together after the commit, where it holds up no other write.
_ANSWERED_AT_ONCE = 16


class Committer:
    def __init__(self, pipeline: Pipeline, admission: Admission) -> None:
        self.pipeline = pipeline
        self.database = pipeline.database
        self.quotas = Quotas(self.database, admission, pipeline.worked_on)

    def write_for(self, request: Any, caller: Caller) -> Write:
        """From a request with `space` and `request_id`."""
        name, identity = caller.space(request.space), fields.request(request, request.request_id)
        return Write(name, caller.actor, identity, self.pipeline.embedding.fingerprint, self.database.clock)

    async def commit(
        self, write: Write, change: Callable[[Connection], Committed[T]], readings: ReadBefore | None = None
    ) -> T:
        attempt = partial(self.quotas.write, write, change)
        with self.pipeline.throttle.during(bulk=write.bulk):
            committed = await (until_read(self.database, write.space, readings, attempt) if readings else attempt())
        await self.pipeline.after_commit(committed.space_id, committed.awaited)
        return committed.answer

    async def transact(
        self,
        write: Write,
        apply: Callable[[Transaction], R],
        answer: Callable[[Connection, int, R], T],
        readings: ReadBefore | None = None,
    ) -> T:
        """Apply a change once for each request id. Its reply is stored as JSON, and so must quote nothing."""

        def change(connection: Connection) -> Committed[T]:
            writer = write.begin(connection)
            space_id, awaited = writer.space.id, range(0)
            if (reply := replies.find(connection, space_id, write.request)) is None:
                tx = Transaction(writer, readings)
                reply = apply(tx)
                tx.close()
                awaited = queue_work(writer, write.embedder, tx.texts, bulk=write.bulk)
                replies.add(connection, space_id, write.request, reply)
            return Committed(answer(connection, space_id, reply), space_id, awaited)

        return await self.commit(write, change, readings)

    async def transact_in_parts(
        self,
        write: Write,
        total: int,
        apply: Callable[[Transaction, int], list[R]],
        answer: Callable[[Connection, int, list[R]], T],
        readings: ReadBefore,
    ) -> T:
        """`transact` for `total` items, of which `apply` takes some at a time, after the number that are done.

        The stored reply grows with each transaction, so a repeat of a request that was cut short goes on from there.
        """

        def change(connection: Connection, done: list[R]) -> Committed[tuple[int, list[R], T | None]]:
            writer = write.begin(connection)
            space_id, awaited = writer.space.id, range(0)
            done = replies.find(connection, space_id, write.request) or done
            if len(done) < total:
                tx, is_first = Transaction(writer, readings), not done
                done = done + apply(tx, len(done))
                tx.close()
                is_whole = is_first and len(done) == total
                awaited = queue_work(writer, write.embedder, tx.texts, bulk=write.bulk or not is_whole)
                (replies.add if is_first else replies.extend)(connection, space_id, write.request, done)
            answered = answer(connection, space_id, done) if len(done) == total <= _ANSWERED_AT_ONCE else None
            return Committed((space_id, done, answered), space_id, awaited)

        done: list[R] = []
        while True:
            part = replace(write, is_begun=bool(done))
            space_id, done, answered = await self.commit(part, partial(change, done=done), readings)
            if len(done) >= total:
                return await self.database.read(answer, space_id, done) if answered is None else answered
