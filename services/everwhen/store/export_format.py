"""The lines of an export. `docs/reference/export.md` describes them, and a released version is read for ever."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import JSON, BigInteger, Boolean, Column, Connection, LargeBinary, Text

from everwhen.memory import instants
from everwhen.store import transfer
from everwhen.store.spaces import Space

FORMAT = "everwhen"
VERSION = 2

_INSTANTS = {
    *("recorded_at", "recorded_from", "recorded_to", "valid_from", "valid_to"),
    *("occurred_at", "searched_at", "counted_at", "created_at", "clock", "begins_by", "told_at", "horizon"),
}
_COLUMNS = {kind: transfer.columns_of(kind) for kind in transfer.RECORDS} | {"space": transfer.SPACE_COLUMNS}
_encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


class VersionError(ValueError):
    """The export is a later release's, and so no damaged one."""


def _line(record: Mapping[str, object]) -> bytes:
    """Some readers end a line at these three characters too."""
    text = _encoder.encode(record).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")
    return f"{text}\n".encode()


def _record(kind: str, row: Mapping[Any, Any]) -> dict[str, object]:
    record = {"record": kind, **row}
    for name, value in row.items():
        if isinstance(value, bytes):
            record[name] = b64encode(value).decode()
        elif name in _INSTANTS and value is not None:
            record[name] = instants.to_datetime(value).isoformat()
    return record


def lines(connection: Connection, space: Space) -> Iterator[bytes]:
    """The space's own record comes last, with the counts, so that a file which was cut off is known as such."""
    yield _line({"record": "header", "format": FORMAT, "version": VERSION})
    counts = dict.fromkeys(transfer.RECORDS, 0)
    for kind in counts:
        for row in transfer.rows(connection, space, kind):
            counts[kind] += 1
            yield _line(_record(kind, row))
    own = {column.name: getattr(space, column.name) for column in transfer.SPACE_COLUMNS}
    yield _line(_record("space", own) | {"counts": counts})


def _checked(kind: type, fits: Callable[[Any], bool] = lambda _: True) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        if type(value) is not kind or not fits(value):
            raise ValueError
        return value

    return read


def _instant(value: str) -> int:
    if (moment := datetime.fromisoformat(value)).tzinfo is None:
        raise ValueError
    return instants.from_datetime(moment)


def _document(value: object) -> object:
    _encoder.encode(value).encode()
    return value


def _reader(column: Column[Any]) -> Callable[[Any], Any]:
    if column.name in _INSTANTS:
        return _instant
    if column.name == "utc_offset":
        return _checked(int, lambda seconds: abs(seconds) < 86_400)
    readers: Sequence[tuple[type, Callable[[Any], Any]]] = (
        (LargeBinary, lambda value: b64decode(value, validate=True)),
        (JSON, _document),
        (Boolean, _checked(bool)),
        (Text, _checked(str, lambda value: b"\0" not in value.encode())),
        (BigInteger, _checked(int, lambda value: abs(value) < 2**63)),
    )
    return next(
        (read for kind, read in readers if isinstance(column.type, kind)), _checked(int, lambda n: abs(n) < 2**31)
    )


_READERS = {kind: [(c.name, c.nullable, _reader(c)) for c in columns] for kind, columns in _COLUMNS.items()}


def is_record(line: bytes) -> bool:
    try:
        read(line, is_first=False)
    except ValueError:
        return False
    return True


def read(line: bytes, *, is_first: bool) -> tuple[str, dict[str, Any]]:
    """A record's type and its row. The text of a `ValueError` continues a sentence about the line."""
    try:
        record = json.loads(line)
        kind = record["record"]
    except (ValueError, TypeError, KeyError, RecursionError):
        kind, record = None, {}
    if is_first:
        if kind != "header" or record.get("format") != FORMAT:
            raise ValueError("does not begin an Everwhen export")
        if record.get("version") not in range(1, VERSION + 1):
            raise VersionError(f"gives the version {record.get('version')!r:.20}; this release reads up to {VERSION}")
        return "header", {}
    if not isinstance(kind, str) or kind not in _READERS:
        raise ValueError("is not a record of an export")
    # Version 1 lacks this, and some of the columns that may be null.
    record.setdefault("key_version", 1)
    row: dict[str, Any] = {"counts": record.get("counts")} if kind == "space" else {}
    for name, nullable, reader in _READERS[kind]:
        try:
            row[name] = None if nullable and record.get(name) is None else reader(record[name])
        except (ValueError, TypeError, KeyError, OverflowError):
            raise ValueError(f"lacks a proper {name!r}") from None
    return kind, row
