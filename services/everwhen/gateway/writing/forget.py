"""The tool `forget`."""

from pydantic import Field, StrictBool

from everwhen.client.clients import AsyncMemory
from everwhen.errors import NotFoundError
from everwhen.gateway.scope import Scope
from everwhen.gateway.tool import Tool
from everwhen.gateway.views import View


class Forget(Tool):
    """Forget memories, by id, when the user asks. A fact takes the episodes that state it along. revise can undo the
    returned change_id."""

    name = "forget"
    destructive = True

    ids: list[str] = Field(min_length=1, max_length=100)
    erase: StrictBool = Field(False, description="Erase for good, with no undo. Only if the user says so")
    reason: str = Field("", description="Kept for ever, so do not repeat the content")

    async def run(self, scope: Scope) -> View:
        ids = list(dict.fromkeys([(await scope.writable(each)).id for each in self.ids]))
        if self.erase:
            return await self._erase(scope.memory, ids)
        change_id = await scope.memory.archive(ids, self.reason, forget=True)
        step = "To take this back, call revise with the action undo and this change_id as id."
        return {"forgotten": ids, "change_id": change_id, "next": step if change_id else "It was forgotten already."}

    async def _erase(self, memory: AsyncMemory, ids: list[str]) -> View:
        reason = self.reason or "Asked for through MCP."
        # Each id is erased by a call of its own, so refusals are looked for before the first.
        for each in ids:
            await memory.erase(each, reason, dry_run=True)
        erased: list[str] = []
        for each in ids:
            try:
                erased += [item.id for item in (await memory.erase(each, reason)).items]
            except NotFoundError:
                erased.append(each)  # It went with an earlier one.
        return {"erased": list(dict.fromkeys(erased))}
