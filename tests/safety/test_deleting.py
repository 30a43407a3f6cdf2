"""A deleted space leaves nothing, whatever was at work on it."""

import asyncio
import json
import logging
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx2
import pytest
from sqlalchemy import select
from tests.cli.conftest import InProcess
from tests.released import freeze as released
from tests.support.servers import eventually, free_port, on_server_loop

from everwhen import (
    AsyncClient,
    Client,
    Episode,
    FailedPreconditionError,
    NotFoundError,
    PermissionDeniedError,
    Policy,
    UnauthenticatedError,
)
from everwhen.hosting.data_folder import DataFolder
from everwhen.importers.loading.choices import Choices
from everwhen.importers.loading.follower import Follower
from everwhen.importers.loading.loader import Loader
from everwhen.importers.loading.registry import Followed, Registry
from everwhen.importers.loading.report import Report
from everwhen.ingest.erasure.scrubbing import Scrubber
from everwhen.ingest.writes.committer import Committer
from everwhen.memory.instants import DAY
from everwhen.store import deletions, tables
from everwhen.understanding.local import LocalReader

NAME = "user:jule@example.com"
WORD = "Quorblitis"


def fill(memory, turns=3):
    memory.configure(receipts=True, reason=WORD)
    memory.add_episodes([Episode(f"Jule's note {n} on {WORD}.", conversation=WORD) for n in range(turns)])
    memory.add_episodes([Episode(f"I work at {WORD}.", speaker="Jule", source_id=WORD, metadata={WORD: WORD})])
    for value in (WORD, "none"):
        memory.record_fact(subject="Jule", attribute="totem", value=value, reason=WORD)
    memory.set_block("user", WORD)
    memory.settle()
    memory.feedback(memory.search(WORD)[0].id, "helpful")
    memory.consolidate()


def rows(server):
    def read(connection):
        return {table.name: connection.execute(select(table)).mappings().all() for table in tables.schema.sorted_tables}

    return on_server_loop(server.database.read(read))


def traces(server, *folders):
    """The tables and files that hold the name or the content."""
    places = {name: repr(found).encode() for name, found in rows(server).items()}
    for path in (path for folder in (server.data, *folders) for path in folder.rglob("*")):
        with suppress(FileNotFoundError, IsADirectoryError):
            places[str(path)] = path.read_bytes()
    return [place for place, held in places.items() if b"jule" in held.lower() or b"quorblit" in held.lower()]


def rows_of_no_space(server):
    found = rows(server)
    there = {None, *(row["id"] for row in found["spaces"])}
    return [name for name, each in found.items() if any(row.get("space_id") not in there for row in each)]


def test_every_table_is_emptied_or_known_to_belong_to_no_space():
    others = set(tables.schema.tables) - {table.name for table in (*deletions.BY_ID, *deletions.BY_NAME)}
    named = {"spaces", "keys", "grants"}
    assert others - named == {"deletions", "defaults", "limits", "server_secrets", "nights", "llm_usage", "embedders"}


def test_nothing_is_left_and_the_name_is_free(server, client, caplog):
    caplog.set_level(logging.DEBUG, "everwhen")
    jule, other = client.space(NAME), client.space("firm")
    fill(jule, turns=300)
    other.add_episodes([Episode("The firm keeps notes.")])
    shared = other.context("note", also=[NAME], reference=f"case of {NAME}").receipt_id
    own, uid = other.search("firm", receipt=True).receipt_id, jule.info().uid
    (server.data / "server.log").write_text(f"WARNING rebuilding the index of {NAME}: damaged\n")
    assert (server.data / "indexes" / uid).exists()

    preview = jule.delete(dry_run=True)
    assert (preview.existed, preview.episode_count, preview.receipt_count) == (True, 301, 2)
    assert "spaces" in traces(server)
    report = jule.delete(request_id=NAME)
    assert vars(report) == vars(preview) | {"dry_run": False}
    assert (traces(server), rows_of_no_space(server), list(server.data.glob(f"indexes/{uid}*"))) == ([], [], [])
    assert "jule" not in caplog.text
    assert [space.name for space in client.spaces()] == ["firm"]
    assert (other.receipt(shared).redacted, other.receipt(own).redacted, other.verify().ok) == (True, False, True)
    assert not jule.delete().existed

    jule.add_episodes([Episode("A new start.", source_id=WORD)])
    assert jule.delete(request_id=NAME) == report
    assert ([hit.text for hit in jule.search("start note")], jule.receipts(), jule.runs()) == (["A new start."], [], [])
    assert (jule.verify().ok, jule.info().uid != uid) == (True, True)


