"""Follow-ups on the command line."""

import re

from tests.support.updates import NEW, OLD, tell_update

from everwhen.cli.doctor.models import check_judge
from everwhen.hosting.settings import Settings


def test_a_hit_shows_its_follow_up_whose_link_can_be_undone(run, space):
    old, new = tell_update(space)
    shown = rf"\[(outdated|disputed)\] {OLD}\n.*\n    > {NEW}\n      (changes|contradicts) it · 2025-06-02"
    assert re.search(shown, run("search ferry").stdout)
    [hit] = [hit for hit in run.json("search ferry")["hits"] if hit["id"] == old.id]
    assert hit["successor_id"] == hit["follow_ups"][0]["id"] == new.id

    [link] = re.findall(r"link (ch_\w+)", run(f"follow-ups {old.id[:11]}").stdout)
    run(f"undo {link}")
    assert "Nothing follows it up." in run(f"follow-ups {old.id}").stdout
    assert "at that moment" in run(f"follow-ups {old.id} --known-at 2020-01-01", status=1).stderr


def test_the_next_command_sees_the_facts_of_what_was_remembered(run):
    assert run('remember "I live in Graz."').stderr == ""
    assert "Graz" in run("facts").stdout


def test_an_import_can_wait_for_its_links(run, space, tmp_path):
    (tmp_path / "note.txt").write_text(OLD)
    assert "--wait" in run(f"import {tmp_path}").stdout
    (tmp_path / "other.txt").write_text(NEW)
    assert "--wait" not in run(f"import {tmp_path} --wait").stdout
    status = run.json("status")
    assert (status["follow_up_backlog"], status["judge"]["state"]) == (0, "ready")
    assert re.search("Judge: .*, ready", run("status").stdout)


def test_doctor_checks_the_judge(judge, tmp_path):
    cases = [{}, {"model_cache": tmp_path}, {"judge_weights": tmp_path}, {"judge": "none"}]
    assert [check_judge(Settings(**each)).status.name for each in cases] == ["OK", "WARN", "FAIL", "SKIP"]
