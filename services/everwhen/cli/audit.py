"""`everwhen audit`: the commands that account for a space's past."""

from datetime import datetime
from typing import Annotated

import typer

from everwhen.cli import options
from everwhen.cli.invocation import Invocation, on_space
from everwhen.cli.output import (
    complain,
    count,
    exit_with_json,
    joined,
    local_time,
    plain,
    say,
    say_after,
    say_notes,
    show_json,
    show_notices,
    show_table,
)
from everwhen.cli.views.facts import differences, period, show_difference
from everwhen.cli.views.hits import show_hits
from everwhen_client import FactDifference

app = typer.Typer(
    no_args_is_help=True, help="Verify the journal, compare moments, replay searches.", rich_markup_mode=None
)


@app.command()
@on_space
def verify(
    call: Invocation,
    head: Annotated[str | None, typer.Option(help="A head from an earlier check, which must still be there.")] = None,
) -> None:
    """Check the journal and all stored rows against it.

    Exits with 1 if something was changed. Keep the head somewhere else: only that shows a rewritten journal.
    """
    if head is not None and not head.strip():
        raise options.UsageError("--head is empty")
    checked = call.memory.verify(head)
    if call.as_json:
        show_json(checked)
    elif checked.ok and not checked.revision:
        complain(f"The space {call.space} is empty, so there is nothing to verify. Is its name right?")
    elif checked.ok:
        say(f"The journal of {call.space} is intact: {count(checked.revision, 'revision')}.", "green")
        if head:
            say("It contains the head that you kept.")
        say(f"Head: {checked.head}")
    else:
        say(f"The journal of {call.space} does NOT verify: {count(len(checked.problems), 'problem')}.", "bold red")
        for problem in checked.problems:
            say_after(f"  revision {problem.revision}: ", plain(problem.message))
    if not checked.ok:
        raise typer.Exit(1)


@app.command()
@on_space
def diff(
    call: Invocation,
    known_from: Annotated[datetime, options.time_argument("FROM", help="The earlier moment.")],
    known_to: Annotated[datetime | None, options.time_argument("TO", help="The later one. By default, now.")] = None,
) -> None:
    """Show what was believed differently at two moments."""
    found = call.memory.diff(known_from, known_to)
    show_notices(found.notices)
    exit_with_json(
        {"differences": found.items, "operations": found.operations, "notices": found.notices}, wanted=call.as_json
    )
    for difference in found:
        _show_fact_difference(difference)
    if not found:
        say("No fact differs.")
    done = ", ".join(f"{number:,} {operation}" for operation, number in found.operations.items())
    say_after("", plain(f"In the journal: {done or 'nothing'}", "dim"))


def _show_fact_difference(difference: FactDifference) -> None:
    before, after = difference.before, difference.after
    if (fact := after or before) is None:
        return
    if before and after:
        found = list(differences(before, after)) or [("restated", "")]
    else:
        held = period(fact.valid_from, fact.valid_to)
        found = [("new", held) if after else ("dropped", f"no longer believed: {held}")]
    show_difference(0, found[0][0], fact.text, "")
    say_notes(9, *(detail or word for word, detail in found), fact.id)


@app.command()
@on_space
def receipts(
    call: Invocation,
    reference: Annotated[str | None, typer.Option(metavar="LABEL", help="Only those with this label.")] = None,
    since: Annotated[datetime | None, options.time_option(help="Only searches then or later.")] = None,
    until: Annotated[datetime | None, options.time_option(help="Only searches before then.")] = None,
) -> None:
    """List the searches that left a receipt."""
    found = call.memory.receipts(reference=reference, searched_from=since, searched_to=until)
    exit_with_json({"receipts": found}, wanted=call.as_json)
    for each in found:
        say_after("", plain(joined(each.id, each.reference, _quoted(each.query))))
        about = local_time(each.searched_at), f"by {each.actor}", count(each.hit_count, "hit")
        say_after("  ", plain(joined(*about, each.redacted and "redacted"), "dim"))
    if not found:
        complain("No receipt was found. `everwhen search --receipt` leaves one.", "")


def _quoted(query: str | None) -> str:
    return "(the query was erased)" if query is None else f"“{query}”"


@app.command()
@on_space
def receipt(call: Invocation, receipt_id: Annotated[str, typer.Argument(metavar="RECEIPT_ID")]) -> None:
    """Replay exactly what a search or a context returned."""
    found = call.memory.receipt(receipt_id)
    hits = found.hits
    exit_with_json(
        {**vars(found), "hits": hits.items if hits else (), "notices": () if hits is None else hits.notices},
        wanted=call.as_json,
    )
    say_after("", plain(joined(found.reference, _quoted(found.query)), "bold"))
    moments = {"valid at": found.valid_at, "known at": found.known_at}
    chosen = (f"{name} {local_time(moment)}" for name, moment in moments.items() if moment)
    say_after("", plain(joined(f"searched {local_time(found.searched_at)}", f"by {found.actor}", *chosen), "dim"))
    if found.context is not None:
        say_after("  ", plain(found.context))
    elif hits is not None:
        show_notices(hits.notices)
        show_hits(hits)
    if erased := found.hit_count - len(hits or ()):
        say(f"Erased since: {erased:,} of {count(found.hit_count, 'hit')}.", "yellow")
    elif not hits:
        say("Nothing was found.")


@app.command()
@on_space
def erasures(call: Invocation) -> None:
    """List who erased something, when and why."""
    found = call.memory.erasures()
    exit_with_json({"erasures": found}, wanted=call.as_json)
    if found:
        rows = [(each.revision, local_time(each.recorded_at), each.actor, each.reason) for each in found]
        show_table(("Revision", "When", "Who", "Why"), rows)
    else:
        complain("Nothing has been erased.", "")


@app.command()
@on_space
def journal(
    call: Invocation,
    after: Annotated[int, typer.Option(min=0, metavar="REVISION", help="Only the entries after this one.")] = 0,
) -> None:
    """List every change, without its content."""
    entries = list(call.memory.watch(after, stop_at_end=True))
    exit_with_json({"entries": entries}, wanted=call.as_json)
    digits = len(str(entries[-1].revision)) if entries else 0
    for entry in entries:
        what = f"{entry.operation:<16}  {entry.actor}  {entry.item_id}"
        say(f"{entry.revision:>{digits}}  {local_time(entry.recorded_at):<19}  {what}")
    if not entries:
        complain("There are no such entries." if after else f"The space {call.space} is empty.", "")
