"""The journal's entries as messages: bare, and with what is still stored of their changes."""

from sqlalchemy import Connection

from everwhen.hosting.api import messages
from everwhen.memory.claims import Claim
from everwhen.memory.journal import Entry
from everwhen.store import changes, journal, lookup
from everwhen_client.v1 import audit_pb2, ingest_pb2

_CHARACTERS = 200


def entry_message(entry: Entry) -> ingest_pb2.JournalEntry:
    hashes = {"digest": entry.digest.hex(), "effects": entry.effects.hex(), "hash": entry.hash.hex()}
    return messages.of(ingest_pb2.JournalEntry, entry, **hashes)


def back_from(connection: Connection, space_id: int, last: int, limit: int) -> list[audit_pb2.JournalLine]:
    entries = journal.after(connection, space_id, max(0, last - limit), min(last, limit))
    revisions = [entry.revision for entry in entries]
    items, made = lookup.items(connection, space_id, revisions), changes.by_revisions(connection, space_id, revisions)
    lines = []
    for entry in reversed(entries):
        line = audit_pb2.JournalLine(entry=entry_message(entry))
        if change := made.get(entry.revision):
            line.target_id, line.reason = change.target, change.reason
        elif isinstance(item := items.get(entry.revision), Claim):
            line.target_id, line.text, line.reason = item.fact_id, item.wording[:_CHARACTERS], item.reason
        elif item:
            line.target_id, line.text = item.id, item.text[:_CHARACTERS]
        lines.append(line)
    return lines
