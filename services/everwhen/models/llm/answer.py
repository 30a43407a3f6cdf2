"""Finds the JSON object in the text of a model that was not held to the schema."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

_MARK = re.compile(r'</?think>|\{(?=\s*")')
_MOST_MARKS = 200
# Not strict, because models write line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False)


def object_in(text: str, keys: Collection[str]) -> dict[str, Any] | None:
    """The whole text if it is an object, or else the longest object after the reasoning that has one of `keys`.

    The keys tell the answer from a part of one that is broken.
    """
    with suppress(ValueError, RecursionError):
        whole = _DECODER.decode(text.strip().strip("`").removeprefix("json"))
        return whole if isinstance(whole, dict) else None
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
        if position - mark.start() > longest and any(key in found for key in keys):
            best, longest = found, position - mark.start()
    return None
