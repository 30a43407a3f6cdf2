"""The tool `edit_block`."""

from pydantic import Field

from everwhen.gateway.scope import Scope
from everwhen.gateway.tool import Tool
from everwhen.gateway.views import View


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

    async def run(self, scope: Scope) -> View:
        page_in = (await scope.writable(self.page_in)).id if self.page_in else None
        edit = await scope.memory.edit_block(
            self.label,
            append=self.append,
            old=self.old,
            new=self.new,
            rewrite=self.rewrite,
            page_in=page_in,
            etag=self.etag,
        )
        block = edit.block
        return {"label": block.label, "text": block.text, "etag": block.etag, "paged_out": edit.paged_out or None}
