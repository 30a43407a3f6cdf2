"""Temporal's development server, from the machine or from conda-forge, and workers for it."""

import asyncio
import subprocess
from pathlib import Path

from temporalio.api.enums.v1 import EventType
from temporalio.client import Client
from temporalio.service import RPCError, RPCStatusCode
from tests.support.forking import Forked
from tests.support.postgres import NotInstalled
from tests.support.servers import environment, eventually, free_port, is_serving, on_server_loop

from everwhen.hosting.settings import Settings
from everwhen.workflows.schedule import schedule_id
from everwhen.workflows.worker import work

ROOT = Path(__file__).parents[2]

# Low, so that ordinary tests go through continue-as-new.
LONG_HISTORY = 40


class Temporal:
    """Its state is in a file, so it can be killed and started again."""

    def __init__(self, folder):
        command = [ROOT / "scripts/find_tool.sh", "temporal", "temporalio-cli"]
        found = subprocess.run(command, capture_output=True, text=True)
        if found.returncode:
            raise NotInstalled(found.stderr.strip())
        port = free_port()
        self.address = f"127.0.0.1:{port}"
        self._command = [
            *(found.stdout.strip(), "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", str(port)),
            *("--db-filename", folder / "temporal.db", "--log-level", "never"),
            *("--sqlite-pragma", "journal_mode=WAL", "--sqlite-pragma", "synchronous=OFF"),
            *("--dynamic-config-value", f"limit.historyCount.suggestContinueAsNew={LONG_HISTORY}"),
            # Otherwise each continue-as-new waits until its workflow is a second old.
            *("--dynamic-config-value", 'history.workflowIdReuseMinimalInterval="0s"'),
        ]
        self.start()
        self.client = on_server_loop(Client.connect(self.address))

    def start(self):
        self.process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        service = "temporal.api.workflowservice.v1.WorkflowService"
        eventually(lambda: self.process.poll() is not None or is_serving(self.address, service))
        assert self.process.poll() is None

    def stop(self):
        self.process.kill()
        self.process.wait()

    def schedule(self, task_queue):
        return self.client.get_schedule_handle(schedule_id(task_queue))

    def describe_schedule(self, task_queue):
        try:
            return on_server_loop(self.schedule(task_queue).describe())
        except RPCError as error:
            if error.status != RPCStatusCode.NOT_FOUND:
                raise
            return None

    def trigger(self, task_queue):
        """Has the schedule begin a night, and returns that workflow's handle."""
        before = eventually(lambda: self.describe_schedule(task_queue)).info.num_actions
        on_server_loop(self.schedule(task_queue).trigger())
        eventually(lambda: self.describe_schedule(task_queue).info.num_actions > before)
        action = self.describe_schedule(task_queue).info.recent_actions[-1].action
        return self.client.get_workflow_handle(action.workflow_id, first_execution_run_id=action.first_execution_run_id)

    def histories(self, workflow_id, run_id):
        """Of an execution, of those that it continued as, and of all their children."""
        history = on_server_loop(self.client.get_workflow_handle(workflow_id, run_id=run_id).fetch_history())
        found = [history]
        for event in history.events:
            if event.event_type == EventType.EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_STARTED:
                child = event.child_workflow_execution_started_event_attributes.workflow_execution
                found += self.histories(child.workflow_id, child.run_id)
            elif event.event_type == EventType.EVENT_TYPE_WORKFLOW_EXECUTION_CONTINUED_AS_NEW:
                next_run = event.workflow_execution_continued_as_new_event_attributes.new_execution_run_id
                found += self.histories(workflow_id, next_run)
        return found


class ThreadWorker:
    def __init__(self, **settings):
        async def begin():
            self._stop = asyncio.Event()
            self._task = asyncio.create_task(work(Settings(**settings), self._stop))

        on_server_loop(begin())

    def stop(self):
        async def end():
            self._stop.set()
            await self._task

        on_server_loop(end())


class ProcessWorker:
    """`everwhen worker`, with its log in a file."""

    def __init__(self, log, **settings):
        self._log = log
        self._environment = environment(**settings)
        self.start()

    def start(self):
        self._log.write_text("")
        self.process = Forked(["worker"], env=self._environment, stderr=self._log)

    def log(self):
        return self._log.read_text()

    def wait_for_log(self, text):
        eventually(lambda: text in self.log() or self.process.poll() is not None)
        assert text in self.log()

    def stop(self):
        self.process.kill()
        self.process.wait()
