"""Microsoft Copilot's activity history, as CSV. The title is all that groups rows, and there are no ids."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

from everwhen.importers import tables
from everwhen.importers.chats import Chat, digest, occurrence
from everwhen.importers.failures import BadInputError, quoted
from everwhen.importers.format import Format, Run
from everwhen.importers.json_values import keyword
from everwhen.importers.options import Options
from everwhen.importers.records import Position, Record, Role, Skipped, Unreadable
from everwhen.importers.sources import Source
from everwhen.importers.times import AmbiguousDateError, day_comes_first

_SUGGESTION = re.compile(r"\[([^\[\]\n]*+)\]\(ca://(?:[^()\s]|\([^()\s]*+\))*\)")


class _Layout(NamedTuple):
    title: str
    time: str
    author: str
    text: str
    day_first: bool | None = None
    newest_first: bool = False


_LAYOUTS = (
    _Layout("conversation", "time", "author", "message", newest_first=True),
    _Layout("chatname", "createdat", "author", "messagecontent", day_first=False),
    _Layout("clientapp", "timestamp", "", "prompt", day_first=False),
)


@dataclass(frozen=True, slots=True)
class _Line:
    title: str
    role: Role
    text: str
    written: str
    moment: datetime | None
    position: Position

    @property
    def identity(self) -> tuple[object, ...]:
        return self.moment.astimezone(UTC) if self.moment else self.written, self.role, self.text


def _layout(columns: set[str]) -> _Layout | None:
    return next((each for each in _LAYOUTS if {each.title, each.time, each.author, each.text} - {""} <= columns), None)


def _is_header(columns: set[str]) -> bool:
    return _layout(columns) is not None


def _matches(source: Source, head: str) -> bool:
    return tables.find_header(head, _is_header) is not None


def lacking_columns(head: str) -> str | None:
    """For a table that has all of a layout's four columns but one."""
    for needed in (layout[:4] for layout in _LAYOUTS if layout.author):
        if header := tables.find_header(head, partial(_lacks_one, needed)):
            return f"{tables.lacking(header, needed)}, without which Copilot's history cannot be read"
    return None


def _lacks_one(needed: Sequence[str], columns: set[str]) -> bool:
    return len(set(needed) - columns) == 1


def _read(source: Source, run: Run) -> Iterator[Record]:
    header, rows = tables.read_table(source, _is_header)
    layout, options = _layout(set(header.columns)), run.options
    assert layout
    if options.day_first is None:
        shown = day_comes_first(row.cells.get(layout.time, "") for row in rows if isinstance(row, tables.Row))
        options = replace(options, day_first=layout.day_first if shown is None else shown)
    lines = []
    for row in rows:
        line = _line(row, layout, options) if isinstance(row, tables.Row) else row
        if isinstance(line, _Line):
            lines.append(line)
        else:
            yield line
    chats: dict[str, list[_Line]] = {}
    for line in _oldest_first(lines, layout):
        chats.setdefault(line.title, []).append(line)
    names: dict[str, int] = {}
    for title, turns in chats.items():
        # Named by its first message, since the title can be changed.
        chat = Chat("copilot", "copilot", occurrence(names, *turns[0].identity), options, title)
        for line in turns:
            key = occurrence(chat.counts, digest(*line.identity))
            yield from chat.say(line.role, line.text, line.position, key=key, time=line.moment or line.written)


def _line(row: tables.Row, layout: _Layout, options: Options) -> _Line | Skipped | Unreadable:
    title, written, author, text = (row.cells.get(name, "") for name in layout[:4])
    is_user = not layout.author or keyword(author) in ("human", "user")
    if not is_user and (not author or (layout.newest_first and keyword(author) not in ("ai", "copilot", "assistant"))):
        return Unreadable(f"the author {quoted(author)} is neither Human nor AI", row.position)
    if not text:
        return Skipped("a message with no text", row.position, 1)
    try:
        moment = options.time(written)
    except AmbiguousDateError as error:
        # The time is part of the id, so keeping the row now would add it twice once the order is given.
        return Unreadable(str(error), row.position)
    except BadInputError:
        moment = None  # `Chat.say` reads it again, and warns.
    if is_user:
        return _Line(title, "user", text, written, moment, row.position)
    return _Line(title, "assistant", _SUGGESTION.sub(r"\1", text), written, moment, row.position)


def _oldest_first(lines: list[_Line], layout: _Layout) -> Iterator[_Line]:
    """Reversed rather than sorted, since an answer has the same time as its prompt."""
    times = [line.moment for line in lines if line.moment]
    rising = sum((later > earlier) - (later < earlier) for earlier, later in pairwise(times))
    ordered = lines[::-1] if rising < 0 or (rising == 0 and layout.newest_first) else lines
    # A spreadsheet that sorted by time has left each answer before its prompt.
    for _, group in groupby(ordered, lambda line: (line.title, line.moment or line.position)):
        tied = list(group)
        yield from tied[::-1] if [line.role for line in tied] == ["assistant", "user"] else tied


FORMAT = Format("copilot", "Copilot", _read, matches=_matches, utc=True)
