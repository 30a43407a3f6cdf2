"""Which account of this machine holds a TCP socket. The kernel says so, and no secret need travel.

It asks sock_diag on Linux, and psutil elsewhere. It does not work on Windows.
"""

from ipaddress import IPv6Address, ip_address

from everwhen_client.ownership import sock_diag
from everwhen_client.ownership.holders import Holder, Place


def place(host: str, port: int) -> Place:
    """A dual-stack socket shows an IPv4 address as an IPv6 one."""
    ip = ip_address(host)
    return Place((isinstance(ip, IPv6Address) and ip.ipv4_mapped) or ip, port)


def is_own_connection(caller: Place, server: Place) -> bool:
    """Whether this account holds the caller's end. It is asked for each call, since ports are reused."""
    holder = _holder(caller, server)
    return holder is not None and holder.is_own


def listener(at: Place) -> Holder | None:
    """Who would take a connection to this place."""
    return _holder(at, None)


def _holder(local: Place, remote: Place | None) -> Holder | None:
    if sock_diag.is_supported():
        return sock_diag.holder(local, remote)
    from everwhen_client.ownership import processes

    return processes.holder(local, remote)
