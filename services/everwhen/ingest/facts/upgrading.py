"""Gives the claims and mentions of a space that an earlier release stored the keys that they would get today.

The first release set more of a spelling aside: legal forms, case, accents. New keys are a journalled change like any
other. Each claim keeps those that it had, and past facts are not touched, so the past reads and verifies as before.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from everwhen.ingest.writes.transaction import Transaction
from everwhen.memory import mentions, refiling
from everwhen.memory.changes import Body, Change, EntitiesBody, in_force, named_claims
from everwhen.memory.claims import Claim, Filing, Refiling
from everwhen.memory.facts import contains
from everwhen.memory.increments import own_horizon
from everwhen.memory.instants import LATEST, Instant
from everwhen.memory.journal import Action
from everwhen.memory.mentions import Mention
from everwhen.memory.summaries import Scope, Summary
from everwhen.memory.values import are_of_several_kinds
from everwhen.memory.vocabulary import Vocabulary
from everwhen.store import backlog, changes, claims, episodes, facts, graph, names, neighbours, spaces, summaries
from everwhen.store.changes import Topic
from everwhen.store.database import Database
from everwhen.store.journal import JournalWriter
from everwhen.store.spaces import Space, SpaceName
from everwhen.understanding.drafts import as_told
from everwhen.understanding.readings import Readings
from everwhen_client.errors import UnavailableError

log = logging.getLogger(__name__)

_ACTOR = "upgrade"
_REASON = "Names and values are told apart as this release does."
_PAGE = 2000


def upgraded(connection: Connection, space: Space, now: Instant) -> Space:
    """Within a write to the space."""
    if space.key_version >= spaces.KEY_VERSION:
        return space
    _upgrade(Transaction(JournalWriter(connection, space, _ACTOR, now)))
    return spaces.by_ids(connection, [space.id])[0]


async def upgrade_all(database: Database) -> None:
    """A write upgrades its own space first. This is for those that are only read."""

    def upgrade(connection: Connection, name: SpaceName) -> None:
        if space := spaces.find(connection, name):
            upgraded(connection, space, database.clock())

    after = 0
    while found := await database.read(spaces.with_old_keys, after, 100):
        for space in found:
            try:
                await database.write(space.full_name, upgrade, space.full_name)
            except UnavailableError:
                raise
            except Exception:
                log.exception("space %d could not be upgraded, and takes no write until it can be", space.id)
        after = found[-1].id


def _upgrade(tx: Transaction) -> None:
    here, old = (tx.connection, tx.space_id), tx.vocabulary
    slots: set[tuple[str, str]] = set()
    irregular: list[Claim] = []
    markers: list[Claim] = []
    edits: list[Change] = []
    refiler = refiling.Refiler(tx.entity_of, old, lambda draft, source, at: as_told(draft, source, at, Readings()))
    for first in range(1, tx.writer.space.revision + 1, _PAGE):
        stated = claims.between(*here, first, first + _PAGE - 1)
        markers += [claim for claim in stated if claim.is_erased]
        stated = [claim for claim in stated if not claim.is_erased]
        slots.update(_refile_page(tx, refiler, stated, graph.mentions_between(*here, first, first + _PAGE - 1)))
        neighbours.reindex(*here, stated)
        made = changes.between(*here, first, first + _PAGE - 1)
        edits += filter(refiling.is_edit, made)
        irregular += [claim for claim in stated if own_horizon(claim) is not None]
        irregular += claims.by_revisions(*here, {claim for each in made for claim in named_claims(each.body)}).values()
    filings = [refiler.filings_of_marker(marker) for marker in markers]
    slots.update(_refile(tx, markers, [each[0] for each in filings]))
    irregular += markers
    slots |= facts.slots_naming(*here, tx.vocabulary.entities.names)
    attributes = (tx.vocabulary.attributes.resolve(key) for key in tx.vocabulary.attributes.rules)
    for attribute in (each for each in attributes if are_of_several_kinds(each.keys)):
        slots |= {(subject, attribute.key) for subject in claims.subjects_with(*here, attribute.keys)}
    if slots:
        tx.derive(refiling.joined(tx.regions.of_slots(slots)), _REASON)
    _repeat_merges(tx)
    for edit in edits:
        _narrow(tx, edit, old)
    _keep_ends(tx, [replace(m, **f._asdict()) for m, own in zip(markers, filings, strict=True) for f in own[1:]])
    for region in tx.regions.of_claims(claims.by_revisions(*here, [claim.revision for claim in irregular]).values()):
        tx.store_horizons(tx.state_of(region))
    written = summaries.between(*here, 1, tx.writer.space.revision)
    _withdraw_summaries(tx, [each for each in written if each.scope == Scope.ENTITY and each.recorded_to is None])
    tx.close()
    backlog.add_unlinked(*here)
    # The spellings are stamped with the moment of the next entry, which a read of the present must have reached.
    spaces.change(*here, key_version=spaces.KEY_VERSION, clock=tx.writer.next[1])


def _refile_page(
    tx: Transaction, refiler: refiling.Refiler, stated: Sequence[Claim], named: Sequence[Mention]
) -> Iterator[tuple[str, str]]:
    """In the journal's order, since a bare name means the one entity that it fitted then."""
    read = {source for claim in stated if not claim.subject for source in claim.sources[:1]}
    sources = episodes.by_revisions(tx.connection, tx.space_id, read)
    filings, moved = [], {}
    items: list[Claim | Mention] = [*stated, *named]
    for item in sorted(items, key=lambda it: it.revision if isinstance(it, Claim) else it.episode):
        if isinstance(item, Claim):
            filings.append(refiler.filing_of(item, sources.get(next(iter(item.sources), 0))))
        elif (key := tx.entity_of(item.name)) != item.key:
            moved[item] = key
    if moved:
        _refile_mentions(tx, moved)
    return _refile(tx, stated, filings)


