"""Nightly runs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from everwhen_client import plans, wire
from everwhen_client.errors import AbortedError, InternalError, Reason
from everwhen_client.plans import Plan, call
from everwhen_client.search import Kind
from everwhen_client.v1 import consolidation_pb2 as pb
from everwhen_client.v1 import upkeep_pb2
from everwhen_client.values import FrozenDict, FrozenList, StrEnum


class RunState(StrEnum):
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    UNDONE = "undone"


class RunStep(StrEnum):
    CONDENSE = "condense"
    RATE = "rate"
    CHECK = "check"
    RETAIN = "retain"
    SUMMARISE = "summarise"


@dataclass(frozen=True)
class RunChange:
    """`operation` is condensed, rated, replaced, flagged, merge_proposed, archived, erased, summarised or withdrawn.
    For a conflict that was put to the LLM, it is suggested or unanswered.
    It is redacted for a block's line, a reason or a receipt, and in a preview `other_text` is then the line or reason.

    The texts are the starts of the items', and go with an erasure.
    """

    operation: str
    reason: str
    item_id: str | None
    kind: Kind | None
    text: str | None
    other_id: str | None
    other_text: str | None
    change_id: str | None


@dataclass(frozen=True)
class Run:
    """`counts` are by operation. In a list of runs, `changes` is empty."""

    id: str
    state: RunState
    dry_run: bool
    actor: str
    started_at: datetime | None
    finished_at: datetime | None
    step: RunStep | None
    counts: Mapping[str, int]
    failure: str | None
    changes: Sequence[RunChange]


@dataclass(frozen=True)
class UndoneRun:
    """How many of the run's changes were taken back, and how many stay: erasures, and what was edited since."""

    undone_count: int
    kept_count: int


def _read_run(message: pb.Run) -> Run:
    return wire.read(Run, message, counts=FrozenDict(sorted(message.counts.items())), changes=FrozenList())


def _awaited(space: str, run_id: str, on_progress: Callable[[Run], object] | None) -> Plan[Run]:
    while True:
        found = _read_run((yield from call(pb.GetRunRequest(space=space, id=run_id, wait=True), pb.GetRunResponse)).run)
        if found.state != RunState.RUNNING:
            return found
        if on_progress:
            on_progress(found)


def _with_changes(space: str, found: Run) -> Plan[Run]:
    request = pb.ListRunChangesRequest(space=space, id=found.id)
    changes = yield from plans.pages(request, pb.ListRunChangesResponse, lambda page: page.changes)
    return replace(found, changes=wire.read_all(RunChange, changes))


def consolidate(
    space: str,
    dry_run: bool = False,
    *,
    on_progress: Callable[[Run], object] | None = None,
    request_id: str | None = None,
) -> Plan[Run]:
    """Run the nightly steps now, after any run that is at work, and wait. A run that fails raises `InternalError`."""
    request = plans.write(pb.ConsolidateRequest, request_id, space=space, dry_run=dry_run)
    while True:
        try:
            begun = _read_run((yield from call(request, pb.ConsolidateResponse)).run)
            break
        except AbortedError as error:
            other = pb.GetRunRequest(space=space, id=error.metadata["id"], wait=True)
            if (found := (yield from call(other, pb.GetRunResponse))) and on_progress:
                on_progress(_read_run(found.run))
    if not begun.id:
        return begun
    ended = yield from _awaited(space, begun.id, on_progress)
    if ended.failure:
        raise InternalError(f"the run {ended.id} failed: {ended.failure}", Reason.INTERNAL, {"id": ended.id})
    return (yield from _with_changes(space, ended))


def run(space: str, run_id: str) -> Plan[Run]:
    """A run with its report."""
    response = yield from call(wire.build(pb.GetRunRequest, space=space, id=run_id), pb.GetRunResponse)
    return (yield from _with_changes(space, _read_run(response.run)))


def runs(space: str) -> Plan[list[Run]]:
    """The space's runs, newest first."""
    request = wire.build(pb.ListRunsRequest, space=space)
    return plans.pages(request, pb.ListRunsResponse, lambda page: map(_read_run, page.runs))


def undo_run(space: str, run_id: str, reason: str = "") -> Plan[UndoneRun]:
    """Take back a run's changes, except for its erasures. Later runs do not make them again."""
    request, undone, kept = wire.build(upkeep_pb2.UndoRunRequest, space=space, id=run_id, reason=reason), 0, 0
    while True:
        response = yield from call(request, upkeep_pb2.UndoRunResponse)
        undone, kept = undone + response.undone_count, kept + response.kept_count
        if not response.next_page_token:
            return UndoneRun(undone, kept)
        request.page_token = response.next_page_token
