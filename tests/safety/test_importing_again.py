"""A second import takes what its author changed, and brings back nothing that is outdated or was erased."""

import json

import pytest
from tests.importers.support import SAMPLES, chatgpt, lines, messages, read_all, write
from tests.support.servers import eventually

from everwhen import Client, Episode
from everwhen.hosting.data_folder import DataFolder
from everwhen.importers.following import read_appended
from everwhen.importers.loading import background
from everwhen.importers.loading.choices import Choices
from everwhen.importers.loading.loader import Loader
from everwhen.importers.loading.registry import Followed, Registry
from everwhen.importers.loading.report import Report
from everwhen.importers.reading import read


def load(space, path, *, dry_run=False):
    report = Report()
    Loader(space, Choices(), report, dry_run=dry_run).load(read(path))
    return report


def outcome(space, path):
    """Which the dry run foresees."""
    foreseen, report = load(space, path, dry_run=True), load(space, path)
    assert (foreseen.added, foreseen.revised, foreseen.skipped) == (report.added, report.revised, report.skipped)
    return "added" if report.added else "revised" if report.revised else "skipped" if report.skipped else "unchanged"


@pytest.mark.parametrize("front", ["", "---\ndate: 2026-03-01\n---\n"])
def test_a_note_that_was_changed_back_is_a_new_version(space, tmp_path, front):
    states = "working", "broken", "working", "working"
    done = [outcome(space, write(tmp_path / "pump.md", f"{front}The pump is {state}.")) for state in states]
    assert done == ["added", "revised", "revised", "unchanged"]
    assert [hit.text for hit in space.search("pump", kinds=["episode"])] == [f"{front}The pump is working."]
    assert space.verify().ok


def test_a_programs_replay_changes_nothing_unless_it_says_that_the_text_is_current(space):
    def send(text, **more):
        return space.add_episodes([Episode(text, source_id="pump", **more)]).outcomes[0]

    assert [send("working"), send("broken"), send("working")] == ["added", "revised", "unchanged"]
    assert (send("working", versioning="current"), space.episodes()[0].text) == ("revised", "working")


def mem0(text, month):
    return [{"id": "5f0c1d2e-3a4b-4c5d-8e6f", "memory": text, "updated_at": f"2026-0{month}-01T00:00:00Z"}]


def claude(text, month):
    file = {"path": "drinks.md", "content": text, "updated_at": f"2026-0{month}-01T00:00:00Z"}
    return {"account_uuid": "a", "memory_files": [file]}


@pytest.mark.parametrize("export", [mem0, claude])
def test_an_exports_own_time_tells_a_change_back_from_an_older_export(space, tmp_path, export):
    steps = [
        ("Likes tea", 2, "added"),
        ("Likes coffee", 3, "revised"),
        ("Likes tea", 2, "unchanged"),
        ("Likes milk", 1, "unchanged"),
        ("Likes tea", 4, "revised"),
        ("Likes coffee", 3, "unchanged"),
    ]
    for text, month, expected in steps:
        assert outcome(space, write(tmp_path / "export.json", export(text, month))) == expected
    assert [each.text for each in space.episodes()] == ["Likes tea"]
    assert [each.text for each in space.query_facts()] == ["Likes tea"] * (export is mem0)


def test_an_undated_row_that_was_changed_back_holds_again(space, tmp_path):
    def rows(*values, name="f.csv"):
        text = "subject,attribute,value,cardinality\n" + "".join(f"Pump,state,{value},one\n" for value in values)
        return outcome(space, write(tmp_path / name, text)), [fact.value for fact in space.query_facts()]

    assert [rows(value) for value in ("working", "broken", "working", "working", "broken")] == [
        ("added", ["working"]),
        ("added", ["broken"]),
        ("revised", ["working"]),
        ("unchanged", ["working"]),
        ("revised", ["broken"]),
    ]
    assert rows("working", name="older copy.csv") == rows("working", "broken") == ("unchanged", ["broken"])
    space.record_fact(subject="Pump", attribute="state", value="sold")
    assert rows("working") == ("unchanged", ["sold"])


def agent(path, text, **more):
    return write(path / "agent.af", {"name": "a", "memory_blocks": [{"label": "human", "value": text, **more}]})


def test_a_block_that_was_changed_back_is_a_new_version(space, tmp_path):
    assert [outcome(space, agent(tmp_path, text)) for text in ("One", "Two")] == ["added", "revised"]
    assert outcome(space, agent(tmp_path, "One", updated_at="2020-01-01T00:00:00")) == "unchanged"
    assert outcome(space, agent(tmp_path, "One", updated_at="2099-01-01T00:00:00")) == "revised"


