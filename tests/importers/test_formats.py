"""What the shared samples do not cover."""

import json
import shutil
import sqlite3
from contextlib import closing

from tests.importers.support import OWN_SAMPLES, SAMPLES, chatgpt, lines, messages, of, read_all, texts, write

from everwhen.importers.records import Block, Fact, Kind, Skipped, Unreadable, Warned


def talk(*said):
    return [{"role": "assistant" if number % 2 else "user", "content": text} for number, text in enumerate(said)]


def test_mcp_entities_and_relations_become_facts_that_replace_nothing(tmp_path):
    facts = read_all(OWN_SAMPLES / "memory.jsonl")
    assert [(each.subject, each.attribute, each.value) for each in facts] == [
        ("Tove", "type", "person"),
        ("Tove", "observation", "Speaks Swedish"),
        ("Tove", "observation", "Likes rye bread"),
        ("Fennwerk", "type", "company"),
        ("Tove", "works at", "Fennwerk"),
    ]
    assert ({each.cardinality for each in facts}, facts[-1].text) == ({"many"}, "Tove works at Fennwerk")
    first, second, third = (OWN_SAMPLES / "memory.jsonl").read_text().split("\n")
    records = read_all(write(tmp_path / "memory.json", f'{{"type":"ent\n{third}\n{first}{second}'))
    assert {each.source_id for each in of(Fact, records)} == {each.source_id for each in facts}
    assert [each.position.line for each in of(Unreadable, records)] == [1]


def test_mem0_keeps_its_dates_as_valid_time_and_in_metadata():
    diet, home, job = read_all(OWN_SAMPLES / "mem0.json")
    assert (diet.text, diet.valid_from.isoformat()) == ("Is vegetarian", "2026-03-01T09:30:00.120000-08:00")
    assert (diet.metadata["topic"], diet.metadata["score"]) == ("food", "3")
    assert (str(home.valid_from.date()), str(home.valid_to.date())) == ("2026-04-02", "2027-01-02")
    assert home.metadata["created_at"] == "2026-01-20T10:00:00-08:00"
    assert (job.subject, job.attribute, job.value) == ("tove", "works at", "fennwerk")


def test_mem0s_users_never_share_a_space_and_a_full_page_warns(tmp_path):
    path = write(tmp_path / "m.json", [{"id": n, "memory": f"Fact {n}", "user_id": "ab"[n % 2]} for n in range(20)])
    (refusal,) = read_all(path)
    assert "several users ('a', 'b')" in refusal.reason
    records = read_all(path, user="b")
    assert [each.text for each in of(Fact, records)] == [f"Fact {n}" for n in range(1, 20, 2)]
    assert "exactly 20" in of(Warned, records)[0].reason


def test_letta_gives_blocks_and_what_was_said(tmp_path):
    records = read_all(OWN_SAMPLES / "agent.af")
    assert [(each.label, each.text, each.limit, each.read_only) for each in of(Block, records)] == [
        ("human", "Keeps bees.", 5000, False),
        ("persona", "I am Scout.", 2000, True),
    ]
    assert texts(records) == ["I keep bees.", "How many hives?", "Four."]
    assert read_all(write(tmp_path / "a.af", json.dumps((OWN_SAMPLES / "agent.af").read_text()))) == records


def test_older_letta_files_and_labels_that_clash(tmp_path):
    blocks = [{"label": "human", "value": "Tove", "limit": 2}, {"label": "human", "value": "Ada"}]
    records = read_all(
        write(tmp_path / "a.af", {"name": "Old", "core_memory": blocks, "messages": talk("Hi", "Hello")})
    )
    assert [(each.label, each.limit) for each in of(Block, records)] == [("human", 4), ("human-2", None)]
    assert (texts(records), len(of(Warned, records))) == (["Hi", "Hello"], 2)


def test_a_note_keeps_its_id_when_edited_and_shares_it_with_none(tmp_path):
    (note,) = read_all(OWN_SAMPLES / "note.md")
    assert (note.title, str(note.occurred_at.date()), note.kind, note.extract) == (
        "Bees",
        "2026-05-03",
        Kind.NOTE,
        True,
    )
    (first,) = read_all(write(tmp_path / "a/2026-01-02.md", '[link](x)\n\n{"role": "user", "content": "Hi"}'))
    (edited,) = read_all(write(tmp_path / "a/2026-01-02.md", "| subject | attribute | value |\n\nText"))
    (other,) = read_all(write(tmp_path / "b/2026-01-02.md", "Other."))
    assert first.source_id == edited.source_id != other.source_id
    assert str(first.occurred_at.date()) == "2026-01-02"


