"""`everwhen search` and `everwhen follow-ups`."""

import sys
from datetime import datetime
from typing import Annotated

import typer
from rich.text import Text

from everwhen.cli import local, options
from everwhen.cli.invocation import Invocation, on_space
from everwhen.cli.output import complain, exit_with_json, say, show_notices
from everwhen.cli.progress import await_model
from everwhen.cli.views.hits import show_hits, show_item
from everwhen_client import Kind
from everwhen_client.errors import invalid


def search(
    query: Annotated[str, typer.Argument(help="Any text.")],
    limit: Annotated[int, typer.Option(min=1, help="How many hits to show.")] = 10,
    explain: Annotated[bool, typer.Option("--explain", help="Show each signal's share of the score.")] = False,
    precise: Annotated[bool, typer.Option("--precise", help="Let a cross-encoder read the best hits.")] = False,
    min_relevance: Annotated[float | None, typer.Option(metavar="N", help="Leave out hits below this, 0 to 1.")] = None,
    kind: Annotated[list[Kind] | None, typer.Option(help="Only items of this kind. May be repeated.")] = None,
    valid_at: options.ValidAt = None,
    known_at: options.KnownAt = None,
    revision: options.Revision = None,
    since: Annotated[datetime | None, options.time_option(help="Only what happened then or later.")] = None,
    until: Annotated[datetime | None, options.time_option(help="Only what happened before then.")] = None,
    speaker: Annotated[list[str] | None, typer.Option(help="Only what they said. May be repeated.")] = None,
    conversation: Annotated[list[str] | None, typer.Option(help="Only this conversation. May be repeated.")] = None,
    meta: options.Pairs = None,
    archived: Annotated[bool, typer.Option("--include-archived", help="Also what has been archived.")] = False,
    receipt: Annotated[bool, typer.Option("--receipt", help="Store the answer, for `everwhen audit receipt`.")] = False,
    reference: Annotated[
        str | None, typer.Option(metavar="LABEL", help="Store a receipt under this label, such as a case number.")
    ] = None,
    space: Annotated[
        list[str] | None, typer.Option(help="The memory to search. May be repeated.  [default: default]")
    ] = None,
    as_json: options.Json = False,
    data: options.Data = None,
    address: options.Address = None,
) -> None:
    """Find what best answers a question."""
    first, *others = space or ["default"]
    metadata = options.read_pairs(meta)
    with local.connect(data, address) as client:
        if sys.stderr.isatty():
            await_model(client)
        hits = client.space(first).search(
            query,
            limit=limit,
            also=others,
            mode="precise" if precise else "fast",
            min_relevance=min_relevance,
            kinds=kind,
            valid_at=valid_at,
            known_at=known_at,
            revision=revision,
            occurred_from=since,
            occurred_to=until,
            speakers=speaker,
            conversations=conversation,
            metadata=metadata,
            include_archived=archived,
            explain=explain,
            receipt=receipt,
            reference=reference,
        )
    show_notices(hits.notices)
    exit_with_json(
        {"hits": hits.items, "period": hits.period, "notices": hits.notices, "receipt_id": hits.receipt_id},
        wanted=as_json,
    )
    if hits:
        show_hits(hits)
    else:
        complain("Nothing was found." if any(hits.revisions.values()) else f"The space {first} is empty.", "")
    if hits.receipt_id:
        say(f"Receipt: {hits.receipt_id}")


@on_space
def follow_ups(
    call: Invocation,
    item_id: Annotated[str, typer.Argument(metavar="ID", help="An episode or a fact.")],
    valid_at: options.ValidAt = None,
    known_at: options.KnownAt = None,
    revision: options.Revision = None,
) -> None:
    """Show what was said later on an item's matter."""
    found = call.memory.items([call.memory.item(item_id).id], valid_at=valid_at, known_at=known_at, revision=revision)
    show_notices(found.notices)
    if not found:
        raise invalid(item_id, "is no episode or fact that memory holds at that moment")
    exit_with_json({"item": found[0], "notices": found.notices}, wanted=call.as_json)
    show_item(found[0], Text(), links=True)
    if any(later.link_id for later in found[0].follow_ups):
        say(f"To take a wrong link back: {call.command('undo', 'LINK')}")
    elif not found[0].follow_ups:
        say("Nothing follows it up.")
