"""`restore --unverified` keeps what a damaged export holds, says what it lost, and leaves a space that works."""

import gzip
import json
import os

import pytest
from tests.cli.conftest import commands_on as commands_on
from tests.transfer.test_export import RISK, story

from everwhen import Episode, InvalidArgumentError, Policy


@pytest.fixture(scope="module")
def export(shared_client):
    space = shared_client.space(os.urandom(8).hex())
    story(space)
    return list(space.export())


def number_of(lines, kind, holding=b""):
    return next(n for n, line in enumerate(lines) if json.loads(line)["record"] == kind and holding in line)


def use(memory):
    """Read all of it, write to it, and erase it."""
    memory.settle()
    facts = list(memory.query_facts())
    assert len({fact.id for fact in facts}) == len(facts)
    for fact in facts:
        memory.history(fact.id)
    for episode in memory.episodes()[:3]:
        assert episode.id in [hit.id for hit in memory.search(episode.text, limit=100, include_archived=True)]
    memory.context("Fennwerk's risk")
    memory.conflicts(), memory.summaries(), memory.blocks(), memory.related("Oren"), memory.verify()
    for receipt in memory.receipts():
        memory.receipt(receipt.id)
    memory.add_episodes([Episode("The ferry leaves at noon.")])
    assert memory.search("ferry")[0].text == "The ferry leaves at noon."
    memory.record_fact(subject="Oren", attribute="employer", value="Norvik")
    assert [fact.value for fact in memory.query_facts("Oren", "employer")] == ["Norvik"]
    assert memory.consolidate().state == "succeeded"
    memory.configure(hold=False, reason="Over")
    memory.set_policy(Policy())
    memory.erase(subject="Fennwerk", reason="Asked")
    assert not memory.query_facts("Fennwerk")


@pytest.mark.parametrize("kind", ["header", "entry", "episode", "claim", "change", "fact", "support", "space"])
def test_a_missing_line_costs_no_other_item(space, export, kind):
    # The last fact is a side of a conflict.
    gone = number_of(export, "support") - 1 if kind == "fact" else number_of(export, kind)
    damaged = export[:gone] + export[gone + 1 :]
    with pytest.raises(InvalidArgumentError):
        space.restore(damaged)
    losses = "\n".join(space.restore(damaged, unverified=True).losses)
    assert {"header": "first line", "space": "last line"}.get(kind, f"`{kind}` records are missing") in losses
    if kind in ("episode", "claim", "change"):
        assert f"{json.loads(export[gone])['id']}, of revision" in losses
    said = {record["id"] for record in map(json.loads, damaged) if record["record"] == "episode"}
    assert {each.id for each in space.episodes()} == said
    assert [fact.value for fact in space.query_facts(**RISK)] == ["medium"]
    assert space.verify().ok == (kind in ("header", "space"))
    use(space)


def test_a_broken_or_doubled_line_is_named_on_both_databases(memory, export, monkeypatch):
    monkeypatch.setattr("everwhen_client.transfer._CHUNK_BYTES", 20_000)
    damaged, broken = [*export[:3], *export[2:]], number_of(export, "episode", b"Marea") + 1
    damaged[broken] = damaged[broken][:40] + b"\xff\n"
    del damaged[number_of(export, "support") + 1], damaged[1]
    losses = "\n".join(memory.restore(damaged, unverified=True).losses)
    assert f"line {broken} is not a record" in losses
    assert "came a second time" in losses
    assert "Marea" not in losses
    use(memory)


def test_a_sound_export_loses_nothing(shared_client, space, export):
    checked = shared_client.space(f"{space.name}-checked")
    restored = space.restore(export, unverified=True)
    assert (restored, restored.losses) == (checked.restore(export), ())
    assert (space.verify(), list(space.query_facts())) == (checked.verify(), list(checked.query_facts()))


@pytest.mark.parametrize("lines", [[], [b"Dear diary\n"], [b'{"record":"header","format":"everwhen","version":99}\n']])
def test_what_is_no_export_of_this_release_is_not_rescued(space, lines):
    with pytest.raises(InvalidArgumentError):
        space.restore(lines, unverified=True)
    assert space.info().revision == 0


def test_the_command_rescues_a_download_that_was_cut_off(commands_on, shared_client, space, export, tmp_path):
    file, run = tmp_path / "cut.jsonl.gz", commands_on(shared_client.address, space.name)
    file.write_bytes(gzip.compress(b"".join(export[: number_of(export, "fact")]))[:-8])
    assert "--unverified" in run(f"restore {file}", 1).stderr
    shown = run(f"restore {file} --unverified")
    assert ("verifies" in shown.stdout, "the last line is missing" in shown.stderr) == (False, True)
    assert [fact.value for fact in space.query_facts(**RISK)] == ["medium"]
    use(space)
