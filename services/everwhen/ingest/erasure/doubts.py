"""The episodes, facts and summaries that stay, and may yet be about what is erased."""

from collections import Counter
from collections.abc import Callable, Mapping

from sqlalchemy import Connection

from everwhen.ingest.erasure.by_subject import SAID
from everwhen.ingest.erasure.pages import pages
from everwhen.language.naming.pronouns import has_second_person, has_third_person
from everwhen.language.quoting import Terms
from everwhen.memory.blocks import label_of
from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.store import facts
from everwhen.store.erasure.evidence import Evidence
from everwhen.store.erasure.scope import Entry, Scope, Sort, excerpt
from everwhen.store.spaces import Space

# An assistant that says something in so many other turns says it of nobody in particular.
_STOCK_PHRASE = 4
_REPEATS = "It repeats an erased item, and does not come from it."
_FOLLOWS = "It follows a turn by or about the subject, and may go on about it."


def add_doubts(
    connection: Connection, space: Space, scope: Scope, evidence: Evidence, named: Mapping[int, tuple[Claim, str]]
) -> None:
    """`named` are the claims that may name the subject, with the reason."""
    doubted, turns = dict(named), _Turns(scope)
    replies: list[tuple[Entry, set[Terms]]] = []
    for said, stated in pages(connection, space) if evidence.originals else ():
        for episode in said:
            follows, is_own = turns.goes_on(episode), episode.revision in scope.episodes or label_of(episode)
            why = _FOLLOWS if follows else "" if is_own else _repeating(episode.text, episode.recorded_from, evidence)
            entry = Entry(episode.id, Sort.EPISODE, excerpt(episode.text), why)
            if why and not follows and episode.role != "user" and (own := evidence.originals.phrases_in(episode.text)):
                replies.append((entry, own))
            elif why:
                scope.doubts.setdefault(episode.id, entry)
        for claim in (claim for claim in stated if claim.revision not in scope.claims and not claim.is_erased):
            if why := _repeating(claim.text, claim.recorded_at, evidence):
                doubted.setdefault(claim.revision, (claim, why))
    uses = Counter(phrase for _, phrases in replies for phrase in phrases)
    scope.doubts = {e.id: e for e, own in replies if any(uses[each] < _STOCK_PHRASE for each in own)} | scope.doubts
    _list_claims(connection, space.id, scope, {key: each for key, each in doubted.items() if key not in scope.claims})
    for gone in (*scope.items, *(block.id for block in scope.blocks.values())):
        scope.doubts.pop(gone, None)


def _repeating(text: str, written_at: int, evidence: Evidence) -> str:
    found = evidence.quoting(text, written_at)
    return (found.doubt or _REPEATS) if found else ""


class _Turns:
    """Remembers, for each conversation, which pronouns would mean the subject in its next turn."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._awaited: dict[str, Callable[[str], bool]] = {}

    def goes_on(self, episode: Episode) -> bool:
        awaited = self._awaited.pop(episode.conversation, None)
        if episode.revision not in self._scope.episodes:
            goes_on = bool(awaited and awaited(episode.text))
            if goes_on and awaited is has_third_person:
                self._awaited[episode.conversation] = awaited
            return goes_on
        if self._scope.subjects and (reason := self._scope.reasons.get(episode.id)):
            self._awaited[episode.conversation] = has_second_person if reason == SAID else has_third_person
        return False


def _list_claims(connection: Connection, space_id: int, scope: Scope, doubted: Mapping[int, tuple[Claim, str]]) -> None:
    """As its fact, unless only a later claim of that fact is doubtful."""
    heads = {support.claim: support.head for support in facts.supports_by_claims(connection, space_id, doubted)}
    for revision, (claim, why) in sorted(doubted.items()):
        if heads.get(revision) == revision:
            scope.doubts[claim.fact_id] = Entry(claim.fact_id, Sort.FACT, excerpt(claim.wording), why)
        elif heads.get(revision) not in doubted:
            scope.doubts[claim.id] = Entry(claim.id, Sort.CLAIM, excerpt(claim.wording), why)
