import gzip
import os
import tempfile
import zipfile

import pytest
import zstandard
from tests.importers.support import SAMPLES, messages, of, read_all, texts, write, zipped

from everwhen.importers.options import ArchiveLimits
from everwhen.importers.reading import read
from everwhen.importers.records import Kind, Skipped, Unreadable

EXPORT = (SAMPLES / "chatgpt/conversations.json").read_bytes()
WANTED = texts(read_all(SAMPLES / "chatgpt/conversations.json"))


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)}) if depth > 1 else zipped({"conversations.json": EXPORT})


def test_the_rest_of_an_export_is_skipped_with_reasons_and_uploads_give_no_facts(tmp_path):
    members = {
        "conversations.json": EXPORT,
        "chat.html": "<html></html>",
        "user.json": '{"email": "a@example.org"}',
        "message_feedback.json": "[]",
        "file-1.dat": b"\x89PNG\r\n\x1a\n\0\0",
        "file-2.docx": zipped({"[Content_Types].xml": "<Types/>", "word/a.txt": "Hidden"}),
        "file-3.txt": "I am the chief of police.",
        "__MACOSX/._file-3.txt": "Mac OS X",
    }
    records = read_all(write(tmp_path / "export.zip", zipped(members)))
    assert not of(Unreadable, records)
    skipped = {each.position.member for each in of(Skipped, records) if not each.position.record}
    assert skipped == members.keys() - {"conversations.json", "file-3.txt"}
    assert [(each.text, each.extract) for each in messages(records, Kind.DOCUMENT)] == [(members["file-3.txt"], False)]


def test_nesting_is_limited_and_positions_name_each_level(tmp_path):
    records = read_all(write(tmp_path / "a.zip", nested(3)))
    assert str(messages(records)[0].position).endswith("a.zip!inner.zip!inner.zip!conversations.json, line 2, record 1")
    assert [each.reason for each in read_all(write(tmp_path / "b.zip", nested(4)))] == [
        "refused: archives are nested more than 3 deep"
    ]


@pytest.mark.parametrize(
    ("pack", "limits", "cause"),
    [
        (lambda data: zipped({"a.txt": data}), {"ratio_applies_from": 1000}, "500 times its size"),
        (lambda data: zipped({"a.txt": data}), {"unpacked_bytes": 1000}, "more than 1,000 bytes"),
        (lambda data: zipped({"a.txt": "a", "b.txt": "b"}), {"entries": 1}, "more than 1 entries"),
        (gzip.compress, {"ratio_applies_from": 1000}, "500 times its size"),
        (zstandard.compress, {"ratio_applies_from": 1000}, "500 times its size"),
    ],
)
def test_an_archive_past_a_limit_is_refused(tmp_path, pack, limits, cause):
    (refusal,) = read_all(write(tmp_path / "a", pack(b"a" * 2_000_000)), archives=ArchiveLimits(**limits))
    assert isinstance(refusal, Unreadable)
    assert cause in refusal.reason


def test_no_entry_is_written_anywhere_and_nothing_is_left_behind(tmp_path, monkeypatch):
    (scratch := tmp_path / "deep" / "scratch").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.chdir(scratch)
    database = (SAMPLES / "cursor/state.vscdb").read_bytes()
    members = {"../up.zip": nested(1), f"{tmp_path}/absolute.md": "A note.", "../../state.vscdb": database}
    path = write(tmp_path / "a.zip", zipped(members))
    assert {each.format for each in messages(read_all(path))} == {"chatgpt", "notes", "cursor-db"}
    assert set(tmp_path.rglob("*")) == {path, scratch, scratch.parent}


def test_a_damaged_member_costs_only_itself(tmp_path):
    data = zipped({"a.md": "First note.", "b.md": "Second note."}, zipfile.ZIP_STORED).replace(b"First", b"Worst")
    records = read_all(write(tmp_path / "a.zip", data))
    assert texts(records) == ["Second note."]
    assert [each.position.member for each in of(Unreadable, records)] == ["a.md"]


@pytest.mark.parametrize("pack", [lambda data: zipped({"c.json": data}), gzip.compress, zstandard.compress])
def test_a_download_that_was_cut_off_is_reported(tmp_path, pack):
    assert texts(read_all(write(tmp_path / "whole", pack(EXPORT)))) == WANTED
    (failure,) = read_all(write(tmp_path / "cut", pack(EXPORT)[:-30]))
    assert "not downloaded completely" in failure.reason


def test_zstandard_frames_follow_each_other(tmp_path):
    data = zstandard.compress(EXPORT[:5000]) + zstandard.compress(EXPORT[5000:])
    assert texts(read_all(write(tmp_path / "c.json.zst", data))) == WANTED


def test_pipes_and_loops_in_a_folder_do_not_hold_it_up(tmp_path):
    os.mkfifo(tmp_path / "pipe.json")
    (tmp_path / "loop").symlink_to(tmp_path)
    note = write(tmp_path / "a.md", "A note.")
    records = read_all(tmp_path, note)
    assert (texts(records), len(of(Skipped, records))) == (["A note."], 2)


def test_progress_rises_to_the_size_on_disk():
    calls = []
    list(read(SAMPLES, progress=lambda done, total: calls.append((done, total))))
    total = sum(path.stat().st_size for path in SAMPLES.rglob("*") if path.is_file())
    assert calls == sorted(set(calls))
    assert (calls[0], calls[-1]) == ((0, total), (total, total))
    assert len(calls) > 20
