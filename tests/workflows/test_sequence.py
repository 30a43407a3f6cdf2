"""The order of the workflows' calls, and what follows each kind of failure, against a scripted service."""

import threading
from collections import Counter
from dataclasses import replace

import pytest
from temporalio.client import WorkflowFailureError
from temporalio.exceptions import CancelledError
from tests.support.relay import Refusal
from tests.support.servers import eventually, on_server_loop
from tests.workflows.saved import readable, save
from tests.workflows.scripted import STEPS

from everwhen.hosting.auth import service_tokens
from everwhen.workflows import calling
from everwhen.workflows.messages import Tally
from everwhen_client.v1 import consolidation_pb2 as pb


@pytest.fixture
def begin_night(temporal, queue, start_worker, relay):
    def begin_night(**settings):
        start_worker(consolidation_address=relay.address, **settings)
        return temporal.trigger(queue)

    return begin_night


@pytest.fixture
def gate():
    event = threading.Event()
    yield event
    event.set()


def tally(night):
    return Tally(**on_server_loop(night.result()))


SECRET = "s" * 32


def space_of(request):
    return getattr(request, "run_id", None) or getattr(request, "space_uid", None)


def test_a_long_night_and_long_runs_continue_as_new(temporal, script, relay, begin_night):
    script.due, script.spaces_a_page = list("abcdefg"), 2
    script.pages_of = {pb.STEP_RATE: 3}
    both = threading.Barrier(2)
    script.before = lambda r: isinstance(r, pb.FinishRunRequest) and r.run_id in "ab" and both.wait(60)
    night = begin_night(parallel_spaces=2, service_secret=SECRET)

    assert tally(night) == Tally(succeeded=7, changes=49)
    assert script.finished == dict.fromkeys(script.due, "")
    assert script.most_open == 2
    assert [request.page_token for request in relay.seen(pb.ListDueSpacesRequest)] == ["", "2", "4", "6"]
    assert len({request.request_id for request in relay.seen(pb.StartRunRequest)}) == 7
    pages = [(step, token) for step in STEPS for token in (("", "1", "2") if step == pb.STEP_RATE else ("",))]
    for space in script.due:
        assert [(r.step, r.page_token) for r in relay.seen(pb.RunStepRequest) if r.run_id == space] == pages
    tokens = [metadata["authorization"].partition(" ")[2] for metadata in relay.metadata]
    assert {service_tokens.read(SECRET.encode(), token) for token in tokens} == {("default", "worker")}

    histories = temporal.histories(night.id, night.first_execution_run_id)
    assert min(Counter(history.workflow_id for history in histories).values()) > 1
    save("night_first", histories[0])
    save("space_first", histories[1])
    save("space_continued", histories[2])


def test_no_failure_of_a_space_stops_the_others(temporal, script, relay, begin_night):
    refusals = {
        "busy": (pb.StartRunRequest, "ABORTED", "RUN_IN_PROGRESS"),
        "gone": (pb.StartRunRequest, "NOT_FOUND", "ITEM_NOT_FOUND"),
        "barred": (pb.StartRunRequest, "PERMISSION_DENIED", ""),
        "ended": (pb.RunStepRequest, "FAILED_PRECONDITION", "RUN_ENDED"),
        "erased": (pb.RunStepRequest, "NOT_FOUND", "ITEM_NOT_FOUND"),
        "refused": (pb.RunStepRequest, "INVALID_ARGUMENT", "INVALID_FIELD"),
        "faulty": (pb.RunStepRequest, "INTERNAL", "INTERNAL"),
    }
    # More failures than a fault is allowed, but only one of them is a fault.
    passing = ["INTERNAL", "RESOURCE_EXHAUSTED", "DEADLINE_EXCEEDED"]

    def before(request):
        kind, code, reason = refusals.get(space_of(request), (None, "", ""))
        if type(request) is kind:
            raise Refusal(code, reason, "Mara's diagnosis")
        if space_of(request) == "shaky" and passing:
            raise Refusal(passing.pop(), "", "Mara's diagnosis")

    script.due, script.before = ["shaky", *refusals, "sound"], before
    night = begin_night()

    assert tally(night) == Tally(succeeded=2, skipped=2, stopped=2, failed=3, changes=10)
    failures = {"refused": "INVALID_ARGUMENT/INVALID_FIELD", "faulty": "INTERNAL/INTERNAL"}
    assert script.finished == {"shaky": "", "sound": "", **failures}
    calls = Counter(map(space_of, relay.seen(pb.RunStepRequest)))
    assert calls == {"shaky": 5, "sound": 5, "ended": 1, "erased": 1, "refused": 1, "faulty": 3}
    assert len({r.request_id for r in relay.seen(pb.StartRunRequest) if r.space_uid == "shaky"}) == 1

    histories = temporal.histories(night.id, night.first_execution_run_id)
    assert "INTERNAL/INTERNAL" in readable(histories)
    assert "diagnosis" not in readable(histories)
    save("night_with_failures", histories[0])
    for space in ("busy", "ended", "faulty"):
        save(f"space_{space}", next(history for history in histories if history.workflow_id.endswith(space)))


