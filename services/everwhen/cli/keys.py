"""`everwhen keys`."""

from datetime import datetime
from typing import Annotated

import typer

from everwhen.cli import options
from everwhen.cli.administering import carry_out
from everwhen.cli.output import as_json as fields_of
from everwhen.cli.output import complain, exit_with_json, local_time, say, show_json, show_table
from everwhen_client import AccessRole, Key, access

app = typer.Typer(no_args_is_help=True, help="Create, list and revoke API keys.", rich_markup_mode=None)

Tenant = Annotated[str | None, typer.Option(metavar="NAME", help="Whose key. By default your own tenant's.")]


@app.command()
def create(
    role: Annotated[AccessRole, typer.Option(help="Each role may do all that the ones before it may.")],
    tenant: Tenant = None,
    name: Annotated[str | None, typer.Option(help="The journal's actor for its changes. By default, its id.")] = None,
    space: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Only these spaces, such as 'team-*'. May be repeated.")
    ] = None,
    expires: Annotated[datetime | None, options.time_option(help="When it stops working.")] = None,
    as_json: options.Json = False,
    data: options.Data = None,
    address: options.Address = None,
) -> None:
    """Create a key. From the first on, every call needs a credential."""
    key = carry_out(access.create_key(role, name=name, spaces=space, expires_at=expires, tenant=tenant), data, address)
    if as_json:
        show_json({"key": key.secret, **fields_of(key)})  # type: ignore[dict-item]
        return
    say(key.secret or "")
    complain(f"This is the {key.role} key {key.name} of the tenant {key.tenant}. It cannot be shown again.", "dim")
    if key.expires_at and not expires:
        complain(f"note: it expires {local_time(key.expires_at)}, with the key that made it.")


@app.command("list")
def list_keys(
    tenant: Tenant = None, as_json: options.Json = False, data: options.Data = None, address: options.Address = None
) -> None:
    """List the keys, without their secrets."""
    keys = carry_out(access.keys(tenant), data, address)
    exit_with_json({"keys": keys}, wanted=as_json)
    if keys:
        rows = (
            (key.id, key.tenant, key.name, key.role, ", ".join(key.spaces) or "all", _state(key), key.made_by or "")
            for key in keys
        )
        show_table(("Key", "Tenant", "Name", "Role", "Spaces", "State", "Made by"), rows)
    else:
        complain("There are no keys.", "")


def _state(key: Key) -> str:
    if key.revoked_at:
        return f"revoked {local_time(key.revoked_at)}"
    if key.expires_at:
        verb = "expires" if key.expires_at > datetime.now().astimezone() else "expired"
        return f"{verb} {local_time(key.expires_at)}"
    return "valid"


@app.command()
def revoke(
    key_id: Annotated[str, typer.Argument(metavar="KEY_ID", help="As `everwhen keys list` shows it.")],
    keep_made: Annotated[bool, typer.Option("--keep-made", help="Leave the keys that it made valid.")] = False,
    as_json: options.Json = False,
    data: options.Data = None,
    address: options.Address = None,
) -> None:
    """Revoke a key for good, with the keys that it made."""
    key = carry_out(access.revoke_key(key_id, keep_made=keep_made), data, address)
    exit_with_json(key, wanted=as_json)
    say(f"Revoked the key {key.name} of the tenant {key.tenant}.")
    if key.also_revoked:
        say(f"Also revoked the keys that stem from it: {', '.join(key.also_revoked)}.")
