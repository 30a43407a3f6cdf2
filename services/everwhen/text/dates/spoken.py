"""The dates that a turn speaks of, so that it is found by them as well as by the day it was said."""

import re
from datetime import UTC, datetime
from itertools import islice

from everwhen.text.dates import Prefer, Relation, find_dates
from everwhen.text.sentences import sentences

_MOST_PERIODS = 4
_MOST_CHARACTERS = 6000
_MOST_SENTENCES = 60
_LONGEST_SENTENCE = 600
_AHEAD = re.compile(
    r"\b(?:will|won't|going to|gonna|upcoming|coming up|due|scheduled|planned|planning|plan to|deadline|can't wait"
    r"|looking forward|starts|begins|opens|(?:am|are|is|i'm|we're) (?!\w*thing)\w+ing"
    r"|werden?|wird|geplant|fällig|soll|sollen|muss|müssen|frist|spätestens|beginnt|startet|verschoben"
    r"|(?:voy|vamos|va|van) a|tengo que|plazo|vence|empieza|\w{2,}[aei]r(?:é|á|án|emos))\b|['’]ll\b"
    r"|将|要|打算|计划|准备|截止|(?<![开机社晚])会(?!议)"
)
_BACK = re.compile(
    r"\b(?:did|was|were|had|went|got|took|made|met|saw|sold|bought|came|left|sent|paid|won|lost|ran|gave|began|found"
    r"|spent|wrote|flew|drove|told|said|been|(?!red|bed|united|excited|interested)[a-z]{2,}[a-df-z]ed"
    r"|war|waren|wurden?|hatten?|ging|kam|gab|(?:ab|an|auf|aus|ein|um|raus)?ge[a-zäöü]{3,}(?:t|en)|\w{3,}iert"
    r"|bezahlt|verkauft|bestellt|besucht|bekommen|unterschrieben"
    r"|fui|fue|fuimos|estuve|tuve|hice|hizo|\w{3,}(?:é|ó|í|aron|ieron))\b|[了过]"
)


def spoken_periods(text: str, reference: datetime) -> list[tuple[datetime, datetime]]:
    """The first four distinct periods, half-open, that the start of a text names. A naive `reference` is UTC.

    "On Friday" is the last Friday or the next by its sentence's tense, and the nearest if that shows none.
    """
    if reference.utcoffset() is None:
        reference = reference.replace(tzinfo=UTC)
    periods: dict[tuple[datetime, datetime], None] = {}
    for whole in islice(sentences(text[:_MOST_CHARACTERS]), _MOST_SENTENCES):
        sentence = whole[:_LONGEST_SENTENCE]
        mentions = find_dates(sentence, reference)
        if not mentions:
            continue
        readings = {"nearest": mentions}
        for place, mention in enumerate(mentions[:_MOST_PERIODS]):
            prefer = "past" if mention.relation is Relation.SINCE else _tense(sentence.lower(), mention.start)
            if prefer not in readings:
                readings[prefer] = find_dates(sentence, reference, prefer=prefer)
            meant = readings[prefer][place]
            periods[meant.period_from, meant.period_to] = None
            if len(periods) == _MOST_PERIODS:
                return list(periods)
    return list(periods)


def _tense(sentence: str, place: int) -> Prefer:
    """By the last sign of tense before `place`, or else the first after it."""
    ahead = {found.start(): found.end() for found in _AHEAD.finditer(sentence)}
    signs: list[tuple[int, Prefer]] = [(start, "future") for start in ahead]
    # A participle that closely follows a sign of the future belongs to it: "will be finished".
    signs += [
        (found.start(), "past")
        for found in _BACK.finditer(sentence)
        if not any(start <= found.start() <= end + 6 for start, end in ahead.items())
    ]
    before = [sign for sign in signs if sign[0] < place]
    return max(before)[1] if before else min(signs)[1] if signs else "nearest"