def test_a_space_of_the_release_leaves_no_byte(start, tmp_path):
    with tarfile.open(Path(released.__file__).parent / "0.1.0" / "data.tar.gz") as archive:
        archive.extractall(tmp_path / "data", filter="data")
    server = start()

    def found():
        held = b"".join(path.read_bytes() for path in server.data.glob("everwhen.db*")).lower()
        return [word for word in (released.SPACE.lower(), "fennwerk") if word.encode() in held]

    assert len(found()) == 2
    with Client(server.address) as client:
        client.space(released.SPACE).delete()
    assert found() == []


def test_a_hold_or_a_minimum_period_refuses_also_by_a_shared_receipt(start):
    server = start()
    with Client(server.address) as client:
        jule, other = client.space(NAME), client.space("firm")
        for memory in (jule, other):
            memory.add_episodes([Episode("A note.")])
        other.search("note", also=[NAME], receipt=True)

        def refusals():
            for dry_run in (True, False):
                with pytest.raises(FailedPreconditionError) as refused:
                    jule.delete(dry_run=dry_run)
                yield refused.value.reason

        for memory in (jule, other):
            memory.configure(hold=True)
            assert list(refusals()) == ["LEGAL_HOLD"] * 2
            memory.configure(hold=False)
            memory.set_policy(Policy(minimum_days=30))
            assert list(refusals()) == ["MINIMUM_RETENTION"] * 2
            memory.set_policy(None)
        client.set_defaults(policy=Policy(minimum_days=30))
        assert list(refusals()) == ["MINIMUM_RETENTION"] * 2
        clock = server.database.clock
        server.database.clock = lambda: clock() + 31 * DAY
        jule.configure(hold=False)
        assert jule.delete().existed


def test_keys_and_grants_lose_the_space(start, database_url):
    server = start(database_url=database_url)
    with Client(server.address, DataFolder(server.data).owner_key()) as owner:
        owner.space(NAME).add_episodes([Episode(WORD)])
        patterns = {f"for-{NAME}": [NAME], "both": [NAME, "firm"], "users": ["user:*"]}
        alone, both, wide = (owner.create_key(name=name, role="admin", spaces=each) for name, each in patterns.items())
        writer = owner.create_key(name="writer", role="writer")
        grant = "INSERT INTO grants VALUES (:r, :key, :b, :b, 'reader', :r, '', '', 0, 0, 0)"
        for space in (NAME, "firm"):
            server.sql(grant, r=f"https://memory.example.com/mcp/{space}", key=wide.id, b=b"")
        with Client(server.address, writer.secret) as client, pytest.raises(PermissionDeniedError):
            client.space(NAME).delete()
        with Client(server.address, alone.secret) as client:
            report = client.space(NAME).delete()
            assert (report.revoked_keys, report.narrowed_keys) == ([alone.id], [both.id])
            assert [notice.missing for notice in report.notices] == ["wait"]
            with pytest.raises(UnauthenticatedError):
                client.status()
        listed = owner.keys()
        assert [list(key.spaces) for key in listed] == [["(deleted)"], ["firm"], ["user:*"], []]
        assert (traces(server), len(rows(server)["grants"])) == ([], 1)


def test_receipts_go_from_a_space_that_was_never_written_to(space):
    space.search(WORD, receipt=True)
    assert (space.delete().receipt_count, space.receipts()) == (1, [])


def test_work_that_is_under_way_brings_nothing_back(server, client, monkeypatch, caplog):
    jule, reading, deleted = client.space(NAME), threading.Event(), threading.Event()
    fill(jule)
    read = LocalReader.understand

    def slowly(*given, **named):
        reading.set()
        deleted.wait()
        return read(*given, **named)

    def repeat(work):
        while not deleted.is_set():
            with suppress(NotFoundError):
                work()

    jule.configure(receipts=False)
    watch = jule.watch()
    next(watch)
    with ThreadPoolExecutor(3) as pool:
        try:
            works = jule.consolidate, lambda: jule.context(WORD), lambda: jule.related("Jule")
            running = [pool.submit(repeat, work) for work in works]
            monkeypatch.setattr(LocalReader, "understand", slowly)
            jule.add_episodes([Episode(f"I live in {WORD}.")], bulk=True)
            reading.wait()
            jule.delete()
        finally:
            deleted.set()
    for each in running:
        each.result()
    with pytest.raises(NotFoundError, match="deleted"):
        list(watch)
    other = client.space("firm")
    other.add_episodes([Episode("I live in Graz.")], bulk=True)
    assert other.settle().pending == 0
    server.restart()
    assert (traces(server), rows_of_no_space(server)) == ([], [])
    assert [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING] == []


def test_an_erasure_that_a_deletion_overtakes_does_not_bring_the_name_back(space, shared_client, monkeypatch):
    space.add_episodes([Episode(WORD)])
    commit = Committer.commit

    async def late(*given):
        await asyncio.to_thread(space.delete)
        return await commit(*given)

    monkeypatch.setattr(Committer, "commit", late)
    assert space.erase(everything=True).episode_count == 0
    assert space.name not in [each.name for each in shared_client.spaces()]


