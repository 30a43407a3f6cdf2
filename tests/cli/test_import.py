"""`everwhen import` against a real server."""

import json
import shlex
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from tests.importers.support import OWN_SAMPLES, SAMPLES, chatgpt, lines, write
from tests.importers.test_samples import EXPECTED, second
from tests.support.servers import environment, eventually

from everwhen import Claim, Client, Episode, Memory, UnavailableError

KEY = "sk-proj-" + "Zq7vT2mXc9LpR4wYb8NdK3hF6sJ1aGe5Uo0iQxVtBnMy"


def importing(*paths):
    return shlex.join(["import", *map(str, paths)])


def counts(report):
    return [report[name] for name in ("added", "revised", "unchanged", "skipped", "unreadable")]


def stored_as(episodes, kind):
    return [each for each in episodes if each.metadata.get("imported_as") == kind]


def said(path, *turns):
    messages = [{"role": "user", "content": text, "timestamp": time} for text, time in turns]
    return write(path, {"id": path.stem, "messages": messages})


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_is_stored_as_expected_and_only_once(name, run, space):
    expected, line = EXPECTED[name], importing(SAMPLES / name, "--include-private")
    tidy = (lambda text: " ".join(text.split())) if expected.get("collapse_whitespace") else str
    foreseen = run.json(f"{line} --dry-run")
    assert space.info().revision == 0
    report, episodes = run.json(line), space.episodes()

    found = {}
    for each in stored_as(episodes, None):
        time = None if each.metadata.get("time") == "estimated" else second(each.occurred_at)
        found.setdefault(each.conversation, (each.metadata.get("title"), []))[1].append(
            (each.role.value, tidy(each.text), time)
        )
    wanted = [
        (each["title"], [(turn["role"], tidy(turn["text"]), turn["time"]) for turn in each["messages"]])
        for each in expected["conversations"]
    ]
    assert sorted(found.values(), key=repr) == sorted(wanted, key=repr)
    assert [each.text for each in stored_as(episodes, "memory")] == expected.get("memories", [])
    documents = [{"name": each.metadata["name"], "text": each.text} for each in stored_as(episodes, "document")]
    assert documents == expected.get("documents", [])
    assert (report["conversations"], report["added"]) == (len(wanted), len(episodes))
    assert report["unreadable"] == expected.get("bad_lines", 0)
    assert foreseen == report | {"dry_run": True}
    for again in (run.json(f"{line} --dry-run"), run.json(line)):
        assert (again["added"], again["unchanged"]) == (0, len(episodes) + report["unchanged"])
    assert space.episodes() == episodes


def test_history_is_not_dated_by_its_import(run, space, tmp_path):
    space.record_fact("I live in Linz", valid_from=datetime(2024, 1, 1, tzinfo=UTC))
    turns = ("I sold the van yesterday", "2021-03-10T12:00:00Z"), ("I live in Graz.", "2021-06-01T12:00:00Z")
    run(importing(said(tmp_path / "old.json", *turns, ("The van needs new tyres", "2020-05-01T12:00:00Z"))))
    space.settle()
    hit = space.search("What happened on 9 March 2021?", kinds=["episode"])[0]
    assert hit.text == "I sold the van yesterday"
    episode = space.episode(hit.id)
    assert episode.occurred_at == datetime(2021, 3, 10, 12, tzinfo=UTC)
    assert datetime.now(UTC) - episode.recorded_from < timedelta(hours=1)
    assert [value for fact in space.query_facts() if (value := fact.value) in ("Graz", "Linz")] == ["Linz"]
    assert "Graz" in [fact.value for fact in space.query_facts(valid_at=datetime(2022, 1, 1, tzinfo=UTC))]


def test_since_speaker_and_zone(run, space, tmp_path):
    path = said(tmp_path / "a.json", ("Old", "2020-01-01 10:00"), ("New", "2024-01-01 10:00"))
    assert counts(run.json(importing(path, "--since", "2023-01-01", "--speaker", "Tove", "--zone", "+02:00"))) == [
        1,
        0,
        0,
        1,
        0,
    ]
    [episode] = space.episodes()
    assert (episode.speaker, episode.occurred_at.isoformat()) == ("Tove", "2024-01-01T10:00:00+02:00")


