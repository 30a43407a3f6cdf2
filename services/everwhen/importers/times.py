"""Reads timestamps in the spellings of programs, spreadsheets and Google's translations."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from everwhen.importers import time_words
from everwhen.importers.failures import BadInputError, quoted

_LONGEST = 100
_ABSENT = frozenset({"", "-", "–", "—", "null", "none", "nil", "n/a", "na", "nan", "nat", "#n/a", "\\n"})
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?|\d{8}T\d{4,6}Z?")
_NUMBER = re.compile(r"-?\d+(?:\.\d*)?")
_DAY_NUMBER = re.compile(r"\d{5}(?:[.,]\d+)?")
_CLOCK = re.compile(r"(?<!\d)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9})(?!\d))?)?(?!\d)")
_DOTTED_CLOCK = re.compile(r"(?<=\s)(\d{1,2})\.(\d\d)\.(\d\d)()(?![\d.])")
_OFFSET = re.compile(r"(?:GMT|UTC)?\s?([+\-−])(\d{1,2})(?:[:.]?(\d\d))?(?![\d/.-])")
_ZONE_NAME = re.compile(r"(?<![^\W\d])(?:Z|[A-ZČ]{3,5})(?!\w)")
_HALF = re.compile(
    "|".join(rf"(?<![a-z]){re.escape(word)}(?![a-z])" for word in time_words.AFTERNOON + time_words.MORNING), re.I
)
_WORD = re.compile(r"[^\W\d_]+")
_EITHER_ORDER = re.compile(r"(?<![\d/-])(\d{1,2})[/-](\d{1,2})[/-]\d{2,4}")


class AmbiguousDateError(BadInputError):
    """Day and month could be either way round."""


class UnknownZoneError(BadInputError):
    """`roughly` is the time read as UTC, and so within a day of the truth."""

    def __init__(self, name: str, roughly: datetime) -> None:
        super().__init__(
            f"the time zone {name} is unknown or has several meanings: say which zone is meant with --zone"
        )
        self.roughly = roughly


@dataclass(frozen=True)
class AssumedZone(tzinfo):
    """Of a time that was written without a zone. It was taken to be in `zone`, or without one to be local."""

    offset: timedelta | None
    zone: tzinfo | None

    @property
    def name(self) -> str:
        return str(self.zone or "this computer's local time")

    def utcoffset(self, moment: datetime | None) -> timedelta | None:
        return self.offset

    def dst(self, moment: datetime | None) -> timedelta:
        return timedelta()

    def tzname(self, moment: datetime | None) -> str:
        return self.name


def read_time(
    value: object, day_first: bool | None = None, zone: tzinfo | None = None, *, utc: bool = False
) -> datetime | None:
    """An aware time with the offset that was written, or None for an empty value. A date alone is its midnight.

    A time with no zone is in `zone`. Without that it is local, as on the command line, unless its format says `utc`.
    """
    if value is None or (isinstance(value, str) and value.strip().lower() in _ABSENT):
        return None
    try:
        if isinstance(value, int | float) and not isinstance(value, bool):
            moment = _unix(value) if value else None
        elif isinstance(value, str) and len(value) <= _LONGEST:
            moment = _written(value.strip(), day_first, zone)
        else:
            raise ValueError
        # The server takes 0001-01-02 to 9999-12-30, in UTC.
        if moment and not 1 < moment.year < 9999:
            raise ValueError
        if moment and moment.tzinfo is None:
            meant = zone or (UTC if utc else None)
            offset = (moment.replace(tzinfo=meant) if meant else moment.astimezone()).utcoffset()
            return moment.replace(tzinfo=AssumedZone(offset, meant))
    except (ValueError, OverflowError, OSError):
        if _DAY_NUMBER.fullmatch(str(value).strip() if isinstance(value, str | float) else ""):
            way_out = "it looks like a spreadsheet's serial number, so format the column as dates and save it again"
        else:
            way_out = "write it as 2026-03-01 14:30"
        raise BadInputError(f"{quoted(value)} is not a time that can be read: {way_out}") from None
    return moment


def for_id(moment: datetime | None, zone: tzinfo | None) -> datetime | None:
    """In UTC, and the same on every computer: a time with no zone counts as UTC here, unless the user gave `zone`."""
    if moment and isinstance(moment.tzinfo, AssumedZone) and not zone:
        return moment.replace(tzinfo=UTC)
    return moment and moment.astimezone(UTC)


def day_comes_first(values: Iterable[str]) -> bool | None:
    """What a column's dates, such as 13/02/2026, say about its order. None if they say nothing, or both."""
    pairs = [(int(match[1]), int(match[2])) for value in values if (match := _EITHER_ORDER.search(value[:_LONGEST]))]
    orders = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    return orders.pop() if len(orders) == 1 else None


