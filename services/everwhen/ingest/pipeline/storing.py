"""Stores what was read: names become mentions, lasting statements claims, and follow-ups links."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from everwhen.ingest.facts import linking, voting
from everwhen.ingest.facts.voting import Votes
from everwhen.ingest.pipeline.statement_indexes import store_vectors
from everwhen.ingest.writes.tenant_defaults import journal_writer
from everwhen.ingest.writes.transaction import Transaction
from everwhen.ingest.writes.write import queue_work
from everwhen.memory import mentions
from everwhen.memory.changes import Body
from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.memory.follow_ups import time_of
from everwhen.memory.instants import Instant
from everwhen.memory.journal import Action
from everwhen.memory.mentions import Mention
from everwhen.store import backlog, episodes, graph, spaces
from everwhen.store.backlog import Lane, Task
from everwhen.store.spaces import Space
from everwhen.store.vectors import Vector
from everwhen.understanding.reader import Statement, Understood
from everwhen.understanding.readings import ReadBefore

_ACTOR = "extraction"


class Job(NamedTuple):
    task: Task
    lane: Lane
    embedder: str
    uses_llm: bool
    has_judge: bool
    clock: Callable[[], Instant]


class Result(NamedTuple):
    """`vectors` are those of its sentences, and `following` is what is left to do for it."""

    statement: Statement
    understood: Understood
    vectors: Sequence[Vector]
    following: Task | None


def still_current(connection: Connection, space: Space, task: Task, revisions: Sequence[int]) -> set[int]:
    """Finish jobs, and return those whose result is wanted: not erased, not revised, and not done by another server."""
    owed = backlog.finish(connection, space.id, task, revisions)
    return owed - episodes.ended_among(connection, space.id, owed)


def store(
    connection: Connection, readings: ReadBefore, space: Space, job: Job, results: Sequence[Result], votes: Votes
) -> None:
    """Raises `VoteNeeded`."""
    space = spaces.require(connection, space.id)
    wanted = still_current(connection, space, job.task, [each.statement.revision for each in results])
    results = [each for each in results if each.statement.revision in wanted]
    tx = Transaction(journal_writer(connection, space, _ACTOR, job.clock()), readings)
    is_extracted = space.extraction and job.task == Task.EXTRACT
    read = [(said, own) for said, own, *_ in results if isinstance(said, Episode) and is_extracted]
    _store_mentions(tx, read)
    stated = [each.statement for each in results if isinstance(each.statement, Claim)]
    # Without a judge, an import or an upgraded space is left as its rules have made it.
    voting.check(tx, stated if job.has_judge or job.lane == Lane.LIVE else (), votes)
    rivals = voting.record(tx, [draft for _, own in read for draft in own.drafts], votes)
    linking.store(tx, linking.with_rivals(tx, [link for each in results for link in each.understood.links], rivals))
    tx.close()
    store_vectors(connection, space.id, [vector for each in results for vector in each.vectors])
    queue_work(tx.writer, job.embedder, tx.texts, bulk=job.lane == Lane.BULK)
    for task, lane in ((Task.LINK, job.lane), (Task.RELINK, Lane.BULK)):
        left = [each.statement for each in results if each.following == task]
        backlog.add_missing(
            connection, space.id, task, lane, [(s.revision, min(time_of(s), job.clock())) for s in left]
        )
    if job.uses_llm:
        turns = [(said.revision, said.occurred_at) for said, _ in read if said.role == "user"]
        backlog.add(connection, space.id, Task.LLM_EXTRACT, job.lane, turns)


def _store_mentions(tx: Transaction, read: Sequence[tuple[Episode, Understood]]) -> None:
    stamp = tx.writer.next[1]
    new: list[Mention] = []
    digests = {}
    for episode, understood in read:
        keyed = dict(reversed([(tx.entity_of(name.text), name) for name in understood.names]))
        own = [
            Mention(episode.revision, key, n.text, n.type, n.sentence, episode.occurred_at, stamp)
            for key, n in keyed.items()
        ]
        if own:
            new += own
            digests[str(episode.revision)] = mentions.digest(episode.salt, own)
    if new:
        graph.add_mentions(tx.connection, tx.space_id, new)
        tx.change(Action.NAMES_FOUND, "", Body(mentions=digests), "")
