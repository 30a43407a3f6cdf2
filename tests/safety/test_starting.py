"""Processes that open a new SQLite file at once take turns."""

import asyncio
import threading

from everwhen.store import database, spaces
from everwhen.store.database import open_database, sqlite_url


async def test_a_file_is_not_touched_while_another_opener_is_switching_it_to_wal(tmp_path, monkeypatch):
    """The switch holds the write lock for an instant, and SQLite refuses a second switch then without waiting."""
    configure, first = database._SQLite._configure, threading.Lock()
    is_switching, may_finish = threading.Event(), threading.Event()

    def slowly(connection, record):
        if first.acquire(blocking=False):
            connection.execute("BEGIN IMMEDIATE")
            is_switching.set()
            may_finish.wait()
            connection.execute("ROLLBACK")
        configure(connection, record)

    monkeypatch.setattr(database._SQLite, "_configure", staticmethod(slowly))
    url = sqlite_url(tmp_path / "everwhen.db")
    openers = [asyncio.create_task(open_database(url))]
    await asyncio.to_thread(is_switching.wait)
    openers += [asyncio.create_task(open_database(url)) for _ in range(3)]
    ended_early, _ = await asyncio.wait(openers, timeout=0.3)
    may_finish.set()
    for opened in await asyncio.gather(*openers):
        assert await opened.read(spaces.count, "default") == 0
        await opened.close()
    assert not ended_early
