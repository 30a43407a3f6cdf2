"""A throw-away PostgreSQL, from the machine or from conda-forge."""

import asyncio
import os
import pwd
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import asyncpg
from tests.support.servers import free_port

ROOT = Path(__file__).parents[2]


class NotInstalled(Exception):
    pass


def _binaries(scratch):
    if debian := sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")):
        return debian[-1].parent
    # Root hands the server to another user, who may not be able to reach the checkout.
    environment = os.environ | ({"TOOLS": str(scratch)} if os.geteuid() == 0 else {})
    command = [ROOT / "scripts/find_tool.sh", "initdb", "postgresql"]
    found = subprocess.run(command, capture_output=True, text=True, env=environment)
    if found.returncode:
        raise NotInstalled(found.stderr.strip())
    return Path(found.stdout.strip()).resolve().parent


class Postgres:
    def __init__(self, *settings, durable=False):
        """Unless `durable`, it survives its own crash and not the machine's, which spares the disk minutes."""
        self._settings = " ".join(f"-c {each}" for each in (f"fsync={'on' if durable else 'off'}", *settings))
        self._scratch = Path(tempfile.mkdtemp(prefix="everwhen-pg-"))
        self._user = "nobody" if os.geteuid() == 0 else None
        self._port = free_port()
        try:
            self._binaries = _binaries(self._scratch)
        except NotInstalled:
            shutil.rmtree(self._scratch)
            raise
        if self._user:
            os.chown(self._scratch, pwd.getpwnam(self._user).pw_uid, -1)
        self._run("initdb", "-D", "data", "-U", "everwhen", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()

    def _run(self, program, *arguments):
        # With its `user`, subprocess would fork, and gRPC's fork handlers can abort the child.
        as_user = ["setpriv", f"--reuid={self._user}"] if self._user else []
        command = [*as_user, self._binaries / program, *arguments]
        done = subprocess.run(command, cwd=self._scratch, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def start(self):
        options = f"-p {self._port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' {self._settings}"
        self._run("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "-w", "-D", "data", "-m", "immediate")

    def remove(self):
        self.stop()
        shutil.rmtree(self._scratch)

    def new_database(self, like=None):
        """The URL of an empty database, or of a copy of the one at the URL `like`."""
        template = like.rpartition("/")[2] if like else "template1"
        name = f"test_{uuid.uuid4().hex}"
        base = f"postgresql://everwhen@127.0.0.1:{self._port}"

        async def create():
            connection = await asyncpg.connect(f"{base}/postgres")
            await connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
            await connection.close()

        with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
            runner.run(create())
        return f"{base}/{name}"
