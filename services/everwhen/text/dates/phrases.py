"""What a date phrase says, free of its language and of the day on which it was said."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from everwhen.text.dates.periods import Grain


class Relation(StrEnum):
    """How a sentence stands to the period that it names."""

    DURING = "during"
    BEFORE = "before"
    AFTER = "after"
    SINCE = "since"
    UNTIL = "until"


class Meaning(Enum):
    NAMED = auto()
    """A unit of the calendar, by name or counted from today: "3 May", "last Friday", "two weeks ago"."""
    ROLLING = auto()
    """A stretch that ends or begins today: "the last ten days"."""
    PART = auto()
    """A third or a half of the inner phrase: "late May"."""
    NTH = auto()
    """Units counted off inside the inner phrase: "the last week of May"."""
    AROUND = auto()
    """The week or weekend of the inner phrase: "the week of 3 May"."""
    OFFSET = auto()
    """A distance from the inner phrase: "two days before 3 May"."""
    RANGE = auto()
    """From the start of one inner phrase to the end of the other."""
    PAIR = auto()
    """Two inner phrases that make a range if one follows on the other: "May and June 2023"."""
    BOUND = auto()
    """The inner phrase with a relation: "since May"."""
    NO_DATE = auto()
    """Words that only look like a date: "every Monday". They hide the shorter phrases within them."""


@dataclass(slots=True)
class Phrase:
    """The fields that the words of a phrase gave. Zero and None mean that they did not say."""

    meaning: Meaning
    inner: tuple["Phrase", ...]
    year: int = 0
    short_year: int | None = None
    # For a year in words: the 1900 of "nineteen ninety".
    century: int = 0
    month: int = 0
    day: int = 0
    # The two numbers of 01/02, whose order is still open.
    left: int = 0
    right: int = 0
    # Monday is 1.
    weekday: int = 0
    weekend: bool = False
    # By ISO 8601.
    week: int = 0
    quarter: int = 0
    half: int = 0
    # The month in which the season begins.
    season: int = 0
    # `shift` * `count` * `size` units from today. With no unit, the last (-1), this (0) or next (1) of what is named.
    unit: Grain | None = None
    shift: int | None = None
    count: int = 1
    size: int = 1
    # How many more units it may be: "a few days ago".
    spread: int = 0
    # The very day at that distance, not its unit: "a year ago today".
    to_the_day: bool = False
    # "In three days" may also say how long something took.
    maybe_duration: bool = False
    # The index of a share, and the number of shares.
    part: tuple[int, int] = (0, 1)
    # From 1; the last is -1.
    nth: int = 0
    relation: Relation = Relation.DURING
