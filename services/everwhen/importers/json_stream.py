"""Reads JSON and JSON Lines one record at a time, and carries on after a broken one.

Streaming parsers stop for good at the first error. Here the standard decoder runs over a sliding window, so that after
an error the search can go on for the next object that the format accepts.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TextIO

from everwhen.importers import decoding
from everwhen.importers.failures import FILE_FAILURES, BadInputError, explain
from everwhen.importers.json_values import Object, mapping, objects
from everwhen.importers.records import Position, Unreadable
from everwhen.importers.sources import Source

RECORD_CHARACTERS = 128 * 1024 * 1024
_STEP = 1024 * 1024
_MOST_FAILURES = 2000

_DECODER = json.JSONDecoder(strict=False)
_FILLER = re.compile(r"(?:[\s,\ufeff\0\x1a\x1e]++|//[^\n]*+\n)*")
_WRAPPER = re.compile(r'\{\s*+"conversations"\s*+:\s*+\[(?!\s*+\{\s*+"(?:role|content)")')
_WRAPPER_END = re.compile(r'\}|"[^"]{0,200}+"\s*+:')
_OBJECT_START = re.compile(r'\{\s{0,200}+"')
_OBJECT_LINE = re.compile(r"^\{.*\},?[ \t]*+$", re.M)

Accepts = Callable[[Object], bool]


class Item(NamedTuple):
    value: Any
    position: Position
    group: int = 0
    """Which of the file's top-level arrays it is in."""


def decode(text: str | bytes) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise _invalid(error) from error


def _invalid(error: Exception) -> BadInputError:
    if isinstance(error, RecursionError):
        return BadInputError("is nested too deeply")
    cause = (
        error.msg.removesuffix(" at").removesuffix(" starting") if isinstance(error, json.JSONDecodeError) else error
    )
    return BadInputError(f"is not valid JSON, or is cut off: {cause}")


def is_lines(head: str) -> bool:
    """Whether the text is JSON Lines, though its first line may be broken."""
    if head.lstrip().startswith("[") or _WRAPPER.match(head.lstrip()):
        return False
    lines = [line for line in map(str.strip, head.split("\n", 100)[:100]) if line]
    if lines and lines[0].startswith("{"):
        return len(lines) > 1 and not lines[0].endswith(("{", "[")) and bool(_OBJECT_LINE.search(head))
    return 2 * sum(bool(_OBJECT_LINE.match(line)) for line in lines) >= len(lines) > 1


def items(source: Source, accepts: Accepts, *, most: int | None = None) -> Iterator[Item | Unreadable]:
    """The lines, the elements of an array or of `{"conversations": […]}`, or the one value.

    With `most`, reading ends after about that many characters, and larger records count as unreadable.
    """
    try:
        yield from _items(source, accepts, most)
    except FILE_FAILURES as error:
        # Not raised, so that a format which gathers its records first still gives those that came before.
        yield Unreadable(explain(error), source.position)


def _items(source: Source, accepts: Accepts, most: int | None) -> Iterator[Item | Unreadable]:
    by_line = is_lines(decoding.head(source) or "")
    with decoding.open_text(source) as stream:
        if by_line:
            yield from line_items(_lines(stream, most), source.position)
            return
        for item in _Document(stream, source.position, accepts, most).items():
            inner = objects(mapping(item.value).get("conversations")) if isinstance(item, Item) else []
            if inner and "role" not in inner[0]:
                yield from (Item(each, source.position.at(record=number)) for number, each in enumerate(inner, 1))
            else:
                yield item


def _lines(stream: TextIO, most: int | None) -> Iterator[str | None]:
    size = 0
    while (most is None or size < 3 * most) and (line := stream.readline(most or RECORD_CHARACTERS)):
        size += len(line)
        if len(line) < (most or RECORD_CHARACTERS):
            yield line
            continue
        while line and not line.endswith("\n"):
            line = stream.readline(_STEP)
        yield None


