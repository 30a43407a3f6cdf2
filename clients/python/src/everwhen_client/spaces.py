"""Spaces, their background work, and the server's status."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from everwhen_client import plans, wire
from everwhen_client.errors import PermissionDeniedError, UnauthenticatedError, UnimplementedError
from everwhen_client.plans import Plan, call
from everwhen_client.v1 import ingest_pb2 as pb
from everwhen_client.v1 import retrieval_pb2
from everwhen_client.values import Notice, StrEnum

log = logging.getLogger("everwhen")


@dataclass(frozen=True)
class SpaceInfo:
    """`backlog` counts the items that wait for background work."""

    name: str
    revision: int
    created_at: datetime | None
    episode_count: int
    backlog: int
    hold: bool
    receipts: bool
    extraction: bool
    stored_bytes: int
    uid: str | None = None
    """Never given to a later space of the same name. The server's log names a space by it."""


@dataclass(frozen=True)
class Settled:
    """`pending` is 0 unless some work cannot be done at present, and then `notices` says why."""

    pending: int
    notices: tuple[Notice, ...]


@dataclass(frozen=True)
class DeletionReport:
    """What went with a space, or would go. `fact_count` counts the facts that were true at the time.

    `followed` are the logs that the server stops following, and the keys are given by id. `notices` says why bytes of
    the space may still be in the server's files, if they may.
    """

    dry_run: bool
    existed: bool
    episode_count: int
    fact_count: int
    receipt_count: int
    stored_bytes: int
    revision: int
    followed: Sequence[str]
    revoked_keys: Sequence[str]
    narrowed_keys: Sequence[str]
    notices: tuple[Notice, ...]


class ModelState(StrEnum):
    READY = "ready"
    DOWNLOADING = "downloading"
    CONVERTING = "converting"
    LOADING = "loading"
    UNAVAILABLE = "unavailable"
    OFF = "off"


@dataclass(frozen=True)
class ModelStatus:
    name: str | None
    state: ModelState
    problem: str | None
    dimensions: int | None
    downloaded_bytes: int
    total_bytes: int


@dataclass(frozen=True)
class LlmStatus:
    """`problem` says why the `backlog` of episodes is delayed, if it is."""

    model: str
    problem: str | None
    backlog: int
    tokens_today: int
    tokens_total: int
    daily_token_cap: int
    proposals: int = 0
    """Made since the server started."""
    dropped_proposals: int = 0
    """Those of `proposals` that the checks dropped."""


@dataclass(frozen=True)
class Status:
    version: str
    database: str
    embedder: ModelStatus
    space_count: int
    backlog: int
    llm: LlmStatus | None
    vector_backlog: int
    """Those items of `backlog` that wait for their vectors."""
    disk_problem: str | None = None
    """Why writes fail, or why erased text cannot leave the database's files."""
    judge: ModelStatus | None = None
    follow_up_backlog: int = 0
    """Imported items that have yet to be linked to the statements that they follow up. They are not in `backlog`."""


def info(space: str) -> Plan[SpaceInfo]:
    """The space's revision and counts."""
    response = yield from call(wire.build(pb.GetSpaceRequest, space=space), pb.GetSpaceResponse)
    return wire.read(SpaceInfo, response.space)


def configure(
    space: str,
    *,
    hold: bool | None = None,
    receipts: bool | None = None,
    extraction: bool | None = None,
    reset: Sequence[str] = (),
    reason: str = "",
    request_id: str | None = None,
) -> Plan[SpaceInfo]:
    """Set or lift a legal hold, have every search leave a receipt, or switch extraction from episodes off.

    `reset` returns "receipts" or "extraction" to the tenant's default.
    """
    request = plans.write(
        pb.UpdateSpaceRequest,
        request_id,
        space=space,
        hold=hold,
        receipts=receipts,
        extraction=extraction,
        reset=reset,
        reason=reason,
    )
    return wire.read(SpaceInfo, (yield from call(request, pb.UpdateSpaceResponse)).space)


def delete(space: str, *, dry_run: bool = False, request_id: str | None = None) -> Plan[DeletionReport]:
    """Delete the space for good, with its name and its journal, and wait until it has left the server's files.

    Keys that name it lose it, and those that name no other are revoked.
    """
    request = plans.write(pb.DeleteSpaceRequest, request_id, space=space, dry_run=dry_run)
    done = latest = yield from call(request, pb.DeleteSpaceResponse)
    try:
        # Without a deletion there is none to repeat, and a second request could meet a new space.
        while done.existed and latest.pending and not latest.notices:
            latest = yield from call(request, pb.DeleteSpaceResponse)
        if not dry_run:
            yield from _settle_index(space)
    except (UnauthenticatedError, PermissionDeniedError):
        if not (done.revoked_keys or done.narrowed_keys):
            raise
        message = "This key has lost the space, and so cannot wait for the files. The server finishes by itself."
        latest.notices.add(missing="wait", message=message)
    for notice in latest.notices:
        log.warning("The space is deleted. %s", notice.message)
    return wire.read(DeletionReport, done, dry_run=dry_run, notices=wire.notices(latest.notices))


def spaces() -> Plan[list[SpaceInfo]]:
    """Every space that has been written to, by name."""
    return plans.pages(
        pb.ListSpacesRequest(), pb.ListSpacesResponse, lambda page: wire.read_all(SpaceInfo, page.spaces)
    )


def settle(
    space: str,
    *,
    follow_ups: bool = False,
    erasures_only: bool = False,
    on_progress: Callable[[int], object] | None = None,
) -> Plan[Settled]:
    """Wait for the background work on all that was acknowledged. `on_progress` is told how many items are left.

    An import is linked to the statements that it follows up afterwards, and only `follow_ups` waits for that too.
    With `erasures_only`, it waits only until what was erased has left the files.
    Work that cannot be done, as when the embedder cannot be had, is not waited for: a warning is logged instead.
    """
    request = wire.build(pb.SettleRequest, space=space, follow_ups=follow_ups, erasures_only=erasures_only)
    while True:
        response = yield from call(request, pb.SettleResponse)
        if on_progress:
            on_progress(response.pending)
        if not response.pending or response.notices:
            break
        request.revision = response.revision
    for notice in response.notices:
        log.warning("%d items of %s are not settled. %s", response.pending, space, notice.message)
    yield from _settle_index(space)
    return Settled(response.pending, wire.notices(response.notices))


def _settle_index(space: str) -> Plan[None]:
    request = retrieval_pb2.SettleIndexRequest(space=space)
    try:
        while not (yield from call(request, retrieval_pb2.SettleIndexResponse)).settled:
            pass
    except UnimplementedError:
        log.debug("this address hosts ingest alone, so there is no index to wait for")


def status() -> Plan[Status]:
    """The server's version, database, embedder and backlog."""
    return wire.read(Status, (yield from call(pb.GetStatusRequest(), pb.GetStatusResponse)))
