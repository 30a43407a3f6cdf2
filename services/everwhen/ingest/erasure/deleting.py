"""Deleting a space: whether it may go, what goes with it, and the transaction that takes its name."""

import secrets
from dataclasses import dataclass
from typing import Protocol

from google.protobuf import json_format
from sqlalchemy import Connection

from everwhen.memory.defaults import ACTOR, policy_in
from everwhen.memory.instants import Instant
from everwhen.memory.journal import Action
from everwhen.memory.retention import protected_from
from everwhen.store import changes, defaults, deletions, grants, journal, keys, overview, receipts, spaces, transfer
from everwhen.store.changes import Topic
from everwhen.store.deletions import Deletion, Stage
from everwhen.store.keys import Key
from everwhen.store.spaces import Space, SpaceName
from everwhen_client.errors import FailedPreconditionError, Reason
from everwhen_client.v1 import ingest_pb2 as pb

# No space can be called so. A key without any pattern would reach them all.
_DELETED = "(deleted)"


class SpaceFiles(Protocol):
    """What a server keeps of spaces in its data folder, outside the database and the indexes."""

    def followed(self, name: SpaceName) -> list[str]:
        """The paths of the logs that are followed into the space."""

    async def remove(self, name: SpaceName) -> None:
        """Nothing writes to the space from the folder once this has returned."""


@dataclass(frozen=True)
class Plan:
    space: Space | None
    keys: list[Key]
    report: pb.DeleteSpaceResponse


def locks_of(name: SpaceName) -> list[SpaceName]:
    return [name, transfer.hidden_name(name), keys.LOCK]


def plan(connection: Connection, name: SpaceName, now: Instant) -> Plan:
    """A space that was never written to may have receipts, or a restore under way."""
    space, (receipt_count, searched_at) = spaces.find(connection, name), receipts.tally(connection, name)
    _require_free(connection, name, space, max(searched_at, _last_change(connection, space)), now, "the space")
    for other, shared_at in receipts.sharers(connection, name).items():
        holder = "another space that shares a receipt with this one"
        _require_free(connection, other, spaces.find(connection, other), shared_at, now, holder)
    if not (space or receipt_count or spaces.find(connection, transfer.hidden_name(name))):
        return Plan(None, [], pb.DeleteSpaceResponse())
    naming = keys.naming(connection, name)
    report = pb.DeleteSpaceResponse(existed=True, receipt_count=receipt_count)
    for key in (key for key in naming if key.revoked_at is None):
        (report.narrowed_keys if set(key.spaces) - {name.name} else report.revoked_keys).append(key.id)
    if space:
        report.episode_count, report.stored_bytes = space.episode_count, space.stored_bytes
        report.fact_count = overview.true_facts(connection, space.id, max(now, space.clock))
        report.revision = space.revision
    return Plan(space, naming, report)


def _last_change(connection: Connection, space: Space | None) -> Instant:
    """Lifting a hold, setting a policy or linking old statements is no memory, and starts no retention period."""
    others = Action.SPACE_UPDATED, Action.POLICY_SET, Action.FOLLOW_UP_LINKED
    return journal.last_stamp_without(connection, space.id, ACTOR, others) if space else 0


def _require_free(
    connection: Connection, name: SpaceName, space: Space | None, changed_at: Instant, now: Instant, holder: str
) -> None:
    if space and space.hold:
        raise FailedPreconditionError(f"{holder} is under a legal hold, which refuses deletion", Reason.LEGAL_HOLD)
    own = policy_in(changes.on_topic(connection, space.id, Topic.POLICY), inherited=False) if space else None
    policy = own or defaults.latest(connection, name.tenant).body["policy"]
    if changed_at and policy and (since := protected_from(policy, now)) is not None and changed_at > since:
        message = f"{holder} has a minimum retention period, and a change or a receipt that is still within it"
        raise FailedPreconditionError(message, Reason.MINIMUM_RETENTION)


def delete(
    connection: Connection, name: SpaceName, digest: bytes | None, followed: list[str], now: Instant
) -> Deletion | None:
    """Within a write under `locks_of(name)`. None if there is nothing to delete."""
    if earlier := deletions.by_request(connection, digest):
        return earlier
    found = plan(connection, name, now)
    if not (found.report.existed or followed):
        return None
    for key in found.keys:
        _take_from_key(connection, key, name.name, now)
    grants.remove_for_space(connection, name)
    receipts.redact_shared(connection, name)
    transfer.drop(connection, transfer.hidden_name(name))
    found.report.existed = True
    former_id, reply = found.space.id if found.space else None, json_format.MessageToDict(found.report)
    deletion = Deletion(secrets.token_hex(16), name.tenant, former_id, Stage.ROWS.value, digest, reply)
    deletions.begin(connection, name, deletion)
    return deletion


def _take_from_key(connection: Connection, key: Key, name: str, now: Instant) -> None:
    """A later space of the same name is another's, and the key must not reach it."""
    if others := [pattern for pattern in key.spaces if pattern != name]:
        keys.change(connection, key.id, spaces=others)
        return
    labels = {"name": key.name.replace(name, _DELETED), "request_id": "" if name in key.request_id else key.request_id}
    keys.change(connection, key.id, spaces=[_DELETED], revoked_at=key.revoked_at or now, **labels)


def report_of(deletion: Deletion) -> pb.DeleteSpaceResponse:
    return json_format.ParseDict(deletion.reply, pb.DeleteSpaceResponse())
