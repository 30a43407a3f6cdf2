import json
import zipfile
from pathlib import Path

import pytest
from tests.importers.support import SAMPLES, lines, messages, of, read_all, texts, write

from everwhen.importers import json_stream
from everwhen.importers.following import find_logs, log_folders, read_appended
from everwhen.importers.records import Skipped, Unreadable, Warned

LOGS = [path for folder in ("claude-code", "codex", "cursor") for path in find_logs([SAMPLES / folder])]


def turn(text):
    return {"role": "user", "message": {"content": [{"type": "text", "text": text}]}}


def saved(appended):
    return json.loads(json.dumps(appended.bookmark))


@pytest.mark.parametrize("step", [97, 1500])
@pytest.mark.parametrize("log", LOGS, ids=lambda path: path.name[-30:])
def test_following_gives_the_ids_of_reading_whole(tmp_path, log, step):
    data, path = log.read_bytes(), tmp_path / log.name
    records, bookmark = [], None
    for end in range(0, len(data) + step, step):
        appended = read_appended(write(path, data[:end]), bookmark)
        records, bookmark = [*records, *appended.records], saved(appended)
    followed = {each.source_id: (each.conversation, each.text) for each in messages(records)}
    whole = {each.source_id: (each.conversation, each.text) for each in messages(read_all(path))}
    assert whole.items() <= followed.items()
    # What was given before the user undid it cannot be taken back.
    undone = {"A prompt the user rewound.", "A turn that was rolled back.", "Its answer."}
    assert {followed[key][1] for key in followed.keys() - whole.keys()} <= undone
    assert not of(Unreadable | Warned, records)


def test_only_what_was_appended_is_parsed(tmp_path, monkeypatch):
    path = write(tmp_path / "a.jsonl", lines(*[turn("continue")] * 500))
    first = read_appended(path)
    parsed, line_items = [], json_stream.line_items
    monkeypatch.setattr(json_stream, "line_items", lambda given, *rest: line_items(map(note, given), *rest))

    def note(line):
        parsed.append(line)
        return line

    assert read_appended(path, saved(first)).records == ()
    with path.open("a") as stream:
        stream.write(lines(turn("continue")) + "broken\n")
    message, failure = read_appended(path, saved(first)).records
    assert (len(parsed), message.position.line, failure.position.line) == (2, 501, 502)
    assert message.source_id not in {each.source_id for each in first.records}
    assert "continue" not in json.dumps(first.bookmark)


@pytest.mark.parametrize("again", [["new"], ["uno", "dos"], ["a longer one", "and another", "third"]])
def test_a_truncated_or_replaced_log_is_read_anew(tmp_path, again):
    path = write(tmp_path / "a.jsonl", lines(turn("one"), turn("two")))
    bookmark = saved(read_appended(path))
    records = read_appended(write(path, lines(*map(turn, again))), bookmark).records
    assert (texts(records), len(of(Warned, records))) == (again, 1)


def test_another_file_is_skipped_once_and_a_missing_one_keeps_its_bookmark(tmp_path):
    path = write(tmp_path / "history.jsonl", lines({"text": "a"}))
    first = read_appended(path)
    assert [type(each) for each in first.records] == [Skipped]
    assert read_appended(write(path, lines({"text": "a"}, {"text": "b"})), first.bookmark).records == ()
    path.unlink()
    gone = read_appended(path, first.bookmark)
    assert ([type(each) for each in gone.records], gone.bookmark) == ([Unreadable], first.bookmark)


def test_a_continued_codex_thread_finds_its_base_or_warns(tmp_path):
    with zipfile.ZipFile(SAMPLES / "codex/reverted-thread.zip") as archive:
        archive.extractall(tmp_path)
    base, continued = find_logs([tmp_path, tmp_path / "not yet"])
    assert messages(read_appended(continued).records) == messages(read_all(SAMPLES / "codex/reverted-thread.zip"))
    base.unlink()
    records = read_all(continued)
    assert texts(records) == ["Add a lamp instead.", "Lamp added."]
    assert "missing" in of(Warned, records)[0].reason


def test_the_default_folders_follow_the_tools_own_settings():
    assert log_folders(Path("/h"), {"CODEX_HOME": "/c"}) == {
        "claude-code": (Path("/h/.claude/projects"),),
        "codex": (Path("/c/sessions"), Path("/c/archived_sessions")),
        "cursor-transcript": (Path("/h/.cursor/projects"),),
    }
