"""Temporal, `everwhen serve` and `everwhen worker` as real processes. A relay before the service picks the moments."""

import shutil
import signal
import sqlite3
import threading
from collections import Counter
from contextlib import closing, contextmanager
from datetime import timedelta
from queue import SimpleQueue

import pytest
from tests.consolidation.story import MARCH, RIVALS, TALK, WORDINGS, fill, operations, record_missed_rivals, turns
from tests.support.relay import Refusal
from tests.support.servers import ThreadServer, on_server_loop
from tests.workflows.saved import readable

from everwhen import Client, Policy, RetentionRule
from everwhen.hosting.data_folder import DataFolder
from everwhen.workflows.messages import Tally
from everwhen_client.v1 import consolidation_pb2 as pb

SPACES = ["harbour-tove", "clinic-mara", "yard-oren"]
CALLS = [
    "The crane at the slipway is booked for the whole morning.",
    "The antifouling paint needs two dry days before the launch.",
    "The surveyor wants to see the keel bolts first.",
]


def fill_for_every_step(memory):
    fill(memory)
    record_missed_rivals(memory)
    memory.record_fact(subject="Nuria Ferrer", attribute="employer", value="Marea Logistics")
    memory.record_fact(subject="Nuria Ferer", attribute="address", value="Graz")
    # More topics than fit on a page.
    memory.add_episodes(turn for n in range(20) for turn in turns(CALLS, f"call-{n}", MARCH + timedelta(n)))
    memory.set_policy(Policy([RetentionRule("archive", "episode", 30, by_occurrence=True, filler=True)]))
    memory.settle(follow_ups=True)


def outcome(memory):
    """All that the space's one run has left, without the ids and times that a run makes up."""
    [run] = memory.runs()
    assert run.state == "succeeded"
    assert memory.verify().ok
    hits = memory.search("ok thanks", kinds=["episode"], include_archived=True, uncounted=True)
    return {
        "revision": memory.info().revision,
        "facts": {
            f.id: (f.text, f.valid_from, f.valid_to, sorted(f.sources), f.disputed) for f in memory.query_facts()
        },
        "summaries": sorted((each.scope, each.about, each.text, each.sources) for each in memory.summaries()),
        "archived": sorted(hit.id for hit in hits if hit.archived),
        "conflicts": sorted([fact.id for fact in conflict.facts] for conflict in memory.conflicts()),
        "report": Counter(
            (line.operation, line.reason, line.kind == "summary" or line.item_id, line.text, line.other_text)
            for line in memory.run(run.id).changes
        ),
    }


