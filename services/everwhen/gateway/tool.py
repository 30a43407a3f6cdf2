"""What a tool is: a model of its arguments, whose docstring is its description, and a way to run them."""

from abc import abstractmethod
from collections.abc import Collection, Mapping
from datetime import datetime
from itertools import filterfalse
from typing import Annotated, Any, ClassVar, Self

from mcp import types
from pydantic import BaseModel, ConfigDict, PlainValidator, WithJsonSchema, field_validator

from everwhen.gateway import views
from everwhen.gateway.scope import Scope
from everwhen.gateway.secrets import Masker
from everwhen.text import invisible

# The most that the API takes of any text. More is refused before it is masked.
_MOST_CHARACTERS = 2 << 20


def _read_time(text: object) -> datetime:
    try:
        now = datetime.now().astimezone()
        # Midnight would lie before all that was stored today.
        moment = now if text in (now.date().isoformat(), "today", "now") else datetime.fromisoformat(text)  # type: ignore[arg-type]
        return moment if moment.tzinfo else moment.astimezone()
    except (TypeError, ValueError, OverflowError):
        raise ValueError("must be a date or time like 2026-03-01 or 2026-03-01T14:30+01:00") from None


Time = Annotated[datetime, PlainValidator(_read_time), WithJsonSchema({"type": "string"})]
"""Without an offset it is local, and a date alone is its midnight, except that today's is now."""


def _lean(schema: dict[str, Any]) -> dict[str, Any]:
    """An argument's schema without what tells a model nothing: its title, and that it may be left out."""
    merged = schema.get("anyOf", [{}])[0] | schema
    return {key: value for key, value in merged.items() if key not in ("title", "anyOf") and value not in (None, "")}


def is_filler(value: object) -> bool:
    """Whether it is what some clients and models send for an argument that they do not use. Null is a surname."""
    return value is None or (isinstance(value, str) and invisible.removed(value).strip() in ("", "null", "NULL"))


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    name: ClassVar[str]
    read_only: ClassVar[bool] = False
    destructive: ClassVar[bool] = False
    """Whether it can do what cannot be undone."""

    @field_validator("*")
    @classmethod
    def _not_too_long(cls, value: object) -> object:
        if isinstance(value, str) and len(value) > _MOST_CHARACTERS:
            raise ValueError(f"must have at most {_MOST_CHARACTERS:,} bytes")
        return value

    @classmethod
    def given(cls, sent: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments without fillers. A query may be empty."""
        given = {name: value for name, value in sent.items() if not is_filler(value)}
        given |= {name: list(filterfalse(is_filler, each)) for name, each in given.items() if isinstance(each, list)}
        return ({"query": ""} if "query" in sent.keys() & cls.model_fields else {}) | given

    async def masked(self, scope: Scope, masker: Masker) -> Self:
        """The call with no secret in any argument."""
        return self.model_copy(update=await self._masked_fields(masker))

    async def _masked_fields(self, masker: Masker, but: Collection[str] = ()) -> dict[str, str]:
        texts = {name: value for name, value in self if isinstance(value, str) and name not in but}
        return {name: await masker.text(text) for name, text in texts.items()}

    @abstractmethod
    async def run(self, scope: Scope) -> views.View: ...

    def as_text(self, result: views.View) -> str:
        return views.as_json(result)

    @classmethod
    def definition(cls) -> types.Tool:
        full = cls.model_json_schema()
        schema = {"type": "object", "properties": {name: _lean(each) for name, each in full["properties"].items()}}
        hints = types.ToolAnnotations(read_only_hint=cls.read_only, open_world_hint=False)
        if not cls.read_only:
            hints.destructive_hint = cls.destructive
        return types.Tool(
            name=cls.name,
            description=" ".join(full["description"].split()),
            input_schema=schema | ({"required": full["required"]} if "required" in full else {}),
            annotations=hints,
        )
