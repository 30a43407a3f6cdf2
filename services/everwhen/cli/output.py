"""Printing. Stored text is never read as markup, and its control characters never reach a terminal."""

import dataclasses
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from everwhen_client import EverwhenError, Notice

out = Console(markup=False, highlight=False, emoji=False)
err = Console(stderr=True, markup=False, highlight=False, emoji=False)

_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_IN_ASCII = str.maketrans({"·": "|", "…": "...", "“": '"', "”": '"'})


def plain(text: str, style: str = "") -> Text:
    """What the output's encoding lacks is escaped here, so that widths are measured on what is printed."""
    text = _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))
    if out.options.ascii_only:
        text = text.translate(_IN_ASCII).encode(out.encoding, "backslashreplace").decode(out.encoding)
    return Text(text, style=style)


def shortened(text: str, cells: int) -> Text:
    """One line of at most so many terminal cells."""
    line, dots = plain(" ".join(text.split())), plain("…")
    if line.cell_len > cells:
        line.truncate(cells - dots.cell_len, overflow="crop")
        line.rstrip()
        line.append(dots)
    return line


def joined(*parts: str | bool | None) -> str:
    return " · ".join(part for part in parts if isinstance(part, str) and part)


def say(text: str = "", style: str = "") -> None:
    out.print(plain(text, style), soft_wrap=True)


def say_after(lead: Text | str, text: Text) -> None:
    """Further lines are indented, so that stored text cannot pass for a line of ours. A pipe gets no wrapping."""
    lead = Text(lead) if isinstance(lead, str) else lead
    indent = lead.cell_len or 4
    lines = text.wrap(out, max(20, out.width - indent)) if out.is_terminal else text.split()
    for number, line in enumerate(lines):
        out.print(Text.assemble(" " * indent if number else lead, line), soft_wrap=True)


def say_notes(indent: int, *notes: str | bool | None) -> None:
    """Short remarks side by side, on further lines where the width asks for it."""
    lines: list[str] = []
    for note in filter(None, map(joined, notes)):
        if lines and indent + plain(joined(lines[-1], note)).cell_len <= out.width:
            note = joined(lines.pop(), note)
        lines.append(note)
    for line in lines:
        say_after(" " * indent, plain(line, "dim"))


def complain(text: str, style: str = "yellow") -> None:
    err.print(plain(text, style), soft_wrap=True)


def show_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        complain(f"note: {notice.message}")


def as_json(value: object) -> object:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.repr}
    return value.isoformat() if isinstance(value, datetime) else str(value)


def as_json_text(value: object) -> str:
    return json.dumps(value, default=as_json, indent=2) + "\n"


def show_json(value: object) -> None:
    print(as_json_text(value), end="")


def exit_with_json(value: object, *, wanted: bool) -> None:
    """With --json, this is all that the command prints, and it ends here."""
    if wanted:
        show_json(value)
        raise typer.Exit


def show_table(headers: Iterable[str], rows: Iterable[Iterable[object]], *, numbers_from: int | None = None) -> None:
    table = Table(box=None, pad_edge=False, header_style="bold")
    for number, header in enumerate(headers):
        right = numbers_from is not None and number >= numbers_from
        table.add_column(header, justify="right" if right else "left", overflow="fold")
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else plain(str(cell)) for cell in row))
    out.print(table)


def when(moment: datetime) -> str:
    return moment.replace(tzinfo=None).isoformat(" ", "minutes")


def local_time(moment: datetime) -> str:
    """In this machine's zone, and no finer than needed: a midnight is its date alone."""
    with suppress(OverflowError, ValueError):
        moment = moment.astimezone()
    return moment.replace(tzinfo=None).isoformat(" ", "seconds").removesuffix(":00").removesuffix(" 00:00")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def fail_if_unscrubbed(notices: Iterable[Notice]) -> None:
    """The client has logged the cause."""
    if any(notice.missing == "scrub" for notice in notices):
        raise EverwhenError("it is in no answer any more, but has not left the database's files yet")
