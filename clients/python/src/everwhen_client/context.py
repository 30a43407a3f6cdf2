"""The context for a turn, and the items that it names."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from everwhen_client import episodes, facts, search, upkeep, wire
from everwhen_client.episodes import Episode
from everwhen_client.facts import Fact
from everwhen_client.plans import Plan, call
from everwhen_client.search import Hits, Kind, Mode
from everwhen_client.upkeep import Summary
from everwhen_client.v1 import core_pb2, ingest_pb2
from everwhen_client.v1 import retrieval_pb2 as pb
from everwhen_client.values import FrozenList, Notice


@dataclass(frozen=True)
class Context:
    """`hits` are the items in `text`. `omitted` names the blocks and pinned facts that did not fit."""

    text: str
    tokens: int
    budget: int
    hits: Hits
    omitted: Sequence[str]
    notices: Sequence[Notice]
    receipt_id: str | None


def context(
    space: str,
    query: str = "",
    budget: int | None = None,
    *,
    prompt_tokens: int | None = None,
    share: float | None = None,
    conversation: str | None = None,
    also: Iterable[str] | None = None,
    valid_at: datetime | None = None,
    known_at: datetime | None = None,
    revision: int | None = None,
    mode: Mode | str = Mode.FAST,
    kinds: Iterable[Kind | str] | None = None,
    metadata: Mapping[str, str] | None = None,
    vector: Sequence[float] | None = None,
    min_relevance: float | None = None,
    tokenizer: str | None = None,
    uncounted: bool = False,
    receipt: bool = False,
    reference: str | None = None,
) -> Plan[Context]:
    """One text for a prompt: blocks, pinned facts, the latest turns of `conversation`, and what bears on `query`.

    It has at most `budget` tokens, 2,000 by default, or else `share` (0.3) of `prompt_tokens`. The other arguments are
    those of `search`.
    """
    asked = search.request_for(
        space,
        query,
        also,
        valid_at=valid_at,
        known_at=known_at,
        revision=revision,
        mode=mode,
        kinds=kinds,
        metadata=metadata,
        vector=vector,
        min_relevance=min_relevance,
        uncounted=uncounted,
        receipt=receipt,
        reference=reference,
    )
    sizes = {"budget": budget, "prompt_tokens": prompt_tokens, "share": share}
    request = wire.build(pb.GetContextRequest, search=asked, conversation=conversation, tokenizer=tokenizer, **sizes)
    made = yield from call(request, pb.GetContextResponse)
    hits = search.read_hits(made.found, asked)
    return Context(made.text, made.tokens, made.budget, hits, FrozenList(made.omitted), hits.notices, hits.receipt_id)


def item(space: str, item_id: str) -> Plan[Episode | Fact | Summary]:
    """The item with this id, which may be a short one from a context."""
    request = wire.build(ingest_pb2.ResolveIdRequest, space=space, id=item_id)
    found = yield from call(request, ingest_pb2.ResolveIdResponse)
    if found.kind == core_pb2.KIND_EPISODE:
        return (yield from episodes.episode(space, found.id))
    if found.kind == core_pb2.KIND_FACT:
        return (yield from facts.fact(space, found.id))
    return (yield from upkeep.summary(space, found.id))