def test_request_logs_collapse_and_chats_that_open_alike_stay_apart(tmp_path):
    chats = [talk("Hi"), talk("Hi", "Hello", "A"), talk("Hi", "Hello", "A", "B"), talk("Hi", "Hello", "C")]
    records = read_all(write(tmp_path / "log.jsonl", lines(*({"messages": chat} for chat in chats))))
    assert texts(records) == ["Hi", "Hello", "A", "B", "Hi", "Hello", "C"]
    assert len({each.conversation for each in messages(records)}) == 2
    assert texts(read_all(write(tmp_path / "arrays.jsonl", lines(*chats)))) == texts(records)


def test_a_conversation_without_ids_keeps_its_ids_as_it_grows(tmp_path):
    before = read_all(write(tmp_path / "a.json", talk("Hi", "Hello", "continue")))
    after = read_all(write(tmp_path / "b.json", talk("Hi", "Hello", "continue", "More", "continue")))
    assert after[:3] == before
    assert len({each.source_id for each in after}) == 5


def test_a_chatgpt_tree_with_a_cycle_or_a_gap_ends(tmp_path):
    looped, gapped = chatgpt("a", "one", "two"), chatgpt("b", "lost", "gone", "three")
    looped["mapping"]["n0"]["parent"] = "n2"
    del gapped["mapping"]["n2"]
    records = read_all(write(tmp_path / "c.json", [looped, gapped]))
    assert texts(records) == ["one", "two", "three"]
    assert "chain of messages is broken" in of(Warned, records)[-1].reason


def test_a_gemini_time_in_an_ambiguous_zone_is_left_out_with_one_warning(tmp_path):
    page = (SAMPLES / "gemini/MyActivity.html").read_text(encoding="utf-8").replace("CEST", "IST")
    records = read_all(write(tmp_path / "a.html", page))
    assert [each.occurred_at for each in messages(records)] == [None] * 7
    assert str(messages(records)[0].estimated_at.date()) == "2025-03-01"
    assert ["IST" in each.reason for each in of(Warned, records)] == [True]


def test_geminis_answers_keep_code_and_an_unknown_prefix_stays(tmp_path):
    answer = [{"html": "<p>Try\n this:</p><pre><code>if a &lt; b:\n    go()</code></pre>"}]
    record = {
        "header": "Gemini",
        "title": "Demande : pourquoi ?",
        "time": "2026-01-01T00:00:00Z",
        "safeHtmlItem": answer,
    }
    assert texts(read_all(write(tmp_path / "a.json", [record]))) == [
        record["title"],
        "Try this:\n\nif a < b:\n    go()",
    ]


def test_cursors_database_is_read_while_open_and_agrees_with_its_transcript(tmp_path):
    database = shutil.copyfile(SAMPLES / "cursor/state.vscdb", tmp_path / "state.vscdb")
    turn = {"role": "user", "message": {"content": [{"type": "text", "text": "<user_query>Hi</user_query>"}]}}
    with closing(sqlite3.connect(database, isolation_level=None)) as cursor:
        cursor.execute("PRAGMA journal_mode = WAL")
        rows = [("composerData:new", '{"conversation": [{"type": 1, "text": "Hi"}]}'), ("composerData:bad", "{")]
        cursor.executemany("INSERT INTO cursorDiskKV VALUES (?, ?)", rows)
        records = read_all(write(tmp_path / "new.jsonl", lines(turn)), database)
    both = [each for each in messages(records) if each.text == "Hi"]
    assert [each.format for each in both] == ["cursor-db", "cursor-transcript"]
    assert both[0].source_id == both[1].source_id
    assert len(of(Unreadable, records)) == 1
    assert "must not be read" not in repr(records)


def test_cursors_text_transcripts_and_subagents(tmp_path):
    text = "user:\n<user_query>\nSort it.\n</user_query>\n\nassistant:\n[Tool call] Read\n  path: a\nSorted.\n"
    write(tmp_path / "agent-transcripts/a.txt", text)
    write(tmp_path / "agent-transcripts/b/subagents/c.jsonl", lines({"role": "user", "message": {"content": "Do it."}}))
    write(tmp_path / "terminals/1.txt", "$ ls")
    records = read_all(tmp_path)
    assert (texts(records), len(of(Skipped, records))) == (["Sort it.", "Sorted."], 2)


def test_notes_named_with_an_export_are_still_the_users_own(tmp_path):
    write(tmp_path / "notes/a.md", "I keep bees.")
    assert len(messages(read_all(SAMPLES / "chatgpt", tmp_path / "notes"), Kind.NOTE)) == 1
