"""`everwhen defaults`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from everwhen.cli import local, options
from everwhen.cli.output import complain, count, exit_with_json, local_time, say
from everwhen.cli.policy import read_policy
from everwhen.cli.rules import show_rules
from everwhen.cli.views.runs import describe_policy
from everwhen_client import Client, Defaults, Policy


def defaults(
    attribute: Annotated[str | None, typer.Argument(help="The attribute whose default rule to change.")] = None,
    cardinality: options.HowMany = None,
    alias: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Another name. May be repeated.")] = None,
    remove_alias: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Take such a name away.")] = None,
    protected: options.Protected = None,
    policy: Annotated[Path | None, typer.Option(metavar="FILE", help="As `everwhen policy --json` prints it.")] = None,
    minimum_days: Annotated[int | None, typer.Option(metavar="DAYS", help="Protect everything for this long.")] = None,
    receipts: options.Receipts = None,
    extraction: options.Extraction = None,
    reset: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Take back: policy, receipts, extraction, or the rule.")
    ] = None,
    wait: Annotated[bool, typer.Option(help="Whether to wait until every space has the change.")] = True,
    reason: options.Reason = "",
    as_json: options.Json = False,
    data: options.Data = None,
    address: options.Address = None,
) -> None:
    """Show or change what holds in all of the tenant's spaces.

    \b
    everwhen defaults --minimum-days 1825 --receipts
    everwhen defaults "account manager" --cardinality one
    everwhen defaults "account manager" --reset rule
    """
    resets = set(reset or ())
    amends = bool(cardinality or alias or remove_alias) or protected is not None or "rule" in resets
    sets = bool(resets - {"rule"}) or any(each is not None for each in (policy, minimum_days, receipts, extraction))
    if amends != (attribute is not None):
        raise options.UsageError("an attribute and --cardinality, --alias, --protected or --reset rule go together")
    if amends and sets:
        raise options.UsageError("change a rule and the other defaults in two commands")
    if reason and not (amends or sets):
        raise options.UsageError("--reason goes with a change, such as --receipts")
    wanted = read_policy(policy, "--policy") if policy else None
    with local.connect(data, address) as client:
        if attribute is not None:
            found = client.set_default_attribute_rule(
                attribute,
                cardinality=cardinality,
                aliases=alias or (),
                remove_aliases=remove_alias or (),
                protected=protected,
                reset="rule" in resets,
                reason=reason,
                wait=False,
            )
        elif sets:
            wanted = wanted if minimum_days is None else _with_minimum(client, wanted, minimum_days)
            found = client.set_defaults(
                policy=wanted, receipts=receipts, extraction=extraction, reset=reset or (), reason=reason, wait=False
            )
        else:
            found = client.defaults()
        if wait and (amends or sets):
            client.settle_defaults(found.version, on_progress=lambda n: complain(f"{count(n, 'space')} to go", "dim"))
    exit_with_json(found, wanted=as_json)
    _show(found)


def _with_minimum(client: Client, policy: Policy | None, days: int) -> Policy:
    return replace(policy or client.defaults().policy or Policy(), minimum_days=days)


def _show(found: Defaults) -> None:
    if found.recorded_at:
        say(f"Version {found.version}, by {found.actor}, {local_time(found.recorded_at)}. {found.reason}".rstrip())
    say("\n".join(describe_policy(found.policy)) if found.policy else "Retention policy: the built-in one")
    say(f"Receipts: {'for every search' if found.receipts else 'on request'}")
    say(f"Extraction: {'on' if found.extraction else 'off'}")
    if found.rules:
        show_rules(found.rules)
