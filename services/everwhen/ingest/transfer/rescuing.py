"""Makes a usable space of what a damaged export still holds, and says what it lacks.

Nothing here hides the damage: the journal of a space that lost an entry or an item does not verify.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from everwhen.ingest.writes.transaction import Transaction
from everwhen.ingest.writes.write import Write
from everwhen.memory.blocks import Block
from everwhen.memory.changes import Body, Change, named_claims
from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.memory.erasure import from_ranges
from everwhen.memory.facts import Region
from everwhen.memory.journal import GENESIS, Action, Entry
from everwhen.memory.summaries import Summary
from everwhen.store import blocks, changes, claims, episodes, erasing, gaps, journal, names, spaces, summaries, tables
from everwhen.store.changes import Topic
from everwhen.store.journal import JournalWriter
from everwhen.store.spaces import Space
from everwhen_client.errors import InvalidArgumentError, Reason

_PAGE = 1000
_MOST_LOST_ENTRIES = 100_000
_ITEMS_NAMED = 100
_UNKNOWN = "unknown"
_SHAPING_FACTS = ("claim", "change", "fact", "support", "naming")
_CONSEQUENCES = {
    "entry": "stand-ins by an unknown actor take their place",
    "change": "an edit, decision, setting or erasure no longer counts",
    **dict.fromkeys(("fact", "support"), "the facts were derived again, but a read of the past may lack some"),
    **dict.fromkeys(("citation", "naming", "summary_source", "spelling"), "they were made again"),
    "erased_source": "an import may bring back what was erased",
    "vector": "they are computed again",
}


def damaged(why: str) -> InvalidArgumentError:
    return InvalidArgumentError(f"the export is damaged: {why}", Reason.INVALID_FIELD, {"field": "lines"})


def rescue(connection: Connection, space: Space, write: Write, stated: Any, found: Mapping[str, int]) -> list[str]:
    """`stated` are the counts of records in the space's own record, if that came, and `found` those that came."""
    here = connection, space.id
    counts = stated if isinstance(stated, dict) else {}
    lacking = {
        kind: counts[kind] - n for kind, n in found.items() if type(counts.get(kind)) is int and counts[kind] > n
    }
    losses = [
        f"{count:,} of {counts[kind]:,} `{kind}` records are missing"
        + (f": {_CONSEQUENCES[kind]}" if kind in _CONSEQUENCES else "")
        for kind, count in lacking.items()
    ]
    if stated is None:
        losses.append(
            "the last line is missing, so other records may be too, and an import may bring back what was erased"
        )
    stored = gaps.row_revisions(*here)
    head = _complete_journal(connection, space, stored)
    erasures = [change for change in changes.on_topic(*here, Topic.ERASURE) if "erasure" in change.body]
    erased = {revision for change in erasures for revision in from_ranges(change.body["erasure"]["erased"])}
    lost = sorted(set(range(1, head.revision + 1)) - stored - erased)
    for revision in lost[:_ITEMS_NAMED]:
        [entry] = journal.after(*here, revision - 1, 1)
        when = f"revision {revision:,} ({entry.operation})"
        losses.append(f"{entry.item_id}, of {when}, is lost" if entry.item_id else f"all of {when} is lost")
    losses += [f"{len(lost) - _ITEMS_NAMED:,} more items are lost"] if len(lost) > _ITEMS_NAMED else []
    erasing.delete_items(*here, lost)

    own = gaps.figures(*here)
    own["vector_cursor"] = max(own["vector_cursor"], space.vector_cursor)
    own["erased_revision"] = max([space.erased_revision, *(change.revision for change in erasures)])
    own |= changes.settings_of(*here) if stated is None else {}
    # Only the space's own record says which release gave the claims their keys. The first kept no spellings.
    own |= {"key_version": 1} if stated is None and not found["spelling"] else {}
    clock = max(space.clock, head.recorded_at)
    spaces.change(connection, space.id, revision=head.revision, head_hash=head.hash, clock=clock, **own)
    if losses or lost:
        _link_again(connection, space, head.revision)
    if "spelling" in lacking or (stated is None and found["spelling"]):
        names.learn_again(*here, clock)
    if stated is None or lost or lacking.keys() & _SHAPING_FACTS:
        _derive_again(JournalWriter(connection, spaces.by_ids(connection, [space.id])[0], write.actor, write.clock()))
    return losses


