"""Keeps a space up with the logs under one path."""

import hashlib
import os
import threading
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from everwhen.importers.following import Bookmark, find_logs, read_appended
from everwhen.importers.loading.choices import Choices
from everwhen.importers.loading.loader import Loader
from everwhen.importers.loading.report import Report
from everwhen.importers.records import Unreadable
from everwhen_client import Memory

PAUSE_SECONDS = 2.0
"""Between two looks at the logs."""


def _key(log: Path) -> str:
    """Not the path itself, in which Claude Code spells out the folder that was worked in."""
    return hashlib.sha256(os.fsencode(log)).hexdigest()[:32]


class Follower:
    """`save` is given each bookmark once all before it is stored. Setting `stop` ends a round after its batch."""

    def __init__(
        self,
        memory: Memory,
        path: Path,
        choices: Choices,
        bookmarks: dict[str, Bookmark] | None = None,
        save: Callable[[str, Bookmark], None] | None = None,
        stop: threading.Event | None = None,
    ) -> None:
        self.path = path
        self.bookmarks = bookmarks or {}
        self._memory, self._choices, self._save, self._stop = memory, choices, save, stop or threading.Event()
        self.space_uid: str | None = None
        """Once it is known, nothing goes to a later space of the same name."""
        self._seen: dict[Path, tuple[int, int]] = {}

    def changed_logs(self) -> dict[Path, tuple[int, int]]:
        """With their sizes and times of change."""
        found = {}
        for log in find_logs([self.path]):
            try:
                status = log.stat()
            except FileNotFoundError:
                continue  # Its tool has just deleted or archived it.
            if (state := (status.st_size, status.st_mtime_ns)) != self._seen.get(log):
                found[log] = state
        return found

    def catch_up(self, report: Report, on_read: Callable[[int], None] | None = None) -> None:
        """Store what the logs have gained. `on_read` is told the size of each that is done."""
        loader = Loader(self._memory, self._choices, report, space_uid=self.space_uid)
        try:
            self._load_changed(loader, on_read)
        finally:
            self.space_uid = loader.space_uid

    def _load_changed(self, loader: Loader, on_read: Callable[[int], None] | None) -> None:
        for log, state in self.changed_logs().items():
            earlier = self.bookmarks.get(_key(log))
            appended = read_appended(log, earlier, self._choices.options)
            loader.load(takewhile(lambda _: not self._stop.is_set(), appended.records))
            if self._stop.is_set():
                return
            if appended.bookmark and appended.bookmark != earlier:
                if self._save:
                    self._save(_key(log), appended.bookmark)
                self.bookmarks[_key(log)] = appended.bookmark
            # A log that could not be opened is tried again, though it has not changed.
            if appended.bookmark != earlier or not any(isinstance(each, Unreadable) for each in appended.records):
                self._seen[log] = state
            if on_read:
                on_read(state[0])
