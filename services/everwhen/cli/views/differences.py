"""How a fact differs between two moments of recorded time, as a word and a sentence."""

from collections.abc import Iterator

from rich.text import Text

from everwhen.cli.output import local_time, plain, say_after
from everwhen.cli.views.facts import period
from everwhen_client import Fact

_STYLES = {"new": "green", "changed": "cyan", "WRONG": "bold red", "disputed": "yellow"}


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
