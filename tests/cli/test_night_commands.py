import json
import re

from tests.consolidation.story import fill, totems, values
from tests.support.night_llm import CHANGED, NightLLM

from everwhen import Client


def test_a_night_is_previewed_run_listed_and_undone(run, space):
    fill(space)
    assert "This would be done" in run("consolidate --dry-run").stdout
    done = run("consolidate").stdout
    assert "condensed" in done
    assert "Conversation: c1" in run("summaries").stdout
    assert "summary" in run("search permit --kind summary").stdout
    newest, dry = run.json("runs")["runs"]
    assert dry["dry_run"]
    assert newest["id"] in done
    assert "same in other words" in run(f"runs {newest['id']}").stdout
    assert "Took back" in run(f"runs {newest['id']} --undo").stdout
    assert "undone" in run("runs").stdout
    assert "needs a RUN_ID" in run("runs --undo", 2).stderr


def test_the_policy_is_shown_previewed_and_set(run, space, tmp_path):
    fill(space)
    assert "Nothing is erased" in run("policy").stdout
    rule = "policy --erase episode --older-than 30 --by-occurrence --filler"
    assert "and erase 1." in run(f"{rule} --preview").stdout
    assert space.policy().is_default
    assert "2. Erase episodes that happened 30 days ago or more and are filler." in run(rule).stdout
    (file := tmp_path / "policy.json").write_text(json.dumps(run.json("policy --remove 1 --minimum-days 7")))
    assert run.json("policy --reset")["is_default"]
    run(f"policy --file {file}")
    assert (len(space.policy().rules), space.policy().minimum_days) == (1, 7)
    assert "needs --older-than" in run("policy --erase fact", 2).stderr
    assert "has 1 rule" in run("policy --remove 4", 1).stderr
    file.write_text('{"rules": [{"kind": "fact"}]}')
    assert "is no policy" in run(f"policy --file {file}", 1).stderr


def test_items_are_rated_archived_and_restored(run, space):
    first = fill(space)[0]
    assert "Noted" in run(f"feedback helpful {first.id}").stdout
    assert "everwhen undo" in run(f"archive {first.id}").stdout
    assert first.id not in run("search harbour").stdout
    assert "archived" in run("search harbour --include-archived").stdout
    run(f"unarchive {first.id}")
    assert first.id in run("search harbour").stdout


def test_a_suggestion_is_shown_with_the_command_that_accepts_it(start, commands_on):
    with NightLLM() as llm, Client(start(None, **llm.settings).address) as client:
        totems(memory := client.space("acme"))
        run = commands_on(client.address, "acme")
        assert "1 suggested" in run("consolidate").stdout
        listed = run("conflicts")
        assert "owl suggests that the newer replaces the older." in listed.stdout
        assert CHANGED["explanation"] in listed.stdout
        run(re.search("To accept: everwhen (.*)", listed.stderr)[1])
        assert values(memory) == [("Oren", "otter")]
