"""Indexes are a cache: whatever happens to their files, the answers stay right."""

import shutil

import numpy as np
import pytest
from tests.support.servers import eventually

from everwhen import Client, Episode, _core
from everwhen.retrieval import feed
from everwhen.retrieval.space_index import SpaceIndex

COUNT = 1500
VECTORS = np.random.default_rng(1).normal(size=(COUNT + 1, 384))


def notes(word="note", count=COUNT):
    return [Episode(f"{word} number n{n}x", vector=VECTORS[n]) for n in range(count)]


def files(server):
    return sorted(path for path in (server.data / "indexes").rglob("*") if path.is_file())


def assert_finds(memory, number, word="note"):
    assert memory.search(f"n{number}x", disabled_signals=["vector"])[0].text == f"{word} number n{number}x"
    assert memory.search("", vector=VECTORS[number])[0].text == f"{word} number n{number}x"


@pytest.fixture
def saved(start, model):
    server = start(model)
    with Client(server.address) as client:
        memory = client.space("acme")
        memory.add_episodes(notes())
        memory.settle()
        server.stop()
        assert files(server)
        yield server, memory


def test_a_saved_index_reads_only_what_it_lacks(saved, start, model, monkeypatch):
    server, memory = saved
    ingest = start(model, "ingest")
    with Client(ingest.address) as client:
        client.space("acme").add_episodes([Episode(f"note number n{COUNT}x", vector=VECTORS[COUNT])])
    ingest.stop()
    starts, next_batch = [], feed.next_batch
    monkeypatch.setattr(feed, "next_batch", lambda *args: starts.append(args[2].revision) or next_batch(*args))
    server.start()
    assert_finds(memory, 7)
    assert_finds(memory, COUNT)
    assert starts == [COUNT]


