"""Periods as bars on one axis of valid time."""

from collections.abc import Sequence
from datetime import datetime

from rich.text import Text

from everwhen.cli.output import local_time, out
from everwhen_client import Fact

_DATE_CELLS = 10
_GLYPHS = {"true": "█#", "disputed": "▒?", "withdrawn": "×x", "open": ">>", "axis": "─-", "tick": "┬+"}
_STYLES = {"true": "green", "disputed": "yellow", "withdrawn": "red"}


def _glyph(name: str) -> str:
    return _GLYPHS[name][out.options.ascii_only]


class Axis:
    """Each stretch between two moments first gets room for a date, so that none vanishes. The rest is to scale."""

    def __init__(self, facts: Sequence[Fact], now: datetime, width: int) -> None:
        edges = {edge for fact in facts for edge in (fact.valid_from, fact.valid_to) if edge}
        # The present would squeeze periods that all ended long ago into a corner.
        self._now = now if any(fact.valid_to is None or fact.valid_to > now for fact in facts) else None
        moments = sorted(edges | {now} if self._now else edges)
        self._end = width - 1
        last = self._end - 3
        step = min(_DATE_CELLS + 1, last // max(1, len(moments) - 1))
        spare, length = last - step * (len(moments) - 1), moments[-1] - moments[0]
        self._columns = {
            moment: step * number + (round(spare * ((moment - moments[0]) / length)) if length else 0)
            for number, moment in enumerate(moments)
        }

    def bar(self, fact: Fact, kind: str) -> Text:
        start = self._columns[fact.valid_from]
        end = self._columns[fact.valid_to] if fact.valid_to else self._end
        bar = _glyph(kind) * max(1, end - start) + ("" if fact.valid_to else _glyph("open"))
        return Text.assemble(" " * start, (bar, _STYLES[kind]))

    def scale(self) -> tuple[Text, Text]:
        """The labels and their ruler. A moment whose label has no room gets no tick."""
        labels, ruler = [" "] * (self._end + 1), [_glyph("axis")] * (self._end + 1)
        shown = set()
        for moment in sorted(self._columns, key=lambda moment: moment != self._now):
            label, column = "now" if moment == self._now else local_time(moment)[:_DATE_CELLS], self._columns[moment]
            if label not in shown and (start := _room(labels, column, len(label))) is not None:
                labels[start : start + len(label)], ruler[column] = label, _glyph("tick")
                shown.add(label)
        return Text("".join(labels).rstrip(), "dim"), Text("".join(ruler), "dim")


def _room(line: list[str], column: int, length: int) -> int | None:
    """Where a label can begin at its column, or end there if the line is too short."""
    start = column if column + length <= len(line) else column - length + 1
    return start if start >= 0 and set(line[max(0, start - 1) : start + length + 1]) == {" "} else None
