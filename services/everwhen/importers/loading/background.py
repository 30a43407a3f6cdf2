"""The local server's following of logs. It is an ordinary client of that server, on a thread of its own."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path

from everwhen.hosting.data_folder import DataFolder
from everwhen.importers.loading.follower import PAUSE_SECONDS, Follower
from everwhen.importers.loading.registry import Followed, Health, Registry
from everwhen.importers.loading.report import Report
from everwhen_client import Client, EverwhenError, Memory
from everwhen_client.errors import SetupError

log = logging.getLogger(__name__)


class Followers:
    """Follows what a folder's registry names, one entry at a time."""

    def __init__(self, folder: DataFolder) -> None:
        self._registry = Registry(folder)
        self._followers: dict[Followed, Follower] = {}
        self._stop = threading.Event()
        self._interrupt = threading.Event()
        self._turn = threading.Condition()
        self._at_work: Followed | None = None

    @asynccontextmanager
    async def running(self, address: str, api_key: str | None) -> AsyncIterator[None]:
        """The server must answer until the block has ended."""
        with Client(address, api_key, retry_seconds=0) as client:
            thread = threading.Thread(target=self._run, args=[client], name="everwhen-follow", daemon=True)
            thread.start()
            try:
                yield
            finally:
                with self._turn:
                    self._stop.set()
                    self._interrupt.set()
                await asyncio.to_thread(thread.join)

    def paths_into(self, space: str) -> list[str]:
        return [entry.path for entry in self._registry.entries() if entry.space == space]

    def unfollow(self, space: str) -> None:
        """Returns once the last batch for the space has been sent."""
        self._registry.remove(lambda entry: entry.space == space)
        with self._turn:
            while self._at_work and self._at_work.space == space:
                self._interrupt.set()
                self._turn.wait()

    def _run(self, client: Client) -> None:
        logged = ""
        while not self._stop.is_set():
            try:
                self._round(client)
                logged = ""
            except SetupError as error:
                if str(error) != logged:
                    log.error("logs are not being followed: %s", logged := str(error))
            self._stop.wait(PAUSE_SECONDS)

    def _round(self, client: Client) -> None:
        entries = self._registry.entries()
        self._followers = {entry: follower for entry, follower in self._followers.items() if entry in entries}
        for entry in entries:
            report, before = Report(), self._registry.health(entry)
            with self._taking(entry) as is_wanted:
                if not is_wanted:
                    continue
                problem = self._catch_up(client.space(entry.space), entry, report)
            loss = next((f"{each.positions[-1]}: {each.reason}" for each in reversed(report.losses.values())), None)
            if report.unreadable_files:
                problem, loss = problem or loss, None
            if (health := Health(problem, loss or before.last_unreadable)) != before:
                log.info("following %s: %s", entry.path, "see `everwhen status`" if problem or loss else "recovered")
                self._registry.save_health(entry, health)

    @contextmanager
    def _taking(self, entry: Followed) -> Iterator[bool]:
        with self._turn:
            self._interrupt.clear()
            is_wanted = not self._stop.is_set() and entry in self._registry.entries()
            self._at_work = entry
        try:
            yield is_wanted
        finally:
            with self._turn:
                self._at_work = None
                self._turn.notify_all()

    def _catch_up(self, memory: Memory, entry: Followed, report: Report) -> str | None:
        """What held it up, if anything did. The next round tries again."""
        try:
            if self._is_same_space(memory, entry):
                self._follow(self._follower(memory, entry), entry, report)
        except (EverwhenError, OSError) as error:
            return str(error)
        except Exception as error:  # noqa: BLE001
            # One path must not end the following of all others. The message may quote a log.
            return f"following failed with {type(error).__name__}; `everwhen import --follow` starts it anew"
        return None

    def _follow(self, follower: Follower, entry: Followed, report: Report) -> None:
        known = self._registry.space_uid(entry)
        follower.space_uid = known or follower.space_uid
        try:
            follower.catch_up(report)
        finally:
            if known is None and follower.space_uid:
                self._registry.save_space_uid(entry, follower.space_uid)

    def _is_same_space(self, memory: Memory, entry: Followed) -> bool:
        """If another server of the database has deleted the entry's space, the entry goes too."""
        known, info = self._registry.space_uid(entry), memory.info()
        if known is None and info.uid:
            self._registry.save_space_uid(entry, info.uid)
        if known in (None, info.uid):
            return True
        log.info("%s is no longer followed, because its space has been deleted", entry.path)
        self._registry.remove(lambda each: each == entry)
        return False

    def _follower(self, memory: Memory, entry: Followed) -> Follower:
        if entry not in self._followers:
            bookmarks, damaged = self._registry.bookmarks(entry)
            if damaged:
                log.warning("%d bookmarks of %s are damaged or outdated: their logs are read anew", damaged, entry.path)
            save = partial(self._registry.save_bookmark, entry)
            self._followers[entry] = Follower(memory, Path(entry.path), entry.choices, bookmarks, save, self._interrupt)
        return self._followers[entry]
