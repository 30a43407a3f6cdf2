import json
import subprocess
import sys

import pytest
from tests.importers import fuzzing
from tests.importers.support import (
    OWN_SAMPLES,
    SAMPLES,
    chatgpt,
    check_limits,
    lines,
    messages,
    of,
    read_all,
    texts,
    write,
)

from everwhen.importers import json_stream, sanitising
from everwhen.importers.records import Block, Fact, Message, Unreadable, Warned

TEXT_SAMPLES = [
    *(SAMPLES / name for name in ("chatgpt/conversations.json", "gemini/MyActivity.de.html", "perplexity/thread.md")),
    *SAMPLES.glob("copilot/*"),
    *SAMPLES.glob("claude-code/aa4e*.jsonl"),
    *(OWN_SAMPLES / name for name in ("facts.csv", "memory.jsonl", "mem0.json", "agent.af")),
]


def content(records):
    return of(Message | Fact | Block, records)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("sample", TEXT_SAMPLES, ids=lambda path: path.name)
def test_encodings_and_crlf_change_nothing(tmp_path, sample, encoding):
    text = sample.read_text(encoding="utf-8-sig")
    clean = content(read_all(write(tmp_path / sample.name, text)))
    saved = content(read_all(write(tmp_path / sample.name, text.replace("\n", "\r\n").encode(encoding))))
    assert clean
    assert [(each.source_id, each.text) for each in saved] == [(each.source_id, each.text) for each in clean]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "damage", [('"two"', '"two'), ('"two"', "two]}"), ('"two"', "[" * 5000), ('"Second"', "9" * 5000)]
)
def test_broken_json_costs_one_conversation(tmp_path, indent, damage):
    text = json.dumps([chatgpt("a", "one"), chatgpt("b", "two", title="Second"), chatgpt("c", "three")], indent=indent)
    records = read_all(write(tmp_path / "c.json", text.replace(*damage)))
    assert texts(records) == ["one", "three"]
    assert [each.position.record for each in of(Unreadable, records)] == [2]


def test_records_of_the_wrong_shape_cost_only_themselves(tmp_path):
    wrong = chatgpt("b", "two", "three")
    wrong["mapping"]["n1"]["message"]["content"]["parts"] = [["two"]]
    records = read_all(write(tmp_path / "c.json", [None, {"mapping": 3}, chatgpt("a", "one"), wrong]))
    assert texts(records) == ["one", "three"]
    assert [each.position.record for each in of(Unreadable, records)] == [1, 2, 4]


@pytest.mark.parametrize("cut", [1, 40])
def test_a_file_that_was_cut_off_gives_what_is_there_and_says_so(tmp_path, cut):
    records = read_all(write(tmp_path / "c.json", json.dumps([chatgpt("a", "one"), chatgpt("b", "two")])[:-cut]))
    assert texts(records) == (["one", "two"] if cut == 1 else ["one"])
    assert ["cut off" in each.reason for each in of(Unreadable, records)] == [True]


@pytest.mark.parametrize("wrap", [lambda chats: chats, lambda chats: {"conversations": chats, "more": {"a": [1]}}])
def test_records_may_lie_across_any_edge_of_the_window(tmp_path, monkeypatch, wrap):
    monkeypatch.setattr(json_stream, "_STEP", 7)
    said = [f'{number} "é" 🙂 \\' * number for number in range(1, 120)]
    records = read_all(write(tmp_path / "c.json", wrap([chatgpt(str(len(text)), text) for text in said])))
    assert (texts(records), len(records)) == (said, len(said))


def test_a_record_that_is_too_large_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(json_stream, "_STEP", 100)
    monkeypatch.setattr(json_stream, "RECORD_CHARACTERS", 3000)
    chats = [chatgpt("a", "one"), chatgpt("b", "x" * 20_000), chatgpt("c", "three")]
    for text in (json.dumps(chats), lines(*chats)):
        records = read_all(write(tmp_path / "c.json", text))
        assert texts(records) == ["one", "three"]
        assert [each.reason for each in of(Unreadable, records)] == ["has more than 3,000 characters"]


def test_nul_and_half_an_emoji_are_left_out_and_reported(tmp_path):
    records = read_all(write(tmp_path / "c.json", [chatgpt("a", "a\0b\ud83d é")]))
    assert texts(records) == ["ab é"]
    assert "broken Unicode" in of(Warned, records)[0].reason


