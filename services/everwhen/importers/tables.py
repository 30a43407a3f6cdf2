"""Reads CSV as spreadsheets and people save it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from everwhen.importers import decoding
from everwhen.importers.failures import BadInputError, quoted
from everwhen.importers.records import Position, Unreadable, Warned
from everwhen.importers.sources import Source

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30
_HEADER_CHARACTERS = 4096
_FIELD_CHARACTERS = decoding.WHOLE_CHARACTERS
_COLUMNS_SHOWN = 20
_SHAPE_CHARACTERS = 40
_DATE = re.compile(r"9999-99-99|99?[./-]99?[./-]9999")

IsHeader = Callable[[set[str]], bool]


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    names: list[str]
    """As they were written."""
    columns: list[str]
    """In lower case and with letters and digits only: "Valid from" is `validfrom`."""


@dataclass(frozen=True)
class Row:
    cells: dict[str, str]
    position: Position


def _column(cell: str) -> str:
    return re.sub(r"[\W_]+", "", cell.casefold())


def find_header(text: str, is_header: IsHeader) -> Header | None:
    """The header may stand below a title, and its delimiter is the one that makes it a header."""
    for number, line in enumerate(text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN], 1):
        # A leading bar begins a table in Markdown.
        if len(line) > _HEADER_CHARACTERS or line.lstrip().startswith("|"):
            continue
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            names = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
            columns = list(map(_column, names))
            if is_header(set(columns) - {""}):
                return Header(number, delimiter, names, columns)
    return None


def read_table(source: Source, is_header: IsHeader) -> tuple[Header, list[Row | Unreadable | Warned]]:
    text = decoding.whole_text(source).rstrip("\x1a\0")
    if not (header := find_header(text, is_header)):
        raise BadInputError("changed while it was read")
    named = [column for column in header.columns if column]
    if twice := [column for column in named if named.count(column) > 1]:
        raise BadInputError(f"has the column `{twice[0]}` twice: remove or rename one")
    rows = list(_rows(io.StringIO(text, newline="\n").readlines(), header, source.position))
    return header, rows or [Warned("has a header and no rows", source.position)]


def lacking(header: Header, needed: Iterable[str]) -> str:
    """The start of a message about a table that cannot be read without further columns."""
    names = [quoted(name) for name in header.names if name]
    found = ", ".join(names[:_COLUMNS_SHOWN]) + (" and more" if len(names) > _COLUMNS_SHOWN else "")
    missing = ", ".join(name for name in needed if name not in header.columns)
    return f"has the columns {found} in line {header.line}, and lacks {missing}"


def _rows(lines: list[str], header: Header, file: Position) -> Iterator[Row | Unreadable | Warned]:
    width = max(number for number, column in enumerate(header.columns, 1) if column)
    last_column: list[str] = []
    for line, cells, unended in _cells(lines, header):
        position = file.at(line)
        if cells is None:
            yield Unreadable("has a quotation mark that is not closed or not doubled, or is cut off", position)
        elif not any(cells) or (len(cells) >= width and list(map(_column, cells[:width])) == header.columns[:width]):
            continue
        elif any(cells[len(header.columns) :]):
            reason = f"has {len(cells)} cells and the header {width}: quote cells that contain {header.delimiter!r}"
            yield Unreadable(reason, position)
        elif len(cells) < width and unended:
            yield Unreadable(f"is cut off: it has {len(cells)} of {width} cells", position)
        else:
            doubt = None
            if unended and len(cells) == width and not lines[-1].endswith('"'):
                doubt = _cut_in_last_cell(cells[-1], last_column, lines[header.line : line - 1], position)
            if not isinstance(doubt, Unreadable):
                yield Row({name: cell for name, cell in zip(header.columns, cells, strict=False) if name}, position)
            yield from [doubt] if doubt else ()
            last_column.append(cells[width - 1] if len(cells) >= width else "")


def _cut_in_last_cell(cell: str, above: list[str], lines: list[str], position: Position) -> Unreadable | Warned | None:
    """For a file that ends without a line end, as many hand-written ones do. Only the cells above can tell."""
    shape, shapes = _shape(cell), {_shape(each) for each in above if each}
    if cell in above or decoding.UNDECODED in cell or (_DATE.match(shape) and shape in (shapes or {shape})):
        return None
    short_date = cell and shapes and all(_DATE.match(each) and each.startswith(shape) for each in shapes)
    unquoted = len(lines) > 1 and all(line.rstrip().endswith('"') for line in lines)
    if short_date or unquoted:
        way_out = "if it is whole, end the line and import again"
        return Unreadable(f"is cut off in its last cell, {quoted(cell)}, to judge by those above: {way_out}", position)
    return Warned(f"has no line end, so its last cell, {quoted(cell)}, may have been cut off", position)


def _shape(cell: str) -> str:
    return re.sub(r"\d", "9", cell[:_SHAPE_CHARACTERS])


def _cells(lines: list[str], header: Header) -> Iterator[tuple[int, list[str] | None, bool]]:
    """Each row's first line, its cells or None, and whether the file ends within its last line."""
    csv.field_size_limit(max(csv.field_size_limit(), _FIELD_CHARACTERS))
    start, retries = header.line, 10 * len(lines) + 1000
    while start < len(lines):
        rest = (lines[number] for number in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=header.delimiter, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            if (retries := retries - reader.line_num) < 0:
                raise BadInputError(f"has too many stray quotation marks, up to line {start + 1}") from None
            # A stray mark takes in the rows after it, so those are read again.
            yield start + 1, None, False
            start += 1
        else:
            end = start + reader.line_num
            yield start + 1, [cell.strip() for cell in cells], not lines[end - 1].endswith("\n")
            start = end
