"""What release 0.1.0 took for equal comes apart, and its past stays as it was."""

import gzip
import json
import tarfile
from pathlib import Path

import pytest
from tests.released.loose_keys.record import SPACE, month, past
from tests.released.test_promises import cut_to

from everwhen import Client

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

    assert cut_to(past(memory, EXPECTED["revision"]), EXPECTED["past"]) == EXPECTED["past"]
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


def check_writes(memory):
    def record(subject, attribute, value, number):
        return memory.record_fact(subject=subject, attribute=attribute, value=value, valid_from=month(number))

    assert record("Acme Inc", "risk level", "low", 9).operation == "noop"
    assert record("src/A.py", "status", "done", 9).operation == "flag"
    assert record("Anna", "residence", "Münster", 3).fact.valid_to == month(6)
    assert memory.record_fact("Oren zählt jeden Tag 5 Euro").operation == "noop"
    memory.erase(subject="Acme Inc")
    assert [fact.value for fact in memory.query_facts("Acme GmbH", "risk level")] == ["high"]
    assert memory.verify(EXPECTED["head"]).problems == []


def test_its_data_folder_is_upgraded_once(folder_server):
    with Client(folder_server.address) as client:
        check(memory := client.space(SPACE))
        revision = memory.info().revision
        folder_server.restart()
        assert memory.info().revision == revision
        check_writes(memory)


def test_its_export_is_upgraded_and_can_be_exported_again(start, database_url):
    with Client(start(database_url=database_url).address) as client, gzip.open(FOLDER / "export.jsonl.gz") as file:
        (first := client.space("first")).restore(file)
        (second := client.space("second")).restore(first.export())
        assert second.info().revision == first.info().revision
        check(second)
        check_writes(second)


@pytest.mark.parametrize("change", ["subject_key = 'acme'", "refiled = NULL"])
def test_verifying_finds_a_new_key_that_was_changed(folder_server, change):
    folder_server.sql(f"UPDATE claims SET {change} WHERE subject = 'Acme Inc'")
    with Client(folder_server.address) as client:
        assert any("keys" in problem.message for problem in client.space(SPACE).verify().problems)
