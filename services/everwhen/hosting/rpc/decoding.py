"""Parses requests, so that bytes that are no valid message are the caller's fault and not the server's."""

from collections import Counter
from typing import Any

from google.protobuf.descriptor import Descriptor
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError, Message
from google.protobuf.unknown_fields import UnknownFieldSet

from everwhen_client.errors import invalid


def decode(kind: type[Message], data: bytes) -> Message:
    try:
        return kind.FromString(data)
    except DecodeError:
        if field := _broken_text(kind.DESCRIPTOR, data):  # type: ignore[arg-type]
            raise invalid(field, "is not valid UTF-8") from None
        raise invalid("request", f"is not a valid {kind.DESCRIPTOR.name}") from None


def _broken_text(descriptor: Descriptor, data: bytes) -> str | None:
    """The path of the first string field that holds invalid UTF-8. The parser's own error does not say."""
    try:
        parts: Any = UnknownFieldSet(Empty.FromString(data))
    except DecodeError:
        return None
    seen = Counter[int]()
    for part in parts:
        field = descriptor.fields_by_number.get(part.field_number)
        if field is None or not isinstance(part.data, bytes):
            continue
        path = f"{field.name}[{seen[field.number]}]" if field.is_repeated else field.name
        seen[field.number] += 1
        if field.type == field.TYPE_STRING and part.data.decode(errors="replace").encode() != part.data:
            return path
        if field.message_type and (inner := _broken_text(field.message_type, part.data)):
            return field.name if field.message_type.GetOptions().map_entry else f"{path}.{inner}"
    return None
