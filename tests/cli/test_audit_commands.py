import io
import json
import sys

import pytest
from tests.support.servers import understanding_paused

from everwhen import Client, Episode

RISK = "remember --subject Fennwerk --attribute 'risk level'"


class Keyboard(io.StringIO):
    def isatty(self):
        return True


def test_verify_prints_a_head_and_fails_on_a_changed_row(start, model, commands_on):
    server = start(model)
    run = commands_on(server.address, "acme")
    assert "nothing to verify" in run("audit verify").stderr
    run("remember 'The key is in the blue box'")
    head = run("audit verify").stdout.split()[-1]
    assert "contains the head" in run(f"audit verify --head {head}").stdout
    assert not run.json(f"audit verify --head 1:{'0' * 64}", status=1)["ok"]
    server.sql("UPDATE episodes SET text = 'red box'")
    assert "revision 1: " in run("audit verify", status=1).stdout


@understanding_paused()
def test_diff_and_journal(run):
    low = run.json(f"{RISK} --value low --valid-from 2025-02-01")["fact"]
    high = run.json(f"{RISK} --value high --valid-from 2025-03-01")["fact"]
    run(f"retract {high['id']}")
    shown = run(f"audit diff {low['recorded_from']} {high['recorded_from']}").stdout
    assert "changed  Fennwerk's risk level is low" in shown
    assert "new      Fennwerk's risk level is high" in shown
    assert "dropped  Fennwerk's risk level is high" in run(f"audit diff {high['recorded_from']}").stdout
    assert run.json(f"audit diff {high['recorded_from']}")["operations"] == {"fact.retracted": 1}
    assert [entry["revision"] for entry in run.json("audit journal --after 1")["entries"]] == [2, 3]
    assert "fact.retracted" in run("audit journal").stdout.splitlines()[2]


def test_a_receipt_replays_a_search_until_its_hit_is_erased(run):
    said = run.json("remember 'The key is in the blue box' --no-extract")
    found = run.json("search key --reference case-1")
    run("space --receipts")
    assert "Receipt: " in run("search box").stdout
    assert len(run.json("audit receipts --since 2020-01-01")["receipts"]) == 2
    assert run("audit receipts --reference case-1").stdout.count("“") == 1
    assert run.json(f"audit receipt {found['receipt_id']}")["hits"] == found["hits"]
    run(f"erase {said['id']}")
    shown = run(f"audit receipt {found['receipt_id']}").stdout
    assert "blue" not in shown
    assert "Erased since: 1 of 1 hit." in shown


def test_erase_leaves_no_byte_and_bars_the_source(start, model, commands_on):
    server = start(model)
    run = commands_on(server.address, "acme")
    remember = "remember 'Ilse Brandt holds the deposit' --source-id m1"
    run(remember)
    assert "Legal hold: on" in run("space --hold --reason lawsuit").stdout
    assert "legal hold" in run("erase --subject Brandt --yes", status=1).stderr
    run("space --no-hold")
    assert "holds the deposit" in run("erase --subject Brandt --dry-run").stdout
    assert "Erased 1 episode" in run("erase --subject Brandt --yes --reason 'request 17'").stdout
    assert not [path for path in server.data.rglob("*") if path.is_file() and b"brandt" in path.read_bytes().lower()]
    assert "request 17" in run("audit erasures").stdout
    assert run(remember).stdout.startswith("Not stored")
    assert "nothing to erase" in run("erase --conversation none --yes").stderr
    with Client(server.address) as client:
        assert client.space("acme").episodes() == []


@pytest.mark.parametrize(("typed", "status", "left"), [("y\n", 0, 0), ("n\n", 1, 1), ("\n", 1, 1), ("", 1, 1)])
def test_erase_asks_on_a_terminal(run, space, monkeypatch, typed, status, left):
    space.add_episodes([Episode("The key is in the blue box")])
    space.settle()
    monkeypatch.setattr(sys, "stdin", Keyboard(typed))
    done = run("erase --everything --json", status)
    assert "blue box" in done.stderr
    assert len(space.episodes()) == left
    assert left or json.loads(done.stdout)["episode_count"] == 1


def test_erase_shows_every_line_and_counts_what_is_doubtful(run, space):
    notes = [Episode(f"Note {number} on Daniel Okafor", extract=False) for number in range(25)]
    *_, doubt = space.add_episodes([*notes, Episode("Dan Okafor rang", extract=False)])
    space.set_block("task", "Sails.\nCall Mr Okafor")
    erase = "erase --subject 'Daniel Okafor'"
    shown = run(f"{erase} --dry-run").stdout
    assert all(text in shown for text in [*(note.text for note in notes), "Call Mr Okafor", doubt.id, "nickname"])
    assert "has changed" in run(f"{erase} --yes --include {doubt.id} --etag {shown.split()[-1]}", status=1).stderr
    assert json.loads(run(f"{erase} --yes --json --etag {shown.split()[-1]}").stdout)["doubtful_count"] == 1
    assert "1 doubtful item remains" in run(f"{erase} --yes").stdout
    assert "doubtful" not in run(f"{erase} --yes --include {doubt.id}").stdout
    assert space.episodes() == []


def test_erase_refuses_what_was_written_while_it_asked(run, space, monkeypatch):
    space.add_episodes([Episode("Tove rang", extract=False)])
    monkeypatch.setattr(sys, "stdin", Keyboard(""))
    monkeypatch.setattr("typer.confirm", lambda *_, **__: space.add_episodes([Episode("Tove wrote", extract=False)]))
    assert "has changed" in run("erase --subject Tove", status=1).stderr
    assert len(space.episodes()) == 2


def test_eval_dates(run, tmp_path):
    label = {"Start": 0, "End": 7, "TypeName": "date", "Resolution": {"values": [{"value": "2016-11-08"}]}}
    assert "holds no specs" in run(f"eval dates {tmp_path}", status=1, shared=False).stderr
    (tmp_path / "English.json").write_text(json.dumps([{"Input": "tomorrow", "Results": [label]}]))
    (tmp_path / "German.json").write_text(json.dumps([{"Input": "nichts", "Results": []}]))
    assert run(f"eval dates {tmp_path}", shared=False).stdout.count("100.0%") == 3
    assert json.loads(run(f"eval dates {tmp_path} --json", shared=False).stdout)["languages"][0]["right"] == 1
