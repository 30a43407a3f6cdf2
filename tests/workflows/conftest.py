import os
from datetime import UTC, datetime, timedelta

import pytest
from tests.conftest import lacking
from tests.support.postgres import NotInstalled
from tests.support.relay import Relay
from tests.support.servers import free_port
from tests.support.temporal import ProcessWorker, Temporal, ThreadWorker
from tests.workflows.scripted import Scripted


@pytest.fixture(scope="module")
def temporal(tmp_path_factory):
    try:
        instance = Temporal(tmp_path_factory.mktemp("temporal"))
    except NotInstalled as error:
        lacking("Temporal", error)
    yield instance
    instance.stop()


@pytest.fixture
def queue():
    """A task queue of the test's own, and with it a schedule of its own."""
    return f"test-{os.urandom(4).hex()}"


@pytest.fixture
def start_relay():
    started = []

    def start_relay(target, credentials=None):
        started.append(Relay(target, credentials))
        return started[-1]

    yield start_relay
    for relay in started:
        relay.stop()


@pytest.fixture
def start_worker(temporal, queue, tmp_path, start, start_relay):
    """Starts workers, and stops them after the test, before the servers and relays that they call."""
    started = []

    def start_worker(process=False, **settings):
        defaults = {
            "temporal_address": temporal.address,
            "temporal_task_queue": queue,
            # Never the default, which may be the developer's own server.
            "consolidation_address": f"127.0.0.1:{free_port()}",
            # Half a day away, so that no night begins by itself.
            "schedule": f"{datetime.now(UTC) + timedelta(hours=12):%H:%M}",
            "schedule_zone": "UTC",
        }
        settings = defaults | settings
        log = tmp_path / f"worker-{len(started)}.log"
        started.append(ProcessWorker(log, **settings) if process else ThreadWorker(**settings))
        return started[-1]

    yield start_worker
    for worker in started:
        worker.stop()


@pytest.fixture
def script():
    return Scripted()


@pytest.fixture
def relay(start_relay, script):
    """The scripted service."""
    relay = start_relay(None)
    relay.intercept = script
    return relay
