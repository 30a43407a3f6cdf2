"""The RPCs of `TransferService`."""

import asyncio
import tempfile
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from types import UnionType
from typing import Any, NamedTuple, TypeAlias

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from everwhen.hosting.auth.caller import Caller
from everwhen.hosting.background import Tasks
from everwhen.hosting.rpc.handlers import Service
from everwhen.ingest.audit import verifying
from everwhen.ingest.facts import upgrading
from everwhen.ingest.transfer import rescuing
from everwhen.ingest.transfer.rescuing import damaged
from everwhen.ingest.writes.committer import Committer
from everwhen.ingest.writes.quotas import Quota
from everwhen.ingest.writes.write import Write
from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.memory.instants import SECOND
from everwhen.memory.summaries import Summary
from everwhen.store import backlog, export_format, lookup, replies, spaces, transfer
from everwhen.store.backlog import Task
from everwhen.store.spaces import Space, SpaceName
from everwhen_client.errors import (
    FailedPreconditionError,
    InvalidArgumentError,
    NotFoundError,
    Reason,
    ResourceExhaustedError,
    invalid,
)
from everwhen_client.v1 import transfer_pb2 as pb

Records: TypeAlias = dict[str, list[dict[str, Any]]]

_CHUNK_BYTES = 1 << 20
_LINES_NAMED = 20
_RESCUE = "; an unverified restore (--unverified) rescues the rest"
_ABANDONED_AFTER = 3600 * SECOND
_WORKED_ON: dict[str, type | UnionType] = {
    Task.EMBED: Episode | Claim | Summary,
    Task.EXTRACT: Episode,
    Task.LINK: Episode | Claim,
    Task.RELINK: Episode | Claim,
    Task.LLM_EXTRACT: Episode,
    Task.SCRUB: object,
}


class _Reply(NamedTuple):
    revision: int
    losses: list[str]


class TransferService(Service):
    descriptor = pb.DESCRIPTOR.services_by_name["TransferService"]

    def __init__(self, committer: Committer) -> None:
        self._committer = committer
        self._database = committer.database
        self._tasks = Tasks()

    async def start(self) -> None:
        self._tasks.repeat("dropping abandoned restores", self._drop_abandoned)

    async def stop(self) -> None:
        await self._tasks.cancel()

    async def _drop_abandoned(self) -> None:
        for hidden in await self._database.read(transfer.abandoned, self._database.clock() - _ABANDONED_AFTER):
            await self._database.write(hidden, transfer.drop, hidden)
        await asyncio.sleep(600)

    async def export_space(
        self, request: pb.ExportSpaceRequest, caller: Caller
    ) -> AsyncIterator[pb.ExportSpaceResponse]:
        """Through a nameless file, so that a slow reader holds no transaction open."""
        name = caller.space(request.space)
        with tempfile.TemporaryFile() as file:

            def write(connection: Connection) -> None:
                if (space := spaces.find(connection, name)) is None:
                    raise NotFoundError(f"the space {name.name} has never been written to", Reason.ITEM_NOT_FOUND)
                file.writelines(export_format.lines(connection, space))

            await self._database.read_still(write)
            file.seek(0)
            number = 1
            while lines := await asyncio.to_thread(file.readlines, _CHUNK_BYTES):
                yield pb.ExportSpaceResponse(lines=b"".join(lines), first_line=number)
                number += len(lines)

    async def restore_space(self, request: pb.RestoreSpaceRequest, caller: Caller) -> pb.RestoreSpaceResponse:
        write = self._committer.write_for(request, caller).without_digest()
        hidden = transfer.hidden_name(write.space)
        try:
            records, broken = await asyncio.to_thread(_read, request)
            revision, losses = await self._restore(write, request, records)
        except (InvalidArgumentError, FailedPreconditionError, ResourceExhaustedError):
            await self._database.write(hidden, transfer.drop, hidden)
            raise
        self._committer.pipeline.written.fire()
        if request.last:
            self._committer.quotas.recount(caller.tenant)
        if request.last and request.unverified:
            losses = losses + await self._database.read_still(lambda connection: _problems(connection, write.space))
        return pb.RestoreSpaceResponse(revision=revision, losses=broken + losses)

    async def _restore(self, write: Write, request: pb.RestoreSpaceRequest, records: Records) -> _Reply:
        """The check lies between two transactions, where it holds up no write."""
        locks, own = [transfer.hidden_name(write.space), write.space], _own_record(records)
        quota = await self._committer.quotas.of(write.space.tenant)
        reply, space = await self._database.write_all(locks, lambda c: _take(c, write, request, records, quota))
        if space is None or not request.last:
            return reply
        await self._database.read_still(lambda connection: _check(connection, space, write, own))
        return await self._database.write_all(locks, lambda connection: _accept(connection, space, write, own))


