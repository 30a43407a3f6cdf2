"""Editing facts, and their history.

Every edit takes a `reason`, the ids of episodes as `sources`, and the `etag` of the fact as it was read, with which
the edit is refused if the fact has changed since.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from google.protobuf.message import Message

from everwhen_client import plans, wire
from everwhen_client.facts import Claim, Fact, FactResult
from everwhen_client.plans import Plan, call
from everwhen_client.v1 import facts_pb2 as pb
from everwhen_client.values import FrozenList, Results


@dataclass(frozen=True)
class Change:
    """A claim, an edit, a decision or a rule, with the versions of `facts` that were recorded from it on."""

    id: str
    revision: int
    recorded_at: datetime
    operation: str
    actor: str
    reason: str
    sources: Sequence[str]
    claim: Claim | None
    target_id: str | None
    facts: Sequence[Fact]


@dataclass(frozen=True, eq=False)
class History(Results[Fact]):
    """Every version of the slot's facts, in the order of their recording, and the `changes` that led to them."""

    changes: Sequence[Change]


def _edit(kind: type[Message], request_id: str | None, **values: Any) -> Plan[FactResult]:
    response: Any = yield plans.write(kind, request_id, **values)
    return wire.read(FactResult, response.result, notices=())


def invalidate_fact(
    space: str,
    fact_id: str,
    valid_to: datetime | None = None,
    reason: str = "",
    *,
    sources: Sequence[str] = (),
    etag: str | None = None,
    request_id: str | None = None,
) -> Plan[FactResult]:
    """It stopped being true at `valid_to`, which is now by default. It stays true for the time before."""
    given = {"space": space, "id": fact_id, "reason": reason, "sources": sources, "etag": etag}
    return _edit(pb.InvalidateFactRequest, request_id, valid_to=valid_to, **given)


def change_fact(
    space: str,
    fact_id: str,
    value: str | None = None,
    reason: str = "",
    *,
    text: str | None = None,
    valid_from: datetime | None = None,
    sources: Sequence[str] = (),
    etag: str | None = None,
    request_id: str | None = None,
) -> Plan[FactResult]:
    """It was true until `valid_from`, which is now by default, and from then on `value` or `text` is. One write."""
    given = {"space": space, "id": fact_id, "reason": reason, "sources": sources, "etag": etag}
    return _edit(pb.ChangeFactRequest, request_id, value=value, text=text, valid_from=valid_from, **given)


def correct_fact(
    space: str,
    fact_id: str,
    value: str | None = None,
    reason: str = "",
    *,
    text: str | None = None,
    valid_from: datetime | None = None,
    valid_to: datetime | None = None,
    sources: Sequence[str] = (),
    etag: str | None = None,
    request_id: str | None = None,
) -> Plan[FactResult]:
    """It was wrong. A new fact takes its place, keeping whatever is not given, apart from the sources."""
    given = {"space": space, "id": fact_id, "reason": reason, "sources": sources, "etag": etag}
    return _edit(
        pb.CorrectFactRequest, request_id, value=value, text=text, valid_from=valid_from, valid_to=valid_to, **given
    )


def retract_fact(
    space: str,
    fact_id: str,
    reason: str = "",
    *,
    sources: Sequence[str] = (),
    etag: str | None = None,
    request_id: str | None = None,
) -> Plan[FactResult]:
    """It was never true. What it had replaced holds again."""
    return _edit(pb.RetractFactRequest, request_id, space=space, id=fact_id, reason=reason, sources=sources, etag=etag)


def pin_fact(
    space: str,
    fact_id: str,
    reason: str = "",
    *,
    sources: Sequence[str] = (),
    etag: str | None = None,
    request_id: str | None = None,
) -> Plan[FactResult]:
    """From now on a claim against it only opens a conflict, and edits are refused."""
    return _edit(pb.PinFactRequest, request_id, space=space, id=fact_id, reason=reason, sources=sources, etag=etag)


def unpin_fact(
    space: str,
    fact_id: str,
    reason: str = "",
    *,
    sources: Sequence[str] = (),
    etag: str | None = None,
    request_id: str | None = None,
) -> Plan[FactResult]:
    """Lift a pin. The claims that it held off take effect."""
    return _edit(pb.UnpinFactRequest, request_id, space=space, id=fact_id, reason=reason, sources=sources, etag=etag)


def history(space: str, fact_id: str) -> Plan[History]:
    """All that has happened in a fact's slot. In a slot of many values, to this value alone."""
    request = wire.build(pb.GetHistoryRequest, space=space, id=fact_id)
    changes = yield from plans.pages(request, pb.GetHistoryResponse, lambda page: wire.read_all(Change, page.changes))
    return History(tuple(fact for change in changes for fact in change.facts), (), FrozenList(changes))


def undo(space: str, change_id: str, reason: str = "", *, request_id: str | None = None) -> Plan[Change]:
    """Take back a claim, an edit or a rule by its change's id, or a decision by its conflict's id."""
    request = plans.write(pb.UndoChangeRequest, request_id, space=space, id=change_id, reason=reason)
    return wire.read(Change, (yield from call(request, pb.UndoChangeResponse)).change)
