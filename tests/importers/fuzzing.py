"""A seeded mutation fuzzer. `python -m tests.importers.fuzzing CPU_SECONDS [PART_OF_A_SAMPLE'S_PATH]`."""

import json
import random
import re
import sys
import tempfile
import time
import traceback
from pathlib import Path

from tests.importers.support import OWN_SAMPLES, SAMPLES, check_limits, read_all

from everwhen.importers.following import read_appended

SEEDS = [
    path
    for folder in (SAMPLES, OWN_SAMPLES)
    for path in sorted(folder.rglob("*.*"))
    if path.is_file() and path.name not in ("expected.json", ".gitattributes")
]
_TOKENS = [
    *(bytes([byte]) for byte in b"\"\\{}[],:;\n\r\t\0\xff<>`#&'"),
    *(b"\xef\xbb\xbf", b"\\ud800", b"\\u0000", b"null", b"1e999", b"NaN", b"<br>", b"```\n", b"\n---\n\n", b"&#0;"),
    *(b"9" * 5000, b"[" * 2000, b"&#" + b"9" * 5000, b"\\ue200", b"\\ue202", b"+99:99", "²٣".encode(), b"x" * 600),
]
_VALUES = [
    *(None, True, False, 0, -1, 1.5, 1e308, 10**30, float("nan"), "", " ", "\0", "\ud800", "é" * 3000, "user", "²"),
    *([], {}, [[]], [None], [{}], ["a", 1], {"a": []}, {"value": []}, [{"type": []}], [{"type": "text", "text": {}}]),
    *("0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "31/31/31", "1/2/2026 25:61", "Jan 1, 0000 1:00 CST"),
]


def _bytes(data, chance):
    for _ in range(chance.choice((1, 1, 2, 5))):
        at, size = chance.randrange(len(data) + 1), chance.choice((1, 1, 4, 40, 400))
        other = chance.randrange(len(data) + 1)
        data = chance.choice(
            (
                data[:at] + chance.choice(_TOKENS) + data[at:],
                data[:at] + chance.choice(_TOKENS) + data[at + 1 :],
                data[:at] + data[at + size :],
                data[:at] + data[other : other + size] + data[at:],
                data[:at] + chance.randbytes(min(size, 4)) + data[at + min(size, 4) :],
                data[:at] + chance.randbytes(1) + data[at + 1 :],
                data[:at] if size > 4 else data,
            )
        )
    return data


def _places(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _structure(documents, chance):
    """Valid JSON with fields that are absent, of another type, or from another place."""
    places = list(_places(documents))
    for parent, key in chance.sample(places, min(len(places), chance.choice((1, 2, 6)))):
        source, name = chance.choice(places)
        moved = source.get(name) if isinstance(source, dict) else source[name]
        if isinstance(parent, dict) and chance.random() < 0.25:
            del parent[key]
        else:
            parent[key] = json.loads(json.dumps(moved if chance.random() < 0.3 else chance.choice(_VALUES)))
    return "\n".join(map(json.dumps, documents)).encode()


def mutated(seed, number):
    chance, data = (
        random.Random(f"{seed.name} {number}"),
        re.sub(rb"(\.mdl-cell\{margin:8px\})+", b"", seed.read_bytes()),
    )
    if seed.suffix in (".json", ".jsonl", ".af") and number % 2:
        parts = (
            [line for line in data.split(b"\n") if line.strip().endswith(b"}")] if seed.suffix == ".jsonl" else [data]
        )
        return _structure([json.loads(part) for part in parts], chance)
    return _bytes(data, chance)


def check(seed, number, folder):
    """Reading raises nothing, and all that it gives can be stored."""
    path = folder / seed.name
    path.write_bytes(mutated(seed, number))
    check_limits(read_all(path))
    if seed.suffix == ".jsonl":
        appended = read_appended(path)
        check_limits(appended.records)
        assert read_appended(path, json.loads(json.dumps(appended.bookmark))).records == ()


def main(seconds, part=""):
    seeds, ends, seen, number = (
        [seed for seed in SEEDS if part in str(seed)],
        time.process_time() + float(seconds),
        set(),
        0,
    )
    with tempfile.TemporaryDirectory() as folder:
        while time.process_time() < ends:
            number += 1
            for seed in seeds:
                try:
                    check(seed, number, Path(folder))
                except Exception as error:  # noqa: BLE001 (every failure is a finding)
                    place = traceback.extract_tb(error.__traceback__)[-1]
                    if (finding := (type(error), place.filename, place.lineno)) not in seen:
                        seen.add(finding)
                        print(f"{seed.name}, mutation {number}\n{traceback.format_exc(-3)[-1500:]}", flush=True)
    print(f"{part}: {number * len(seeds):,} inputs, {len(seen)} findings")


if __name__ == "__main__":
    main(*sys.argv[1:])
