"""Linux: looks one socket up by its addresses, in microseconds and with no privilege. See sock_diag(7)."""

import errno
import os
import socket
import struct
import sys
from functools import cache

from everwhen_client.ownership.holders import Holder, Place

_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY = 4, 20
_REQUEST, _DUMP = 0x1, 0x300
_DONE = 3
_LISTEN = 10
_LOOPBACK_INTERFACE = 1
_NO_COOKIE = b"\xff" * 8

_HEADER = struct.Struct("=IHHII")  # nlmsghdr
_STATUS = struct.Struct("=i")
_QUERY = struct.Struct("=BBxxI4s16s16sI8s")  # inet_diag_req_v2
_FOUND = struct.Struct("=xB42x8s12xII")  # Of inet_diag_msg: the state, the cookie, the uid and the inode.


def _ask(flags: int, query: bytes) -> tuple[int, bytes]:
    """The type and the body of the kernel's first answer."""
    if sys.platform != "linux":
        raise OSError(errno.EAFNOSUPPORT, "only Linux has sock_diag")
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        kernel.connect((0, 0))
        kernel.send(_HEADER.pack(_HEADER.size + len(query), _SOCK_DIAG_BY_FAMILY, flags, 0, 0) + query)
        answer = kernel.recv(8192)
    return _HEADER.unpack_from(answer)[1], answer[_HEADER.size :]


@cache
def is_supported() -> bool:
    """Some sandboxes and small kernels lack it. This lists the sockets that are in no state, which are none."""
    try:
        kind, body = _ask(_REQUEST | _DUMP, _QUERY.pack(socket.AF_INET, socket.IPPROTO_TCP, 0, b"", b"", b"", 0, b""))
    except OSError:
        return False
    return kind == _DONE and _STATUS.unpack_from(body) == (0,)


def holder(local: Place, remote: Place | None) -> Holder | None:
    """Of the socket at `local` that is connected to `remote`, or with None of the one that listens there."""
    other = remote or Place(local.ip, 0)
    family = socket.AF_INET if local.ip.version == 4 else socket.AF_INET6
    ends = struct.pack("!HH", local.port, other.port), local.ip.packed, other.ip.packed
    kind, body = _ask(_REQUEST, _QUERY.pack(family, socket.IPPROTO_TCP, 0, *ends, _LOOPBACK_INTERFACE, _NO_COOKIE))
    if kind != _SOCK_DIAG_BY_FAMILY:
        if (code := -_STATUS.unpack_from(body)[0]) != errno.ENOENT:
            raise OSError(code, os.strerror(code))
        return None
    state, cookie, uid, inode = _FOUND.unpack_from(body)
    # A closed socket lingers with no inode, and may show root's uid. For a connection that is gone, the kernel
    # gives the socket that listens on its port.
    if not inode or (state == _LISTEN) != (remote is None):
        return None
    return Holder(uid == os.geteuid(), cookie)
