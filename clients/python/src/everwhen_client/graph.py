"""Entities and their connections."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from everwhen_client import plans, wire
from everwhen_client.edits import Change
from everwhen_client.facts import Fact
from everwhen_client.plans import Plan, call
from everwhen_client.v1 import facts_pb2
from everwhen_client.v1 import graph_pb2 as pb
from everwhen_client.values import FrozenList, Notice, Results, StrEnum


class EntityType(StrEnum):
    PERSON = "person"
    COMPANY = "company"
    PROJECT = "project"
    PLACE = "place"
    THING = "thing"


@dataclass(frozen=True)
class Entity:
    """`hops` and `closeness`, from 0 to 1, are measured from the entity that was asked about."""

    name: str
    type: EntityType
    aliases: Sequence[str]
    hops: int
    closeness: float


@dataclass(frozen=True)
class Link:
    """Two entities that are mentioned together, in the episodes `sources` among others."""

    first: str
    second: str
    strength: float
    sources: Sequence[str]


@dataclass(frozen=True)
class Related:
    """The entity itself comes first, and then the closest. `truncated` says that a bound left something out."""

    entities: Sequence[Entity]
    facts: Sequence[Fact]
    links: Sequence[Link]
    truncated: bool
    notices: Sequence[Notice]


@dataclass(frozen=True)
class EntityPath:
    """`steps[n]` connects `entities[n]` with the next. Both are empty if no path was found."""

    entities: Sequence[Entity]
    steps: Sequence[Fact | Link]
    truncated: bool
    notices: Sequence[Notice]


@dataclass(frozen=True)
class Mention:
    episode_id: str
    name: str
    occurred_at: datetime
    excerpt: str


@dataclass(frozen=True)
class Profile:
    """`facts` hold at the moment asked for. `timeline` has the ended ones too, in order of their start."""

    entity: Entity
    facts: Sequence[Fact]
    timeline: Sequence[Fact]
    mentions: Sequence[Mention]
    truncated: bool


@dataclass(frozen=True)
class MergeProposal:
    entity: Entity
    into: Entity
    reason: str


def related(
    space: str,
    name: str,
    depth: int = 2,
    valid_at: datetime | None = None,
    known_at: datetime | None = None,
    *,
    fan_out: int = 25,
    limit: int = 100,
) -> Plan[Related]:
    """What lies within `depth` hops of an entity, by facts and by being mentioned together. Empty if it is unknown."""
    bounds = {"depth": depth, "fan_out": fan_out, "limit": limit}
    request = wire.build(pb.GetRelatedRequest, space=space, name=name, valid_at=valid_at, known_at=known_at, **bounds)
    return wire.read(Related, (yield from call(request, pb.GetRelatedResponse)))


def path(
    space: str,
    start: str,
    end: str,
    *,
    depth: int = 4,
    valid_at: datetime | None = None,
    known_at: datetime | None = None,
) -> Plan[EntityPath]:
    """A shortest chain of facts and links from one entity to another."""
    request = wire.build(
        pb.FindPathRequest, space=space, start=start, end=end, depth=depth, valid_at=valid_at, known_at=known_at
    )
    found = yield from call(request, pb.FindPathResponse)
    steps = FrozenList(
        wire.read(Fact, step.fact) if step.HasField("fact") else wire.read(Link, step.link)
        for step in found.steps
        if step.WhichOneof("connection")
    )
    return wire.read(EntityPath, found, steps=steps)


def profile(
    space: str, name: str, *, limit: int = 100, valid_at: datetime | None = None, known_at: datetime | None = None
) -> Plan[Profile]:
    """An entity's facts, its timeline and its latest mentions."""
    request = wire.build(
        pb.GetProfileRequest, space=space, name=name, limit=limit, valid_at=valid_at, known_at=known_at
    )
    return wire.read(Profile, (yield from call(request, pb.GetProfileResponse)))


def merge_proposals(space: str) -> Plan[Results[MergeProposal]]:
    """Pairs of entities whose names are alike. None is ever merged by itself."""
    request = wire.build(pb.ListMergeProposalsRequest, space=space)
    pages = yield from plans.all_pages(request, pb.ListMergeProposalsResponse)
    found = (wire.read(MergeProposal, proposal) for page in pages for proposal in page.proposals)
    return Results(tuple(found), wire.notices(pages[0].notices))


def merge_entities(
    space: str, name: str, into: str, reason: str = "", *, request_id: str | None = None
) -> Plan[Change]:
    """Make `name` an alias of `into`. Their facts then replace and dispute each other. `undo` takes it back.

    "I" without a speaker is the entity `user`, so `merge_entities("user", "Tove")` names the space's owner.
    """
    request = plans.write(facts_pb2.MergeEntitiesRequest, request_id, space=space, name=name, into=into, reason=reason)
    return wire.read(Change, (yield from call(request, facts_pb2.MergeEntitiesResponse)).change)


def split_entities(
    space: str, name: str, other: str, reason: str = "", *, request_id: str | None = None
) -> Plan[Change]:
    """Say that `name` is not `other`: it leaves their merge, if they had one, and the pair is not proposed again."""
    request = plans.write(
        facts_pb2.SplitEntitiesRequest, request_id, space=space, name=name, other=other, reason=reason
    )
    return wire.read(Change, (yield from call(request, facts_pb2.SplitEntitiesResponse)).change)
