"""Records a space whose names and values release 0.1.0 took for equal. Run it with that release's package."""

import gzip
import json
import tarfile
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.harness import server_process

from everwhen import Episode
from everwhen.cli.output import as_json

SPACE = "loose"
NAMES = ("Acme", "Acme GmbH", "Acme Inc", "Apex", "src/A.py", "Anna")


def month(number):
    return datetime(2024, number, 1, tzinfo=UTC)


def past(memory, filled, last):
    """What each revision answers, as JSON. Those after `filled` are about Nord."""

    stamps = {entry.revision: entry.recorded_at for entry in memory.watch(stop_at_end=True)}

    def entities(name, revision):
        return [(each.name, each.hops) for each in memory.related(name, known_at=stamps[revision]).entities]

    found = [
        [
            [list(memory.query_facts(valid_at=month(number), revision=revision)) for number in (1, 2, 12)],
            [list(memory.query_facts(name, revision=revision)) for name in names],
            [entities(name, revision) for name in names],
        ]
        for revision in range(1, last + 1)
        for names in [NAMES if revision <= filled else ["Nord Inc"]]
    ]
    return json.loads(json.dumps(found, default=lambda it: it.timestamp() if isinstance(it, datetime) else as_json(it)))


def _fill(memory):
    def claim(subject, attribute, value, number, **more):
        return memory.record_fact(subject=subject, attribute=attribute, value=value, valid_from=month(number), **more)

    claim("Acme GmbH", "risk level", "high", 1)
    claim("Acme", "city", "Graz", 1)
    claim("Acme Inc", "risk level", "low", 2)
    memory.merge_entities("Apex", "Acme Inc")
    claim("Apex", "city", "Boston", 2)
    erased = claim("Acme Inc", "status", "closed", 6)
    claim("Acme Inc", "status", "open", 1)
    memory.erase(erased.fact.id)
    claim("Ole", "residence", "Münster", 1)
    memory.pin_fact(claim("Ole", "residence", "Munster", 2).fact.id)
    claim("src/a.py", "status", "done", 1)
    memory.pin_fact(claim("src/A.py", "status", "open", 2).fact.id)
    for number, (password, employer, manager, risk) in enumerate(
        [("aB3xQ9", "Acme GmbH", "Bob", "high"), ("Ab3Xq9", "Acme Inc", "Robert", "高")], 1
    ):
        claim("Anna", "password", password, number, cardinality="one")
        claim("Anna", "employer", employer, number)
        claim("Anna", "manager", manager, number)
        claim("Anna", "risk level", risk, number)
    memory.merge_entities("Bob", "Robert")
    memory.invalidate_fact(claim("Anna", "residence", "Münster", 1).fact.id, month(6))
    memory.erase(claim("Anna", "residence", "Wels", 7).fact.id)
    for number, verb in enumerate(("zahlt", "zählt"), 1):
        memory.record_fact(f"Oren {verb} jeden Tag 5 Euro", valid_from=month(number))
        memory.record_fact(f"Wer {verb} hier, und warum?", valid_from=month(number))
    memory.add_episodes([Episode("Anna visited Acme Inc. in Boston.", occurred_at=month(3))])
    memory.settle()


def _edit_namesakes(memory):
    """The release shows each pair of claims as one fact, in the words of the first."""

    def claim(subject, attribute, value, number, **more):
        return memory.record_fact(subject=subject, attribute=attribute, value=value, valid_from=month(number), **more)

    def pair(attribute, first="Nord GmbH", second="Nord Inc", values=("yes", "yes"), **more):
        claim(first, attribute, values[0], 1, **more)
        return claim(second, attribute, values[1], 2, **more).fact

    said = ("Mia audits Nord GmbH in Linz.", "Mia likes Nord.", "Tom sued Nord Inc. in Dallas.", "Tom left Nord Inc.")
    memory.add_episodes([Episode(text, occurred_at=month(3)) for text in said])
    memory.settle()
    memory.pin_fact(pair("pinned").id)
    memory.invalidate_fact(pair("ended", "Nord Inc", "Nord GmbH").id, month(6))
    memory.retract_fact(pair("retracted").id)
    memory.correct_fact(pair("corrected").id, "no")
    kept = pair("decided", values=("yes", "no"))
    memory.resolve_conflict(kept.conflict_id, keep=[kept.id])
    pair("erased", values=("yes", "no"), cardinality="one")
    memory.erase(claim("Nord GmbH", "erased", "maybe", 6).fact.id)
    memory.merge_entities("Boreal", "Nord Inc")
    memory.invalidate_fact(pair("merged", second="Boreal").id, month(6))
    nords = "Nord GmbH", "Nord Inc"
    memory.invalidate_fact(pair("customer", "Ida", "Ida", nords, cardinality="many").id, month(6))
    memory.invalidate_fact(pair("employer", "Ida", "Ida", nords).id, month(6))
    memory.consolidate()


def main():
    folder = Path(__file__).parent
    with tempfile.TemporaryDirectory() as data, server_process(Path(data), embedder="none") as (process, client):
        _fill(memory := client.space(SPACE))
        filled = memory.info().revision
        _edit_namesakes(memory)
        last = memory.info().revision
        expected = {
            "filled": filled,
            "revision": last,
            "past": past(memory, filled, last),
            "head": memory.verify().head,
        }
        (folder / "expected.json.gz").write_bytes(gzip.compress(json.dumps(expected).encode()))
        (folder / "export.jsonl.gz").write_bytes(gzip.compress(b"".join(memory.export())))
        process.process.terminate()
        process.process.wait()
        with tarfile.open(folder / "data.tar.gz", "w:gz") as archive:
            archive.add(Path(data, "everwhen.db"), "everwhen.db")


if __name__ == "__main__":
    main()
