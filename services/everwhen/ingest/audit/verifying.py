"""Checks a stretch of the journal, and the rows that it vouches for."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from sqlalchemy import Connection

from everwhen.memory import defaults, erasure, mentions
from everwhen.memory.blocks import Block
from everwhen.memory.changes import Body, Change, named_claims
from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.memory.facts import Effects, contains
from everwhen.memory.instants import EARLIEST, Instant
from everwhen.memory.journal import GENESIS, Action, Entry, sealed_reason
from everwhen.memory.mentions import Mention
from everwhen.memory.summaries import Summary
from everwhen.store import (
    blocks,
    changes,
    claims,
    episodes,
    facts,
    follow_ups,
    graph,
    item_status,
    journal,
    lookup,
    spaces,
    summaries,
)
from everwhen.store.changes import Topic
from everwhen.store.spaces import Space, SpaceName
from everwhen_client.errors import invalid

_BEYOND = 2**62
_Row: TypeAlias = Episode | Claim | Change | Summary | Block
_TABLES = episodes, claims, changes, summaries, blocks


class Problem(NamedTuple):
    revision: int
    message: str


class Head(NamedTuple):
    revision: int
    hash: bytes

    def __str__(self) -> str:
        return f"{self.revision}:{self.hash.hex()}"


def read_head(text: str) -> Head | None:
    if not text:
        return None
    if not (found := re.fullmatch(r"([0-9]{1,18}):([0-9a-fA-F]{64})", text.strip())):
        raise invalid("head", "must be a revision, a colon and 64 hexadecimal digits")
    return Head(int(found[1]), bytes.fromhex(found[2]))


@dataclass(frozen=True)
class Checked:
    problems: list[Problem]
    head: Head
    is_last: bool


def verify(connection: Connection, name: SpaceName, after: int, limit: int, kept: Head | None) -> Checked:
    """Rows are read outside a transaction, so a fault counts only if no write can have caused the sight of it."""
    while True:
        space = spaces.find(connection, name)
        if space is None:
            missing = [Problem(kept.revision, _KEPT_HEAD_MISSING)] if kept and kept != (0, GENESIS) else []
            return Checked(missing, Head(0, GENESIS), True)
        checked, surplus = _check(connection, space, after, limit, kept)
        latest = spaces.require(connection, space.id)
        if not checked.problems or latest.erased_revision == space.erased_revision:
            problems = checked.problems + (surplus if latest.revision == space.revision else [])
            return replace(checked, problems=sorted(set(problems)))


def first_problem(connection: Connection, space: Space) -> Problem | None:
    """In the whole of a space whose rows stand still."""
    after = 0
    while True:
        checked, surplus = _check(connection, space, after, 1000, None)
        if checked.problems or surplus or checked.is_last:
            return min(checked.problems + surplus, default=None)
        after = checked.head.revision


def _check(
    connection: Connection, space: Space, after: int, limit: int, kept: Head | None
) -> tuple[Checked, list[Problem]]:
    """With the problems that any write since `space` was read would explain."""
    try:
        stretch = _Stretch(connection, space, after, limit)
        checked = Checked(list(stretch.problems(kept)), stretch.head, stretch.is_last)
        return checked, [*stretch.surplus(), *stretch.ratings()]
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        cause = f"a row from here on is not in the stored format ({type(error).__name__})"
        return Checked([Problem(after + 1, cause)], Head(space.revision, space.head_hash), True), []


_KEPT_HEAD_MISSING = "the head that was kept is not in the journal, which has been rewritten or shortened"


class _Stretch:
    def __init__(self, connection: Connection, space: Space, after: int, limit: int) -> None:
        self._here = connection, space.id
        self._space = space
        self._first = after + 1
        found = [e for e in journal.after(*self._here, after - 1, limit + 1) if e.revision <= space.revision]
        self._previous = found.pop(0) if found and found[0].revision == after else None
        self._entries = found[:limit]
        self.is_last = not self._entries or self._entries[-1].revision == space.revision
        self._last = max(after, space.revision) if self.is_last else self._entries[-1].revision
        end = self._entries[-1] if self._entries else self._previous
        self.head = Head(end.revision, end.hash) if end else Head(0, GENESIS)
        self._stamps = (
            self._previous.recorded_at + 1 if self._previous else EARLIEST,
            end.recorded_at if end else EARLIEST,
        )
        self._read_erasures()

    def _read_erasures(self) -> None:
        """Each erasure's own row is checked when its revision's turn comes."""
        self._erased: set[int] = set()
        self._blanked: set[int] = set()
        self._rewritten: dict[Instant, str] = {}
        self._markers: dict[int, str] = {}
        self._redacted: dict[int, str] = {}
        self._wiped_before = 0
        for change in changes.on_topic(*self._here, Topic.ERASURE):
            if body := change.body.get("erasure"):
                erased = set(erasure.from_ranges(body["erased"], self._first, self._last))
                self._erased |= erased
                self._markers = {key: digest for key, digest in self._markers.items() if key not in erased}
                self._markers.update((key, digest) for key, digest in body["markers"] if key in erased)
                self._blanked.update(erasure.from_ranges(body["blanked"], self._first, self._last))
                self._redacted.update(body.get("redacted", ()))
                self._rewritten.update(body["rewritten"])
                self._wiped_before = change.revision if body["everything"] else self._wiped_before

    def problems(self, kept: Head | None) -> Iterator[Problem]:
        yield from self._chain()
        due = kept and self._first <= kept.revision <= (_BEYOND if self.is_last else self._last)
        if kept and due and kept not in [(entry.revision, entry.hash) for entry in self._entries]:
            yield Problem(kept.revision, _KEPT_HEAD_MISSING)
        stated = claims.between(*self._here, self._first, self._last)
        said = episodes.between(*self._here, self._first, self._last)
        made = changes.between(*self._here, self._first, self._last)
        written = summaries.between(*self._here, self._first, self._last)
        versions = blocks.between(*self._here, self._first, self._last)
        yield from self._rows([*said, *stated, *made, *written, *versions])
        yield from self._blocks(versions)
        yield from self._summaries(written, made)
        yield from self._archivings(made)
        yield from self._topics(made)
        yield from self._namings(stated, made)
        yield from self._settings()
        yield from self._mentions(made)
        yield from self._links(made)
        yield from self._citations(stated)
        yield from self._filings(stated, made)
        yield from self._versions(said)
        yield from self._effects()

    def _chain(self) -> Iterator[Problem]:
        previous = self._previous
        for entry in self._entries:
            expected = previous.revision + 1 if previous else self._first
            if entry.revision != expected:
                yield Problem(expected, f"{entry.revision - expected} of the journal's entries are missing here")
            elif entry.hash != entry.hash_after(previous.hash if previous else GENESIS):
                yield Problem(entry.revision, "the journal entry was changed or moved: its hash does not follow")
            previous = entry
        if self.is_last and self.head != (self._space.revision, self._space.head_hash):
            yield Problem(self._space.revision, "the journal does not end at the space's head")

    def _rows(self, stored: Sequence[_Row]) -> Iterator[Problem]:
        entries = {entry.revision: entry for entry in self._entries}
        for revision in entries.keys() - {row.revision for row in stored} - (self._erased - self._markers.keys()):
            yield Problem(revision, f"{entries[revision].item_id} was removed without an erasure")
        for row in stored:
            if (entry := entries.get(row.revision)) is None:
                yield Problem(row.revision, f"{row.id} has no journal entry")
            elif not self._matches(row, entry):
                yield Problem(row.revision, f"{entry.item_id} was changed or moved: it does not match its entry")

    def _matches(self, row: _Row, entry: Entry) -> bool:
        stamp = row.recorded_at if isinstance(row, Claim | Change) else row.recorded_from
        if (row.id, stamp) != (entry.item_id, entry.recorded_at):
            return False
        if row.revision in self._erased:
            return isinstance(row, Claim) and not row.reason and row.digest().hex() == self._markers.get(row.revision)
        if isinstance(row, Block) and row.revision in self._redacted:
            return row.digest().hex() == self._redacted[row.revision]
        if isinstance(row, Claim | Change):
            blank = row.revision in self._blanked and not row.reason
            if not blank and sealed_reason(row.reason_salt or b"", row.reason) != row.reason_seal:
                return False
        return row.digest() == entry.digest

    def _topics(self, made: Sequence[Change]) -> Iterator[Problem]:
        topics = changes.topics_between(*self._here, self._first, self._last)
        undone = changes.by_revisions(*self._here, {key for change in made for key in change.body.get("undoes", ())})
        for change in made:
            subject = next((undone[key] for key in change.body.get("undoes", ()) if key in undone), change)
            if topics.get(change.revision) != changes.topic_of(subject.body):
                yield Problem(change.revision, f"the topic of {change.id} was changed")

    def _namings(self, stated: Sequence[Claim], made: Sequence[Change]) -> Iterator[Problem]:
        """A change counts for a claim only if a row ties them."""
        due = {(claim, change.revision) for change in made for claim in named_claims(change.body)}
        named = claims.by_revisions(*self._here, {claim for claim, _ in due})
        for claim, change in due - changes.namings(*self._here, named):
            if claim in named and not named[claim].is_erased:
                yield Problem(change, f"the change no longer names {named[claim].id}")
        found = changes.namings(*self._here, [claim.revision for claim in stated]) - due
        naming = changes.by_revisions(*self._here, {change for _, change in found})
        names = {key: named_claims(change.body) for key, change in naming.items()}
        for claim, change in found:
            if claim not in names.get(change, ()):
                yield Problem(claim, "the claim is tied to a change that does not name it")

    def _settings(self) -> Iterator[Problem]:
        if not self.is_last:
            return
        made = [c for c in changes.on_topic(*self._here, Topic.SETTING) if c.revision <= self._space.revision]
        if any(getattr(self._space, name) != value for name, value in defaults.settings_of(made).items()):
            yield Problem(self._space.revision, "the space's settings were changed without a journal entry")

    def _mentions(self, made: Sequence[Change]) -> Iterator[Problem]:
        """A change vouches for the mentions that it leaves an episode with, and none begins or ends without one."""
        for change in made:
            digests = {int(revision): digest for revision, digest in change.body.get("mentions", {}).items()}
            found: dict[int, list[Mention]] = defaultdict(list)
            for mention in graph.mentions_in(*self._here, digests, None):
                found[mention.episode].append(mention)
            stamps = {
                key: {s for m in own for s in (m.recorded_from, m.recorded_to) if s} for key, own in found.items()
            }
            bodies = self._said_at(set().union(*stamps.values()))
            for revision, episode in episodes.by_revisions(*self._here, digests).items():
                then = (m for m in found[revision] if contains(m.recorded_from, m.recorded_to, change.recorded_at))
                vouching = (bodies.get(stamp, {}).get("mentions", {}) for stamp in stamps.get(revision, ()))
                if mentions.digest(episode.salt, then) != digests[revision] or any(
                    str(revision) not in each for each in vouching
                ):
                    yield Problem(change.revision, f"the names found in {episode.id} were changed")

    def _links(self, made: Sequence[Change]) -> Iterator[Problem]:
        """A link counts only while a row ties its ends, and none begins or ends without a change."""
        due = {(c.revision, *(end[0] for end in c.body["link"]["ends"])) for c in made if "link" in c.body}
        rows = follow_ups.between(*self._here, self._first, self._last)
        wrong = {revision for revision, *_ in due ^ {row[:3] for row in rows}}
        bodies = self._said_at({row.recorded_to for row in rows})
        ended = (row for row in rows if row.recorded_to is not None)
        wrong |= {
            row.revision for row in ended if row.revision not in bodies.get(row.recorded_to, Body()).get("unlinks", ())
        }
        unlinked = {revision for change in made for revision in change.body.get("unlinks", ())}
        wrong |= {row.revision for row in follow_ups.by_revisions(*self._here, unlinked) if row.recorded_to is None}
        for revision in wrong:
            yield Problem(revision, "a follow-up was changed without a journal entry")

    def _said_at(self, stamps: Collection[Instant | None]) -> dict[Instant | None, Body]:
        entries = journal.by_stamps(*self._here, [stamp for stamp in stamps if stamp is not None])
        return {
            c.recorded_at: c.body for c in changes.by_revisions(*self._here, [e.revision for e in entries]).values()
        }

    def _summaries(self, written: Sequence[Summary], made: Sequence[Change]) -> Iterator[Problem]:
        cited = summaries.citations(*self._here, [summary.revision for summary in written])
        for _, revision in cited ^ {(source, each.revision) for each in written for source in each.sources}:
            yield Problem(revision, "the sources of a summary were changed")
        ends = {revision: change.recorded_at for change in made for revision in change.body.get("retires", ())}
        bodies = self._said_at({summary.recorded_to for summary in written})
        wrong = [
            s for s in written if s.recorded_to and s.revision not in bodies.get(s.recorded_to, {}).get("retires", ())
        ]
        wrong += [s for s in summaries.by_revisions(*self._here, ends).values() if s.recorded_to != ends[s.revision]]
        for summary in wrong:
            yield Problem(summary.revision, f"the recorded period of {summary.id} was changed")

    def _blocks(self, versions: Sequence[Block]) -> Iterator[Problem]:
        """A version ends when the next is written, which may have been erased since."""
        ends = journal.by_stamps(*self._here, [block.recorded_to for block in versions if block.recorded_to])
        writes = {entry.recorded_at for entry in ends if entry.operation == Action.BLOCK_WRITTEN}
        for block in versions:
            later = blocks.versions(*self._here, block.label, block.revision, 1)
            if later and later[0].revision > self._space.revision:
                continue
            end, latest = block.recorded_to, later[0].recorded_from if later else _BEYOND
            if (end is None and later) or (end is not None and (end not in writes or end > latest)):
                yield Problem(block.revision, f"the recorded period of {block.id} was changed")

    def _archivings(self, made: Sequence[Change]) -> Iterator[Problem]:
        """Each change must have its rows, and each row of an item in this stretch its changes."""
        named = {
            item for change in made for item in (*change.body.get("archives", ()), *change.body.get("restores", ()))
        }
        own = item_status.archivings_of(*self._here, named | {entry.revision for entry in self._entries})
        rows, left = [row for each in own.values() for row in each], lookup.items(*self._here, named)
        starts, ends = {(r.revision, r.recorded_from) for r in rows}, {(r.revision, r.recorded_to) for r in rows}
        for change in made:
            due = (change.body.get("archives", ()), starts), (change.body.get("restores", ()), ends)
            if any(item in left and (item, change.recorded_at) not in found for items, found in due for item in items):
                yield Problem(change.revision, "the archiving that this change left was changed or removed")
        bodies = self._said_at({stamp for row in rows for stamp in (row.recorded_from, row.recorded_to)})
        for row in rows:
            ended = row.recorded_to is None or row.revision in bodies.get(row.recorded_to, {}).get("restores", ())
            if not ended or row.revision not in bodies.get(row.recorded_from, {}).get("archives", ()):
                yield Problem(row.revision, "the item was archived or restored without a journal entry")

    def _citations(self, stated: Sequence[Claim]) -> Iterator[Problem]:
        cited = claims.cited_by(*self._here, [claim.revision for claim in stated])
        sources = episodes.by_revisions(*self._here, {source for claim in stated for source in claim.sources})
        for claim in stated:
            expected = [(source, sources[source].id) for source in claim.sources if source in sources]
            if [citation[1:] for citation in cited.get(claim.revision, ())] != expected:
                yield Problem(claim.revision, f"the sources of {claim.id} were changed")

    def _filings(self, stated: Sequence[Claim], made: Sequence[Change]) -> Iterator[Problem]:
        """A claim has other keys than its digest covers only if a change vouches for them."""
        listed = {int(key): change.revision for change in made for key in change.body.get("refiles", ())}
        for claim in claims.by_revisions(*self._here, listed).values():
            if not claim.refiled and not claim.is_erased:
                yield Problem(listed[claim.revision], f"the keys of {claim.id} were changed")
        refiled = [(claim, claim.refiled) for claim in stated if claim.refiled]
        vouching = changes.by_revisions(*self._here, {refiling["revision"] for _, refiling in refiled})
        for claim, refiling in refiled:
            change = vouching.get(refiling["revision"])
            digests = change.body.get("refiles", {}) if change and change.recorded_at == refiling["recorded_at"] else {}
            if digests.get(str(claim.revision)) != claim.filing_digest():
                yield Problem(claim.revision, f"the keys of {claim.id} were changed")

    def _versions(self, said: Sequence[Episode]) -> Iterator[Problem]:
        """A version must end exactly when the next begins."""
        ids = {e.id for e in said if e.recorded_to is not None}
        ids |= {entry.item_id for entry in self._entries if entry.operation == Action.EPISODE_REVISED}
        for versions in episodes.by_ids(*self._here, ids).values():
            for version, end in zip(versions, [*(v.recorded_from for v in versions[1:]), None], strict=True):
                if version.recorded_to != end:
                    yield Problem(version.revision, f"the recorded period of {version.id} was changed")

    def _effects(self) -> Iterator[Problem]:
        effects = facts.effects_between(*self._here, *self._stamps)
        heads = claims.by_revisions(*self._here, {fact.head for each in effects.values() for fact in each.opened})
        for entry in self._entries:
            own = effects.pop(entry.recorded_at, Effects())
            wiped = entry.revision < self._wiped_before
            expected = "" if wiped else self._rewritten.get(entry.recorded_at, entry.effects.hex())
            renamed = any(f.head in heads and not f.recorded_to and f.id != heads[f.head].fact_id for f in own.opened)
            if renamed or own.digest(heads).hex() != expected:
                yield Problem(entry.revision, "the facts that this change left were changed or removed")
        for fact in facts.misranked(*self._here, *self._stamps):
            yield Problem(fact.head, f"the place of {fact.id} in its slot was changed")
        if effects:
            yield Problem(self._first, "facts were changed at a moment that has no journal entry")

    def ratings(self) -> Iterator[Problem]:
        """A rating is the last that a change gave its item, so all are checked at the end."""
        if not self.is_last:
            return
        made = changes.of_actions(*self._here, [Action.ITEMS_RATED, Action.CHANGE_UNDONE])
        due = {item: rating for change in made for item, rating, _ in change.body.get("ratings", ())}
        stored = item_status.all_ratings(*self._here)
        wrong = {item for item in due.keys() | stored.keys() if due.get(item) != stored.get(item)}
        for item in (wrong & stored.keys()) | lookup.items(*self._here, wrong).keys():
            yield Problem(item, "the item's rating was changed without a journal entry")

    def surplus(self) -> Iterator[Problem]:
        """Rows before the first entry, or beyond the head."""
        if self._first == 1 and any(module.between(*self._here, -_BEYOND, 0) for module in _TABLES):
            yield Problem(0, "there are rows before the journal's first entry")
        beyond = self._last + 1, _BEYOND
        if self.is_last and (
            journal.after(*self._here, self._last, 1)
            or any(module.between(*self._here, *beyond) for module in _TABLES)
            or facts.effects_between(*self._here, self._stamps[1] + 1, _BEYOND)
        ):
            yield Problem(self._last + 1, "there are rows beyond the space's head")
