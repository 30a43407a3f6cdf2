"""Every sample gives what `expected.json` says. All their content is invented."""

import json
from datetime import UTC

import pytest
from tests.importers.support import SAMPLES, messages, of, read_all

from everwhen.importers.records import Kind, Skipped, Unreadable, Warned

EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))["samples"]


def own_id(message):
    return message.metadata.get("session") or message.conversation.partition(":")[2]


def second(moment):
    return moment and moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_gives_what_is_expected(name):
    expected = EXPECTED[name]
    tidy = (lambda text: " ".join(text.split())) if expected.get("collapse_whitespace") else str
    records = read_all(SAMPLES / name, include_private=True)

    ids = {each["id"] for each in expected["conversations"]}
    conversations = {}
    for message in messages(records, Kind.DIALOGUE):
        known = own_id(message) if own_id(message) in ids else None
        header = (known, message.title, "do_not_remember" in message.metadata)
        turns = conversations.setdefault(message.conversation, (*header, []))[-1]
        turns.append((message.role, tidy(message.text), second(message.occurred_at)))
    wanted = [
        (
            each["id"],
            each["title"],
            each.get("do_not_remember", False),
            [(turn["role"], tidy(turn["text"]), turn["time"]) for turn in each["messages"]],
        )
        for each in expected["conversations"]
    ]
    assert sorted(conversations.values(), key=repr) == sorted(wanted, key=repr)
    assert [each.text for each in messages(records, Kind.MEMORY)] == expected.get("memories", [])
    documents = [{"name": each.metadata["name"], "text": each.text} for each in messages(records, Kind.DOCUMENT)]
    assert documents == expected.get("documents", [])
    assert len(of(Unreadable, records)) == expected.get("bad_lines", 0)
    assert {each.format for each in messages(records)} <= {expected["format"]}
    assert len({each.source_id for each in messages(records)}) == len(messages(records))
    assert bool(of(Warned, records)) == (expected["format"] == "claude-ai-manifest")


@pytest.mark.parametrize(
    ("first", "again"),
    [
        ("chatgpt/split-export.zip", "chatgpt/privacy-portal.zip"),
        ("gemini/MyActivity.json", "gemini/MyActivity.html"),
        ("claude-ai/conversations.json", "claude-ai/conversations-000.zip"),
    ],
)
def test_the_same_history_in_another_package_adds_nothing(first, again):
    known, repeated = (
        {(each.source_id, each.conversation, each.text) for each in messages(read_all(SAMPLES / name))}
        for name in (first, again)
    )
    assert repeated
    assert repeated <= known


def test_a_fork_adds_only_its_own_messages_even_in_a_later_import():
    parent, fork = (
        messages(read_all(next((SAMPLES / "claude-code").glob(f"{start}*.jsonl")))) for start in ("aa4e", "72d4")
    )
    known = {each.source_id for each in parent}
    assert [each.text for each in fork if each.source_id not in known] == ["Try a partial index instead."]


def test_a_chat_that_was_kept_out_of_memory_stays_out():
    records = read_all(SAMPLES / "chatgpt/split-export.zip")
    assert {each.title for each in messages(records)} == {"Note to landlord"}
    assert [each.messages for each in of(Skipped, records) if "kept out" in each.reason] == [2]
    assert not of(Warned, records)


def test_pastes_and_attachments_give_no_facts():
    silent = [each.text for each in messages(read_all(SAMPLES / "claude-ai/conversations.json")) if not each.extract]
    assert silent == ["Mon: fed 50 g\nThu: fed 50 g", "500 g rye, 400 g water"]


def test_a_message_without_a_time_is_placed_by_the_one_before():
    dialogue = messages(read_all(SAMPLES / "chatgpt/conversations.json"), Kind.DIALOGUE)
    assert (dialogue[4].occurred_at, dialogue[4].estimated_at) == (None, dialogue[3].occurred_at)


def test_no_source_id_is_in_two_conversations_and_names_do_not_matter(tmp_path):
    conversations = {}
    for message in messages(read_all(SAMPLES)):
        assert conversations.setdefault(message.source_id, message.conversation) == message.conversation
    for name in ("chatgpt/conversations.json", "gemini/MyActivity.html", "cursor/state.vscdb", "perplexity/thread.md"):
        (renamed := tmp_path / "download.dat").write_bytes((SAMPLES / name).read_bytes())
        found = [each.source_id for each in messages(read_all(renamed))]
        assert found
        assert found == [each.source_id for each in messages(read_all(SAMPLES / name))]
