"""The commands that archive, restore and rate items, and list summaries."""

from typing import Annotated

import typer

from everwhen.cli import options
from everwhen.cli.invocation import Invocation, on_space
from everwhen.cli.output import complain, count, exit_with_json, joined, plain, say, say_after
from everwhen_client import Feedback, SummaryScope

Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Episodes, facts or summaries.")]


@on_space
def archive(
    call: Invocation,
    ids: Ids,
    forget: Annotated[bool, typer.Option("--forget", help="Also retract the facts that rest on them alone.")] = False,
    reason: options.Reason = "",
) -> None:
    """Take items out of default search, restorably."""
    _report(call, call.memory.archive(ids, reason, forget=forget), "Archived.", "All of it was archived already.")


@on_space
def unarchive(call: Invocation, ids: Ids, reason: options.Reason = "") -> None:
    """Bring archived items back."""
    _report(call, call.memory.unarchive(ids, reason), "Restored.", "None of it was archived.")


def _report(call: Invocation, change_id: str | None, done: str, not_done: str) -> None:
    exit_with_json({"change_id": change_id}, wanted=call.as_json)
    say(f"{done} To take it back: {call.command('undo', change_id)}" if change_id else not_done)


@on_space
def feedback(call: Invocation, verdict: Annotated[Feedback, typer.Argument(help="What came of it.")], ids: Ids) -> None:
    """Say whether hits were of use. The next run rates them by it."""
    call.memory.feedback(ids, verdict)
    exit_with_json({"feedback": verdict, "ids": ids}, wanted=call.as_json)
    say(f"Noted for {count(len(set(ids)), 'item')}.")


@on_space
def summaries(
    call: Invocation, scope: Annotated[SummaryScope | None, typer.Option(help="Only of this scope.")] = None
) -> None:
    """List the summaries that stand."""
    found = call.memory.summaries(scope)
    exit_with_json({"summaries": found}, wanted=call.as_json)
    for summary in found:
        say_after("", plain(f"{summary.scope.capitalize()}: {summary.about}", "bold"))
        say_after("  ", plain(summary.text))
        say_after("  ", plain(joined(count(len(summary.sources), "source"), summary.model, summary.id), "dim"))
    if not found:
        complain(f"There are no summaries yet. To make them now: {call.command('consolidate')}", "")
