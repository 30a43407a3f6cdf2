"""Calendar arithmetic on whole days. Leaving the years 1 to 9999 raises ValueError or OverflowError."""

from calendar import monthrange
from collections.abc import Sequence
from datetime import date, timedelta
from enum import StrEnum
from typing import Literal, NamedTuple

Prefer = Literal["past", "future", "nearest"]


class Grain(StrEnum):
    """The unit that a period is counted in. Weeks begin on Monday; seasons are whole months, and northern."""

    DAY = "day"
    WEEKEND = "weekend"
    WEEK = "week"
    MONTH = "month"
    SEASON = "season"
    QUARTER = "quarter"
    YEAR = "year"


class Period(NamedTuple):
    """The days from `start` up to, but without, `end`."""

    start: date
    end: date
    grain: Grain


_DAYS = {Grain.DAY: 1, Grain.WEEKEND: 7, Grain.WEEK: 7}
_MONTHS = {Grain.MONTH: 1, Grain.SEASON: 3, Grain.QUARTER: 3, Grain.YEAR: 12}


def moved(day: date, count: int, unit: Grain) -> date:
    """`day` plus `count` units; the 31st becomes the last day of a shorter month."""
    if unit in _DAYS:
        return day + timedelta(count * _DAYS[unit])
    year, month = divmod(day.year * 12 + day.month - 1 + count * _MONTHS[unit], 12)
    return date(year, month + 1, day.day if day.day <= 28 else min(day.day, monthrange(year, month + 1)[1]))


def starting(day: date, unit: Grain, count: int = 1) -> Period:
    return Period(day, moved(day, count, unit), unit)


def containing(day: date, unit: Grain) -> Period:
    """The calendar unit that holds `day`; for a weekend, the one that ends its week."""
    if unit is Grain.DAY:
        return starting(day, unit)
    if unit in _DAYS:
        week = starting(day - timedelta(day.weekday()), Grain.WEEK)
        return week if unit is Grain.WEEK else Period(week.start + timedelta(5), week.end, unit)
    months_in = (day.month if unit is Grain.SEASON else day.month - 1) % _MONTHS[unit]
    return starting(moved(day.replace(day=1), -months_in, Grain.MONTH), unit)


def share(period: Period, index: int, shares: int) -> Period:
    """One of `shares` parts, from 0: cut by months where they divide evenly, and a month by tens or fifteens."""
    days = (period.end - period.start).days
    months = round(days / 30.4)
    if days < shares:
        return period
    if period.start.day == period.end.day == 1 and months % shares == 0:
        size = months // shares
        return starting(moved(period.start, index * size, Grain.MONTH), Grain.MONTH, size)
    length = 30 if months == 1 and days >= 28 else days
    start, end = (period.start + timedelta(round(length * cut / shares)) for cut in (index, index + 1))
    return Period(start, period.end if index == shares - 1 else end, Grain.DAY)


def preferred(periods: Sequence[Period], today: date, prefer: Prefer) -> Period:
    """Of periods in order, the last that has begun, the first that has not ended, or the nearest."""
    if prefer == "past":
        return next((period for period in reversed(periods) if period.start <= today), periods[0])
    if prefer == "future":
        return next((period for period in periods if period.end > today), periods[-1])
    return min(periods, key=lambda period: max((period.start - today).days, (today - period.end).days + 1))
