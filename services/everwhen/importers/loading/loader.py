"""Sends records to a space, a batch at a time.

It keeps no state that a crash could lose: source ids make every batch safe to send again.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime
from typing import TypeVar

from everwhen.importers.loading import drafts, rows
from everwhen.importers.loading.blocks import load_block
from everwhen.importers.loading.choices import Choices
from everwhen.importers.loading.report import Report
from everwhen.importers.records import Block, Fact, Message, Record, Skipped, Unreadable
from everwhen.memory.imports import IMPORTED_FROM
from everwhen_client import Claim, Episode, InvalidArgumentError, Memory, NotFoundError, Outcome

T = TypeVar("T")
R = TypeVar("R")

# A live write waits for at most one batch's transaction, in which a fact costs as much as several messages.
_BATCH_RECORDS = 500
_FACT_WEIGHT = 5
_BATCH_CHARACTERS = 700_000
_ITEM_FIELD = re.compile(r"(?:episodes|claims)\[(\d+)\]\.?")
_LISTED_EPISODES = 1000


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    weight = characters = 0
    for record in records:
        batch.append(record)
        weight += _FACT_WEIGHT if isinstance(record, Fact) else 1
        characters += len(record.text or "") if isinstance(record, Message | Fact | Block) else 0
        if weight >= _BATCH_RECORDS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, weight, characters = [], 0, 0
    if batch:
        yield batch


def has_imports(memory: Memory) -> bool | None:
    """Whether anything was imported into the space before. None if it is too large to look through."""
    if memory.info().episode_count > _LISTED_EPISODES:
        return None
    return any(IMPORTED_FROM in (episode.metadata or ()) for episode in memory.episodes())


class Loader:
    def __init__(
        self, memory: Memory, choices: Choices, report: Report, *, dry_run: bool = False, space_uid: str | None = None
    ) -> None:
        self._memory, self._choices, self._report, self._dry_run = memory, choices, report, dry_run
        self.space_uid = space_uid
        """That of the space which has the earlier batches. If it is deleted, the next one must not make it anew."""
        self._foreseen: set[int] = set()
        """In a dry run, hashes of the source ids, and of the versions, that would have been stored by now."""
        self._present: set[str] = set()
        self._repeated_rows: list[tuple[Fact, str]] = []
        """With their episodes' ids. They are counted once all facts' source ids are `_present`."""

    def load(self, records: Iterable[Record]) -> None:
        """The next batch is read while one is sent. One sender keeps a conversation's turns in their order."""
        with ThreadPoolExecutor(1, "everwhen-import") as sender:
            sending: Future[None] | None = None
            for batch in _batches(records):
                if sending:
                    sending.result()
                sending = sender.submit(self._send, batch)
            if sending:
                sending.result()
        self._settle_rows()

    def _settle_rows(self) -> None:
        while self._repeated_rows:
            row, episode_id = self._repeated_rows.pop()
            changed_back = rows.is_changed_back(self._memory, row, self._present)
            if changed_back and not self._dry_run:
                claim = drafts.claim_of(replace(row, valid_from=datetime.now(UTC)), episode_id)
                self._memory.record_facts([claim], bulk=True)
            self._report.count(row, Outcome.REVISED if changed_back else Outcome.UNCHANGED)

    def _count(self, record: Message | Fact, outcome: Outcome, episode_id: str = "") -> None:
        if isinstance(record, Fact):
            self._present.add(record.source_id)
        if isinstance(record, Fact) and outcome == Outcome.UNCHANGED and rows.may_be_changed_back(record):
            self._repeated_rows.append((record, episode_id))
        else:
            self._report.count(record, outcome)

    def _send(self, batch: Sequence[Record]) -> None:
        wanted: list[tuple[Message | Fact, Episode]] = []
        since = self._choices.since
        for record in batch:
            if isinstance(record, Block):
                self._load_block(record)
            elif not isinstance(record, Message | Fact):
                self._report.note(record)
            elif since and (drafts.time_of(record) or since) < since:
                self._report.note(Skipped("is older than --since", record.position, 1))
            else:
                wanted.append((record, drafts.episode_of(record, self._choices.speaker)))
        if self._dry_run:
            for record, outcome in self._accepted(wanted, self._memory.preview_episodes):
                self._count(record, self._foresee(record, outcome))
        else:
            self._store(wanted)

    def _load_block(self, block: Block) -> None:
        result = load_block(self._memory, block, dry_run=self._dry_run)
        if isinstance(result, Outcome):
            self._report.count(block, result)
        else:
            self._report.note(result)

    def _foresee(self, record: Message | Fact, outcome: Outcome) -> Outcome:
        """The server knows nothing of a dry run's earlier batches."""
        if outcome not in (Outcome.ADDED, Outcome.REVISED):
            return outcome
        source, version = hash(record.source_id), hash((record.source_id, record.text))
        if source in self._foreseen:
            outcome = Outcome.UNCHANGED if version in self._foreseen else Outcome.REVISED
        self._foreseen.update((source, version))
        return outcome

    def _store(self, wanted: list[tuple[Message | Fact, Episode]]) -> None:
        def add(episodes: list[Episode]) -> Iterable[tuple[Episode, Outcome]]:
            stored = self._memory.add_episodes(episodes, bulk=True, space_uid=self.space_uid)
            self.space_uid = stored.space_uid
            return zip(stored, stored.outcomes, strict=True)

        def claim(claims: list[Claim]) -> Iterable[bool]:
            return (bool(each.change_id) for each in self._memory.record_facts(claims, once_per_source=True, bulk=True))

        owed: list[tuple[Message | Fact, Claim]] = []
        outcomes: dict[int, tuple[Outcome, str]] = {}
        for record, (episode, outcome) in self._accepted(wanted, add):
            # Also for an unchanged episode, since an import may have been killed between the two writes. But a claim
            # cites an episode's latest version, so an earlier one, from an older export, gives none.
            if isinstance(record, Fact) and outcome != Outcome.ERASED and drafts.is_latest(record, episode):
                owed.append((record, drafts.claim_of(record, episode.id)))
                outcomes[id(record)] = outcome, episode.id
            else:
                self._report.count(record, outcome)
        for record, is_new in self._accepted(owed, claim):
            outcome, episode_id = outcomes[id(record)]
            self._count(record, Outcome.ADDED if is_new and outcome == Outcome.UNCHANGED else outcome, episode_id)

    def _accepted(
        self, items: list[tuple[Message | Fact, T]], send: Callable[[list[T]], Iterable[R]]
    ) -> list[tuple[Message | Fact, R]]:
        """Each record with its result. A refusal stores nothing and names its item, so the rest is sent again."""
        while items:
            try:
                results = send([item for _, item in items])
                return list(zip((record for record, _ in items), results, strict=True))
            except (InvalidArgumentError, NotFoundError) as error:
                if not (named := _ITEM_FIELD.match(error.metadata.get("field", ""))):
                    raise
                record, _ = items.pop(int(named[1]))
                reason = f"the server refused it: {str(error).removeprefix(named[0])}"
                # Without a number, it would count as the loss of a whole file.
                place = record.position
                self._report.note(Unreadable(reason, place if place.line else place.at(record=place.record or 1)))
        return []
