"""Before each call to this machine: whether the program that listens is one that the call may go to.

Any account can take a free port, and a server's port is free as soon as it ends. TLS needs none of this.
"""

import os
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import NamedTuple

import grpc
from typing_extensions import Self

from everwhen_client import ownership
from everwhen_client.errors import Reason, UnauthenticatedError
from everwhen_client.ownership.holders import Holder, Place


class BoundKey(str):
    """A key for a server of this account. `is_at` says whether that server is the one at an address."""

    is_at: Callable[[str], bool]

    def __new__(cls, key: str, is_at: Callable[[str], bool]) -> Self:
        bound = super().__new__(cls, key)
        bound.is_at = is_at
        return bound


class Listener(NamedTuple):
    """A channel serves one listener, so that it never keeps a connection that it made to an earlier one."""

    target: str
    socket_id: Hashable = None


def _places(address: str) -> list[Place]:
    """Empty unless the address is an IP address or localhost, with a port."""
    host, _, port = address.rpartition(":")
    hosts = ("127.0.0.1", "::1") if host.lower() == "localhost" else (host.strip("[]"),)
    try:
        return [ownership.place(each, int(port)) for each in hosts] if 0 < int(port) < 65536 else []
    except ValueError:
        return []


def _find(address: str, places: list[Place]) -> tuple[str, Holder] | None:
    """The target to dial, and who holds it. Of localhost's two addresses, one that this account holds goes first."""
    if address.startswith("unix:"):
        try:
            state = Path(address.removeprefix("unix:").removeprefix("//")).stat()
        except OSError:
            return None
        return address, Holder(state.st_uid == os.geteuid(), (state.st_ino, state.st_ctime_ns))
    foreign = None
    for place in places:
        if holder := ownership.listener(place):
            if holder.is_own:
                return str(place), holder
            foreign = foreign or (str(place), holder)
    return foreign


def is_own(address: str) -> bool:
    """Whether a program of this account listens there."""
    found = _find(address, _places(address))
    return found is not None and found[1].is_own


def _unavailable(why: str) -> grpc.RpcError:
    """As gRPC's own failure to connect, so that it is retried like one."""
    return grpc.aio.AioRpcError(grpc.StatusCode.UNAVAILABLE, grpc.aio.Metadata(), grpc.aio.Metadata(), why)


class ListenerCheck:
    """A call goes to this account's listener alone, unless its caller gave a key for another account's server.

    Such a key goes to whoever holds the address at first. Once that has been this account, it goes to no other.
    """

    def __init__(self, address: str, key: str | None, *, is_secured: bool, is_service: bool = False) -> None:
        self._address = address
        self._places = _places(address)
        self._is_at = key.is_at if isinstance(key, BoundKey) else None
        is_local = address.startswith("unix:") or any(self._is_at or each.ip.is_loopback for each in self._places)
        self._applies = is_local and not is_secured and os.name == "posix"
        self._has_key = bool(key)
        self._expects_own = is_service or self._is_at is not None
        self._accepted: Listener | None = None

    def listener(self) -> Listener:
        """Raises if the call must not be sent."""
        if not self._applies:
            return Listener(self._address)
        target, holder = _find(self._address, self._places) or (self._address, None)
        if holder and holder.is_own:
            return self._accept(Listener(target, holder.socket_id))
        if self._has_key and not self._expects_own:
            # A container's published port may have no listener at all.
            self._applies = holder is None
            return Listener(self._address)
        if holder is None:
            raise _unavailable("nothing listens there")
        if self._expects_own:
            raise _unavailable("another account of this machine holds that address, so nothing was sent")
        message = (
            f"another account of this machine holds {self._address}, so nothing was sent. "
            "Pass a key of its server, or use the address that `everwhen status` shows"
        )
        raise UnauthenticatedError(message, Reason.CREDENTIAL_MISSING)

    def _accept(self, listener: Listener) -> Listener:
        if listener != self._accepted and self._is_at and not self._is_at(self._address):
            raise _unavailable("another program holds that address, so nothing was sent")
        self._accepted, self._expects_own = listener, True
        return listener
