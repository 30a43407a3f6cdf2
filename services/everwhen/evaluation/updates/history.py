"""Every version of every fact of a space, with the changes that made them, as the public API shows them."""

from collections.abc import Sequence, Set
from datetime import UTC, datetime, timedelta

from everwhen_client import Change, Fact, History, JournalEntry, Memory

_EPOCH, _TICK = datetime(1970, 1, 2, tzinfo=UTC), timedelta(microseconds=1)
_CLAIM = "claim.recorded"


def _fact_ids(memory: Memory, journal: Sequence[JournalEntry]) -> list[str]:
    """Those that are believed, whenever they were true, and those that an edit took away."""
    edits = (entry for entry in journal if entry.effects and entry.operation != _CLAIM)
    diffs = [memory.diff(_EPOCH), *(memory.diff(edit.recorded_at - _TICK, edit.recorded_at) for edit in edits)]
    return [fact.id for diff in diffs for each in diff for fact in (each.before, each.after) if fact]


def same_slot(one: Fact, other: Fact) -> bool:
    names = [f"{fact.subject}\n{fact.attribute}".casefold() for fact in (one, other) if fact.attribute]
    return len(names) == 2 and names[0] == names[1]


class SpaceHistory:
    def __init__(self, memory: Memory) -> None:
        self._histories: dict[str, History] = {}
        journal = list(memory.watch(stop_at_end=True))
        for fact_id in _fact_ids(memory, journal):
            if fact_id not in self._histories:
                history = memory.history(fact_id)
                self._histories |= {fact.id: history for fact in history}
        self._versions = {key: [f for f in history if f.id == key] for key, history in self._histories.items()}
        self._changes = {change.revision: change for each in self._histories.values() for change in each.changes}
        self._claims = [entry.revision for entry in journal if entry.operation == _CLAIM]

    def facts(self, turns: Set[str], moment: datetime) -> list[Fact]:
        """Those that cite one of the turns, each in the last version that it had by then.

        The rules' provisional facts, which were withdrawn when the LLM read their turn, are left out.
        """
        known = ([each for each in versions if each.recorded_from <= moment] for versions in self._versions.values())
        citing = [versions[-1] for versions in known if versions and not turns.isdisjoint(versions[-1].sources)]
        believed = [fact for fact in citing if not is_withdrawn(fact, moment)]
        return believed + [f for f in citing if is_withdrawn(f, moment) and self._was_wrong(f, turns, believed)]

    def _was_wrong(self, fact: Fact, turns: Set[str], believed: list[Fact]) -> bool:
        """Whether more than the rules had claimed it, and it does not live on under another id."""
        read = (change for change in self._histories[fact.id].changes if change.actor != "extraction")
        claimed = any(c.claim and c.claim.text == fact.text and not turns.isdisjoint(c.sources) for c in read)
        return claimed and not any(
            f.text == fact.text or (same_slot(f, fact) and f.value == fact.value) for f in believed
        )

    def retired_by(self, fact: Fact, moment: datetime) -> set[str] | None:
        """The turns behind the change that had withdrawn or ended a fact by then. None if no change had.

        An end that the fact's own turn gave it is no change.
        """
        changes = self._histories[fact.id].changes
        if is_withdrawn(fact, moment):
            return {turn for each in changes if each.recorded_at == fact.recorded_to for turn in self._behind(each)}
        if fact.valid_to is None:
            return None
        first = next(each for each in self._versions[fact.id] if each.valid_to == fact.valid_to)
        turns = self._behind(next(change for change in changes if change.recorded_at == first.recorded_from))
        return None if turns == {fact.sources[0]} else turns

    def _behind(self, change: Change) -> set[str]:
        """An LLM's edit that cites nothing carries out the claim before it."""
        if change.sources or change.claim or not change.actor.startswith("llm:"):
            return {*change.sources, *((change.claim and change.claim.sources) or ())}
        claim = self._changes.get(max((each for each in self._claims if each < change.revision), default=0))
        return set(claim.sources if claim else ())

    def share_a_history(self, one: Fact, other: Fact) -> bool:
        """Whether they are in one slot that is not of many values, or one corrects the other."""
        return any(fact.id == other.id for fact in self._histories[one.id])


def is_withdrawn(fact: Fact, moment: datetime) -> bool:
    """For the last version that a fact had by then."""
    return fact.recorded_to is not None and fact.recorded_to <= moment
