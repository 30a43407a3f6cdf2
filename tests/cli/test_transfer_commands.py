import csv

import pytest

from everwhen.importers import reading

VALUES = ["=cmd|' /C calc'!A0", "+1", "-2", "@x", "'=y", "a;=b", "成都"]


@pytest.mark.parametrize("name", ["backup.jsonl", "backup.jsonl.gz"])
def test_a_space_is_exported_and_restored(run, commands_on, shared_client, space, tmp_path, name):
    file = tmp_path / name
    file.write_text("an earlier backup")
    assert "never been written to" in run(f"export {file}", 1).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["an earlier backup"]
    run("remember 'The key is in the blue box.'")
    assert run.json(f"export {file}")["records"] > 2
    assert file.stat().st_mode & 0o077 == 0
    assert "not empty" in run(f"restore {file}", 1).stderr
    copy = commands_on(shared_client.address, f"{space.name}-copy")
    assert "cannot be read" in copy(f"restore {tmp_path}/none", 1).stderr
    assert "verifies" in copy(f"restore {file}").stdout
    assert "blue box" in copy("search key").stdout
    [refusal] = reading.read(file)
    assert "everwhen restore" in refusal.reason


def test_no_cell_of_the_csv_is_a_formula_and_it_reads_back(run, space, tmp_path):
    for number, value in enumerate(VALUES):
        space.record_fact(value, subject=f"={number}", attribute="code", value=value)
    run(f"export {tmp_path}/facts.csv")
    with (tmp_path / "facts.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.lstrip().startswith(tuple("=+-@"))]
    assert sorted(fact.text for fact in reading.read(tmp_path / "facts.csv")) == sorted(VALUES)
