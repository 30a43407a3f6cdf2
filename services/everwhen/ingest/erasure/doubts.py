"""The episodes, facts and summaries that stay, and may yet be about what is erased."""

from collections import Counter
from collections.abc import Iterator, Mapping

from sqlalchemy import Connection

from everwhen.ingest.erasure.by_subject import Doubted
from everwhen.ingest.erasure.pages import pages
from everwhen.ingest.erasure.protected import PINNED, pinned_claims
from everwhen.ingest.erasure.turns import Turns
from everwhen.memory.blocks import label_of
from everwhen.naming.quoting import Terms
from everwhen.store import facts
from everwhen.store.erasure.evidence import Evidence
from everwhen.store.erasure.scope import Entry, Scope, Sort, excerpt
from everwhen.store.spaces import Space

# An assistant that says something in so many other turns says it of nobody in particular.
_STOCK_PHRASE = 4
_REPEATS = "It repeats an erased item, and does not come from it."


def add_doubts(
    connection: Connection, space: Space, scope: Scope, evidence: Evidence, named: Mapping[int, Doubted], turns: Turns
) -> None:
    """`named` are the claims that may name the subject, with the reason."""
    doubted = dict(named)
    replies: list[tuple[Entry, set[Terms]]] = []
    for said, stated in pages(connection, space) if scope.episodes or evidence.originals else ():
        for episode in said:
            turns.read(episode)
            is_own = episode.revision in scope.episodes or label_of(episode)
            why = "" if is_own else _repeating(episode.text, episode.recorded_from, evidence)
            entry = Entry(episode.id, Sort.EPISODE, excerpt(episode.text), why)
            if why and episode.role != "user" and (own := evidence.originals.phrases_in(episode.text)):
                replies.append((entry, own))
            elif why:
                scope.doubts.setdefault(episode.id, entry)
        for claim in (claim for claim in stated if claim.revision not in scope.claims and not claim.is_erased):
            if why := _repeating(claim.text, claim.recorded_at, evidence):
                doubted.setdefault(claim.revision, Doubted(claim, why, excerpt(claim.text)))
    uses = Counter(phrase for _, phrases in replies for phrase in phrases)
    scope.doubts = {e.id: e for e, own in replies if any(uses[each] < _STOCK_PHRASE for each in own)} | scope.doubts
    scope.doubts = turns.doubts() | scope.doubts
    staying = {key: each for key, each in doubted.items() if key not in scope.claims}
    scope.doubts |= {entry.id: entry for entry in claim_entries(connection, space.id, staying)}
    for gone in (*scope.items, *(block.id for block in scope.blocks.values())):
        scope.doubts.pop(gone, None)


def _repeating(text: str, written_at: int, evidence: Evidence) -> str:
    found = evidence.quoting(text, written_at)
    return (found.doubt or _REPEATS) if found else ""


def claim_entries(connection: Connection, space_id: int, doubted: Mapping[int, Doubted]) -> Iterator[Entry]:
    """As its fact, unless only a later claim of that fact is doubtful."""
    heads = {support.claim: support.head for support in facts.supports_by_claims(connection, space_id, doubted)}
    pinned = pinned_claims(connection, space_id, doubted)
    for revision, (claim, reason, shown) in sorted(doubted.items()):
        why = reason + PINNED * (revision in pinned)
        if heads.get(revision) == revision:
            yield Entry(claim.fact_id, Sort.FACT, shown, why)
        elif heads.get(revision) not in doubted:
            yield Entry(claim.id, Sort.CLAIM, shown, why)
