import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import grpc
import pytest
from tests.consolidation.story import MARCH, fill

from everwhen import (
    Client,
    Episode,
    FailedPreconditionError,
    InvalidArgumentError,
    NotFoundError,
    Policy,
    UnavailableError,
)
from everwhen.ingest.audit import verifying
from everwhen.store import tables, transfer
from everwhen_client.v1.transfer_pb2 import RestoreSpaceRequest
from everwhen_client.v1.transfer_pb2_grpc import TransferServiceStub

RISK = {"subject": "Fennwerk", "attribute": "risk level"}
MOMENTS = [MARCH + timedelta(days) for days in (-40, -10, 1, 400)]


def story(memory):
    """Something of every type of record."""
    fill(memory)
    memory.add_episodes([Episode("Oren works at Marea Logistics.\u2028😀", vector=[0.5] * 384, metadata={"a": "b"})])
    [secret] = memory.add_episodes([Episode("The word is marzipan.", source_id="secret")])
    memory.record_fact(**RISK, value="low", valid_from=MARCH - timedelta(30))
    wrong = memory.record_fact(**RISK, value="high", valid_from=MARCH).fact
    memory.pin_fact(memory.correct_fact(wrong.id, value="medium", reason="typo").fact.id)
    for value in "abc":
        memory.record_fact(subject="Fennwerk", attribute="zork", value=value, valid_from=MARCH)
    memory.set_attribute_rule("zork", aliases=["blorp"])
    memory.merge_entities("Marea", "Marea Logistics")
    memory.edit_block("user", append="Sails.")
    memory.edit_block("user", rewrite="Rows.")
    memory.settle()
    memory.archive(memory.episodes()[1].id)
    memory.consolidate()
    memory.erase(secret.id, reason="asked")
    memory.context("Fennwerk's risk", reference="case 7")
    memory.set_policy(Policy(minimum_days=3))
    memory.configure(hold=True)
    memory.settle(follow_ups=True)


def answers(memory):
    found = [memory.episodes(), memory.conflicts(), memory.summaries(), memory.block_history("user"), memory.policy()]
    found += [memory.attribute_rules(), memory.erasures(), memory.info().hold, memory.verify(), memory.related("Oren")]
    found += [memory.receipt(each.id).context for each in memory.receipts()]
    found += [[hit.id for hit in memory.receipt(each.id).hits] for each in memory.receipts()]
    for entry in list(memory.watch(stop_at_end=True))[::6]:
        for valid_at in MOMENTS:
            at = {"valid_at": valid_at, "known_at": entry.recorded_at}
            hits = memory.search("risk permit shop", limit=100, **at)
            found += [list(memory.query_facts(**at)), {(hit.id, hit.text, hit.outdated) for hit in hits}]
    return found


def test_a_space_goes_from_sqlite_to_postgresql_and_back(start, model, postgres, tmp_path):
    urls = None, postgres.new_database(), None
    clients = [Client(start(model, database_url=url, data=tmp_path / str(n)).address) for n, url in enumerate(urls)]
    first, second, third = (client.space("acme") for client in clients)
    story(first)
    lines = list(first.export())
    assert {json.loads(line)["record"] for line in lines} >= transfer.RECORDS.keys() - {"job"}
    assert b"marzipan" not in b"".join(lines)
    assert second.restore(lines) == first.info().revision
    third.restore(second.export())
    assert answers(first) == answers(second) == answers(third)
    assert third.verify(first.verify().head).ok
    assert third.add_episodes([Episode("The word is marzipan.", source_id="secret")]).outcomes == ("erased",)
    assert third.record_fact(subject="Oren", attribute="employer", value="Norvik").operation == "update"
    assert third.consolidate().state == "succeeded"
    assert third.verify().ok


def test_every_table_of_a_space_is_exported_or_left_on_purpose():
    own = {table.name for table in tables.schema.tables.values() if {"space_id", "space"} & set(table.c.keys())}
    assert own - {table.name for table in transfer.RECORDS.values()} == {"runs", "run_changes", "summary_queue"}


def test_an_export_during_writes_verifies_and_its_pending_work_is_done(client, memory, monkeypatch):
    monkeypatch.setattr("everwhen_client.transfer._CHUNK_BYTES", 20_000)
    memory.add_episodes(Episode(f"I work at Firm{n} GmbH.", speaker=f"P{n}") for n in range(20))
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(lambda: [memory.record_fact(**RISK, value=str(n)) for n in range(15)])
        copies = [client.space(f"copy-{n}") for n in range(3)]
        for copy in copies:
            copy.restore(memory.export())
        writing.result()
    copies[0].settle()
    assert len(copies[0].query_facts(attribute="employer")) == 20
    assert not copies[0].search("work").notices


def test_a_copy_is_apart_from_its_original(shared_client, space):
    [secret] = space.add_episodes([Episode("The word is marzipan.")])
    receipt = space.search("word", receipt=True).receipt_id
    copy = shared_client.space(f"{space.name}-copy")
    copy.restore(space.export())
    assert len(copy.receipt(receipt).hits) == 1
    copy.erase(secret.id, reason="asked")
    assert "marzipan" not in repr(copy.receipt(receipt))
    assert space.episode(secret.id) == secret
    assert not space.receipt(receipt).redacted