def _refile_mentions(tx: Transaction, moved: Mapping[Mention, str]) -> None:
    here, stamp = (tx.connection, tx.space_id), tx.writer.next[1]
    graph.close_mentions(*here, list(moved), stamp)
    graph.add_mentions(*here, [replace(mention, key=key, recorded_from=stamp) for mention, key in moved.items()])
    said = episodes.by_revisions(*here, {mention.episode for mention in moved})
    found = defaultdict(list)
    for mention in graph.mentions_in(*here, said):
        found[mention.episode].append(mention)
    digests = {str(revision): mentions.digest(episode.salt, found[revision]) for revision, episode in said.items()}
    tx.change(Action.NAMES_FOUND, "", Body(mentions=digests), _REASON)


def _refile(tx: Transaction, stated: Sequence[Claim], filings: Sequence[Filing]) -> Iterator[tuple[str, str]]:
    """Gives the slots that lose or gain a claim."""
    revision, stamp = tx.writer.next
    refiled = []
    for claim, filing in zip(stated, filings, strict=True):
        if filing != (before := claim.filing_at(LATEST)) and not claim.refiled:
            refiled.append(
                replace(
                    claim, **filing._asdict(), refiled=Refiling(revision=revision, recorded_at=stamp, before=[*before])
                )
            )
            yield from (before[:2], filing[:2])
    if refiled:
        claims.refile(tx.connection, tx.space_id, refiled)
        digests = {str(claim.revision): claim.filing_digest() for claim in refiled}
        tx.change(Action.CLAIMS_REFILED, "", Body(refiles=digests), _REASON)


def _narrow(tx: Transaction, edit: Change, old: Vocabulary) -> None:
    """A pin of "Acme GmbH's status is active" also took the claim that said so of Acme Inc."""
    here, then = (tx.connection, tx.space_id), edit.recorded_at - 1
    named = claims.by_revisions(*here, named_claims(edit.body))
    if edit.revision not in {change.revision for change in in_force(changes.naming(*here, named))}:
        return
    heads = {s.head for s in facts.supports_by_claims(*here, named) if contains(s.recorded_from, s.recorded_to, then)}
    seen = facts.believed(*here, heads, then).values()
    if strays := refiling.strays(edit, named | claims.by_revisions(*here, heads), seen, old, tx.vocabulary):
        body = Body(exempts=[[edit.revision, claim] for claim in strays], about=sorted(named))
        tx.change(Action.CHANGE_UNDONE, "", body, f"{edit.id} no longer applies to what it was not meant for.")


def _keep_ends(tx: Transaction, markers: Sequence[Claim]) -> None:
    """Nothing tells whose an erased claim was. So that no outdated value holds again, it ends that of each namesake."""
    regions = defaultdict(list)
    for marker in markers:
        regions[tx.regions.around(marker, whole=True)].append(marker)
    for region, own in regions.items():
        if ends := refiling.ends_by(own, tx.state_of(region), tx.vocabulary):
            tx.change(Action.FACT_INVALIDATED, "", Body(ends=ends), "A claim that was erased may have ended it.")


def _withdraw_summaries(tx: Transaction, written: Sequence[Summary]) -> None:
    """That of an entity which has come apart may tell of its namesake. The next night makes it anew."""
    here = tx.connection, tx.space_id
    parted = {each.family for each in names.of_families(*here, {s.about for s in written}) if each.key != each.family}
    if stale := [summary for summary in written if summary.about in parted]:
        change = tx.change(Action.SUMMARY_WITHDRAWN, "", Body(retires=[s.revision for s in stale]), _REASON)
        topics = {(summary.scope, summary.about): summary.revision for summary in stale}
        summaries.enqueue(tx.connection, tx.writer.space, topics, change.recorded_at)


def _repeat_merges(tx: Transaction) -> None:
    """A merge of "Acme Inc" named the key that "Acme GmbH" may now have to itself."""
    made = [c for c in in_force(changes.on_topic(tx.connection, tx.space_id, Topic.RULE)) if "entities" in c.body]
    keys = [[tx.entity_of(name) for name in change.body["entities"]["names"]] for change in made]
    # Merges and splits count in their order, so those after the first that is wrong are made again too.
    wrong = next((n for n, change in enumerate(made) if change.body["entities"]["keys"] != keys[n]), len(made))
    for change in reversed(made[wrong:]):
        tx.change(Action.CHANGE_UNDONE, change.id, Body(undoes=[change.revision]), _REASON, concerning=change.body)
    for change, own in zip(made[wrong:], keys[wrong:], strict=True):
        pair = EntitiesBody(same=change.body["entities"]["same"], names=change.body["entities"]["names"], keys=own)
        tx.change(Action(change.action), "", Body(entities=pair), _REASON)
