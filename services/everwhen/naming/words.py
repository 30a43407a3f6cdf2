"""Finds one word of a name among a text's words."""

from everwhen.naming import cues, dictionary
from everwhen.naming.text import Text, spellings_of


class Part:
    def __init__(self, written: str) -> None:
        self.written = written
        self.spellings = spellings_of(written)
        self.key = min(self.spellings, key=len)
        # Where the name has "ue", a text may have "ü", which folds to "u".
        self._traces = self.spellings | {self.key.replace("ae", "a").replace("oe", "o").replace("ue", "u")}

    def may_be_in(self, text: Text) -> bool:
        """A quick test, which spares most texts from being cut into words."""
        return any(trace in text.folded for trace in self._traces)

    def is_at(self, text: Text, at: int) -> bool:
        word = text[at]
        return word.key in self.spellings or not (
            word.text.isascii() or self.spellings.isdisjoint(spellings_of(word.text))
        )

    def is_genitive_at(self, text: Text, at: int) -> bool:
        """As in "Toves Pass". Hans is not Han's, and "marks" is a word of its own."""
        word = text[at]
        if not word.key.endswith("s") or len(word.key) < 4 or self.spellings.isdisjoint(spellings_of(word.text[:-1])):
            return False
        return word.key not in cues.FIRST_NAMES and (word.text[0].isupper() or not text.is_ordinary(word.text))

    def is_within(self, text: Text, at: int) -> bool:
        """As in "Fennwerkvertrag" and "ToveBerg", and not in "stove"."""
        word = text[at]
        for spelling in self.spellings:
            if len(word.key) > len(spelling) + 1 and (word.key.startswith(spelling) or word.key.endswith(spelling)):
                cut = len(spelling) if word.key.startswith(spelling) else len(word.key) - len(spelling)
                marked = (word.text[cut : cut + 1].isupper() and not word.text.isupper()) or text.is_in_address(at)
                if (marked or len(spelling) > 4) and not text.is_ordinary(self.written):
                    return not dictionary.is_listed(word.text)
        return False
