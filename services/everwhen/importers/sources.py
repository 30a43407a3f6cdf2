"""A file to read, on disk or in an archive."""

import gzip
import io
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import IO, Any, BinaryIO, Protocol

import zstandard

from everwhen.importers.failures import BadInputError
from everwhen.importers.options import ArchiveLimits
from everwhen.importers.records import Position

_GZIP = b"\x1f\x8b\x08"
_ZSTANDARD = b"\x28\xb5\x2f\xfd"
_BUFFER = 64 * 1024


class Allowance:
    """How much one file on disk may still unpack to, over all levels of nesting."""

    def __init__(self, size: int, limits: ArchiveLimits) -> None:
        self.limits = limits
        self._by_ratio = max(size * limits.ratio, limits.ratio_applies_from)
        self._bytes = 0
        self._entries = 0

    def take(self, size: int, entries: int = 0) -> None:
        self._bytes += size
        self._entries += entries
        if self._entries > self.limits.entries:
            raise BadInputError(f"refused: it has more than {self.limits.entries:,} entries")
        if self._bytes > self.limits.unpacked_bytes:
            raise BadInputError(f"refused: it unpacks to more than {self.limits.unpacked_bytes:,} bytes")
        if self._bytes > self._by_ratio:
            raise BadInputError(f"refused: it unpacks to more than {self.limits.ratio} times its size")


class _Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class _Counted(io.RawIOBase):
    """Tells `seen` how many bytes have been read so far."""

    def __init__(self, stream: _Readable, seen: Callable[[int], None]) -> None:
        self._stream = stream
        self._seen = seen
        self._count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._count += len(data)
        self._seen(self._count)
        return len(data)


class _Zstandard:
    """Unlike the library's own reader, this notices a file that was cut off."""

    # Four bytes can stand for a block of 128 KiB, so one step gives at most 8 MiB.
    _STEP = 256

    def __init__(self, stream: _Readable) -> None:
        self._stream = stream
        self._frame = zstandard.ZstdDecompressor().decompressobj()
        self._ready = io.BytesIO()

    def read(self, size: int, /) -> bytes:
        while not (data := self._ready.read(size)):
            packed = (self._frame.eof and self._frame.unused_data) or self._stream.read(self._STEP)
            if not packed:
                if not self._frame.eof:
                    raise EOFError
                break
            if self._frame.eof:
                self._frame = zstandard.ZstdDecompressor().decompressobj()
            self._ready = io.BytesIO(self._frame.decompress(packed))
        return data


@dataclass(eq=False)
class Source:
    position: Position
    name: PurePosixPath
    """The path within the folder or archive that it was found in."""
    size: int
    stored: Callable[[], IO[bytes]]
    """Opens the bytes as they are, at the start."""
    allowance: Allowance
    modified: datetime | None = None
    path: Path | None = None
    """Set for a file on disk."""
    named: bool = False
    """The user named this very file, and so expects it to be read."""
    encoding: str = "utf-8"
    on_read: Callable[[int], None] = lambda count: None
    _unpacked: int = 0

    @classmethod
    def on_disk(cls, path: Path, name: PurePosixPath, limits: ArchiveLimits, *, named: bool) -> "Source":
        status = path.stat()
        return cls(
            Position(printable(path)),
            name,
            status.st_size,
            lambda: path.open("rb"),
            Allowance(status.st_size, limits),
            datetime.fromtimestamp(status.st_mtime, UTC),
            path,
            named,
        )

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """The content, unpacked if it is gzip or Zstandard. It can be opened any number of times."""
        with ExitStack() as stack:
            stream = io.BufferedReader(_Counted(stack.enter_context(self.stored()), self.on_read), _BUFFER)
            magic = stream.peek(4)
            if magic.startswith(_GZIP):
                unpacked = stack.enter_context(gzip.GzipFile(fileobj=stream))
                yield io.BufferedReader(_Counted(unpacked, self._charge), _BUFFER)
            elif magic.startswith(_ZSTANDARD):
                yield io.BufferedReader(_Counted(_Zstandard(stream), self._charge), _BUFFER)
            else:
                yield stream

    def _charge(self, count: int) -> None:
        """Bytes that are read a second time cost nothing."""
        more, self._unpacked = max(count - self._unpacked, 0), max(count, self._unpacked)
        self.allowance.take(more)

    def start(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    @property
    def stem(self) -> str:
        return self._plain_name.stem

    @property
    def suffix(self) -> str:
        return self._plain_name.suffix.lower()

    @property
    def _plain_name(self) -> PurePosixPath:
        return PurePosixPath(self.name.name.removesuffix(".zst").removesuffix(".gz"))


def printable(path: Path) -> str:
    """A file's name need not be valid Unicode."""
    return os.fsencode(path).decode(errors="replace")