def test_the_policy_is_shown_after_the_first_import_alone(run, space, tmp_path):
    space.add_episodes([Episode("Said live")])
    first, other = (write(tmp_path / name, f"A note in {name}") for name in ("a.md", "b.md"))
    assert "Retention policy" not in run(importing(first, "--dry-run")).stdout
    shown = run(importing(first)).stdout
    assert "Retention policy" in shown
    assert "everwhen policy" in shown
    assert "Retention policy" not in run(importing(other)).stdout


def test_failures_and_exit_codes(run, space, tmp_path):
    unknown, note = write(tmp_path / "x.json", {"colour": "red"}), write(tmp_path / "note.md", "A note")
    assert "the known formats are" in run(importing(unknown, note), status=1).stderr
    assert [each.text for each in space.episodes()] == ["A note"]
    assert "does not exist" in run(importing(tmp_path / "gone"), status=1).stderr
    assert "--zone" in run(importing(note, "--zone", "Mars/Base"), status=1).stderr
    assert "--speaker" in run(importing(note, "--speaker", "x" * 300), status=1).stderr
    run("import", status=2)
    run(importing(note, "--follow", "--dry-run"), status=2)
    log = write(tmp_path / "log.jsonl", lines({"role": "user", "content": "Hi"}) + "{broken\n")
    assert "log.jsonl, line 2" in run(importing(log)).stderr


def test_a_refused_record_does_not_cost_its_batch(run, space, tmp_path):
    space.add_episodes([Episode("Another", source_id="chatgpt:c/m2", conversation="elsewhere")])
    path = write(tmp_path / "conversations.json", [chatgpt("c", "One", "Two", "Three")])
    for flags in (["--dry-run"], []):
        report = run.json(importing(path, *flags))
        assert counts(report) == [2, 0, 0, 0, 1]
        assert "another conversation" in report["reasons"]["unreadable"][0]["reason"]
    assert [each.text for each in space.episodes()] == ["Another", "One", "Three"]


def test_a_dry_run_knows_its_earlier_batches(run, tmp_path):
    paths = [write(tmp_path / name, [chatgpt("c", *map(str, range(600)))]) for name in ("a.json", "b.json")]
    assert counts(run.json(importing(*paths, "--dry-run"))) == [600, 0, 600, 0, 0]


def test_what_was_erased_stays_out(run, space, tmp_path):
    facts = write(tmp_path / "facts.csv", "subject,attribute,value\nTove,locker word,marzipan\n")
    line = importing(write(tmp_path / "conversations.json", [chatgpt("c", "One", "Two")]), facts)
    run(line)
    space.erase(next(each.id for each in space.episodes() if each.text == "Two"), reason="Asked")
    space.erase(space.query_facts()[0].id, reason="Asked")
    assert counts(run.json(f"{line} --dry-run")) == counts(run.json(line)) == [0, 0, 1, 2, 0]
    assert ([each.text for each in space.episodes()], list(space.query_facts())) == (["One"], [])


def test_facts_keep_their_dates_and_are_claimed_once(run, space, tmp_path):
    path = write(tmp_path / "f.csv", "subject,attribute,value,valid_from,valid_to\nOren,role,CFO,2020-01-01,2021-01-01")
    line = importing(path, *(OWN_SAMPLES / name for name in ("facts.csv", "mem0.json", "memory.jsonl")))
    added = run.json(line)["added"]
    [fact] = space.query_facts("Oren", "role", valid_at=datetime(2020, 6, 1, tzinfo=UTC))
    assert (fact.valid_from.year, fact.valid_to.year) == (2020, 2021)
    assert space.episode(fact.sources[0]).metadata["imported_from"] == "facts-csv"
    space.retract_fact(fact.id, reason="Never true")
    space.settle(follow_ups=True)
    revision = space.info().revision
    assert counts(run.json(line))[:3] == [0, 0, added]
    assert space.info().revision == revision


def test_an_older_export_does_not_bring_back_a_rewritten_fact(run, space, tmp_path):
    old, new = (
        write(tmp_path / f"{drink}.json", [{"id": "5f0c1d2e-3a4b-4c5d-8e6f-7a8b9c0d1e2f", "memory": f"Likes {drink}"}])
        for drink in ("tea", "coffee")
    )
    assert [counts(run.json(importing(path)))[:3] for path in (old, new, old)] == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    assert [fact.text for fact in space.query_facts()] == ["Likes coffee"]


