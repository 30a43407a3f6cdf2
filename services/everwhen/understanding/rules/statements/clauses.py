"""Sets aside what does not change a sentence's slot: change words, negation, and the dates of the state itself."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from babel.dates import format_skeleton

from everwhen.text.dates import DateMention, Prefer, find_dates
from everwhen.understanding.rules.statements.grammar import Grammar, Pattern
from everwhen.understanding.rules.statements.language import SELF
from everwhen.understanding.rules.statements.phrases import joined

_TWO_DAYS = re.compile(r"\D*\d\d?\w*\.? \D+ \d\d?(?!\d)")


@dataclass(frozen=True)
class Clause:
    # Plain, affirmative, in the third person, and with the subject first.
    text: str
    # As it was said, but with the dates of the state written out.
    sentence: str
    negated: bool
    # Whether it says that its value joins another ("also"), or takes its place ("now").
    adds: bool
    changes: bool
    start: DateMention | None
    end: DateMention | None


def plain_clause(grammar: Grammar, sentence: str, reference: datetime) -> Clause | None:
    """None if the sentence does not plainly assert one thing."""
    spelt, datings = grammar.rewritten("spelling", sentence), grammar.language.classes["dating"].split("|")
    text = grammar.language.third_person(spelt, SELF)
    changes = bool(grammar.changes.search(sentence))
    since, start = _date(grammar, grammar.since, text, reference, "past")
    if start:
        text = grammar.rewritten("tense", joined(text.replace(since, "", 1)))
        dating = datings[start.period_from > reference]
        sentence = spelt = _written_out(grammar, spelt, since, [dating] * 3, start)
    until, end = _date(grammar, grammar.until, text, reference, "future")
    if end:
        text, sentence = joined(text.replace(until, "", 1)), _written_out(grammar, spelt, until, [datings[2]] * 3, end)
    if grammar.doubts.search(text) or (start and end and end.period_to <= start.period_from):
        return None
    negations = 0
    for pattern, replacement in grammar.rewrites["negation"]:
        text, count = pattern.subn(replacement, text)
        negations += count
    # "A customer does not pay" denies nothing of another, and "no fuma y bebe" only its first half.
    if negations > 1 or (negations and (grammar.indefinite.match(text) or grammar.conjunction.search(text))):
        return None
    text, additions = grammar.additions.subn("", text)
    text = joined(grammar.rewritten("order", joined(grammar.change_words.sub("", text))))
    return Clause(text, sentence, negations == 1, additions > 0, changes, start, end)


def as_dated_events(grammar: Grammar, clause: Clause, reference: datetime) -> Iterator[Clause]:
    """The clause without each date on which its event may have happened."""
    datings = grammar.language.classes["dating"].split("|")[3:]
    for date in find_dates(clause.text, reference, prefer="past")[:2]:
        lead_in = grammar.event_lead_in.search(clause.text, 0, date.start)
        before, after = clause.text[: lead_in.start() if lead_in else date.start], clause.text[date.end :]
        # In "moved to May" and "the bill of May" the date belongs to another word.
        last = before.strip().rpartition(" ")[2]
        is_bound = grammar.qualifiers.fullmatch(last) or grammar.lead_ins.fullmatch(last) or after.startswith("的")
        if date.period_from <= reference and not is_bound:
            text = joined(grammar.rewritten("order", joined(before + after.removeprefix(","))))
            phrase = clause.text[len(before) : date.end]
            sentence = _written_out(grammar, clause.sentence, phrase, datings, date)
            yield replace(clause, text=text, sentence=sentence, start=date)


def _date(
    grammar: Grammar, phrase: Pattern, text: str, reference: datetime, prefer: Prefer
) -> tuple[str, DateMention | None]:
    match = phrase.search(text)
    # The days of "vom 7. bis 18. Juli" are a value together, and neither dates the state.
    ranges = (day for day in grammar.day.finditer(text) if _TWO_DAYS.match(day[0]))
    if match is None or any(day.start() < match.end() and match.start() < day.end() for day in ranges):
        return "", None
    parts = match.groupdict()
    named = grammar.language.classes["ago"].replace("…", parts["span"]) if parts.get("span") else match[0]
    # "From August" alone is no date, as "a letter from August" shows.
    named, is_from = re.subn("^[Ff]rom ", "starting from ", named)
    dates = find_dates(named, reference, prefer="nearest" if is_from or parts.get("ahead") else prefer)
    return match[0], dates[0] if len(dates) == 1 else None


def _written_out(grammar: Grammar, sentence: str, phrase: str, datings: list[str], date: DateMention) -> str:
    """With the day, month or year that the date lies in, in place of `phrase`."""
    first, last = date.period_from.date(), date.period_to.date() - timedelta(days=1)
    unit = 0 if first == last else 1 if (first.year, first.month) == (last.year, last.month) else 2
    written = format_skeleton(("yMMMMd", "yMMMM", "y")[unit], first, locale=grammar.language.code)
    written = datings[unit].replace("…", written)
    return sentence.replace(phrase, written[0].upper() + written[1:] if sentence.startswith(phrase) else written, 1)
