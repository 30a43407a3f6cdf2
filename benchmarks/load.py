"""Mixed load that remembers what was acknowledged, and checks every search against it."""

import random
import string
import threading
import time
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar

from benchmarks.deployment import KEY_NAME

from everwhen import Client, Episode, FailedPreconditionError, UnavailableError
from everwhen_client.errors import Reason

T = TypeVar("T")

SPACES = ("north", "south", "east", "west")
# Enough for an index to keep files.
_SEEDS = 300
_PAUSE_SECONDS = 0.05
_PATIENCE_SECONDS = 120.0


class Written(NamedTuple):
    space: str
    word: str
    is_fact: bool


@dataclass
class Phase:
    """What clients saw from a fault until they were served again."""

    errors: int = 0
    longest_outage: float = 0.0
    longest_call: float = 0.0


@dataclass
class Tally:
    written: list[Written] = field(default_factory=list)
    calls: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    phases: dict[str, Phase] = field(default_factory=lambda: defaultdict(Phase))
    problems: list[str] = field(default_factory=list)


def _word() -> str:
    return "".join(random.choices(string.ascii_lowercase, k=14))


class Load:
    """`client` must not retry by itself, so that every failure is counted. No write has a source id to save it."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._counting = threading.Lock()
        self._stopped = threading.Event()
        self._rounds: Counter[int] = Counter()
        self.tally = Tally()
        self.phase = "no fault"

    def call(self, kind: str, attempt: Callable[[], T]) -> T:
        """Repeat while the answer is UNAVAILABLE. Any other failure ends the run."""
        began, failures = time.monotonic(), 0
        while True:
            try:
                result = attempt()
                break
            except UnavailableError as error:
                if time.monotonic() - began > _PATIENCE_SECONDS:
                    raise
                failures += 1
                with self._counting:
                    self.tally.errors[error.reason or "no gateway"] += 1
                    self.tally.phases[self.phase].errors += 1
                time.sleep(2 * _PAUSE_SECONDS)
        with self._counting:
            self.tally.calls[kind] += 1
            if kind in ("writes", "searches"):
                phase, took = self.tally.phases[self.phase], time.monotonic() - began
                phase.longest_call = max(phase.longest_call, took)
                phase.longest_outage = max(phase.longest_outage, took if failures else 0)
        return result

    def seed(self) -> None:
        for space in SPACES:
            words = [_word() for _ in range(_SEEDS)]
            self._client.space(space).add_episodes([Episode(f"Parcel {word}", extract=False) for word in words])
            self.tally.written += [Written(space, word, False) for word in words]
        self.settle()

    def settle(self) -> None:
        for space in SPACES:
            if pending := self.call("settles", self._client.space(space).settle).pending:
                self.tally.problems.append(f"{pending} items of {space} stay in the backlog")

    @contextmanager
    def running(self) -> Iterator[None]:
        steps = [self._write, self._write, self._search, self._walk, self._consolidate]
        with ThreadPoolExecutor(len(steps)) as pool:
            self._threads = [pool.submit(self._repeat, number, step) for number, step in enumerate(steps)]
            try:
                yield
            finally:
                self._stopped.set()
        for thread in self._threads:
            thread.result()

    def _repeat(self, number: int, step: Callable[[], None]) -> None:
        while not self._stopped.wait(_PAUSE_SECONDS):
            step()
            self._rounds[number] += 1

    def await_service(self) -> None:
        """Until every writer and the searcher have got through calls that they began after now."""
        wanted = {number: self._rounds[number] + 3 for number in range(3)}
        while any(self._rounds[number] < rounds for number, rounds in wanted.items()):
            for thread in filter(lambda each: each.done(), self._threads):
                thread.result()
            time.sleep(_PAUSE_SECONDS)

    def _write(self) -> None:
        new = Written(random.choice(SPACES), _word(), random.random() < 0.3)
        memory = self._client.space(new.space)
        if new.is_fact:
            write = partial(memory.record_fact, subject=new.word, attribute="depot", value=random.choice(SPACES))
        else:
            write = partial(
                memory.add_episodes, [Episode(f"Parcel {new.word} went to Marea Logistics", speaker="Tove")]
            )
        self.call("writes", partial(write, request_id=str(uuid.uuid4())))
        self.tally.written.append(new)
        self._find(new)

    def _search(self) -> None:
        self._find(random.choice(self.tally.written))

    def _find(self, written: Written) -> None:
        kinds = ["fact" if written.is_fact else "episode"]
        hits = self.call("searches", partial(self._client.space(written.space).search, written.word, kinds=kinds))
        if not any(written.word in hit.text for hit in hits):
            self.tally.problems.append(f"a search missed {written} ({self.phase})")

    def _walk(self) -> None:
        memory = self._client.space(random.choice(SPACES))
        self.call("contexts", partial(memory.context, "Where did the parcels go?"))
        self.call("walks", memory.merge_proposals)
        self._stopped.wait(0.5)

    def _consolidate(self) -> None:
        try:
            self.consolidate(random.choice(SPACES))
        except FailedPreconditionError as error:
            if error.reason != Reason.TEMPORAL_NOT_READY:
                raise
            self.tally.calls["runs refused for want of a worker"] += 1
        self._stopped.wait(2)

    def consolidate(self, space: str) -> None:
        self.call("runs", partial(self._client.space(space).consolidate, request_id=str(uuid.uuid4())))

    def check(self) -> None:
        """Each acknowledged write is stored exactly once, nothing else is, and the journals verify."""
        for space in SPACES:
            memory, own = self._client.space(space), [each for each in self.tally.written if each.space == space]
            stored = Counter(episode.text.split()[1] for episode in memory.episodes())
            stored.update(fact.subject for fact in memory.query_facts(attribute="depot"))
            wanted = Counter(each.word for each in own)
            self.tally.problems += [f"{word} was lost from {space}" for word in wanted - stored]
            self.tally.problems += [f"{word} was doubled in {space}" for word in stored - wanted]
            # A claim that is made twice gives one fact, so the journal must tell.
            journal = memory.watch(stop_at_end=True)
            entries = sum(each.operation == "claim.recorded" and each.actor == KEY_NAME for each in journal)
            if entries != (facts := sum(each.is_fact for each in own)):
                self.tally.problems.append(f"{space} has {entries} claims for {facts} acknowledged")
            self.tally.problems += [f"{space}: {problem.message}" for problem in memory.verify().problems]
