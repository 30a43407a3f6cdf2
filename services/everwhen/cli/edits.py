"""The commands that edit a fact, and take an edit back."""

from datetime import datetime
from typing import Annotated

import typer

from everwhen.cli import options
from everwhen.cli.invocation import Invocation, on_space
from everwhen.cli.options import Etag, FactId, Reason, Sources
from everwhen.cli.output import complain, exit_with_json, say
from everwhen.cli.views.facts import show_edit, show_facts
from everwhen_client import FactResult


def _report(call: Invocation, result: FactResult, *, undoable: bool = True, withdraws: bool = False) -> None:
    exit_with_json(result, wanted=call.as_json)
    show_edit(result, withdraws=withdraws)
    if undoable and result.change_id:
        complain(f"To take it back: {call.command('undo', result.change_id)}", "dim")


@on_space
def invalidate(
    call: Invocation,
    fact_id: FactId,
    valid_to: Annotated[datetime | None, options.time_option(help="When it stopped. By default, now.")] = None,
    reason: Reason = "",
    source: Sources = None,
    etag: Etag = None,
) -> None:
    """A fact stopped being true. It stays true for the time before."""
    _report(call, call.memory.invalidate_fact(fact_id, valid_to, reason, sources=source or (), etag=etag))


@on_space
def correct(
    call: Invocation,
    fact_id: FactId,
    value: Annotated[str | None, typer.Option(help="The right value.")] = None,
    text: Annotated[str | None, typer.Option(help="The right text. Without --value, it becomes text alone.")] = None,
    valid_from: Annotated[datetime | None, options.time_option(help="The right start.")] = None,
    valid_to: Annotated[datetime | None, options.time_option(help="The right end.")] = None,
    reason: Reason = "",
    source: Sources = None,
    etag: Etag = None,
) -> None:
    """A fact was wrong. Put the right one in its place."""
    if not (value or text or valid_from or valid_to):
        raise options.UsageError("say what is right, with --value, --text, --valid-from or --valid-to")
    result = call.memory.correct_fact(
        fact_id, value, reason, text=text, valid_from=valid_from, valid_to=valid_to, sources=source or (), etag=etag
    )
    _report(call, result)


@on_space
def retract(call: Invocation, fact_id: FactId, reason: Reason = "", source: Sources = None, etag: Etag = None) -> None:
    """A fact was never true. What it replaced holds again."""
    _report(call, call.memory.retract_fact(fact_id, reason, sources=source or (), etag=etag), withdraws=True)


@on_space
def pin(call: Invocation, fact_id: FactId, reason: Reason = "", source: Sources = None, etag: Etag = None) -> None:
    """Hold a fact firm: a claim against it only opens a conflict."""
    _report(call, call.memory.pin_fact(fact_id, reason, sources=source or (), etag=etag), undoable=False)


@on_space
def unpin(call: Invocation, fact_id: FactId, reason: Reason = "", source: Sources = None, etag: Etag = None) -> None:
    """Lift a pin. The claims that it held off take effect."""
    _report(call, call.memory.unpin_fact(fact_id, reason, sources=source or (), etag=etag), undoable=False)


@on_space
def undo(
    call: Invocation,
    change_id: Annotated[
        str,
        typer.Argument(
            metavar="ID", help="A change from `everwhen history`, a link from `everwhen follow-ups`, or a conflict."
        ),
    ],
    reason: Reason = "",
) -> None:
    """Take back a claim, an edit, a decision, a rule or a link."""
    change = call.memory.undo(change_id, reason)
    exit_with_json(change, wanted=call.as_json)
    say(f"Undone, as revision {change.revision}.", "bold")
    show_facts(change.facts, "  ")
