"""What a text is held against: the subject's names, and the words of all that is erased."""

from collections.abc import Collection
from functools import cached_property

from sqlalchemy import Connection

from everwhen.memory.blocks import conversation_of, label_of, lines_of
from everwhen.memory.claims import Claim
from everwhen.memory.summaries import Summary
from everwhen.naming import Finding, Subject
from everwhen.naming.quoting import Originals
from everwhen.store import changes, claims, episodes, facts, lookup
from everwhen.store.erasure.scope import Scope
from everwhen.text.keys import OWNER_KEY

_EPISODES_A_READ = 200


class Evidence:
    def __init__(self, connection: Connection, space_id: int, scope: Scope, subject: Subject | None = None) -> None:
        self._here = connection, space_id
        self._scope = scope
        self._subject = subject
        self._read: set[int] = set()
        self.originals = Originals(self._is_shared)
        self.kept: set[int] = set()
        """The erased claims whose words stay, in another claim of their fact."""

    def update(self) -> None:
        """Take in what has joined the scope."""
        scope = self._scope
        said = sorted(scope.episodes.keys() - self._read)
        # What a block had is no original for other blocks, which may well have the same rules.
        whole = {conversation_of(block.label) for block in scope.blocks.values()}
        for first in range(0, len(said), _EPISODES_A_READ):
            for episode in episodes.by_revisions(*self._here, said[first : first + _EPISODES_A_READ]).values():
                if not (label_of(episode) and episode.conversation in whole):
                    self.originals.add_text(episode.text, episode.recorded_from)
        self._add_claims([claim for key, claim in scope.claims.items() if key not in self._read])
        for summary in (summary for key, summary in scope.summaries.items() if key not in self._read):
            self._add_summary(summary)
        self._read.update(said, scope.claims, scope.summaries)

    def _add_summary(self, summary: Summary) -> None:
        """Without the lines that it took from sources which stay. A line may begin with a date and a speaker."""
        scope = self._scope
        keys = [key for key in summary.sources if key not in scope.episodes and key not in scope.claims]
        staying = " ".join(word for item in lookup.items(*self._here, keys).values() for word in item.text.split())
        for line in lines_of(summary.text):
            if line.rpartition("] ")[2].rpartition(": ")[2] not in staying:
                self.originals.add_text(line, summary.recorded_from)

    def _add_claims(self, taken: Collection[Claim]) -> None:
        if not taken:
            return
        own = [s for s in facts.supports_by_claims(*self._here, [c.revision for c in taken]) if not s.recorded_to]
        heads = {support.claim: support.head for support in own}
        others = facts.supports_by_heads(*self._here, set(heads.values()))
        staying = {s.claim: s.head for s in others if not s.recorded_to and s.claim not in self._scope.claims}
        worded = {(staying[key], claim.text) for key, claim in claims.by_revisions(*self._here, staying).items()}
        remaining, owner = set(staying.values()), changes.vocabulary_at(*self._here).entities.keys_of(OWNER_KEY)
        for claim in taken:
            if (heads.get(claim.revision), claim.text) in worded:
                self.kept.add(claim.revision)
                continue
            self.originals.add_text(claim.text, claim.recorded_at)
            if heads.get(claim.revision) not in remaining:
                subjects = {claim.subject, *([OWNER_KEY] if claim.subject_key in owner else [])}
                for subject in subjects:
                    keys = claim.value_key, claim.object_key
                    self.originals.add_fact(subject, claim.attribute, claim.value, claim.text, filter(None, keys))

    @cached_property
    def _shared(self) -> set[str]:
        taken = self._scope.claims
        keys = {key for claim in taken.values() for key in (claim.value_key, claim.object_key) if key}
        return claims.keys_of_others(*self._here, keys, taken)

    def _is_shared(self, keys: Collection[str]) -> bool:
        return not self._shared.isdisjoint(keys)

    def naming(self, text: str) -> Finding | None:
        return self._subject.judge(self._subject.read(text)) if self._subject else None

    def quoting(self, text: str, written_at: int, *, may_be_older: bool = True) -> Finding | None:
        if not self.originals:
            return None
        return surest(*(self.originals.find(line, written_at, may_be_older=may_be_older) for line in text.split("\n")))

    def has_value(self, text: str) -> bool:
        return self.originals.has_value(text)

    def find(self, text: str, written_at: int) -> Finding | None:
        return surest(self.naming(text), self.quoting(text, written_at)) if text else None


def surest(*findings: Finding | None) -> Finding | None:
    return min(filter(None, findings), key=lambda finding: bool(finding.doubt), default=None)
