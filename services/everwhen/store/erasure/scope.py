"""The rows that an erasure changes, and the two lists that it shows of them."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from everwhen.memory.blocks import Block
from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.memory.retention import Policy
from everwhen.memory.summaries import Summary

_EXCERPT_CHARACTERS = 500


class Sort(StrEnum):
    EPISODE = "episode"
    FACT = "fact"
    SUMMARY = "summary"
    CLAIM = "claim"
    BLOCK = "block"
    LINE = "line"
    REASON = "reason"
    RECEIPT = "receipt"
    MERGE = "merge"
    RULE = "rule"


class Entry(NamedTuple):
    """One line of a preview. `reason` quotes nothing. `block` is the label of the block that it belongs to."""

    id: str
    sort: Sort
    text: str
    reason: str
    block: str = ""


@dataclass(frozen=True, slots=True)
class Version:
    """As much of an episode version as an erasure needs."""

    id: str
    source_id: str
    preview: str


@dataclass(frozen=True, slots=True)
class Trimmed:
    """A paged-out episode that loses lines. Its versions go, and a new one has the `text` that is left."""

    versions: list[Episode]
    text: str


@dataclass
class Scope:
    """`blanked` claims and changes stay without their reasons, and `unlabelled` receipts without their reference."""

    everything: bool = False
    subjects: set[str] = field(default_factory=set)
    episodes: dict[int, Version] = field(default_factory=dict)
    trimmed: dict[str, Trimmed] = field(default_factory=dict)
    claims: dict[int, Claim] = field(default_factory=dict)
    facts: list[Claim] = field(default_factory=list)
    summaries: dict[int, Summary] = field(default_factory=dict)
    topics: set[str] = field(default_factory=set)
    """What is not to be summarised anew, since its very name is erased."""
    blocks: dict[int, Block] = field(default_factory=dict)
    redacted: dict[int, Block] = field(default_factory=dict)
    """The versions of blocks that stay, as they are without the erased lines and reasons."""
    changes: set[int] = field(default_factory=set)
    blanked: set[int] = field(default_factory=set)
    receipts: set[str] = field(default_factory=set)
    unlabelled: set[str] = field(default_factory=set)
    request_ids: set[str] = field(default_factory=set)
    reported: set[tuple[str, int]] = field(default_factory=set)
    """The lines of runs' reports that lose their text, by run and number."""
    policy: Policy | None = None
    """What is left of the space's retention policy, if that loses rules."""

    reasons: dict[str, str] = field(default_factory=dict)
    """Why an episode, claim or summary was taken, by id, unless it only goes along with another."""
    parts: dict[str, Entry] = field(default_factory=dict)
    """All that changes besides episodes, facts and summaries."""
    doubts: dict[str, Entry] = field(default_factory=dict)
    similar: set[str] = field(default_factory=set)
    """The doubts that rest on vectors alone. Those arrive outside the journal, and so do not count for the etag."""
    is_named_in_reason: bool = False
    """The reason given for the erasure itself has the subject's name, which so stays in the space."""
    chosen: set[str] = field(default_factory=set)
    """The ids of the parts that the caller has named."""

    def __bool__(self) -> bool:
        rows = self.episodes, self.claims, self.summaries, self.blocks, self.changes, self.parts
        return any(rows) or bool(self.request_ids and not self.everything)

    @property
    def gone(self) -> set[int]:
        """The revisions of the items that are deleted."""
        trimmed = (version.revision for each in self.trimmed.values() for version in each.versions)
        return {*self.episodes, *trimmed, *self.claims, *self.summaries, *self.blocks}

    @property
    def items(self) -> dict[str, int]:
        """The latest revision of each episode, fact and summary that goes, by id."""
        found = {key: each.id for key, each in self.episodes.items()} | {c.revision: c.fact_id for c in self.facts}
        return {item: key for key, item in sorted((found | {k: s.id for k, s in self.summaries.items()}).items())}

    def weigh(self, entry: Entry, *, is_doubtful: bool) -> bool:
        """Put a part on one of the lists. Returns whether it goes."""
        if is_doubtful and entry.id not in self.chosen and entry.id not in self.parts:
            self.doubts.setdefault(entry.id, entry)
            return False
        self.parts.setdefault(entry.id, entry._replace(reason=ASKED) if is_doubtful else entry)
        self.doubts.pop(entry.id, None)
        return True


ASKED = "It was asked for."
ALONG = "It states, or rests on, an erased item."


def excerpt(text: str, around: int = 0) -> str:
    start = max(0, min(around - _EXCERPT_CHARACTERS // 2, len(text) - _EXCERPT_CHARACTERS))
    end = start + _EXCERPT_CHARACTERS
    return f"{'…' * (start > 0)}{text[start:end]}{'…' * (end < len(text))}"
