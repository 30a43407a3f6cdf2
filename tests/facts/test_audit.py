import os
import re
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest
from tests.facts.stories import ALLERGY, APR, FEB, MAR, RISK, claim, refused, say
from tests.support.servers import understanding_paused

from everwhen import Client, InvalidArgumentError, NotFoundError, Reason
from everwhen.store.tables import spaces

HERE = "space_id = :space"


def changed(table, assignment, condition):
    return f"UPDATE {table} SET {assignment} WHERE {HERE} AND {condition}"


def removed(table, condition):
    return f"DELETE FROM {table} WHERE {HERE} AND {condition}"


def swapped(table, a, b):
    return [changed(table, f"revision = {to}", f"revision = {at}") for at, to in [(a, 99), (b, a), (99, b)]]


def copied(table, condition, assignments):
    return [
        f"CREATE TABLE forged AS SELECT * FROM {table} WHERE {HERE} AND {condition}",
        f"UPDATE forged SET {assignments}",
        f"INSERT INTO {table} SELECT * FROM forged",
        "DROP TABLE forged",
    ]


CURRENT = "head = 4 AND recorded_to IS NULL"
LAST = "revision = (SELECT revision FROM spaces WHERE id = :space)"
TAMPERINGS = [
    changed("journal", "actor = 'someone'", "revision = 3"),
    changed("journal", "recorded_at = recorded_at + 1", LAST),
    removed("journal", "revision = 1"),
    removed("journal", "revision = 4"),
    removed("journal", LAST),
    swapped("journal", 3, 4),
    copied("journal", LAST, "revision = revision + 1, recorded_at = recorded_at + 1"),
    changed("episodes", "text = 'other'", "revision = 1"),
    changed("episodes", "recorded_to = recorded_from + 1", "revision = 1"),
    removed("episodes", "revision = 2"),
    swapped("episodes", 1, 2),
    copied("episodes", "revision = 1", "revision = 3, id = 'forged'"),
    copied("episodes", "revision = 1", "revision = 0, id = 'forged'"),
    changed("claims", "value = 'none'", "revision = 3"),
    changed("claims", "valid_from = 0", "revision = 3"),
    changed("claims", "reason = ''", "revision = 3"),
    changed("claims", "fact_id = 'forged'", "revision = 3"),
    removed("claims", "revision = 4"),
    swapped("claims", 3, 4),
    copied("claims", "revision = 3", "revision = 20, id = 'forged'"),
    changed("citations", "episode = 2", "claim = 3"),
    removed("citations", "claim = 3"),
    copied("citations", "claim = 3", "claim = 4"),
    changed("changes", "reason = 'other'", "revision = 6"),
    changed("changes", "body = '{}'", "revision = 6"),
    changed("changes", "body = '[1]'", "revision = 6"),
    changed("changes", "topic = ''", "revision = 7"),
    removed("changes", "revision = 6"),
    swapped("changes", 6, 7),
    copied("changes", "revision = 7", "revision = 20, id = 'forged'"),
    changed("named_claims", "claim = 4", "change = 6"),
    removed("named_claims", "change = 6"),
    copied("named_claims", "change = 6", "claim = 3"),
    changed("facts", "valid_from = 0", CURRENT),
    changed("facts", "subject_key = 'other'", CURRENT),
    changed("facts", "attribute_key = 'other'", CURRENT),
    changed("facts", "conflict_reason = 'pinned'", CURRENT),
    changed("facts", "recorded_to = recorded_from + 1", CURRENT),
    changed("facts", "recorded_to = NULL", "head = 3"),
    removed("facts", CURRENT),
    copied("facts", CURRENT, "recorded_from = 5"),
    changed("supports", "head = 3", "claim = 4"),
    removed("supports", "claim = 4"),
    copied("supports", "claim = 4", "claim = 5"),
    "UPDATE spaces SET revision = revision - 1 WHERE id = :space",
    "UPDATE spaces SET hold = false WHERE id = :space",
]


def tamper(server, memory, statements):
    [[space]] = server.sql("SELECT id FROM spaces WHERE name = :name", name=memory.info().name)
    for statement in [statements] if isinstance(statements, str) else statements:
        server.sql(statement, space=space)


def tell(memory):
    mail, _ = say(memory, "Fennwerk looks safe"), say(memory, "Fennwerk called")
    claim(memory, "low", FEB, sources=[mail.id], reason="review")
    claim(memory, "high", MAR)
    memory.invalidate_fact(claim(memory, "nuts", FEB, attribute=ALLERGY).fact.id, APR, "outgrown")
    memory.set_attribute_rule(RISK, protected=True)
    memory.configure(hold=True)


@pytest.fixture(scope="module")
def told(plain_server):
    with Client(plain_server.address) as client:
        with understanding_paused():
            tell(memory := client.space(os.urandom(8).hex()))
        memory.settle()
        yield memory


@contextmanager
def restored(server, memory, statements):
    """Afterwards, the space's rows in the tables that the statements name are as they were."""
    named = set(re.findall(r"\w+", str(statements))) & set(spaces.metadata.tables)
    rows = {table: "id = :space" if table == "spaces" else HERE for table in named}
    [[space]] = server.sql("SELECT id FROM spaces WHERE name = :name", name=memory.name)

    def run(*steps):
        for table, own in rows.items():
            for step in steps:
                server.sql(step.format(table=table, own=own), space=space)

    run("CREATE TABLE kept_{table} AS SELECT * FROM {table} WHERE {own}")
    try:
        yield
    finally:
        run(
            "DELETE FROM {table} WHERE {own}",
            "INSERT INTO {table} SELECT * FROM kept_{table}",
            "DROP TABLE kept_{table}",
        )


