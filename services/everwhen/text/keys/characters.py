"""Folds case, accents, width and typographic variants, one character at a time.

NFKC and "drop every mark" are both too blunt: the first makes 10² into 102, and the second confuses words in Hindi,
Thai, Japanese and Russian.
"""

import re
import unicodedata

# Ranges for a character class.
HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
KANA = "\u3040-\u30ff"

_INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufe0e\ufe0f\ufeff"
_VARIANTS = (
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    # The blank keeps a list such as 100，200 from being read as one number.
    | {"，": ", ", "、": ", ", "。": ".", "｡": ".", "…": "..."}
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("‘’‚‹›ʼ´", "'")
    | dict.fromkeys("“”„«»「」『』《》", '"')
    | dict.fromkeys(_INVISIBLE, "")
)
_LOOSE_ACCENTS = re.compile("(?<=[a-zα-ω])[\u0300-\u036f]+")
# Bounded, because composing takes quadratic time in a run of marks.
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]{1,128}")
_MAY_COMPOSE = re.compile("[^\\x00-\u02ff\u2010-\u20bf\u4e00-\u9fff]")


def _folded(character: str) -> str:
    if character in _VARIANTS:
        return _VARIANTS[character]
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    if unicodedata.decomposition(character).startswith(("<wide>", "<narrow>")):
        character = unicodedata.normalize("NFKC", character)
    character = character.casefold()
    bare = _LOOSE_ACCENTS.sub(
        "", "".join(_VARIANTS.get(part, part) for part in unicodedata.normalize("NFD", character))
    )
    return unicodedata.normalize("NFC", bare)


class _Table(dict[int, str]):
    """Filled as characters are met. Only the first two planes are kept, the second for emoji, which bounds its size."""

    def __missing__(self, code: int) -> str:
        folded = _folded(chr(code))
        if code <= 0x1FFFF:
            self[code] = folded
        return folded


_TABLE = _Table()


def fold(text: str) -> str:
    """The text in lower case and without accents on Latin and Greek letters. Blanks are left alone."""
    if text.isascii():
        return text.lower()
    text = text.translate(_TABLE)
    if text.isascii() or not _MAY_COMPOSE.search(text):
        return text
    return _BEYOND_ASCII.sub(lambda run: unicodedata.normalize("NFC", run[0]), _LOOSE_ACCENTS.sub("", text))
