"""Fact versions as messages, with their wording and their sources as these stood at one moment."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import Connection

from everwhen.hosting.api.messages import CARDINALITIES, timestamp
from everwhen.memory import facts as rules
from everwhen.memory.facts import Fact, Support, contains
from everwhen.memory.instants import Instant
from everwhen.store import claims, facts, tallies
from everwhen.store.tallies import Tally
from everwhen_client.v1 import core_pb2

_SOURCES = 1000


def describe(
    connection: Connection, space_id: int, versions: Sequence[Fact], known_at: Instant, valid_at: Instant | None = None
) -> list[core_pb2.Fact]:
    describer = FactMessages(connection, space_id, {fact.head for fact in versions})
    return [message for fact in versions if (message := describer.message(fact, known_at, valid_at))]


class FactMessages:
    """Reads the claims and sources of some heads once, and then describes any of their versions."""

    def __init__(self, connection: Connection, space_id: int, heads: Collection[int]) -> None:
        self._here = connection, space_id
        self._supports: dict[int, list[Support]] = defaultdict(list)
        self._tallies: dict[int, Tally | None] = {}
        """The latest of each head that has too many claims to read."""
        supports = facts.supports_by_heads(connection, space_id, heads, limit=len(heads) + rules.CLAIMS_LISTED)
        if len(supports) >= len(heads) + rules.CLAIMS_LISTED:
            counts = tallies.counts(connection, space_id, heads)
            self._tallies = {head: None for head, count in counts.items() if count > rules.CLAIMS_LISTED}
            supports = facts.supports_by_heads(connection, space_id, set(heads) - self._tallies.keys())
        for support in supports:
            self._supports[support.head].append(support)
        self.claims = claims.by_revisions(*self._here, {*self._tallies, *(support.claim for support in supports)})
        self._cited = claims.cited_by(*self._here, [key for key, claim in self.claims.items() if claim.sources])

    def message(self, fact: Fact, known_at: Instant, valid_at: Instant | None = None) -> core_pb2.Fact | None:
        """None if an erasure has just taken the fact."""
        if (head := self.claims.get(fact.head)) is None or head.is_erased:
            return None
        ended = fact.recorded_to if fact.recorded_to is not None and fact.recorded_to <= known_at else None
        tally, etag = self._tally(fact, known_at if ended is None else ended - 1)
        return core_pb2.Fact(
            id=fact.id,
            text=head.text,
            subject=head.subject,
            attribute=head.attribute,
            value=f"not {head.value}" if head.negated and head.value else head.value,
            negated=head.negated,
            extracted=not tally.asserted,
            valid_from=timestamp(fact.valid_from),
            valid_to=timestamp(fact.valid_to),
            recorded_from=timestamp(fact.recorded_from),
            recorded_to=timestamp(ended),
            sources=list(dict.fromkeys(source for _, _, source in tally.sources))[-_SOURCES:],
            disputed=bool(fact.disputes) if valid_at is None else fact.is_disputed_at(valid_at),
            pinned=fact.pinned,
            cardinality=CARDINALITIES[fact.cardinality],
            conflict_id=fact.conflict_id or "",
            claim_count=tally.count,
            etag=etag,
        )

    def _tally(self, fact: Fact, moment: Instant) -> tuple[Tally, str]:
        """With the fact's etag."""
        if fact.head in self._tallies:
            tally = tallies.at(*self._here, fact.head, moment, _SOURCES, self._tallies[fact.head])
            self._tallies[fact.head] = tally
            if tally.count > rules.CLAIMS_LISTED:
                return tally, rules.etag_of_many(fact, tally.count, tally.total)
            return tally, rules.etag(fact, tallies.claims_at(*self._here, fact.head, moment))
        held = (s.claim for s in self._supports[fact.head] if contains(s.recorded_from, s.recorded_to, moment))
        own = [self.claims[claim] for claim in held if claim in self.claims]
        cited = ((c.valid_from, each.episode, each.episode_id) for c in own for each in self._cited.get(c.revision, ()))
        revisions, asserted = [claim.revision for claim in own], not all(claim.extracted for claim in own)
        return Tally(moment, len(own), sum(revisions), asserted, sorted(cited)), rules.etag(fact, revisions)
