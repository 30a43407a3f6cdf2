"""Checks a request's fields against the limits, and turns them into plain values. Errors name the field."""

import hashlib
from collections.abc import Mapping, Sequence, Sized
from typing import Any, TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from everwhen.memory import instants
from everwhen.memory.instants import Instant
from everwhen.memory.space_names import space_name as space_name
from everwhen.store.replies import Request
from everwhen_client.errors import invalid

T = TypeVar("T")

TEXT_BYTES = 2 * 1024 * 1024
NAME_BYTES = 256
_MOST_NAMES = 100
ID_BYTES = 512
KEY_BYTES = 128
REASON_BYTES = 4 * 1024
METADATA_BYTES = 16 * 1024
METADATA_PAIRS = 64
BATCH_ITEMS = 1000


def optional_text(value: str, field: str, limit: int) -> str:
    if "\0" in value:
        raise invalid(field, "must not contain the character NUL")
    if len(value) * 4 > limit and (size := len(value.encode())) > limit:
        raise invalid(field, f"has {size:,} bytes, and the limit is {limit:,}")
    return value


def required_text(value: str, field: str, limit: int) -> str:
    if not value or value.isspace():
        raise invalid(field, "must not be empty")
    return optional_text(value, field, limit)


def item_id(value: str) -> str:
    return required_text(value, "id", KEY_BYTES)


def item_ids(values: Sequence[str]) -> list[str]:
    if not values:
        raise invalid("ids", "must not be empty")
    at_most(values, "ids", BATCH_ITEMS)
    return [required_text(value, f"ids[{number}]", KEY_BYTES) for number, value in enumerate(values)]


def reason(value: str, field: str = "reason") -> str:
    return optional_text(value, field, REASON_BYTES)


def metadata(value: Mapping[str, str], field: str) -> dict[str, str]:
    at_most(value, field, METADATA_PAIRS)
    pairs = {key: value[key] for key in sorted(value)}
    for key in pairs:
        if not key or len(key.encode()) > KEY_BYTES:
            raise invalid(field, f"must have keys of 1 to {KEY_BYTES} bytes")
    optional_text("".join(pairs) + "".join(pairs.values()), field, METADATA_BYTES)
    return pairs


def at_most(values: Sized, field: str, limit: int) -> None:
    if len(values) > limit:
        raise invalid(field, f"has {len(values):,} entries, and the limit is {limit:,}")


def not_negative(value: int, field: str) -> int:
    if value < 0:
        raise invalid(field, "must not be negative")
    return value


def size(value: int, field: str, default: int, most: int = 1000) -> int:
    """A page size or a limit: 0 means the default, and too much means the most."""
    return min(not_negative(value, field) or default, most)


def choice(value: int, field: str, choices: Mapping[int, T]) -> T:
    if value not in choices:
        raise invalid(field, f"has the unknown value {value}")
    return choices[value]


def instant(message: Message, name: str, prefix: str = "") -> Instant | None:
    """The Timestamp field `name` of `message`, if it is set."""
    if not message.HasField(name):
        return None
    stamp: Timestamp = getattr(message, name)
    value = stamp.seconds * instants.SECOND + stamp.nanos // 1000
    if not (0 <= stamp.nanos < 1_000_000_000 and instants.EARLIEST <= value <= instants.LATEST):
        raise invalid(prefix + name, "must lie between 0001-01-02 and 9999-12-30")
    return value


def utc_offset(value: int, field: str) -> int:
    if abs(value) >= 24 * 3600:
        raise invalid(field, "must be under 24 hours")
    return value


def time_zone(value: str, field: str) -> str | None:
    try:
        return ZoneInfo(value).key if value else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise invalid(field, "must be the IANA name of a time zone, such as Europe/Vienna") from None


def request(message: Message, request_id: str) -> Request:
    """What tells a retry from another request with the same id."""
    given = optional_text(request_id, "request_id", KEY_BYTES)
    digest = hashlib.sha256(message.SerializeToString(deterministic=True)).digest() if given else None
    return Request(given, message.DESCRIPTOR.name, digest)


def resets(request: Any, names: Sequence[str]) -> list[str]:
    """The request's `reset`: fields of these names, which it must not also set."""
    for number, name in enumerate(request.reset):
        if name not in names:
            raise invalid(f"reset[{number}]", f"must be one of {', '.join(names)}")
        if request.HasField(name):
            raise invalid(f"reset[{number}]", f"names {name}, which the request also sets")
    return sorted(set(request.reset))


def names(values: Sequence[str], field: str, limit: int = NAME_BYTES) -> list[str]:
    at_most(values, field, _MOST_NAMES)
    return [required_text(value, f"{field}[{number}]", limit) for number, value in enumerate(values)]
