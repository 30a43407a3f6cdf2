"""`everwhen limits`."""

from typing import Annotated, Any

import typer

from everwhen.cli import options
from everwhen.cli.administering import carry_out
from everwhen.cli.output import exit_with_json, say, show_table
from everwhen_client import tenants


def _limit(help: str) -> Any:
    return typer.Option(min=0, metavar="N", help=f"{help} 0 for no limit.")


def limits(
    tenant: Annotated[str | None, typer.Option(metavar="NAME", help="Whose limits. By default `default`.")] = None,
    requests_per_second: Annotated[int | None, _limit("In each server process.")] = None,
    stored_bytes: Annotated[int | None, _limit("Of text, in all spaces.")] = None,
    backlog: Annotated[int | None, _limit("Items that wait for background work.")] = None,
    calls_in_flight: Annotated[int | None, _limit("In each server process.")] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the servers' settings first.")] = False,
    as_json: options.Json = False,
    data: options.Data = None,
    address: options.Address = None,
) -> None:
    """Show or set a tenant's limits, as the operator."""
    given = {
        "requests_per_second": requests_per_second,
        "stored_bytes": stored_bytes,
        "backlog": backlog,
        "calls_in_flight": calls_in_flight,
    }
    changes = reset or any(value is not None for value in given.values())
    plan = tenants.set_limits(tenant, reset=reset, **given) if changes else tenants.limits(tenant)
    found = carry_out(plan, data, address)
    exit_with_json(found, wanted=as_json)
    say(f"The tenant {found.tenant}:")
    rows = [
        ("Requests a second", _shown(found.requests_per_second), ""),
        ("Stored bytes", _shown(found.stored_bytes), f"{found.used_stored_bytes:,}"),
        ("Backlog", _shown(found.backlog), f"{found.used_backlog:,}"),
        ("Calls in flight", _shown(found.calls_in_flight), ""),
    ]
    show_table(("What", "Limit", "Used"), rows)


def _shown(limit: int | None) -> str:
    return "the server's" if limit is None else f"{limit:,}" if limit else "none"
