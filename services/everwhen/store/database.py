"""The two databases behind one interface: reads, and writes that are serialised for each space."""

import asyncio
import hashlib
import json
import math
import sqlite3
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakValueDictionary

from filelock import AsyncFileLock
from sqlalchemy import URL, Connection, ExceptionContext, NullPool, create_engine, event, exc, make_url, select
from sqlalchemy.ext.asyncio import create_async_engine

from everwhen.memory.instants import Instant
from everwhen.store import disk, migrations, statistics
from everwhen.store.spaces import Space, SpaceName, require
from everwhen_client.errors import Reason, SetupError, UnavailableError

P = ParamSpec("P")
T = TypeVar("T")

# Keeps memory text out of exception messages, and so out of logs.
_ENGINE_OPTIONS: dict[str, Any] = {
    "hide_parameters": True,
    "json_serializer": partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
}


def system_clock() -> Instant:
    return time.time_ns() // 1000


class Database(ABC):
    """Runs query functions. A write that has begun runs to its end even if its caller is cancelled."""

    dialect: str
    is_shared = False
    """Whether several servers are expected to work on it."""
    longest_write = math.inf
    """The seconds after which a batch ends its transaction, where that keeps the writes of other spaces waiting."""

    def __init__(self) -> None:
        self.clock: Callable[[], Instant] = system_clock
        self._was_full = False

    async def read(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `query` outside a transaction. Statements that must agree are bounded by a revision or a stamp."""
        with self._outages():
            return await self._read(lambda connection: query(connection, *args, **kwargs))

    async def read_by_key(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """`read`, for a few rows by their keys."""
        return await self.read(query, *args, **kwargs)

    async def mark(self, change: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """On a shared database, run statements that each commit by themselves, and need no space's lock."""
        return await self.read(change, *args, **kwargs)

    async def read_still(self, query: Callable[[Connection], T]) -> T:
        """Run `query` on the database as it stands at its first statement. Writes go on meanwhile."""
        with self._outages():
            return await self._read_still(query)

    async def write(
        self, space: SpaceName, change: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run `change` in one durable transaction, after every earlier write to `space` has ended."""
        return await self.write_all([space], lambda connection: change(connection, *args, **kwargs))

    async def write_to(
        self, space: Space, change: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """`write`, for a space that was read earlier. Raises `SpaceDeletedError` if it has gone since."""

        def checked(connection: Connection) -> T:
            require(connection, space.id)
            return change(connection, *args, **kwargs)

        return await self.write(space.full_name, checked)

    async def write_all(self, spaces: Sequence[SpaceName], change: Callable[[Connection], T]) -> T:
        """`write`, holding several spaces at once."""
        with self._outages():
            result = await self._write(sorted(spaces), change)
        self._was_full = False
        return result

    @property
    def is_full(self) -> bool:
        """Whether writes fail for lack of room, as far as is known."""
        return self._was_full

    @asynccontextmanager
    async def unless_deleted(self, space_ids: Sequence[int]) -> AsyncIterator[None]:
        """Rows may go between two reads. A failure of the block is put down to that, if a space is gone by then."""
        try:
            yield
        except Exception:
            for space_id in space_ids:
                await self.read(require, space_id)
            raise

    async def ping(self) -> None:
        await self.read(lambda connection: connection.execute(select(1)).one())

    @contextmanager
    def _outages(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause = error.orig if isinstance(error, exc.DBAPIError) else error
            if not self._is_outage(error):
                raise
            if self._is_for_lack_of_room(error):
                self._note_full()
                raise UnavailableError("the database's disk is full; make room on it", Reason.DISK_FULL) from error
            raise UnavailableError(f"the database is unavailable: {cause}", Reason.DATABASE_UNAVAILABLE) from error

    @abstractmethod
    def _is_outage(self, error: Exception) -> bool: ...

    @abstractmethod
    def _is_for_lack_of_room(self, outage: Exception) -> bool: ...

    def _note_full(self) -> None:
        self._was_full = True

    @abstractmethod
    async def _read(self, query: Callable[[Connection], T]) -> T: ...

    @abstractmethod
    async def _read_still(self, query: Callable[[Connection], T]) -> T: ...

    @abstractmethod
    async def _write(self, spaces: Sequence[SpaceName], change: Callable[[Connection], T]) -> T: ...

    @abstractmethod
    async def scrub(self) -> None:
        """Remove what deleted rows have left in the files, as far as that is ours to do."""

    @abstractmethod
    async def empty_log(self) -> None:
        """The part of `scrub` that needs no room on the disk."""

    @abstractmethod
    async def close(self) -> None: ...


class _SQLite(Database):
    """One writing thread and a few reading ones. A whole query function costs one hop between threads."""

    dialect = "sqlite"
    longest_write = 0.15
    _READERS = 4
    _OUTAGES = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)

    def __init__(self, path: Path) -> None:
        super().__init__()
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        self._path = path
        self._free_when_full = 0
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": 30, "isolation_level": None},
            pool_size=self._READERS + 3,
            **_ENGINE_OPTIONS,
        )
        event.listen(self._engine, "connect", self._configure)
        self._reading: dict[int, Connection] = {}
        self._readers = ThreadPoolExecutor(self._READERS, "sqlite-read")
        self._writer = ThreadPoolExecutor(1, "sqlite-write")

    @staticmethod
    def _configure(connection: sqlite3.Connection, _: object) -> None:
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "fullfsync=ON", "secure_delete=ON", "cache_size=-16000"):
            connection.execute(f"PRAGMA {pragma}")

    def _is_outage(self, error: Exception) -> bool:
        cause = getattr(error, "orig", None)
        return getattr(cause, "sqlite_errorcode", 0) & 0xFF in self._OUTAGES

    def _is_for_lack_of_room(self, outage: Exception) -> bool:
        """A log's index that cannot grow, or a file that cannot be made, has another code."""
        code = getattr(getattr(outage, "orig", None), "sqlite_errorcode", 0)
        is_short = code & 0xFF != sqlite3.SQLITE_BUSY and disk.free_bytes(self._path.parent) < disk.LEAST_BYTES
        return code == sqlite3.SQLITE_FULL or is_short

    def _note_full(self) -> None:
        super()._note_full()
        self._free_when_full = disk.free_bytes(self._path.parent)

    @property
    def is_full(self) -> bool:
        """Also before a write has failed, and no longer once room has been made."""
        return disk.free_bytes(self._path.parent) < disk.LEAST_BYTES + self._was_full * self._free_when_full

    async def _read(self, query: Callable[[Connection], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._readers, lambda: query(self._reader()))

    async def read_by_key(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """On the loop's own thread: a reader waits for no writer, and the hop would take longer than the query."""
        with self._outages():
            return query(self._reader(), *args, **kwargs)

    def _reader(self) -> Connection:
        """This thread's. Between statements it holds no transaction, and so no view of the past."""
        thread = threading.get_ident()
        if thread not in self._reading or self._reading[thread].invalidated:
            self._reading[thread] = self._engine.connect()
        return self._reading[thread]

    def _in_transaction(self, begin: str, work: Callable[[Connection], T]) -> T:
        with self._engine.begin() as connection:
            connection.exec_driver_sql(begin)
            return work(connection)

    async def _read_still(self, query: Callable[[Connection], T]) -> T:
        return await asyncio.to_thread(self._in_transaction, "BEGIN", query)

    async def _write(self, spaces: Sequence[SpaceName], change: Callable[[Connection], T]) -> T:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._writer, self._in_transaction, "BEGIN IMMEDIATE", change)

    async def scrub(self) -> None:
        # secure_delete clears a deleted row, but not the copies that page splits left behind, nor those in the log.
        try:
            await self._maintain("VACUUM")
        finally:
            # After a failure too, which leaves a log that has filled the disk.
            await self.empty_log()

    async def empty_log(self) -> None:
        if (await self._maintain("PRAGMA wal_checkpoint(TRUNCATE)"))[0][0]:
            raise UnavailableError("a reader is holding the database's log", Reason.DATABASE_UNAVAILABLE)

    async def _maintain(self, statement: str) -> Sequence[Any]:
        def run() -> Sequence[Any]:
            with self._engine.connect() as connection:
                result = connection.exec_driver_sql(statement)
                return result.all() if result.returns_rows else []

        with self._outages():
            return await asyncio.get_running_loop().run_in_executor(self._writer, run)

    async def close(self) -> None:
        await asyncio.to_thread(self._writer.shutdown)
        await asyncio.to_thread(self._readers.shutdown)
        while self._reading:
            self._reading.popitem()[1].close()
        self._engine.dispose()


class _PostgreSQL(Database):
    """Writers of a space queue on an advisory lock, which also covers a space that has no row yet."""

    dialect = "postgresql"
    is_shared = True
    # Lost connections, exhausted resources, and a server that is starting or stopping.
    _OUTAGE_CLASSES = ("08", "53", "57")

    def __init__(self, url: URL) -> None:
        super().__init__()
        # asyncpg reads the URL itself, and so understands libpq's parameters, such as sslmode.
        dsn = url.set(drivername="postgresql").render_as_string(hide_password=False)
        self._engine = create_async_engine(
            "postgresql+asyncpg://",
            # The store has several hundred statements. The default of 100 would prepare them again and again.
            connect_args={"dsn": dsn, "timeout": 10, "prepared_statement_cache_size": 500},
            # The advisory lock orders writers only if each statement after it sees what has been committed.
            isolation_level="READ COMMITTED",
            pool_size=10,
            max_overflow=10,
            **_ENGINE_OPTIONS,
        )
        event.listen(self._engine.sync_engine, "handle_error", self._drop_if_read_only)
        self._autocommit = self._engine.execution_options(isolation_level="AUTOCOMMIT")
        # Writers of one space wait here first, so that a busy space holds one connection and not the whole pool.
        self._turns: WeakValueDictionary[SpaceName, asyncio.Lock] = WeakValueDictionary()
        self._writes: set[asyncio.Task[Any]] = set()

    @staticmethod
    def _drop_if_read_only(context: ExceptionContext) -> None:
        """After a failover, a new connection may reach the new primary."""
        if getattr(context.original_exception, "sqlstate", None) == "25006":
            context.is_disconnect = True

    def _is_outage(self, error: Exception) -> bool:
        state = getattr(getattr(error, "orig", error), "sqlstate", None) or ""
        return (
            isinstance(error, OSError | exc.TimeoutError)
            or getattr(error, "connection_invalidated", False)
            or state.startswith(self._OUTAGE_CLASSES)
        )

    def _is_for_lack_of_room(self, outage: Exception) -> bool:
        return getattr(getattr(outage, "orig", outage), "sqlstate", None) == "53100"

    async def _read(self, query: Callable[[Connection], T]) -> T:
        async with self._autocommit.connect() as connection:
            return await connection.run_sync(query)

    async def _read_still(self, query: Callable[[Connection], T]) -> T:
        async with self._engine.execution_options(isolation_level="REPEATABLE READ").begin() as connection:
            return await connection.run_sync(query)

    async def _write(self, spaces: Sequence[SpaceName], change: Callable[[Connection], T]) -> T:
        turn = self._turns.setdefault(spaces[0], asyncio.Lock())
        await turn.acquire()
        task = asyncio.create_task(self._transact(spaces, change))
        self._writes.add(task)
        task.add_done_callback(self._writes.discard)
        task.add_done_callback(lambda _: turn.release())
        return await asyncio.shield(task)

    async def _transact(self, spaces: Sequence[SpaceName], change: Callable[[Connection], T]) -> T:
        async with self._engine.begin() as connection:
            for space in spaces:
                key = int.from_bytes(hashlib.sha256(json.dumps(space).encode()).digest()[:8], signed=True)
                await connection.exec_driver_sql("SELECT pg_advisory_xact_lock($1)", (key,))
            return await connection.run_sync(change)

    async def scrub(self) -> None:
        """Dead rows and the log are the server's own, and so are its operator's to clear."""

    async def empty_log(self) -> None:
        """As `scrub`."""

    async def close(self) -> None:
        if self._writes:
            # A write that is still blocked was never acknowledged, and rolls back.
            for blocked in (await asyncio.wait(self._writes, timeout=2))[1]:
                blocked.cancel()
        await self._engine.dispose()


def _parse(url: str) -> tuple[URL, bool]:
    """The URL, and whether it names a SQLite file."""
    try:
        parsed = make_url(url)
    except (exc.ArgumentError, ValueError) as error:
        raise SetupError("the database URL cannot be read; it should look like postgresql://user@host/name") from error
    is_sqlite = parsed.get_backend_name() == "sqlite" and parsed.database not in (None, "", ":memory:")
    if not is_sqlite and parsed.get_backend_name() not in ("postgresql", "postgres"):
        raise SetupError("the database URL must name a PostgreSQL database or a SQLite file")
    return parsed, is_sqlite


def _cannot_open(url: URL, is_sqlite: bool, error: Exception) -> SetupError:
    # The parameters may hold a password.
    shown = url.database if is_sqlite else url.set(query={}).render_as_string()
    return SetupError(f"cannot open {shown}: {getattr(error, 'orig', error)}")


def _turn_to_open(url: URL) -> AbstractAsyncContextManager[object]:
    """SQLite's own wait does not cover the switch of a new file to WAL, which raises a read lock to a write lock.

    Of two that try it together, one fails at once. Nor would that wait outlast another's long migration.
    """
    return AsyncFileLock(f"{Path(str(url.database)).resolve()}.lock", mode=0o600)


async def open_database(url: str) -> Database:
    """Connect, and bring the schema up to date. Several servers may do so at once."""
    parsed, is_sqlite = _parse(url)
    database: Database | None = None
    try:
        database = _SQLite(Path(str(parsed.database))) if is_sqlite else _PostgreSQL(parsed)
        async with _turn_to_open(parsed) if is_sqlite else nullcontext():
            await database.write(SpaceName("", "schema"), _prepare)
    except Exception as error:
        if database:
            await database.close()
        raise _cannot_open(parsed, is_sqlite, error) from error
    return database


async def look_into(url: str, query: Callable[[Connection], T]) -> T | None:
    """Run `query` without creating or migrating anything. None if the URL names a file that is not there."""
    parsed, is_sqlite = _parse(url)
    try:
        if is_sqlite:
            return _look_into_file(Path(str(parsed.database)).absolute(), query)
        database = _PostgreSQL(parsed)
        try:
            return await database.read(query)
        finally:
            await database.close()
    except Exception as error:
        raise _cannot_open(parsed, is_sqlite, error) from error


def _look_into_file(path: Path, query: Callable[[Connection], T]) -> T | None:
    if not path.exists():
        return None
    # Even a reader would create the log and its index, if no server has them open.
    uri = f"{path.as_uri()}?{'mode=ro' if Path(f'{path}-wal').exists() else 'immutable=1'}"
    with create_engine(
        "sqlite://", creator=lambda: sqlite3.connect(uri, uri=True), poolclass=NullPool
    ).connect() as own:
        return query(own)


def _prepare(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding != "UTF8":
            raise SetupError(f"its encoding is {encoding}, and must be UTF8")
    migrations.upgrade(connection)
    if connection.dialect.name == "sqlite":
        statistics.install(connection)


def sqlite_url(path: Path) -> str:
    return URL.create("sqlite", database=str(path)).render_as_string()
