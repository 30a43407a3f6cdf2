"""The tool `forget`."""

import re
from collections import Counter
from functools import partial

from pydantic import Field, StrictBool

from everwhen.gateway.scope import Scope
from everwhen.gateway.tool import Tool
from everwhen.gateway.views import View
from everwhen_client.audit import ErasureReport
from everwhen_client.errors import AbortedError

_DOUBTS_SHOWN = 20
_PARTS_SHOWN = 50
# Extraction may still be adding to what a fresh episode takes along.
_TRIES = 5
# What an erasure lists as doubtful besides items: a claim, a receipt, a block's line, a reason.
_PART = re.compile(r"(?:cl|re)_[0-9a-f]+|bl_[0-9a-f]+:\w+|c[lh]_[0-9a-f]+:reason")


class Forget(Tool):
    """Forget memories, by id, when the user asks. A fact takes the episodes that state it along. revise can undo the
    returned change_id."""

    name = "forget"
    destructive = True

    ids: list[str] = Field(min_length=1, max_length=100)
    erase: StrictBool = Field(False, description="Erase for good, with no undo. Only if the user says so")
    reason: str = Field("", description="Kept for ever, so do not repeat the content")

    async def run(self, scope: Scope) -> View:
        if self.erase:
            return await self._erase(scope)
        ids = list(dict.fromkeys([(await scope.writable(each)).id for each in self.ids]))
        change_id = await scope.memory.archive(ids, self.reason, forget=True)
        step = "To take this back, call revise with the action undo and this change_id as id."
        return {"forgotten": ids, "change_id": change_id, "next": step if change_id else "It was forgotten already."}

    async def _erase(self, scope: Scope) -> View:
        ids = [each if _PART.fullmatch(each) else (await scope.writable(each)).id for each in self.ids]
        plan, report = await self._erase_as_planned(scope, ids)
        counts = Counter([*(item.kind.value for item in plan.items), *(part.kind.value for part in plan.parts)])
        view: View = {
            "erased": list(dict.fromkeys([*(item.id for item in report.items), *ids])),
            "counts": dict(counts),
            "also_changed": [
                {"id": part.id, "kind": part.kind.value, "block": part.block, "reason": part.reason}
                for part in plan.parts[:_PARTS_SHOWN]
            ]
            or None,
            "doubtful_count": report.doubtful_count,
        }
        if report.doubtful_count:
            shown = report.doubtful[:_DOUBTS_SHOWN]
            view["doubtful"] = [{"id": e.id, "kind": e.kind.value, "text": e.text, "reason": e.reason} for e in shown]
            view["next"] = (
                f"Not all may be gone: {report.doubtful_count} doubtful stayed, of which {len(shown)} are listed. "
                "Show them to the user, and erase those that they choose by id."
            )
        return view

    async def _erase_as_planned(self, scope: Scope, ids: list[str]) -> tuple[ErasureReport, ErasureReport]:
        """The preview, which alone lists all that changes, and the result of erasing just that."""
        erase = partial(scope.memory.erase, ids[0], self.reason or "Asked for through MCP.", include=ids[1:])
        tries_left = _TRIES
        while True:
            try:
                plan = await erase(dry_run=True)
                return plan, await erase(etag=plan.etag)
            except AbortedError:
                if not (tries_left := tries_left - 1):
                    raise
