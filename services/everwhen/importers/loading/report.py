"""What an import did. Its size does not grow with the number of messages."""

from collections import Counter
from dataclasses import dataclass, field

from everwhen.importers.records import Content, Fact, Kind, Message, Position, Skipped, Unreadable, Warned
from everwhen.importers.times import AssumedZone
from everwhen_client import Outcome

_REASONS = 500
_POSITIONS_A_REASON = 100
_OTHER_REASONS = "other reasons, too many to list"


@dataclass
class Finding:
    """`count` may exceed the number of `positions`, which are the first ones."""

    reason: str
    count: int = 0
    positions: list[str] = field(default_factory=list)


class Findings(dict[str, Finding]):
    """By reason."""

    def add(self, reason: str, position: Position) -> None:
        if reason not in self and len(self) >= _REASONS:
            reason = _OTHER_REASONS
        finding = self.setdefault(reason, Finding(reason))
        finding.count += 1
        if len(finding.positions) < _POSITIONS_A_REASON:
            finding.positions.append(str(position))


def _assumed_zones(record: Content) -> set[str]:
    times = [record.occurred_at] if isinstance(record, Message) else []
    times += [record.valid_from, record.valid_to] if isinstance(record, Fact) else []
    return {each.tzinfo.name for each in times if each and isinstance(each.tzinfo, AssumedZone)}


@dataclass
class Report:
    """A document, a note, a fact or a block counts as one message."""

    conversations: set[str] = field(default_factory=set)
    added: Counter[str] = field(default_factory=Counter)
    """By kind."""
    revised: int = 0
    unchanged: int = 0
    skipped: int = 0
    unreadable: int = 0
    unreadable_files: int = 0
    masked: Counter[str] = field(default_factory=Counter)
    zones: Counter[str] = field(default_factory=Counter)
    """The messages whose times named no zone, by the zone that was assumed."""
    skips: Findings = field(default_factory=Findings)
    losses: Findings = field(default_factory=Findings)
    warnings: Findings = field(default_factory=Findings)

    @property
    def found(self) -> int:
        """The messages that the space holds now."""
        return self.added.total() + self.revised + self.unchanged

    def count(self, record: Content, outcome: Outcome) -> None:
        if outcome == Outcome.ERASED:
            self.note(Skipped("was erased, and stays out", record.position, 1))
            return
        if outcome == Outcome.ADDED:
            self.added[record.kind.value if isinstance(record, Message) else type(record).__name__.lower()] += 1
        self.revised += outcome == Outcome.REVISED
        self.unchanged += outcome == Outcome.UNCHANGED
        if record.masked:
            self.masked.update(record.masked)
        self.zones.update(_assumed_zones(record))
        if isinstance(record, Message) and record.kind == Kind.DIALOGUE:
            self.conversations.add(record.conversation)

    def note(self, record: Skipped | Unreadable | Warned) -> None:
        if isinstance(record, Skipped):
            self.skipped += record.messages
            self.skips.add(record.reason, record.position)
        elif isinstance(record, Warned):
            self.warnings.add(record.reason, record.position)
        else:
            within = bool(record.position.line or record.position.record)
            self.unreadable += within
            self.unreadable_files += not within
            self.losses.add(record.reason, record.position)
