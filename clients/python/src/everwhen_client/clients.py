"""The two clients, and their views of one space."""

from typing_extensions import Self

from everwhen_client import access as _access
from everwhen_client import audit as _audit
from everwhen_client import blocks as _blocks
from everwhen_client import conflicts as _conflicts
from everwhen_client import consolidation as _consolidation
from everwhen_client import context as _context
from everwhen_client import edits as _edits
from everwhen_client import episodes as _episodes
from everwhen_client import facts as _facts
from everwhen_client import graph as _graph
from everwhen_client import journal as _journal
from everwhen_client import search as _search
from everwhen_client import spaces as _spaces
from everwhen_client import tenants as _tenants
from everwhen_client import transfer as _transfer
from everwhen_client import upkeep as _upkeep
from everwhen_client.binding import (
    SpaceHandle,
    async_stream,
    awaitable,
    awaitable_call,
    blocking,
    blocking_call,
    blocking_stream,
)
from everwhen_client.tls import Tls
from everwhen_client.transport import AsyncTransport, BlockingTransport

DEFAULT_ADDRESS = "127.0.0.1:7410"


class Memory(SpaceHandle[BlockingTransport]):
    """One space. It is created by its first write, and reads as empty until then."""

    add_episodes = blocking(_episodes.add_episodes)
    preview_episodes = blocking(_episodes.preview_episodes)
    episode = blocking(_episodes.episode)
    episodes = blocking(_episodes.episodes)
    search = blocking(_search.search)
    context = blocking(_context.context)
    item = blocking(_context.item)
    blocks = blocking(_blocks.blocks)
    block = blocking(_blocks.block)
    block_history = blocking(_blocks.block_history)
    edit_block = blocking(_blocks.edit_block)
    set_block = blocking(_blocks.set_block)
    delete_block = blocking(_blocks.delete_block)
    info = blocking(_spaces.info)
    settle = blocking(_spaces.settle)
    receipt = blocking(_search.receipt)
    receipts = blocking(_search.receipts)
    items = blocking(_search.items)
    configure = blocking(_spaces.configure)
    delete = blocking(_spaces.delete)
    record_fact = blocking(_facts.record_fact)
    record_facts = blocking(_facts.record_facts)
    query_facts = blocking(_facts.query_facts)
    snapshot_at = blocking(_facts.snapshot_at)
    fact = blocking(_facts.fact)
    invalidate_fact = blocking(_edits.invalidate_fact)
    change_fact = blocking(_edits.change_fact)
    correct_fact = blocking(_edits.correct_fact)
    retract_fact = blocking(_edits.retract_fact)
    pin_fact = blocking(_edits.pin_fact)
    unpin_fact = blocking(_edits.unpin_fact)
    history = blocking(_edits.history)
    undo = blocking(_edits.undo)
    conflicts = blocking(_conflicts.conflicts)
    resolve_conflict = blocking(_conflicts.resolve_conflict)
    attribute_rules = blocking(_conflicts.attribute_rules)
    set_attribute_rule = blocking(_conflicts.set_attribute_rule)
    verify = blocking(_audit.verify)
    diff = blocking(_audit.diff)
    erase = blocking(_audit.erase)
    erasures = blocking(_audit.erasures)
    related = blocking(_graph.related)
    path = blocking(_graph.path)
    profile = blocking(_graph.profile)
    merge_proposals = blocking(_graph.merge_proposals)
    merge_entities = blocking(_graph.merge_entities)
    split_entities = blocking(_graph.split_entities)
    consolidate = blocking(_consolidation.consolidate)
    runs = blocking(_consolidation.runs)
    run = blocking(_consolidation.run)
    undo_run = blocking(_consolidation.undo_run)
    summaries = blocking(_upkeep.summaries)
    summary = blocking(_upkeep.summary)
    feedback = blocking(_upkeep.feedback)
    archive = blocking(_upkeep.archive)
    unarchive = blocking(_upkeep.unarchive)
    policy = blocking(_upkeep.policy)
    set_policy = blocking(_upkeep.set_policy)
    preview_policy = blocking(_upkeep.preview_policy)
    export = blocking_stream(_transfer.export)
    restore = blocking(_transfer.restore)
    watch = blocking_stream(_journal.watch)


