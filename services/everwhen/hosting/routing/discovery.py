"""From an address setting to the replicas that it stands for at present."""

import asyncio
import logging
import re
import socket
from typing import NamedTuple

from everwhen_client.errors import SetupError

log = logging.getLogger(__name__)

_PLACE = re.compile(r"(?P<host>[\w.-]+|\[[0-9a-fA-F:.]+\])(:(?P<port>[0-9]{1,5}))?")
# The two loopback addresses of localhost are one server.
_FIXED = re.compile(r"unix:.+|(localhost|[0-9.]+|\[.*\])(:[0-9]+)?")
_GRPC_DEFAULT_PORT = 443


class Endpoint(NamedTuple):
    """`target` is dialled. `name` is the entry of the setting, which a certificate must match."""

    target: str
    name: str


async def look_up(host: str) -> set[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    # A machine with an address of each family must not count twice.
    family = socket.AF_INET if any(each[0] == socket.AF_INET for each in found) else socket.AF_INET6
    return {str(each[4][0]) for each in found if each[0] == family}


class Discovery:
    def __init__(self, setting: str) -> None:
        entries = [entry.strip() for entry in setting.split(",")]
        for entry in entries:
            place = _PLACE.fullmatch(entry)
            if not (entry.startswith("unix:") or (place and int(place["port"] or 0) < 65536)):
                raise SetupError(f"{setting!r} must be HOST:PORT, or several with commas between")
        self._names = [entry for entry in entries if not _FIXED.fullmatch(entry)]
        self._found = {entry: [] if entry in self._names else [Endpoint(entry, entry)] for entry in entries}
        self._failing: set[str] = set()

    @property
    def has_names(self) -> bool:
        return bool(self._names)

    @property
    def endpoints(self) -> list[Endpoint]:
        return list({each.target: each for found in self._found.values() for each in found}.values())

    async def refresh(self) -> None:
        """A name that cannot be resolved keeps its last addresses, since DNS may be all that is down."""
        await asyncio.gather(*map(self._resolve, self._names))

    async def _resolve(self, name: str) -> None:
        host, _, port = name.partition(":")
        try:
            ips = await look_up(host)
        except (OSError, UnicodeError) as error:
            if name not in self._failing:
                log.warning("cannot resolve %s, and keeping its %d addresses: %s", host, len(self._found[name]), error)
            self._failing.add(name)
            return
        self._failing.discard(name)
        hosts = (f"[{ip}]" if ":" in ip else ip for ip in sorted(ips))
        self._found[name] = [Endpoint(f"{each}:{port or _GRPC_DEFAULT_PORT}", name) for each in hosts]