def _unix(number: float) -> datetime:
    # Smaller numbers are durations, counters or a spreadsheet's day numbers rather than times before 1973.
    if not 1e8 <= number < 1e20:
        raise ValueError
    while number > 1e11:
        number /= 1000
    return datetime.fromtimestamp(number, UTC)


def _written(text: str, day_first: bool | None, zone: tzinfo | None) -> datetime:
    """Naive if the text has no zone."""
    if _ISO.fullmatch(text) or (len(text) == 8 and text.isdecimal()):
        return datetime.fromisoformat(text)
    if _NUMBER.fullmatch(text) and len(text) != 4:
        return _unix(float(text))
    text = unicodedata.normalize("NFKC", text)
    if not (clock := _CLOCK.search(text) or _DOTTED_CLOCK.search(text)):
        return datetime(*_date(text, text, day_first, strict=True), tzinfo=UTC).replace(tzinfo=None)
    before, after = text[: clock.start()], text[clock.end() :]
    hour, minute, second = int(clock[1]), int(clock[2]), int(clock[3] or 0)
    # Before the clock, "am" is German for "on".
    half = _HALF.search(after) or next((each for each in _HALF.finditer(before) if not each[0].isascii()), None)
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half[0].lower() in time_words.AFTERNOON)
    offset, name, after = _zone_words(_HALF.sub(" ", after))
    day = _date(f"{before} {after}", text, day_first, strict=False)
    moment = datetime(*day, hour, minute, second, int((clock[4] or "").ljust(6, "0")[:6]), tzinfo=UTC)
    if offset is not None:
        return moment.replace(tzinfo=timezone(offset))
    return moment.replace(tzinfo=_named_zone(name, moment, zone) if name else None)


def _zone_words(text: str) -> tuple[timedelta | None, str, str]:
    """The offset or the zone's name in what follows a clock, and the rest of it."""
    if match := _OFFSET.search(text):
        offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
        return offset if match[1] == "+" else -offset, "", text[: match.start()]
    if match := _ZONE_NAME.search(text):
        return None, match[0], text[: match.start()] + text[match.end() :]
    words = text.strip(" ,.()")
    return (None, words, "") if words not in ("Uhr", "h") and not re.search(r"\d", words) else (None, "", text)


def _named_zone(name: str, moment: datetime, chosen: tzinfo | None) -> tzinfo:
    """A name stands for one offset all year, since Takeout prints winter dates with summer's name."""
    if chosen:
        for month in (1, 7):
            sample = datetime(moment.year, month, 15, tzinfo=chosen)
            if sample.tzname() == name:
                return timezone(sample.utcoffset() or timedelta())
    if name.upper() in time_words.ZONE_HOURS:
        return timezone(timedelta(hours=time_words.ZONE_HOURS[name.upper()]))
    if chosen:
        return chosen
    raise UnknownZoneError(name, moment)


def _date(text: str, whole: str, day_first: bool | None, *, strict: bool) -> tuple[int, int, int]:
    numbers = re.findall(r"\d+", text)
    words = _WORD.findall(re.sub(r"(?<=\d)(?:st|nd|rd|th|er|º|o)\b", "", text))
    months = [month for word in words if (month := time_words.month(word))]
    # With no clock to vouch for it, "before 2020" or "Q3 2026" must not pass for a date.
    if strict and len(numbers) + bool(months) < 3 and any(not time_words.month(word) for word in words if word != "de"):
        raise ValueError
    if len(numbers) == 3:
        first, second, third = map(int, numbers)
        if len(numbers[0]) == 4:
            return first, second, third
        if re.search(r"\d\.\s?\d+\.", text):
            day_first = second <= 12
        elif first > 12 or second > 12 or first == second:
            day_first = first > 12 if day_first is None else day_first
        elif day_first is None:
            raise AmbiguousDateError(
                f"{quoted(whole)} can be day/month or month/day: "
                "say which with --day-first or --month-first, or write it as 2026-03-01"
            )
        return (_year(numbers[2]), first, second) if day_first is False else (_year(numbers[2]), second, first)
    # The last one, since a weekday comes first and Spanish "mar" is also Tuesday.
    if months and len(numbers) == 2:
        year, day = numbers if len(numbers[0]) == 4 else numbers[::-1]
        return _year(year), months[-1], int(day)
    years = [number for number in numbers if len(number) == 4]
    if strict and len(years) == 1 and len(numbers) <= 2:
        others = [int(number) for number in numbers if len(number) != 4]
        return int(years[0]), (months or others or [1])[-1], 1
    raise ValueError


def _year(digits: str) -> int:
    if len(digits) == 2:
        return int(digits) + (2000 if int(digits) < 69 else 1900)
    if len(digits) != 4:
        raise ValueError
    return int(digits)
