"""Reads one plain sentence in English, German, Spanish or Chinese as a statement about a slot.

Each language is a module of data in the notation of `language`. `reader` picks the language, `clauses` sets aside
person, negation, change words and dates, `triples` and `copulas` look for a subject, attribute and value, `kinds`
checks the value, and `frames` takes what is left. A wrong "one" ends a true fact, so what is in doubt only disputes.
"""

from everwhen.understanding.rules.statements.reader import read_statement
from everwhen.understanding.rules.statements.statement import OWNER, Statement

__all__ = ["OWNER", "Statement", "read_statement"]
