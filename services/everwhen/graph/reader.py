"""The graph of one space at two moments, read from facts and mentions as a walk asks for it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from sqlalchemy import Connection

from everwhen.graph.walk import Edge, Neighbourhood
from everwhen.memory.claims import Claim
from everwhen.memory.facts import Fact
from everwhen.memory.mentions import Mention
from everwhen.memory.names import family_of, family_of_key, keys_meant
from everwhen.store import changes, graph, names
from everwhen.store.graph import View
from everwhen.understanding.rules.talk import name_candidates
from everwhen_client.errors import invalid
from everwhen_client.v1 import graph_pb2 as pb

# Links are made from an entity's latest mentions, so that their cost does not grow with its past.
_EPISODES_A_LINK_READ = 100
_LINK_SOURCES = 5
_STRONGEST_LINK = 0.7


class GraphReader:
    def __init__(self, connection: Connection, view: View, fan_out: int, *, links: bool = True) -> None:
        self.connection = connection
        self.view = view
        self.entities = changes.vocabulary_at(connection, view.space, view.known_at).entities
        self._fan_out = fan_out
        self._links = links and graph.has_mentions(connection, view.space)
        self._names: dict[str, Counter[str]] = defaultdict(Counter)
        self._types: dict[str, Counter[str]] = defaultdict(Counter)
        self._subjects: dict[str, bool] = {}

    def find(self, name: str) -> str | None:
        """The entity that a name means. A leading article or title may be left off, and nothing else."""
        first, _, rest = name.strip().partition(" ")
        for written in [name, rest] if rest.strip() and family_of(first) not in name_candidates(name) else [name]:
            known = names.of_families(self.connection, self.view.space, [family_of(written)], self.view.known_at)
            meant = {self.entities.resolve(key) for key in keys_meant(written, known) if self._exists(key)}
            if len(meant) > 1:
                full = {self.entities.resolve(each.key): each.name for each in sorted(known, key=lambda s: len(s.name))}
                raise invalid("name", f"may mean {' or '.join(sorted(full[key] for key in meant))}; give one of these")
            if meant:
                return meant.pop()
        return None

    def named_in(self, query: str) -> set[str]:
        """The entities that a query may name."""
        families = name_candidates(query)
        known = names.of_families(self.connection, self.view.space, families, self.view.known_at)
        return set(map(self.entities.resolve, [*families, *(each.key for each in known)]))

    def _exists(self, key: str) -> bool:
        keys, here = self.entities.keys_of(key), (self.connection, self.view)
        stated = (graph.facts_around(*here, side, keys, 1, ended=True) for side in ("subject_key", "object_key"))
        return any(stated) or any(graph.latest_mentioning(*here, each, 1) for each in keys)

    def read(self, keys: Collection[str]) -> dict[str, Neighbourhood]:
        outward, inward = self.facts_by("subject_key", keys), self.facts_by("object_key", keys)
        found = {}
        for key in keys:
            edges = [Edge(self._target(fact), fact) for fact in outward[key][: self._fan_out]]
            edges += [Edge(fact.subject_key, fact) for fact in inward[key][: self._fan_out]]
            links, more = self._links_of(key) if self._links else ([], False)
            more |= max(len(outward[key]), len(inward[key]), len(links)) > self._fan_out
            found[key] = Neighbourhood(edges + links[: self._fan_out], more)
        return found

    def facts_by(self, side: str, keys: Collection[str], *, ended: bool = False) -> dict[str, list[Fact]]:
        """More than the fan-out means that an entity has more. One query serves all, unless a hub is among them."""
        wanted = [each for key in keys for each in self.entities.keys_of(key)]
        limit = min(len(keys), 8) * self._fan_out + len(keys) * self._fan_out // 2 + 1
        found = graph.facts_around(self.connection, self.view, side, wanted, limit, ended=ended)
        if len(found) >= limit and len(keys) > 1:
            listed = list(keys)
            halves = listed[: len(listed) // 2], listed[len(listed) // 2 :]
            return {key: own for half in halves for key, own in self.facts_by(side, half, ended=ended).items()}
        grouped: dict[str, list[Fact]] = {key: [] for key in keys}
        for fact in sorted(found, key=lambda fact: fact.rank):
            grouped[self.entities.resolve(getattr(fact, side))].append(fact)
        return grouped

    def _target(self, fact: Fact) -> str | None:
        """A value that is not written as a name is an entity only if something is said about it."""
        if not fact.object_key:
            return None
        key = self.entities.resolve(fact.object_key)
        if not fact.object_named and key not in self._subjects:
            self._subjects[key] = graph.is_subject(self.connection, self.view, key)
        return key if fact.object_named or self._subjects[key] else None

    def mentions_of(self, key: str, limit: int) -> tuple[dict[int, str], list[Mention]]:
        """The ids of the latest episodes that mention an entity, by revision, and all mentions in them."""
        latest = (
            graph.latest_mentioning(self.connection, self.view, each, limit) for each in self.entities.keys_of(key)
        )
        ids = dict(pair for each in latest for pair in each)
        found = graph.mentions_in(self.connection, self.view.space, ids, self.view.known_at)
        for mention in found:
            self.note(mention.key, mention.name, mention.type)
        return ids, sorted(found, key=lambda mention: (mention.occurred_at, mention.episode), reverse=True)

    def _links_of(self, key: str) -> tuple[list[Edge], bool]:
        ids, found = self.mentions_of(key, _EPISODES_A_LINK_READ)
        by_episode: dict[int, dict[str, int]] = defaultdict(dict)
        for mention in found:
            by_episode[mention.episode][self.entities.resolve(mention.key)] = mention.sentence
        evidence: dict[str, float] = defaultdict(float)
        sources: dict[str, list[str]] = defaultdict(list)
        for episode, named in by_episode.items():
            for other in named.keys() - {key}:
                # In a long list of names, no two have much to do with each other.
                evidence[other] += (1.0 if named[other] == named[key] else 0.5) * min(1.0, 4 / len(named))
                sources[other].append(ids[episode])
        links = [
            Edge(other, None, _STRONGEST_LINK * weight / (weight + 1), sources[other][:_LINK_SOURCES])
            for other, weight in sorted(evidence.items(), key=lambda pair: (-pair[1], pair[0]))
        ]
        return links, len(ids) >= _EPISODES_A_LINK_READ

    def note(self, key: str, name: str, kind: str) -> None:
        key = self.entities.resolve(key)
        self._names[key][name] += 1
        if kind not in ("", "thing"):
            self._types[key][kind] += 1

    def note_claims(self, claims: Iterable[Claim]) -> None:
        for claim in sorted(claims, key=lambda claim: claim.revision):
            filing = claim.filing_at(self.view.known_at)
            self.note(filing.subject_key, claim.subject, claim.subject_type)
            if filing.object_key:
                self.note(filing.object_key, claim.value, claim.value_type)

    def name_of(self, key: str) -> str:
        """By the merges, or else by what has been noted."""
        merged = len(self.entities.keys_of(key)) > 1
        usual = max(self._names[key], key=self._names[key].__getitem__, default=family_of_key(key))
        return self.entities.names[key] if merged else usual

    def entity(self, key: str, hops: int = 0, closeness: float = 1.0) -> pb.Entity:
        kind = max(self._types[key], key=self._types[key].__getitem__, default="thing")
        return pb.Entity(
            name=self.name_of(key),
            type=pb.EntityType.Value(f"ENTITY_TYPE_{kind.upper()}"),
            aliases=[self.entities.names[alias] for alias in self.entities.keys_of(key)[1:]],
            hops=hops,
            closeness=closeness,
        )