def line_items(lines: Iterable[str | None], position: Position, first: int = 1) -> Iterator[Item | Unreadable]:
    """None stands for a line that is too long. Two records on one line come from appending to an unended file."""
    for number, line in enumerate(lines, first):
        if line is None:
            yield Unreadable(f"has more than {RECORD_CHARACTERS:,} characters", position.at(number))
            continue
        end = 0
        while (start := _after(_FILLER, line, end)) < len(line):
            try:
                value, end = _DECODER.raw_decode(line, start)
            except (ValueError, RecursionError) as error:
                yield Unreadable(str(_invalid(error)), position.at(number))
                break
            if not isinstance(value, dict | list):
                yield Unreadable("is not a JSON object", position.at(number))
                break
            yield Item(value, position.at(number))


def _after(pattern: re.Pattern[str], text: str, start: int) -> int:
    return match.end() if (match := pattern.match(text, start)) else start


class _Document:
    def __init__(self, stream: TextIO, position: Position, accepts: Accepts, most: int | None) -> None:
        self._stream, self._position, self._accepts, self._most = stream, position, accepts, most
        self._text, self._at = "", 0
        self._line, self._counted = 1, 0
        self._read = self._failures = 0
        self._in_array = self._wrapped = False

    def items(self) -> Iterator[Item | Unreadable]:
        number = group = 0
        while character := self._peek():
            if self._structure(character):
                group += character == "["
                continue
            number += 1
            position = self._position.at(self._line_here(), number)
            try:
                value = self._value()
            except BadInputError as error:
                yield Unreadable(str(error), position)
                for value in self._salvage():
                    number += 1
                    yield Item(value, self._position.at(self._line_here(), number), group)
            else:
                yield Item(value, position, group)
        if self._in_array:
            yield Unreadable("is cut off: the list never ends", self._position.at(self._line_here(), number + 1))

    def _structure(self, character: str) -> bool:
        """Pass over what surrounds the records, if that is what comes next."""
        if character == ("]" if self._in_array else "["):
            self._in_array = not self._in_array
            self._at += 1
        elif self._in_array:
            return False
        elif self._wrapped and (match := _WRAPPER_END.match(self._text, self._at)):
            self._at, self._wrapped = match.end(), character != "}"
            if self._wrapped and self._peek():
                self._value()
        elif match := _WRAPPER.match(self._text, self._at):
            self._at, self._in_array, self._wrapped = match.end(), True, True
        else:
            return False
        return True

    def _salvage(self) -> Iterator[Object]:
        """The accepted objects after an error. In an array the first is enough to find the rhythm again."""
        in_array, self._in_array, self._wrapped = self._in_array, False, self._wrapped and self._in_array
        self._at += 1
        while True:
            if not (match := _OBJECT_START.search(self._text, self._at)):
                self._at = max(self._at, len(self._text) - 256)
                if self._more():
                    continue
                self._at = len(self._text)
                return
            self._at = match.start()
            try:
                value = self._value()
            except BadInputError:
                # It encloses the error that was reported, or lies in the same damaged stretch.
                if self._failures > _MOST_FAILURES:
                    raise
                self._at += 1
                continue
            if self._accepts(value):
                yield value
                if in_array or self._text.startswith("\n{", self._at):
                    self._in_array = in_array
                    return

    def _value(self) -> Any:
        while self._failures <= _MOST_FAILURES:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except (ValueError, RecursionError) as error:
                short = isinstance(error, json.JSONDecodeError) and (
                    error.pos > len(self._text) - 16 or error.msg.startswith("Unterminated")
                )
                failure = _invalid(error)
            else:
                self._at = end
                return value
            if short and len(self._text) - self._at >= (self._most or RECORD_CHARACTERS):
                failure = BadInputError(f"has more than {RECORD_CHARACTERS:,} characters")
            elif short and self._more():
                continue
            self._failures += 1
            raise failure
        raise BadInputError(f"has more than {_MOST_FAILURES:,} errors in its JSON, so the rest was not read")

    def _peek(self) -> str:
        """The next character that matters, with enough text after it to recognise a wrapper."""
        while True:
            self._at = _after(_FILLER, self._text, self._at)
            if len(self._text) - self._at > 1024 or not self._more():
                return self._text[self._at : self._at + 1]

    def _more(self) -> bool:
        """Drop what was read and at least double the rest, so that retries take linear time in all."""
        if self._most is not None and self._read >= 3 * self._most:
            return False
        if not (more := self._stream.read(max(_STEP, len(self._text) - self._at))):
            return False
        self._line_here()
        self._text, self._at, self._counted = self._text[self._at :] + more, 0, 0
        self._read += len(more)
        return True

    def _line_here(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line
