"""Finds the items that a subject said, that are filed under it, or that name it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlalchemy import Connection

from everwhen.ingest.erasure import fields
from everwhen.ingest.erasure.entity import Entity
from everwhen.ingest.erasure.fields import Field
from everwhen.ingest.erasure.pages import pages
from everwhen.ingest.erasure.protected import pinned_claims
from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.memory.names import family_of
from everwhen.naming import Mention
from everwhen.naming.mention import Doubt
from everwhen.naming.pronouns import speaks_of_owner
from everwhen.store import receipts, replies, summaries
from everwhen.store.erasure import lines, reasons, searches
from everwhen.store.erasure.lines import History
from everwhen.store.erasure.scope import Entry, Sort, excerpt
from everwhen.store.erasure.sources import Sources
from everwhen.store.spaces import Space
from everwhen.text.keys import OWNER_KEY
from everwhen.text.person import is_first_person

SAID = "The subject said it."
_FILED = "It is a fact of the subject."
_INCIDENTAL = "The name is only in the folder that the conversation was held in."
_UNATTRIBUTED = "It is about nobody else, and so may be about the owner, who is the subject."
_SPARED = "Its only sources are erased, but a caller recorded or pinned it, and it does not name the subject."
_OWNERS_LABELS = "user", "human"


class _Seen(NamedTuple):
    """A mention, with as much of its field as a preview shows."""

    mention: Mention
    field: str
    shown: str


class Doubted(NamedTuple):
    """A claim that stays, with what a preview shows of it."""

    claim: Claim
    reason: str
    shown: str


class _Verdict(NamedTuple):
    reason: str
    is_doubtful: bool = False
    shown: str = ""


@dataclass(frozen=True, slots=True)
class _Candidate:
    """`verdict` is what provenance says, if anything."""

    id: str
    start: str
    seen: list[_Seen]
    verdict: _Verdict | None = None


def _is_of_the_owners(claim: Claim) -> bool:
    """As a fact of "the user's sister" or of "my car" is."""
    return speaks_of_owner(claim.subject or claim.text) or is_first_person(claim.subject)


class Search:
    """Every text is read before any is judged, since a second bearer of the name may turn up in the last one."""

    def __init__(self, connection: Connection, space: Space, entity: Entity, sources: Sources) -> None:
        self._connection = connection
        self._space = space
        self._entity = entity
        self._subject = entity.subject
        self._sources = sources
        self._scope = sources.scope
        self.doubtful_claims: dict[int, Doubted] = {}
        """It grows as sources are followed."""
        sources.spare = self._spare

    def run(self) -> None:
        written = lines.histories(self._connection, self._space)
        paged_out = {versions[0].id for history in written for versions in history.paged_out}
        said: list[_Candidate] = []
        stated: list[tuple[Claim, _Candidate]] = []
        for episodes, claims in pages(self._connection, self._space):
            said += filter(None, (self._episode(episode) for episode in episodes if episode.id not in paged_out))
            stated += ((claim, found) for claim in claims if (found := self._claim(claim)))
        self._read_the_rest(written)
        self._take_summaries()
        self._sources.take_episodes({each.id for each in said if self._weigh(each, Sort.EPISODE)})
        self._take_claims(stated)
        for history in written:
            self._take_block(history)
        self._entity.take_merges(self._scope)
        self._entity.take_rules(self._sources)
        asked = replies.request_ids(self._connection, self._space.id)
        self._scope.request_ids = {request_id for request_id in asked if self._subject.read(request_id)}

    def _see(self, given: Iterable[Field]) -> list[_Seen]:
        return [
            _Seen(
                replace(mention, doubt=_INCIDENTAL) if field.is_incidental else mention,
                field.name,
                excerpt(field.text, mention.start),
            )
            for field in given
            if field.text
            for mention in self._subject.read(field.wording, is_name=field.is_name, is_person=field.kind == "person")
        ]

    def _episode(self, episode: Episode) -> _Candidate | None:
        seen, speaker = self._see(fields.of_episode(episode)), episode.speaker.strip()
        if speaker and family_of(speaker) != OWNER_KEY:
            is_own = self._entity.is_called(speaker) or (
                self._entity.has(speaker) and not self._is_short(seen, "speaker")
            )
        else:
            is_own = self._entity.is_owner and episode.role == "user"
        verdict = _Verdict(SAID) if is_own else None
        return _Candidate(episode.id, excerpt(episode.text), seen, verdict) if seen or verdict else None

    def _is_short(self, seen: Iterable[_Seen], field: str) -> bool:
        """Whether it is a form of the name that others may bear too, and so is judged as any mention is."""
        return any(each.field == field and each.mention.needs for each in seen)

    def _claim(self, claim: Claim) -> _Candidate | None:
        if claim.is_erased:
            return None
        seen, keys, verdict = self._see(fields.of_claim(claim)), self._entity.keys, None
        if claim.subject_key in keys and not self._is_short(seen, "subject"):
            verdict = _Verdict(_FILED)
        elif claim.subject_key in keys or (claim.object_key in keys and claim.object_key != OWNER_KEY):
            # "next" as a value, or "target" as a subject, has the key of a company and need not mean it.
            is_named = claim.subject_key in keys and self._entity.is_called(claim.subject)
            verdict = _Verdict(_FILED) if is_named else _Verdict(Doubt.ORDINARY.value, is_doubtful=True)
        elif self._entity.is_owner and not claim.subject and not claim.sources:
            verdict = _Verdict(SAID) if is_first_person(claim.text) else _Verdict(_UNATTRIBUTED, is_doubtful=True)
        elif self._entity.is_owner and not claim.extracted and _is_of_the_owners(claim):
            verdict = _Verdict(_UNATTRIBUTED, is_doubtful=True)
        return _Candidate(claim.id, excerpt(claim.text), seen, verdict) if seen or verdict else None

    def _read_the_rest(self, written: Iterable[History]) -> None:
        texts = [line for history in written for line in history.lines]
        texts += (row.reason for row in reasons.reasoned(self._connection, self._space.id))
        for receipt in receipts.each(self._connection, self._space.full_name):
            texts += (*searches.words_of(receipt), receipt.reference)
        for text in texts:
            self._subject.read(text)

    def _judge(self, candidate: _Candidate) -> _Verdict:
        verdicts = []
        for mention, field, shown in candidate.seen:
            doubt = self._subject.doubt(mention)
            reason = doubt or (f"Its {field} names the subject." if field else "It names the subject.")
            if field:
                shown = candidate.start if shown in candidate.start else f"{candidate.start} [{field}: {shown}]"
            verdicts.append(_Verdict(reason, bool(doubt), shown))
        own = [candidate.verdict] if candidate.verdict else []
        ordered = own + verdicts if own and not own[0].is_doubtful else verdicts + own
        return min(ordered, key=lambda each: each.is_doubtful)

    def _weigh(self, candidate: _Candidate, sort: Sort) -> bool:
        verdict = self._judge(candidate)
        if verdict.is_doubtful:
            entry = Entry(candidate.id, sort, verdict.shown or candidate.start, verdict.reason)
            self._scope.doubts.setdefault(candidate.id, entry)
        else:
            self._scope.reasons[candidate.id] = verdict.reason
        return not verdict.is_doubtful

    def _take_claims(self, stated: Iterable[tuple[Claim, _Candidate]]) -> None:
        sure = []
        for claim, candidate in stated:
            if (verdict := self._judge(candidate)).is_doubtful:
                self.doubtful_claims[claim.revision] = Doubted(claim, verdict.reason, verdict.shown or candidate.start)
            else:
                self._scope.reasons[claim.id] = verdict.reason
                sure.append(claim)
        self._sources.take_claims(sure)

    def _spare(self, orphans: Collection[Claim]) -> set[int]:
        """A source may speak of many things. Only a sentence without a subject is surely about whoever said it."""
        scope, spared = self._scope, set()
        pinned = pinned_claims(self._connection, self._space.id, [claim.revision for claim in orphans])
        for claim in orphans:
            said = (scope.reasons.get(scope.episodes[key].id) for key in claim.sources if key in scope.episodes)
            if claim.revision in pinned or (not claim.extracted and (claim.subject or SAID not in said)):
                self.doubtful_claims.setdefault(claim.revision, Doubted(claim, _SPARED, excerpt(claim.text)))
                spared.add(claim.revision)
        return spared

    def _take_summaries(self) -> None:
        """An LLM may have written a name that none of its sources spells out."""
        written = summaries.between(self._connection, self._space.id, 1, self._space.revision)
        seen = [(each, self._see([Field("", each.text), Field("topic", each.about)])) for each in written]
        for summary, own in seen:
            is_topic = summary.scope == "entity" and summary.about in self._entity.keys
            candidate = _Candidate(summary.id, excerpt(summary.text), own, _Verdict(_FILED) if is_topic else None)
            if (own or is_topic) and self._weigh(candidate, Sort.SUMMARY):
                self._scope.summaries[summary.revision] = summary
            if any(each.field == "topic" for each in own):
                self._scope.topics.add(summary.about)

    def _take_block(self, history: History) -> None:
        last = history.versions[-1]
        seen = self._see([Field("label", history.label)])
        is_owners = self._entity.is_owner and history.label.lower() in _OWNERS_LABELS
        verdict = _Verdict("It describes the owner, who is the subject.", is_doubtful=True) if is_owners else None
        if (seen or verdict) and self._weigh(_Candidate(last.id, excerpt(last.text), seen, verdict), Sort.BLOCK):
            self._sources.take_block(history.versions)
