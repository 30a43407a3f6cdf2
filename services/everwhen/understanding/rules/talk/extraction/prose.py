"""Keeps of a turn only what its speaker says in their own words."""

import re

_LONGEST_TURN = 200_000
# More running text than this was pasted, not typed.
_LONGEST_PROSE = 2500
_LONGEST_TITLE = 6  # in words
# Stands for a quotation, and spoils its sentence.
QUOTATION = "\ufffc"

_FENCE = re.compile(
    r"(```|~~~|\"\"\"|''').*?(?:\1|\Z)"
    r"|<([^\W\d][\w:.-]{0,40}+)(?:\s[^<>]{0,300}+)?(?<!/)>.*?(?:</\2\s*+>|\Z)"
    r"|<(?:!--|\||<).*|\[(?P<label>(?i:[\w ]{0,20}(?:memor|context|system|inst|quote|recall)\w{0,8}))[^\]\n]{0,40}\]"
    r".*?(?:\[/(?P=label)\]|\Z)",
    re.DOTALL,
)
_STRAY_CLOSING_TAG = re.compile(r".*</[\w:.-]{1,40}>", re.DOTALL)
# A heading or a rule starts a document.
_DOCUMENT = re.compile(r"#{1,6} |[-=_*]{3}|\*\*[^*]+\*\*:?\Z|【")
_NOT_PROSE = re.compile(r"\s*+(?:[>|•*+·#\[{}]|[-–] |//|\$ |\(?(?:[0-9]{1,2}|[a-dA-D])(?:[.)] |、))|\t|    ")
_CODE = re.compile(r"[{}`]|[;(]\s*+\Z|[=!<>]=|=>|\w = |\w\(\)|\t")
_QUOTED = re.compile(
    r"\"[^\"]*+\"?|“[^”“]*+[”“]?|„[^“”\"]*+[“”\"]?|«[^»]*+»?|»[^«]*+«?|「[^」]*+」?|『[^』]*+』?"
    r"|(?<!\w)['‘](?=\w)(?:[^'’\n]|['’](?=\w)){1,400}+['’]"
)
_SPEECH = re.compile(r"(?i)[.!?。！？\n我是]|\b(?:i|my|we|is|are|ich|mein\w*|ist|yo|mi|es|soy)\b")


def own_words(text: str) -> str:
    """The text without fenced blocks, quoted lines, lists and code, and with `QUOTATION` for each quotation.

    A fence that is never closed runs to the end. A quoted title stays. A pasted document leaves nothing.
    """
    if len(text) > _LONGEST_TURN:
        return ""
    text = _FENCE.sub("\n", text)
    if "</" in text and (stray := _STRAY_CLOSING_TAG.match(text)):
        text = text[stray.end() :]
    lines = []
    for line in text.splitlines():
        if _DOCUMENT.match(line.strip()):
            break
        if line.strip() and not _NOT_PROSE.match(line) and not _CODE.search(line):
            lines.append(line)
    text = "\n".join(lines)
    return _QUOTED.sub(_title_or_quotation, text).replace("’", "'") if len(text) <= _LONGEST_PROSE else ""


def blanked(text: str) -> str:
    """The text with spaces for its fenced blocks, quoted lines, code and quotations. Lists and titles stay."""
    text = _FENCE.sub(lambda fenced: " " * len(fenced[0]), text)
    if "</" in text and (stray := _STRAY_CLOSING_TAG.match(text)):
        text = text[stray.end() :].rjust(len(text))
    return "\n".join(
        " " * len(line) if line.lstrip().startswith(">") or _CODE.search(line) else _QUOTED.sub(_title_or_blank, line)
        for line in text.split("\n")
    )


def _title_or_blank(quoted: re.Match[str]) -> str:
    return quoted[0] if _title_or_quotation(quoted) == quoted[0] else " " * len(quoted[0])


def _title_or_quotation(quoted: re.Match[str]) -> str:
    words = quoted[0]
    starts_a_line = quoted.start() == 0 or quoted.string[quoted.start() - 1] == "\n"
    if not starts_a_line and len(words.split()) <= _LONGEST_TITLE and not _SPEECH.search(words):
        return words
    return f"{QUOTATION}." if words[-2:-1] in tuple(".!?。！？") else QUOTATION
