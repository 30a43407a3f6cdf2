"""The interface of a format, and what all formats share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from typing import Any, TypeAlias

from everwhen.importers import json_stream
from everwhen.importers.failures import BadInputError
from everwhen.importers.json_stream import Accepts, Item
from everwhen.importers.json_values import Object
from everwhen.importers.options import Options
from everwhen.importers.records import Position, Record, Unreadable
from everwhen.importers.sources import Source


@dataclass
class Run:
    """One import."""

    options: Options
    following: bool = False
    peers: Sequence[Source] = ()
    """The files of the present format in the same archive, or among the given paths."""
    export_folders: set[PurePosixPath] = field(default_factory=set)
    """Where exports were found, as `walking.absolute` names it. What lies below was uploaded to a chat."""
    shared: dict[str, Any] = field(default_factory=dict)
    """What a format remembers from one file to the next, under its name."""


HEADERS = "headers"
"""A log's state is saved where no erasure reaches, so it holds no text. Under this key it has line numbers, by any
name, and those lines are read again before the new ones."""

Items: TypeAlias = Iterable[Item | Unreadable]
LogReader: TypeAlias = Callable[[Source, Run, Items, Object], Iterator[Record]]


@dataclass(frozen=True)
class Format:
    """A format of JSON records has `accepts`, and any other has `matches`.

    `read` yields an `Unreadable` for a bad record and goes on. It raises `BadInputError` only if it cannot.
    """

    name: str
    title: str
    """As users know it."""
    read: Callable[[Source, Run], Iterator[Record]]
    accepts: Accepts | None = None
    """Whether one object shows that the file has this format."""
    matches: Callable[[Source, str], bool] | None = None
    """Whether a file that begins with this text has this format. A file that is not text gives the empty string."""
    read_log: LogReader | None = None
    """Reads further lines of a growing log, and keeps in the last argument, as JSON, what later lines need."""
    export: bool = False
    """Comes in a download that also holds the user's uploads."""
    utc: bool = False
    """Its program writes UTC, so a time that names no zone is no local one."""


def log_format(name: str, title: str, accepts: Accepts, read_log: LogReader, *, utc: bool = False) -> Format:
    def read(source: Source, run: Run) -> Iterator[Record]:
        return read_log(source, run, json_stream.items(source, accepts), {})

    return Format(name, title, read, accepts, read_log=read_log, utc=utc)


def each_record(
    accepts: Accepts, read: Callable[[Options, Object, Position], Iterable[Record]]
) -> Callable[[Source, Run], Iterator[Record]]:
    """The `read` of a format whose records need nothing of each other."""
    return lambda source, run: each_object(json_stream.items(source, accepts), partial(read, run.options))


def each_object(items: Items, read: Callable[[Object, Position], Iterable[Record]]) -> Iterator[Record]:
    """Apply `read` to each record. One that it cannot read costs only itself."""
    for item in items:
        if isinstance(item, Unreadable):
            yield item
        else:
            yield from each_of([item.value], item.position, read)


def each_of(
    values: Iterable[object], position: Position, read: Callable[[Object, Position], Iterable[Record]]
) -> Iterator[Record]:
    """As `each_object`, for the parts of one record."""
    for value in values:
        try:
            if not isinstance(value, dict):
                raise BadInputError("is not a JSON object")
            yield from read(value, position)
        except BadInputError as error:
            yield Unreadable(str(error), position)
