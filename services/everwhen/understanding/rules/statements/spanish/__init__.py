"""How Spanish states things."""

from everwhen.understanding.rules.statements.spanish.sentences import LANGUAGE

__all__ = ["LANGUAGE"]
