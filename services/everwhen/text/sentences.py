"""Cuts a text into sentences."""

import re
from collections.abc import Iterator

_END = re.compile(r"""[.!?…]++["'”“»)]*+(?=\s|\Z|[\u4e00-\u9fff])|[。！？]++[”」』）]*+|\n""")
_ABBREVIATION = re.compile(
    r"(?<![\w'’@-])(?:(?i:mrs?|ms|dr|dra|prof|hr|fr|sra?|st|mt|nr|núm|ca|approx|vs|bzw|ggf|evtl|inkl|zzgl|bzgl|wg|tel"
    r"|e\.g|i\.e|z\.b|d\.h|u\.a|avda|dpto)|(?<!\.)[A-HJ-Z]|[zdu]|Co(?=\. (?:KG|Ltd))"
    r"|(?!S\.[AL]|U\.[SK]|[BN]\.V|[AP]\.M|D\.C|L\.A)[A-Z]\.[A-Z])\."
)
# These may end a sentence as well, so the next word decides.
_OPEN_ENDED = re.compile(r"(?:[0-9]|\b(?i:inc|ltd|corp|co|etc|usw|jr|mio|[a-z]\.[a-z]))\.\Z")
_GOES_ON = re.compile(r" (?:[a-zäöü0-9(]|Euro)")
_ORDINAL = re.compile(r"(?<![0-9.,:-])[0-9]{1,2}\. (?:Jan|Feb|Mär|Apr|Mai|Ju[nl]i|Aug|Sep|Okt|Nov|Dez|Stock|Quartal)")


def sentences(text: str) -> Iterator[str]:
    """The sentences that are not blank, with their closing marks. A line break always ends one."""
    start = 0
    for end in _END.finditer(text):
        if end[0] == "." and _is_inner_dot(text, end.start()):
            continue
        if sentence := text[start : end.end()].strip():
            yield sentence
        start = end.end()
    if sentence := text[start:].strip():
        yield sentence


def _is_inner_dot(text: str, dot: int) -> bool:
    near = max(0, dot - 7)
    if any(found.end() == dot + 1 for found in _ABBREVIATION.finditer(text, near, dot + 5)):
        return True
    if not _OPEN_ENDED.search(text, near, dot + 1):
        return False
    return bool(_GOES_ON.match(text, dot + 1) or any(_ORDINAL.match(text, max(0, dot - n)) for n in (1, 2)))
