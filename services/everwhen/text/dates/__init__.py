"""Date phrases in English, German, Spanish and Chinese, resolved against a reference time.

A text is cut into `tokens`; the `parser` matches them against the words and rules of all languages at once (each a
module of data, in the notation of `grammar`); the `resolver` turns each phrase into `periods` of the calendar.
"""

from everwhen.text.dates.mentions import DateMention, find_dates, query_period
from everwhen.text.dates.periods import Grain, Prefer
from everwhen.text.dates.phrases import Relation

__all__ = ["DateMention", "Grain", "Prefer", "Relation", "find_dates", "query_period"]
