"""Real servers for tests: on a thread, which shares the loaded model, or as a process, which can be killed."""

import asyncio
import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import nullcontext
from unittest import mock

import grpc
import uvloop
from grpc_health.v1 import health_pb2, health_pb2_grpc
from sqlalchemy import event, text
from tests.support.forking import Forked

from everwhen.hosting.settings import Settings
from everwhen.server import process


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=60, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(pause)
    return result


def understanding_paused():
    """Meanwhile the servers of this process extract and link nothing, so a test sees its own writes alone."""
    return mock.patch("everwhen.ingest.pipeline.understanding.leased", mock.Mock(return_value=nullcontext([])))


_loop = uvloop.new_event_loop()
threading.Thread(target=_loop.run_forever, daemon=True).start()


def on_server_loop(coroutine):
    return asyncio.run_coroutine_threadsafe(coroutine, _loop).result()


class ThreadServer:
    def __init__(self, loader, services=(), **settings):
        self.loader, self.judge_loader = loader, settings.pop("judge_loader", None)
        self.settings = Settings(port=free_port(), **{"schedule": "off"} | settings)
        self.data = self.settings.data
        self._services = services
        self._done = None
        self.start()

    def start(self):
        started = Future()

        async def run():
            try:
                async with process.running(self.settings, self._services, self.loader, self.judge_loader) as running:
                    self._stop = asyncio.Event()
                    started.set_result(running)
                    await self._stop.wait()
            except Exception as error:
                if started.done():
                    raise
                started.set_exception(error)

        done = asyncio.run_coroutine_threadsafe(run(), _loop)
        running = started.result()
        self.address, self.database, self._done = running.address, running.database, done
        if self.database and self.database.dialect == "sqlite":
            # As with the tests' PostgreSQL: no test cuts the power, so none need wait for the disk.
            event.listen(self.database._engine, "checkout", lambda it, *_: it.execute("PRAGMA synchronous=OFF"))

    def stop(self):
        if done := self._done:
            self._done = None
            _loop.call_soon_threadsafe(self._stop.set)
            done.result()

    def restart(self):
        self.stop()
        self.start()

    def sql(self, statement, **values):
        """Run a statement behind the services' backs."""

        def run(connection):
            result = connection.execute(text(statement), values)
            return result.all() if result.returns_rows else None

        return on_server_loop(self.database.write(("", "test"), run))


def is_serving(address, service=""):
    with grpc.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)]) as channel:
        try:
            answer = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=service), 1)
        except grpc.RpcError:
            return False
    return answer.status == health_pb2.HealthCheckResponse.SERVING


def environment(**settings):
    return os.environ | {
        f"EVERWHEN_{name.upper()}": str(value)
        for name, value in ({"schedule": "off"} | settings).items()
        if value is not None
    }


class ProcessServer:
    """A fork starts sooner, but holds the memory of all that was loaded before it."""

    def __init__(self, *services, forked=False, **settings):
        port = free_port()
        self.address = f"127.0.0.1:{port}"
        self._arguments, self._forked = ["serve", *services, "--port", str(port)], forked
        self._environment = environment(**settings)
        self.start()

    def start(self):
        if self._forked:
            self.process = Forked(self._arguments, env=self._environment)
        else:
            self.process = subprocess.Popen([sys.executable, "-m", "everwhen", *self._arguments], env=self._environment)
        eventually(lambda: self.process.poll() is not None or is_serving(self.address))
        assert self.process.poll() is None

    def stop(self):
        self.process.kill()
        self.process.wait()
