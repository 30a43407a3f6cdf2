"""Beginning and ending runs, and describing them."""

from collections.abc import Collection, Sequence
from dataclasses import asdict

from sqlalchemy import Connection

from everwhen.consolidation import planning
from everwhen.hosting.api import messages
from everwhen.memory import ids, retention
from everwhen.memory.instants import DAY, LATEST, SECOND, Instant
from everwhen.memory.reporting import Line
from everwhen.store import changes, item_status, journal, lookup, runs, spaces, summaries
from everwhen.store.runs import Run, State
from everwhen_client.errors import AbortedError, Reason
from everwhen_client.v1 import consolidation_pb2 as pb

SCHEDULE = "schedule"
"""The actor of nightly runs."""

# Longer than the worker waits for a service that is down.
_ABANDONED_AFTER = 2 * 3600 * SECOND
_TEXT_CHARACTERS = 200


def is_untaken(run: Run) -> bool:
    """Whether it is a manual run for Temporal, of which no worker has done a page."""
    return run.by_temporal and run.actor != SCHEDULE and not run.step


def begin(
    connection: Connection,
    space_id: int,
    request_id: str,
    actor: str,
    now: Instant,
    *,
    dry_run: bool,
    by_temporal: bool,
) -> tuple[Run, bool]:
    """Within a write. Returns the run, and whether it is new.

    A repeat of a request that Temporal did not take is a new attempt, whose run takes the failed one's place.
    """
    earlier = runs.by_request(connection, space_id, request_id)
    if earlier and not (earlier.failure and is_untaken(earlier)):
        return earlier, False
    if other := runs.at_work(connection, space_id):
        if other.touched_at > now - _ABANDONED_AFTER:
            raise AbortedError("another run is at work on the space", Reason.RUN_IN_PROGRESS, {"id": other.id})
        finish(connection, other.id, "It was abandoned.", now)
    last, latest = runs.last_complete(connection, space_id), runs.page(connection, space_id, LATEST, 1)
    run = Run(
        id=ids.new_id(ids.Prefix.RUN),
        space_id=space_id,
        request_id=request_id,
        actor=actor,
        dry_run=dry_run,
        by_temporal=by_temporal,
        state=State.RUNNING.value,
        step=0,
        started_at=max([now, *(each.started_at + 1 for each in latest)]),
        touched_at=now,
        finished_at=None,
        after_revision=last.until_revision if last else 0,
        until_revision=spaces.by_ids(connection, [space_id])[0].revision,
        counted_after=last.started_at if last else 0,
        swept_revision=last.swept_revision if last else 0,
        failure="",
    )
    if earlier:
        runs.change(connection, earlier.id, **asdict(run))
    else:
        runs.add(connection, run)
    return run, True


def finish(connection: Connection, run_id: str, failure: str, now: Instant, has_work_left: bool = False) -> Run:
    """Within a write. A complete run also says when its space is next worth a night."""
    run = runs.get(connection, run_id)
    if run.finished_at is not None:
        return run
    runs.change(
        connection, run_id, state=(State.FAILED if failure else State.SUCCEEDED).value, failure=failure, finished_at=now
    )
    if not failure and not run.dry_run:
        _set_next_night(connection, run, has_work_left)
    return runs.get(connection, run_id)


def _set_next_night(connection: Connection, run: Run, has_work_left: bool) -> None:
    [space] = spaces.by_ids(connection, [run.space_id])
    here, swept = (connection, space.id), run.swept_revision
    own, undisturbed = changes.policy_of(*here), journal.is_all_by(*here, run.until_revision, runs.ACTOR)
    if own is None and not space.hold and not changes.has_settings_after(*here, run.until_revision):
        swept = max(swept, planning.last_at_stake(*here, retention.DEFAULT, run.started_at))
        runs.change(connection, run.id, swept_revision=swept)
    due_at = LATEST
    if own is None and not space.hold and swept < space.revision:
        due_at = journal.stamp_of(*here, swept + 1) + retention.DEFAULT["rules"][0]["older_than_days"] * DAY
    has_work_left = has_work_left or bool(summaries.queued(*here, 0, 1))
    if has_work_left or (own and own["rules"]) or item_status.counted_since(*here, run.started_at):
        due_at = 0
    spaces.change(*here, tidied_revision=space.revision if undisturbed else run.until_revision, tidy_due_at=due_at)


def described(connection: Connection, found: Sequence[Run]) -> list[pb.Run]:
    counts = runs.counts(connection, [run.id for run in found])

    def message(run: Run) -> pb.Run:
        state, step = f"RUN_STATE_{run.state.upper()}", run.step if run.finished_at is None else 0
        return messages.of(pb.Run, run, state=state, step=step, counts=counts[run.id])

    return list(map(message, found))


def described_lines(connection: Connection, space_id: int, lines: Collection[Line]) -> list[pb.RunChange]:
    """Texts are read from the items, so an erasure takes them out of every report."""
    items = lookup.items(connection, space_id, {revision for line in lines for revision in (line.item, line.other)})
    texts = {revision: item.text[:_TEXT_CHARACTERS] for revision, item in items.items()}
    return [
        pb.RunChange(
            operation=line.operation,
            reason=line.reason,
            item_id=line.item_id,
            kind=messages.kind_of(line.item_id),
            text=texts.get(line.item, ""),
            other_id=lookup.id_of(items[line.other]) if line.other in items else "",
            other_text=line.names or texts.get(line.other, ""),
            change_id=line.change_id,
        )
        for line in lines
    ]