def test_long_text_is_split_and_all_else_is_fitted(tmp_path):
    text = "é" * 1_100_000 + "x"
    records = read_all(write(tmp_path / "c.json", [chatgpt("i" * 600, text, title="t " * 900)]))
    check_limits(records)
    assert "".join(texts(records)) == text
    assert len({each.source_id for each in messages(records)}) == len(of(Warned, records)) == 2


def test_a_fact_that_is_too_long_becomes_an_episode(tmp_path):
    table = f"subject,attribute,value\nA,b,{'v' * 20_000}\n{'s' * 300},b,c\n"
    records = read_all(write(tmp_path / "f.csv", table))
    check_limits(records)
    assert [each.text for each in content(records)] == [f"A's b is {'v' * 20_000}", f"{'s' * 300}'s b is c"]
    assert [type(each) for each in records] == [Message, Warned, Fact, Warned]


def test_the_limits_are_the_servers():
    from everwhen.hosting.api import fields
    from everwhen.ingest.facts import fact_requests

    for name in ("TEXT_BYTES", "NAME_BYTES", "KEY_BYTES"):
        assert getattr(sanitising, name) == getattr(fields, name)
    assert (fact_requests._TEXT_BYTES, fact_requests._VALUE_BYTES) == (
        sanitising.FACT_TEXT_BYTES,
        sanitising.FACT_VALUE_BYTES,
    )
    assert sanitising.METADATA_BYTES + sanitising.TITLE_BYTES < fields.METADATA_BYTES
    assert sanitising.METADATA_PAIRS < fields.METADATA_PAIRS


@pytest.mark.parametrize(
    ("name", "text"), [("a.json", '{"weather": "fine"}'), ("a.csv", "day,rain\n1,2\n"), ("a.html", "<p>Hello</p>")]
)
def test_an_unknown_format_lists_the_known_ones(tmp_path, name, text):
    for path in (write(tmp_path / name, text), tmp_path):
        (failure,) = of(Unreadable, read_all(path))
        assert all(known in failure.reason for known in ("ChatGPT", "Letta", "facts as CSV"))


def test_a_known_format_that_gives_nothing_warns(tmp_path):
    (warning,) = of(Warned, read_all(write(tmp_path / "c.json", [chatgpt("a", "")])))
    assert "looks like ChatGPT but gave nothing" in warning.reason


def test_a_missing_or_empty_file_is_named(tmp_path):
    records = read_all(tmp_path / "gone.json", write(tmp_path / "empty.json", ""))
    assert [each.reason for each in of(Unreadable, records)] == [
        "cannot be read: No such file or directory",
        "is empty",
    ]


@pytest.mark.parametrize("seed", fuzzing.SEEDS, ids=lambda path: path.name[-40:])
def test_mutated_samples_raise_nothing_and_stay_within_the_limits(tmp_path, seed):
    for number in range(16):
        fuzzing.check(seed, number, tmp_path)


def test_the_package_loads_no_client_store_or_service():
    code = "import sys, everwhen.importers; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {name.split(".")[1] for name in loaded if name.startswith("everwhen.")} == {"importers"}
    assert "grpc" not in loaded


@pytest.mark.parametrize("name", ["chatgpt/conversations.json", "claude-ai/conversations.json"])
def test_roles_and_types_may_have_another_case_and_an_unknown_role_is_reported(tmp_path, name):
    text = (SAMPLES / name).read_text(encoding="utf-8")
    shouted = text.replace(': "text"', ': "TEXT"').replace(': "assistant"', ': " Assistant"')
    assert texts(read_all(write(tmp_path / "a.json", shouted))) == texts(read_all(SAMPLES / name))
    failures = of(Unreadable, read_all(write(tmp_path / "a.json", text.replace(': "assistant"', ': "oracle"'))))
    assert {each.reason for each in failures} == {"a message has the unknown role 'oracle'"}


@pytest.mark.parametrize(("count", "undone"), [("1.0", True), ("null", False)])
def test_a_rollback_is_applied_or_reported(tmp_path, count, undone):
    text = next(SAMPLES.glob("codex/*T12-00-00*")).read_text().replace('"num_turns":1', f'"num_turns":{count}')
    records = read_all(write(tmp_path / "a.jsonl", text))
    assert ("Its answer." not in texts(records), not of(Unreadable, records)) == (undone, undone)


@pytest.mark.parametrize("message", [{"text": "Lost"}, {"content": [{"type": "text", "body": "Lost"}]}])
def test_a_message_that_lacks_its_field_for_text_is_reported(message, tmp_path):
    records = read_all(write(tmp_path / "a.json", [{"role": "user", "content": "Kept"}, {"role": "user"} | message]))
    assert (texts(records), len(of(Unreadable, records))) == (["Kept"], 1)
