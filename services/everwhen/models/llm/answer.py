"""Finds the JSON object in the text of a model that was not held to the schema."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

_MARK = re.compile(r'</?think>|\{(?=\s*")')
_MOST_MARKS = 200
# Not strict, because models write line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False)


def object_in(text: str, properties: Mapping[str, Any]) -> dict[str, Any] | None:
    """The longest object after the model's reasoning that fits the schema's `properties`, or an empty one alone."""
    with suppress(ValueError, RecursionError):
        whole = _DECODER.decode(text.strip().strip("`").removeprefix("json"))
        return whole if isinstance(whole, dict) and (not whole or _fits(whole, properties)) else None
    best, longest, position, is_thinking = None, 0, 0, False
    for _ in range(_MOST_MARKS):
        if not (mark := _MARK.search(text, position)):
            return None if is_thinking else best
        position = mark.end()
        if mark[0] != "{":
            # A chat template may have written the opening tag, so the closing one counts alone too.
            best, longest, is_thinking = None, 0, mark[0] == "<think>"
            continue
        try:
            found, position = _DECODER.raw_decode(text, mark.start())
        except (ValueError, RecursionError):
            continue
        if position - mark.start() > longest and _fits(found, properties):
            best, longest = found, position - mark.start()
    return None


def _fits(found: dict[str, Any], properties: Mapping[str, Any]) -> bool:
    """Loosely: it tells an answer from an error, or from a part of an answer that is broken."""
    known = [name for name in found if name in properties]
    lists = [found[name] for name in known if properties[name].get("type") == "array"]
    return bool(known or not properties) and all(isinstance(each, list | None) for each in lists)
