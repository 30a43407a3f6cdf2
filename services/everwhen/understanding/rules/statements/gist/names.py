"""Takes the names out of a sentence, and leaves ¤ for each."""

import re

from everwhen.understanding.rules.statements.gist import words

VALUE, NAME = "§", "¤"
CAPITALISED = r"[A-ZÀ-Þ][^\W_]*(?:[-&][^\W_]+|'(?!s\b)[^\W_]+)*"

_LINKS = r"(?:&|van|von|de|der|(?<=Bank )of|(?<=University )of)"
_NAMES = re.compile(rf"(?<![\w'-]){CAPITALISED}(?: (?:{_LINKS} )*{CAPITALISED})*(?:(?<=Inc|Ltd)\.)?")
_TOKEN = re.compile(r"[§¤]|'s\b|[^\W_]+(?:(?:-|'(?!s\b))[^\W_]+)*|\S")
# What follows the name in "Mark Acme as ...", and does not in "Mark Jones has ...".
_AFTER_AN_ORDER = re.compile(r" (?:as|down|to|over|at|the|§)(?!\w)")


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def _is_an_opener(found: re.Match[str]) -> bool:
    """Whether the first word of a sentence has its capital for that reason alone."""
    first, *rest = found[0].lower().split(" ")
    if not rest:
        return first in words.KNOWN | words.OPENERS | words.ORDERS
    if len(rest) == 1 and rest[0] in words.COMPANY_WORDS:
        return False
    if first in words.ORDERS:
        return bool(_AFTER_AN_ORDER.match(found.string, found.end()))
    return first in words.OPENERS | words.ADVERBS | words.FRAMING


def without_names(text: str, most: int = 2) -> tuple[str, list[str]]:
    """With more than `most` names, one that is only the sentence's first word is taken to be none."""
    names = []

    def replaced(found: re.Match[str]) -> str:
        parts = found[0].split(" ")
        if found.start() == 0 and _is_an_opener(found):
            parts.pop(0)
        # "I" and "AML"
        while parts and parts[0].lower() in words.KNOWN and (parts[0].isupper() or "'" in parts[0]):
            parts.pop(0)
        if not parts:
            return found[0]
        names.append(" ".join(parts))
        return found[0].removesuffix(names[-1]) + NAME

    marked = _NAMES.sub(replaced, text)
    if len(names) > most and marked.startswith(NAME) and " " not in names[0]:
        return marked.replace(NAME, names[0], 1), names[1:]
    return marked, names
