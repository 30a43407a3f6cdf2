"""How English states things."""

from everwhen.understanding.rules.statements.english.sentences import LANGUAGE

__all__ = ["LANGUAGE"]
