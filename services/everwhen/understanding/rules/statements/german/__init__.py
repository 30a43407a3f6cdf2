"""How German states things."""

from everwhen.understanding.rules.statements.german.sentences import LANGUAGE

__all__ = ["LANGUAGE"]
