"""From the items that are named to those that state them, or rest on them alone."""

from collections.abc import Callable, Collection, Iterable, Iterator

from sqlalchemy import Connection

from everwhen.memory.blocks import Block, conversation_of
from everwhen.memory.claims import Claim, Stance
from everwhen.memory.episodes import Episode
from everwhen.memory.facts import Region
from everwhen.memory.ids import Prefix
from everwhen.store import blocks, changes, claims, episodes, facts, summaries
from everwhen.store.erasure.scope import Scope, Version, excerpt
from everwhen.store.lookup import latest_version
from everwhen.text.keys import mentions
from everwhen_client.errors import not_found


class Sources:
    def __init__(self, connection: Connection, space_id: int, scope: Scope) -> None:
        self._here = connection, space_id
        self.scope = scope
        self.spare: Callable[[Collection[Claim]], set[int]] = lambda _: set()
        """Picks the claims that stay although all their sources go."""

    def take_items(self, ids: Iterable[str]) -> None:
        here, heads = self._here, set()
        for item_id in ids:
            if said := episodes.by_ids(*here, [item_id]):
                self.take_versions(said[item_id])
            elif claims.by_fact_id(*here, item_id):
                heads.add(latest_version(*here, item_id).head)
            elif versions := summaries.by_id(*here, item_id):
                self.scope.summaries |= {summary.revision: summary for summary in versions}
            elif written := blocks.by_id(*here, item_id):
                self.take_block(written)
            elif item_id.startswith(Prefix.CLAIM) and (claim := claims.by_id(*here, item_id)) and not claim.is_erased:
                self.take_claims([claim])
            else:
                raise not_found("episode, fact, summary or block", item_id)
        self.take_facts(heads)

    def take_block(self, versions: Collection[Block]) -> None:
        self.scope.blocks |= {block.revision: block for block in versions}
        for label in {block.label for block in versions}:
            self.take_episodes(episodes.ids_in_conversation(*self._here, conversation_of(label)))

    def take_episodes(self, ids: Collection[str]) -> None:
        ordered = sorted(ids)
        for first in range(0, len(ordered), 100):
            for versions in episodes.by_ids(*self._here, ordered[first : first + 100]).values():
                self.take_versions(versions)

    def take_versions(self, versions: Collection[Episode]) -> None:
        self.scope.episodes |= {e.revision: Version(e.id, e.source_id, excerpt(e.text)) for e in versions}

    def take_claims(self, taken: Collection[Claim]) -> None:
        """With the episodes that state them."""
        self.scope.claims |= {claim.revision: claim for claim in taken if not claim.is_erased}
        cited = claims.cited_by(*self._here, [claim.revision for claim in taken])
        self.take_episodes({citation.episode_id for each in cited.values() for citation in each})

    def take_facts(self, own: Collection[int]) -> None:
        """By their heads: their claims past and present, and those of the wrong facts that they corrected."""
        here, heads, taken = self._here, set(own), dict[int, Claim]()
        while heads:
            members = {support.claim for support in facts.supports_by_heads(*here, heads)}
            supports = facts.supports_by_claims(*here, members)
            members -= {s.claim for s in supports if s.recorded_to is None and s.head not in own}
            found = claims.by_revisions(*here, members - taken.keys())
            taken |= found
            heads = {claim.corrects for claim in found.values() if claim.corrects}
        if taken:
            self.take_claims(taken.values())
            self.take_claims(list(self._leftovers(taken.values(), withdrawn=True)))
            self.take_claims(self._restatements())

    def _restatements(self) -> list[Claim]:
        """Condensing has copied a claim's text, and undoing it leaves the copy in the past."""
        taken = set(self.scope.claims)
        ahead = set(taken)
        while ahead:
            pairs = (pair for change in changes.naming(*self._here, ahead) for pair in change.body.get("restates", ()))
            ahead = {claim for pair in pairs if taken.intersection(pair) for claim in pair} - taken
            taken |= ahead
        return list(claims.by_revisions(*self._here, taken - self.scope.claims.keys()).values())

    def _leftovers(self, erased: Collection[Claim], *, withdrawn: bool) -> Iterator[Claim]:
        """Claims of an erased value that belong to no fact: its ends, and if asked those that were withdrawn."""
        if not erased:
            return
        vocabulary, taken = changes.vocabulary_at(*self._here), self.scope.claims
        for region in {Region(*vocabulary.keys_around(claim), claim.value_key) for claim in erased}:
            state = facts.state_of(*self._here, region)
            others = [claim for claim in state.claims.values() if claim.revision not in taken and not claim.is_erased]
            holding = [c for c in others if (c.revision in state.heads if withdrawn else c.stance == Stance.HOLDS)]
            is_affirmed = any(not c.negated for c in erased if c.revision in state.claims)
            if all(is_affirmed and self._is_copied_denial(claim) for claim in holding):
                yield from others

    def _is_copied_denial(self, claim: Claim) -> bool:
        """Whether an LLM has taken its value from the fact that it ends, since its own turn does not name that."""
        if not (claim.negated and claim.extracted):
            return False
        return not any(
            mentions(claim.value)(e.text) for e in episodes.by_revisions(*self._here, claim.sources).values()
        )

    def follow(self) -> None:
        """Take the claims that have no other source, and the summaries that cite anything taken."""
        here, scope = self._here, self.scope
        citing = {citation.claim for citation in claims.citing(*here, scope.episodes)}
        cited = claims.cited_by(*here, citing - scope.claims.keys())
        orphans = [claim for claim, each in cited.items() if all(c.episode in scope.episodes for c in each)]
        found = claims.by_revisions(*here, orphans)
        scope.claims |= {key: found[key] for key in sorted(found.keys() - self.spare(found.values()))}
        if not scope.everything:
            scope.claims |= {c.revision: c for c in self._leftovers(scope.claims.values(), withdrawn=False)}
        scope.summaries |= {summary.revision: summary for summary in summaries.citing(*here, scope.gone)}
        supports = facts.supports_by_heads(*here, scope.claims)
        # A fact stays if another claim still vouches for it.
        vouched = {s.head for s in supports if s.claim not in scope.claims and not s.recorded_to}
        heads = sorted({s.head for s in supports} - vouched)
        scope.facts = list({scope.claims[head].fact_id: scope.claims[head] for head in heads}.values())