def test_a_run_fails_when_the_retries_run_out(script, begin_night, monkeypatch):
    def before(request):
        if isinstance(request, pb.RunStepRequest):
            raise Refusal("RESOURCE_EXHAUSTED", "")

    monkeypatch.setattr(calling, "_RETRIES", replace(calling._RETRIES, maximum_attempts=2))
    script.due, script.before = ["a"], before
    assert tally(begin_night()) == Tally(failed=1)
    assert script.finished == {"a": "RESOURCE_EXHAUSTED"}


def test_children_finish_when_the_list_of_spaces_fails(script, begin_night):
    def before(request):
        if isinstance(request, pb.ListDueSpacesRequest) and request.page_token:
            raise Refusal("INVALID_ARGUMENT", "INVALID_FIELD")

    script.due, script.spaces_a_page, script.before = ["a", "b"], 1, before
    with pytest.raises(WorkflowFailureError):
        tally(begin_night())
    assert script.finished == {"a": ""}


@pytest.mark.parametrize("how", ["cancel", "terminate"])
def test_a_night_that_is_called_off_leaves_no_run_open(temporal, script, relay, begin_night, gate, how):
    held = set()

    def before(request):
        if (type(request), space_of(request)) in ((pb.StartRunRequest, "starting"), (pb.RunStepRequest, "working")):
            held.add(space_of(request))
            gate.wait()

    def was_cancelled(space):
        history = on_server_loop(temporal.client.get_workflow_handle(f"{night.id}-space-{space}").fetch_history())
        return "CANCEL_REQUESTED" in history.to_json()

    script.due, script.before = ["starting", "working", "waiting"], before
    night = begin_night(parallel_spaces=2)
    eventually(lambda: len(held) == 2)
    on_server_loop(getattr(night, how)())
    eventually(lambda: was_cancelled("starting") and was_cancelled("working"))
    gate.set()

    with pytest.raises(WorkflowFailureError) as ended:
        tally(night)
    eventually(lambda: len(script.finished) == 2)
    assert script.finished == {"starting": "CANCELLED", "working": "CANCELLED"}
    assert "waiting" not in map(space_of, relay.requests)
    if how == "cancel":
        assert isinstance(ended.value.cause, CancelledError)
        histories = temporal.histories(night.id, night.first_execution_run_id)
        for history in histories:
            assert history.events[-1].HasField("workflow_execution_canceled_event_attributes")
        save("night_cancelled", histories[0])
        save("space_cancelled", next(history for history in histories if history.workflow_id.endswith("working")))


def test_sigterm_hands_a_call_on_to_the_next_worker(temporal, queue, script, relay, start_worker, gate):
    script.due = ["a"]
    script.before = lambda request: isinstance(request, pb.RunStepRequest) and gate.wait()
    worker = start_worker(process=True, consolidation_address=relay.address)
    night = temporal.trigger(queue)
    eventually(lambda: relay.seen(pb.RunStepRequest))
    worker.process.terminate()
    assert worker.process.wait() == 0
    assert "Traceback" not in worker.log()

    gate.set()
    start_worker(consolidation_address=relay.address)
    assert tally(night) == Tally(succeeded=1, changes=5)
