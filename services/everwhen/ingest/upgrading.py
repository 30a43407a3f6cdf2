"""Gives the claims of a space that an earlier release stored the keys that they would get today.

The first release set more of a spelling aside: legal forms, case, accents. New keys are a journalled change like any
other. Each claim keeps those that it had, and past facts are not touched, so the past reads and verifies as before.
"""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from everwhen.errors import UnavailableError
from everwhen.ingest.book import Book
from everwhen.memory import refiling
from everwhen.memory.changes import Body, EntitiesBody, in_force, named_claims
from everwhen.memory.claims import Claim, Filing, Refiling
from everwhen.memory.increments import own_horizon
from everwhen.memory.instants import LATEST, Instant
from everwhen.memory.journal import Action
from everwhen.memory.values import are_of_several_kinds
from everwhen.store import changes, claims, episodes, facts, spaces
from everwhen.store.changes import Topic
from everwhen.store.database import Database
from everwhen.store.journal import JournalWriter
from everwhen.store.spaces import Space, SpaceName

log = logging.getLogger(__name__)

_ACTOR = "upgrade"
_REASON = "Names and values are told apart as this release does."
_PAGE = 2000


def upgraded(connection: Connection, space: Space, now: Instant) -> Space:
    """Within a write to the space."""
    if space.key_version >= spaces.KEY_VERSION:
        return space
    _upgrade(Book(JournalWriter(connection, space, _ACTOR, now)))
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


def _upgrade(book: Book) -> None:
    here = book.connection, book.space_id
    slots: set[tuple[str, str]] = set()
    irregular: list[Claim] = []
    markers: list[Claim] = []
    refiler = refiling.Refiler(book.entity_of)
    for first in range(1, book.writer.space.revision + 1, _PAGE):
        stated = claims.between(*here, first, first + _PAGE - 1)
        markers += [claim for claim in stated if claim.is_erased]
        stated = [claim for claim in stated if not claim.is_erased]
        sources = episodes.by_revisions(*here, {s for claim in stated if not claim.subject for s in claim.sources[:1]})
        filings = [refiler.filing_of(claim, sources.get(next(iter(claim.sources), 0))) for claim in stated]
        slots.update(_refile(book, stated, filings))
        made = changes.between(*here, first, first + _PAGE - 1)
        irregular += [claim for claim in stated if own_horizon(claim) is not None]
        irregular += claims.by_revisions(*here, {claim for each in made for claim in named_claims(each.body)}).values()
    slots.update(_refile(book, markers, [refiler.filing_of_marker(marker) for marker in markers]))
    irregular += markers
    slots |= facts.slots_naming(*here, book.vocabulary.entities.names)
    attributes = (book.vocabulary.attributes.resolve(key) for key in book.vocabulary.attributes.rules)
    for attribute in (each for each in attributes if are_of_several_kinds(each.keys)):
        slots |= {(subject, attribute.key) for subject in claims.subjects_with(*here, attribute.keys)}
    if slots:
        book.derive(refiling.joined(book.regions.of_slots(slots)), _REASON)
    _repeat_merges(book)
    for region in book.regions.of_claims(claims.by_revisions(*here, [claim.revision for claim in irregular]).values()):
        book.store_horizons(book.state_of(region))
    book.close()
    # The spellings are stamped with the moment of the next entry, which a read of the present must have reached.
    spaces.change(*here, key_version=spaces.KEY_VERSION, clock=book.writer.next[1])


def _refile(book: Book, stated: Sequence[Claim], filings: Sequence[Filing]) -> Iterator[tuple[str, str]]:
    """Gives the slots that lose or gain a claim."""
    revision, stamp = book.writer.next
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
        claims.refile(book.connection, book.space_id, refiled)
        digests = {str(claim.revision): claim.filing_digest() for claim in refiled}
        book.change(Action.CLAIMS_REFILED, "", Body(refiles=digests), _REASON)


def _repeat_merges(book: Book) -> None:
    """A merge of "Acme Inc" named the key that "Acme GmbH" may now have to itself."""
    made = [c for c in in_force(changes.on_topic(book.connection, book.space_id, Topic.RULE)) if "entities" in c.body]
    keys = [[book.entity_of(name) for name in change.body["entities"]["names"]] for change in made]
    # Merges and splits count in their order, so those after the first that is wrong are made again too.
    wrong = next((n for n, change in enumerate(made) if change.body["entities"]["keys"] != keys[n]), len(made))
    for change in reversed(made[wrong:]):
        book.change(Action.CHANGE_UNDONE, change.id, Body(undoes=[change.revision]), _REASON, concerning=change.body)
    for change, own in zip(made[wrong:], keys[wrong:], strict=True):
        pair = EntitiesBody(same=change.body["entities"]["same"], names=change.body["entities"]["names"], keys=own)
        book.change(Action(change.action), "", Body(entities=pair), _REASON)
