"""What `doctor` sees of Temporal, and the traces that a worker begins."""

from types import SimpleNamespace

from temporalio.testing import ActivityEnvironment
from tests.support.servers import eventually, on_server_loop

from everwhen.cli.doctor.temporal import check
from everwhen.hosting.settings import Settings
from everwhen.hosting.telemetry import traces
from everwhen.workflows.activities import Activities
from everwhen.workflows.messages import DueQuery
from everwhen_client import tracing


def test_doctor_finds_the_schedule_and_the_worker(temporal, queue, start_worker):
    def verdicts(**settings):
        settings = Settings(temporal_address=temporal.address, temporal_task_queue=queue, **settings)
        return {found.check: found.status for found in on_server_loop(check(settings))}

    assert verdicts(temporal_namespace="absent") == {"Temporal": "fail"}
    assert verdicts() == {"Temporal": "ok", "schedule": "fail", "worker": "fail"}
    start_worker()
    eventually(lambda: verdicts() == {"Temporal": "ok", "schedule": "ok", "worker": "ok"})
    assert verdicts(schedule="off")["schedule"] == "warn"


def test_a_workers_call_continues_the_trace_of_its_activity(start, monkeypatch):
    begun = []

    def begin(name, parent, is_server):
        begun.append((name, parent))
        return tracing.Place("1" * 32, f"{len(begun):016x}", "01"), lambda outcome: None

    server = start(None)
    monkeypatch.setattr(traces, "_exporter", SimpleNamespace(begin=begin))
    activities = Activities(Settings(consolidation_address=server.address, data=server.data))

    async def call():
        await ActivityEnvironment().run(activities.list_due_spaces, DueQuery(""))
        await activities.close()

    on_server_loop(call())
    assert begun[0][0].startswith("activity ")
    assert begun[1] == ("everwhen.v1.ConsolidationService/ListDueSpaces", ("1" * 32, f"{1:016x}", "01"))
