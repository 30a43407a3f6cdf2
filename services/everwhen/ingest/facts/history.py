"""What has happened in a slot, change by change."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import Connection

from everwhen.hosting.api import fact_messages, messages
from everwhen.ingest.facts.regions import Regions
from everwhen.memory.changes import Change
from everwhen.memory.claims import Claim, Stance
from everwhen.memory.edits import added_claims
from everwhen.memory.facts import Fact
from everwhen.memory.instants import Instant
from everwhen.memory.journal import Entry
from everwhen.store import changes, claims, episodes, facts, journal
from everwhen.store.lookup import latest_version
from everwhen.store.spaces import Space
from everwhen_client.v1 import facts_pb2 as pb


def page(
    connection: Connection, space: Space, fact_id: str, after: Instant, limit: int
) -> tuple[list[pb.Change], Instant | None]:
    """The changes stamped after `after`, and the stamp to go on from."""
    stated, named = _slot(connection, space.id, latest_version(connection, space.id, fact_id))
    versions = facts.versions(connection, space.id, stated)
    stamps = {claim.recorded_at for claim in stated.values() if not claim.is_erased and claim.corrects is None}
    stamps |= {change.recorded_at for change in named} | {fact.recorded_from for fact in versions}
    ahead = sorted(stamp for stamp in stamps if after < stamp <= space.clock)
    entries = journal.by_stamps(connection, space.id, ahead[:limit])
    following = ahead[limit - 1] if len(ahead) > limit else None
    return describe(connection, space.id, entries, versions, space.clock), following


def _slot(connection: Connection, space_id: int, fact: Fact) -> tuple[dict[int, Claim], list[Change]]:
    """The claims of a fact's region, and of the regions that corrections led from or to."""
    regions = Regions(connection, space_id, changes.vocabulary_at(connection, space_id))
    stated: dict[int, Claim] = {}
    named: dict[int, Change] = {}
    wanted = {fact.head}
    while ahead := claims.by_revisions(connection, space_id, wanted - stated.keys()):
        for claim in ahead.values():
            if claim.revision not in stated:
                stated |= claims.in_region(connection, space_id, regions.around(claim)) | {claim.revision: claim}
        named |= {change.revision: change for change in changes.naming(connection, space_id, stated)}
        wanted = {claim.corrects for claim in stated.values() if claim.corrects}
        wanted |= {claim for change in named.values() for claim in added_claims(change)}
    return stated, list(named.values())


def of_entry(connection: Connection, space_id: int, stamp: Instant) -> pb.Change:
    """One change with the versions that it opened. Of the many that a rule can open, the first 1,000."""
    effects = facts.effects_between(connection, space_id, stamp, stamp).get(stamp)
    versions = sorted(effects.opened, key=lambda fact: fact.head)[:1000] if effects else []
    return describe(connection, space_id, journal.by_stamps(connection, space_id, [stamp]), versions, stamp)[0]


def describe(
    connection: Connection, space_id: int, entries: Collection[Entry], versions: Sequence[Fact], known_at: Instant
) -> list[pb.Change]:
    revisions, stamps = [entry.revision for entry in entries], {entry.recorded_at for entry in entries}
    made = changes.by_revisions(connection, space_id, revisions)
    added = {revision: change.body["adds"] for revision, change in made.items() if "adds" in change.body}
    stated = claims.by_revisions(connection, space_id, [*revisions, *added.values()])
    cited = claims.cited_by(connection, space_id, stated)
    grounds = episodes.by_ids(connection, space_id, {s for c in made.values() for s in c.body.get("sources", ())})
    opened = defaultdict(list)
    shown = [fact for fact in versions if fact.recorded_from in stamps]
    describer = fact_messages.FactMessages(connection, space_id, {fact.head for fact in shown})
    for fact in shown:
        if version := describer.message(fact, known_at):
            opened[fact.recorded_from].append(version)
    described = []
    for entry in sorted(entries, key=lambda entry: entry.revision):
        message = messages.of(pb.Change, entry, id=entry.item_id, facts=opened[entry.recorded_at])
        claim = stated.get(added.get(entry.revision, entry.revision))
        if claim and not claim.is_erased:
            message.claim.CopyFrom(_claim(claim, [citation.episode_id for citation in cited.get(claim.revision, ())]))
            message.reason = claim.reason
            message.sources[:] = message.claim.sources
        if change := made.get(entry.revision):
            message.reason, message.target_id = change.reason, change.target
            message.sources[:] = [source for source in change.body.get("sources", ()) if source in grounds]
        described.append(message)
    return described


def _claim(claim: Claim, sources: Sequence[str]) -> pb.Claim:
    ends = claim.stance == Stance.ENDS
    return messages.of(
        pb.Claim,
        claim,
        cardinality=messages.CARDINALITIES[claim.cardinality],
        valid_from=None if ends else messages.timestamp(claim.valid_from),
        valid_to=messages.timestamp(claim.valid_from if ends else claim.valid_to),
        sources=sources,
    )
