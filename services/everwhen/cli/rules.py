"""The commands that show and set a space's rules: for its attributes, and for itself."""

from collections.abc import Iterable
from typing import Annotated

import typer

from everwhen.cli import options
from everwhen.cli.deleting import delete_space
from everwhen.cli.invocation import Invocation, on_space
from everwhen.cli.output import complain, count, exit_with_json, local_time, say, show_json, show_table
from everwhen_client import AttributeRule


@on_space
def attributes(
    call: Invocation,
    attribute: Annotated[str | None, typer.Argument(help="The attribute whose rule to change.")] = None,
    cardinality: options.HowMany = None,
    alias: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Another name. May be repeated.")] = None,
    remove_alias: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Take such a name away.")] = None,
    protected: options.Protected = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the default first.")] = False,
    reason: options.Reason = "",
) -> None:
    """List the space's attribute rules, or change one.

    \b
    everwhen attributes "account manager" --cardinality one --alias Betreuer
    """
    amends = bool(cardinality or alias or remove_alias or reset) or protected is not None
    if attribute is None and (amends or reason):
        raise options.UsageError("name the attribute whose rule to change")
    if attribute is None:
        rules = call.memory.attribute_rules()
        if call.as_json:
            show_json({"rules": rules})
        elif rules:
            show_rules(rules)
        else:
            complain("This space has no rules of its own, so the built-in knowledge applies.", "")
        return
    if not amends:
        raise options.UsageError("say what to change, with --cardinality, --alias, --protected or --reset")
    rule = call.memory.set_attribute_rule(
        attribute,
        cardinality=cardinality,
        aliases=alias or (),
        remove_aliases=remove_alias or (),
        protected=protected,
        reset=reset,
        reason=reason,
    )
    exit_with_json(rule, wanted=call.as_json)
    show_rules([rule])


def show_rules(rules: Iterable[AttributeRule]) -> None:
    rows = [
        (
            rule.attribute + (" (inherited)" if rule.inherited else ""),
            rule.cardinality or "(built in)",
            "yes" if rule.protected else "no",
            ", ".join(rule.aliases),
        )
        for rule in rules
    ]
    show_table(("Attribute", "Cardinality", "Protected", "Aliases"), rows)


@on_space
def space(
    call: Invocation,
    hold: Annotated[bool | None, typer.Option("--hold/--no-hold", help="A legal hold, which refuses erasure.")] = None,
    receipts: options.Receipts = None,
    extraction: options.Extraction = None,
    reset: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Return receipts or extraction to the tenant's default.")
    ] = None,
    reason: options.Reason = "",
    delete: Annotated[bool, typer.Option("--delete", help="Delete the space for good, with its name.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="With --delete: show what would go.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="With --delete: do not ask. A script needs this.")] = False,
) -> None:
    """Show a space, set its legal hold, its receipts and its extraction, or delete it."""
    changes = bool(reset) or (hold, receipts, extraction) != (None, None, None)
    if delete and (changes or reason):
        raise options.UsageError("--delete goes with no setting and no --reason, since nothing of the space is kept")
    if delete:
        delete_space(call, dry_run=dry_run, yes=yes)
        return
    if dry_run or yes:
        raise options.UsageError("--dry-run and --yes go with --delete")
    if changes:
        info = call.memory.configure(
            hold=hold, receipts=receipts, extraction=extraction, reset=reset or (), reason=reason
        )
    elif reason:
        raise options.UsageError("--reason goes with a change, such as --hold")
    else:
        info = call.memory.info()
    exit_with_json(info, wanted=call.as_json)
    if info.created_at:
        begun = f"records since {local_time(info.created_at)}"
        say(f"{info.name}: {count(info.episode_count, 'episode')}, revision {info.revision}, {begun}")
    else:
        say(f"{info.name}: empty")
    say(f"Legal hold: {'on, so nothing can be erased' if info.hold else 'off'}")
    say(f"Receipts: {'for every search' if info.receipts else 'on request'}")
    say(f"Extraction: {'on' if info.extraction else 'off'}")
