"""Finds a name with digits or marks: Berth 14, C++, an address, a path."""

import re
from collections.abc import Iterator

from everwhen.naming.mention import Doubt, Mention
from everwhen.naming.text import Text
from everwhen.text.keys import mentions

_PATH = re.compile(r"[^@]*[/\\][^@]*|[^@\s]+\.[a-z]{1,4}")


class Literal:
    def __init__(self, name: str) -> None:
        self._name = name
        self._is_in = mentions(name)
        # Case tells files apart, and so do the folders around them.
        self._exact = re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)") if _PATH.fullmatch(name) else None
        if "@" in name[1:]:
            self._exact = re.compile(rf"(?<![\w.+-]){re.escape(name)}(?![\w-]|\.\w)", re.IGNORECASE)

    def bearers(self) -> Iterator[tuple[str, str]]:
        yield from ()

    def mentions(self, text: Text) -> Iterator[Mention]:
        if self._is_in(text.text):
            start = max(0, text.text.lower().find(self._name.lower()))
            doubt = Doubt.SIMILAR if self._exact and not self._exact.search(text.text) else ""
            yield Mention(start, start + len(self._name), doubt, is_whole=True)
