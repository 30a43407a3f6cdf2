"""A slot's history: what is believed now, what no longer is, and the changes that led there.

A fact that changed was true for its period and keeps its bar. One that was wrong is set apart and crossed out.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from rich.text import Text

from everwhen.cli.output import count, joined, local_time, out, plain, say, say_after, say_notes, shortened
from everwhen.cli.views.bars import Axis
from everwhen.cli.views.facts import differences, period, show_difference
from everwhen_client import Cardinality, Change, Fact, History, Memory, NotFoundError

_LABEL_CELLS = 20
_WIDEST = 100
_SOURCES_QUOTED = 3
_HOW_MANY = {
    Cardinality.ONE: "one value at a time",
    Cardinality.MANY: "one of several values",
    Cardinality.UNKNOWN: "one value or several: not known",
}
_DONE = {
    "claim.recorded": "Claimed",
    "claim.filed": "Filed under a known attribute",
    "turns.reread": "Withdrawn, since the LLM has read its turn",
    "claim.doubted": "Doubted, so it only disputes",
    "follow_up.linked": "Linked to a follow-up",
    "fact.invalidated": "Invalidated",
    "fact.corrected": "Corrected to",
    "fact.retracted": "Retracted",
    "fact.pinned": "Pinned",
    "fact.unpinned": "Unpinned",
    "fact.replaced": "Replaced by a fact in other words",
    "conflict.opened": "Conflict opened",
    "conflict.settled": "Conflict settled",
    "conflict.decided": "Conflict decided",
    "change.undone": "Undone",
    "rule.set": "Attribute rule set",
    "facts.condensed": "Condensed with a fact in other words",
    "items.archived": "Forgotten",
    "items.erased": "Erasure",
}
# What it means that a change of this kind ended the belief in a fact.
_FATES = {
    "fact.corrected": ("WRONG", "corrected"),
    "fact.retracted": ("WRONG", "retracted"),
    "conflict.decided": ("WRONG", "decided against"),
    "change.undone": ("undone", "taken back"),
    "facts.condensed": ("condensed", "joined to a fact in other words"),
    "items.archived": ("forgotten", "withdrawn"),
}


def _label(fact: Fact) -> str:
    return fact.value or fact.text


def _fate(fact: Fact, change: Change | None) -> tuple[str, str]:
    """Why a fact is no longer believed."""
    if change and change.target_id != fact.id:
        for heir in change.facts:
            covers = heir.valid_from <= fact.valid_from and (heir.valid_to is None or heir.valid_to > fact.valid_from)
            if covers and _label(heir).casefold() == _label(fact).casefold() and change.operation != "change.undone":
                return "joined", "part of a longer period"
    return _FATES.get(change.operation if change else "", ("dropped", "no longer believed"))


def show_timeline(history: History, *, ids: bool = True) -> None:
    latest = sorted({fact.id: fact for fact in history}.values(), key=lambda fact: fact.valid_from)
    if not latest:
        return
    labels = {fact.id: shortened(_label(fact), _LABEL_CELLS) for fact in latest}
    indent = max(label.cell_len for label in labels.values()) + 4
    axis = Axis(latest, datetime.now(UTC), max(20, min(out.width, _WIDEST) - indent - 1))
    by_stamp = {change.recorded_at: change for change in history.changes}

    def show_bar(fact: Fact, kind: str, *notes: str | bool) -> None:
        gap = " " * (indent - 2 - labels[fact.id].cell_len)
        out.print(Text.assemble("  ", labels[fact.id], gap, axis.bar(fact, kind)), soft_wrap=True)
        say_notes(indent, period(fact.valid_from, fact.valid_to), *notes, ids and fact.id)

    newest = history[-1]
    slot = newest.subject and joined(newest.subject, newest.attribute, _HOW_MANY[newest.cardinality])
    say_after("", plain(slot or newest.text, "bold"))
    say("\nBelieved now", "bold")
    for line in axis.scale():
        out.print(Text.assemble(" " * indent, line), soft_wrap=True)
    if not (believed := [fact for fact in latest if fact.recorded_to is None]):
        say("  Nothing.")
    for fact in believed:
        disputed = fact.conflict_id is not None
        show_bar(fact, "disputed" if disputed else "true", disputed and "disputed", fact.pinned and "pinned")
    if withdrawn := [(fact, by_stamp.get(fact.recorded_to)) for fact in latest if fact.recorded_to]:
        say("\nBelieved earlier", "bold")
    for fact, change in withdrawn:
        word, how = _fate(fact, change)
        show_bar(fact, "withdrawn", f"WRONG, {how}" if word == "WRONG" else how)


def show_changes(history: History, memory: Memory) -> None:
    """`memory` supplies the words of the sources."""
    closed: dict[datetime | None, list[Fact]] = defaultdict(list)
    for fact in history:
        closed[fact.recorded_to].append(fact)
    digits = max((len(str(change.revision)) for change in history.changes), default=0)
    indent = digits + 4
    say("\nChanges, by revision", "bold")
    for change in history.changes:
        say_after(f"  {change.revision:>{digits}}  ", plain(_headline(change), "bold"))
        say_notes(indent, local_time(change.recorded_at), f"by {change.actor}", change.id)
        say_notes(indent, change.reason and f"why: {change.reason}")
        _show_sources(change, memory, indent)
        for word, fact, detail in _effects(change, closed[change.recorded_at]):
            show_difference(indent, word, shortened(_label(fact), 2 * _LABEL_CELLS).plain, detail)


def _headline(change: Change) -> str:
    done = _DONE.get(change.operation, change.operation)
    if (claim := change.claim) is None:
        is_undoing = change.operation == "change.undone" and change.target_id
        return f"{done}: {change.target_id}" if is_undoing else done.removesuffix(" to")
    said = f"{done} “{claim.value or claim.text}”"
    if claim.valid_from:
        return f"{said}, {period(claim.valid_from, claim.valid_to)}"
    return f"{said} to have ended {local_time(claim.valid_to)}" if claim.valid_to else said


def _show_sources(change: Change, memory: Memory, indent: int) -> None:
    for source in change.sources[:_SOURCES_QUOTED]:
        quote = "(erased)"
        with suppress(NotFoundError):
            episode = memory.episode(source, known_at=change.recorded_at)
            quote = f"{episode.speaker or episode.role}: “{shortened(episode.text, 120).plain}”"
        say_notes(indent, f"source: {quote}", source)
    if others := change.sources[_SOURCES_QUOTED:]:
        say_notes(indent, f"and {count(len(others), 'more source')}")


def _effects(change: Change, closed: Sequence[Fact]) -> Iterator[tuple[str, Fact, str]]:
    before, after = {fact.id: fact for fact in closed}, {fact.id: fact for fact in change.facts}
    for fact in sorted(closed, key=lambda fact: fact.id in after):
        if fact.id in after:
            yield from ((word, fact, detail) for word, detail in differences(fact, after[fact.id]))
        else:
            word, how = _fate(fact, change)
            yield word, fact, how
    for fact in change.facts:
        if fact.id not in before:
            yield "new", fact, period(fact.valid_from, fact.valid_to)
