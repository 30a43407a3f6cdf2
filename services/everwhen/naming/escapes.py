"""A text as it read before a log, a URL, a page or a line break wrapped its words."""

import html
import re
from urllib.parse import unquote

_WRAPPED = re.compile(r"\\[nrtu]|%[0-9A-F]{2}|&#?\w{2,8};|[-\u00ad] ?\r?\n")
_ESCAPE = re.compile(r"\\{1,4}(?:([nrt])|u(?![dD][89a-fA-F])([0-9a-fA-F]{4}))")
_ENTITY = re.compile(r"&#?\w{2,8};")
_HYPHENATION = re.compile(r"(?<=[^\W\d_])[-\u00ad] ?\r?\n[ \t>]{0,40}+(?=([^\W\d_]))")
_BLANKS = {"n": "\n", "r": "\r", "t": "\t"}


def unescaped(text: str) -> str:
    if not _WRAPPED.search(text):
        return text
    text = _ESCAPE.sub(lambda found: _BLANKS[found[1]] if found[1] else chr(int(found[2], 16)), text)
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), unquote(text))
    return _HYPHENATION.sub(_rejoined, text)


def _rejoined(found: re.Match[str]) -> str:
    """The hyphen of Anne-Marie is part of the name."""
    return "-" if found[1].isupper() and found.string[found.start() - 1].islower() else ""
