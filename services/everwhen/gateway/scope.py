"""The spaces that one MCP caller reaches. The connection fixes them, never the model."""

from collections.abc import Sequence

from everwhen_client.clients import AsyncMemory
from everwhen_client.episodes import Episode
from everwhen_client.errors import FailedPreconditionError, NotFoundError
from everwhen_client.facts import Fact
from everwhen_client.transport import AsyncTransport
from everwhen_client.upkeep import Summary

Item = Episode | Fact | Summary


class Scope:
    """`memory` is the space to write to. The spaces `also` are only read."""

    def __init__(self, transport: AsyncTransport, space: str, also: Sequence[str], *, masks_secrets: bool) -> None:
        self.masks_secrets = masks_secrets
        self.memory = AsyncMemory(transport, space)
        self.also = [name for name in dict.fromkeys(also) if name != space]
        self.readable = [self.memory, *(AsyncMemory(transport, name) for name in self.also)]

    async def find(self, item_id: str) -> tuple[AsyncMemory, Item]:
        """The item with this full or short id, in the first space that has it."""
        missing = []
        for memory in self.readable:
            try:
                return memory, await memory.item(item_id)
            except NotFoundError as error:
                missing.append(error)
        raise missing[0]

    async def writable(self, item_id: str) -> Item:
        memory, item = await self.find(item_id)
        if memory is not self.memory:
            raise FailedPreconditionError(f"{item.id} is in the space {memory.name}, which is read-only here")
        return item
