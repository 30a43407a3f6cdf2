"""Python values to and from protobuf. What protobuf cannot carry is refused here, by the field's name."""

from collections.abc import Callable, Iterable, Mapping, MutableMapping, MutableSequence, Sequence
from datetime import datetime, timedelta, timezone
from functools import cache, partial
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints
from zoneinfo import ZoneInfo

import tzlocal
from google.protobuf.descriptor import EnumDescriptor
from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from everwhen_client.errors import invalid
from everwhen_client.v1 import core_pb2
from everwhen_client.values import FrozenDict, FrozenList, Notice, StrEnum

T = TypeVar("T")
M = TypeVar("M", bound=Message)
E = TypeVar("E", bound=StrEnum)

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)


def build(kind: type[M], prefix: str = "", /, **values: Any) -> M:
    """Make a message. None leaves a field unset, a datetime becomes a Timestamp, and an enum takes its plain string."""
    message = kind()
    for name, value in values.items():
        if value is None:
            continue
        try:
            _set(message, name, value)
        except UnicodeError:
            raise invalid(prefix + name, "is not valid Unicode: it holds half of a surrogate pair") from None
        except (TypeError, ValueError, OverflowError) as error:
            raise invalid(prefix + name, str(error) if isinstance(error, _Unfit) else f"is unfit: {error}") from None
    return message


class _Unfit(ValueError):
    """Its text continues a sentence that begins with the field's name."""


def _set(message: Message, name: str, value: Any) -> None:
    field = message.DESCRIPTOR.fields_by_name[name]
    # No attribute of a descriptor says "repeated" in both protobuf 5 and 7.
    held = getattr(message, name)
    if isinstance(held, str):
        setattr(message, name, _text(value))
    elif isinstance(held, MutableMapping):
        if not isinstance(value, Mapping) or not all(isinstance(part, str) for pair in value.items() for part in pair):
            raise _Unfit("must map strings to strings")
        held.update({_text(key): _text(text) for key, text in value.items()})
    elif isinstance(held, MutableSequence):
        items = [value] if isinstance(value, str) else value.tolist() if hasattr(value, "tolist") else list(value)
        if field.type == field.TYPE_FLOAT and len(items) == 0:
            raise _Unfit("must not be empty")
        if field.enum_type:
            items = [_enum_number(field.enum_type, item) for item in items]  # type: ignore[arg-type]
        held.extend(map(_text, items) if field.type == field.TYPE_STRING else items)
    elif field.message_type is Timestamp.DESCRIPTOR:
        delta = _aware(value) - _EPOCH
        held.seconds, held.nanos = delta.days * 86400 + delta.seconds, delta.microseconds * 1000
    elif field.message_type:
        held.CopyFrom(value)
    elif field.enum_type:
        setattr(message, name, _enum_number(field.enum_type, value))  # type: ignore[arg-type]
    else:
        setattr(message, name, value)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise _Unfit(f"must be a string, not {type(value).__name__}")
    value.encode()
    return value


def _aware(value: object) -> datetime:
    if not isinstance(value, datetime) or value.utcoffset() is None:
        raise _Unfit("must be a datetime with a time zone")
    return value


@cache
def _enum_numbers(enum: EnumDescriptor) -> dict[str, int]:
    prefix = enum.values_by_number[0].name.removesuffix("UNSPECIFIED")
    return {value.name.removeprefix(prefix).lower(): value.number for value in enum.values if value.number}


def _enum_number(enum: EnumDescriptor, value: object) -> int:
    numbers = _enum_numbers(enum)
    if not isinstance(value, str) or value not in numbers:
        raise _Unfit(f"must be one of {', '.join(numbers)}, not {value!r}")
    return numbers[value]


def read(kind: type[T], message: Message, /, **given: Any) -> T:
    """Make a dataclass. What is not `given` comes from the message's field of the same name, as the declared type.

    An unset field is None where the type allows that, but a sequence or a mapping is then empty.
    """
    readers = _readers(kind, message.DESCRIPTOR)  # type: ignore[arg-type]
    return kind(**{name: reader(message) for name, reader in readers.items() if name not in given}, **given)


def read_all(kind: type[T], messages: Iterable[Message]) -> FrozenList[T]:
    return FrozenList(read(kind, message) for message in messages)


@cache
def _readers(kind: type, descriptor: Any) -> dict[str, Callable[[Message], object]]:
    fields = descriptor.fields_by_name
    return {name: _reader(hint, fields[name]) for name, hint in get_type_hints(kind).items() if name in fields}


def _reader(hint: Any, field: Any) -> Callable[[Message], object]:
    """Of a union such as `Role | str | None`, the first type is the one that is read."""
    choices, name = get_args(hint) if isinstance(hint, UnionType) else [hint], field.name
    convert = _converter(choices[0], field)
    if NoneType not in choices or get_origin(choices[0]) in (Sequence, Mapping):
        return lambda message: convert(getattr(message, name))
    if field.has_presence:
        return lambda message: convert(getattr(message, name)) if message.HasField(name) else None
    return lambda message: convert(value) if (value := getattr(message, name)) else None


def _converter(kind: Any, field: Any) -> Callable[[Any], object]:
    if get_origin(kind) is Mapping:
        return FrozenDict
    if get_origin(kind) is Sequence:
        convert = _converter(get_args(kind)[0], field)
        return lambda items: FrozenList(convert(item) for item in items)
    if field.enum_type:
        return partial(enum_value, kind, field.enum_type)
    if field.message_type:
        return moment if kind is datetime else partial(read, kind)
    return lambda value: value


@cache
def enum_value(kind: type[E], enum: EnumDescriptor, number: int) -> E:
    """The member of `kind` for a number of the protobuf `enum`."""
    return kind(next(name for name, value in _enum_numbers(enum).items() if value == number))


def utc_offset(value: object) -> int | None:
    offset = value.utcoffset() if isinstance(value, datetime) else None
    return None if offset is None else int(offset.total_seconds())


def time_zone(value: object) -> str | None:
    """The name of a datetime's zone. One with a bare offset is in this machine's zone, if that has the same offset."""
    if not isinstance(value, datetime) or value.tzname() in (None, "UTC"):
        return None
    if isinstance(value.tzinfo, ZoneInfo):
        return value.tzinfo.key
    here = _local_zone()
    return here.key if here and here.utcoffset(value) == value.utcoffset() else None


@cache
def _local_zone() -> ZoneInfo | None:
    """None where the machine's zone has no name, as with `TZ=CET-1`. The offset then has to do."""
    try:
        return ZoneInfo(name) if (name := tzlocal.get_localzone_name()) else None
    except (LookupError, ValueError, OSError):
        return None


def moment(stamp: Timestamp, offset_seconds: int = 0) -> datetime:
    utc = _EPOCH + timedelta(seconds=stamp.seconds, microseconds=stamp.nanos // 1000)
    return utc.astimezone(timezone(timedelta(seconds=offset_seconds))) if offset_seconds else utc


def optional_moment(message: Message, name: str) -> datetime | None:
    return moment(getattr(message, name)) if message.HasField(name) else None


def notices(messages: Iterable[core_pb2.Notice]) -> tuple[Notice, ...]:
    return tuple(Notice(message.missing, message.message) for message in messages)
