"""How Chinese states things."""

from everwhen.understanding.rules.statements.chinese.sentences import LANGUAGE

__all__ = ["LANGUAGE"]
