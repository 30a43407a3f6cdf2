"""Reads the batches of labelled pairs. README.md gives the format."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from everwhen.memory.follow_ups import Relation
from everwhen.understanding import parts

FOLDER = Path(__file__).with_name("pairs")

_SHARED = re.compile(r"(OLDER|NEWER) (en|de|es|zh): (.+)")
_PARTNER = re.compile(r"(changes|contradicts|same|compatible): (.+)")
_MARKED = re.compile("⟦(.*?)⟧")


class Pair(NamedTuple):
    batch: str
    language: str
    label: Relation
    older: str
    newer: str


def read_pairs() -> list[Pair]:
    return [pair for path in sorted(FOLDER.glob("*.txt")) for pair in _batch(path)]


def _batch(path: Path) -> Iterator[Pair]:
    shared = None
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if found := _SHARED.fullmatch(line):
            shared = found
        elif shared and (partner := _PARTNER.fullmatch(line)):
            texts = _as_judged(shared[3]), _as_judged(partner[2])
            yield Pair(path.stem, shared[2], Relation(partner[1]), *(texts if shared[1] == "OLDER" else texts[::-1]))
        elif line:
            raise ValueError(f"{path}, line {number}, is neither a shared message nor a partner of one")


def _as_judged(text: str) -> str:
    """Of a long message, the judge gets the sentence that matters."""
    plain, marked = text.replace("⟦", "").replace("⟧", ""), _MARKED.search(text)
    return marked[1] if marked and not parts.is_short(plain) else plain
