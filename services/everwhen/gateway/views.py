"""Results as a model sees them. Stored text appears only inside JSON strings, so it cannot pose as anything else."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, time
from typing import Any

from everwhen.text import invisible
from everwhen_client.conflicts import Conflict, Suggestion
from everwhen_client.episodes import Episode
from everwhen_client.facts import Fact, FactResult
from everwhen_client.search import Hit
from everwhen_client.values import Notice

View = dict[str, Any]

TITLE_CHARACTERS = 600
_ESCAPES = re.compile(r"(?:\\u[0-9a-f]{4})+")


def _escape(character: str) -> str:
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2)
    return "".join(f"\\u{unit}" for unit in units.split())


def escaped(text: str) -> str:
    """With its invisible characters spelt out, as JSON would spell them."""
    return invisible.replaced(text, _escape)


def unescaped(text: str) -> str:
    return _ESCAPES.sub(lambda found: json.loads(f'"{found[0]}"'), text)


def one_line(text: str) -> str:
    return escaped(text).replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t")


def as_json(view: View) -> str:
    """Of a view that is `presentable`."""
    return json.dumps(view, ensure_ascii=False, separators=(",", ":"))


def presentable(value: Any) -> Any:
    """With every string escaped, and without the entries that are None or False, which would only cost tokens."""
    if isinstance(value, dict):
        kept = ((key, each) for key, each in value.items() if each is not None and each is not False)
        return {escaped(key): presentable(each) for key, each in kept}
    if isinstance(value, list | tuple):
        return [presentable(each) for each in value]
    return escaped(value) if isinstance(value, str) else value


def when(moment: datetime | None) -> str | None:
    """As the tools read it back exactly: a local midnight is its date alone."""
    if moment is None:
        return None
    with suppress(OverflowError, ValueError):
        if (local := moment.astimezone()).time() == time():
            return local.date().isoformat()
    return moment.isoformat().replace("+00:00", "Z")


def url(space: str, item_id: str) -> str:
    return f"everwhen://spaces/{space}/items/{item_id}"


def shortened(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[: characters - 1] + "…"


def notices(found: Iterable[Notice]) -> list[str] | None:
    return list(dict.fromkeys(notice.message for notice in found)) or None


def validity(fact: Fact) -> View:
    return {
        "valid_from": when(fact.valid_from),
        "valid_to": when(fact.valid_to),
        "withdrawn_at": when(fact.recorded_to),
        "conflict_id": fact.conflict_id,
        "pinned": fact.pinned,
    }


def slot(fact: Fact) -> View:
    return {"subject": fact.subject, "attribute": fact.attribute, "value": fact.value, "negated": fact.negated}


def fact(found: Fact) -> View:
    return {"id": found.id, "text": found.text, **validity(found)}


def occasion(found: Episode | Hit) -> View:
    return {"date": when(found.occurred_at), "speaker": found.speaker}


def dates(found: Hit) -> View:
    return validity(found.fact) if found.fact else occasion(found)


def hit(found: Hit) -> View:
    """`id`, `title` and `url` are what ChatGPT's connectors expect."""
    return {
        "id": found.id,
        "title": shortened(found.text, TITLE_CHARACTERS),
        "url": url(found.space, found.id),
        "kind": found.kind.value,
        **dates(found),
        "partial": found.partial or len(found.text) > TITLE_CHARACTERS,
    }


def conflict(found: Conflict) -> View:
    return {
        "id": found.id,
        "reason": found.reason.value,
        "facts": [fact(each) for each in found.facts],
        "suggestion": found.suggestion and _suggestion(found.suggestion),
    }


def _suggestion(given: Suggestion) -> View:
    """In the terms of `revise`."""
    action = "newer_replaces" if given.replace else "keep" if given.keep else None
    return {"action": action, "keep": list(given.keep) or None, "explanation": given.explanation, "model": given.model}


def outcome(result: FactResult) -> View:
    return {
        "operation": result.operation.value,
        "reason": result.reason,
        "fact": result.fact and fact(result.fact) | slot(result.fact),
        "replaced": [fact(each) for each in result.replaced] or None,
        "change_id": result.change_id,
        "notices": notices(result.notices),
    }