def _read(request: pb.RestoreSpaceRequest) -> tuple[Records, list[str]]:
    """The records, and in a rescue what is wrong with the other lines."""
    if request.first_line < 1:
        raise invalid("first_line", "must be 1 or more")
    records, broken = defaultdict(list), []
    for number, line in enumerate(request.lines.split(b"\n"), request.first_line):
        try:
            if line.strip() or number == 1:
                # Where the header is lost, a record stands in its place.
                is_first = number == 1 and not (request.unverified and export_format.is_record(line))
                broken += ["the first line, which names the format, is missing"] if number == 1 and not is_first else []
                kind, row = export_format.read(line, is_first=is_first)
                records[kind].append(row)
        except ValueError as error:
            if not request.unverified or isinstance(error, export_format.VersionError):
                message = f"line {number:,} {error}{_RESCUE * (number > 1)}"
                raise InvalidArgumentError(message, Reason.INVALID_FIELD, {"field": "lines"}) from None
            broken.append(f"line {number:,} {error}, and was left out")
    records.pop("header", None)
    more = [f"{len(broken) - _LINES_NAMED:,} more lines were left out"] if len(broken) > _LINES_NAMED else []
    return records, broken[:_LINES_NAMED] + more


def _own_record(records: Records) -> dict[str, Any] | None:
    return records["space"][-1] if records["space"] else None


def _finished(connection: Connection, write: Write) -> _Reply | None:
    """The reply of this request, if it has already filled the target. Nothing else may have."""
    if (target := spaces.find(connection, write.space)) is None:
        return None
    if (reply := replies.find(connection, target.id, write.request)) is not None:
        return _Reply(*reply)
    if target.revision:
        message = f"the space {target.name} is not empty; restore into a new one"
        raise FailedPreconditionError(message, Reason.SPACE_NOT_EMPTY)
    return None


def _dropped() -> InvalidArgumentError:
    return invalid("first_line", "continues a restore that has been dropped; begin again")


def _take(
    connection: Connection, write: Write, request: pb.RestoreSpaceRequest, records: Records, quota: Quota | None
) -> tuple[_Reply, Space | None]:
    """Add the records to the hidden space, which is returned unless the restore is finished."""
    if finished := _finished(connection, write):
        return finished, None
    space = spaces.find(connection, transfer.hidden_name(write.space))
    if space and (earlier := replies.find(connection, space.id, write.request)) is not None:
        return _Reply(*earlier), space
    if request.first_line == 1:
        space = transfer.begin(connection, write.space, write.clock(), write.embedder)
    elif space is None:
        raise _dropped()
    # The clock moves with every request, and so shows whether more has come since a check began.
    clock, size = max(write.clock(), space.clock + 1), space.stored_bytes + transfer.text_bytes(records)
    spaces.change(connection, space.id, clock=clock, stored_bytes=size)
    if quota:
        quota.require_bytes(transfer.hidden_bytes(connection, write.space.tenant))
    losses = []
    for kind in sorted(records.keys() - {"space"}):
        if doubled := transfer.add(connection, space, kind, records[kind]):
            if not request.unverified:
                raise damaged(f"it has the same {kind} twice{_RESCUE}")
            losses.append(f"{doubled:,} `{kind}` records came a second time, and were left out")
    if len(records["space"]) != request.last and not request.unverified:
        raise damaged(f"it does not end with the space's record, so it may have been cut off{_RESCUE}")
    reply, is_rescue = _Reply(0, losses), request.last and request.unverified
    if is_rescue:
        losses += _rescue(connection, space, write, _own_record(records))
        reply = _Reply(_finish(connection, space, write), losses)
    replies.add(connection, space.id, write.request, reply)
    return reply, None if is_rescue else spaces.require(connection, space.id)


