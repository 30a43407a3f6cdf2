"""Facts, conflicts, what a write did to them, and how a fact differs between two moments of recorded time."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from rich.text import Text

from everwhen.cli.output import joined, local_time, plain, say, say_after, say_notes
from everwhen_client import Conflict, ConflictReason, Fact, FactResult, Operation, Suggestion

_WHY_IN_CONFLICT = {
    ConflictReason.UNKNOWN_CARDINALITY: "Can these hold at once?",
    ConflictReason.SAME_START: "Two values start at the same moment.",
    ConflictReason.WORDING: "These seem to contradict.",
    ConflictReason.PINNED: "A claim challenges a pinned fact.",
    ConflictReason.PROTECTED: "An extracted claim challenges a protected attribute.",
}
_CLAIM_DID = {
    Operation.ADD: "Added.",
    Operation.UPDATE: "Updated.",
    Operation.DELETE: "Ended.",
    Operation.NOOP: "Nothing new.",
    Operation.FLAG: "Flagged.",
}

_STYLES = {"new": "green", "changed": "cyan", "WRONG": "bold red", "disputed": "yellow"}


def period(start: datetime, end: datetime | None) -> str:
    if end:
        return f"{local_time(start)} to {local_time(end)}"
    return f"{'from' if start > datetime.now(UTC) else 'since'} {local_time(start)}"


def marked(text: Text, **marks: bool) -> Text:
    """Marks come first, where a long text cannot hide them."""
    return Text.assemble(*((f"[{mark}] ", "yellow") for mark, applies in marks.items() if applies), text)


def show_fact(fact: Fact, lead: str = "", *, ids: bool = True) -> None:
    say_after(lead, marked(plain(fact.text), disputed=fact.disputed, pinned=fact.pinned))
    say_notes(len(lead) if lead.strip() else len(lead) + 2, period(fact.valid_from, fact.valid_to), ids and fact.id)


def show_facts(facts: Iterable[Fact], lead: str = "", *, ids: bool = True) -> None:
    for fact in facts:
        show_fact(fact, lead, ids=ids)


def show_claim(result: FactResult, *, ids: bool = True) -> None:
    say_after("", Text.assemble((_CLAIM_DID[result.operation], "bold"), " ", plain(result.reason)))
    if result.fact:
        show_fact(result.fact, "  ", ids=ids)
    show_facts(result.replaced, "  Replaces: ", ids=ids)


def show_edit(result: FactResult, *, withdraws: bool = False, ids: bool = True) -> None:
    """`withdraws` says that the result's fact is no longer believed."""
    say(result.reason, "bold")
    if result.fact:
        show_fact(result.fact, "  Wrong: " if withdraws else "  Right: " if result.replaced else "  ", ids=ids)
    show_facts(result.replaced, "  Wrong: ", ids=ids)


def show_conflict(conflict: Conflict, *, ids: bool = True) -> None:
    ended = " The claim says that it has ended." if len(conflict.facts) == 1 else ""
    say_after("", plain(joined(ids and conflict.id, _WHY_IN_CONFLICT[conflict.reason] + ended), "bold"))
    show_facts(conflict.facts, "  ", ids=ids)
    if suggestion := conflict.suggestion:
        say_after("  ", plain(f"{suggestion.model} {_advice(suggestion, conflict.facts)}", "cyan"))
        say_after("    ", plain(suggestion.explanation))


def _advice(suggestion: Suggestion, facts: Sequence[Fact]) -> str:
    if not (suggestion.keep or suggestion.replace):
        return "cannot tell."
    if len(facts) == 1:
        return f"suggests that it {'has ended' if suggestion.replace else 'still holds'}."
    if suggestion.replace:
        return "suggests that the newer replaces the older."
    kept = [f'"{fact.text}"' for fact in facts if fact.id in suggestion.keep]
    return "suggests that all are true." if len(kept) == len(facts) else f"suggests keeping only {' and '.join(kept)}"


def differences(before: Fact, after: Fact) -> Iterator[tuple[str, str]]:
    if after.valid_to and (before.valid_to is None or after.valid_to < before.valid_to):
        yield "changed", f"true until {local_time(after.valid_to)}"
    elif after.valid_to != before.valid_to:
        yield "longer", period(after.valid_from, after.valid_to)
    if after.valid_from != before.valid_from:
        yield "moved", f"starts {local_time(after.valid_from)}, not {local_time(before.valid_from)}"
    if after.pinned != before.pinned:
        yield "pinned" if after.pinned else "unpinned", ""
    if bool(after.conflict_id) != bool(before.conflict_id):
        yield ("disputed", "awaits a decision") if after.conflict_id else ("settled", "no longer in conflict")


def show_difference(indent: int, word: str, label: str, detail: str) -> None:
    lead = Text.assemble(" " * indent, (f"{word:<9}", _STYLES.get(word, "")))
    say_after(lead, plain(f"{label}: {detail}" if detail else label))
