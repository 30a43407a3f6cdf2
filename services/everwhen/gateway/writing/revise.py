"""The tool `revise`."""

from typing import Literal, Self

from pydantic import Field

from everwhen.gateway import views
from everwhen.gateway.scope import Scope
from everwhen.gateway.secrets import Masker
from everwhen.gateway.tool import Time, Tool
from everwhen.gateway.views import View
from everwhen.gateway.writing.reporting import followed, report
from everwhen_client.errors import FailedPreconditionError, Reason, invalid
from everwhen_client.facts import Fact

_CONFLICT_PREFIX = "co_"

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
    (the facts in keep are true, the others never were), newer_replaces. On a change_id or link_id: undo."""

    name = "revise"

    id: str = Field(description="Of the fact, conflict, change or link")
    action: Literal["changed", "wrong", "ended", "never_true", "keep", "newer_replaces", "undo"]
    value: str | None = None
    text: str | None = None
    date: Time | None = Field(None, description="ISO date or time it changed or ended; if wrong, its right start")
    keep: list[str] | None = Field(None, max_length=100, description="Fact ids")
    reason: str = ""

    async def masked(self, scope: Scope, masker: Masker) -> Self:
        is_claim = self.action in ("changed", "wrong")
        fact = await _fact(scope, self.id) if is_claim else None
        subject, attribute = (fact.subject, fact.attribute) if fact else (None, None)
        said = await masker.claim(
            subject or "", attribute or "", self.value or "", text=self.text or "", reason=self.reason
        )
        return self.model_copy(update=said | await self._masked_fields(masker, but=said))

    async def run(self, scope: Scope) -> View:
        given = {name for name in ("value", "text", "date", "keep") if getattr(self, name)}
        if unused := given - _ACTION_ARGUMENTS[self.action]:
            raise invalid(min(unused), f"does not go with the action {self.action}")
        if self.action == "undo":
            undone = await scope.memory.undo(self.id, self.reason)
            facts = [views.fact(fact) for fact in undone.facts]
            return await followed(scope.memory, {"undone": self.id, "facts": facts or None}, facts)
        if self.action in ("keep", "newer_replaces"):
            return await self._decide(scope)
        memory, fact = scope.memory, await _fact(scope, self.id)
        if self.action in ("changed", "ended") and self.date and self.date <= fact.valid_from:
            start = views.when(fact.valid_from)
            raise invalid("date", f"must be after the fact's start, {start}; the action wrong can move that start")
        # A fact that is text alone has no value to set, and the new text has it anyway.
        value = None if self.text and not fact.attribute else self.value
        if self.action == "changed":
            result = await memory.change_fact(fact.id, value, self.reason, text=self.text, valid_from=self.date)
        elif self.action == "wrong":
            result = await memory.correct_fact(fact.id, value, self.reason, text=self.text, valid_from=self.date)
        elif self.action == "ended":
            result = await memory.invalidate_fact(fact.id, self.date, self.reason)
        else:
            result = await memory.retract_fact(fact.id, self.reason)
        return await report(memory, result)

    async def _decide(self, scope: Scope) -> View:
        if self.action == "keep" and not self.keep:
            raise invalid("keep", "must list the ids of the facts that are true")
        # A context shows the disputed facts' ids, so one of those may stand for its conflict.
        conflict_id = self.id if self.id.startswith(_CONFLICT_PREFIX) else (await _fact(scope, self.id)).conflict_id
        if not conflict_id:
            raise FailedPreconditionError("this fact is in no open conflict", Reason.CONFLICT_CLOSED)
        keep = [(await _fact(scope, each)).id for each in self.keep or ()]
        change = await scope.memory.resolve_conflict(conflict_id, keep, self.reason, replace=not keep)
        facts = [views.fact(fact) for fact in change.facts]
        return await followed(scope.memory, {"decided": conflict_id, "facts": facts, "change_id": change.id}, facts)


async def _fact(scope: Scope, fact_id: str) -> Fact:
    if not isinstance(item := await scope.writable(fact_id), Fact):
        raise invalid("id", "must be a fact's; an episode or a summary can only be forgotten")
    return item
