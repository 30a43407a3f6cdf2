"""The tool `revise`."""

from typing import Literal

from pydantic import Field

from everwhen.client.clients import AsyncMemory
from everwhen.client.facts import Cardinality, Fact, FactResult
from everwhen.errors import FailedPreconditionError, InvalidArgumentError, Reason, invalid
from everwhen.gateway import views
from everwhen.gateway.scope import Scope
from everwhen.gateway.tool import Time, Tool
from everwhen.gateway.views import View
from everwhen.gateway.writing.reporting import report

_CONFLICT_PREFIX = "co_"
# Joins the ids of changes that one call made, so that one call undoes them.
_AND = "+"

# The arguments that each action of `revise` takes, besides id and reason.
_ACTION_ARGUMENTS = {
    "changed": {"value", "text", "date"},
    "wrong": {"value", "text", "date"},
    "ended": {"date"},
    "never_true": set(),
    "keep": {"keep"},
    "newer_replaces": set(),
    "undo": set(),
}


class Revise(Tool):
    """Put memory right. On a fact: changed (it was true, and now value or text is), wrong (a mistake: value, text or
    date was always the right one), ended (no longer true), never_true. On a conflict, once the user has answered: keep
    (the facts in keep are true, the others never were), newer_replaces. On a change_id: undo."""

    name = "revise"

    id: str = Field(description="Of the fact, conflict or change")
    action: Literal["changed", "wrong", "ended", "never_true", "keep", "newer_replaces", "undo"]
    value: str | None = None
    text: str | None = None
    date: Time | None = Field(None, description="ISO date or time it changed or ended; if wrong, its right start")
    keep: list[str] | None = Field(None, max_length=100, description="Fact ids")
    reason: str = ""

    async def run(self, scope: Scope) -> View:
        given = {name for name in ("value", "text", "date", "keep") if getattr(self, name)}
        if unused := given - _ACTION_ARGUMENTS[self.action]:
            raise invalid(min(unused), f"does not go with the action {self.action}")
        if self.action == "undo":
            undone = [await scope.memory.undo(each, self.reason) for each in reversed(self.id.split(_AND))]
            return {"undone": self.id, "facts": [views.fact(fact) for fact in undone[-1].facts] or None}
        if self.action in ("keep", "newer_replaces"):
            return await self._decide(scope)
        memory, fact = scope.memory, await _fact(scope, self.id)
        if self.action == "changed":
            return await self._change(memory, fact)
        if self.action == "wrong":
            result = await memory.correct_fact(fact.id, self.value, self.reason, text=self.text, valid_from=self.date)
        elif self.action == "ended":
            result = await self._end(memory, fact)
        else:
            result = await memory.retract_fact(fact.id, self.reason)
        return await report(memory, result)

    async def _end(self, memory: AsyncMemory, fact: Fact) -> FactResult:
        if self.date and self.date <= fact.valid_from:
            start = views.when(fact.valid_from)
            raise invalid("date", f"must be after the fact's start, {start}; the action wrong can move that start")
        return await memory.invalidate_fact(fact.id, self.date, self.reason)

    async def _change(self, memory: AsyncMemory, fact: Fact) -> View:
        if not self.value and not self.text:
            raise invalid("value", "or text must say what is true now")
        if self.value and not fact.attribute:
            raise invalid("value", "cannot be used, as this fact has no attribute; give the whole sentence as text")
        subject, attribute = (fact.subject, fact.attribute) if self.value else (None, None)
        stands = not (fact.valid_to or fact.recorded_to or fact.pinned or (self.date and self.date <= fact.valid_from))
        # In a slot of one value, the new claim ends the old fact by itself. Elsewhere that takes an edit.
        ended = None if self.value and stands and fact.cardinality == Cardinality.ONE else await self._end(memory, fact)
        start = ended.fact.valid_to if ended and ended.fact else self.date
        try:
            result = await memory.record_fact(
                self.text, subject=subject, attribute=attribute, value=self.value, valid_from=start, reason=self.reason
            )
        except InvalidArgumentError:
            if ended and ended.change_id:
                await memory.undo(ended.change_id, "What was to follow it was refused.")
            raise
        view = await report(memory, result)
        if ended and ended.fact:
            view["replaced"] = [views.fact(ended.fact), *(view["replaced"] or ())]
            view["change_id"] = _AND.join(filter(None, [ended.change_id, result.change_id]))
        return view

    async def _decide(self, scope: Scope) -> View:
        if self.action == "keep" and not self.keep:
            raise invalid("keep", "must list the ids of the facts that are true")
        # A context shows the disputed facts' ids, so one of those may stand for its conflict.
        conflict_id = self.id if self.id.startswith(_CONFLICT_PREFIX) else (await _fact(scope, self.id)).conflict_id
        if not conflict_id:
            raise FailedPreconditionError("this fact is in no open conflict", Reason.CONFLICT_CLOSED)
        keep = [(await _fact(scope, each)).id for each in self.keep or ()]
        change = await scope.memory.resolve_conflict(conflict_id, keep, self.reason, replace=not keep)
        return {"decided": conflict_id, "facts": [views.fact(fact) for fact in change.facts], "change_id": change.id}


async def _fact(scope: Scope, fact_id: str) -> Fact:
    if not isinstance(item := await scope.writable(fact_id), Fact):
        raise invalid("id", "must be a fact's; an episode or a summary can only be forgotten")
    return item
