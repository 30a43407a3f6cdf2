"""Dates in digits, and the classes of number that every language builds on."""

import re
from functools import lru_cache

from everwhen.text.dates.grammar import Fields, Language, rule, words
from everwhen.text.dates.phrases import Meaning
from everwhen.text.numbers import CHINESE_NUMERALS, chinese_digits

# The parser finds this class at the end of the text too, so it may only be context.
CLAUSE_END = "CLAUSE_END"
# Found in every date that needs no trigger word: a year, or a day and a month between full stops.
DIGIT_TRIGGER = re.compile(r"\d(?:\d{3}| ?\. ?\d)")
LONGEST_NUMBER = 8
NUMBER_STARTS = frozenset("0123456789" + CHINESE_NUMERALS)


@lru_cache(maxsize=4096)
def number_classes(token: str) -> tuple[tuple[str, Fields], ...]:
    """What a run of digits or Chinese numerals can stand for."""
    digits = token if token.isascii() else chinese_digits(token)
    if digits is None:
        return ()
    value, short = int(digits), len(digits) <= 2
    classes: tuple[tuple[str, bool, Fields], ...] = (
        ("N", True, {}),
        ("N_COUNT", 1 <= value <= 999, {"count": value}),
        ("N_NTH", short and 1 <= value <= 53, {"nth": value}),
        ("N_WEEK", short and 1 <= value <= 53, {"week": value}),
        ("N_DAY", short and 1 <= value <= 31, {"day": value}),
        ("N_LEFT", short and 1 <= value <= 31, {"left": value}),
        ("N_RIGHT", short and 1 <= value <= 31, {"right": value}),
        ("N_MONTH", short and 1 <= value <= 12, {"month": value}),
        ("N_PADDED_MONTH", len(token) == 2 and 1 <= value <= 12, {"month": value}),
        ("N_QUARTER", short and 1 <= value <= 4, {"quarter": value}),
        ("N_SHORT_YEAR", len(digits) == 2, {"short_year": value}),
        ("N_YEAR", len(digits) == 4 and 1000 <= value <= 2999, {"year": value}),
        ("N_ZERO_YEAR", len(digits) == 2 and 1 <= value <= 9, {"short_year": value}),
        # Where little else says that a number is a year, it must look like one.
        ("N_LIKELY_YEAR", len(digits) == 4 and 1800 <= value <= 2099, {"year": value}),
        ("N_RECENT_YEAR", len(digits) == 4 and 1950 < value < 2050 and value != 2000, {"year": value}),
    )
    return tuple((name, fields) for name, fits, fields in classes if fits)


NUMERIC = Language(
    name="",
    words={
        "LABEL": words(
            "version|versión|v|ver.|release|build|firmware|port|puerto|ticket|id|nr.|section|abschnitt|sección|版本"
        ),
        CLAUSE_END: words(".|,|;|!|?|)"),
        "SYMBOL_UNIT": words("%|€|$|£|¥|kb|mb|gb|tb|ms|km|kg|mg|ml|cm|mm|px|rpm|kcal|hz|mhz|eur|usd|bit|bits|bytes"),
    },
    rules=(
        rule(
            "DIGIT_DATE",
            "N_YEAR - N_MONTH - N_DAY",
            "N_YEAR / N_MONTH / N_DAY",
            "N_LIKELY_YEAR . N_PADDED_MONTH . N_DAY",
            "N_LEFT / N_RIGHT / N_YEAR|N_SHORT_YEAR",
            "N_LEFT - N_RIGHT - N_LIKELY_YEAR",
            # Those who write dates with full stops put the day first.
            "N_DAY . N_MONTH . N_LIKELY_YEAR",
        ),
        rule("DIGIT_MONTH", "N_LIKELY_YEAR -|/ N_PADDED_MONTH", "N_MONTH / N_LIKELY_YEAR"),
        # Also a fraction or a score, so it needs a cue.
        rule("DIGIT_DAY", "N_LEFT / N_RIGHT"),
        rule("DIGIT_QUARTER", "q N_QUARTER -|/? N_LIKELY_YEAR", "N_LIKELY_YEAR -|/? q N_QUARTER"),
        rule("DIGIT_POINT", "DIGIT_DATE|DIGIT_QUARTER", "N_LIKELY_YEAR - w N_WEEK", means=Meaning.NAMED),
        rule("MENTION", "DIGIT_POINT"),
        rule("MENTION", "DIGIT_POINT -|~|/ DIGIT_POINT", means=Meaning.RANGE),
        rule("MENTION", "LABEL :? N .|- N .|- N", means=Meaning.NO_DATE),
    ),
)
