"""The commands that list and decide conflicts."""

import dataclasses
from typing import Annotated

import typer

from everwhen.cli import options
from everwhen.cli.invocation import Invocation, on_space
from everwhen.cli.output import complain, exit_with_json, say
from everwhen.cli.views.facts import show_conflict, show_facts
from everwhen_client import Conflict


def suggest_decisions(call: Invocation, conflict: Conflict | None = None, fact_id: str = "FACT_ID") -> None:
    choices = {
        "If the newer replaces the older": ["--replace"],
        "If all are true": ["--keep-all"],
        "If only one is true": ["--keep", fact_id],
    }
    if conflict and len(conflict.facts) == 1:
        choices = {"If it has ended": ["--replace"], "If it still holds": ["--keep-all"]}
    for case, words in choices.items():
        complain(f"{case}:\n  {call.command('resolve', conflict.id if conflict else 'CONFLICT_ID', *words)}", "dim")


def _offer_suggestion(call: Invocation, conflict: Conflict) -> None:
    if (suggestion := conflict.suggestion) and (suggestion.keep or suggestion.replace):
        words = [word for fact_id in suggestion.keep for word in ("--keep", fact_id)] or ["--replace"]
        complain(f"  To accept: {call.command('resolve', conflict.id, *words, '--etag', conflict.etag)}", "dim")


@on_space
def conflicts(
    call: Invocation,
    all_spaces: Annotated[bool, typer.Option("--all-spaces", help="Of every space that your key reaches.")] = False,
) -> None:
    """List the facts that may contradict and await a decision."""
    found = call.client.conflicts() if all_spaces else call.memory.conflicts()
    exit_with_json({"conflicts": found}, wanted=call.as_json)
    for conflict in found:
        if all_spaces:
            say(f"In {conflict.space}:")
        show_conflict(conflict)
        _offer_suggestion(dataclasses.replace(call, space=conflict.space), conflict)
        say()
    if found:
        space = found[0].space if len({each.space for each in found}) == 1 else "SPACE"
        suggest_decisions(dataclasses.replace(call, space=space), found[0] if len(found) == 1 else None)
    else:
        complain("No conflict is open.", "")


@on_space
def resolve(
    call: Invocation,
    conflict_id: Annotated[str, typer.Argument(metavar="CONFLICT_ID", help="As `everwhen conflicts` shows it.")],
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="FACT_ID", help="This is true, and the rest were wrong. May be repeated."),
    ] = None,
    keep_all: Annotated[bool, typer.Option("--keep-all", help="All are true together.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="It changed: each ends where the next begins.")] = False,
    remember: Annotated[bool, typer.Option("--remember", help="Make this the attribute's rule.")] = False,
    reason: options.Reason = "",
    source: options.Sources = None,
    etag: options.Etag = None,
) -> None:
    """Decide a conflict."""
    options.exactly_one({"--keep": keep, "--keep-all": keep_all, "--replace": replace})
    conflict = next((each for each in call.memory.conflicts() if each.id == conflict_id), None)
    rivals = conflict.facts if conflict else ()
    if keep_all:
        # The etag keeps a fact that joins meanwhile from being retracted unseen. Of a conflict that is not open, the
        # server says whether it is closed or unknown.
        keep, etag = [fact.id for fact in rivals] or ["none"], etag or (conflict.etag if conflict else "none")
    change = call.memory.resolve_conflict(
        conflict_id, keep, reason, replace=replace, remember=remember, sources=source or (), etag=etag
    )
    exit_with_json(change, wanted=call.as_json)
    rule = f"The attribute now has {'several values' if len(set(keep or ())) > 1 else 'one value'} at a time."
    say(f"Decided. {rule}" if remember else "Decided.", "bold")
    ids = {fact.id for fact in rivals}
    show_facts([fact for fact in change.facts if fact.id in ids], "  ")
    if keep:
        show_facts(
            [dataclasses.replace(fact, disputed=False, pinned=False) for fact in rivals if fact.id not in keep],
            "  Wrong: ",
        )
    complain(f"To take it back: {call.command('undo', conflict_id)}", "dim")
