"""What the memory does with two statements, the second newer, reduced to its slot rules."""

from datetime import UTC, datetime

from everwhen.text.attributes import known_attribute
from everwhen.text.keys import attribute_key, subject_key, text_key, value_key
from everwhen.understanding.rules.statements import Statement, read_statement

NOW = datetime(2026, 6, 15, 12, tzinfo=UTC)


def slot(statement: Statement) -> tuple[str, ...]:
    if statement.frame:
        return (statement.frame,)
    key = attribute_key(statement.attribute)
    known = known_attribute(key)
    return subject_key(statement.subject), known.key if known else key


def outcome(older: str, newer: str) -> str:
    """One of "same", "replace", "conflict" and "coexist"."""
    if text_key(older) == text_key(newer):
        return "same"
    first, second = read_statement(older, NOW), read_statement(newer, NOW)
    if first is None or second is None or slot(first) != slot(second):
        return "coexist"
    if value_key(first.value) == value_key(second.value):
        return "same" if first.negated == second.negated else "replace"
    if first.negated or second.negated:
        return "coexist"
    cardinality = first.cardinality if first.cardinality == second.cardinality else "unknown"
    return {"one": "replace", "many": "coexist", "unknown": "conflict"}[cardinality]
