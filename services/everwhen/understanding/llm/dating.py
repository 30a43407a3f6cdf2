"""Decides whether the dates that the model gives a fact are ones that the turn names."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from everwhen.text.dates import DateMention, Prefer, Relation, find_dates

_YEARS_BACK = 120
_YEARS_AHEAD = 10
# The first is for when the model is no help: a stated fact has usually begun.
_PREFERENCES: tuple[Prefer, ...] = ("past", "nearest", "future")
_NO_BEGINNING = (Relation.BEFORE, Relation.UNTIL)
_DATE = re.compile(r"([0-9]{4})(?:-(0[1-9]|1[0-2])(?:-([0-3][0-9]))?)?(?![0-9-])")


class Period(NamedTuple):
    """Midnights in the turn's zone."""

    start: datetime
    end: datetime


def readings(words: str, said_at: datetime) -> list[DateMention]:
    return [mention for prefer in _PREFERENCES for mention in find_dates(words, said_at, prefer=prefer)]


def written_period(written: str | None, said_at: datetime) -> Period | None:
    """The year, month or day of YYYY, YYYY-MM or YYYY-MM-DD, unless it is too far from the turn to be meant."""
    found = _DATE.match(written or "")
    if not found or not max(said_at.year - _YEARS_BACK, 2) <= int(found[1]) <= min(said_at.year + _YEARS_AHEAD, 9000):
        return None
    year, month, day = (int(part or 0) for part in found.groups())
    first = datetime(year, month or 1, 1, tzinfo=said_at.tzinfo)
    if day:
        return Period(first + timedelta(day - 1), first + timedelta(day))
    return Period(first, (first + timedelta(31 if month else 366)).replace(day=1))


def beginning(words: str, written: str | None, said_at: datetime) -> Period | None:
    """Models are poor at calendars. Where the date parser knows the words, the model must agree with a reading."""
    claimed, found = written_period(written, said_at), readings(words, said_at)
    if claimed is None or not found:
        return claimed
    named = [Period(each.period_from, each.period_to) for each in found if each.relation not in _NO_BEGINNING]
    if any(each.start < claimed.end and claimed.start < each.end for each in named):
        return claimed
    return next((each for each in named if -_YEARS_BACK <= each.start.year - said_at.year <= _YEARS_AHEAD), None)
