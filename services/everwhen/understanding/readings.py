"""What has been read of claims' texts. A write looks it up here, so that it reads nothing under its lock."""

from collections.abc import Callable, Hashable
from datetime import datetime
from functools import partial
from typing import Any, TypeVar

from everwhen.memory.relations import Relation
from everwhen.text.dates import find_dates
from everwhen.understanding.rules.comparison import compare
from everwhen.understanding.rules.statements import Statement, read_statement
from everwhen.understanding.rules.talk import find_names

T = TypeVar("T")

_NAME_CHARACTERS = 80


class UnreadError(Exception):
    """A transaction has met something that was not read before it began, and must be rolled back."""


class Readings:
    """Reads each text when it is first asked for. It also serves as `Relations`.

    A result is kept under all that it depends on, so it is never stale. Of a moment, that is the day and the zone.
    """

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}

    def statement(self, text: str, moment: datetime, speaker: str) -> Statement | None:
        key = "statement", text, moment.date(), moment.tzinfo, speaker
        return self._result(key, partial(read_statement, text, moment, speaker), None)

    def days(self, text: str, moment: datetime) -> set[tuple[int, int]]:
        """The periods that a text names."""
        return self._result(("days", text, moment.date(), moment.tzinfo), partial(_days, text, moment), set())

    def type_of(self, name: str) -> str:
        """Empty unless the text is written as a name."""
        return self._result(("type", name), partial(_type_of, name), "")

    def relation(self, older: str, newer: str) -> Relation:
        return self._result(("relation", older, newer), partial(compare, older, newer), Relation.NONE)

    def __getitem__(self, texts: tuple[str, str], /) -> Relation:
        return self.relation(*texts)

    def _result(self, key: Hashable, read: Callable[[], T], nothing: T) -> T:
        if key not in self._results:
            self._results[key] = read()
        result: T = self._results[key]
        return result


class ReadBefore(Readings):
    """Only looks up. What is missing counts as nothing for the moment, so that one attempt shows all that it lacks."""

    def __init__(self, readings: Readings | None = None) -> None:
        self._results = readings._results if readings else {}
        self.missing: dict[Hashable, Callable[[], object]] = {}

    def _result(self, key: Hashable, read: Callable[[], T], nothing: T) -> T:
        if key not in self._results:
            self.missing[key] = read
        result: T = self._results.get(key, nothing)
        return result

    def require_complete(self) -> None:
        if self.missing:
            raise UnreadError

    def read_missing(self) -> None:
        self._results.update({key: read() for key, read in self.missing.items()})
        self.missing.clear()


def _days(text: str, moment: datetime) -> set[tuple[int, int]]:
    return {(each.period_from.toordinal(), each.period_to.toordinal()) for each in find_dates(text, moment)}


def _type_of(name: str) -> str:
    name = name.strip()
    if len(name) > _NAME_CHARACTERS:
        return ""
    whole = (found.type for found in find_names(name) if 2 * len(found.text) > len(name))
    return next(whole, "thing" if name[:1].isupper() else "")
