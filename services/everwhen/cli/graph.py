"""The commands that walk the graph, and merge and split its entities."""

from typing import Annotated

import typer

from everwhen.cli import options
from everwhen.cli.invocation import Invocation, on_space
from everwhen.cli.output import complain, exit_with_json, say, show_json, show_notices, show_table
from everwhen.cli.views.facts import show_facts
from everwhen.cli.views.graph import named, show_path, show_profile, show_related
from everwhen_client import Change

Name = Annotated[str, typer.Argument(help="A person, company, project, place or thing.")]
Limit = Annotated[int, typer.Option(min=1, help="The most entries of each kind.")]


@on_space
def related(
    call: Invocation,
    name: Name,
    depth: Annotated[int, typer.Option(min=1, max=4, help="How many hops to go.")] = 2,
    fan_out: Annotated[int, typer.Option(min=1, help="How many connections of each entity to follow.")] = 25,
    limit: Limit = 30,
    valid_at: options.ValidAt = None,
    known_at: options.KnownAt = None,
) -> None:
    """Show what is connected with someone or something."""
    found = call.memory.related(name, depth, valid_at, known_at, fan_out=fan_out, limit=limit)
    show_notices(found.notices)
    exit_with_json(found, wanted=call.as_json)
    if found.entities:
        show_related(found)
    else:
        complain(f"Nothing is known about {name}.", "")


@on_space
def path(
    call: Invocation,
    start: Name,
    end: Name,
    depth: Annotated[int, typer.Option(min=1, max=6, help="The most hops.")] = 4,
    valid_at: options.ValidAt = None,
    known_at: options.KnownAt = None,
) -> None:
    """Show how two entities are connected."""
    found = call.memory.path(start, end, depth=depth, valid_at=valid_at, known_at=known_at)
    show_notices(found.notices)
    exit_with_json(found, wanted=call.as_json)
    if found.entities:
        show_path(found)
    else:
        complain(f"No path was found{', but not every connection was followed' if found.truncated else ''}.", "")


@on_space
def profile(
    call: Invocation, name: Name, limit: Limit = 20, valid_at: options.ValidAt = None, known_at: options.KnownAt = None
) -> None:
    """Show an entity's facts, past and present, and where it was mentioned."""
    found = call.memory.profile(name, limit=limit, valid_at=valid_at, known_at=known_at)
    (show_json if call.as_json else show_profile)(found)


@on_space
def proposals(call: Invocation) -> None:
    """List the entities that may be one."""
    found = call.memory.merge_proposals()
    show_notices(found.notices)
    exit_with_json({"proposals": found.items}, wanted=call.as_json)
    if found:
        show_table(("Entity", "May be", "Why"), [(named(each.entity), named(each.into), each.reason) for each in found])
        complain(f"If they are one: {call.command('merge', 'NAME', 'INTO')}", "dim")
        complain(f"If they are not: {call.command('split', 'NAME', 'OTHER')}", "dim")
    else:
        complain("No two names are alike.", "")


def _show_change(call: Invocation, change: Change, done: str) -> None:
    exit_with_json(change, wanted=call.as_json)
    say(done, "bold")
    show_facts(change.facts, "  ")
    complain(f"To take it back: {call.command('undo', change.id)}", "dim")


@on_space
def merge(
    call: Invocation,
    name: Annotated[str, typer.Argument(help="The name that becomes an alias. `user` is the space's owner.")],
    into: Annotated[str, typer.Argument(help="The name that stays.")],
    reason: options.Reason = "",
) -> None:
    """Make two entities one."""
    _show_change(call, call.memory.merge_entities(name, into, reason), f"{name} is now another name for {into}.")


@on_space
def split(
    call: Invocation,
    name: Annotated[str, typer.Argument(help="The name that leaves a merge, if it is in one.")],
    other: Annotated[str, typer.Argument(help="The entity that it is not.")],
    reason: options.Reason = "",
) -> None:
    """Say that two names are different entities."""
    _show_change(call, call.memory.split_entities(name, other, reason), f"{name} is not {other}.")
