"""Decides whether the date that the model gives a fact is one that the turn names."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from everwhen.text.dates import Prefer, Relation, find_dates
from everwhen.understanding.llm.contract import Turn

_YEARS_BACK = 120
_YEARS_AHEAD = 10
# The first is for when the model is no help: a stated fact has usually begun.
_PREFERENCES: tuple[Prefer, ...] = ("past", "nearest", "future")
_NO_BEGINNING = (Relation.BEFORE, Relation.UNTIL)


def named_period(turn: Turn, words: slice, claimed: str) -> tuple[datetime, datetime] | None:
    """The days that these words of the turn name, or None. `claimed` is the model's reading, as YYYY-MM-DD.

    Models are poor at calendars. Where the date parser knows the words it decides, and the model only chooses between
    last April and next. In other languages the model's date must agree with a number among the words.
    """
    day = None
    with suppress(ValueError):
        day = date.fromisoformat(claimed[:10])
    readings = [
        mention
        for prefer in _PREFERENCES
        for mention in find_dates(turn.text, turn.said_at, prefer=prefer)
        if mention.start < words.stop and words.start < mention.end
    ]
    beginnings = [mention for mention in readings if mention.relation not in _NO_BEGINNING]
    if beginnings:
        agreed = [each for each in beginnings if day and each.period_from.date() <= day < each.period_to.date()]
        meant = (agreed or beginnings)[0]
        start, length = meant.period_from, meant.period_to - meant.period_from
    elif readings or day is None or not _has_number_of(turn.text[words], day):
        return None
    else:
        start, length = datetime.combine(day, time(), turn.said_at.tzinfo), timedelta(1)
    return (start, start + length) if -_YEARS_BACK <= start.year - turn.said_at.year <= _YEARS_AHEAD else None


def _has_number_of(words: str, day: date) -> bool:
    numbers = {int(digits) for digits in re.findall(r"\d+", words) if len(digits) <= 4}
    years = {number for number in numbers if number >= 1000}
    return day.year in years if years else day.day in numbers
