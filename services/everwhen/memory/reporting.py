"""The lines of a run's report. Their reasons quote nothing, because a report outlives an erasure."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from everwhen.memory.contradiction import Contradiction, Worded
from everwhen.memory.retention import Candidate, Decision

MERGE_PROPOSED = "merge_proposed"
SUGGESTED, UNANSWERED = "suggested", "unanswered"
SAME_WORDING = "It says the same in other words."
_ALONG = "It states, or rests on, an item that the retention policy erases."


@dataclass(frozen=True, slots=True)
class Line:
    """`item` and `other` are revisions, or 0. For a summary, `other` is the one that it replaced."""

    operation: str
    reason: str
    item: int = 0
    item_id: str = ""
    other: int = 0
    names: str = ""
    change_id: str = ""


def condensed(absorbed: Worded, survivor: Worded, change_id: str = "") -> Line:
    return Line(
        "condensed", SAME_WORDING, absorbed.fact.head, absorbed.fact.id, survivor.fact.head, change_id=change_id
    )


def weighed(found: Contradiction, change_id: str = "") -> Line:
    said = (
        ("replaced", "A newer fact says that it no longer holds.")
        if found.clear
        else ("flagged", "They seem to contradict.")
    )
    return Line(*said, found.older.fact.head, found.older.fact.id, found.newer.fact.head, change_id=change_id)


def proposed(name: str, into: str) -> Line:
    return Line(MERGE_PROPOSED, "A new name is like another, and may be the same entity.", names=f"{name} / {into}")


def names_in(proposal: Line) -> set[str]:
    """A name may have the separator in it, so each way of parting them counts."""
    words = proposal.names.split(" / ")
    return {" / ".join(side) for at in range(1, len(words)) for side in (words[:at], words[at:])}


def retained(item: Candidate, decision: Decision, change_id: str = "") -> Line:
    return Line(f"{decision.disposal}d", decision.reason, item.revision, item.id, change_id=change_id)


def erased(named: Iterable[tuple[Candidate, Decision]], along: Mapping[str, int], change_id: str = "") -> list[Line]:
    """The items that a rule names, and then those that go with them, by id and revision."""
    lines = [retained(*each, change_id) for each in named]
    return lines + [Line("erased", _ALONG, revision, item, change_id=change_id) for item, revision in along.items()]
