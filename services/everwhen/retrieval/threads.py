"""Gives hits their follow-ups and the marks that those imply."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from sqlalchemy import Connection

from everwhen.hosting.api.fact_messages import FactMessages
from everwhen.hosting.api.moments import Moments
from everwhen.memory import follow_ups as rules
from everwhen.memory.attributes import Attributes
from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.memory.facts import Fact, contains
from everwhen.memory.follow_ups import Link
from everwhen.retrieval.shown import FollowUp, Shown, episode_hit, fact_hit
from everwhen.store import changes, claims, episodes, facts, follow_ups, item_status, outdated
from everwhen.store.spaces import Space
from everwhen_client.v1 import core_pb2
from everwhen_client.v1 import retrieval_pb2 as pb

Unjudged: TypeAlias = Mapping[int, Sequence[Link]]
"""For hits that are not linked yet, by revision: their nearest later statements."""

_CLAIMS_A_FACT = 8
_WHOLE_CHARACTERS = 400


@dataclass(frozen=True)
class _Later:
    """The newer end of a link, as it stood at the moments that are read. A claim stands for its `fact`."""

    revision: int
    hit: pb.Hit
    episode: Episode | None = None
    fact: Fact | None = None
    is_retracted: bool = False
    is_forgotten: bool = False


class Threads:
    """Of one space. It keeps what it has read, so further hits cost little."""

    def __init__(self, connection: Connection, space: Space, at: Moments, unjudged: Unjudged | None = None) -> None:
        self._here = connection, space.id
        self._space, self._at, self._unjudged = space, at, unjudged or {}
        self._links: dict[int, list[Link]] = {}
        self._later: dict[int, _Later | None] = {}

    def follow(self, shown: Sequence[Shown]) -> None:
        """Sets the marks of the hits, and their `follow_ups`."""
        stated = [each for each in shown if each.hit.kind == core_pb2.KIND_FACT]
        stating = self._claims_of(stated)
        sources = {source for own in stating.values() for claim in own for source in claim.sources}
        roots = {*(each.revision for each in shown), *(c.revision for own in stating.values() for c in own), *sources}
        self._load(roots)
        self._load({link.newer for root in roots for link in self._links[root]})
        said = episodes.by_revisions(*self._here, [source for source in sources if self._links[source]])
        for each in shown:
            first = self._links[each.revision]
            if own := stating.get(each.revision):
                first = self._links_of_fact(each.hit.fact, own, said)
            links = [link for link in self._thread(first) if self._end(link).hit.id != each.hit.id]
            each.is_defended = bool(own) and any(map(self._marks, links)) and self._is_defended(each.revision)
            self._mark(each.hit, each.revision, links)
            kept = rules.most_telling(links, self._marks)
            each.follow_ups = list({(f := self._follow_up(link)).hit.id: f for link in kept}.values())

    def _thread(self, first: Sequence[Link]) -> list[Link]:
        """What was to be forgotten is passed through, and not shown."""
        return [link for link in rules.thread(first, self._links) if not self._end(link).is_forgotten]

    @cached_property
    def _attributes(self) -> Attributes:
        return changes.vocabulary_at(*self._here, self._at.known_at).attributes

    def _is_defended(self, head: int) -> bool:
        fact = facts.believed(*self._here, [head], self._at.known_at).get(head)
        return fact is None or fact.pinned or self._attributes.resolve(fact.attribute_key).protected

    def _claims_of(self, stated: Sequence[Shown]) -> dict[int, list[Claim]]:
        """The latest claims of each fact, by its head."""
        own = {each.revision: [each.revision] for each in stated}
        for head in (each.revision for each in stated if each.hit.fact.claim_count > 1):
            own[head] = facts.latest_claims(*self._here, head, self._at.known_at, _CLAIMS_A_FACT)
        found = claims.by_revisions(*self._here, {key for keys in own.values() for key in keys})
        return {head: [found[key] for key in keys if key in found] for head, keys in own.items()}

    def _links_of_fact(self, fact: core_pb2.Fact, own: Sequence[Claim], said: Mapping[int, Episode]) -> list[Link]:
        """Those of its claims, and of the sentences that they came from. Claiming it again answers a challenge."""
        links = [link for claim in own for link in self._links[claim.revision]]
        cited = [(claim, said[key]) for claim in own for key in claim.sources if key in said]
        for claim, source in cited:
            siblings = [each for each in self._citing(source.revision) if each.revision != claim.revision]
            found = (rules.inherited(link, source.text, claim, siblings) for link in self._links[source.revision])
            links += filter(None, found)
        last = max(claim.valid_from for claim in own)
        others = (link for link in links if self._end(link).hit.id not in fact.sources)
        return [link if link.since >= last else link.as_compatible() for link in others]

    def _citing(self, episode: int) -> list[Claim]:
        found = claims.from_episode(*self._here, episode, extracted=False)
        return [claim for claim in found if claim.recorded_at <= self._at.known_at]

    def _load(self, olders: Collection[int]) -> None:
        for _ in range(rules.MOST_STEPS):
            if not (olders := set(olders) - self._links.keys()):
                return
            found = follow_ups.links_from(*self._here, olders, self._at.known_at)
            for older in olders & self._unjudged.keys():
                linked = {link.newer for link in found.setdefault(older, [])}
                found[older] += [link for link in self._unjudged[older] if link.newer not in linked]
            due = [link for own in found.values() for link in own if self._has_occurred(link)]
            self._read({link.newer for link in due} - self._later.keys())
            self._links |= {older: [] for older in olders}
            for link in due:
                if later := self._later[link.newer]:
                    self._links[link.older].append(link.as_compatible() if later.is_retracted else link)
            olders = {link.newer for link in due if rules.leads_on(link)}

    def _has_occurred(self, link: Link) -> bool:
        return not self._at.travels or link.since <= self._at.valid_at

    def _read(self, revisions: set[int]) -> None:
        """What is no longer believed is no follow-up."""
        here, at = self._here, self._at
        self._later |= dict.fromkeys(revisions)
        said = episodes.by_revisions(*here, revisions)
        stale = outdated.outdated(*here, said, at.valid_at, at.known_at)
        for key, episode in said.items():
            if episode.role == "user" and contains(episode.recorded_from, episode.recorded_to, at.known_at):
                hit = episode_hit(self._space, episode, (0, len(episode.text)), key in stale)
                is_retracted = any(each.fact.recorded_to and self._is_gone(each.head) for each in stale.get(key, ()))
                self._later[key] = _Later(key, hit, episode, is_retracted=is_retracted)
        if supports := facts.supports_by_claims(*here, revisions - said.keys()):
            heads = {s.claim: s.head for s in supports if contains(s.recorded_from, s.recorded_to, at.known_at)}
            believed = facts.believed(*here, set(heads.values()), at.known_at)
            describer = FactMessages(*here, believed)
            for key, fact in ((key, believed[head]) for key, head in heads.items() if head in believed):
                if message := describer.message(fact, at.known_at, at.valid_at):
                    hit = fact_hit(self._space, message)
                    hit.outdated = fact.valid_to is not None and fact.valid_to <= at.valid_at
                    self._later[key] = _Later(fact.head, hit, fact=fact)
        found = {key: later for key in revisions if (later := self._later[key])}
        archived = item_status.archived(*here, {later.revision for later in found.values()}, at.known_at)
        for key, later in found.items():
            if row := archived.get(later.revision):
                later.hit.archived = True
                self._later[key] = replace(later, is_forgotten=row.forgotten)

    def _is_gone(self, claim: Claim) -> bool:
        supports = facts.supports_by_claims(*self._here, [claim.revision])
        return not any(contains(each.recorded_from, each.recorded_to, self._at.known_at) for each in supports)

    def _end(self, link: Link) -> _Later:
        later = self._later[link.newer]
        assert later is not None
        return later

    def _marks(self, link: Link) -> bool:
        """A change that is announced for later marks nothing yet."""
        return link.challenges and link.since <= self._at.valid_at

    def _mark(self, hit: pb.Hit, revision: int, links: Sequence[Link]) -> None:
        """A fact, or a turn that has given one, is outdated when that ends. The judge alone can only dispute it."""
        if marking := list(filter(self._marks, links)):
            hit.successor_id = self._end(marking[-1]).hit.id
            if hit.kind == core_pb2.KIND_EPISODE and any(link.sure for link in marking):
                hit.outdated |= not self._citing(revision)
            hit.disputed |= not hit.outdated

    def _follow_up(self, link: Link) -> FollowUp:
        later, hit = self._end(link), pb.Hit()
        hit.CopyFrom(later.hit)
        hit.relation = pb.FollowUpRelation.Value(f"FOLLOW_UP_RELATION_{link.relation.name}")
        hit.link_id = link.id
        self._mark(hit, later.revision, self._thread(self._links.get(link.newer, ())))
        if later.episode and len(hit.text) > _WHOLE_CHARACTERS:
            hit.text = later.episode.text[slice(*link.newer_span)]
            hit.partial = hit.text != later.episode.text
        return FollowUp(later.revision, hit, link, self._marks(link))

    def as_hit(self, follow_up: FollowUp) -> Shown | None:
        """None for a fact that no longer holds."""
        later, hit = self._end(follow_up.link), pb.Hit()
        if later.fact and not later.fact.holds_at(self._at.valid_at):
            return None
        hit.CopyFrom(later.hit)
        if later.episode:
            hit = episode_hit(self._space, later.episode, follow_up.link.newer_span, hit.outdated)
            hit.archived = later.hit.archived
        return Shown(self._space.id, later.revision, hit)