def _columns(own: dict[str, Any] | None) -> dict[str, Any]:
    return {name: value for name, value in (own or {}).items() if name not in ("counts", "name")}


def _counts(connection: Connection, space: Space, own: dict[str, Any] | None) -> tuple[Any, dict[str, int]]:
    """Of the records that the space's own record states, and of those that came."""
    return own and own["counts"], {kind: transfer.count(connection, space, kind) for kind in transfer.RECORDS}


def _require_unchanged(connection: Connection, hidden: Space) -> None:
    now = spaces.find(connection, hidden.full_name)
    if now is None or (now.id, now.clock) != (hidden.id, hidden.clock):
        raise _dropped()


def _check(connection: Connection, space: Space, write: Write, own: dict[str, Any] | None) -> None:
    """The space's row takes its revision only afterwards, since background work would begin on it."""
    if _finished(connection, write):
        return
    _require_unchanged(connection, space)
    stated, found = _counts(connection, space, own)
    # An earlier version of the format has fewer types of record.
    if not isinstance(stated, dict) or dict.fromkeys(found, 0) | stated != found:
        raise damaged(f"lines are missing or have been added{_RESCUE}")
    if problem := verifying.first_problem(connection, replace(space, **_columns(own))):
        raise damaged(_described(problem) + _RESCUE)
    for revision, _ in _impossible_jobs(connection, space):
        raise damaged(f"the job of revision {revision} has no item that it could be done for{_RESCUE}")


def _accept(connection: Connection, space: Space, write: Write, own: dict[str, Any] | None) -> _Reply:
    if finished := _finished(connection, write):
        return finished
    _require_unchanged(connection, space)
    spaces.change(connection, space.id, **_columns(own))
    reply = _Reply(_finish(connection, space, write), [])
    replies.extend(connection, space.id, write.request, reply)
    return reply


def _rescue(connection: Connection, space: Space, write: Write, own: dict[str, Any] | None) -> list[str]:
    if own:
        spaces.change(connection, space.id, **_columns(own))
    counts = _counts(connection, space, own)
    try:
        losses = rescuing.rescue(connection, spaces.by_ids(connection, [space.id])[0], write, *counts)
    except (ValueError, TypeError, LookupError, AttributeError, IntegrityError) as error:
        raise damaged(f"its records contradict each other beyond repair ({type(error).__name__})") from error
    for revision, task in list(_impossible_jobs(connection, space)):
        transfer.drop_job(connection, space, revision, task)
        losses.append(f"the job of revision {revision} has no item that it could be done for, and was left out")
    return losses


def _finish(connection: Connection, space: Space, write: Write) -> int:
    """All of the space has come, and is fit to use. Returns its revision."""
    backlog.add_unembedded(connection, space.id, write.embedder)
    transfer.reveal(connection, space, write.space)
    return upgrading.upgraded(connection, spaces.by_ids(connection, [space.id])[0], write.clock()).revision


def _impossible_jobs(connection: Connection, space: Space) -> Iterator[tuple[int, str]]:
    """All tenants share the backlog, where a job that cannot be finished would stay ahead of theirs."""
    for jobs in backlog.pages_of(connection, space.id):
        try:
            items = lookup.items(connection, space.id, {revision for revision, _ in jobs})
        except (ValueError, TypeError, KeyError):
            raise damaged("an item that waits for background work cannot be read") from None
        for revision, task in jobs:
            if not isinstance(items.get(revision), _WORKED_ON.get(task, ())):
                yield revision, task


def _problems(connection: Connection, name: SpaceName) -> list[str]:
    """Of a rescued space: the first, if it has any."""
    space = spaces.find(connection, name)
    return [_described(problem)] if space and (problem := verifying.first_problem(connection, space)) else []


def _described(problem: verifying.Problem) -> str:
    return f"its journal does not verify at revision {problem.revision}: {problem.message}"
