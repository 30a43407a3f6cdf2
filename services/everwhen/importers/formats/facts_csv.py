"""Facts as CSV: written by hand, or by our own export."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from everwhen.importers import tables, walking
from everwhen.importers.chats import digest
from everwhen.importers.failures import BadInputError, quoted
from everwhen.importers.format import Format, Run
from everwhen.importers.formats import notes
from everwhen.importers.json_values import keyword
from everwhen.importers.options import Options
from everwhen.importers.records import Cardinality, Fact, Record, Unreadable, Warned
from everwhen.importers.sources import Source
from everwhen.importers.times import day_comes_first, for_id

_PARTS = ("subject", "attribute", "value")
_TIMES = {"validfrom": "valid_from", "validto": "valid_to"}
_COLUMNS = {*_PARTS, *_TIMES, "text", "cardinality"}
# These describe the fact in the space that it was exported from, so they become metadata only.
_EXPORTED = {
    "id": "id",
    "recordedfrom": "recorded_from",
    "disputed": "disputed",
    "pinned": "pinned",
    "sources": "sources",
}
_SUFFIXES = (".csv", ".tsv")
_CARDINALITIES: dict[str, Cardinality | None] = {"one": "one", "many": "many", "unknown": None, "": None}
FILE = "imported_file"
"""The metadata key of a digest of the file's path."""
FORMULA = re.compile(r"[\s']*[=+\-@＝＋－＠]|'*[\t\r\n]")
"""What a spreadsheet may run. An export puts an apostrophe before it."""


def _is_header(columns: set[str]) -> bool:
    """Many tables have a column `text`, and those of e-mails also `subject`, so that alone is not enough."""
    if set(_PARTS) <= columns:
        return True
    return "text" in columns and (columns == {"text"} or bool(columns & {*_TIMES, "cardinality"}))


def _matches(source: Source, head: str) -> bool:
    header = tables.find_header(head, _is_header)
    if header and source.suffix in notes.SUFFIXES:
        # A note may quote a table, or have a heading "Text".
        return len(header.columns) > 1 and source.suffix == ".txt"
    return bool(header and (len(header.columns) > 1 or source.suffix == ".csv"))


def lacking_columns(source: Source, head: str) -> str | None:
    """Why a table that no format takes is not one of facts. None for a file that is no table."""
    header = tables.find_header(head, lambda columns: len(columns) > 1 and bool(columns & _COLUMNS))
    if source.suffix in _SUFFIXES:
        header = header or tables.find_header(head, lambda columns: len(columns) > 1) or tables.find_header(head, bool)
    elif not source.named or not header or len(_COLUMNS.intersection(header.columns)) < 2:
        return None
    if not header:
        return None
    return (
        f"{tables.lacking(header, _PARTS)}: facts need the columns "
        "subject, attribute and value, or text, alone or with valid_from, valid_to or cardinality"
    )


def _read(source: Source, run: Run) -> Iterator[Record]:
    header, rows = tables.read_table(source, _is_header)
    if unknown := [name for name in header.columns if name and name not in _COLUMNS and name not in _EXPORTED]:
        known = "subject, attribute, value, text, valid_from, valid_to and cardinality"
        reason = f"unknown columns were kept only as metadata: {', '.join(unknown)}; the known ones are {known}"
        yield Warned(reason, source.position.at(header.line))
    options = run.options
    if options.day_first is None:
        dates = (row.cells.get(name, "") for row in rows if isinstance(row, tables.Row) for name in _TIMES)
        options = replace(options, day_first=day_comes_first(dates))
    file = digest(walking.absolute(source))
    for row in rows:
        try:
            yield _fact(row, file, options) if isinstance(row, tables.Row) else row
        except BadInputError as error:
            yield Unreadable(str(error), row.position)


def _unescaped(cell: str) -> str:
    """Undo the apostrophe that keeps a cell from becoming a formula. A CR has become a line feed by now."""
    return cell[1:].strip() if cell.startswith("'") and FORMULA.match(cell, 1) else cell


def _time(cells: dict[str, str], column: str, options: Options) -> datetime | None:
    written = cells.get(column, "")
    # Databases write the last day of the calendar for "no end".
    if column == "validto" and (written.lower() in ("open", "present", "ongoing", "current") or "9999-12-3" in written):
        return None
    try:
        return options.time(written)
    except BadInputError as error:
        raise BadInputError(f"{_TIMES[column]}: {error}") from error


def _fact(row: tables.Row, file: str, options: Options) -> Fact:
    cells = {name: _unescaped(cell) for name, cell in row.cells.items()}
    text, parts = cells.get("text", ""), [cells.get(name, "") for name in _PARTS]
    metadata = {_EXPORTED.get(name, name): cell for name, cell in cells.items() if cell and name not in _COLUMNS}
    if not all(parts):
        if not text:
            missing = ", no ".join(name for name, part in zip(_PARTS, parts, strict=True) if not part)
            raise BadInputError(f"has no {missing}: a fact needs text, or subject, attribute and value")
        metadata |= {name: part for name, part in zip(_PARTS, parts, strict=True) if part}
        parts = ["", "", ""]
    if (cardinality := keyword(cells.get("cardinality"))) not in _CARDINALITIES:
        raise BadInputError(f"cardinality must be one, many, unknown or empty, not {quoted(cardinality)}")
    valid_from, valid_to = (_time(cells, column, options) for column in _TIMES)
    if valid_from and valid_to and valid_to <= valid_from:
        raise BadInputError("valid_to must be after valid_from")
    period = (for_id(moment, options.zone) for moment in (valid_from, valid_to))
    subject, attribute, value = parts
    return Fact(
        format="facts-csv",
        source_id=f"csv:{digest(text, *parts, _CARDINALITIES[cardinality], *period)}",
        position=row.position,
        metadata={FILE: file, **metadata},
        text=text or None,
        subject=subject or None,
        attribute=attribute or None,
        value=value or None,
        cardinality=_CARDINALITIES[cardinality],
        valid_from=valid_from,
        valid_to=valid_to,
    )


FORMAT = Format("facts-csv", "facts as CSV", _read, matches=_matches)
