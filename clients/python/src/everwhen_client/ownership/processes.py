"""macOS, and Linux without sock_diag: looks for a socket among the open files of this account's processes."""

import os
import socket
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import psutil

from everwhen_client import ownership
from everwhen_client.ownership.holders import Holder, Place

_CONNECT_SECONDS = 1.0

# Those that held the last sockets are looked at first, so that only a program's first call pays for the whole search.
_recent: deque[int] = deque(maxlen=16)


def holder(local: Place, remote: Place | None) -> Holder | None:
    """Of the socket at `local` that is connected to `remote`, or with None of the one that listens there."""
    for pid in _candidates():
        for each in _own_sockets(pid):
            if _matches(each, local, remote):
                if pid not in _recent:
                    _recent.appendleft(pid)
                return Holder(True, (pid, each.fd))
    return Holder(False, None) if remote is None and _accepts(local) else None


def _candidates() -> Iterator[int]:
    yield from tuple(_recent)
    yield from reversed(psutil.pids())


def _own_sockets(pid: int) -> list[Any]:
    # A process that has ended, or that we may not look into, vouches for no socket.
    with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
        process = psutil.Process(pid)
        if (uids := process.uids()).real == uids.effective == os.geteuid():
            return process.net_connections("tcp")
    return []


def _matches(found: Any, local: Place, remote: Place | None) -> bool:
    if not found.laddr or found.laddr.port != local.port:
        return False
    at = ownership.place(*found.laddr)
    if remote is None:
        takes_all = at.ip.is_unspecified and at.ip.version >= local.ip.version
        return found.status == psutil.CONN_LISTEN and (at == local or takes_all)
    return at == local and bool(found.raddr) and ownership.place(*found.raddr) == remote


def _accepts(at: Place) -> bool:
    """Another account's sockets are hidden, so its listener shows only by taking a connection."""
    try:
        socket.create_connection((str(at.ip), at.port), _CONNECT_SECONDS).close()
    except OSError:
        return False
    return True
