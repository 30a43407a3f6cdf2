"""`everwhen import --follow`, in the local server and in the foreground."""

import subprocess
import sys
from types import SimpleNamespace

import pytest
from tests.cli.conftest import InProcess
from tests.importers.support import lines, write
from tests.support.servers import environment, eventually

from everwhen import Client
from everwhen.importers.loading import background
from everwhen.importers.loading.report import Report


def turn(text, session="s"):
    return lines({"type": "user", "sessionId": session, "uuid": text, "message": {"content": text}})


def append(path, text):
    with path.open("a") as stream:
        stream.write(text)


@pytest.fixture
def here(start, commands_on, monkeypatch, capsys, tmp_path):
    """A local server, and a home folder with one log of Claude Code."""
    monkeypatch.setattr(background, "PAUSE_SECONDS", 0.05)
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(name, raising=False)
    server = start()
    with Client(server.address) as client:
        yield SimpleNamespace(
            server=server,
            run=InProcess(["--data", str(server.data), "--space", "acme"], monkeypatch, capsys),
            log=write(tmp_path / ".claude/projects/p/s.jsonl", turn("one")),
            episodes=client.space("acme").episodes,
            texts=lambda: [each.text for each in client.space("acme").episodes()],
        )


def test_the_server_keeps_up_also_after_a_restart(here, tmp_path):
    assert here.run.json("import --follow --speaker Tove --since 2001-01-01")["added"] == 1
    append(here.log, turn("two") + turn("three")[:20])
    eventually(lambda: here.texts() == ["one", "two"])
    here.server.stop()
    append(here.log, turn("three")[20:])
    cursor = {"role": "user", "message": {"content": [{"type": "text", "text": "four"}]}}
    write(tmp_path / ".cursor/projects/p/agent-transcripts/t/t.jsonl", lines(cursor))
    here.server.start()
    eventually(lambda: here.texts() == ["one", "two", "three", "four"])
    assert {each.speaker for each in here.episodes()} == {"Tove"}
    assert f"Following {tmp_path}/.claude/projects into acme" in here.run("status").stdout


def test_a_restart_reads_only_what_is_new(here, monkeypatch):
    here.run("import --follow")
    here.server.stop()
    sent = []
    monkeypatch.setattr(Report, "count", lambda _, record, outcome: sent.append(record.text))
    append(here.log, turn("two"))
    here.server.start()
    assert eventually(lambda: sent) == ["two"]


def test_unfollow(here, tmp_path):
    other = write(tmp_path / "other/t.jsonl", turn("first", "t"))
    here.run(f"import --follow {here.log.parent} {other}")
    here.run(f"import --follow {other}")
    assert len(here.run.json("status")["following"]) == 2
    assert "is not followed" in here.run(f"import --unfollow {tmp_path}", status=1).stderr
    assert here.run.json(f"import --unfollow {here.log.parent}") == {"unfollowed": [str(here.log.parent)]}
    for text in ("second", "third"):
        append(other, turn(text, "t"))
        eventually(lambda text=text: text in here.texts())
        append(here.log, turn(f"unwanted after {text}"))
    assert here.texts() == ["one", "first", "second", "third"]
    here.run("import --unfollow")
    assert here.run.json("status")["following"] == []
    assert list((here.server.data / "bookmarks").iterdir()) == []


def test_status_shows_problems_and_damaged_bookmarks_cost_nothing(here):
    here.run(f"import --follow {here.log}")
    here.server.stop()
    for bookmark in (here.server.data / "bookmarks").rglob("log-*.json"):
        bookmark.write_text("{")
    append(here.log, "{broken\n" + turn("two"))
    here.server.start()
    eventually(lambda: "s.jsonl, line 2" in here.run("status").stdout)
    assert here.texts() == ["one", "two"]
    (here.server.data / "follow.json").write_text("{")
    assert "follow.json cannot be read" in here.run("status").stdout


def test_only_logs_can_be_followed(here, tmp_path):
    assert ".jsonl logs" in here.run(f"import --follow {write(tmp_path / 'a.md', 'A note')}", status=1).stderr


def test_against_another_server_it_follows_in_the_foreground(here, tmp_path):
    command = [sys.executable, "-m", "everwhen", "import", "--follow", "--space", "acme"]
    settings = environment(address=here.server.address) | {"XDG_DATA_HOME": str(tmp_path / "elsewhere")}
    with subprocess.Popen(command, env=settings) as process:
        try:
            eventually(here.texts)
            append(here.log, turn("two"))
            eventually(lambda: here.texts() == ["one", "two"])
            assert process.poll() is None
        finally:
            process.terminate()
    assert here.run.json("status")["following"] == []
