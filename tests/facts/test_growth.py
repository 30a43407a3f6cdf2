"""The work of a write, counted in the rows that it reads. `benchmarks.slot_growth` has the times."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from tests.facts.stories import ALLERGY, RISK, ZONE, claim, periods, say, values
from tests.support.servers import understanding_paused

from everwhen import Claim, NotFoundError, UnavailableError
from everwhen.ingest.facts import recording
from everwhen.memory import claims as rules

START = datetime(2000, 1, 1, tzinfo=UTC)


def dated(days, attribute=RISK, value="v{}".format, **more):
    return [
        Claim(subject="Fennwerk", attribute=attribute, value=value(day), valid_from=START + timedelta(day), **more)
        for day in days
    ]


@pytest.fixture(scope="module", autouse=True)
def _writes_alone():
    with understanding_paused():
        yield


@pytest.fixture
def claims_read(monkeypatch):
    """Gives the number of claims that have been read or made since it was last asked."""
    made, construct = [], rules.Claim.__init__
    monkeypatch.setattr(rules.Claim, "__init__", lambda *args, **more: made.append(construct(*args, **more)))

    def taken():
        number = len(made)
        made.clear()
        return number

    return taken


@pytest.mark.parametrize(("attribute", "value"), [(RISK, "v{}".format), (RISK, lambda _: "low"), (ZONE, "v{}".format)])
def test_a_write_in_order_reads_as_much_in_a_long_slot_as_in_a_short_one(plain, claims_read, attribute, value):
    note, read = say(plain, "The readings."), []
    plain.retract_fact(claim(plain, "wrong", START - timedelta(1), attribute=attribute).fact.id)
    for first, last in ((0, 100), (101, 300)):
        plain.record_facts(dated(range(first, last), attribute, value, sources=[note.id]))
        claims_read()
        [result] = plain.record_facts(dated([last], attribute, value, sources=[note.id]))
        read.append(claims_read())
    assert read[0] == read[1] < 20
    assert (result.fact.claim_count, result.fact.sources) == (301 if value(1) == "low" else 1, [note.id])
    assert plain.pin_fact(result.fact.id, etag=result.fact.etag).fact.pinned


@pytest.mark.parametrize("attribute", [RISK, ALLERGY, ZONE])
def test_a_denial_or_a_pin_that_stands_does_not_make_a_write_read_more(plain, claims_read, attribute):
    plain.pin_fact(claim(plain, "low", START - timedelta(2), attribute=attribute).fact.id)
    claim(plain, "critical", START - timedelta(1), attribute=attribute, negated=True)
    plain.record_facts(dated(range(100), attribute, lambda _: "low"))
    claims_read()
    assert plain.record_facts(dated([100], attribute, lambda _: "low"))[0].fact.pinned
    assert claims_read() < 20


def test_ties_ends_and_denials_in_order_read_only_the_end_of_the_slot(plain, claims_read):
    def week(number):
        first, denied = dated([7 * number, 7 * number + 1], value=lambda _: "v0")
        tied = replace(first, value="v1")
        ended = replace(tied, valid_from=None, valid_to=START + timedelta(7 * number + 2))
        return [first, tied, replace(denied, negated=True), ended, *dated([7 * number + 3], value=lambda _: "v0")]

    read = []
    for number in range(30):
        claims_read()
        plain.record_facts(week(number))
        read.append(claims_read())
    assert max(read[15:]) <= max(read[:15])


def test_each_repeat_in_a_batch_is_answered_as_the_fact_stood_then(plain):
    notes = [say(plain, f"Note {number}").id for number in range(2)]
    batch = dated(range(99), value=lambda _: "low", sources=notes[:1]) + dated(
        [99], value=lambda _: "low", sources=notes[1:]
    )
    results = plain.record_facts(batch)
    assert [result.fact.claim_count for result in results] == list(range(1, 101))
    assert [result.fact.sources for result in results[-2:]] == [notes[:1], notes]
    for result in (results[9], results[79]):
        assert plain.query_facts(revision=result.revision) == [result.fact]


def test_claims_that_each_need_their_whole_slot_are_derived_together(plain, plain_client, claims_read, monkeypatch):
    for memory in (plain, apart := plain_client.space(plain.name + "-apart")):
        memory.pin_fact(claim(memory, "pinned", START).fact.id)
    days = [day // 2 for day in random.Random(0).sample(range(200), 200)]
    batch = dated(days, value=lambda _, numbers=count(): f"v{next(numbers) % 7}")  # noqa: B008
    batch += [Claim(subject="Fennwerk", attribute=RISK, value="v1", valid_to=START + timedelta(300))]
    monkeypatch.setattr(recording, "_CLAIMS_READ_APART", 10**9)
    apart.record_facts(batch)
    one_by_one = claims_read()
    monkeypatch.setattr(recording, "_CLAIMS_READ_APART", 100)
    results = plain.record_facts(batch)
    assert claims_read() < one_by_one / 3
    assert len({result.change_id for result in results}) == len(batch)
    for day in range(0, 310, 7):
        found = (memory.query_facts(valid_at=START + timedelta(day)) for memory in (plain, apart))
        assert (
            len({tuple((f.value, f.valid_from, f.valid_to, f.disputed, f.claim_count) for f in each) for each in found})
            == 1
        )
    assert plain.verify().ok


@pytest.fixture
def short_writes(plain_server, monkeypatch):
    """Each claim of a batch gets a transaction."""
    monkeypatch.setattr(plain_server.database, "longest_write", 0)


@pytest.mark.usefixtures("short_writes")
def test_another_space_is_written_to_while_a_batch_is_under_way(plain, plain_client):
    with ThreadPoolExecutor() as pool:
        batch = pool.submit(plain.record_facts, dated(range(200)))
        while not plain.info().revision:
            pass
        other = claim(plain_client.space(plain.name + "-other"), "low")
    assert other.fact.recorded_from < batch.result()[-1].fact.recorded_from


@pytest.mark.usefixtures("short_writes")
def test_a_batch_in_parts_is_refused_whole_and_goes_on_where_an_outage_cut_it(plain, monkeypatch):
    with pytest.raises(NotFoundError):
        plain.record_facts(dated(range(3)) + dated([3], sources=["ep_0"]))
    assert periods(plain) == []

    record_next, outages = recording.Batch.record_next, [UnavailableError("the disk is away")]

    def failing_once(batch, tx, done):
        if done == 2 and outages:
            raise outages.pop()
        return record_next(batch, tx, done)

    monkeypatch.setattr(recording.Batch, "record_next", failing_once)
    results = plain.record_facts(dated(range(5)))
    assert ([result.revision for result in results], outages, values(plain)) == ([1, 2, 3, 4, 5], [], ["v4"])
