"""The way in: one sentence to one statement."""

import re
import unicodedata
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache

from everwhen.text.keys import text_key
from everwhen.text.languages import HAN_CHARACTER
from everwhen.understanding.rules.statements import chinese, english, german, spanish
from everwhen.understanding.rules.statements.clauses import Clause, as_dated_events, plain_clause
from everwhen.understanding.rules.statements.foreign import is_foreign
from everwhen.understanding.rules.statements.frames import read_frame
from everwhen.understanding.rules.statements.grammar import Grammar
from everwhen.understanding.rules.statements.kinds import of_its_kind
from everwhen.understanding.rules.statements.language import SELF
from everwhen.understanding.rules.statements.phrases import joined
from everwhen.understanding.rules.statements.relations import subject_type
from everwhen.understanding.rules.statements.statement import OWNER, Reading, Statement
from everwhen.understanding.rules.statements.triples import read_triple
from everwhen.understanding.rules.statements.voices import foreign_spans

# The cap also bounds what any pattern can cost.
LONGEST_SENTENCE = 400
_LANGUAGES = {module.LANGUAGE.code: module.LANGUAGE for module in (english, german, spanish, chinese)}
_NOT_ONE_ASSERTION = re.compile(
    r"[?？¿;；`{}\0]|[。！].|!\s|(?:[^\W\d_]{4}|[a-z]{2}\))(?<!Prof)(?<!Corp)\.\s+[A-ZÀ-Þ]|\s\.\s|\.\.\.|…"
)


def read_statement(text: str, reference: datetime, speaker: str = "") -> Statement | None:
    """What one sentence states, or None if it is stored alone and touches nothing. Never raises.

    Dates are resolved against `reference`, in UTC if that has no offset.
    """
    if len(text) > LONGEST_SENTENCE:
        return None
    sentence = " ".join(unicodedata.normalize("NFC", text).replace("’", "'").split()).rstrip(".!。！ ")
    if not sentence or _NOT_ONE_ASSERTION.search(sentence) or SELF in sentence or is_foreign(sentence):
        return None
    reference = reference.replace(tzinfo=UTC) if reference.utcoffset() is None else reference
    grammars = _likely_grammars(sentence)
    for grammar in grammars:
        clause = plain_clause(grammar, sentence, reference)
        if clause is None or ((SELF in clause.text or "\n" in text) and foreign_spans(text, speaker)):
            return None
        if found := _read(grammar, clause, reference, is_sure=len(grammars) == 1):
            reading = of_its_kind(grammar, found[1], changes=found[0].changes)
            return _statement(grammar, found[0], reading, speaker.strip()) if reading else None
    return None


@cache
def grammar_of(code: str) -> Grammar:
    return Grammar(_LANGUAGES[code])


def _likely_grammars(sentence: str) -> list[Grammar]:
    """The languages with most of their common words in the sentence: all of them, if it has none."""
    if HAN_CHARACTER.search(sentence) and not grammar_of("en").finite.search(sentence):
        return [grammar_of("zh")]
    words = set(sentence.lower().split())
    votes = {code: sum(bool(grammar_of(code).markers.fullmatch(word)) for word in words) for code in ("en", "de", "es")}
    return [grammar_of(code) for code, count in votes.items() if count == max(votes.values())]


def _read(grammar: Grammar, clause: Clause, reference: datetime, *, is_sure: bool) -> tuple[Clause, Reading] | None:
    events = as_dated_events(grammar, clause, reference)
    dated = ((event, found) for event in events if (found := read_triple(grammar, event.text, events_only=True)))
    clause, found = next(dated, None) or (clause, read_triple(grammar, clause.text))
    if found is None:
        frame = read_frame(grammar, clause.text, guess_verb=is_sure)
        if frame and clause.negated and frame.bounds:
            # "No calls before ten" asserts a bound, which "no calls before eleven" replaces.
            return replace(clause, negated=False), replace(frame, qualifier="<not>")
        return (clause, frame) if frame else None
    reading, rule = found
    # Not moving somewhere and not hating something say nothing of where one lives or what one likes.
    if clause.negated and (rule.event or rule.denies):
        return None
    return replace(clause, changes=clause.changes or rule.event), reading


def _statement(grammar: Grammar, clause: Clause, reading: Reading, speaker: str) -> Statement:
    if clause.adds and reading.cardinality != "many":
        # A value that joins another must neither replace nor dispute it.
        reading = replace(reading, cardinality="many", qualifier=joined(reading.qualifier, "(additional)"))
    elif reading.cardinality == "one" and grammar.pronoun.match(reading.subject):
        # "She" may be someone else each time.
        reading = replace(reading, cardinality="unknown")
    name = speaker or OWNER
    frame = reading.frame and text_key(joined(reading.frame, reading.qualifier).replace(SELF, name))
    return Statement(
        subject="" if frame else reading.subject.replace(SELF, name),
        attribute="" if frame else joined(reading.attribute, reading.qualifier).replace(SELF, name),
        value=reading.value.replace(SELF, name),
        frame=frame,
        cardinality=reading.cardinality,
        negated=clause.negated or reading.denies,
        valid_from=clause.start.period_from if clause.start else None,
        valid_to=clause.end.period_to if clause.end else None,
        begins_by=clause.start.period_to if clause.start else None,
        subject_type="person" if reading.subject == SELF else subject_type(reading.attribute),
        value_type=reading.value_type,
        text=grammar.language.third_person(clause.sentence, SELF).replace(SELF, name) if speaker else clause.sentence,
        lasting=reading.lasting and not grammar.vague.search(joined(reading.subject, reading.value, reading.qualifier)),
    )
