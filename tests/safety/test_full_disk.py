"""A disk without room gives a quick message that names it, and the work is finished once there is room."""

import os
import shutil
import subprocess

import pytest
from tests.cli.conftest import InProcess
from tests.support.servers import ThreadServer, eventually

from everwhen import Client, Episode, UnavailableError
from everwhen.store import disk

WORD = "Quorblitis"


@pytest.fixture
def small_disk(tmp_path):
    path = tmp_path / "disk"
    path.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", path]
    if not shutil.which("mount") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("this account cannot mount a small file system")
    yield path
    subprocess.run(["umount", "--lazy", path], check=True)


@pytest.fixture
def on_small_disk(small_disk):
    server = ThreadServer(None, data=small_disk / "data")
    yield server
    server.stop()


def leave(path, free):
    (path / "ballast").write_bytes(bytes(shutil.disk_usage(path).free - free))


def stored(server):
    memory = Client(server.address).space("acme")
    memory.add_episodes([Episode(os.urandom(5000).hex(), extract=False) for _ in range(200)])
    [episode] = memory.add_episodes([Episode(f"Ann has {WORD}.", extract=False)])
    server.restart()
    return memory, episode


def holds_word(server):
    return any(WORD.encode() in path.read_bytes() for path in server.data.glob("everwhen.db*"))


def test_an_erasure_without_room_says_so_everywhere_and_ends_later(on_small_disk, small_disk, monkeypatch, capsys):
    server = on_small_disk
    run = InProcess(["--data", str(server.data)], monkeypatch, capsys)
    memory, episode = stored(server)
    leave(small_disk, 1 << 20)
    assert "has not left" in run(f"erase {episode.id} --space acme", status=1).stderr
    [notice] = (notice for notice in memory.settle().notices if notice.missing == "scrub")
    assert "too little free space on the database's disk" in notice.message
    assert "too little free space" in run("status").stdout
    monkeypatch.setenv("EVERWHEN_EMBEDDER", "none")
    assert "too little free space" in " ".join(run("doctor", status=1).stdout.split())
    assert shutil.disk_usage(small_disk).free > disk.LEAST_BYTES
    assert memory.add_episodes([Episode("Writes go on.")])
    (small_disk / "ballast").unlink()
    eventually(
        lambda: "Disk" not in run("status").stdout and not server.sql("SELECT 1 FROM backlog WHERE task='scrub'")
    )
    assert not holds_word(server)


def test_a_write_on_a_full_disk_is_refused_by_name(on_small_disk, small_disk):
    server = on_small_disk
    memory, _ = stored(server)
    leave(small_disk, 0)
    with Client(server.address, retry_seconds=3600, timeout=3600) as patient:
        with pytest.raises(UnavailableError, match="disk is full") as refused:
            patient.space("acme").add_episodes([Episode("x" * 500_000)])
        assert refused.value.reason == "DISK_FULL"
        assert "disk is full" in patient.status().disk_problem
        assert memory.info().episode_count == 201
        (small_disk / "ballast").unlink()
        assert patient.status().disk_problem is None
    assert memory.add_episodes([Episode("x" * 500_000)])
    assert memory.verify().ok


def test_a_rewrite_that_fails_all_the_same_gives_its_room_back(on_small_disk, small_disk, monkeypatch):
    """As under a quota, which the free space does not show."""
    server = on_small_disk
    memory, episode = stored(server)
    leave(small_disk, 1 << 20)
    monkeypatch.setattr(disk, "scrub_obstacle", lambda _: "")
    memory.erase(episode.id)
    assert any("disk is full" in notice.message for notice in memory.settle().notices)
    eventually(lambda: shutil.disk_usage(small_disk).free > disk.LEAST_BYTES)
    (small_disk / "ballast").unlink()
    eventually(lambda: all(notice.missing != "scrub" for notice in memory.settle().notices))
    assert not holds_word(server)


def test_a_deletion_without_room_says_so_and_ends_later(start, monkeypatch):
    server = start()
    with Client(server.address) as client:
        memory = client.space("acme")
        memory.add_episodes([Episode(WORD)])
        with monkeypatch.context() as patch:
            patch.setattr(disk, "free_bytes", lambda _: 300_000)
            [notice] = memory.delete().notices
            assert "too little free space" in notice.message
            assert "too little free space" in client.status().disk_problem
            assert (memory.settle().pending, client.spaces()) == (1, [])
        assert (memory.settle().pending, client.status().disk_problem) == (0, None)
    assert not holds_word(server)
