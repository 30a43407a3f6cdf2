"""An old statement never comes alone: adds marks and follow-ups to the statements in a tool's result."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from everwhen.gateway import views
from everwhen.gateway.views import View
from everwhen_client.clients import AsyncMemory
from everwhen_client.search import Hit
from everwhen_client.values import Notice

_IDS_A_CALL = 1000


def add(statements: Sequence[View], hits: Iterable[Hit]) -> None:
    """Each statement gets those of the hit with its id. A text that the result already has is not repeated."""
    by_id = {hit.id: hit for hit in hits}
    given = {each["id"]: [each.get("text") or each["title"]] for each in statements}
    for statement in statements:
        if hit := by_id.get(statement["id"]):
            later = [_follow_up(each, given.setdefault(each.id, [])) for each in hit.follow_ups]
            statement.update(_marks(hit), successor=hit.successor_id, follow_ups=later or None)


async def look_up(
    memory: AsyncMemory, statements: Sequence[View], valid_at: datetime | None = None, known_at: datetime | None = None
) -> list[Notice]:
    """As `add`, for statements that no search has found."""
    ids = list(dict.fromkeys(each["id"] for each in statements))
    pages = [
        await memory.items(ids[start : start + _IDS_A_CALL], valid_at=valid_at, known_at=known_at)
        for start in range(0, len(ids), _IDS_A_CALL)
    ]
    add(statements, (hit for page in pages for hit in page))
    return [notice for page in pages for notice in page.notices]


def _marks(hit: Hit) -> View:
    return {"disputed": hit.disputed, "outdated": hit.outdated}


def _follow_up(hit: Hit, given: list[str]) -> View:
    """`given` holds the passages of this item that the result has so far."""
    view = {"id": hit.id, **views.dates(hit), "relation": hit.relation and hit.relation.value, **_marks(hit)}
    text = views.shortened(hit.text, views.TITLE_CHARACTERS)
    if not any(text in passage for passage in given):
        given.append(text)
        view |= {"text": text, "partial": hit.partial or text != hit.text}
    return view | {"link_id": hit.link_id}