@pytest.mark.parametrize("statements", TAMPERINGS, ids=lambda each: str(each).replace(f"{HERE} AND ", "")[:70])
def test_verify_finds_a_row_that_was_tampered_with(plain_server, told, statements):
    assert told.verify().ok
    with restored(plain_server, told, statements):
        tamper(plain_server, told, statements)
        assert not told.verify().ok


@pytest.mark.parametrize(
    "statement",
    [
        changed("claims", "valid_from = 0", "revision = 2"),
        removed("claims", "revision = 2"),
        changed("facts", "valid_to = NULL", "head = 1 AND recorded_to IS NULL"),
        changed("facts", "valid_from = 0", "head = 1"),
    ],
)
def test_verify_covers_what_an_erasure_left(plain_server, plain, statement):
    claim(plain, "low", FEB)
    plain.erase(claim(plain, "high", MAR).fact.id)
    plain.settle()
    assert plain.verify().ok
    tamper(plain_server, plain, statement)
    assert not plain.verify().ok


def test_a_kept_head_shows_a_journal_that_was_shortened(plain_server, plain):
    say(plain, "one")
    early = plain.verify().head
    say(plain, "two")
    late = plain.verify().head
    assert plain.verify(early).ok
    assert plain.verify(late).ok
    head = f"(SELECT hash FROM journal WHERE {HERE} AND revision = 1)"
    cut = [removed(table, "revision = 2") for table in ("journal", "episodes", "backlog")]
    tamper(plain_server, plain, [*cut, f"UPDATE spaces SET revision = 1, head_hash = {head} WHERE id = :space"])
    assert (plain.verify().ok, plain.verify(late).ok) == (True, False)
    say(plain, "another two")
    assert [problem.revision for problem in plain.verify(late).problems] == [2]
    with refused(plain, InvalidArgumentError, Reason.INVALID_FIELD, "head"):
        plain.verify("2:abc")


def test_diff_shows_what_changed_between_two_moments(plain):
    nuts = claim(plain, "nuts", attribute=ALLERGY).fact
    start = claim(plain, "low", FEB).fact.recorded_from
    middle = claim(plain, "high", MAR).fact.recorded_from
    plain.retract_fact(nuts.id)

    def sides(diff):
        return [[fact and (fact.value, fact.valid_to) for fact in (each.before, each.after)] for each in diff]

    assert sides(plain.diff(start, middle)) == [[("low", None), ("low", MAR)], [None, ("high", None)]]
    assert sides(plain.diff(middle)) == [[("nuts", None), None]]
    own = {name: count for name, count in plain.diff(start).operations.items() if name != "follow_up.linked"}
    assert own == {"claim.recorded": 1, "fact.retracted": 1}
    with refused(plain, InvalidArgumentError, Reason.INVALID_FIELD, "known_to"):
        plain.diff(middle, start)


def test_diff_shows_a_fact_that_gained_a_source(plain):
    mail, start = say(plain, "Still low"), claim(plain, "low", FEB).fact.recorded_from
    claim(plain, "low", MAR, sources=[mail.id])
    assert [(each.before.sources, each.after.sources) for each in plain.diff(start)] == [([], [mail.id])]


def test_a_receipt_replays_the_answer_after_later_changes(plain):
    say(plain, "Fennwerk's risk was reviewed", occurred_at=FEB, source_id="m1")
    low = claim(plain, "low", FEB).fact
    hits = plain.search("Fennwerk risk", receipt=True, explain=True, valid_at=MAR)
    plain.correct_fact(low.id, "high")
    say(plain, "Revised", source_id="m1")
    receipt = plain.receipt(hits.receipt_id)
    assert (list(receipt.hits), receipt.hits.revisions, receipt.hit_count) == (list(hits), hits.revisions, 2)
    assert (receipt.query, receipt.valid_at, receipt.actor, receipt.redacted) == ("Fennwerk risk", MAR, "local", False)


def test_receipts_can_be_always_on_and_are_listed_by_time_and_reference(plain):
    assert plain.search("none").receipt_id is None
    first = plain.search("one", reference="case 7").receipt_id
    plain.configure(receipts=True)
    between = datetime.now(UTC)
    second, third = plain.search("two").receipt_id, plain.search("three", reference="case 7").receipt_id

    def listed(**filters):
        return [receipt.id for receipt in plain.receipts(**filters)]

    assert (listed(), listed(reference="case 7")) == ([first, second, third], [first, third])
    assert (listed(searched_to=between), listed(searched_from=between)) == ([first], [second, third])


def test_a_receipt_of_several_spaces_is_in_each_and_loses_only_what_is_erased(plain_client, plain):
    other, third = (plain_client.space(f"{plain.info().name}-{number}") for number in (2, 3))
    own, theirs = say(plain, "pump one"), say(other, "pump two")
    other.configure(receipts=True)
    receipt_id = plain.search("pump", also=[other.info().name]).receipt_id
    assert plain.receipt(receipt_id) == other.receipt(receipt_id)
    with refused(third, NotFoundError, Reason.ITEM_NOT_FOUND):
        third.receipt(receipt_id)
    assert other.erase(theirs.id).receipt_count == 1
    left = plain.receipt(receipt_id)
    assert (left.redacted, left.query, left.hit_count, [hit.id for hit in left.hits]) == (True, None, 2, [own.id])
