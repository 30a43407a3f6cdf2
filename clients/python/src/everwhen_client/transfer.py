"""Exporting a space, and restoring it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from everwhen_client import plans, wire
from everwhen_client.errors import UnavailableError, invalid
from everwhen_client.plans import Plan, Subscription, call
from everwhen_client.v1 import transfer_pb2 as pb

_CHUNK_BYTES = 1 << 20


@dataclass
class _Export:
    request: pb.ExportSpaceRequest
    begun: bool = False

    def read(self, response: pb.ExportSpaceResponse) -> Iterator[bytes]:
        if self.begun and response.first_line == 1:
            raise UnavailableError("the export was interrupted, and must be begun again")
        self.begun = True
        return iter(response.lines.splitlines(keepends=True))


class Restored(int):
    """A restored space's revision. `losses` says what was wrong with a damaged export, and is empty for a sound one."""

    losses: tuple[str, ...] = ()


def export(space: str) -> Subscription[bytes]:
    """The whole space as JSON Lines, for `file.writelines`."""
    return _Export(wire.build(pb.ExportSpaceRequest, space=space))


def restore(space: str, lines: Iterable[bytes], *, unverified: bool = False) -> Plan[Restored]:
    """Fill this space, which must be new, from an export such as a file opened with "rb". Returns its revision.

    All of it is restored or nothing. `unverified` rescues what a damaged export holds, and lists the `losses`.
    """
    request = wire.build(pb.RestoreSpaceRequest, space=space, first_line=1, unverified=unverified)
    chunk, size, losses = list[bytes](), 0, list[str]()

    def send() -> Plan[pb.RestoreSpaceResponse]:
        request.lines, request.request_id = b"".join(chunk), plans.request_id(None)
        return call(request, pb.RestoreSpaceResponse)

    for line in lines:
        if not isinstance(line, bytes):
            raise invalid("lines", 'must be lines of bytes, as from a file opened with "rb"')
        if size > _CHUNK_BYTES and line.strip():
            losses += (yield from send()).losses
            request.first_line += len(chunk)
            chunk, size = [], 0
        chunk.append(line if line.endswith(b"\n") else line + b"\n")
        size += len(line)
    request.last = True
    last = yield from send()
    restored = Restored(last.revision)
    restored.losses = (*losses, *last.losses)
    return restored
