"""The shape of the model's reply: as it is asked for, and as it is accepted."""

import json
import re
from collections.abc import Sequence
from typing import Any, get_args

from pydantic import BaseModel, ConfigDict

from everwhen.understanding.llm.contract import Operation
from everwhen.understanding.llm.quoting import width

ENTITY_TYPES = ("person", "company", "project", "place", "thing")
MAX_PROPOSALS = 100
_LETTERS_A_FACT = 10

# The quote comes first, so that the model writes the rest with it in view.
_FIELDS = {
    "turn": {"type": "integer"},
    "quote": {"type": "string"},
    "operation": {"type": "string", "enum": list(get_args(Operation))},
    "target": {"type": ["integer", "null"]},
    "subject": {"type": "string"},
    "attribute": {"type": "string"},
    "value": {"type": "string"},
    "text": {"type": "string"},
    "subject_type": {"type": "string", "enum": [*ENTITY_TYPES, ""]},
    "value_type": {"type": "string", "enum": [*ENTITY_TYPES, ""]},
    "since_quote": {"type": ["string", "null"]},
    "since": {"type": ["string", "null"]},
}


def _closed(fields: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def reply_schema(texts: Sequence[str]) -> dict[str, Any]:
    """Written out, since endpoints take only a subset of JSON Schema: no references, defaults or optional fields.

    The list is no longer than the texts could fill, or a small model goes on adding to it until the time-out.
    """
    most = min(sum(1 + width(text) // _LETTERS_A_FACT for text in texts), MAX_PROPOSALS)
    return _closed({"proposals": {"type": "array", "items": _closed(_FIELDS), "maxItems": most}})


class Draft(BaseModel):
    """A proposal as the model wrote it. An endpoint that enforces no schema may leave out what does not apply."""

    model_config = ConfigDict(strict=True, frozen=True)

    turn: int
    quote: str
    operation: Operation
    target: int | None = None
    subject: str | None = None
    attribute: str | None = None
    value: str | None = None
    text: str | None = None
    subject_type: str | None = None
    value_type: str | None = None
    since_quote: str | None = None
    since: str | None = None


def listed(content: str) -> list[object] | None:
    """The reply's proposals, each still unchecked, or None if it is no such list.

    Allows for what models add when no schema binds them: reasoning in front, and a code fence around.
    """
    content = content.strip()
    if content.startswith("<think>"):
        content = content.partition("</think>")[2].strip()
    try:
        reply = json.loads(re.sub(r"\A```(?:json)?", "", content).removesuffix("```"))
    except (ValueError, RecursionError):
        return None
    proposals = reply.get("proposals") if isinstance(reply, dict) else reply
    return proposals if isinstance(proposals, list) else None