def _complete_journal(connection: Connection, space: Space, stored: set[int]) -> Entry:
    """Searches and histories find an item through its entry. Returns the last one."""
    here = connection, space.id
    present = gaps.entry_revisions(*here)
    if not (last := max(present | stored | {space.revision})):
        raise damaged("none of its items or journal entries can be read")
    if last - len(present) > _MOST_LOST_ENTRIES:
        raise damaged(f"more than {_MOST_LOST_ENTRIES:,} entries of its journal are missing")
    for revision in sorted(set(range(1, last + 1)) - present):
        before = journal.after(*here, revision - 2, 1)[0] if revision > 1 else None
        entry = Entry(revision, before.recorded_at + 1 if before else 1, _UNKNOWN, _UNKNOWN, "", b"", b"", b"")
        for module in (episodes, claims, changes, summaries, blocks):
            for row in module.between(*here, revision, revision):
                entry = _describing(entry, row)
        gaps.add_entry(*here, replace(entry, hash=entry.hash_after(before.hash if before else GENESIS)))
    return journal.after(*here, last - 1, 1)[0]


def _describing(entry: Entry, row: Episode | Claim | Change | Summary | Block) -> Entry:
    """It has no digest, so it vouches for nothing. A claim or a change may have had effects on facts."""
    if isinstance(row, Claim | Change):
        action = row.action if isinstance(row, Change) else Action.CLAIM_RECORDED
        return replace(entry, recorded_at=row.recorded_at, operation=str(action), item_id=row.id, effects=GENESIS)
    if isinstance(row, Episode):
        action = Action.EPISODE_REVISED if row.version > 1 else Action.EPISODE_ADDED
    else:
        action = Action.BLOCK_WRITTEN if isinstance(row, Block) else Action.SUMMARY_ADDED
    return replace(entry, recorded_at=row.recorded_from, operation=str(action), item_id=row.id)


def _pages(last: int) -> Iterator[tuple[int, int]]:
    return ((first, first + _PAGE - 1) for first in range(1, last + 1, _PAGE))


def _link_again(connection: Connection, space: Space, last: int) -> None:
    """An erasure follows these links, and would leave behind what they no longer lead to."""
    here = connection, space.id
    for page in _pages(last):
        stated = claims.between(*here, *page)
        said = episodes.by_revisions(*here, {source for claim in stated for source in claim.sources})
        cited = [(claim.revision, said[source]) for claim in stated for source in claim.sources if source in said]
        gaps.link(*here, tables.citations, [{"claim": c, "episode": e.revision, "episode_id": e.id} for c, e in cited])
        named = [
            (claim, change.revision) for change in changes.between(*here, *page) for claim in named_claims(change.body)
        ]
        left = {
            key for key, claim in claims.by_revisions(*here, {key for key, _ in named}).items() if not claim.is_erased
        }
        gaps.link(
            *here, tables.named_claims, [{"claim": key, "change": change} for key, change in named if key in left]
        )
        written = summaries.between(*here, *page)
        sources = [{"source": source, "summary": each.revision} for each in written for source in each.sources]
        gaps.link(*here, tables.summary_sources, sources)


def _derive_again(writer: JournalWriter) -> None:
    """The present then follows from the claims and changes that are left. The past stays as it came."""
    tx, here = Transaction(writer), (writer.connection, writer.space.id)
    gaps.pair_facts_and_supports(*here)
    regions: dict[str, Region] = {}
    for page in _pages(writer.revision):
        for claim in claims.between(*here, *page):
            region = Region(*tx.vocabulary.keys_around(claim), None if claim.attribute_key else claim.value_key)
            regions[repr(region)] = region
    tx.change(Action.SPACE_RESCUED, "", Body(), "It was restored from a damaged export.", regions=regions.values())
    tx.close()
