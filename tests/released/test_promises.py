"""What any release offered is still there, and what it stored opens whole."""

import gzip
import json
import tarfile
from pathlib import Path

import pytest
from tests.released.freeze import SPACE, answers, public_names, shown_names

from everwhen import Client

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/names.txt"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


def cut_to(now, then):
    """Without the fields that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: cut_to(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [cut_to(*pair) for pair in zip(now, then, strict=True)]
    return now


def check(memory, release):
    expected = json.loads(gzip.decompress((release / "expected.json.gz").read_bytes()))
    assert cut_to(answers(memory, expected["moments"]), expected["answers"]) == expected["answers"]
    assert memory.verify(expected["head"]).ok
    assert memory.search("Wem gehört Fennwerk?", kinds=["fact"], disabled_signals=["keyword", "fuzzy"])
    assert memory.record_fact(subject="Fennwerk", attribute="risk level", value="low").operation == "flag"


def test_there_is_a_release():
    assert RELEASES


def test_only_what_the_docs_show_is_promised(tmp_path):
    (tmp_path / "README.md").write_text(
        "The revision of a score.\n```python\nmemory.search(kinds=['fact'])[0].text\n```\n"
        "Run `everwhen audit verify --json` with `EVERWHEN_PORT`."
    )
    shown = ["Memory.search(kinds)", "Hit.text", "Kind.FACT=fact", "everwhen audit verify --json", "setting port"]
    others = ["Memory.search(revision)", "Hit.score", "Hit", "everwhen audit diff --json", "setting host"]
    assert shown_names(shown + others, tmp_path) == shown


def test_no_public_name_has_gone(release):
    assert set((release / "names.txt").read_text().splitlines()) - set(public_names()) == set()


def test_its_data_folder_opens(release, start, model, tmp_path):
    with tarfile.open(release / "data.tar.gz") as archive:
        archive.extractall(tmp_path / "data", filter="data")
    with Client(start(model).address) as client:
        check(client.space(SPACE), release)


def test_its_data_can_be_erased_from(release, start, tmp_path):
    with tarfile.open(release / "data.tar.gz") as archive:
        archive.extractall(tmp_path / "data", filter="data")
    with Client(start().address) as client:
        memory = client.space(SPACE)
        assert memory.erase(subject="Fennwerk").fact_count
        assert "Fennwerk" not in repr([memory.episodes(), memory.query_facts(), memory.blocks(), memory.receipts()])
        assert memory.verify().problems == []


@pytest.mark.parametrize("source", ["data.tar.gz", "export.jsonl.gz"])
def test_what_it_stored_gets_its_follow_ups(release, start, model, tmp_path, source):
    if source == "data.tar.gz":
        with tarfile.open(release / source) as archive:
            archive.extractall(tmp_path / "data", filter="data")
    with Client(start(model).address) as client:
        memory = client.space(SPACE)
        if source == "export.jsonl.gz":
            with gzip.open(release / source) as file:
                memory.restore(file)
        assert memory.settle(follow_ups=True).pending == client.status().follow_up_backlog == 0
        older, newer = (each for each in memory.episodes() if "money is in escrow" in each.text)
        [later] = [each for each in memory.items([older.id])[0].follow_ups if each.id == newer.id]
        assert later.link_id
        assert later.relation != "unjudged"
        check(memory, release)


def test_its_export_is_restored(release, client):
    with gzip.open(release / "export.jsonl.gz") as file:
        client.space(SPACE).restore(file)
    check(client.space(SPACE), release)
