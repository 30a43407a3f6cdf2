"""What both ways of looking up a socket take and give."""

from collections.abc import Hashable
from ipaddress import IPv4Address, IPv6Address
from typing import NamedTuple


class Place(NamedTuple):
    ip: IPv4Address | IPv6Address
    port: int

    def __str__(self) -> str:
        return f"[{self.ip}]:{self.port}" if self.ip.version == 6 else f"{self.ip}:{self.port}"


class Holder(NamedTuple):
    is_own: bool
    """Whether it is the account that this process runs as. Root is an account like any other."""
    socket_id: Hashable
    """Tells the socket from a later one at the same place."""
