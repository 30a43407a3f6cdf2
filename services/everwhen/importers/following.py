"""Keeps up with the growing logs of Claude Code, Codex and Cursor."""

import copy
import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import IO, Any, TypeAlias

from everwhen.importers import decoding, detection, json_stream
from everwhen.importers.failures import FILE_FAILURES, BadInputError, explain
from everwhen.importers.format import HEADERS, Format, Run
from everwhen.importers.formats import FORMATS
from everwhen.importers.options import Options
from everwhen.importers.reading import fitted
from everwhen.importers.records import Position, Record, Skipped, Unreadable, Warned
from everwhen.importers.sources import Source, printable

Bookmark: TypeAlias = Mapping[str, Any]
"""How far a log was read. It is plain JSON, holds no text of the log, and is only to be stored and handed back."""

BOOKMARK_VERSION = 2
_FINGERPRINT_BYTES = 1024
_LOGS = {each.name: each for each in FORMATS if each.read_log}


@dataclass(frozen=True)
class Appended:
    """Save `bookmark` once `records` are stored. After a crash between the two they come again, with the same ids."""

    records: tuple[Record, ...]
    bookmark: Bookmark | None


def log_folders(home: Path | None = None, environment: Mapping[str, str] = os.environ) -> dict[str, tuple[Path, ...]]:
    """Where each tool keeps its logs, by format. It is the same on Linux and macOS. The folders need not exist."""
    home = home or Path.home()
    claude = Path(environment.get("CLAUDE_CONFIG_DIR") or home / ".claude")
    codex = Path(environment.get("CODEX_HOME") or home / ".codex")
    return {
        "claude-code": (claude / "projects",),
        "codex": (codex / "sessions", codex / "archived_sessions"),
        "cursor-transcript": (home / ".cursor" / "projects",),
    }


def find_logs(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """The given files, and the `.jsonl` files in the given folders. A path that does not exist yet gives none."""
    found = (each for path in map(Path, paths) for each in (path.rglob("*.jsonl") if path.is_dir() else [path]))
    return sorted({path for path in found if path.is_file()})


def read_appended(
    path: str | os.PathLike[str], bookmark: Bookmark | None = None, options: Options | None = None
) -> Appended:
    """The records of the lines that a log has gained, with the ids that `read` gives them.

    A half-written last line is left for the next call. A file that was truncated or replaced is read anew.
    """
    path, options = Path(path), options or Options()
    try:
        if path.exists() and not path.is_file():
            raise BadInputError("is not a file")
        source = Source.on_disk(path, PurePosixPath(*path.parts[-3:]), options.archives, named=False)
        with path.open("rb") as stream:
            if bookmark is None:
                return _read_on(source, stream, None, options)
            is_current = bookmark.get("version") == BOOKMARK_VERSION
            if is_current and bookmark["print"] == _fingerprint(stream, bookmark["offset"]):
                return _read_on(source, stream, bookmark, options)
            anew = _read_on(source, stream, None, options)
            warning = Warned("was truncated or replaced, and is read anew", source.position)
            return Appended((warning, *anew.records), anew.bookmark)
    except FILE_FAILURES as error:
        return Appended((Unreadable(explain(error), Position(printable(path))),), bookmark)


def _fingerprint(stream: IO[bytes], offset: int) -> str:
    """Of both ends of what was read. Unlike an inode, it survives a copy and notices a rewrite in place."""
    size = min(offset, _FINGERPRINT_BYTES)
    stream.seek(0)
    first = stream.read(size)
    stream.seek(offset - size)
    return hashlib.sha256(first + stream.read(size)).hexdigest()[:16]


def _bookmark(stream: IO[bytes], offset: int, **more: object) -> Bookmark:
    return {"version": BOOKMARK_VERSION, "offset": offset, "print": _fingerprint(stream, offset), **more}


def _read_on(source: Source, stream: IO[bytes], bookmark: Bookmark | None, options: Options) -> Appended:
    if not source.size or (bookmark and bookmark["offset"] == source.size):
        return Appended((), bookmark)
    if not (bookmark and bookmark["format"]):
        # A young log may hold only bookkeeping so far, so it is looked at again when it has grown.
        if not (found := _log_format(source, stream)):
            skipped = Skipped("is no log of Claude Code, Codex or Cursor, or has no message yet", source.position)
            return Appended(() if bookmark else (skipped,), _bookmark(stream, source.size, format=None))
        bookmark = _bookmark(stream, 0, format=found.name, lines=0, state={}, places={})
    log = _LOGS[bookmark["format"]]
    assert log.read_log
    lines, state = _Lines(stream, bookmark["offset"], bookmark["lines"]), copy.deepcopy(bookmark["state"])
    earlier = list(_headers(stream, bookmark["places"], source.position))
    items = chain(earlier, json_stream.line_items(lines, source.position, bookmark["lines"] + 1))
    # A failure of the file is raised here, before the bookmark moves.
    given = list(log.read_log(source, Run(replace(options, utc=log.utc), following=True), items, state))
    if state.get("undecided"):
        return Appended((), bookmark)
    records = tuple(fitted(given, source, options))
    starts = {int(line): offset for line, offset in bookmark["places"].items()} | lines.starts
    places = {str(line): starts[line] for line in sorted(state.get(HEADERS, {}).values())}
    reached = _bookmark(stream, lines.offset, format=log.name, lines=lines.count, state=state, places=places)
    return Appended(records, reached)


def _headers(stream: IO[bytes], places: Mapping[str, int], position: Position) -> Iterator[json_stream.Item]:
    """The earlier lines that say what all later ones share, such as a title. `places` has their offsets, by line."""
    for line, offset in places.items():
        items = json_stream.line_items(islice(_Lines(stream, offset, 0), 1), position, int(line))
        yield from (item for item in items if isinstance(item, json_stream.Item))


def _log_format(source: Source, stream: IO[bytes]) -> Format | None:
    """Offsets count bytes on disk, so the log must be as the tools write it: UTF-8, and not compressed."""
    stream.seek(0)
    if not stream.read(64).removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b'{"'):
        return None
    found = detection.detect(source)
    return found if isinstance(found, Format) and found.read_log else None


class _Lines:
    """The complete lines from `offset` on. `offset` and `count`, of line ends, follow what has been taken."""

    def __init__(self, stream: IO[bytes], offset: int, count: int) -> None:
        self._stream, self.offset, self.count = stream, offset, count
        self.starts: dict[int, int] = {}
        """The offset of each line that has been taken, by its number."""

    def __iter__(self) -> Iterator[str | None]:
        self._stream.seek(self.offset)
        while data := self._stream.readline(json_stream.RECORD_CHARACTERS):
            too_long = len(data) == json_stream.RECORD_CHARACTERS
            while too_long and data and not data.endswith(b"\n"):
                data = self._stream.readline(decoding.HEAD_BYTES)
            line, ended = data.decode("utf-8", decoding.MARK_ERRORS), data.endswith(b"\n")
            if not ended and (too_long or not _is_whole(line)):
                return
            self.starts[self.count + 1] = self.offset
            self.offset, self.count = self._stream.tell(), self.count + ended
            yield None if too_long else line
            if not ended:
                return


def _is_whole(line: str) -> bool:
    """A last line that lacks only its line end need not wait for it."""
    items = json_stream.line_items([line], Position(""))
    return not any(isinstance(item, Unreadable) for item in items) and line.rstrip().endswith("}")
