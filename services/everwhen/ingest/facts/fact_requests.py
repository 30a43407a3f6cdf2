"""Checks the messages of fact writes, and turns them into plain values."""

from dataclasses import replace
from typing import Any

from everwhen.hosting.api import fields
from everwhen.hosting.api.attribute_rules import cardinality
from everwhen.ingest.facts.editing import Edit
from everwhen.memory.claims import Draft
from everwhen_client.errors import invalid
from everwhen_client.v1 import facts_pb2 as pb

_TEXT_BYTES = 16 * 1024
_VALUE_BYTES = 4 * 1024


def _given(value: str, field: str, limit: int) -> str:
    """Absent, or more than blanks."""
    return value and fields.required_text(value, field, limit)


def read_draft(message: pb.Claim, path: str) -> Draft:
    parts = {"subject": fields.NAME_BYTES, "attribute": fields.NAME_BYTES, "value": _VALUE_BYTES}
    if any(getattr(message, name) for name in parts):
        for name, limit in parts.items():
            fields.required_text(getattr(message, name), path + name, limit)
    elif not message.text:
        raise invalid(f"{path}text", "must not be empty, unless subject, attribute and value are given")
    stated = cardinality(message.cardinality, f"{path}cardinality")
    draft = Draft(
        text=_given(message.text, f"{path}text", _TEXT_BYTES),
        subject=message.subject,
        attribute=message.attribute,
        value=message.value,
        cardinality="" if stated == "unknown" else stated,
        valid_from=fields.instant(message, "valid_from", path),
        valid_to=fields.instant(message, "valid_to", path),
        sources=fields.names(message.sources, f"{path}sources"),
        reason=fields.reason(message.reason, f"{path}reason"),
        negated=message.negated,
        time_zone=fields.time_zone(message.time_zone, f"{path}time_zone"),
    )
    if draft.negated and not draft.subject:
        raise invalid(f"{path}negated", "needs subject, attribute and value; a text says for itself what it denies")
    if draft.valid_from is not None and draft.valid_to is not None and draft.valid_to <= draft.valid_from:
        raise invalid(f"{path}valid_to", "must be after valid_from")
    return draft


def read_edit(request: Any) -> Edit:
    return Edit(
        id=fields.item_id(request.id),
        reason=fields.reason(request.reason),
        sources=fields.names(request.sources, "sources"),
        etag=request.etag,
    )


def _read_replacement(request: pb.CorrectFactRequest | pb.ChangeFactRequest) -> Draft:
    text, value = _given(request.text, "text", _TEXT_BYTES), _given(request.value, "value", _VALUE_BYTES)
    return Draft(text, value=value, valid_from=fields.instant(request, "valid_from"), sources=list(request.sources))


def read_correction(request: pb.CorrectFactRequest) -> Draft:
    draft = replace(_read_replacement(request), valid_to=fields.instant(request, "valid_to"))
    if not draft.text and not draft.value and draft.valid_from is None and draft.valid_to is None:
        raise invalid("value", "is required, unless text, valid_from or valid_to is given")
    return draft


def read_successor(request: pb.ChangeFactRequest) -> Draft:
    if not request.value and not request.text:
        raise invalid("value", "or text must say what is true now")
    return replace(_read_replacement(request), reason=request.reason)
