import json
from concurrent.futures import ThreadPoolExecutor

from tests.support.servers import free_port


def test_commands_start_share_and_stop_the_local_server(local):
    assert local.json("stop") == {"stopped": False}
    with ThreadPoolExecutor(3) as pool:
        runs = list(
            pool.map(lambda n: local("remember", f"The spare key {n} is in the blue box", afresh=True), range(3))
        )
    assert sum("Started the local server" in run.stderr for run in runs) == 1
    assert all("embedding model is off" in run.stderr for run in runs)
    assert local.json("stop") == {"stopped": True}
    assert len(local.json("search", "keys", "--kind", "episode")["hits"]) == 3
    assert local.json("status")["spaces"][0]["episode_count"] == 3
    assert "Embedder: off" in local("status").stdout


def test_a_server_that_cannot_start_says_why(local):
    local.settings["database_url"] = "mysql://localhost/x"
    assert "did not start: the database URL must name" in local("status", status=1).stderr


def test_an_address_alone_never_starts_a_server(local, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    local.settings = {"address": f"127.0.0.1:{free_port()}"}
    assert "no Everwhen server answers" in local("remember", "x", status=1).stderr
    assert not (tmp_path / "home").exists()


def test_remember_and_search_with_options(attached, space):
    here = "--space", space.name
    details = "--speaker", "Ilka", "--at", "2026-03-01T10:00+01:00", "--meta", "k=a=b", "--source-id", "m1"
    stored = attached.json("remember", "I keep bees", *details, *here)
    assert (stored["occurred_at"], stored["metadata"]) == ("2026-03-01T10:00:00+01:00", {"k": "a=b"})
    attached("remember", "-", *here, stdin="Bees [bold]swarm[/bold] \x1b[2J in May\n")
    assert "Bees [bold]swarm[/bold] \\x1b[2J in May" in attached("search", "swarm", *here).stdout
    shown = attached("search", "bees", "--explain", "--until", "2026-03-03", "--speaker", "ilka", *here).stdout
    assert stored["id"] in shown
    assert "keyword" in shown
    assert "swarm" not in shown


def test_bad_input_is_an_error_without_a_trace(attached, tmp_path, monkeypatch):
    assert "text must not be empty" in attached("remember", "", status=1).stderr
    assert "space" in attached("search", "x", "--space", "../x", status=1).stderr
    assert "not a time" in attached("search", "x", "--since", "soon", status=2).stderr
    (tmp_path / "config.toml").write_text("prot = 1")
    monkeypatch.setenv("EVERWHEN_CONFIG", str(tmp_path / "config.toml"))
    assert "prot: no such setting" in attached("status", status=1).stderr


def test_the_demo_answers_its_questions_and_leaves_the_real_store_alone(local, model, tmp_path):
    local.settings |= {"embedder": None, "database_url": f"sqlite:///{tmp_path}/real.db"}
    parts = local("demo").stdout.split("\n\n")
    first_hits = {
        "freight company": "4,800",
        "team dinner": "Walnuts",
        "QX": "Trieste",
        "Botsschule": "Bootsschule",
        "lessons": "vela",
        "成都": "成都",
        "yesterday": "honey",
        "Now:": "risk level is high",
        "15 February": "risk level is low",
        "before the news": "risk level is low",
    }
    for question, answer in first_hits.items():
        [part] = [part for part in parts if question in part.splitlines()[0]]
        assert answer in next(line for line in part.splitlines() if line.startswith(" 1. ")), question
    for told in ("[outdated]", "WRONG, corrected", "[disputed]", "her name in 0 hits", " 0 problems"):
        assert any(told in part for part in parts), told
    assert not list(tmp_path.iterdir())


def test_eval_locomo(local, model, tmp_path):
    turns = [{"speaker": "Ilka", "dia_id": f"D1:{n}", "text": f"Filler number {n}"} for n in range(1, 30)]
    turns.append({"speaker": "Oren", "dia_id": "D1:30", "text": "Look!", "blip_caption": "a red kayak"})
    conversation = {"session_1": turns, "session_1_date_time": "1:56 pm on 8 May, 2023"}
    questions = [
        {"question": "What colour is the kayak?", "evidence": ["D1:30"], "category": 4},
        {"question": "Who has a kayak?", "evidence": ["D1:30; D9:9"], "category": 1},
        {"question": "Skipped", "evidence": ["D1:1"], "category": 5},
        {"question": "Skipped", "evidence": [], "category": 3},
    ]
    path = tmp_path / "locomo.json"
    path.write_text(json.dumps([{"conversation": conversation, "qa": questions}]), encoding="utf-8-sig")
    assert "without vectors" in local("eval", "locomo", path, status=1).stderr
    local.settings |= {"embedder": None, "judge": "none"}
    report = local.json("eval", "locomo", path)
    assert (report["episodes"], report["questions"], report["recall_at_10"]) == (30, 2, 0.75)
    assert [row["ranking"] for row in report["rows"]][:3] == ["keywords only", "vectors only", "full ranking"]
    path.write_text('[{"qa": []}]')
    assert "lacks the field 'conversation'" in local("eval", "locomo", path, status=1).stderr


def test_an_ascii_locale_gets_a_timeline_in_ascii(attached, space, monkeypatch):
    fact = space.record_fact(subject="林岚", attribute="city", value="成都").fact
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    shown = attached("history", fact.id, "--space", space.name, afresh=True).stdout
    assert shown.isascii()
    assert "###>" in shown
    assert "\\u6210\\u90fd" in shown


def test_console_starts_the_server_and_opens_its_page(local, tmp_path, monkeypatch):
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\ncurl -s --noproxy "*" "$1" > {tmp_path}/page\n')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    local.settings["http_port"] = port = free_port()
    assert local("console", "--space", "a+b").stdout == f"http://127.0.0.1:{port}/#/overview?space=a%2Bb\n"
    assert "console/main.js" in (tmp_path / "page").read_text()


def test_an_import_and_an_export_end_cleanly_in_a_new_python(attached, space, tmp_path):
    (tmp_path / "note.txt").write_text("The spare key is in the blue box.")
    attached("import", tmp_path / "note.txt", "--space", space.name, afresh=True)
    attached("export", tmp_path / "backup.jsonl", "--space", space.name, afresh=True)
    assert "blue box" in (tmp_path / "backup.jsonl").read_text()
