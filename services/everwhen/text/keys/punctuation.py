"""Which punctuation only closes or quotes a text, and which belongs to it."""

import re

_STOPS = ".,;:。｡．，、；：।"
_ABBREVIATION = re.compile(
    r"(?<![\w.@/])(?:(?:[^\W\d_]{1,2}\.)+[^\W\d_]|[^\W\d_]\. [^\W\d_]"
    r"|inc|ltd|co|corp|bros|jr|sr|etc|usw|str|c[ií]a)\.\Z",
    re.IGNORECASE,
)
_LONGEST_ABBREVIATION = 24
# An opening mark follows no letter or digit, which spares O'Neill and 5" x 3".
_QUOTED = re.compile(r"""(?<![a-z0-9])(?:"([^"]++)"|'([^']++)')(?![a-z0-9])""")
_WORD_CHARACTER = re.compile(r"\w")


def without_closing_punctuation(text: str) -> str:
    """A subject or value as it is stored: without outer blanks and one closing full stop, comma, colon or semicolon.

    The mark stays where it may be part of the text: after an abbreviation ("U.S.", "Fennwerk Inc."), after a blank
    ("git add .") and after another such mark ("wait...", "fe80::"). "!" and "?" always stay, because nothing tells
    "Yahoo!" from "Graz!"; keys ignore the "!" anyway. A text that is not blank never becomes empty.
    """
    text = text.strip()
    if len(text) < 2 or text[-1] not in _STOPS or text[-2] in _STOPS or text[-2].isspace():
        return text
    return text if _ABBREVIATION.search(text, max(0, len(text) - _LONGEST_ABBREVIATION)) else text[:-1]


def bare(folded: str) -> str:
    """A folded text without paired quotes and closing punctuation. A closing "?" stays: a question states nothing."""
    if '"' in folded or "'" in folded:
        folded = " ".join(_QUOTED.sub(_unquoted, folded).split())
    if folded.startswith("¡") or (folded.startswith("¿") and "?" in folded):
        folded = folded[1:].lstrip()
    folded = folded.removesuffix(" .")
    body = folded.rstrip(".!,;।")
    if body.endswith(":") and not body.endswith("::"):
        body = body[:-1]
    # Marks that stand apart are being talked about: "the separator is ;".
    return body if body and not body.endswith(" ") else folded


def _unquoted(quoted: re.Match[str]) -> str:
    inner = quoted[1] or quoted[2]
    return inner if _WORD_CHARACTER.search(inner) else quoted[0]
