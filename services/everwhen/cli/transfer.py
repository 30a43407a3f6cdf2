"""The commands that take a space away, and bring it back."""

import csv
import gzip
import io
import os
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from everwhen.cli import options
from everwhen.cli.invocation import Invocation, on_space
from everwhen.cli.output import complain, count, exit_with_json, say, show_json
from everwhen.cli.progress import counting
from everwhen_client import Fact
from everwhen_client.errors import invalid

_COLUMNS = "subject attribute value text valid_from valid_to cardinality id recorded_from disputed pinned sources"


@on_space
def export(
    call: Invocation,
    file: Annotated[Path, typer.Argument(help="Where to write. `-` is standard output, and .gz is compressed.")],
    as_csv: Annotated[bool, typer.Option("--csv", help="Only the current facts. A .csv name implies it.")] = False,
) -> None:
    """Write a whole space as JSON Lines, or its current facts as CSV."""
    as_csv = as_csv or ".csv" in [suffix.lower() for suffix in file.suffixes[-2:]]
    lines = _as_csv(call.memory.query_facts()) if as_csv else call.memory.export()
    if str(file) == "-":
        if call.as_json:
            raise options.UsageError("--json needs a file, because the export takes standard output")
        sys.stdout.buffer.writelines(lines)
        return
    try:
        written = _write(file, lines) - 1
    except OSError as error:
        raise invalid(str(file), f"cannot be written: {error.strerror}") from error
    exit_with_json({"file": str(file), "records": written}, wanted=call.as_json)
    say(f"Wrote {count(written, 'fact' if as_csv else 'record')} of {call.space} to {file}.")


def _write(file: Path, lines: Iterable[bytes]) -> int:
    """A failure leaves an earlier backup as it was. Only the owner can read the new one."""
    if file.exists() and not file.is_file():
        raise invalid(str(file), "is not a regular file; `-` writes to standard output")
    file, written = file.resolve(), 0
    descriptor, draft = tempfile.mkstemp(prefix=f".{file.name}.", dir=file.parent)
    try:
        with (
            open(descriptor, "wb", closefd=False) as raw,
            gzip.open(raw, "wb", 6) if file.suffix == ".gz" else raw as out,
        ):
            for line in lines:
                out.write(line)
                written += 1
        os.fsync(descriptor)
        Path(draft).replace(file)
    finally:
        os.close(descriptor)
        Path(draft).unlink(missing_ok=True)
    return written


def _as_csv(facts: Iterable[Fact]) -> Iterator[bytes]:
    """The byte-order mark makes spreadsheets read UTF-8, and the quotes keep a semicolon from starting a cell."""
    from everwhen.importers.formats.facts_csv import FORMULA  # The importers take a while to load.

    def row(cells: Iterable[str]) -> bytes:
        buffer = io.StringIO()
        csv.writer(buffer, quoting=csv.QUOTE_ALL).writerow(
            f"'{cell}" if FORMULA.match(cell) else cell for cell in cells
        )
        return buffer.getvalue().encode()

    yield "\ufeff".encode() + row(_COLUMNS.split())
    for fact in facts:
        yield row(_cell(getattr(fact, name)) for name in _COLUMNS.split())


def _cell(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(value)
    if isinstance(value, bool):
        return str(value).lower()
    return value.isoformat() if hasattr(value, "isoformat") else str(value or "")


@on_space
def restore(
    call: Invocation,
    file: Annotated[Path, typer.Argument(help="What `everwhen export` wrote. `-` is standard input.")],
    unverified: Annotated[bool, typer.Option("--unverified", help="Rescue a damaged export.")] = False,
) -> None:
    """Fill a new space from an export."""
    cut: list[str] = []
    try:
        with sys.stdin.buffer if str(file) == "-" else file.open("rb") as raw, counting() as show:
            assert isinstance(raw, io.BufferedReader)
            size = os.fstat(raw.fileno()).st_size

            def lines() -> Iterator[bytes]:
                try:
                    unpacked = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
                    for number, line in enumerate(unpacked):
                        if size and number % 1000 == 0:
                            show("Restoring, in MiB", raw.tell() >> 20, (size >> 20) + 1)
                        yield line
                except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                    if not unverified:
                        raise invalid(str(file), f"cannot be read: {error}; --unverified rescues the rest") from error
                    cut.append(f"the file cannot be unpacked to its end: {error}")

            revision = call.memory.restore(lines(), unverified=unverified)
    except OSError as error:
        raise invalid(str(file), f"cannot be read: {error.strerror or error}") from error
    losses = [*cut, *revision.losses]
    if call.as_json:
        show_json({"space": call.space, "revision": int(revision), "losses": losses})
    else:
        say(f"Restored {call.space} at revision {revision:,}.{'' if losses else ' Its journal verifies.'}")
    for loss in losses:
        complain(f"Damage: {loss}.", "yellow")
