import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

import grpc
import pytest
from tests.consolidation.story import MARCH, WORDINGS, fill, operations
from tests.support.servers import eventually

from everwhen import Client, Episode, FailedPreconditionError, NotFoundError
from everwhen.consolidation.steps import Steps
from everwhen.consolidation.timer import latest_night
from everwhen.memory import instants
from everwhen_client.v1 import consolidation_pb2 as pb
from everwhen_client.v1.consolidation_pb2_grpc import ConsolidationServiceStub


def test_wordings_become_one_fact_and_a_second_run_changes_nothing(plain):
    fill(plain)
    run = plain.consolidate()
    assert {"condensed", "rated", "summarised"} == set(operations(run))
    assert all(change.reason for change in run.changes)
    [fact] = [fact for fact in plain.query_facts() if "shop" in fact.text]
    assert len(fact.sources) == 3
    assert len(plain.episodes()) == 7
    plain.settle(follow_ups=True)
    revision = plain.info().revision
    assert plain.consolidate().changes == []
    assert plain.info().revision == revision
    assert [each.id for each in plain.runs()][1] == run.id
    assert plain.run(run.id).changes == run.changes
    assert plain.verify().ok


def test_the_past_is_as_it_was_and_an_absorbed_id_finds_the_survivor(plain):
    fill(plain)
    before, revision = plain.query_facts(), plain.info().revision
    change = next(change for change in plain.consolidate().changes if change.operation == "condensed")
    assert [f.id for f in plain.query_facts(revision=revision)] == [f.id for f in before]
    assert plain.fact(change.item_id).id == change.other_id
    assert not plain.search("permit", kinds=["summary"], revision=revision)


def test_a_dry_run_reports_the_same_and_changes_nothing(plain):
    fill(plain)
    revision = plain.info().revision
    dry = plain.consolidate(dry_run=True)
    assert (plain.info().revision, plain.summaries()) == (revision, [])
    with pytest.raises(FailedPreconditionError):
        plain.undo_run(dry.id)
    assert set(operations(dry)) == set(operations(plain.consolidate()))


def test_a_run_is_undone_and_not_done_again(plain):
    fill(plain)
    before = sorted((fact.text, fact.sources) for fact in plain.query_facts())
    run = plain.consolidate()
    undone = plain.undo_run(run.id, "not wanted")
    assert (undone.undone_count, undone.kept_count) == (len(run.changes), 0)
    assert sorted((fact.text, fact.sources) for fact in plain.query_facts()) == before
    assert plain.summaries() == []
    assert plain.run(run.id).state == "undone"
    assert "condensed" not in operations(plain.consolidate())
    assert plain.verify().ok


def test_an_empty_space_and_an_unknown_run(plain):
    assert plain.consolidate().changes == []
    assert plain.runs() == []
    with pytest.raises(NotFoundError):
        plain.run("run_0000000000000000")


@pytest.mark.parametrize("edit", ["pin_fact", "retract_fact", "invalidate_fact"])
def test_a_write_during_a_run_wins_over_what_was_planned_before_it(plain, monkeypatch, edit):
    ids = [plain.record_fact(text, valid_from=MARCH).fact.id for text in (WORDINGS[0], WORDINGS[2])]
    assert len(set(ids)) == 2
    carry_out = Steps._carry_out

    async def edit_first(steps, run, space, plan, page):
        if plan.request.condense:
            await asyncio.to_thread(getattr(plain, edit), ids[1], reason="meanwhile")
        return await carry_out(steps, run, space, plan, page)

    monkeypatch.setattr(Steps, "_carry_out", edit_first)
    assert "condensed" not in operations(plain.consolidate())
    assert plain.history(ids[1]).changes[-1].reason == "meanwhile"