@contextmanager
def without_temporal(folder):
    server = ThreadServer(None, data=folder)
    try:
        with Client(server.address) as client:
            yield client
    finally:
        server.stop()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A data folder. Its copies have the same ids."""
    folder = tmp_path_factory.mktemp("original")
    with without_temporal(folder) as client:
        for name in SPACES:
            fill_for_every_step(client.space(name))
    return folder


@pytest.fixture(scope="module")
def undisturbed(original, tmp_path_factory):
    with without_temporal(shutil.copytree(original, tmp_path_factory.mktemp("undisturbed") / "data")) as client:
        for name in SPACES:
            done = set(operations(client.space(name).consolidate()))
            assert done == {"condensed", "rated", "replaced", "flagged", "merge_proposed", "archived", "summarised"}
        found = {name: outcome(client.space(name)) for name in SPACES}
    assert all(part for each in found.values() for part in each.values())
    return found


@pytest.fixture
def data(original, tmp_path):
    return DataFolder(shutil.copytree(original, tmp_path / "data"))


@pytest.fixture
def service(data, start, temporal, queue):
    return start(process=True, embedder="none", temporal_address=temporal.address, temporal_task_queue=queue)


@pytest.fixture
def relay(start_relay, service):
    return start_relay(service.address)


@pytest.fixture
def worker(start_worker, relay):
    # One space at a time, so that the others come after the one that fails or is disturbed.
    worker = start_worker(process=True, consolidation_address=relay.address, parallel_spaces=1)
    worker.wait_for_log("polling")
    return worker


@pytest.fixture
def client(service):
    with Client(service.address) as client:
        yield client


def sql(data, statement):
    with closing(sqlite3.connect(data.database, timeout=60, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def tally(night):
    return Tally(**on_server_loop(night.result()))


def assert_private(histories):
    written = readable(histories).lower()
    # The payloads can be read, so a text would be found.
    assert "step_summarise" in written
    texts = [*SPACES, *TALK, *WORDINGS, *CALLS, *(text for pair in RIVALS for text in pair)]
    words = ["tove", "nuria", "mooring", "ferry", "slipway", "call-1"]
    assert [text for text in texts + words if text.lower() in written] == []


def test_a_manual_run_goes_through_temporal(temporal, queue, worker, relay, client, undisturbed):
    memory = client.space(SPACES[0])
    run = memory.consolidate()
    assert outcome(memory) == undisturbed[memory.name]

    handle = temporal.client.get_workflow_handle(f"{queue}-run-{run.id}")
    assert on_server_loop(handle.result()) == {"outcome": "succeeded", "run_id": run.id, "changes": len(run.changes)}
    tokens = [request.page_token for request in relay.seen(pb.RunStepRequest)]
    assert "0" in tokens
    assert len({token for token in tokens if token.startswith("-")}) > 1
    assert_private(temporal.histories(handle.id, on_server_loop(handle.describe()).raw_info.first_run_id))
    assert memory.consolidate().changes == []


def test_a_night_goes_on_past_a_failing_space(temporal, queue, data, worker, client, undisturbed):
    broken, *sound = SPACES
    [(space_id,)] = sql(data, f"SELECT id FROM spaces WHERE name = '{broken}'")
    sql(
        data,
        f"CREATE TRIGGER broken BEFORE INSERT ON summaries WHEN NEW.space_id = {space_id} "
        f"BEGIN SELECT RAISE(ABORT, '{broken}: {TALK[0]}'); END",
    )
    night = temporal.trigger(queue)

    changes = sum(undisturbed[name]["report"].total() for name in sound)
    assert tally(night) == Tally(succeeded=2, failed=1, changes=changes)
    for name in sound:
        assert outcome(client.space(name)) == undisturbed[name]
    [failed] = client.space(broken).runs()
    assert (failed.state, failed.actor, failed.failure) == ("failed", "schedule", "INTERNAL/INTERNAL")
    assert_private(temporal.histories(night.id, night.first_execution_run_id))

    sql(data, "DROP TRIGGER broken")
    summaries = undisturbed[broken]["summaries"]
    # A merge proposal changes nothing, and is reported until a run has succeeded.
    assert tally(temporal.trigger(queue)) == Tally(succeeded=3, changes=len(summaries) + 1)
    assert sorted((s.scope, s.about, s.text, s.sources) for s in client.space(broken).summaries()) == summaries


def test_every_call_may_be_made_twice(temporal, queue, worker, relay, client, undisturbed):
    def twice(request, forward):
        forward(request)
        return forward(request)

    relay.intercept = twice
    assert tally(temporal.trigger(queue)).succeeded == len(SPACES)
    assert {name: outcome(client.space(name)) for name in SPACES} == undisturbed


class Ambush:
    """A relay's interceptor. It holds back the answer to the first page of each step that changes `memory`."""

    def __init__(self, memory, steps):
        self._memory, self._steps = memory, set(steps)
        self._held = SimpleQueue()

    def __call__(self, request, forward):
        response = forward(request)
        is_wanted = isinstance(request, pb.RunStepRequest) and request.step in self._steps and response.change_count
        if is_wanted and request.run_id in [run.id for run in self._memory.runs()]:
            self._steps.remove(request.step)
            released = threading.Event()
            self._held.put((request, released))
            released.wait(120)
            raise Refusal("UNAVAILABLE", "")
        return response

    @contextmanager
    def sprung(self):
        """While the page's changes are stored, and the worker does not know. It never gets that answer."""
        request, released = self._held.get(timeout=120)
        try:
            yield request
        finally:
            released.set()


@pytest.mark.parametrize("victim", ["worker", "service", "temporal"])
def test_a_kill_in_mid_run_ends_in_the_same_memory(
    request, temporal, queue, worker, relay, client, undisturbed, victim
):
    victim, memory = request.getfixturevalue(victim), client.space(SPACES[0])
    steps = {pb.STEP_CONDENSE: "condense", pb.STEP_SUMMARISE: "summarise"}
    ambush = relay.intercept = Ambush(memory, steps)
    night = temporal.trigger(queue)

    pages = []
    for step in steps.values():
        with ambush.sprung() as page:
            pages.append(page)
            [run] = memory.runs()
            assert (run.state, run.step) == ("running", step)
            assert 0 < sum(run.counts.values()) < undisturbed[memory.name]["report"].total()
            victim.stop()
            assert victim.process.returncode == -signal.SIGKILL
        victim.start()

    assert tally(night).succeeded == len(SPACES)
    assert all(relay.requests.count(page) > 1 for page in pages)
    assert {name: outcome(client.space(name)) for name in SPACES} == undisturbed
    assert_private(temporal.histories(night.id, night.first_execution_run_id))
