"""The graph's answers, each from one reader."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from everwhen.graph import walk
from everwhen.graph.reader import GraphReader
from everwhen.graph.walk import Edge
from everwhen.hosting.api import messages
from everwhen.hosting.api.fact_messages import FactMessages
from everwhen.memory.facts import Fact
from everwhen.memory.names import family_of_key, likeness
from everwhen.memory.proposals import ALSO_KNOWN_AS
from everwhen.store import claims, episodes, facts, graph
from everwhen.text.keys import likeness_buckets
from everwhen_client.v1 import core_pb2
from everwhen_client.v1 import graph_pb2 as pb

_EXCERPT_CHARACTERS = 120
_WEIGHED_FACTS = 200
_ALIAS_WEIGHT = 0.5
_NAMES_COMPARED = 50_000
_NAMES_A_BUCKET = 200


def _described(reader: GraphReader, found: Sequence[Fact]) -> list[core_pb2.Fact]:
    describer = FactMessages(reader.connection, reader.view.space, {fact.head for fact in found})
    reader.note_claims(describer.claims.values())
    return [
        message for fact in found if (message := describer.message(fact, reader.view.known_at, reader.view.valid_at))
    ]


def _link(reader: GraphReader, first: str, second: str, edge: Edge) -> pb.Link:
    return pb.Link(
        first=reader.name_of(first), second=reader.name_of(second), strength=edge.strength, sources=edge.sources
    )


def _distinct(found: Iterable[Fact | None]) -> list[Fact]:
    return list({fact.head: fact for fact in found if fact}.values())


def related(reader: GraphReader, name: str, depth: int, fan_out: int, limit: int) -> pb.GetRelatedResponse:
    if (start := reader.find(name)) is None:
        return pb.GetRelatedResponse()
    found = walk.around(reader.read, [start], depth, fan_out)
    kept = dict(sorted(found.entities.items(), key=lambda pair: (-pair[1].closeness, pair[1].hops))[:limit])
    edges = [
        (key, edge) for _, key, edge in found.edges if key in kept and (edge.target is None or edge.target in kept)
    ]
    stated = _distinct(edge.fact for _, edge in edges)
    described = _described(reader, stated[:limit])
    # An entity's name comes from a claim, even if the limit has left that fact out.
    left_out = claims.by_revisions(reader.connection, reader.view.space, [fact.head for fact in stated[limit:]])
    reader.note_claims(left_out.values())
    links = {frozenset((key, e.target)): (key, e.target, e) for key, e in reversed(edges) if e.target and not e.fact}
    if not edges:
        reader.note(start, name, "")
    return pb.GetRelatedResponse(
        entities=[reader.entity(key, *reached) for key, reached in kept.items()],
        facts=described,
        links=sorted((_link(reader, *link) for link in links.values()), key=lambda link: -link.strength),
        truncated=found.truncated or max(len(found.entities), len(stated)) > limit,
    )


def path(reader: GraphReader, start: str, end: str, depth: int) -> pb.FindPathResponse:
    first, last = reader.find(start), reader.find(end)
    if first is None or last is None:
        return pb.FindPathResponse()
    found = walk.between(reader.read, first, last, depth)
    described = {fact.id: fact for fact in _described(reader, _distinct(edge.fact for edge in found.edges))}
    if first == last:
        reader.note(first, start, "")
    steps = [
        pb.PathStep(fact=described.get(edge.fact.id))
        if edge.fact
        else pb.PathStep(link=_link(reader, here, there, edge))
        for here, there, edge in zip(found.entities, found.entities[1:], found.edges, strict=False)
    ]
    closeness, entities = 1.0, []
    for hops, key in enumerate(found.entities):
        closeness *= found.edges[hops - 1].strength if hops else 1.0
        entities.append(reader.entity(key, hops, closeness))
    return pb.FindPathResponse(entities=entities, steps=steps, truncated=found.truncated)


def profile(reader: GraphReader, name: str, limit: int) -> pb.GetProfileResponse | None:
    if (key := reader.find(name)) is None:
        return None
    current, all_time = (
        _distinct(
            fact for side in ("subject_key", "object_key") for fact in reader.facts_by(side, [key], ended=ended)[key]
        )
        for ended in (False, True)
    )
    ids, mentions = reader.mentions_of(key, limit + 1)
    own = list({m.episode: m for m in mentions if reader.entities.resolve(m.key) == key}.values())[:limit]
    said = episodes.by_revisions(reader.connection, reader.view.space, [mention.episode for mention in own])
    facts = _described(reader, current[:limit])
    timeline = _described(reader, sorted(all_time, key=lambda fact: (fact.valid_from, fact.head))[-limit:])
    return pb.GetProfileResponse(
        entity=reader.entity(key),
        facts=facts,
        timeline=timeline,
        mentions=[
            pb.Mention(
                episode_id=ids[mention.episode],
                name=mention.name,
                occurred_at=messages.timestamp(mention.occurred_at),
                excerpt=_excerpt(said[mention.episode].text, mention.name),
            )
            for mention in own
            if mention.episode in said
        ],
        truncated=max(len(all_time), len(ids)) > limit,
    )


def _excerpt(text: str, name: str) -> str:
    at = max(text.find(name), 0)
    start, end = max(at - _EXCERPT_CHARACTERS, 0), at + len(name) + _EXCERPT_CHARACTERS
    return "…" * bool(start) + text[start:end] + "…" * (end < len(text))


def weighed(reader: GraphReader, query: str, width: int) -> list[pb.WeighedFact]:
    """The facts of a named entity match by name already, and need no help unless it has aliases."""
    named = reader.named_in(query)
    edges = [each for each in walk.around(reader.read, named, 2, len(named) + width).edges if each[2].fact]
    bridges = {edge.target: edge.fact.head for _, key, edge in reversed(edges) if key in named and edge.fact}
    near = {edge.fact.head: key for _, key, edge in edges if key in named and edge.fact}
    found = {head: (0, _ALIAS_WEIGHT) for head, key in near.items() if len(reader.entities.keys_of(key)) > 1}
    for closeness, key, edge in edges:
        if edge.fact and edge.fact.head not in near:
            found.setdefault(edge.fact.head, (bridges[key], closeness**0.5))
    return [pb.WeighedFact(revision=head, via=via, weight=weight) for head, (via, weight) in found.items()][
        :_WEIGHED_FACTS
    ]


def _aliases(reader: GraphReader) -> list[Fact]:
    space, valid_at, known_at = reader.view
    return facts.page(
        reader.connection,
        space,
        subjects=None,
        attributes=[ALSO_KNOWN_AS],
        valid_at=valid_at,
        known_at=known_at,
        limit=_NAMES_COMPARED,
    )


def proposals(reader: GraphReader) -> tuple[list[tuple[str, str, str]], bool]:
    """Pairs of keys with their reason, in order, and whether some names were left uncompared."""
    found = graph.names(reader.connection, reader.view.space, _NAMES_COMPARED)
    for row in found:
        reader.note(*row)
    buckets: dict[str, list[str]] = defaultdict(list)
    for key in sorted({key for key, _, _ in found}, key=lambda key: (len(key), key)):
        for bucket in likeness_buckets(family_of_key(key)):
            buckets[bucket].append(key)
    alike = {}
    for first, second in {pair for keys in buckets.values() for pair in combinations(keys[:_NAMES_A_BUCKET], 2)}:
        pair = reader.entities.resolve(first), reader.entities.resolve(second)
        if pair[0] != pair[1] and not reader.entities.are_apart(*pair) and (reason := likeness(first, second)):
            alike[pair] = reason
    for fact in _aliases(reader):
        pair = reader.entities.resolve(fact.object_key), fact.subject_key
        if fact.object_key and pair[0] != pair[1] and not reader.entities.are_apart(*pair):
            alike.pop(pair[::-1], None)
            alike[pair] = "a fact says that it is another name for the same"
    partial = len(found) >= _NAMES_COMPARED or any(len(keys) > _NAMES_A_BUCKET for keys in buckets.values())
    return sorted((*pair, reason) for pair, reason in alike.items()), partial