def flip(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0xFF
    path.write_bytes(data)


@pytest.mark.parametrize("damage", [flip, lambda path: path.write_bytes(b""), lambda path: path.unlink()])
def test_a_damaged_index_is_rebuilt(saved, damage, caplog):
    server, memory = saved
    damage(max(files(server), key=lambda path: path.stat().st_size))
    server.start()
    assert_finds(memory, 7)
    assert f"rebuilding the index of {memory.info().uid}" in caplog.text


def test_indexes_can_be_deleted_under_a_running_server(saved):
    server, memory = saved
    server.start()
    assert_finds(memory, 7)
    shutil.rmtree(server.data / "indexes")
    memory.add_episodes([Episode(f"note number n{COUNT}x", vector=VECTORS[COUNT])])
    memory.settle()
    assert_finds(memory, COUNT)
    server.restart()
    assert_finds(memory, 7)


def test_an_index_of_another_history_is_not_trusted(saved, start, model, tmp_path):
    server, memory = saved
    shutil.copy(server.data / "everwhen.db", tmp_path / "backup.db")
    server.start()
    memory.add_episodes([Episode("lost with the restore")])
    memory.settle()
    server.stop()
    shutil.copy(tmp_path / "backup.db", server.data / "everwhen.db")
    ingest = start(model, "ingest")
    with Client(ingest.address) as client:
        client.space("acme").add_episodes([Episode("written afterwards"), Episode("and more")])
    ingest.stop()
    server.start()
    assert [hit.text for hit in memory.search("afterwards", disabled_signals=["vector"])] == ["written afterwards"]


def test_spaces_over_the_memory_cap_are_dropped_and_come_back(start, model, monkeypatch):
    loads, next_batch = [], feed.next_batch
    monkeypatch.setattr(feed, "next_batch", lambda *args: loads.append(args[2].revision) or next_batch(*args))
    with Client(start(model, index_memory_mb=1).address) as client:
        names = [f"s{n}" for n in range(30)]
        for name in names:
            client.space(name).add_episodes(notes(name, 120))
        for name in names * 2:
            assert_finds(client.space(name), 7, name)
    assert loads.count(0) > len(names)


def lockers(server, name):
    """Fill a space so that its index has files. Returns the ids of its episodes, and the folder."""
    with Client(server.address) as client:
        memory = client.space(name)
        added = memory.add_episodes([Episode(f"Locker {number}", extract=False) for number in range(300)])
        memory.settle()
    [(uid,)] = server.sql("SELECT uid FROM spaces WHERE name = :name", name=name)
    return [each.id for each in added], server.data / "indexes" / uid


def erase(server, name, item_id, *, settle=False):
    with Client(server.address) as client:
        client.space(name).erase(item_id)
        if settle:
            client.space(name).settle()


def await_rewrite(folder, old):
    assert old
    eventually(lambda: not old & set(folder.glob("*.keywords")), seconds=8)


@pytest.mark.parametrize("fault", ["note", "load"])
def test_one_failing_space_holds_up_no_erasure(start, fault, monkeypatch):
    server = start(None)
    (first, first_folder), (second, folder) = lockers(server, "a"), lockers(server, "b")
    old, first_old = set(folder.glob("*.keywords")), set(first_folder.glob("*.keywords"))
    server.stop()
    catch_up = SpaceIndex.catch_up

    async def failing(index, space):
        if space.name == "a":
            raise _core.CoreError("broken")
        return await catch_up(index, space)

    if fault == "note":
        first_folder.with_suffix(".erased").write_bytes(b"\xff\xfe")
    else:
        monkeypatch.setattr(SpaceIndex, "catch_up", failing)
    server.start()
    erase(server, "a", first[0])
    erase(server, "b", second[0])
    await_rewrite(folder, old)
    await_rewrite(first_folder, first_old)


def test_files_that_owe_an_erasure_and_cannot_be_saved_are_deleted(start):
    server = start(None)
    ids, folder = lockers(server, "acme")
    (folder / "manifest.next").mkdir()
    erase(server, "acme", ids[0])
    eventually(lambda: not (folder / "manifest.next").exists(), seconds=8)
    with Client(server.address) as client:
        assert len(client.space("acme").search("locker", limit=300)) == 299


def test_an_erasure_reaches_the_files_although_a_restore_reuses_its_revision(start, tmp_path):
    server = start(None)
    ids, folder = lockers(server, "acme")
    server.stop()
    shutil.copy(server.data / "everwhen.db", tmp_path / "backup.db")
    server.start()
    erase(server, "acme", ids[0], settle=True)
    server.stop()
    old = set(folder.glob("*.keywords"))
    shutil.copy(tmp_path / "backup.db", server.data / "everwhen.db")
    server.start()
    erase(server, "acme", ids[1])
    await_rewrite(folder, old)


def test_the_index_of_a_space_that_a_restore_lost_is_deleted(start, tmp_path):
    server = start(None)
    _, kept = lockers(server, "kept")
    server.stop()
    shutil.copy(server.data / "everwhen.db", tmp_path / "backup.db")
    server.start()
    ids, _ = lockers(server, "lost")
    erase(server, "lost", ids[0], settle=True)
    server.stop()
    shutil.copy(tmp_path / "backup.db", server.data / "everwhen.db")
    foreign = server.data / "indexes" / "notes.txt"
    foreign.write_text("not ours")
    server.start()
    eventually(lambda: set((server.data / "indexes").iterdir()) == {kept, foreign}, seconds=8)


def test_an_erasure_settles_after_the_folder_of_indexes_was_deleted(start):
    server = start(None)
    with Client(server.address) as client:
        memory = client.space("acme")
        first, _ = memory.add_episodes([Episode("one"), Episode("two")])
        shutil.rmtree(server.data / "indexes")
        memory.erase(first.id)
        memory.settle()
    assert [path.suffix for path in files(server)] == [".erased"]


def test_a_few_long_episodes_are_read_in_bounded_steps(start, monkeypatch):
    starts, next_batch = [], feed.next_batch
    monkeypatch.setattr(feed, "next_batch", lambda *args: starts.append(args[2].revision) or next_batch(*args))
    monkeypatch.setattr(feed, "_CHARACTERS", 1000)
    with Client(start(None).address) as client:
        client.space("acme").add_episodes([Episode("word " * 100 + str(n), extract=False) for n in range(6)])
        assert len(client.space("acme").search("word")) == 6
    assert starts == [0, 2, 4]
