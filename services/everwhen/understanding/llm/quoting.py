"""Finds the model's words in a text, allowing only for spacing and case."""

import unicodedata


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        kept = [(at, folded) for at, original in enumerate(text) for folded in _squeezed(original)]
        self._places = [at for at, _ in kept]
        self._squeezed = "".join(folded for _, folded in kept)

    def find(self, words: str) -> slice | None:
        """Where the words first stand whole: "10" is not in "110" or "10.5", nor "Ann" in "planned"."""
        wanted = _squeezed(words)
        at = self._squeezed.find(wanted) if wanted else -1
        while at >= 0:
            start, stop = self._places[at], self._places[at + len(wanted) - 1] + 1
            if not (self._splits(start) or self._splits(stop)):
                return slice(start, stop)
            at = self._squeezed.find(wanted, at + 1)
        return None

    def __contains__(self, words: str) -> bool:
        return self.find(words) is not None

    def _splits(self, at: int) -> bool:
        """Whether a cut here falls inside a number or a word. Scripts without case may be cut anywhere."""
        if not 0 < at < len(self.text):
            return False
        before, after = self.text[at - 1], self.text[at]
        if before.isdecimal():
            return after.isdecimal() or (after in ".," and self.text[at + 1 : at + 2].isdecimal())
        if after.isdecimal():
            return before in ".," and at > 1 and self.text[at - 2].isdecimal()
        return _has_case(before) and _has_case(after)


def width(text: str) -> int:
    """Letters and digits, with those of Chinese, Japanese and Korean counted twice."""
    return sum(2 if is_wide(character) else 1 for character in text if character.isalnum())


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) == "W"


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())


def _has_case(character: str) -> bool:
    return character.islower() or character.isupper()