def test_a_receipt_of_two_spaces_is_exported_without_the_other(shared_client, space):
    other = shared_client.space(f"{space.name}-other")
    space.add_episodes([Episode("The word is public.")])
    other.add_episodes([Episode("The word is marzipan.")])
    receipt = space.context("word", also=[other.name], receipt=True).receipt_id
    assert "marzipan" in space.receipt(receipt).context
    copy = shared_client.space(f"{space.name}-copy")
    copy.restore(space.export())
    assert "public" in repr(copy.receipt(receipt))
    assert "marzipan" not in repr(copy.receipt(receipt))

    other.configure(hold=True, reason="a case")
    with pytest.raises(FailedPreconditionError, match="legal hold"):
        space.erase(everything=True, reason="asked")
    copy.erase(everything=True, reason="asked")
    assert not other.receipt(receipt).redacted


@pytest.mark.parametrize(("revision", "task"), [(1000, "extract"), (1, "juggle")])
def test_a_job_that_nobody_could_finish_is_refused(shared_client, space, revision, task):
    space.add_episodes([Episode("The key is in the blue box.")])
    space.settle()
    *lines, last = space.export()
    job = {"record": "job", "revision": revision, "task": task, "attempts": 0, "occurred_at": MARCH.isoformat()}
    own = json.loads(last)
    own["counts"]["job"] += 1
    lines += [f"{json.dumps(record)}\n".encode() for record in (job, own)]
    copy = shared_client.space(f"{space.name}-copy")
    with pytest.raises(InvalidArgumentError, match="the job of revision"):
        copy.restore(lines)
    [loss] = copy.restore(lines, unverified=True).losses
    assert f"the job of revision {revision}" in loss
    copy.settle(follow_ups=True)
    assert not [line for line in copy.export() if b'"record":"job"' in line]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda lines: [], "line 1 does not begin"),
        (lambda lines: lines[1:], "line 1 does not begin"),
        (lambda lines: [lines[0].replace(b"2}", b"3}"), *lines[1:]], "version 3"),
        (lambda lines: lines[:-1], "cut off"),
        (lambda lines: [*lines[:-1], lines[-1][:20]], "not a record"),
        (lambda lines: lines[:1] + lines[2:], "missing"),
        (lambda lines: lines[:2] + lines[1:], "twice"),
        (lambda lines: [line.replace(b"blue", b"pink") for line in lines], "does not verify"),
        (lambda lines: [line.replace(b"blue", b"\\u0000") for line in lines], "proper 'text'"),
        (lambda lines: [line.replace(b'"version":1,', b'"version":"1",') for line in lines], "proper 'version'"),
    ],
)
def test_a_damaged_export_leaves_nothing(start, damage, words, monkeypatch):
    monkeypatch.setattr("everwhen_client.transfer._CHUNK_BYTES", 100)
    server = start(None)
    with Client(server.address) as client:
        client.space("a").add_episodes([Episode("The key is in the blue box.", occurred_at=datetime.now(UTC))])
        lines = list(client.space("a").export())
        with pytest.raises(InvalidArgumentError, match=words):
            client.space("b").restore(damage(lines))
        assert server.sql("SELECT count(*) FROM spaces") == server.sql("SELECT count(*) FROM episodes") == [(1,)]
        with pytest.raises(FailedPreconditionError, match="not empty"):
            client.space("a").restore(lines)
        with pytest.raises(NotFoundError):
            list(client.space("b").export())
        client.space("b").restore([b"\xef\xbb\xbf" + lines[0], *(line[:-1] + b"\r\n" for line in lines[1:]), b"\r\n"])


@pytest.mark.parametrize("unverified", [False, True])
def test_other_spaces_are_written_to_while_a_restore_is_checked(start, monkeypatch, unverified):
    with Client(start(None).address, timeout=10) as client:
        client.space("old").add_episodes([Episode("The pump is late")])
        check = verifying.first_problem

        def meanwhile(*given):
            client.space("other").add_episodes([Episode("Hello")])
            return check(*given)

        monkeypatch.setattr(verifying, "first_problem", meanwhile)
        client.space("new").restore(client.space("old").export(), unverified=unverified)
        assert [len(client.space(name).episodes()) for name in ("new", "other")] == [1, 1]


def test_a_restore_that_fails_in_its_check_is_taken_up_again_by_the_retry(space, shared_client, monkeypatch):
    space.add_episodes([Episode("The pump is late")])

    def outage(*_):
        monkeypatch.undo()
        raise UnavailableError("the database is unavailable")

    monkeypatch.setattr(verifying, "first_problem", outage)
    copy = shared_client.space(f"{space.name}-copy")
    assert copy.restore(space.export()) == copy.verify().revision > 0


def test_lines_that_come_while_a_restore_is_checked_are_not_let_in_unchecked(start, monkeypatch):
    with Client((server := start(None)).address) as client, grpc.insecure_channel(server.address) as channel:
        client.space("old").add_episodes([Episode("The pump is late")])

        def meanwhile(*_):
            TransferServiceStub(channel).RestoreSpace(RestoreSpaceRequest(space="new", first_line=99))

        monkeypatch.setattr(verifying, "first_problem", meanwhile)
        with pytest.raises(InvalidArgumentError, match="begin again"):
            client.space("new").restore(client.space("old").export())
        assert [each.name for each in client.spaces()] == ["old"]