def test_a_deletion_that_was_cut_short_ends_by_itself(start, monkeypatch):
    server = start()

    async def never(*_):
        await asyncio.Event().wait()

    with Client(server.address) as client:
        fill(client.space(NAME))
        with monkeypatch.context() as patch, ThreadPoolExecutor(1) as pool, Client(server.address) as hanging:
            patch.setattr(Scrubber, "purge", never)
            pool.submit(hanging.space(NAME).delete)
            eventually(lambda: not client.spaces())
            hanging.close()
        assert "episodes" in traces(server)
        server.restart()
        assert client.space(NAME).settle().pending == 0
    assert (traces(server), rows_of_no_space(server)) == ([], [])


def write_log(log):
    turn = {"type": "user", "sessionId": "s", "timestamp": "2026-03-01T10:00:00Z", "parentUuid": None}
    lines = (turn | {"uuid": f"u{n}", "message": {"role": "user", "content": f"{WORD} {n}"}} for n in range(1500))
    log.write_text("".join(f"{json.dumps(line)}\n" for line in lines))


def follow(server, log):
    write_log(log)
    registry = Registry(DataFolder(server.data))
    registry.add(Followed(str(log), NAME, Choices()), {})
    return registry


def test_a_followed_log_does_not_bring_it_back(start, tmp_path):
    server, log = start(), tmp_path / "session.jsonl"
    registry = follow(server, log)
    with Client(server.address) as client:
        eventually(client.spaces)
        assert client.space(NAME).delete().followed == [str(log)]
        server.restart()
        assert (client.spaces(), registry.entries(), traces(server)) == ([], [], [])
    assert list(server.data.glob("bookmarks/*")) == []


@pytest.mark.parametrize("is_used_again", [False, True])
def test_a_batch_in_flight_goes_to_no_later_space(space, tmp_path, monkeypatch, is_used_again):
    """The follower is another server's, which the deletion cannot stop."""
    write_log(log := tmp_path / "session.jsonl")
    store = Loader._store

    def overtaken(loader, wanted):
        if loader.space_uid:
            space.delete()
            space.add_episodes([Episode("Another's")] * is_used_again)
        store(loader, wanted)

    monkeypatch.setattr(Loader, "_store", overtaken)
    follower = Follower(space, log, Choices())
    with pytest.raises(NotFoundError, match="has been deleted"):
        follower.catch_up(Report())
    monkeypatch.undo()
    with pytest.raises(NotFoundError, match="has been deleted"):
        follower.catch_up(Report())
    assert [each.text for each in space.episodes()] == ["Another's"] * is_used_again


@pytest.mark.parametrize("dialect", ["postgresql"])
def test_another_server_drops_its_index_and_its_follower(start, database_url, tmp_path):
    first, second = (start(database_url=database_url, data=tmp_path / name) for name in ("first", "second"))
    registry = follow(second, tmp_path / "session.jsonl")
    with Client(first.address) as one, Client(second.address) as two:
        eventually(lambda: list(second.data.glob("bookmarks/*/space.json")))
        two.space(NAME).settle()
        assert list(second.data.glob("indexes/*"))
        one.space(NAME).delete()
        eventually(lambda: not (list(second.data.glob("indexes/*")) or registry.entries()))
    assert traces(first, second.data) == []


async def test_the_async_client_and_the_json_route(start):
    server = start(http_port=free_port())
    async with AsyncClient(server.address) as client, httpx2.AsyncClient(trust_env=False) as http:
        for name in ("a", "b"):
            await client.space(name).add_episodes([Episode(WORD)])
        assert (await client.space("a").delete()).episode_count == 1
        url = f"http://127.0.0.1:{server.settings.http_port}/v1/IngestService/DeleteSpace"
        assert (await http.post(url, json={"space": "b"})).json()["existed"]
        assert await client.spaces() == []


def test_the_command_previews_and_asks(space, shared_client, monkeypatch, capsys):
    run = InProcess(["--space", space.name, "--address", shared_client.address], monkeypatch, capsys)
    space.add_episodes([Episode(WORD)])
    assert "needs --yes" in run("space --delete", status=2).stderr
    assert "--delete" in run("space --delete --hold --yes", status=2).stderr
    assert "Would delete" in run("space --delete --dry-run").stdout
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("typer.confirm", lambda *_, **__: False)
    assert "with 1 episode" in run("space --delete", status=1).stderr
    assert space.info().episode_count == 1
    monkeypatch.setattr("typer.confirm", lambda *_, **__: True)
    assert "Deleted the space" in run("space --delete").stdout
    assert "no space" in run("space --delete --yes").stderr
