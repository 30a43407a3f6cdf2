"""The names in a text, for the knowledge graph. Each language's words are data in its own module."""

from everwhen.understanding.rules.talk.names.finder import Name, find_names

__all__ = ["Name", "find_names"]
