"""The way in: one sentence to one statement."""

import re
import unicodedata
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache

from everwhen.text.keys import text_key
from everwhen.understanding.rules.statements import chinese, english, german, spanish
from everwhen.understanding.rules.statements.clauses import Clause, as_dated_event, plain_clause
from everwhen.understanding.rules.statements.foreign import is_foreign
from everwhen.understanding.rules.statements.frames import read_frame
from everwhen.understanding.rules.statements.grammar import Grammar
from everwhen.understanding.rules.statements.language import SELF
from everwhen.understanding.rules.statements.phrases import joined
from everwhen.understanding.rules.statements.statement import OWNER, Reading, Statement
from everwhen.understanding.rules.statements.triples import read_triple

# The cap also bounds what any pattern can cost.
_LONGEST_SENTENCE = 400
_LANGUAGES = {module.LANGUAGE.code: module.LANGUAGE for module in (english, german, spanish, chinese)}
_HAN = re.compile("[\u3400-\u9fff]")
_NOT_ONE_ASSERTION = re.compile(
    r"[?？¿;；`{}\0]|[。！].|!\s|(?:[^\W\d_]{4}|[a-z]{2}\))(?<!Prof)(?<!Corp)\.\s+[A-ZÀ-Þ]|\s\.\s|\.\.\.|…"
)
_LONGEST_LASTING_SUBJECT = 5  # in words
_LONGEST_LASTING_VALUE = 60


def read_statement(text: str, reference: datetime, speaker: str = "") -> Statement | None:
    """What one sentence states, or None if it is stored alone and touches nothing. Never raises.

    Dates are resolved against `reference`, in UTC if that has no offset.
    """
    if len(text) > _LONGEST_SENTENCE:
        return None
    sentence = " ".join(unicodedata.normalize("NFC", text).replace("’", "'").split()).rstrip(".!。！ ")
    if not sentence or _NOT_ONE_ASSERTION.search(sentence) or SELF in sentence or is_foreign(sentence):
        return None
    if reference.utcoffset() is None:
        reference = reference.replace(tzinfo=UTC)
    grammars = _likely_grammars(sentence)
    for grammar in grammars:
        clause = plain_clause(grammar, sentence, reference)
        if clause is None:
            return None
        if found := _read(grammar, clause, reference, is_sure=len(grammars) == 1):
            return _statement(grammar, *found, text, speaker.strip())
    return None


@cache
def grammar_of(code: str) -> Grammar:
    return Grammar(_LANGUAGES[code])


def _likely_grammars(sentence: str) -> list[Grammar]:
    """The languages with most of their common words in the sentence: all of them, if it has none."""
    if _HAN.search(sentence) and not grammar_of("en").finite.search(sentence):
        return [grammar_of("zh")]
    words = set(sentence.lower().split())
    votes = {code: len(words & _markers(code)) for code in _LANGUAGES if code != "zh"}
    return [grammar_of(code) for code, count in votes.items() if count == max(votes.values())]


@cache
def _markers(code: str) -> frozenset[str]:
    return frozenset(_LANGUAGES[code].markers.split())


def _read(grammar: Grammar, clause: Clause, reference: datetime, *, is_sure: bool) -> tuple[Clause, Reading] | None:
    event = as_dated_event(grammar, clause, reference)
    if event and (found := read_triple(grammar, event.text, events_only=True)):
        clause = event
    else:
        found = read_triple(grammar, clause.text)
    if found is None:
        frame = read_frame(grammar, clause.text, guess_verb=is_sure)
        if frame and clause.negated and frame.bounds:
            # "No calls before ten" asserts a bound, which "no calls before eleven" replaces.
            return replace(clause, negated=False), replace(frame, qualifier="<not>")
        return (clause, frame) if frame else None
    reading, rule = found
    # Not moving somewhere and not hating something say nothing of where one lives or what one likes.
    return None if clause.negated and (rule.event or rule.denies) else (clause, reading)


def _statement(grammar: Grammar, clause: Clause, reading: Reading, text: str, speaker: str) -> Statement:
    if clause.addition and reading.cardinality != "many":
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
        valid_from=clause.valid_from,
        valid_to=clause.valid_to,
        begins_by=clause.begins_by,
        subject_type="person" if reading.subject == SELF else reading.subject_type,
        value_type=reading.value_type,
        text=_standing_alone(grammar, text, speaker),
        lasting=reading.lasting and _is_definite(grammar, reading),
    )


def _is_definite(grammar: Grammar, reading: Reading) -> bool:
    """Whether subject and value are short, and name something outside their conversation."""
    if grammar.vague.match(reading.subject) or grammar.vague.search(joined(reading.value, reading.qualifier)):
        return False
    return len(reading.subject.split()) <= _LONGEST_LASTING_SUBJECT and len(reading.value) <= _LONGEST_LASTING_VALUE


def _standing_alone(grammar: Grammar, text: str, speaker: str) -> str:
    if not speaker:
        return text
    named = grammar.language.third_person(text.strip().replace("’", "'"), SELF)
    return named.replace(SELF, speaker) if SELF in named else text
