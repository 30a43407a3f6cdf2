"""Misspells two words of a question, the same way each time."""

import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import ascii_lowercase

from everwhen_client.errors import invalid

_WORD = re.compile(r"[^\W\d_]{5,}")


def read_misspellings(path: Path) -> dict[str, list[str]]:
    """From lines such as `recieve->receive`, as in codespell's dictionary."""
    try:
        pairs = re.findall(r"^(\w+)->(\w+),?\s*$", path.read_text(encoding="utf-8-sig"), re.M)
    except (OSError, ValueError) as error:
        raise invalid(str(path), f"cannot be read: {error}") from error
    if not pairs:
        raise invalid(str(path), "has no line like recieve->receive")
    known = defaultdict(list)
    for wrong, right in pairs:
        known[right].append(wrong)
    return dict(known)


def misspelt(text: str, known: Mapping[str, Sequence[str]]) -> str:
    """Words of five letters or more. With `known` misspellings only those are used, and otherwise one slip a word."""
    draw = random.Random(text)
    words = [found for found in _WORD.finditer(text) if not known or found[0].lower() in known]
    for found in sorted(draw.sample(words, min(2, len(words))), key=lambda found: -found.start()):
        wrong = draw.choice(known[found[0].lower()]) if known else _slipped(found[0], draw)
        text = text[: found.start()] + (wrong.capitalize() if found[0].istitle() else wrong) + text[found.end() :]
    return text


def _slipped(word: str, draw: random.Random) -> str:
    at = draw.randrange(1, len(word) - 1)
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    slips = tail, letter * 2 + tail, tail[0] + letter + tail[1:], draw.choice(ascii_lowercase) + tail
    return draw.choice([head + slip for slip in slips if head + slip != word])
