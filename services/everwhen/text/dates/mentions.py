"""The two ways in: every date of a text, and the one period of a search query."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo
from functools import cache

from everwhen.text.dates.numeric import DIGIT_TRIGGER
from everwhen.text.dates.parser import Match, Parser
from everwhen.text.dates.periods import Grain, Period, Prefer, preferred
from everwhen.text.dates.phrases import Meaning, Relation
from everwhen.text.dates.resolver import Resolver
from everwhen.text.dates.tables import tables
from everwhen.text.dates.tokens import folded_tokens

# A longer query is a pasted document, and its dates are not what it asks about.
_LONGEST_QUERY = 2000
_SENTENCE_END = re.compile(r"[.,;!?\n]")
_SENTENCE_REACH = 60


@dataclass(frozen=True)
class DateMention:
    """`text[start:end]` names the days from `period_from` up to, but without, `period_to`.

    Both are midnights in the zone of the reference time.
    """

    start: int
    end: int
    period_from: datetime
    period_to: datetime
    grain: Grain
    relation: Relation = Relation.DURING


def find_dates(text: str, reference: datetime, *, prefer: Prefer = "nearest") -> list[DateMention]:
    """The dates that `text` names, in order and without overlap, as read at `reference`, which must be aware.

    `prefer` chooses among the occurrences of a phrase such as "in April": the latest that has begun, the first that
    has not ended, or the nearest. "Before 2020" gives the year 2020, with its relation.
    """
    zone, today = _zone(reference), reference.date()
    return [_mention(match, preferred(periods, today, prefer), zone) for match, periods in _readings(text, today)]


def query_period(text: str, reference: datetime) -> DateMention | None:
    """The one period that a search query asks about, or None.

    Questions look back unless their wording looks ahead. Of several dates, one that lies within all the others wins
    ("in 2023, on 3 May 2023"); dates that are apart give None. "Since May" and "after May" run up to today, and
    "before May" gives None, since it has no start. So does a query of more than 2,000 characters.
    """
    zone, today = _zone(reference), reference.date()
    readings = list(_readings(text, today)) if len(text) <= _LONGEST_QUERY else []
    if not readings:
        return None
    prefer: Prefer = "future" if any(len(periods) > 1 for _, periods in readings) and _looks_ahead(text) else "past"
    asked = [
        (match, period)
        for match, periods in readings
        if (period := _asked(match.phrase.relation, periods, today, prefer))
    ]
    if not asked:
        return None
    match, period = min(asked, key=lambda reading: reading[1].end - reading[1].start)
    if all(other.start <= period.start and period.end <= other.end for _, other in asked):
        return _mention(match, period, zone)
    return None


def _asked(relation: Relation, periods: list[Period], today: date, prefer: Prefer) -> Period | None:
    if relation is Relation.BEFORE:
        return None
    period = preferred(periods, today, prefer)
    if relation not in (Relation.SINCE, Relation.AFTER):
        return period
    start = period.start if relation is Relation.SINCE else period.end
    if start <= today < date.max:
        return Period(start, today + timedelta(1), Grain.DAY)
    return period if relation is Relation.SINCE else None


def _readings(text: str, today: date) -> Iterator[tuple[Match, list[Period]]]:
    """Each phrase of the text that resolves, with the periods that it can mean."""
    tokens = folded_tokens(text)
    if tables().triggers.isdisjoint(tokens) and not DIGIT_TRIGGER.search(text):
        return
    resolver = Resolver(today, day_first=("/" in tokens or "-" in tokens) and _puts_day_first(tokens))
    for whole, *ends in Parser(text, tokens).matches():
        if whole.phrase.maybe_duration and _narrates(text, whole):
            continue
        periods = resolver.periods(whole.phrase)
        readings = [(whole, periods)] if periods else _ends_apart(whole, ends, resolver)
        for match, periods in readings:
            # The first midnight of the calendar has no UTC time in a zone east of Greenwich.
            if periods := [period for period in periods if period.start > date.min]:
                yield match, periods


def _ends_apart(whole: Match, ends: list[Match], resolver: Resolver) -> list[tuple[Match, list[Period]]]:
    """The two dates of a pair with a gap, or of a range that runs backwards ("moved from 9 May 2024 to 2 May 2024")."""
    readings = [(end, resolver.periods(end.phrase)) for end in ends]
    if whole.phrase.meaning is Meaning.PAIR:
        return readings
    # Bare days and years that run backwards were only numbers.
    return [(end, periods) for end, periods in readings if len(periods) == 1 and periods[0].grain is not Grain.YEAR]


def _puts_day_first(tokens: list[str]) -> bool:
    """Whether the text is clearly in languages that do. English goes both ways."""
    present = set(tokens)
    votes = {True: 0, False: 0}
    for language in tables().languages:
        votes[language.day_first] += len(language.markers & present)
    return votes[True] > 2 * votes[False]


def _looks_ahead(text: str) -> bool:
    lower = text.lower()
    return any(ahead.search(lower) and not back.search(lower) for ahead, back in _outlooks())


def _narrates(text: str, match: Match) -> bool:
    """Whether the sentence around a match tells of the past."""
    before = _SENTENCE_END.split(text[max(match.start - _SENTENCE_REACH, 0) : match.start])[-1]
    after = _SENTENCE_END.split(text[match.end : match.end + _SENTENCE_REACH], maxsplit=1)[0]
    sentence = f"{before} {after}".lower()
    return bool(_narration().search(sentence)) and not any(ahead.search(sentence) for ahead, _ in _outlooks())


@cache
def _narration() -> re.Pattern[str]:
    return re.compile("|".join(language.narrating for language in tables().languages if language.narrating))


@cache
def _outlooks() -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    return [(re.compile(language.ahead), re.compile(language.back)) for language in tables().languages]


def _zone(reference: datetime) -> tzinfo:
    if reference.tzinfo is None:
        raise ValueError("the reference time needs an offset")
    return reference.tzinfo


def _mention(match: Match, period: Period, zone: tzinfo) -> DateMention:
    start, end, grain = period
    period_from = datetime(start.year, start.month, start.day, tzinfo=zone)
    period_to = datetime(end.year, end.month, end.day, tzinfo=zone)
    return DateMention(match.start, match.end, period_from, period_to, grain, match.phrase.relation)
