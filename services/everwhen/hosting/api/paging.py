"""Page tokens. Each is bound to the request that it continues."""

import base64
import json
import re
import zlib
from typing import Generic, TypeVar, cast

from google.protobuf.message import Message

from everwhen.hosting.api import fields
from everwhen_client.errors import invalid

C = TypeVar("C")


class Page(Generic[C]):
    """Reads `page_size` and `page_token` of a list request.

    `cursor` is where the page starts, and has the shape of `start`: a number, a string, or a tuple of these.
    """

    def __init__(self, request: Message, start: C) -> None:
        values = {field.name: value for field, value in request.ListFields()}
        self.size = fields.size(values.pop("page_size", 0), "page_size", default=100)
        token = values.pop("page_token", "")
        self._scope = zlib.crc32(repr((request.DESCRIPTOR.name, values)).encode())
        self.is_first = not token
        self.cursor = self._read(token, start) if token else start

    def _read(self, token: str, start: C) -> C:
        try:
            scope, cursor = json.loads(base64.urlsafe_b64decode(token))
        except (ValueError, TypeError, RecursionError):
            scope = cursor = None
        if scope != self._scope or not _fits(cursor, start):
            raise invalid("page_token", "was not given out for this request")
        return cast(C, tuple(cursor) if isinstance(cursor, list) else cursor)

    def token(self, cursor: C | None) -> str:
        """Empty for None, which ends the list."""
        return "" if cursor is None else base64.urlsafe_b64encode(json.dumps([self._scope, cursor]).encode()).decode()


def _fits(value: object, shape: object) -> bool:
    if isinstance(shape, tuple):
        return isinstance(value, list) and len(value) == len(shape) and all(map(_fits, value, shape))
    if isinstance(shape, str):
        return isinstance(value, str) and not re.search("[\0\ud800-\udfff]", value)
    return isinstance(value, int) and abs(value) < 2**62
