"""Measures the date phrases against the DateTimeModel specs of Microsoft's Recognizers-Text."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

from everwhen.text.dates import DateMention, Grain, Prefer, Relation, find_dates
from everwhen_client.errors import InvalidArgumentError

# For the few cases that name no reference time; their dates are absolute.
_DEFAULT_REFERENCE = "2016-11-07T00:00:00"
_SCORED_TYPES = ("date", "daterange")
_READINGS: tuple[Prefer, ...] = ("past", "future")


@dataclass(frozen=True)
class DateScore:
    """Counts for one language; `evaluate_dates` defines them. `right` <= `overlapping` <= `found` <= `entities`."""

    language: str
    texts: int
    entities: int
    found: int
    overlapping: int
    right: int
    false_hits: int


@dataclass(frozen=True)
class _Value:
    """One labelled reading. A period that is open at one side has None there."""

    start: date | None
    end: date | None
    # Ranges with two stated ends, whose label gives the start of the last unit where we give its end.
    stated_ends: bool


@dataclass(frozen=True)
class _Entity:
    start: int
    end: int
    scored: bool
    values: tuple[_Value, ...]


@dataclass(frozen=True)
class _Case:
    text: str
    reference: datetime
    entities: tuple[_Entity, ...]


def evaluate_dates(folder: Path) -> list[DateScore]:
    """Scores each `<Language>.json` of `folder`, in order of name. The finder is not told the language.

    - `entities`: all labels of type date or daterange that resolve to a date, also of kinds that we do not support
      (holidays, fiscal years) and in cases that the specs mark as not supported.
    - `found`: those whose span overlaps one of our mentions. Spans need not be equal.
    - `right`: those found for which our period equals a labelled one. The specs give a past and a future reading of
      an ambiguous phrase, so either of ours counts; the choice between them is not measured. A range may end at the
      start of our last day, month or year, as the specs write it. Of an open period ("before May"), the stated side
      must be an edge of our period, and we must report a relation.
    - `overlapping`: those that are right or share a day with a labelled period. Differences of convention land here:
      for us "two weeks ago" is a week, for the specs a day.
    - `false_hits`: mentions that overlap no label of any type. The day within "tomorrow at five" is neither scored nor
      false. Nearly every text holds a date, so this says little about precision on ordinary prose.

    Raises `InvalidArgumentError` for a folder without specs and for a file that is not one.
    """
    if not folder.is_dir():
        raise InvalidArgumentError(f"{folder} is not a folder")
    files = sorted(folder.glob("*.json"))
    if not files:
        raise InvalidArgumentError(f"{folder} holds no specs such as English.json")
    return [_score(file.stem, _read_cases(file)) for file in files]


def _score(language: str, cases: list[_Case]) -> DateScore:
    entities = found = overlapping = right = false_hits = 0
    for case in cases:
        readings = [find_dates(case.text, case.reference, prefer=prefer) for prefer in _READINGS]
        false_hits += sum(not any(_meets(mention, entity) for entity in case.entities) for mention in readings[0])
        for entity in case.entities:
            if entity.scored:
                ours = [mention for mentions in readings for mention in mentions if _meets(mention, entity)]
                pairs = [(mention, value) for mention in ours for value in entity.values]
                equal = any(_equals(*pair) for pair in pairs)
                entities += 1
                found += bool(ours)
                right += equal
                overlapping += equal or any(_shares_a_day(*pair) for pair in pairs)
    return DateScore(language, len(cases), entities, found, overlapping, right, false_hits)


def _meets(mention: DateMention, entity: _Entity) -> bool:
    return mention.start < entity.end and entity.start < mention.end


def _equals(mention: DateMention, value: _Value) -> bool:
    start, end = mention.period_from.date(), mention.period_to.date()
    if value.start is None or value.end is None:
        return mention.relation is not Relation.DURING and (value.start or value.end) in (start, end)
    last = end - timedelta(1)
    last_unit = {Grain.MONTH: last.replace(day=1), Grain.YEAR: date(last.year, 1, 1)}.get(mention.grain, last)
    return start == value.start and (end == value.end or (value.stated_ends and last_unit == value.end))


def _shares_a_day(mention: DateMention, value: _Value) -> bool:
    return mention.period_from.date() < (value.end or date.max) and (value.start or date.min) < mention.period_to.date()


def _read_cases(file: Path) -> list[_Case]:
    try:
        specs = json.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise InvalidArgumentError(f"cannot read {file} as JSON: {error}") from error
    if not isinstance(specs, list) or not specs:
        raise InvalidArgumentError(f"{file} is not a list of cases")
    cases = []
    for number, spec in enumerate(specs, 1):
        try:
            cases.append(_case(spec))
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            raise InvalidArgumentError(f"{file}: case {number} is not a DateTimeModel spec: {error!r}") from error
    return cases


def _case(spec: dict[str, Any]) -> _Case:
    if not isinstance(spec["Input"], str):
        raise TypeError("Input is not a string")
    reference = datetime.fromisoformat(spec.get("Context", {}).get("ReferenceDateTime", _DEFAULT_REFERENCE))
    entities = tuple(map(_entity, spec["Results"]))
    return _Case(spec["Input"], reference if reference.tzinfo else reference.replace(tzinfo=UTC), entities)


def _entity(result: dict[str, Any]) -> _Entity:
    # The specs spell this key in two ways, and their spans include the end.
    kind = (result.get("TypeName") or result["Typename"]).rpartition(".")[2]
    values = tuple(_values(result.get("Resolution") or {})) if kind in _SCORED_TYPES else ()
    return _Entity(int(result["Start"]), int(result["End"]) + 1, bool(values), values)


def _values(resolution: dict[str, Any]) -> Iterator[_Value]:
    for value in resolution.get("values", ()):
        start, end = _day(value.get("start")), _day(value.get("end"))
        if day := _day(value.get("value")):
            yield _Value(day, day + timedelta(1), stated_ends=False)
        elif start or end:
            yield _Value(start, end, stated_ends=value.get("timex", "").startswith("("))


def _day(label: str | None) -> date | None:
    """None for a missing label, and for "not resolved"."""
    try:
        return date.fromisoformat((label or "")[:10])
    except ValueError:
        return None
