"""The tool `edit_block`."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import Field

from everwhen.gateway import views
from everwhen.gateway.scope import Scope
from everwhen.gateway.secrets import Masker
from everwhen.gateway.tool import Tool, is_filler
from everwhen.gateway.views import View
from everwhen.importers import masking
from everwhen.memory.blocks import LARGEST_LIMIT
from everwhen_client.errors import invalid

_EDITS = {"append", "old", "rewrite", "page_in"}


class EditBlock(Tool):
    """Edit a block: a short labelled text that every context includes. Give one of append, old with new, rewrite or
    page_in. What is cut is paged out to searchable memory."""

    name = "edit_block"

    label: str = Field(description='Such as "user", "persona" or "task"')
    append: str | None = None
    old: str | None = Field(None, description="Exact text to replace")
    new: str | None = None
    rewrite: str | None = Field(None, description="The whole new text")
    page_in: str | None = Field(None, description="Id of a memory to append")
    etag: str | None = Field(None, description="Refuses the edit if the block has changed since")

    @classmethod
    def given(cls, sent: Mapping[str, Any]) -> dict[str, Any]:
        """An empty string deletes: as `new` beside `old`, and as `rewrite` where it cannot be a filler."""
        given = super().given(sent)
        if "old" in given and sent.get("new") == "":
            return given | {"new": ""}
        fills = any(isinstance(value, str) and is_filler(value) for name, value in sent.items() if name != "rewrite")
        return given | {"rewrite": ""} if sent.get("rewrite") == "" and not (fills or _EDITS & set(given)) else given

    async def masked(self, scope: Scope, masker: Masker) -> Self:
        """A new text is masked where it will stand, since the block or its label may hold the secret's name."""
        update = {}
        if self.append:
            before = f"{await self._stored(scope)}\n"
            update["append"] = await masker.text(self.append, before)
        if self.old and self.new:
            stored = await self._stored(scope)
            before, _, after = stored.partition(_as_stored(self.old, stored))
            update["new"] = await masker.text(self.new, before, after)
        update |= await self._masked_fields(masker, but={"old", *update})
        for name in update.keys() & {"append", "new", "rewrite"}:
            update[name] = await masker.about(self.label, update[name])
        return self.model_copy(update=update)

    async def _stored(self, scope: Scope) -> str:
        return next((block.text for block in await scope.memory.blocks() if block.label == self.label), "")

    async def run(self, scope: Scope) -> View:
        if self.old and self.new is None:
            raise invalid("new", 'must go with old; "" deletes the old text, and blanks or "null" count as absent')
        if all(getattr(self, name) is None for name in _EDITS):
            ways = "must be exactly one of append, old with new, rewrite and page_in"
            raise invalid("edit", f'{ways}; to empty the block, send only label and rewrite ""')
        old = self.old and _as_stored(self.old, stored := await self._stored(scope))
        if old and old not in stored and masking.MARK in stored:
            raise invalid("old", f"does not occur in the block, where secrets read {masking.MARK}…]; give them so")
        page_in = (await scope.writable(self.page_in)).id if self.page_in else None
        edit = await scope.memory.edit_block(
            self.label, append=self.append, old=old, new=self.new, rewrite=self.rewrite, page_in=page_in, etag=self.etag
        )
        block = edit.block
        return {"label": block.label, "text": block.text, "etag": block.etag, "paged_out": edit.paged_out or None}


def _as_stored(old: str, stored: str) -> str:
    """A model quotes what it was shown, which is escaped, or what it once sent, which has since been masked."""
    if len(old) > LARGEST_LIMIT:
        return old
    raw = views.unescaped(old)
    return next((each for each in (old, raw, masking.mask(old).text, masking.mask(raw).text) if each in stored), old)
