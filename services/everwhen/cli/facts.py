"""The commands that read facts."""

from typing import Annotated

import typer

from everwhen.cli import options
from everwhen.cli.invocation import Invocation, on_space
from everwhen.cli.output import complain, exit_with_json, show_notices
from everwhen.cli.views.facts import show_facts
from everwhen.cli.views.history import show_changes, show_timeline


@on_space
def facts(
    call: Invocation,
    subject: Annotated[str | None, typer.Argument(help="Only this subject's facts.")] = None,
    attribute: Annotated[str | None, typer.Option(help="Only this attribute, under any of its names.")] = None,
    valid_at: options.ValidAt = None,
    known_at: options.KnownAt = None,
    revision: options.Revision = None,
) -> None:
    """List what is true, now or at any other moment."""
    found = call.memory.query_facts(subject, attribute, valid_at, known_at, revision=revision)
    show_notices(found.notices)
    exit_with_json(
        {"facts": found.items, "records_begin": found.records_begin, "notices": found.notices}, wanted=call.as_json
    )
    if found:
        show_facts(found)
    elif found.records_begin is None:
        complain(f"The space {call.space} is empty.", "")
    elif not found.notices:
        complain(f"No such fact {'held then' if valid_at or known_at or revision else 'holds now'}.", "")


@on_space
def history(call: Invocation, fact_id: options.FactId) -> None:
    """Show a fact's timeline, and who changed it when and why."""
    found = call.memory.history(fact_id)
    exit_with_json({"changes": found.changes}, wanted=call.as_json)
    show_timeline(found)
    show_changes(found, call.memory)
