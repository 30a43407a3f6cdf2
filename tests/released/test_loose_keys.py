"""What release 0.1.0 took for equal comes apart, and its past stays as it was."""

import gzip
import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from tests.released.loose_keys.record import SPACE, month, past
from tests.released.test_promises import cut_to

from everwhen import Client
from everwhen.text.words import index_words

FOLDER = Path(__file__).with_name("loose_keys")
EXPECTED = json.loads(gzip.decompress((FOLDER / "expected.json.gz").read_bytes()))


@pytest.fixture
def folder_server(start, tmp_path):
    with tarfile.open(FOLDER / "data.tar.gz") as archive:
        archive.extractall(tmp_path / "data", filter="data")
    return start()


def check(memory):
    def values(subject):
        return {fact.attribute: (fact.value, fact.valid_from.month) for fact in memory.query_facts(subject)}

    assert cut_to(past(memory, EXPECTED["filled"], EXPECTED["revision"]), EXPECTED["past"]) == EXPECTED["past"]
    assert memory.verify(EXPECTED["head"]).problems == []
    assert values("Acme GmbH") == {"risk level": ("high", 1), "city": ("Graz", 1)}
    assert values("Acme Inc") == values("Apex") == {"risk level": ("low", 2), "city": ("Boston", 2)}
    assert (values("src/a.py"), values("src/A.py")) == ({"status": ("done", 1)}, {"status": ("open", 2)})
    assert values("Anna") == {
        "password": ("Ab3Xq9", 2),
        "employer": ("Acme Inc", 2),
        "manager": ("Bob", 1),
        "risk level": ("high", 1),
    }
    texts = [fact.text for fact in memory.query_facts()]
    assert (sum("zahlt" in text for text in texts), sum("zählt" in text for text in texts)) == (2, 2)
    check_namesakes(memory)


def periods(memory, subject):
    found = memory.query_facts(subject, valid_at=month(3))
    return {(f.attribute, f.value): "pinned" if f.pinned else f.valid_to and f.valid_to.month for f in found}


def mentioning(memory, name, **moments):
    return {mention.excerpt for mention in memory.profile(name, **moments).mentions}


def check_namesakes(memory):
    assert periods(memory, "Nord GmbH") == {
        ("pinned", "yes"): "pinned",
        ("ended", "yes"): None,
        ("corrected", "no"): None,
        ("decided", "yes"): None,
        ("erased", "yes"): 6,
        ("merged", "yes"): 6,
    }
    assert periods(memory, "Nord Inc") == {
        ("pinned", "yes"): None,
        ("ended", "yes"): 6,
        ("retracted", "yes"): None,
        ("corrected", "yes"): None,
        ("decided", "no"): None,
        ("erased", "no"): 6,
        ("merged", "yes"): None,
    }
    assert periods(memory, "Ole") == {("residence", "Münster"): "pinned", ("residence", "Munster"): None}
    assert periods(memory, "Ida") == {
        ("customer", "Nord GmbH"): 6,
        ("customer", "Nord Inc"): None,
        ("employer", "Nord Inc"): 6,
    }
    assert mentioning(memory, "Nord GmbH") == {"Mia audits Nord GmbH in Linz.", "Mia likes Nord."}
    assert mentioning(memory, "Nord Inc") == {"Tom sued Nord Inc. in Dallas.", "Tom left Nord Inc."}
    assert "Dallas" not in {each.name for each in memory.related("Nord GmbH").entities if each.hops == 1}
    then = next(entry.recorded_at for entry in memory.watch() if entry.revision == EXPECTED["revision"])
    assert len(mentioning(memory, "Nord GmbH", known_at=then)) == 4
    assert {summary.about for summary in memory.summaries("entity")} == {"mia", "tom"}


def check_old_edits_can_be_undone(memory):
    [ended] = memory.query_facts("Nord Inc", "ended", valid_at=month(3))
    memory.undo(next(each.id for each in memory.history(ended.id).changes if each.operation == "fact.invalidated"))
    [pinned] = memory.query_facts("Nord GmbH", "pinned")
    memory.undo(next(each.id for each in memory.history(pinned.id).changes if each.operation == "fact.pinned"))
    [erased] = memory.query_facts("Nord GmbH", "erased", valid_at=month(3))
    memory.undo(memory.history(erased.id).changes[-1].id)
    assert periods(memory, "Nord Inc")["ended", "yes"] is None
    assert [periods(memory, "Nord GmbH")[name, "yes"] for name in ("pinned", "erased")] == [None, None]


