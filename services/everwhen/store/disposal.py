"""What applying a retention policy comes to. A preview, a dry run and the run itself all ask here."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from everwhen.memory import reporting
from everwhen.memory import retention as rules
from everwhen.memory.instants import Instant
from everwhen.memory.reporting import Line
from everwhen.memory.retention import Candidate, Decision, Policy
from everwhen.store import changes, claims, episodes, facts, receipts, retention, summaries
from everwhen.store.erasure import copies
from everwhen.store.erasure.scope import ASKED, Entry, Scope, Sort
from everwhen.store.erasure.sources import Sources
from everwhen.store.spaces import Space

_PARTS = {
    Sort.CLAIM: "A claim.",
    Sort.LINE: "A line of a block.",
    Sort.REASON: "A reason.",
    Sort.RECEIPT: "The query of a receipt.",
    Sort.MERGE: "The names of a merge proposal.",
}


@dataclass(frozen=True)
class Disposal:
    """`erased` are the items that a rule names, `along` the further ones that go, and `parts` what else changes."""

    archived: list[tuple[Candidate, Decision]]
    erased: list[tuple[Candidate, Decision]]
    along: dict[str, int]
    parts: list[Entry]
    scope: Scope

    @property
    def lines(self) -> list[Line]:
        return [*(reporting.retained(*each) for each in self.archived), *self.erasure_lines()]

    def erasure_lines(self, change_id: str = "") -> list[Line]:
        """Only a preview has the parts' texts. It lacks those of receipts, which a reader may not see."""
        redacted = (
            Line(
                "redacted",
                f"{_PARTS[part.sort]} {part.reason}",
                item_id=part.id.partition(":")[0],
                names="" if change_id or part.sort == Sort.RECEIPT else part.text,
                change_id=change_id,
            )
            for part in self.parts
        )
        return [*reporting.erased(self.erased, self.along, change_id), *redacted]


class Disposer:
    def __init__(self, connection: Connection, space: Space, policy: Policy, now: Instant) -> None:
        self._connection = connection
        self._here = connection, space.id
        self._space = space
        self._policy = policy
        self._now = now

    def of(self, revisions: Collection[int], earlier_than: int = 0) -> Disposal:
        """What the policy erases before the revision `earlier_than` counts as gone, so that pages add up."""
        archived, erased = self._decided(revisions)
        targets = [item for item, _ in erased]
        earlier = self._erased_before([*targets, *(item for item, _ in archived)], earlier_than)
        before, scope = self._scope(earlier), self._scope([*earlier, *targets])
        gone, going, named = before.items, scope.items, {item.id for item in targets}
        return Disposal(
            archived=[each for each in archived if each[0].id not in going],
            erased=[each for each in erased if each[0].id not in gone],
            along={item: key for item, key in going.items() if item not in gone and item not in named},
            parts=sorted(part for part in scope.parts.values() if part.id not in before.parts),
            scope=scope,
        )

    def _decided(
        self, revisions: Collection[int]
    ) -> tuple[list[tuple[Candidate, Decision]], list[tuple[Candidate, Decision]]]:
        found = retention.decided(*self._here, revisions, self._policy, self._now)
        erased = [each for each in found if each[1].disposal == "erase" and self._may_erase(each[0])]
        return [each for each in found if each[1].disposal == "archive"], self._unprotected(erased)

    def _unprotected(self, named: list[tuple[Candidate, Decision]]) -> list[tuple[Candidate, Decision]]:
        """Without those that a recent line, reason or query quotes. Each look reads all of these, so it halves."""
        if not self._policy["minimum_days"] or not self._is_protected(self._scope([item for item, _ in named])):
            return named
        half = len(named) // 2
        return self._unprotected(named[:half]) + self._unprotected(named[half:]) if half else []

    def _is_protected(self, scope: Scope) -> bool:
        since = rules.protected_from(self._policy, self._now)
        return since is not None and copies.changed_after(self._connection, self._space, scope, since, self._now)

    def _erased_before(self, items: Sequence[Candidate], revision: int) -> list[Candidate]:
        """Those that share a claim or a summary with the items."""
        if revision <= 1 or not items or all(rule["disposal"] != "erase" for rule in self._policy["rules"]):
            return []
        reach = self._reach(items).scope
        near = reach.gone
        near |= {key for each in summaries.by_revisions(*self._here, reach.summaries).values() for key in each.sources}
        near |= {citation.claim for citation in claims.citing(*self._here, near)}
        near |= {citation.episode for each in claims.cited_by(*self._here, near).values() for citation in each}
        near |= {support.head for support in facts.supports_by_claims(*self._here, near)}
        return [item for item, _ in self._decided([key for key in near if key < revision])[1]]

    def _may_erase(self, item: Candidate) -> bool:
        """An erasure takes more than its target: a fact takes its episodes, and any item its receipts."""
        if item.kind != "fact" and not self._policy["minimum_days"]:
            return True
        reach = self._reach([item]).scope
        stated = {*reach.claims, *(citation.claim for citation in claims.citing(*self._here, reach.episodes))}
        if item.kind == "fact":
            said = retention.candidates(*self._here, reach.episodes, ["episode"], self._now)
            if not rules.may_take(item, said, self._policy, self._now):
                return False
        reach.receipts = receipts.showing(*self._here, reach.gone)
        return not retention.facts_of(*self._here, stated, self._now)[0] and not self._is_protected(reach)

    def _reach(self, items: Iterable[Candidate]) -> Sources:
        """The items with their sources and what rests on them, and not yet with their copies."""
        sources = Sources(*self._here, Scope(reasons={item.id: ASKED for item in items}))
        sources.take_items(sources.scope.reasons)
        sources.follow()
        return sources

    def _scope(self, items: Sequence[Candidate]) -> Scope:
        if not items:
            return Scope()
        sources = self._reach(items)
        copies.complete(self._connection, self._space, sources)
        return sources.scope


def spares_new_summary(connection: Connection, space: Space, sources: Collection[int], now: Instant) -> bool:
    """Whether a summary of these items would outlast the next run."""
    policy = changes.policy_of(connection, space.id)
    if space.hold or not policy or all(rule["kind"] != "summary" for rule in policy["rules"]):
        return True
    moments = [each.occurred_at for each in episodes.by_revisions(connection, space.id, sources).values()]
    moments += [fact.valid_from for fact in facts.believed(connection, space.id, sources, facts.NOW).values()]
    return not rules.decision_on(Candidate(0, "", "summary", now, max(moments, default=now), {}, False), policy, now)
