"""Gives one spelling to a time of day: "half past eight" and "8.30 a.m." are both 8:30."""

import re

from everwhen.understanding.rules.comparison.lexicon import Lexicon

# In minutes from the hour that is named.
OFFSETS = {"half_past": 30, "half_to": -30, "quarter_past": 15, "quarter_to": -15}
_PADDED = re.compile(r"(?<![\d:.])0(?=\d:\d\d(?![\d:]))")


def with_plain_clocks(known: Lexicon, key: str) -> str:
    """An hour with no half of the day is read on the 24-hour clock, so "at nine" is 9 a.m. and never 9 p.m."""
    for pattern in known.clocks:
        key = pattern.sub(_plain, key)
    return _PADDED.sub("", key)


def _plain(match: re.Match[str]) -> str:
    parts = match.groupdict()
    hour, minute = int(parts["hour"]), int(parts.get("minute") or 0)
    # Twelve or two "at night" is not in the afternoon.
    if hour > 24 or minute > 59 or (parts.get("night") and hour % 12 < 4):
        return match[0]
    if (parts.get("late") or parts.get("night")) and hour < 12:
        hour += 12
    elif parts.get("early") and hour == 12:
        hour = 0
    minutes = 60 * hour + minute + sum(offset for name, offset in OFFSETS.items() if parts.get(name))
    return f"{minutes // 60 % 24}:{minutes % 60:02}"
