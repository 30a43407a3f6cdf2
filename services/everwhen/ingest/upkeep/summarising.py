"""Storing summaries. One is stored only if all that it rests on is as its maker saw it."""

from collections.abc import Sequence
from dataclasses import replace

from everwhen.ingest.writes.transaction import NewText, Transaction
from everwhen.memory import ids
from everwhen.memory.changes import Body
from everwhen.memory.instants import LATEST, Instant
from everwhen.memory.journal import Action
from everwhen.memory.summaries import Summary
from everwhen.store import episodes, facts, item_status, outdated, spaces, summaries


def latest_if_sound(tx: Transaction, sources: Sequence[int]) -> Instant | None:
    """The time of the latest source. None if any is erased, revised, archived, outdated, ended or in a conflict."""
    here = tx.connection, tx.space_id
    said = [each for each in episodes.by_revisions(*here, sources).values() if each.recorded_to is None]
    believed = facts.believed(*here, sources, facts.NOW).values()
    moments = [each.occurred_at for each in said]
    moments += [fact.valid_from for fact in believed if fact.valid_to is None and not fact.conflict_id]
    archived = item_status.archived(*here, sources)
    if len(moments) < len(sources) or archived or outdated.outdated(*here, sources, LATEST, facts.NOW):
        return None
    return max(moments, default=None)


def retire(tx: Transaction, summary: Summary, reason: str) -> None:
    tx.change(Action.SUMMARY_WITHDRAWN, summary.id, Body(retires=[summary.revision]), reason)


def store(tx: Transaction, summary: Summary) -> Summary:
    """With the next revision and stamp, and a salt of its own."""
    revision, stamp = tx.writer.next
    summary = replace(summary, revision=revision, recorded_from=stamp, recorded_to=None, salt=ids.new_salt())
    summaries.add(tx.connection, tx.space_id, summary)
    tx.writer.count_text(summary.text)
    tx.writer.append(Action.SUMMARY_ADDED, summary.id, summary.digest())
    tx.texts.append(NewText(revision, summary.text, summary.occurred_at, None))
    if not tx.writer.space.has_summaries:
        spaces.change(tx.connection, tx.space_id, has_summaries=True)
    return summary
