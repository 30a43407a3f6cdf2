import json
import shlex
import subprocess
import sys
from types import SimpleNamespace

import pytest
from tests.support import forking
from tests.support.servers import environment

from everwhen import cli
from everwhen.cli import output


class Command:
    """Runs `everwhen` as a user would, with these settings in the environment. `afresh` starts a new Python for it."""

    def __init__(self, **settings):
        self.settings = settings

    def __call__(self, *arguments, status=0, stdin="", afresh=False):
        env = environment(**self.settings) | {"COLUMNS": "160"}
        if afresh:
            command = [sys.executable, "-m", "everwhen", *map(str, arguments)]
            done = subprocess.run(command, input=stdin, capture_output=True, text=True, env=env, timeout=240)
        else:
            done = forking.run(arguments, env=env, stdin=stdin)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)


@pytest.fixture
def local(tmp_path):
    """The command with a data folder of its own, and no server yet."""
    command = Command(data=tmp_path / "data", port=0, embedder="none")
    yield command
    Command(data=tmp_path / "data")("stop")


@pytest.fixture
def attached(shared_client):
    return Command(address=shared_client.address)


class InProcess:
    """Runs a command line on one space without a new process, which would cost a second."""

    def __init__(self, shared, monkeypatch, capsys):
        self._shared, self._monkeypatch, self._capsys = shared, monkeypatch, capsys

    def __call__(self, line, status=0, shared=True):
        self._monkeypatch.setattr(sys, "argv", ["everwhen", *shlex.split(line), *(self._shared if shared else ())])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        stdout, stderr = self._capsys.readouterr()
        assert (ended.value.code or 0) == status, stderr
        return SimpleNamespace(stdout=stdout, stderr=stderr)

    def json(self, line, status=0):
        return json.loads(self(f"{line} --json", status).stdout)


@pytest.fixture
def commands_on(monkeypatch, capsys):
    monkeypatch.setattr(cli.signal, "signal", lambda *_: None)
    monkeypatch.setenv("GRPC_VERBOSITY", "NONE")
    monkeypatch.setattr(output.out, "_width", 80)
    return lambda address, space: InProcess(["--address", address, "--space", space], monkeypatch, capsys)


@pytest.fixture
def run(commands_on, shared_client, space):
    return commands_on(shared_client.address, space.name)
