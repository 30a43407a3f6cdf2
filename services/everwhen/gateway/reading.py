"""The tools that read."""

from typing import Annotated, Literal

from pydantic import Field

from everwhen.gateway import follow_ups, views
from everwhen.gateway.scope import Item, Scope
from everwhen.gateway.tool import Time, Tool
from everwhen.gateway.views import View
from everwhen.memory import relevance
from everwhen_client.clients import AsyncMemory
from everwhen_client.episodes import Episode
from everwhen_client.errors import EverwhenError, PermissionDeniedError, invalid
from everwhen_client.facts import Fact
from everwhen_client.values import Notice

_PAGE_CHARACTERS = 20_000
_CHANGES_SHOWN = 20
_ENTITIES_SHOWN = 30

ValidAt = Annotated[Time | None, Field(description="ISO date or time: what was true then")]
KnownAt = Annotated[Time | None, Field(description="ISO date or time: as memory knew it then")]


class Search(Tool):
    """Find memories by words and meaning, best first. Facts are those true now, unless valid_at or known_at asks about
    the past. follow_ups are later statements on the matter, oldest first: read them before you trust one that is
    disputed or outdated. If one shows that a fact is stale, revise that fact."""

    name = "search"
    read_only = True

    query: str
    limit: int = Field(10, ge=1, le=50)
    kind: Literal["episode", "fact", "summary"] | None = None
    valid_at: ValidAt = None
    known_at: KnownAt = None

    async def run(self, scope: Scope) -> View:
        hits = await scope.memory.search(
            self.query,
            limit=self.limit,
            kinds=[self.kind] if self.kind else None,
            also=scope.also,
            valid_at=self.valid_at,
            known_at=self.known_at,
            min_relevance=relevance.FAINT,
        )
        shown, is_faint = relevance.worth_showing(hits, lambda hit: hit.relevance)
        notices = [*hits.notices, *([Notice("answer", relevance.ONLY_FAINT)] if is_faint else ())]
        results = [views.hit(hit) for hit in shown]
        follow_ups.add(results, shown)
        return {"results": results, "notices": views.notices(notices)}


class Fetch(Tool):
    """Read one memory in full, with its sources, a fact's history, and follow_ups as in search."""

    name = "fetch"
    read_only = True

    id: str
    offset: int = Field(0, ge=0, description="next_offset, for more of a long text")

    async def run(self, scope: Scope) -> View:
        memory, item = await scope.find(self.id)
        if self.offset > len(item.text):
            raise invalid("offset", f"is past the end of the text, which has {len(item.text)} characters")
        end = self.offset + _PAGE_CHARACTERS
        notices = []
        if memory is scope.memory and not self.offset:
            try:
                await memory.feedback(item.id, "opened")
            except PermissionDeniedError:
                pass  # What a reader opens is not meant to move the ranking.
            except EverwhenError as error:
                notices.append(Notice("feedback", f"This reading was not counted: {error}"))
        view: View = {
            "id": item.id,
            "title": views.shortened(item.text, 60),
            "text": item.text[self.offset : end],
            "url": views.url(memory.name, item.id),
            "metadata": await _describe(memory, item),
            "next_offset": end if end < len(item.text) else None,
        }
        if isinstance(item, Episode | Fact):
            notices += await follow_ups.look_up(memory, [view])
        return view | {"notices": views.notices(notices)}


async def _describe(memory: AsyncMemory, item: Item) -> View:
    if isinstance(item, Episode):
        details = {
            "role": str(item.role),
            "conversation": item.conversation,
            "labels": dict(item.metadata or {}) or None,
        }
        return {"kind": "episode", **views.occasion(item), **details}
    sources = list(item.sources) or None
    if not isinstance(item, Fact):
        dates = {"date": views.when(item.occurred_at), "withdrawn_at": views.when(item.recorded_to)}
        return {"kind": "summary", **dates, "sources": sources}
    changes = (await memory.history(item.id)).changes
    history = [
        {
            "change_id": change.id,
            "recorded_at": views.when(change.recorded_at),
            "operation": change.operation,
            "reason": change.reason or None,
            "facts": [views.fact(fact) for fact in change.facts],
        }
        for change in changes[-_CHANGES_SHOWN:]
    ]
    earlier = len(changes) - len(history) or None
    about = views.slot(item) | views.validity(item)
    return {"kind": "fact", **about, "sources": sources, "history": history, "earlier_changes": earlier}


class Context(Tool):
    """All that memory has for a topic, within a token budget: blocks, current facts, open disputes and episodes. Call
    it first."""

    name = "context"
    read_only = True

    query: str
    budget: int = Field(2000, description="Tokens")
    conversation: str | None = Field(None, description="Adds this conversation's latest turns")
    valid_at: ValidAt = None
    known_at: KnownAt = None

    async def run(self, scope: Scope) -> View:
        context = await scope.memory.context(
            self.query,
            self.budget,
            also=scope.also,
            conversation=self.conversation,
            valid_at=self.valid_at,
            known_at=self.known_at,
        )
        return {
            "text": context.text,
            "tokens": context.tokens,
            "omitted": list(context.omitted) or None,
            "notices": views.notices(context.notices),
        }

    def as_text(self, result: View) -> str:
        """The context fences stored text itself."""
        notes = [views.one_line(f"Note: {notice}") for notice in result.get("notices", ())]
        return "\n".join(filter(None, [result["text"], *notes])) or "Memory has nothing for this."


class Related(Tool):
    """The facts about a person, company, project or place, with follow_ups as in search, and connected entities."""

    name = "related"
    read_only = True

    entity: str
    depth: int = Field(1, ge=1, le=3, description="Hops")
    valid_at: ValidAt = None
    known_at: KnownAt = None

    async def run(self, scope: Scope) -> View:
        walks = [
            await memory.related(self.entity, self.depth, self.valid_at, self.known_at, limit=_ENTITIES_SHOWN)
            for memory in scope.readable
        ]
        entities = {
            entity.name: {"name": entity.name, "type": entity.type.value, "hops": entity.hops}
            for walk in walks
            for entity in walk.entities
        }
        facts, notices = [], [notice for walk in walks for notice in walk.notices]
        for memory, walk in zip(scope.readable, walks, strict=True):
            own = [views.fact(fact) for fact in walk.facts]
            notices += await follow_ups.look_up(memory, own, self.valid_at, self.known_at)
            facts += own
        return {
            "entities": list(entities.values()),
            "facts": facts,
            "mentioned_together": [[link.first, link.second] for walk in walks for link in walk.links] or None,
            "truncated": any(walk.truncated for walk in walks),
            "notices": views.notices(notices),
            "next": None if entities else "No entity has this name. Use search.",
        }
