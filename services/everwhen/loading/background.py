"""The local server's following of logs. It is an ordinary client of that server, on a thread of its own."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from everwhen import Client, EverwhenError
from everwhen.data_folder import DataFolder
from everwhen.errors import SetupError
from everwhen.loading.follower import PAUSE_SECONDS, Follower
from everwhen.loading.registry import Followed, Health, Registry
from everwhen.loading.report import Report

log = logging.getLogger(__name__)


class _Keeper:
    def __init__(self, registry: Registry, client: Client) -> None:
        self.stop = threading.Event()
        self._registry, self._client = registry, client
        self._followers: dict[Followed, Follower] = {}

    def run(self) -> None:
        logged = ""
        while not self.stop.is_set():
            try:
                self._round()
                logged = ""
            except SetupError as error:
                if str(error) != logged:
                    log.error("logs are not being followed: %s", logged := str(error))
            self.stop.wait(PAUSE_SECONDS)

    def _round(self) -> None:
        entries = self._registry.entries()
        self._followers = {entry: follower for entry, follower in self._followers.items() if entry in entries}
        for entry in entries:
            report, before = Report(), self._registry.health(entry)
            problem = self._catch_up(entry, report)
            loss = next((f"{each.positions[-1]}: {each.reason}" for each in reversed(report.losses.values())), None)
            if report.unreadable_files:
                problem, loss = problem or loss, None
            if (health := Health(problem, loss or before.last_unreadable)) != before:
                log.info("following %s: %s", entry.path, "see `everwhen status`" if problem or loss else "recovered")
                self._registry.save_health(entry, health)

    def _catch_up(self, entry: Followed, report: Report) -> str | None:
        """What held it up, if anything did. The next round tries again."""
        try:
            self._follower(entry).catch_up(report)
        except (EverwhenError, OSError) as error:
            return str(error)
        except Exception as error:  # noqa: BLE001
            # One path must not end the following of all others. The message may quote a log.
            return f"following failed with {type(error).__name__}; `everwhen import --follow` starts it anew"
        return None

    def _follower(self, entry: Followed) -> Follower:
        if entry not in self._followers:
            bookmarks, damaged = self._registry.bookmarks(entry)
            if damaged:
                log.warning("%d bookmarks of %s are damaged or outdated: their logs are read anew", damaged, entry.path)
            memory, save = self._client.space(entry.space), partial(self._registry.save_bookmark, entry)
            self._followers[entry] = Follower(memory, Path(entry.path), entry.choices, bookmarks, save, self.stop)
        return self._followers[entry]


@asynccontextmanager
async def keeping_up(folder: DataFolder, address: str, api_key: str | None) -> AsyncIterator[None]:
    """Follow what the folder's registry names. The server must answer until the block has ended."""
    with Client(address, api_key, retry_seconds=0) as client:
        keeper = _Keeper(Registry(folder), client)
        thread = threading.Thread(target=keeper.run, name="everwhen-follow", daemon=True)
        thread.start()
        try:
            yield
        finally:
            keeper.stop.set()
            await asyncio.to_thread(thread.join)
