"""What the local server follows, and how far it has come, as files in the data folder.

Commands write the list. The server writes each entry's bookmarks, one file a log, and its health.
"""

import json
import os
import shutil
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from everwhen.hosting.data_folder import DataFolder
from everwhen.importers.following import BOOKMARK_VERSION, Bookmark
from everwhen.importers.loading.choices import Choices
from everwhen_client.errors import InvalidArgumentError, SetupError

_VERSION = 1
_BOOKMARK = "log-{}.json"
_HEALTH = "health.json"
_SPACE = "space.json"


@dataclass(frozen=True)
class Followed:
    """`id` names the folder of its bookmarks. Following a path again gives it a new one."""

    path: str
    space: str
    choices: Choices
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass(frozen=True)
class Health:
    problem: str | None = None
    """What holds it up at present."""
    last_unreadable: str | None = None


def _write(path: Path, value: object) -> None:
    draft = path.with_suffix(".tmp")
    with draft.open("w") as stream:
        json.dump(value, stream, default=datetime.isoformat)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(path)


def _read_entry(saved: dict[str, Any]) -> Followed:
    since = saved["choices"]["since"]
    choices = Choices(**saved["choices"] | {"since": since and datetime.fromisoformat(since)})
    return Followed(str(saved["path"]), str(saved["space"]), choices, uuid.UUID(saved["id"]).hex)


class Registry:
    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder

    def entries(self) -> list[Followed]:
        try:
            saved = json.loads(self._folder.followed.read_bytes())
            if saved["version"] != _VERSION:
                raise ValueError("another release wrote it")
            return [_read_entry(each) for each in saved["followed"]]
        except FileNotFoundError:
            return []
        except (OSError, ValueError, LookupError, TypeError, AttributeError, InvalidArgumentError) as error:
            raise SetupError(f"{self._folder.followed} cannot be read ({error}): delete it, and follow anew") from error

    def add(self, entry: Followed, bookmarks: Mapping[str, Bookmark], space_uid: str | None = None) -> None:
        """It takes the place of an entry for the same path and space."""
        with self._locked():
            kept = [each for each in self.entries() if (each.path, each.space) != (entry.path, entry.space)]
            self._home(entry).mkdir(parents=True)
            for log, bookmark in bookmarks.items():
                _write(self._home(entry) / _BOOKMARK.format(log), bookmark)
            if space_uid:
                _write(self._home(entry) / _SPACE, space_uid)
            self._replace([*kept, entry])

    def remove(self, unwanted: Callable[[Followed], bool]) -> list[Followed]:
        if not self._folder.followed.exists():
            return []
        with self._locked():
            entries = self.entries()
            self._replace([each for each in entries if not unwanted(each)])
        return list(filter(unwanted, entries))

    def bookmarks(self, entry: Followed) -> tuple[dict[str, Bookmark], int]:
        """By their logs' keys, and how many were deleted as damaged or as another release's.

        A log without one is read anew, which adds nothing twice.
        """
        found, damaged = {}, 0
        for file in self._home(entry).glob("log-*.json"):
            try:
                saved = json.loads(file.read_bytes())
                if saved["version"] != BOOKMARK_VERSION:
                    raise ValueError("another release wrote it")
                found[file.stem.removeprefix("log-")] = saved
            except (ValueError, LookupError, TypeError):
                file.unlink()
                damaged += 1
        return found, damaged

    def save_bookmark(self, entry: Followed, log: str, bookmark: Bookmark) -> None:
        self._save(entry, _BOOKMARK.format(log), bookmark)

    def health(self, entry: Followed) -> Health:
        try:
            return Health(**json.loads((self._home(entry) / _HEALTH).read_bytes()))
        except FileNotFoundError:
            return Health()
        except (OSError, ValueError, TypeError) as error:
            return Health(f"its {_HEALTH} cannot be read: {error}")

    def save_health(self, entry: Followed, health: Health) -> None:
        self._save(entry, _HEALTH, asdict(health))

    def space_uid(self, entry: Followed) -> str | None:
        """That of the space which the bookmarks speak of, once there is one."""
        try:
            return str(json.loads((self._home(entry) / _SPACE).read_bytes()))
        except (FileNotFoundError, ValueError):
            return None

    def save_space_uid(self, entry: Followed, uid: str) -> None:
        self._save(entry, _SPACE, uid)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with FileLock(self._folder.followed.with_suffix(".lock")):
                yield
        except OSError as error:
            raise SetupError(f"cannot write to the data folder {self._folder.path}: {error.strerror}") from error

    def _home(self, entry: Followed) -> Path:
        return self._folder.bookmarks / entry.id

    def _save(self, entry: Followed, name: str, value: object) -> None:
        """Only if it is still followed. Its folder is made anew, should someone have deleted that."""
        with self._locked():
            if entry in self.entries():
                self._home(entry).mkdir(parents=True, exist_ok=True)
                _write(self._home(entry) / name, value)

    def _replace(self, entries: list[Followed]) -> None:
        _write(self._folder.followed, {"version": _VERSION, "followed": [asdict(each) for each in entries]})
        for home in set(self._folder.bookmarks.glob("*/")) - set(map(self._home, entries)):
            shutil.rmtree(home)
