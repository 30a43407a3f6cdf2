"""Turns a phrase into the periods that it can mean on a given day."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta

from everwhen.text.dates.periods import Grain, Period, containing, moved, share, starting
from everwhen.text.dates.phrases import Meaning, Phrase

_OFF_THE_CALENDAR = (ValueError, OverflowError)
_DAY = timedelta(1)


@dataclass(frozen=True)
class Resolver:
    today: date
    # Whether 01/02 is known to be 1 February. If not, only the numbers can settle the order.
    day_first: bool

    def periods(self, phrase: Phrase, around: date | None = None) -> list[Period]:
        """What the phrase can mean, in order: one period, or none if there is no such date.

        A phrase that recurs ("in April") gives its occurrences near `around`, by default today.
        """
        around = around or self.today
        try:
            match phrase.meaning:
                case Meaning.NAMED:
                    return self._named(phrase, around)
                case Meaning.ROLLING:
                    return [self._rolling(phrase)]
                case Meaning.RANGE | Meaning.PAIR:
                    return self._ranges(*phrase.inner, touching=phrase.meaning is Meaning.PAIR)
                case _:
                    inner = self.periods(phrase.inner[0], around)
                    return [period for whole in inner if (period := _derived(phrase, whole))]
        except _OFF_THE_CALENDAR:
            return []

    def _named(self, phrase: Phrase, around: date) -> list[Period]:
        if phrase.left:
            day, month = (phrase.right, phrase.left) if phrase.right > 12 else (phrase.left, phrase.right)
            if day <= 12 and day != month and not self.day_first:
                return []
            phrase = replace(phrase, day=day, month=month)
        if year := phrase.year or self._full_year(phrase):
            return [_within(phrase, date(year, 1, 1), Grain.YEAR)]
        if phrase.unit:
            unit = Grain.DAY if phrase.to_the_day else phrase.unit
            near = _within(phrase, self._away(phrase, phrase.count), unit)
            if not phrase.spread:
                return [near]
            far = _within(phrase, self._away(phrase, phrase.count + phrase.spread), unit)
            return [Period(min(near.start, far.start), max(near.end, far.end), near.grain)]
        if phrase.shift is None:
            return _occurrences(phrase, around)
        return self._shifted(phrase, phrase.shift)

    def _away(self, phrase: Phrase, count: int) -> date:
        return moved(self.today, (phrase.shift or 0) * count * phrase.size, phrase.unit or Grain.DAY)

    def _full_year(self, phrase: Phrase) -> int:
        """Two digits alone name a year at most twenty years ahead."""
        if phrase.century or phrase.short_year is None:
            return phrase.century + (phrase.short_year or 0)
        latest = self.today.year + 20
        return latest - (latest - phrase.short_year) % 100

    def _shifted(self, phrase: Phrase, shift: int) -> list[Period]:
        """Last is the latest that has ended, next the first that has not begun, this the one of this week or year."""
        today, periods = self.today, _occurrences(phrase, self.today, 1 + abs(shift))
        if shift < 0:
            return [period for period in periods if period.end <= today][shift:][:1]
        if shift > 0:
            return [period for period in periods if period.start > today][shift - 1 : shift]
        current = [period for period in periods if period.start <= today < period.end]
        return current or [_within(phrase, today, _cycle(phrase))]

    def _rolling(self, phrase: Phrase) -> Period:
        """Today is always included: what happened this morning happened in the last three days."""
        far = self._away(phrase, phrase.count + phrase.spread)
        return Period(min(far, self.today), max(far, self.today) + _DAY, Grain.DAY)

    def _ranges(self, first: Phrase, last: Phrase, *, touching: bool) -> list[Period]:
        """The end that says more fixes the other: "from May to July 2020", "3 to 5 May", "May 3 to 5"."""
        if _is_bare_day(last) and (last.year or last.unit or last.short_year is not None):
            last = replace(last, month=first.month)
        starts, ends = self.periods(first), self.periods(last)
        if len(starts) == len(ends) == 1:
            pairs = [(starts[0], ends[0])]
        elif len(ends) == 1 or _is_bare_day(first):
            pairs = []
            for end in ends:
                pairs += [(start, end) for start in self.periods(first, end.start) if start.start < end.start][-1:]
        else:
            pairs = []
            for start in starts:
                pairs += [(start, end) for end in self.periods(last, start.start) if end.start > start.start][:1]
        return [
            Period(start.start, end.end, min(start.grain, end.grain, key=list(Grain).index))
            for start, end in pairs
            if (start.end == end.start if touching else start.start <= end.start)
        ]


def _is_bare_day(phrase: Phrase) -> bool:
    return phrase.meaning is Meaning.NAMED and _cycle(phrase) is Grain.MONTH


def _cycle(phrase: Phrase) -> Grain:
    """How often the thing that a phrase names comes round."""
    if phrase.month or phrase.left or phrase.season or phrase.quarter or phrase.half or phrase.week:
        return Grain.YEAR
    return Grain.MONTH if phrase.day else Grain.WEEK


def _occurrences(phrase: Phrase, around: date, reach: int = 1) -> list[Period]:
    cycle = _cycle(phrase)
    if phrase.day > 28:
        reach += 7 if phrase.month == 2 else 1
    elif phrase.season:
        # A winter is filed under the year in which it begins.
        reach += 1
    periods = []
    for step in range(-reach, reach + 1):
        with suppress(*_OFF_THE_CALENDAR):
            periods.append(_within(phrase, moved(around, step, cycle), cycle))
    # A weekday settles the year of "Friday 3 May" where it fits, and "Friday the 3rd" is nothing where it does not.
    fitting = [period for period in periods if period.start.isoweekday() == phrase.weekday]
    return fitting or ([] if phrase.weekday and cycle is Grain.MONTH else periods)


def _within(phrase: Phrase, day: date, unit: Grain) -> Period:
    """What the phrase names inside the `unit` that holds `day`, or all of that unit."""
    if phrase.day:
        return starting(date(day.year, phrase.month or day.month, phrase.day), Grain.DAY)
    if phrase.month:
        return starting(date(day.year, phrase.month, 1), Grain.MONTH)
    if phrase.season:
        return starting(date(day.year, phrase.season, 1), Grain.SEASON)
    if phrase.quarter:
        return starting(date(day.year, phrase.quarter * 3 - 2, 1), Grain.QUARTER)
    if phrase.half:
        return starting(date(day.year, phrase.half * 6 - 5, 1), Grain.MONTH, 6)
    if phrase.week:
        return starting(date.fromisocalendar(day.year, phrase.week, 1), Grain.WEEK)
    if phrase.weekday and unit is not Grain.DAY:
        return starting(day + timedelta(phrase.weekday - day.isoweekday()), Grain.DAY)
    return containing(day, Grain.WEEKEND if phrase.weekend else unit)


def _derived(phrase: Phrase, whole: Period) -> Period | None:
    match phrase.meaning:
        case Meaning.PART:
            return share(whole, *phrase.part)
        case Meaning.NTH:
            period = _nth(phrase, whole)
            return period if whole.start <= period.start < whole.end else None
        case Meaning.AROUND:
            return containing(whole.start, phrase.unit or Grain.WEEKEND)
        case Meaning.OFFSET:
            return _offset(phrase, whole)
        case _:
            return whole


def _nth(phrase: Phrase, whole: Period) -> Period:
    """Weeks are counted from the edge of the period: the first week of May is 1 to 7 May."""
    if phrase.weekday or phrase.weekend:
        edge = whole.start if phrase.nth > 0 else whole.end - timedelta(7)
        first = edge + timedelta(((phrase.weekday or 6) - edge.isoweekday()) % 7)
        day = moved(first, phrase.nth - 1 if phrase.nth > 0 else phrase.nth + 1, Grain.WEEK)
        return containing(day, Grain.WEEKEND if phrase.weekend else Grain.DAY)
    unit, length = phrase.unit or Grain.DAY, phrase.count * phrase.size
    if phrase.nth > 0:
        start = moved(whole.start, (phrase.nth - 1) * length, unit)
    else:
        start = moved(whole.end, phrase.nth * length, unit)
    return Period(start, min(moved(start, length, unit), whole.end), unit)


def _offset(phrase: Phrase, anchor: Period) -> Period | None:
    back = (phrase.shift or 0) < 0
    day = anchor.start if back else anchor.end - _DAY
    if phrase.weekday or phrase.weekend:
        nearby = _occurrences(phrase, day)
        if back:
            return max((period for period in nearby if period.end <= day), default=None)
        return min((period for period in nearby if period.start > day), default=None)
    unit, length = phrase.unit or Grain.DAY, phrase.count * phrase.size
    if phrase.nth:
        # "The week before 3 May" is all seven days; "a week before 3 May" is one.
        return starting(moved(day, -length, unit) if back else anchor.end, unit, length)
    return starting(moved(day, -length if back else length, unit), Grain.DAY)
