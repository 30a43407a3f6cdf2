"""Sets aside what does not change a sentence's slot: change words, negation, and the dates of the state itself."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from everwhen.text.dates import DateMention, Prefer, find_dates
from everwhen.understanding.rules.statements.grammar import Grammar, Pattern
from everwhen.understanding.rules.statements.language import SELF

_TWO_DAYS = re.compile(r"\D*\d\d?\w*\.? \D+ \d\d?(?!\d)")


@dataclass(frozen=True)
class Clause:
    # Plain, affirmative, in the third person, and with the subject first.
    text: str
    negated: bool
    # The word, such as "also", that says the value joins another.
    addition: str
    valid_from: datetime | None
    valid_to: datetime | None
    begins_by: datetime | None


def plain_clause(grammar: Grammar, sentence: str, reference: datetime) -> Clause | None:
    """None if the sentence does not plainly assert one thing."""
    text = grammar.language.third_person(_rewritten(grammar.spellings, sentence), SELF)
    text, start = _undated(grammar, grammar.since, text, reference)
    if start:
        text = _rewritten(grammar.dated_tenses, text)
    text, end = _undated(grammar, grammar.until, text, reference, "future")
    if grammar.doubts.search(text):
        return None
    negations = 0
    for pattern, replacement in grammar.negations:
        text, count = pattern.subn(replacement, text)
        negations += count
    # "A customer does not pay" denies nothing of another, and "no fuma y bebe" only its first half.
    if negations > 1 or (negations and (grammar.indefinite.match(text) or grammar.conjunction.search(text))):
        return None
    addition = grammar.additions.search(text)
    text = grammar.change_words.sub("", grammar.additions.sub("", text))
    valid_from, valid_to = start.period_from if start else None, end.period_to if end else None
    if valid_from and valid_to and valid_to <= valid_from:
        return None
    text = _tidy(_rewritten(grammar.word_order, _tidy(text)))
    begins_by = start.period_to if start else None
    return Clause(text, negations == 1, addition[0] if addition else "", valid_from, valid_to, begins_by)


def as_dated_event(grammar: Grammar, clause: Clause, reference: datetime) -> Clause | None:
    """The clause without the date on which its event happened, if it names one."""
    text, date = _undated(grammar, grammar.event_time, clause.text, reference, "past")
    if date is None:
        return None
    text = _tidy(_rewritten(grammar.word_order, text))
    return replace(clause, text=text, valid_from=date.period_from, begins_by=date.period_to)


def _undated(
    grammar: Grammar, phrase: Pattern, text: str, reference: datetime, prefer: Prefer | None = None
) -> tuple[str, DateMention | None]:
    match = phrase.search(text)
    if match is None or _touches_a_range(grammar, match):
        return text, None
    parts = match.groupdict()
    prefer = prefer or ("nearest" if parts.get("ahead") else "past")
    named = grammar.language.macros["ago"].replace("…", parts["span"]) if parts.get("span") else match[0]
    dates = find_dates(named, reference, prefer=prefer)
    if len(dates) != 1:
        return text, None
    return _tidy(text[: match.start()] + text[match.end() :]), dates[0]


def _touches_a_range(grammar: Grammar, phrase: re.Match[str]) -> bool:
    """The days of "vom 7. bis 18. Juli" are a value together, and neither dates the state."""
    days = (day for day in grammar.day.finditer(phrase.string) if _TWO_DAYS.match(day[0]))
    return any(day.start() < phrase.end() and phrase.start() < day.end() for day in days)


def _rewritten(rewrites: list[tuple[re.Pattern[str], str]], text: str) -> str:
    for pattern, replacement in rewrites:
        text = pattern.sub(replacement, text)
    return text


def _tidy(text: str) -> str:
    return " ".join(text.split()).strip(" ,，")
