"""Stores what was read: names become mentions, lasting statements claims, and follow-ups links."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from everwhen.ingest.facts import filing, linking, voting
from everwhen.ingest.facts.proposing import Proposals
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
from everwhen.store import backlog, episodes, graph, item_status, spaces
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
    has_judge: bool
    clock: Callable[[], Instant]


class LlmJob(NamedTuple):
    lane: Lane
    embedder: str
    model: str
    clock: Callable[[], Instant]


class Result(NamedTuple):
    """`vectors` are those of its sentences, and `following` is what is left to do. It was read from `start` on."""

    statement: Statement
    understood: Understood
    vectors: Sequence[Vector]
    following: Task | None
    start: int = 0


def _still_current(connection: Connection, space: Space, task: Task, revisions: Sequence[int]) -> set[int]:
    """Finish jobs, and return those whose result is wanted: not erased, not revised, and not done by another server."""
    owed = backlog.finish(connection, space.id, task, revisions)
    return owed - episodes.ended_among(connection, space.id, owed)


def store(
    connection: Connection, readings: ReadBefore, space: Space, job: Job, results: Sequence[Result], votes: Votes
) -> None:
    """Raises `VoteNeeded`."""
    space = spaces.require(connection, space.id)
    wanted = _still_current(connection, space, job.task, [each.statement.revision for each in results])
    results = [each for each in results if each.statement.revision in wanted]
    tx = Transaction(journal_writer(connection, space, _ACTOR, job.clock()), readings)
    is_extracted = space.extraction and job.task == Task.EXTRACT
    read = [(said, own) for said, own, *_ in results if isinstance(said, Episode) and is_extracted]
    _store_mentions(tx, read)
    stated = [each.statement for each in results if isinstance(each.statement, Claim)]
    # Without a judge, an import or an upgraded space is left as its rules have made it.
    voting.check(tx, stated if job.has_judge or job.lane == Lane.LIVE else (), votes)
    rivals = voting.record(tx, [draft for _, own in read for draft in own.drafts], votes)
    # A sentence that is filed becomes another claim, which gets links of its own.
    moved = {
        claim.revision for each in results for claim, filed in each.understood.filings if filing.file(tx, claim, filed)
    }
    links = [link for each in results for link in each.understood.links if moved.isdisjoint((link.older, link.newer))]
    linking.store(tx, linking.with_rivals(tx, links, rivals))
    tx.close()
    store_vectors(connection, space.id, [vector for each in results for vector in each.vectors])
    queue_work(tx.writer, job.embedder, tx.texts, bulk=job.lane == Lane.BULK)
    for task, lane in ((Task.LINK, job.lane), (Task.RELINK, Lane.BULK), (Task.LLM_EXTRACT, job.lane)):
        left = [each.statement for each in results if each.following == task]
        backlog.add_missing(
            connection, space.id, task, lane, [(s.revision, min(time_of(s), job.clock())) for s in left]
        )


def store_llm_reading(
    connection: Connection, readings: ReadBefore, read_in: Space, job: LlmJob, results: Sequence[Result]
) -> None:
    """After an erasure the turns are read again, since the model may have been shown what is gone."""
    space = spaces.require(connection, read_in.id)
    if space.erased_revision != read_in.erased_revision or not space.extraction:
        return
    here, wanted = (connection, space.id), set[int]()
    for turn, rest in ((each.statement.revision, each.understood.rest) for each in results):
        if rest is None or episodes.ended_among(*here, [turn]):
            wanted |= _still_current(connection, space, Task.LLM_EXTRACT, [turn])
        elif backlog.advance(*here, turn, rest, job.clock()):
            wanted.add(turn)
    wanted -= item_status.forgotten(*here, wanted)
    results = sorted(results, key=lambda each: (time_of(each.statement), each.statement.revision))
    read = [(said, own) for said, own, *_ in results if isinstance(said, Episode) and said.revision in wanted]
    tx = Transaction(journal_writer(connection, space, f"llm:{job.model}", job.clock()), readings)
    _store_mentions(tx, read)
    proposals, begun = Proposals(tx), {each.statement.revision for each in results if not each.start}
    # A model of which nothing has passed the checks has not read the turn better than the rules.
    proposals.supersede_rules(
        [said for said, own in read if said.revision in begun and (own.proposals or own.is_whole)]
    )
    for said, own in read:
        for proposal in own.proposals:
            proposals.record(said, proposal)
    linking.store(tx, [link for _, own in read for link in own.links])
    tx.close()
    store_vectors(*here, [vector for each in results for vector in each.vectors])
    queue_work(tx.writer, job.embedder, tx.texts, bulk=job.lane == Lane.BULK)


def _store_mentions(tx: Transaction, read: Sequence[tuple[Episode, Understood]]) -> None:
    stamp = tx.writer.next[1]
    new: list[Mention] = []
    digests = {}
    found = graph.mentions_in(tx.connection, tx.space_id, [episode.revision for episode, own in read if own.names])
    for episode, understood in read:
        keyed = dict(reversed([(tx.entity_of(name.text), name) for name in understood.names]))
        old = [mention for mention in found if mention.episode == episode.revision]
        own = [
            Mention(episode.revision, key, n.text, n.type, n.sentence, episode.occurred_at, stamp)
            for key, n in keyed.items()
            if all(mention.key != key for mention in old)
        ]
        if own:
            new += own
            digests[str(episode.revision)] = mentions.digest(episode.salt, old + own)
    if new:
        graph.add_mentions(tx.connection, tx.space_id, new)
        tx.change(Action.NAMES_FOUND, "", Body(mentions=digests), "")