def test_two_runs_on_a_space_do_not_overlap(plain, plain_server):
    fill(plain)
    [(uid,)] = plain_server.sql("SELECT uid FROM spaces WHERE name = :name", name=plain.name)
    with grpc.insecure_channel(plain_server.address) as channel:
        stub = ConsolidationServiceStub(channel)
        first = stub.StartRun(pb.StartRunRequest(space_uid=uid, request_id="a")).run
        assert stub.StartRun(pb.StartRunRequest(space_uid=uid, request_id="a")).run.id == first.id
        with pytest.raises(grpc.RpcError) as refused:
            stub.Consolidate(pb.ConsolidateRequest(space=plain.name))
        assert refused.value.code() == grpc.StatusCode.ABORTED
        stub.FinishRun(pb.FinishRunRequest(run_id=first.id, failure="given up"))
    with ThreadPoolExecutor(3) as pool:
        runs = sorted(pool.map(lambda _: plain.consolidate(), range(3)), key=lambda run: run.started_at)
    assert [bool(run.changes) for run in runs] == [True, False, False]
    assert runs[0].finished_at <= runs[1].started_at


def test_usefulness_moves_a_tie_and_does_not_bury_what_is_right(plain):
    texts = ["The pump is in the shed.", "The pump is in the barn.", "The ladder is behind the pump house door."]
    shed, barn, ladder = plain.add_episodes(Episode(text, occurred_at=MARCH, extract=False) for text in texts)
    loser = {shed.id, barn.id} - {plain.search("where is the pump")[0].id}
    for _ in range(30):
        plain.feedback(loser, "helpful")
        plain.feedback(ladder.id, "unhelpful")
    plain.consolidate()
    assert {plain.search("where is the pump")[0].id} == loser
    assert plain.search("ladder near the pump")[0].id == ladder.id


def test_similar_names_are_proposed_and_never_merged(plain):
    plain.record_fact(subject="Nuria Ferrer", attribute="employer", value="Marea Logistics")
    plain.record_fact(subject="Nuria Ferer", attribute="address", value="Graz")
    assert "merge_proposed" in operations(plain.consolidate())
    assert len(plain.query_facts(subject="Nuria Ferrer")) == 1
    assert plain.consolidate().changes == []


def test_the_timer_catches_up_on_a_night_that_was_slept_through(start, monkeypatch):
    monkeypatch.setattr("everwhen.consolidation.timer._TICK_SECONDS", 0.05)
    server = start(None, schedule="03:00", schedule_zone="Europe/Vienna")
    with Client(server.address) as client:
        memory = client.space("laptop")
        fill(memory)
        eventually(lambda: server.sql("SELECT * FROM nights"))
        assert memory.runs() == []
        clock = server.database.clock
        server.database.clock = lambda: clock() + 3 * instants.DAY
        eventually(lambda: [run for run in memory.runs() if run.state == "succeeded"])
        assert [run.actor for run in memory.runs()] == ["schedule"]
        assert memory.summaries()


def test_a_run_that_a_restart_cut_off_is_finished(start, monkeypatch):
    monkeypatch.setattr("everwhen.consolidation.timer._TICK_SECONDS", 0.05)
    server = start(None)
    with Client(server.address) as client, grpc.insecure_channel(server.address) as channel:
        memory = client.space("laptop")
        fill(memory)
        with monkeypatch.context() as patch:
            patch.setattr("everwhen.consolidation.timer.Timer.drive", lambda *_: None)
            run = ConsolidationServiceStub(channel).Consolidate(pb.ConsolidateRequest(space="laptop")).run
            server.stop()
        server.start()
        eventually(lambda: memory.run(run.id).state == "succeeded")
        assert memory.summaries()


@pytest.mark.parametrize(
    ("now", "night"),
    [
        ("2026-07-01T00:59Z", "2026-06-30T01:00Z"),
        ("2026-07-01T01:00Z", "2026-07-01T01:00Z"),
        ("2026-12-01T23:30Z", "2026-12-01T02:00Z"),
    ],
)
def test_the_night_follows_the_zone(now, night):
    found = latest_night(instants.from_datetime(datetime.fromisoformat(now)), time(3), ZoneInfo("Europe/Vienna"))
    assert instants.to_datetime(found) == datetime.fromisoformat(night).astimezone(UTC)
