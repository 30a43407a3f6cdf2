"""Adding episodes: from the request's messages to one transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from everwhen.hosting.api import fields, messages
from everwhen.hosting.embedding import Embedding
from everwhen.ingest.episodes.reimports import without_erased_labels
from everwhen.ingest.facts.editing import retract_unsourced
from everwhen.ingest.writes.transaction import NewText, Transaction
from everwhen.ingest.writes.write import Committed, Write, queue_work
from everwhen.memory import episodes as rules
from everwhen.memory.episodes import Draft, Episode, Outcome, Versioning
from everwhen.memory.instants import Instant
from everwhen.memory.journal import Action
from everwhen.store import episodes, erasing, facts, replies, spaces
from everwhen.store.journal import JournalWriter
from everwhen.store.spaces import Space, SpaceName
from everwhen_client.v1 import core_pb2

_ROLES: dict[int, str] = {core_pb2.ROLE_UNSPECIFIED: "user"} | {code: name for name, code in messages.ROLES.items()}
_VERSIONINGS: dict[int, Versioning] = {
    core_pb2.VERSIONING_UNSPECIFIED: Versioning.BY_TEXT,
    core_pb2.VERSIONING_BY_TEXT: Versioning.BY_TEXT,
    core_pb2.VERSIONING_BY_TIME: Versioning.BY_TIME,
    core_pb2.VERSIONING_CURRENT: Versioning.CURRENT,
}
# Both give names, and only a user gives facts.
_READ_ROLES = ("user", "assistant")


async def read_draft(message: core_pb2.Episode, path: str, embedding: Embedding) -> Draft:
    vector = await embedding.supplied(message.vector, f"{path}.vector") if message.vector else None
    return Draft(
        text=fields.required_text(message.text, f"{path}.text", fields.TEXT_BYTES),
        speaker=fields.optional_text(message.speaker, f"{path}.speaker", fields.NAME_BYTES),
        role=fields.choice(message.role, f"{path}.role", _ROLES),
        occurred_at=fields.instant(message, "occurred_at", f"{path}."),
        utc_offset=fields.utc_offset(message.utc_offset_seconds, f"{path}.utc_offset_seconds"),
        time_zone=fields.time_zone(message.time_zone, f"{path}.time_zone"),
        conversation=fields.optional_text(message.conversation, f"{path}.conversation", fields.ID_BYTES),
        source_id=fields.optional_text(message.source_id, f"{path}.source_id", fields.ID_BYTES),
        metadata=fields.metadata(message.metadata, f"{path}.metadata") if message.metadata else {},
        vector=None if vector is None else vector.astype("<f2").tobytes(),
        extract=message.extract or not message.HasField("extract"),
        versioning=fields.choice(message.versioning, f"{path}.versioning", _VERSIONINGS),
    )


@dataclass(frozen=True)
class Added:
    """An erased episode is None. `shaken` are the ids of the facts that stay though a source of theirs was revised."""

    space_uid: str
    revision: int
    results: list[tuple[Outcome, Episode | None]]
    shaken: Sequence[str] = ()


def _stored_versions(connection: Connection, space: Space, drafts: Sequence[Draft]) -> dict[str, list[Episode]]:
    return episodes.by_sources(connection, space.id, {draft.source_id for draft in drafts if draft.source_id})


def check(connection: Connection, name: SpaceName, drafts: Sequence[Draft]) -> list[Outcome]:
    """Raise what `add` would raise, or say what it would do, and store nothing."""
    space = spaces.find(connection, name)
    known = _stored_versions(connection, space, drafts) if space else {}
    sources = (draft.source_id for draft in drafts if draft.source_id)
    barred = erasing.barred_sources(connection, space, sources) if space else set()
    outcomes = []
    for number, draft in enumerate(drafts):
        versions = known.setdefault(draft.source_id, []) if draft.source_id else []
        if draft.source_id in barred:
            outcomes.append(Outcome.ERASED)
        elif rules.repeated_version(draft, versions, f"episodes[{number}]"):
            outcomes.append(Outcome.UNCHANGED)
        else:
            outcomes.append(Outcome.REVISED if versions else Outcome.ADDED)
            versions.append(rules.next_version(draft, None, 0, 0))
    return outcomes


def add(connection: Connection, write: Write, drafts: Sequence[Draft]) -> Committed[Added]:
    writer = write.begin(connection)
    space_id = writer.space.id
    if reply := replies.find(connection, space_id, write.request):
        stored = episodes.by_revisions(connection, space_id, [key for _, key in reply["episodes"]])
        results = [
            (Outcome(done) if key in stored else Outcome.ERASED, stored.get(key)) for done, key in reply["episodes"]
        ]
        repeated = Added(writer.space.uid, reply["revision"], results, reply.get("shaken", ()))
        return Committed(repeated, space_id, range(0))
    added, texts = _append(writer, without_erased_labels(connection, writer.space, drafts))
    keys = [(outcome, episode.revision if episode else 0) for outcome, episode in added.results]
    replies.add(
        connection, space_id, write.request, {"revision": added.revision, "episodes": keys, "shaken": added.shaken}
    )
    return Committed(added, space_id, queue_work(writer, write.embedder, texts, bulk=write.bulk))


def _append(writer: JournalWriter, drafts: Sequence[Draft]) -> tuple[Added, list[NewText]]:
    connection, space = writer.connection, writer.space
    known = _stored_versions(connection, space, drafts)
    barred = erasing.barred_sources(connection, space, (draft.source_id for draft in drafts if draft.source_id))
    results: list[tuple[Outcome, Episode | None]] = []
    new: list[Episode] = []
    texts: list[NewText] = []
    ends: dict[int, Instant] = {}
    for number, draft in enumerate(drafts):
        versions = known.setdefault(draft.source_id, []) if draft.source_id else []
        if draft.source_id in barred:
            results.append((Outcome.ERASED, None))
        elif repeated := rules.repeated_version(draft, versions, f"episodes[{number}]"):
            results.append((Outcome.UNCHANGED, repeated))
        else:
            latest = versions[-1] if versions else None
            episode = rules.next_version(draft, latest, *writer.next)
            writer.append(Action.EPISODE_REVISED if latest else Action.EPISODE_ADDED, episode.id, episode.digest())
            ends |= {latest.revision: episode.recorded_from} if latest else {}
            versions.append(episode)
            new.append(episode)
            writer.count_text(episode.text)
            results.append((Outcome.REVISED if latest else Outcome.ADDED, episode))
            read = space.extraction and draft.extract and draft.role in _READ_ROLES
            texts.append(
                NewText(episode.revision, episode.text, episode.occurred_at, draft.vector, read, draft.role == "user")
            )

    episodes.add(connection, space.id, new)
    episodes.end(connection, space.id, list(ends.items()))
    writer.flush(episode_count=space.episode_count + len(new) - len(ends))
    shaken: list[str] = []
    if ends:
        tx = Transaction(writer)
        supports = facts.supports_by_claims(connection, space.id, retract_unsourced(tx, ends))
        heads = {support.head for support in supports if support.recorded_to is None}
        shaken = sorted(fact.id for fact in facts.believed(connection, space.id, heads, facts.NOW).values())
        tx.withdraw_summaries(ends, "An episode that it cites was revised.")
        tx.close()
    results = [(o, replace(e, recorded_to=ends[e.revision]) if e and e.revision in ends else e) for o, e in results]
    return Added(space.uid, writer.revision, results, shaken), texts
