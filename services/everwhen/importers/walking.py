"""Finds the files in folders and zip archives. No name in an archive is ever used as a path on disk."""

import os
import shutil
import stat
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from everwhen.importers import decoding
from everwhen.importers.failures import BadInputError, explain
from everwhen.importers.options import ArchiveLimits
from everwhen.importers.records import Position, Skipped, Unreadable
from everwhen.importers.sources import Source, printable

_TOOL_FOLDERS = frozenset({".git", ".obsidian", ".trash", ".Trash", ".venv", "node_modules", "__pycache__"})
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
# What zipfile raises, besides BadZipFile, for damaged headers.
_BAD_HEADERS = (NotImplementedError, ValueError, OverflowError)


def files(path: Path, limits: ArchiveLimits) -> Iterator[Source | Skipped | Unreadable]:
    """The file itself, or those in the folder, in the order of their names."""
    waiting = [path]
    while waiting:
        current = waiting.pop()
        position, named = Position(printable(current)), current is path
        try:
            mode = current.stat().st_mode
            if stat.S_ISREG(mode):
                name = current.name if named else current.relative_to(path).as_posix()
                yield Source.on_disk(current, PurePosixPath(name), limits, named=named)
            elif not stat.S_ISDIR(mode):
                yield (Unreadable if named else Skipped)("is a pipe, a socket or a device, not a file", position)
            elif not named and current.is_symlink():
                yield Skipped("a link to a folder is not followed", position)
            elif not named and current.name in _TOOL_FOLDERS:
                yield Skipped("a folder that belongs to a tool", position)
            else:
                waiting += sorted(current.iterdir(), reverse=True)
        except OSError as error:
            yield Unreadable(explain(error), position)


@contextmanager
def members(archive: Source, depth: int) -> Iterator[list[Source] | None]:
    """The files of a zip, which lies inside `depth` others. None if it is an office document.

    The limits are checked against the sizes in its directory, before anything is unpacked. zipfile holds each entry
    to its stated size.
    """
    limits = archive.allowance.limits
    if depth >= limits.depth:
        raise BadInputError(f"refused: archives are nested more than {limits.depth} deep")
    with ExitStack() as stack:
        try:
            opened = stack.enter_context(zipfile.ZipFile(stack.enter_context(_seekable(archive))))
        except _BAD_HEADERS as error:
            raise zipfile.BadZipFile(error) from error
        entries = [entry for entry in opened.infolist() if not entry.filename.endswith("/")]
        archive.allowance.take(sum(entry.file_size for entry in entries), len(entries))
        for entry in entries:
            if entry.file_size > max(limits.ratio_applies_from, entry.compress_size * limits.ratio):
                raise BadInputError(f"refused: {entry.filename} unpacks to more than {limits.ratio} times its size")
        if any(entry.filename in ("[Content_Types].xml", "mimetype") for entry in entries):
            yield None
        else:
            entries.sort(key=lambda entry: entry.filename)
            named = zip(entries, _names(entries), strict=True)
            yield [_member(archive, opened, entry, name) for entry, name in named]


def _names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """As their author saw them, since a note's name is stored. zipfile reads what is not flagged as code page 437."""
    raw = {
        entry.filename: entry.filename.encode("cp437", "replace")
        for entry in entries
        if not (entry.flag_bits & _UTF8_NAME or entry.filename.isascii())
    }
    codec = decoding.encoding_of_names(b"\n".join(raw.values()))
    return [raw[each.filename].decode(codec, "ignore") if each.filename in raw else each.filename for each in entries]


@contextmanager
def _seekable(archive: Source) -> Iterator[IO[bytes]]:
    with archive.stored() as stream:
        if archive.path and stream.read(2) == b"PK":
            yield stream
            return
    with archive.open() as content, tempfile.TemporaryFile(prefix="everwhen-") as copy:
        shutil.copyfileobj(content, copy)
        yield copy


def _member(archive: Source, opened: zipfile.ZipFile, entry: zipfile.ZipInfo, given_name: str) -> Source:
    outer = archive.position
    position = Position(outer.file, f"{outer.member}!{entry.filename}" if outer.member else entry.filename)
    name = PurePosixPath(given_name.replace("\\", "/"))
    return Source(position, name, entry.file_size, partial(_open, opened, entry), archive.allowance, archive.modified)


def _open(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise BadInputError("is encrypted: unpack the archive, and import the folder")
    # zipfile unpacks bzip2 and LZMA with no bound on memory.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadInputError("is not compressed with Deflate: unpack the archive, and import the folder")
    try:
        return archive.open(entry)
    except _BAD_HEADERS as error:
        raise zipfile.BadZipFile(error) from error


def absolute(source: Source) -> PurePosixPath:
    """Names a file whatever the working directory is, with archives as folders."""
    path = os.path.realpath(source.path or source.position.file)
    return PurePosixPath(f"{path}/{(source.position.member or '').replace('!', '/')}")
