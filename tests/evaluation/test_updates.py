"""`everwhen eval updates`: how hits are scored, how files are read, and one run on a few cases of each format."""

import json
import subprocess
import sys
from types import SimpleNamespace

import pytest
from tests.support.fake_llm import FakeLLM

from everwhen import InvalidArgumentError
from everwhen.evaluation.updates import beam, observations, talk, templated
from everwhen.evaluation.updates.scoring import Share, comes_first, is_marked, share_of

OLDER, NEWER, QUESTION = "I live in Ghent.", "I have moved to Turin.", "Where do I live?"
PAIR = {"language": "en", "outcome": "update", "kind": "place", "older": OLDER, "newer": NEWER, "question": QUESTION}
TURNS = [
    {"id": number, "date": date, "conversation": number, "text": text}
    for number, date, text in ((0, "2024-03-01", OLDER), (70, "2024-04-01", NEWER), (72, "2024-04-01", "I like tea."))
]
ASKED = {"kind": "update", "question": QUESTION, "first": [0], "second": [70]}
SITTING = [{"speaker": "Tove", "dia_id": f"D1:{n}", "text": text} for n, text in enumerate((OLDER, "Oh!", "Wow!"))]
LOCOMO = {
    "conversation": {"session_1": SITTING, "session_1_date_time": "1:56 pm on 8 May, 2023"},
    "observation": {"session_1_observation": {"Tove": [["Tove lives in Ghent.", ["D1:0", "D1:1"]]]}},
}


def everwhen(*arguments):
    return subprocess.run([sys.executable, "-m", "everwhen", *map(str, arguments)], capture_output=True, text=True)


def hit(name, cites=None, disputed=False, outdated=False):
    return SimpleNamespace(id=name, fact=cites and SimpleNamespace(sources=cites), disputed=disputed, outdated=outdated)


