"""What fact writes answer. A reply is kept as revisions and stamps, and its message is built from the stored past."""

from collections.abc import Sequence
from typing import TypedDict

from sqlalchemy import Connection

from everwhen.hosting.api import fact_messages
from everwhen.memory.instants import Instant
from everwhen.memory.verdicts import Operation, Verdict
from everwhen.store import facts
from everwhen.store.journal import JournalWriter
from everwhen_client.v1 import facts_pb2 as pb

_OPERATIONS = {operation.value: pb.Operation.Value(f"OPERATION_{operation.name}") for operation in Operation}


class Reply(TypedDict):
    """Versions are given by head and `recorded_from`."""

    operation: str
    why: str
    change: str
    revision: int
    stamp: Instant
    fact: list[int] | None
    replaced: list[list[int]]


def reply_of(writer: JournalWriter, change_id: str, verdict: Verdict) -> Reply:
    return Reply(
        operation=verdict.operation.value,
        why=verdict.why,
        change=change_id,
        revision=writer.revision,
        stamp=writer.clock,
        fact=[verdict.fact.head, verdict.fact.recorded_from] if verdict.fact else None,
        replaced=[[fact.head, fact.recorded_from] for fact in verdict.ended],
    )


def results(connection: Connection, space_id: int, replies: Sequence[Reply]) -> list[pb.FactResult]:
    """Each fact as it stood right after its own claim or edit."""
    keys = [[(key[0], key[1]) for key in (reply["fact"], *reply["replaced"]) if key] for reply in replies]
    versions = facts.by_keys(connection, space_id, {key for each in keys for key in each})
    describer = fact_messages.FactMessages(connection, space_id, {head for head, _ in versions})
    answers = []
    for reply, own in zip(replies, keys, strict=True):
        shown = [describer.message(versions[key], reply["stamp"]) if key in versions else None for key in own]
        answers.append(
            pb.FactResult(
                operation=_OPERATIONS[reply["operation"]],
                reason=reply["why"],
                fact=shown.pop(0) if reply["fact"] else None,
                replaced=[fact for fact in shown if fact],
                change_id=reply["change"],
                revision=reply["revision"],
            )
        )
    return answers