TEXT = "Sails on Sundays.\nOwes Zorblax money."


@pytest.mark.parametrize("target", ["block", "line", "earlier version", "everything"])
def test_an_erased_block_does_not_return(space, tmp_path, target):
    load(space, agent(tmp_path, TEXT))
    if target == "earlier version":
        load(space, agent(tmp_path, "Sails on Sundays."))
    if target == "block":
        space.erase(space.block("human").id, reason="Asked")
    else:
        space.erase(**{"everything": True} if target == "everything" else {"subject": "Zorblax"}, reason="Asked")
    for text in (TEXT, f"{TEXT}\nRows too."):
        assert outcome(space, agent(tmp_path, text)) == "skipped"
    assert b"Zorblax" not in b"".join(space.export())
    assert space.verify().ok


def test_a_grown_export_does_not_bring_back_an_erased_title(memory, tmp_path):
    def export(*said):
        chats = [chatgpt("a", *said, title="Zorblax and the boat"), chatgpt("b", *said, title="Sailing")]
        return write(tmp_path / "conversations.json", chats)

    load(memory, export("One", "Two"))
    memory.erase(subject="Zorblax", reason="Asked")
    memory.erase(memory.episodes()[-1].id, reason="Asked")
    load(memory, export("One", "Two", "Three"))
    load(memory, export("One", "Two", "Three", "Four"))
    assert [(each.conversation, each.metadata.get("title")) for each in memory.episodes() if each.text == "Four"] == [
        ("chatgpt:a", None),
        ("chatgpt:b", "Sailing"),
    ]
    assert b"Zorblax" not in b"".join(memory.export())


def turn(text):
    return {"type": "user", "sessionId": "s", "uuid": text, "cwd": "/home/zorblax", "message": {"content": text}}


def test_a_followed_log_keeps_an_erased_name_out_of_the_data_folder(start, tmp_path, monkeypatch):
    monkeypatch.setattr(background, "PAUSE_SECONDS", 0.05)
    title = {"type": "ai-title", "aiTitle": "Plans of Zorblax"}
    log = write(tmp_path / "logs/-home-zorblax/s.jsonl", lines(title, turn("one")))
    server = start()
    Registry(DataFolder(server.data)).add(Followed(str(tmp_path / "logs"), "acme", Choices()), {})
    with Client(server.address) as client:
        space = client.space("acme")
        assert eventually(space.episodes)[0].metadata["title"] == "Plans of Zorblax"
        space.erase(subject="Zorblax", reason="Asked")
        with log.open("a") as stream:
            stream.write(lines(turn("two"), {"type": "custom-title", "customTitle": "Zorblax again"}))
        assert [each.text for each in eventually(space.episodes)] == ["two"]
        assert b"zorblax" not in b"".join(space.export()).lower()
    server.stop()
    [bookmark] = (server.data / "bookmarks").rglob("log-*")
    assert b"zorblax" not in bookmark.read_bytes().lower()


@pytest.mark.parametrize("name", ["claude-code/aa4e*.jsonl", "codex/*T12-00-00*.jsonl"])
def test_later_lines_get_the_title_and_folder_that_no_bookmark_holds(tmp_path, name):
    [sample] = SAMPLES.glob(name)
    title = lines({"type": "custom-title", "customTitle": "A telling title"}) * name.startswith("claude")
    own = [line for line in sample.read_text().splitlines(True) if "Title" not in line]
    path, found, bookmark = tmp_path / sample.name, [], None
    for end in range(1, len(own) + 1):
        appended = read_appended(write(path, title + "".join(own[:end])), bookmark)
        found, bookmark = found + messages(appended.records), json.loads(json.dumps(appended.bookmark))
    last = messages(read_all(path))[-1]
    assert (found[-1].title, found[-1].metadata) == (last.title, last.metadata)
    assert not [text for text in ("telling", last.metadata["cwd"]) if text in json.dumps(bookmark)]


def test_the_first_releases_bookmarks_are_deleted_with_their_titles(tmp_path):
    registry, entry = Registry(DataFolder(tmp_path)), Followed("/logs", "acme", Choices())
    registry.add(entry, {"a": {"log": "/logs/s.jsonl", "bookmark": {"version": 1, "state": {"aiTitle": "Zorblax"}}}})
    assert (registry.bookmarks(entry), list(tmp_path.rglob("log-*"))) == (({}, 1), [])
