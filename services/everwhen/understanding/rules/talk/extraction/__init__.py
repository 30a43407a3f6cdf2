"""Lasting statements from a turn. Each language's cues are data in its own module."""

from everwhen.understanding.rules.talk.extraction.extractor import extract

__all__ = ["extract"]
