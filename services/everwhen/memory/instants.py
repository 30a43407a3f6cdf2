"""Instants as whole microseconds since the Unix epoch, the form that rules, tables and indexes share."""

from datetime import UTC, datetime, timedelta, timezone
from typing import TypeAlias
from zoneinfo import ZoneInfo

Instant: TypeAlias = int

SECOND = 1_000_000
DAY = 86_400 * SECOND
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def from_datetime(moment: datetime) -> Instant:
    return (moment - _EPOCH) // timedelta(microseconds=1)


def to_datetime(instant: Instant, utc_offset: int = 0, time_zone: str | None = None) -> datetime:
    zone = ZoneInfo(time_zone) if time_zone else timezone(timedelta(seconds=utc_offset))
    return (_EPOCH + timedelta(microseconds=instant)).astimezone(zone)


# A day inside the calendar's ends, so that every instant can be shown at every offset.
EARLIEST = from_datetime(datetime(1, 1, 2, tzinfo=UTC))
LATEST = from_datetime(datetime(9999, 12, 31, tzinfo=UTC)) - 1
