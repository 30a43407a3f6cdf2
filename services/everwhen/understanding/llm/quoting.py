"""Finds the model's words in a turn, whatever it has done to their spacing, case, accents and punctuation."""

import re
import unicodedata
from collections.abc import Iterator

from everwhen.memory.follow_ups import Span

_OPENING = re.compile(r"```|~~~|`[^`\n]{1,200}`|<([^\W\d][\w:.-]{0,40})(?:\s[^<>]{0,300})?>")
_CLOSING = re.compile(r"```|~~~|</[\w:.-]{1,41}>")
_GAP = re.compile(r"\.{3,}|…")


def blocks(text: str) -> Iterator[Span]:
    """Fenced code, and what stands between a tag and its closing one, such as recalled memory.

    A tag within inline code opens nothing.
    """
    place, last = 0, {found[0]: found.start() for found in _CLOSING.finditer(text)}
    while opening := _OPENING.search(text, place):
        closing, place = f"</{opening[1]}>" if opening[1] else opening[0], opening.end()
        if last.get(closing, -1) >= place:
            yield opening.start(), (place := text.index(closing, place) + len(closing))


def squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


class Source:
    """A stretch of a text. Places are those in all of the text."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self._text = text
        self._blocks = [span for span in blocks(text) if span[1] > start and span[0] < end]
        kept = [(at, folded) for at in range(start, end) for folded in squeezed(text[at])]
        self._places = [at for at, _ in kept]
        self._squeezed = "".join(folded for _, folded in kept)

    def find(self, words: str) -> Span | None:
        """Where they first stand, other than within a block. An ellipsis may leave some out."""
        pieces = list(filter(None, map(squeezed, _GAP.split(words))))
        for first, last in self._whole(pieces[0], 0) if pieces else ():
            for piece in pieces[1:]:
                if (following := next(self._whole(piece, last + 1), None)) is None:
                    return None
                last = following[1]
            span = self._places[first], self._places[last] + 1
            if not any(start <= span[0] and span[1] <= end for start, end in self._blocks):
                return span
        return None

    def _whole(self, wanted: str, at: int) -> Iterator[Span]:
        """ "10" is not in "110" or "10.5", nor "Ann" in "planned"."""
        while (at := self._squeezed.find(wanted, at)) >= 0:
            last = at + len(wanted) - 1
            if not (self._splits(self._places[at]) or self._splits(self._places[last] + 1)):
                yield at, last
            at += 1

    def _splits(self, at: int) -> bool:
        """Whether a cut here falls inside a number or a word. Scripts without case may be cut anywhere."""
        if not 0 < at < len(self._text):
            return False
        before, after = self._text[at - 1], self._text[at]
        if before.isdecimal():
            return after.isdecimal() or (after in ".," and self._text[at + 1 : at + 2].isdecimal())
        if after.isdecimal():
            return before in ".," and at > 1 and self._text[at - 2].isdecimal()
        return _has_case(before) and _has_case(after)


def _has_case(character: str) -> bool:
    return character.islower() or character.isupper()