def test_an_import_that_stopped_between_episode_and_claim_is_completed(run, space, tmp_path, monkeypatch):
    def fail(*_, **__):
        raise UnavailableError("the server has gone")

    line = importing(write(tmp_path / "f.csv", "subject,attribute,value\nOren,role,CFO\n"))
    with monkeypatch.context() as patch:
        patch.setattr(Memory, "record_facts", fail)
        assert "resumes" in run(line, status=1).stderr
    assert counts(run.json(line)) == [1, 0, 0, 0, 0]
    assert ([fact.claim_count for fact in space.query_facts()], len(space.episodes())) == ([1], 1)


def test_once_per_source(memory):
    first, other = memory.add_episodes([Episode("One", extract=False), Episode("Two", extract=False)])
    claims = [Claim("Ilka keeps bees", sources=[each.id]) for each in (first, first, other)]
    results = memory.record_facts(claims, once_per_source=True)
    assert [(each.operation, bool(each.change_id)) for each in results] == [
        ("add", True),
        ("noop", False),
        ("noop", True),
    ]


def test_a_block_that_was_edited_is_not_overwritten(run, space, tmp_path):
    def load(text):
        agent = {"name": "a", "memory_blocks": [{"label": "human", "value": text, "limit": 500}]}
        return counts(run.json(importing(write(tmp_path / "agent.af", agent))))

    assert [load("One"), load("One"), load("Two"), load("One")] == [
        [1, 0, 0, 0, 0],
        [0, 0, 1, 0, 0],
        [0, 1, 0, 0, 0],
        [0, 0, 1, 0, 0],
    ]
    space.edit_block("human", append="Mine")
    assert [load("Two"), load("Three")] == [[0, 0, 1, 0, 0], [0, 0, 0, 1, 0]]
    assert (space.block("human").text, space.block("human").limit) == ("Two\nMine", 500)
    space.delete_block("human")
    assert (load("Three"), space.blocks()) == ([0, 0, 0, 1, 0], [])


def test_a_small_import_takes_the_bulk_lane_and_status_shows_its_vectors(start, commands_on, tmp_path):
    server = start()
    run = commands_on(server.address, "acme")
    facts = write(tmp_path / "f.csv", "subject,attribute,value\nOren,role,CFO\n")
    run(importing(said(tmp_path / "a.json", ("I live in Graz.", None)), facts))
    eventually(lambda: run.json("status")["vector_backlog"] == 4)
    assert server.sql("SELECT DISTINCT lane FROM backlog") == [("bulk",)]
    assert "Vectors: 4 items to go" in run("status").stdout


def test_a_killed_import_ends_as_an_undisturbed_one(start, commands_on, tmp_path):
    server = start()
    chats = [chatgpt(f"c{chat}", *(f"turn {chat} {turn}" for turn in range(30))) for chat in range(100)]
    path = write(tmp_path / "conversations.json", chats)
    with Client(server.address) as client:
        command = [sys.executable, "-m", "everwhen", "import", str(path), "--space", "killed"]
        with subprocess.Popen(command, env=environment(address=server.address)) as process:
            eventually(lambda: client.space("killed").info().episode_count)
            process.kill()
        assert commands_on(server.address, "killed").json(importing(path))["unchanged"]
        commands_on(server.address, "whole")(importing(path))
        killed, whole = (
            [(e.source_id, e.text, e.occurred_at, e.version, e.metadata) for e in client.space(name).episodes()]
            for name in ("killed", "whole")
        )
    assert (killed, len(killed)) == (whole, 3000)


def test_secrets_reach_no_byte_of_the_data_folder(local, tmp_path):
    export = write(tmp_path / "conversations.json", [chatgpt("c", f"My key is {KEY}", title=f"About {KEY}")])
    facts = write(tmp_path / "f.csv", f"subject,attribute,value\nTove,key,{KEY}\n")
    turn = {"type": "user", "sessionId": "s", "uuid": "u", "message": {"content": f"Use {KEY}"}}
    log = write(tmp_path / "logs/s.jsonl", lines(turn, {"type": "ai-title", "aiTitle": KEY}))
    assert local.json("import", export, facts)["masked"] == {"api_key": 3}
    assert local.json("import", "--follow", log)["added"] == 1
    assert KEY not in json.dumps(local.json("search", "key"))
    local("stop")
    content = b"".join(file.read_bytes() for file in (tmp_path / "data").rglob("*") if file.is_file())
    assert b"[masked api key]" in content
    assert KEY[8:].lower().encode() not in content.lower()


def test_masking_can_be_switched_off(run, space, tmp_path):
    assert run.json(importing(write(tmp_path / "a.md", KEY), "--no-mask"))["masked"] == {}
    assert space.episodes()[0].text == KEY
