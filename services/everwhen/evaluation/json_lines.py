"""Reads cases from a file that has one JSON object a line."""

import json
from collections.abc import Sequence
from pathlib import Path

from everwhen_client.errors import invalid


def read_texts(path: Path, fields: Sequence[str], outcomes: Sequence[str] = ()) -> list[list[str]]:
    """The texts under `fields`, for each line. If there are `outcomes`, each line's `outcome` comes after them."""
    try:
        lines = path.read_bytes()
    except OSError as error:
        raise invalid(str(path), f"cannot be read: {error.strerror}") from error
    try:
        text = lines.decode(json.detect_encoding(lines))
    except UnicodeError as error:
        raise invalid(str(path), f"is not UTF-8 or UTF-16: {error}") from error
    numbered = ((number, line) for number, line in enumerate(text.split("\n"), start=1) if line.strip())
    cases = [_texts(line, f"{path}, line {number},", fields, outcomes) for number, line in numbered]
    if not cases:
        raise invalid(str(path), "holds no pair")
    return cases


def _texts(line: str, place: str, fields: Sequence[str], outcomes: Sequence[str]) -> list[str]:
    try:
        record = json.loads(line)
    except ValueError as error:
        raise invalid(place, f"is not JSON: {error}") from error
    names = [*fields, "outcome"] if outcomes else fields
    values = [record.get(name) if isinstance(record, dict) else None for name in names]
    texts = [value for value in values if isinstance(value, str) and value.strip()]
    if len(texts) < len(values) or (outcomes and texts[-1] not in outcomes):
        outcome = f", and an outcome of {', '.join(outcomes)}" if outcomes else ""
        raise invalid(place, f"needs {', '.join(fields)}{outcome}")
    return texts