class AsyncMemory(SpaceHandle[AsyncTransport]):
    """`Memory` for asyncio."""

    add_episodes = awaitable(_episodes.add_episodes)
    preview_episodes = awaitable(_episodes.preview_episodes)
    episode = awaitable(_episodes.episode)
    episodes = awaitable(_episodes.episodes)
    search = awaitable(_search.search)
    context = awaitable(_context.context)
    item = awaitable(_context.item)
    blocks = awaitable(_blocks.blocks)
    block = awaitable(_blocks.block)
    block_history = awaitable(_blocks.block_history)
    edit_block = awaitable(_blocks.edit_block)
    set_block = awaitable(_blocks.set_block)
    delete_block = awaitable(_blocks.delete_block)
    info = awaitable(_spaces.info)
    settle = awaitable(_spaces.settle)
    receipt = awaitable(_search.receipt)
    receipts = awaitable(_search.receipts)
    items = awaitable(_search.items)
    configure = awaitable(_spaces.configure)
    delete = awaitable(_spaces.delete)
    record_fact = awaitable(_facts.record_fact)
    record_facts = awaitable(_facts.record_facts)
    query_facts = awaitable(_facts.query_facts)
    snapshot_at = awaitable(_facts.snapshot_at)
    fact = awaitable(_facts.fact)
    invalidate_fact = awaitable(_edits.invalidate_fact)
    change_fact = awaitable(_edits.change_fact)
    correct_fact = awaitable(_edits.correct_fact)
    retract_fact = awaitable(_edits.retract_fact)
    pin_fact = awaitable(_edits.pin_fact)
    unpin_fact = awaitable(_edits.unpin_fact)
    history = awaitable(_edits.history)
    undo = awaitable(_edits.undo)
    conflicts = awaitable(_conflicts.conflicts)
    resolve_conflict = awaitable(_conflicts.resolve_conflict)
    attribute_rules = awaitable(_conflicts.attribute_rules)
    set_attribute_rule = awaitable(_conflicts.set_attribute_rule)
    verify = awaitable(_audit.verify)
    diff = awaitable(_audit.diff)
    erase = awaitable(_audit.erase)
    erasures = awaitable(_audit.erasures)
    related = awaitable(_graph.related)
    path = awaitable(_graph.path)
    profile = awaitable(_graph.profile)
    merge_proposals = awaitable(_graph.merge_proposals)
    merge_entities = awaitable(_graph.merge_entities)
    split_entities = awaitable(_graph.split_entities)
    consolidate = awaitable(_consolidation.consolidate)
    runs = awaitable(_consolidation.runs)
    run = awaitable(_consolidation.run)
    undo_run = awaitable(_consolidation.undo_run)
    summaries = awaitable(_upkeep.summaries)
    summary = awaitable(_upkeep.summary)
    feedback = awaitable(_upkeep.feedback)
    archive = awaitable(_upkeep.archive)
    unarchive = awaitable(_upkeep.unarchive)
    policy = awaitable(_upkeep.policy)
    set_policy = awaitable(_upkeep.set_policy)
    preview_policy = awaitable(_upkeep.preview_policy)
    export = async_stream(_transfer.export)
    restore = awaitable(_transfer.restore)
    watch = async_stream(_journal.watch)


class Client:
    """A connection to a server, safe to share between threads.

    `timeout` is each call's deadline in seconds. While the server cannot be reached or asks it to wait, a call is
    tried again for `retry_seconds`.

    `tls=True` trusts the usual authorities. It uses no key but the one that it is given.
    """

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        api_key: str | None = None,
        *,
        timeout: float | None = 60.0,
        retry_seconds: float = 10.0,
        tls: Tls | bool | None = None,
    ) -> None:
        self.address = address
        self._transport = BlockingTransport(
            address, api_key, timeout, retry_seconds, Tls() if tls is True else tls or None
        )

    def space(self, name: str = "default", *, on_behalf_of: str | None = None) -> Memory:
        """The journal records `on_behalf_of` beside the key's name, for ever."""
        return Memory(self._transport.on_behalf_of(on_behalf_of), name)

    caller = blocking_call(_access.caller)
    create_key = blocking_call(_access.create_key)
    keys = blocking_call(_access.keys)
    revoke_key = blocking_call(_access.revoke_key)
    defaults = blocking_call(_tenants.defaults)
    set_defaults = blocking_call(_tenants.set_defaults)
    set_default_attribute_rule = blocking_call(_tenants.set_default_attribute_rule)
    settle_defaults = blocking_call(_tenants.settle_defaults)
    conflicts = blocking_call(_tenants.conflicts)
    limits = blocking_call(_tenants.limits)
    set_limits = blocking_call(_tenants.set_limits)
    spaces = blocking_call(_spaces.spaces)
    status = blocking_call(_spaces.status)

    def close(self) -> None:
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class AsyncClient:
    """`Client` for asyncio. It belongs to the event loop of its first call."""

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        api_key: str | None = None,
        *,
        timeout: float | None = 60.0,
        retry_seconds: float = 10.0,
        tls: Tls | bool | None = None,
    ) -> None:
        self.address = address
        self._transport = AsyncTransport(
            address, api_key, timeout, retry_seconds, Tls() if tls is True else tls or None
        )

    def space(self, name: str = "default", *, on_behalf_of: str | None = None) -> AsyncMemory:
        return AsyncMemory(self._transport.on_behalf_of(on_behalf_of), name)

    caller = awaitable_call(_access.caller)
    create_key = awaitable_call(_access.create_key)
    keys = awaitable_call(_access.keys)
    revoke_key = awaitable_call(_access.revoke_key)
    defaults = awaitable_call(_tenants.defaults)
    set_defaults = awaitable_call(_tenants.set_defaults)
    set_default_attribute_rule = awaitable_call(_tenants.set_default_attribute_rule)
    settle_defaults = awaitable_call(_tenants.settle_defaults)
    conflicts = awaitable_call(_tenants.conflicts)
    limits = awaitable_call(_tenants.limits)
    set_limits = awaitable_call(_tenants.set_limits)
    spaces = awaitable_call(_spaces.spaces)
    status = awaitable_call(_spaces.status)

    async def close(self) -> None:
        await self._transport.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
