"""Short ways to tell a slot's story, and to read it back."""

import os
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from everwhen import Episode

JAN, FEB, MAR, APR, MAY, JUN, JUL, AUG = (datetime(2024, month, 1, tzinfo=UTC) for month in range(1, 9))
FUTURE = datetime(2200, 1, 1, tzinfo=UTC)

# Built in as having one value, built in as having many, and not built in.
RISK, ALLERGY, ZONE = "risk level", "allergy", "quay marking"


def seeds(count):
    """`FACT_SEEDS=100:200` runs those seeds instead of the first few."""
    return range(*map(int, os.environ.get("FACT_SEEDS", f"0:{count}").split(":")))


def claim(memory, value, valid_from=None, valid_to=None, *, attribute=RISK, subject="Fennwerk", **more):
    return memory.record_fact(
        subject=subject, attribute=attribute, value=value, valid_from=valid_from, valid_to=valid_to, **more
    )


def say(memory, text, **more):
    return memory.add_episodes([Episode(text, **{"extract": False} | more)])[0]


def values(memory, valid_at=None, **more):
    return [fact.value for fact in memory.query_facts(valid_at=valid_at, **more)]


def periods(memory):
    """Every fact that holds on the first of some month."""
    found = {
        fact.id: fact for at in (JAN, FEB, MAR, APR, MAY, JUN, JUL, AUG) for fact in memory.query_facts(valid_at=at)
    }
    return [(f.value, f.valid_from, f.valid_to) for f in sorted(found.values(), key=lambda f: (f.valid_from, f.value))]


@contextmanager
def refused(memory, error, reason, field=None):
    memory.settle(follow_ups=True)
    before = memory.info().revision
    with pytest.raises(error) as caught:
        yield
    assert (caught.value.reason, caught.value.metadata.get("field")) == (reason, field)
    assert memory.info().revision == before


def files_with(folder, word):
    return [path.name for path in folder.rglob("*") if path.is_file() and word.encode() in path.read_bytes().lower()]
