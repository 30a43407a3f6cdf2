"""The layout of a data folder, and the lock that gives it to one server at a time."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from everwhen_client.errors import SetupError
from everwhen_client.ownership.listeners import BoundKey

OWNER_KEY_PREFIX = "ew_owner_"


@dataclass(frozen=True)
class RunningServer:
    pid: int
    address: str
    http_address: str | None = None
    """Where its gateway listens, if it has one."""
    public_url: str | None = None


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = path / "everwhen.db"
        self.indexes = path / "indexes"
        self.log = path / "server.log"
        self.followed = path / "follow.json"
        self.bookmarks = path / "bookmarks"
        self._lock = path / "server.lock"
        self._start_lock = path / "start.lock"
        self._owner_key = path / "owner.key"
        self._announcement = path / "server.json"

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._make_private()
        except OSError as error:
            raise SetupError(f"cannot use the data folder {self.path}: {error.strerror}") from error

    @contextmanager
    def owned(self) -> Iterator[None]:
        """Hold the folder. The system frees the lock however the process ends."""
        self.create()
        lock = FileLock(self._lock)
        try:
            # The wait outlasts another process's look through `is_owned`.
            lock.acquire(timeout=0.5)
        except Timeout:
            other = self.running_server()
            which = f" (process {other.pid}, at {other.address})" if other else ""
            raise SetupError(f"another server{which} is using the data folder {self.path}") from None
        except OSError as error:
            raise SetupError(f"cannot use the data folder {self.path}: {error.strerror}") from error
        try:
            self._announcement.unlink(missing_ok=True)
            yield
        finally:
            lock.release()

    def _make_private(self) -> None:
        """A folder that was there before may be open to others. One that is not ours, such as a volume, stays so."""
        if (state := self.path.stat()).st_mode & 0o077 and state.st_uid == os.getuid():
            self.path.chmod(state.st_mode & ~0o077)

    def ensure_owner_key(self) -> str:
        """Whoever can read the folder can read the database too, and so needs no other credential."""
        if not (key := self.owner_key()):
            self._owner_key.touch(mode=0o600)
            self._owner_key.write_text(key := f"{OWNER_KEY_PREFIX}{secrets.token_hex(32)}")
        return key

    def owner_key(self) -> str | None:
        try:
            return self._owner_key.read_text().strip() or None
        except (FileNotFoundError, PermissionError):
            return None

    def is_served_at(self, address: str) -> bool:
        server = self.running_server()
        return server is not None and address.replace("localhost:", "127.0.0.1:") == server.address

    def credential(self, key: str | None = None) -> BoundKey | None:
        """That key, or else the owner's, in a form that a client sends to this folder's running server alone."""
        key = key or self.owner_key()
        return BoundKey(key, self.is_served_at) if key else None

    def starting(self) -> FileLock:
        """The lock under which commands look for a server and start one, so that several end up on the same."""
        self.create()
        return FileLock(self._start_lock)

    @contextmanager
    def announced(self, address: str, http_address: str | None, public_url: str | None = None) -> Iterator[None]:
        """Tell local commands where the owner listens. It must hold those addresses until the block has ended."""
        draft = self._announcement.with_suffix(".tmp")
        draft.write_text(json.dumps(asdict(RunningServer(os.getpid(), address, http_address, public_url))))
        draft.replace(self._announcement)
        try:
            yield
        finally:
            self._announcement.unlink(missing_ok=True)

    def is_announced(self) -> bool:
        """Whether a server may be running. Unlike `is_owned`, it does not touch the lock."""
        return os.access(self._announcement, os.R_OK)

    def is_owned(self) -> bool:
        if not self._lock.exists():
            return False
        try:
            # Only an owner holds the lock this long; another look holds it for an instant.
            with FileLock(self._lock).acquire(timeout=0.02, poll_interval=0.004):
                return False
        except Timeout:
            return True

    def running_server(self) -> RunningServer | None:
        """The owner, from when it is ready until it begins to stop."""
        try:
            return RunningServer(**json.loads(self._announcement.read_text())) if self.is_owned() else None
        except FileNotFoundError:
            return None
