"""Programs that run as a second account of the machine. Only root can start them."""

import os
import shutil
import subprocess
from functools import cache

import pytest

_LISTENER = """
import socket, sys
host, port = sys.argv[1], int(sys.argv[2])
server = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
print("listening", flush=True)
while True:
    with server.accept()[0] as connection:
        print(connection.recv(65536).hex(), end="", flush=True)
"""


@cache
def as_nobody(program):
    """The start of a command line. The program is the system's, since that account may not reach the checkout."""
    found = shutil.which(program, path="/usr/bin:/bin:/usr/local/bin")
    if os.geteuid() != 0 or not found or not shutil.which("setpriv"):
        pytest.skip(f"a second account needs root, setpriv and the system's {program}")
    return "setpriv", "--reuid=nobody", "--clear-groups", found


class Listener:
    """Holds a port, answers nothing, and keeps what it is sent."""

    def __init__(self, python, host, port):
        self._process = subprocess.Popen([*python, "-I", "-c", _LISTENER, host, str(port)], stdout=subprocess.PIPE)
        assert self._process.stdout.readline() == b"listening\n"
        self._received = None

    def stop(self):
        """What it was sent."""
        if self._received is None:
            self._process.kill()
            self._received = bytes.fromhex(self._process.communicate()[0].decode())
        return self._received
