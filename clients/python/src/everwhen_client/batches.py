"""Writes of any size, as several requests that the server can take."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from google.protobuf.message import Message

from everwhen_client.errors import EverwhenError, InvalidArgumentError, NotFoundError, invalid
from everwhen_client.plans import Plan, call

M = TypeVar("M", bound=Message)

_ITEMS = 500
_BYTES = 3 << 20
# gRPC refuses a larger message before the server can say which field is at fault.
_ITEM_BYTES = 60 << 20


def _split(field: str, items: Sequence[Message]) -> Iterator[range]:
    start = size = 0
    for number, item in enumerate(items):
        item_size = item.ByteSize()
        if item_size > _ITEM_BYTES:
            largest = max(item.ListFields(), key=lambda pair: len(str(pair[1])))[0]
            raise invalid(f"{field}[{number}].{largest.name}", f"is far over its limit, with {item_size:,} bytes")
        if number > start and (number - start == _ITEMS or size + item_size > _BYTES):
            yield range(start, number)
            start, size = number, 0
        size += item_size
    yield range(start, len(items))


def renamed(error: EverwhenError, pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> EverwhenError:
    """The same error, with its field's path as the caller knows it."""
    if (field := error.metadata.get("field")) is None:
        return error
    path = re.sub(pattern, replacement, field)
    return type(error)(str(error).replace(field, path, 1), error.reason, error.metadata | {"field": path})


def write(template: Any, field: str, items: Sequence[Message], response: type[M]) -> Plan[list[M]]:
    """Send `items` in `template`'s repeated `field`. The later parts are validated before the first is stored."""

    def send(part: range, validate_only: bool) -> Plan[M]:
        request = type(template)(validate_only=validate_only, **{field: items[part.start : part.stop]})
        request.MergeFrom(template)
        if part.start:
            request.request_id = f"{hashlib.sha256(template.request_id.encode()).hexdigest()}/{part.start}"
        try:
            return (yield from call(request, response))
        except (InvalidArgumentError, NotFoundError) as error:
            raise renamed(error, rf"(?<=^{field}\[)\d+", lambda number: str(int(number[0]) + part.start)) from None

    parts = list(_split(field, items))
    for part in parts[1:]:
        yield from send(part, validate_only=True)
    responses = []
    for part in parts:
        responses.append((yield from send(part, validate_only=False)))
    return responses
