"""Gemini in Google Takeout's default form: a page of cells, with dates in the user's language."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TextIO

from everwhen.importers import decoding, markup
from everwhen.importers.failures import BadInputError
from everwhen.importers.format import Format, Run
from everwhen.importers.formats.gemini import PRODUCT, Activity, conversations
from everwhen.importers.records import Position, Record, Skipped, Unreadable
from everwhen.importers.sources import Source
from everwhen.importers.times import day_comes_first

_CELL = '<div class="outer-cell'
_CONTENT = re.compile(r'<div class="content-cell[^<>]*+>')
_TITLE = re.compile(r'(?:mdl-typography--title"|<div class="header-cell[^<>]{0,200}+><p)>([^<]{0,200}+)')
_BREAK = re.compile(r"<br ?/?>")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_CLOCK = re.compile(r"(?<![\d.])\d{1,2}([:.])\d\d\1\d\d(?!\d)")
_DATE_CHARACTERS = 70


def _matches(source: Source, head: str) -> bool:
    start = head.find(_CELL)
    is_page = start >= 0 and head.lstrip().startswith("<")
    return is_page and any(PRODUCT.search(title[1]) for title in _TITLE.finditer(head, start))


def _read(source: Source, run: Run) -> Iterator[Record]:
    activities = []
    with decoding.open_text(source) as stream:
        for number, cell in enumerate(_cells(stream), 1):
            position = source.position.at(record=number)
            if (title := _TITLE.search(cell)) and not PRODUCT.search(title[1]):
                yield Skipped("an activity in another of Google's products", position)
                continue
            try:
                activities.append(_activity(cell, position))
            except BadInputError as error:
                yield Unreadable(str(error), position)
    options = run.options
    if options.day_first is None:
        options = replace(options, day_first=day_comes_first(str(each.time) for each in activities))
    yield from conversations(activities, options)


def _cells(stream: TextIO) -> Iterator[str]:
    """What follows each opening of a cell. The page is one line, of any length."""
    rest, opened = "", False
    while more := stream.read(max(decoding.HEAD_BYTES, len(rest))):
        *complete, rest = (rest + more).split(_CELL)
        for cell in complete:
            if opened:
                yield cell
            opened = True
        if len(rest) > decoding.WHOLE_CHARACTERS:
            raise BadInputError(f"has a cell of more than {decoding.WHOLE_CHARACTERS:,} characters")
    if opened:
        yield rest


def _activity(cell: str, position: Position) -> Activity:
    _, body, *others = [*_CONTENT.split(cell), ""]
    if "</div>" not in body and len(others) < 2:
        raise BadInputError("is cut off, or has no content")
    lines = _BREAK.split(body)
    # The first line is the prompt, even if that is a date.
    dated = next((number for number, line in enumerate(lines) if number and _is_date(line)), None)
    if dated is None:
        raise BadInputError("has no date, so its prompt cannot be told from its answer")
    files = [number for number in range(1, dated) if lines[number].startswith("-") and "<a " in lines[number]]
    # A line that counts the files comes before them.
    prompt = lines[: max(files[0] - 1, 1)] if files else lines[:dated]
    return Activity(
        title="\n".join(map(markup.without_tags, prompt)).strip(),
        answer=markup.html_text("<br>".join(lines[dated + 1 :])),
        time=markup.without_tags(lines[dated]),
        links=" ".join(others) + " ".join(line for line in prompt if "<a " in line),
        attachments=", ".join(markup.without_tags(lines[number]).lstrip("- \xa0") for number in files),
        position=position,
    )


def _is_date(line: str) -> bool:
    """By shape alone, so that a date in an unknown language costs only the time."""
    text = markup.without_tags(line).strip() if len(line) < 4 * _DATE_CHARACTERS else ""
    return len(text) <= _DATE_CHARACTERS and "\n" not in text and bool(_YEAR.search(text) and _CLOCK.search(text))


FORMAT = Format("gemini", "Gemini", _read, matches=_matches, export=True, utc=True)
