"""Text is read outside the write lock, and read again if another write has come between."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from tests.consolidation.conftest import night  # noqa: F401
from tests.facts.stories import APR, FEB, MAR
from tests.support.servers import understanding_paused

from everwhen import Claim, Episode
from everwhen.ingest.facts import service
from everwhen.understanding import readings

HALL, GYM = "The choir rehearses in the town hall.", "The choir now rehearses in the school gym."
READERS = ("read_statement", "find_names", "find_dates", "compare")


@pytest.fixture
def watched(plain_server, monkeypatch):
    """The readers that have run, and the number of writes. A reader that runs inside a write fails the test."""
    writing, ran, inside, writes = set(), set(), [], []
    write = plain_server.database._write

    def watch_write(names, change):
        def watched_change(connection):
            writes.append(names)
            writing.add(threading.get_ident())
            try:
                return change(connection)
            finally:
                writing.discard(threading.get_ident())

        return write(names, watched_change)

    def watch(name, read):
        def watched_read(*args):
            ran.add(name)
            if threading.get_ident() in writing:
                inside.append(name)
            return read(*args)

        return watched_read

    monkeypatch.setattr(plain_server.database, "_write", watch_write)
    for name in READERS:
        monkeypatch.setattr(readings, name, watch(name, getattr(readings, name)))
    yield ran, writes
    assert not inside


@pytest.fixture
def meanwhile(monkeypatch):
    """Makes a write of the test's own between the next call's reading and its transaction."""

    def arrange(write):
        async def read_and_wait(*args, **kwargs):
            monkeypatch.setattr(service, "read_drafts", read)
            found = await read(*args, **kwargs)
            await asyncio.to_thread(write)
            return found

        read = service.read_drafts
        monkeypatch.setattr(service, "read_drafts", read_and_wait)

    return arrange


def test_no_reader_runs_inside_a_write(plain, watched, night):  # noqa: F811
    plain.record_facts([Claim(HALL, valid_from=FEB), Claim(GYM, valid_from=MAR)])
    owner = plain.record_fact(subject="Acme", attribute="owner", value="Ines Roth", valid_from=FEB).fact
    plain.correct_fact(plain.change_fact(owner.id, value="Omar Sy").fact.id, value="Omar Say")
    home = plain.record_fact("Tove lives in Graz.", valid_from=FEB).fact
    plain.correct_fact(plain.change_fact(home.id, text="Tove lives in Linz.").fact.id, text="Tove lives in Wels.")
    plain.add_episodes([Episode("I work at Fernhill. I live in Bern.", speaker="Ada")])
    plain.settle()
    unrelated = [Claim(subject=f"Item {n}", attribute="colour", value="red") for n in range(100)]
    pair = [Claim(text.replace("choir", "band"), valid_from=at) for text, at in ((HALL, FEB), (GYM, MAR))]
    plain.record_facts([*unrelated, *pair])
    assert pair[0].text in {fact.text for fact in plain.query_facts() if not fact.disputed}
    night()
    assert pair[0].text not in {fact.text for fact in plain.query_facts() if not fact.disputed}
    assert {"Omar Say", "Wels", "Bern"} <= {fact.value for fact in plain.query_facts()}
    assert watched[0] == set(READERS)


@understanding_paused()
def test_a_sentence_and_a_batch_take_one_transaction_each(plain, watched):
    plain.record_fact(HALL, valid_from=FEB)
    assert plain.record_fact(GYM, valid_from=MAR).operation != "add"
    band = [Claim(text.replace("choir", "band"), valid_from=at) for text, at in ((HALL, MAR), (GYM, APR))]
    assert plain.record_facts(band)[1].operation != "add"
    assert sum(names[0].name == plain.name for names in watched[1]) == 3


def test_a_neighbour_that_comes_between_is_compared(plain, plain_client, watched, meanwhile):
    calm = plain_client.space(f"{plain.name}-calm")
    calm.record_fact(HALL, valid_from=FEB)
    expected = calm.record_fact(GYM, valid_from=MAR).operation
    meanwhile(lambda: plain.record_fact(HALL, valid_from=FEB))
    assert plain.record_fact(GYM, valid_from=MAR).operation == expected != "add"
    assert plain.verify().ok


def test_a_source_that_is_revised_between_is_read_as_it_is_now(plain, watched, meanwhile):
    [source] = plain.add_episodes([Episode("Hello.", speaker="Ada", source_id="note", occurred_at=FEB)])
    meanwhile(lambda: plain.add_episodes([Episode("Hello again.", speaker="Bo", source_id="note", occurred_at=FEB)]))
    assert plain.record_fact("I live in Graz.", sources=[source.id]).fact.subject == "Bo"


@understanding_paused()
def test_many_writers_of_like_sentences_all_get_through(plain, watched):
    texts = [f"The choir sang hymn {number} in the town hall." for number in range(40)]
    with ThreadPoolExecutor(len(texts)) as pool:
        assert all(result.fact for result in pool.map(plain.record_fact, texts))
    assert sum(names[0].name == plain.name for names in watched[1]) <= 3 * len(texts)
