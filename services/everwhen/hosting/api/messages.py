"""Stored records as protobuf messages."""

from functools import cache
from typing import Literal, TypeVar

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from everwhen.memory.episodes import Episode
from everwhen.memory.ids import Prefix
from everwhen.memory.instants import SECOND, Instant
from everwhen.memory.summaries import Scope
from everwhen_client.v1 import core_pb2, upkeep_pb2

M = TypeVar("M", bound=Message)

ROLES: dict[str, core_pb2.Role.ValueType] = {
    "user": core_pb2.ROLE_USER,
    "assistant": core_pb2.ROLE_ASSISTANT,
    "system": core_pb2.ROLE_SYSTEM,
    "tool": core_pb2.ROLE_TOOL,
}
CARDINALITIES: dict[str, core_pb2.Cardinality.ValueType] = {
    "": core_pb2.CARDINALITY_UNSPECIFIED,
    "one": core_pb2.CARDINALITY_ONE,
    "many": core_pb2.CARDINALITY_MANY,
    "unknown": core_pb2.CARDINALITY_UNKNOWN,
}


KINDS: dict[int, Literal["episode", "fact", "summary"]] = {
    core_pb2.KIND_EPISODE: "episode",
    core_pb2.KIND_FACT: "fact",
    core_pb2.KIND_SUMMARY: "summary",
}
SCOPES: dict[int, str] = {upkeep_pb2.SummaryScope.Value(f"SUMMARY_SCOPE_{scope.name}"): scope.value for scope in Scope}
_KINDS_BY_PREFIX: dict[str, core_pb2.Kind.ValueType] = {
    Prefix.EPISODE: core_pb2.KIND_EPISODE,
    Prefix.FACT: core_pb2.KIND_FACT,
    Prefix.SUMMARY: core_pb2.KIND_SUMMARY,
}


def timestamp(instant: Instant | None) -> Timestamp | None:
    return None if instant is None else Timestamp(seconds=instant // SECOND, nanos=instant % SECOND * 1000)


@cache
def _fields(descriptor: Descriptor) -> list[tuple[str, bool]]:
    return [(field.name, field.message_type is Timestamp.DESCRIPTOR) for field in descriptor.fields]


def of(kind: type[M], record: object, **given: object) -> M:
    """Each field that is not given is the record's attribute of that name, if any. Instants become timestamps."""
    for name, is_instant in _fields(kind.DESCRIPTOR):
        if name not in given and (value := getattr(record, name, None)) is not None:
            given[name] = timestamp(value) if is_instant else value
    return kind(**given)


def episode(record: Episode) -> core_pb2.Episode:
    return of(core_pb2.Episode, record, role=ROLES[record.role], utc_offset_seconds=record.utc_offset)


def kind_of(item_id: str) -> core_pb2.Kind.ValueType:
    return _KINDS_BY_PREFIX.get(item_id[: len(Prefix.FACT)], core_pb2.KIND_UNSPECIFIED)


def kind_named(name: str) -> core_pb2.Kind.ValueType:
    return core_pb2.Kind.Value(f"KIND_{name.upper()}")


def scope_named(name: str) -> upkeep_pb2.SummaryScope.ValueType:
    return upkeep_pb2.SummaryScope.Value(f"SUMMARY_SCOPE_{name.upper()}")