def check_writes(memory):
    def record(subject, attribute, value, number):
        return memory.record_fact(subject=subject, attribute=attribute, value=value, valid_from=month(number))

    assert record("Acme Inc", "risk level", "low", 9).operation == "noop"
    assert record("src/A.py", "status", "done", 9).operation == "flag"
    assert record("Anna", "residence", "Münster", 3).fact.valid_to == month(6)
    assert memory.record_fact("Oren zählt jeden Tag 5 Euro").operation == "noop"
    memory.erase(subject="Acme Inc")
    assert [fact.value for fact in memory.query_facts("Acme GmbH", "risk level")] == ["high"]
    assert record("Nord Inc", "retracted", "yes", 9).operation == "noop"
    check_old_edits_can_be_undone(memory)
    before = periods(memory, "Nord GmbH"), mentioning(memory, "Nord GmbH")
    memory.erase(subject="Nord Inc")
    assert (periods(memory, "Nord GmbH"), mentioning(memory, "Nord GmbH")) == before
    assert not any(b"Dallas" in part for part in memory.export())
    assert memory.verify(EXPECTED["head"]).problems == []


def test_its_data_folder_is_upgraded_once(folder_server):
    with Client(folder_server.address) as client:
        check(memory := client.space(SPACE))
        memory.settle(follow_ups=True)
        revision = memory.info().revision
        folder_server.restart()
        memory.settle(follow_ups=True)
        assert memory.info().revision == revision
        check_writes(memory)


def test_its_export_is_upgraded_and_can_be_exported_again(start, database_url):
    with Client(start(database_url=database_url).address) as client, gzip.open(FOLDER / "export.jsonl.gz") as file:
        (first := client.space("first")).restore(file)
        first.settle(follow_ups=True)
        (second := client.space("second")).restore(first.export())
        second.settle(follow_ups=True)
        assert second.info().revision == first.info().revision
        check(second)
        check_writes(second)


@pytest.mark.parametrize("change", ["subject_key = 'acme'", "refiled = NULL"])
def test_verifying_finds_a_new_key_that_was_changed(folder_server, change):
    folder_server.sql(f"UPDATE claims SET {change} WHERE subject = 'Acme Inc'")
    with Client(folder_server.address) as client:
        assert any("keys" in problem.message for problem in client.space(SPACE).verify().problems)


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE mentions SET recorded_to = NULL",
        "UPDATE mentions SET recorded_to = 4000000000000000 WHERE name = 'Linz'",
        "DELETE FROM mentions WHERE name = 'Nord Inc' AND recorded_to IS NULL",
    ],
)
def test_verifying_finds_a_mention_that_was_changed(folder_server, change):
    folder_server.sql(change)
    with Client(folder_server.address) as client:
        assert any("names found" in problem.message for problem in client.space(SPACE).verify().problems)


@pytest.mark.parametrize("restored", [False, True], ids=["folder", "export"])
def test_its_facts_are_indexed_by_todays_words(start, tmp_path, restored):
    if not restored:
        with tarfile.open(FOLDER / "data.tar.gz") as archive:
            archive.extractall(tmp_path / "data", filter="data")
    with Client(start().address) as client:
        if restored:
            with gzip.open(FOLDER / "export.jsonl.gz") as file:
                client.space(SPACE).restore(file)
        client.space(SPACE).record_fact(subject="Marea", attribute="city", value="Lugo")
    with closing(sqlite3.connect(next((tmp_path / "data").glob("*.db")))) as database:
        rows = database.execute(
            "SELECT text, group_concat(word, ' ') FROM claim_words AS words"
            " JOIN claims ON claims.space_id = words.space_id AND claims.revision = claim"
            " JOIN spaces ON spaces.id = words.space_id WHERE spaces.name = ? GROUP BY claim",
            [SPACE],
        ).fetchall()
    assert rows
    assert [sorted(words.split()) for _, words in rows] == [sorted(index_words(text)) for text, _ in rows]
