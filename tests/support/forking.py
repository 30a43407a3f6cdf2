"""Runs `everwhen` in a process that is forked from one with its imports done, which cost more than most commands.

It has its own id, environment and signals, as any other. A test of what happens while Python starts, or of what is
imported, uses `subprocess`.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["tests.support.preloaded"])


def _main(arguments, environment, files):
    import_module("tests.support.preloaded")  # Had it failed in the parent, that would not have said so.
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    for descriptor, path in enumerate(files):
        if path:
            os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND if descriptor else os.O_RDONLY), descriptor)
    sys.stdin, sys.argv = os.fdopen(0), ["everwhen", *arguments]
    from everwhen.cli import main

    main()


class Forked:
    """As much of `subprocess.Popen` as the tests use. The three streams are paths of files that exist."""

    def __init__(self, arguments, *, env, stdin=None, stdout=None, stderr=None):
        given = list(map(str, arguments)), dict(env), (stdin, stdout, stderr)
        self._process = _context.Process(target=_main, args=given, daemon=True)
        self._process.start()
        self.pid = self._process.pid
        self.kill, self.terminate = self._process.kill, self._process.terminate

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def send_signal(self, number):
        os.kill(self.pid, number)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired("everwhen", timeout)
        return self.returncode


def run(arguments, *, env, stdin="", timeout=240):
    """As `subprocess.run`, with the output captured as text."""
    with tempfile.TemporaryDirectory() as folder:
        files = {name: Path(folder, name) for name in ("stdin", "stdout", "stderr")}
        for name, path in files.items():
            path.write_text(stdin if name == "stdin" else "")
        process = Forked(arguments, env=env, **files)
        try:
            status = process.wait(timeout)
        finally:
            process.kill()
        return subprocess.CompletedProcess(arguments, status, files["stdout"].read_text(), files["stderr"].read_text())