def lines(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_the_first_hit_that_stands_for_one_side_decides_the_order():
    assert comes_first([hit("other"), hit("new"), hit("old")], {"new"}, {"old"})
    assert comes_first([hit("fact", ["new"]), hit("old")], {"new"}, {"old"})
    for hits in ([], [hit("fact", ["old"]), hit("new")], [hit("fact", ["new", "old"]), hit("old"), hit("new")]):
        assert not comes_first(hits, {"new"}, {"old"})


def test_a_turn_is_marked_by_its_own_hit_or_by_a_fact_that_cites_it():
    assert is_marked([hit("old", outdated=True)], {"old"})
    assert is_marked([hit("old"), hit("fact", ["old"], disputed=True)], {"old"})
    assert not is_marked([hit("old"), hit("new", disputed=True), hit("fact", ["new"], disputed=True)], {"old"})
    assert (share_of([True, False]), share_of([])) == (Share(1, 2, 0.5), Share(0, 0, None))


def test_the_built_in_updates_are_all_different():
    updates = templated.read_updates(templated.OWN_DATA)
    assert len({text for each in updates for text in (each.older, each.newer, each.question)}) == 900


@pytest.mark.parametrize(
    ("read", "content", "cause"),
    [
        (talk.read_pairs, PAIR | {"outcome": "replace"}, "line 1, needs .* an outcome of update, compatible"),
        (templated.read_updates, PAIR | {"question": " "}, "line 1, needs older, newer, question"),
        (observations.read_conversations, [LOCOMO | {"observation": {}}], "has no observation"),
        (beam.read_chats, [{"turns": TURNS}], "lacks the field 'questions'"),
        (beam.read_chats, [{"turns": TURNS, "questions": []}], "has no question"),
        (beam.read_chats, [{"turns": TURNS * 2, "questions": [ASKED]}], "the same id"),
        (beam.read_chats, [{"turns": TURNS, "questions": [ASKED | {"second": [9]}]}], "must name turns"),
        (beam.read_chats, [{"turns": TURNS, "questions": [ASKED | {"kind": "summary"}]}], "update or contradiction"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, read, content, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        read(lines(tmp_path / "cases", content))


def entry(name, category, question, *texts):
    return {
        "question_id": name,
        "question_type": category,
        "question": question,
        "haystack_session_ids": [f"{name}-{number}" for number in range(len(texts))],
        "haystack_dates": [f"2023/0{number + 1}/10 (Tue) 09:30" for number in range(len(texts))],
        "haystack_sessions": [[{"role": "user", "content": text, "has_answer": True}] for text in texts],
    }


def test_every_format_is_measured(tmp_path, model):
    pool = [
        entry("a", "knowledge-update", QUESTION, OLDER, NEWER),
        entry("b", "knowledge-update", "What was my previous car?", "I drive a Fiat.", "I drive a Volvo now."),
        entry("c", "multi-session", "Which pets do I have?", "My cat sleeps a lot.", "My parrot learnt a song."),
    ]
    chat = {"turns": TURNS, "questions": [ASKED, ASKED | {"kind": "contradiction"}]}
    compatible = {"language": "de", "outcome": "compatible", "question": "Welches Instrument spiele ich?"}
    compatible |= {"older": "Ich spiele als Instrument Geige.", "newer": "Morgen soll es regnen."}
    fact = {"older": "The CEO of Acme is Ann Roe.", "newer": "The CEO of Acme is Bo Lind.", "question": "Acme's CEO?"}
    files = {"longmemeval": [pool], "beam": [[chat]], "talk": [PAIR, compatible], "facts": [fact], "locomo": [[LOCOMO]]}
    given = [f"--{name}={lines(tmp_path / name, *records)}" for name, records in files.items()]
    done = everwhen("eval", "updates", "--json", "--misses", *given)
    assert (done.returncode, done.stderr) == (0, "")
    report = json.loads(done.stdout)

    def counts(figures):
        return [(each["part"], each["whole"]) for each in figures.values() if isinstance(each, dict)]

    assert counts(report["longmemeval"]) == [(1, 1), (1, 1), (0, 1), (0, 2)]
    assert counts(report["beam"]) == [(1, 1), (1, 1)]
    assert counts(report["talk"]["total"]) == [(1, 1), (1, 1), (1, 1), (0, 1), (0, 1), (1, 1)]
    assert [(row["language"], row["newer_first"]["whole"]) for row in report["talk"]["languages"]] == [
        ("en", 1),
        ("de", 0),
    ]
    assert counts(report["facts"]) == [(1, 1)]
    assert report["talk"]["cpu_ms_per_turn"] > 0
    total, misses = report["reading"]["total"], report["reading"]["cases"]
    names = "updates_right", "compatible_lost", "compatible_conflict", "observed_with_fact"
    assert counts({name: total[name] for name in names}) == [(3, 3), (0, 2), (0, 2), (1, 2)]
    assert [turn["text"] for cases in misses.values() for case in cases for turn in case["turns"]] == ["Oh!"]


def test_a_run_with_an_llm_is_recorded_and_replays_the_same(tmp_path, model):
    pairs, answers = lines(tmp_path / "talk", PAIR, PAIR | {"older": "I like tea."}), tmp_path / "answers.jsonl"
    command = "eval", "updates", "--talk", pairs, "--misses"
    with FakeLLM() as llm:
        done = everwhen(*command, "--first", 1, "--llm-url", llm.url, "--llm-model", "m", "--record", answers)
    assert (done.returncode, done.stderr) == (0, "")
    assert [len(request.shown["turns"]) for request in llm.requests] == [2, 1]
    for line in ("Facts, read by m", "A user turn: requests 2/3 0.67", "A batched turn: requests 1/2 0.50", NEWER):
        assert line in " ".join(done.stdout.split())
    assert everwhen(*command, "--first", 1, "--replay", answers).stdout == done.stdout
    lacking = everwhen(*command, "--others", 0, "--replay", answers)
    assert (lacking.returncode, lacking.stdout) == (1, "")
    assert "answers.jsonl lacks request 1" in lacking.stderr
