"""`everwhen erase`."""

import sys
from functools import partial
from typing import Annotated

import typer

from everwhen.cli import options
from everwhen.cli.invocation import Invocation, on_space
from everwhen.cli.output import complain, fail_if_unscrubbed, say, show_json
from everwhen.cli.views.erasure import describe, is_empty
from everwhen_client import ErasureReport


@on_space
def erase(
    call: Invocation,
    item_id: Annotated[
        str | None,
        typer.Argument(
            metavar="ID", help="An episode, a fact with the episodes that state it, or any id of a preview."
        ),
    ] = None,
    conversation: Annotated[str | None, typer.Option(help="All episodes of this conversation.")] = None,
    subject: Annotated[str | None, typer.Option(help="All that names this subject, or was said by it.")] = None,
    everything: Annotated[bool, typer.Option("--everything", help="All that the space holds.")] = False,
    include: Annotated[list[str] | None, typer.Option(metavar="ID", help="Also erase this doubtful item.")] = None,
    etag: Annotated[str | None, typer.Option(help="From --dry-run. Erase only if it would show the same.")] = None,
    reason: Annotated[str, typer.Option(help="Why. It is kept for ever, so do not repeat what is erased.")] = "",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would go, and change nothing.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask. A script needs this for all but an ID.")] = False,
) -> None:
    """Remove something for good, from the past as well."""
    targets = {"ID": item_id, "--conversation": conversation, "--subject": subject, "--everything": everything}
    options.exactly_one(targets)
    asks = not (yes or dry_run) and sys.stdin is not None and sys.stdin.isatty()
    if item_id is None and not (yes or dry_run or asks):
        raise options.UsageError(
            f"without a terminal, {options.given(targets)[0]} needs --yes; --dry-run shows what goes"
        )
    run = partial(
        call.memory.erase,
        item_id,
        reason,
        conversation=conversation,
        subject=subject,
        everything=everything,
        include=include or (),
    )
    if asks:
        preview = run(dry_run=True, etag=etag)
        _confirm(preview, call.space)
        etag = preview.etag
    report = run(dry_run=dry_run, etag=etag)
    if call.as_json:
        show_json(report)
    elif is_empty(report) and not report.doubtful_count:
        complain("There is nothing to erase.", "")
    else:
        say("\n".join(describe(report, by_subject=subject is not None)))
        if dry_run and not is_empty(report):
            say(f"To erase just this, add --etag {report.etag}", "dim")
    # Also when nothing went: an earlier erasure may have been interrupted while it waited here.
    if not dry_run:
        fail_if_unscrubbed(call.memory.settle(erasures_only=True).notices)


def _confirm(preview: ErasureReport, space: str) -> None:
    if is_empty(preview):
        return
    complain("\n".join(describe(preview)), "")
    if not typer.confirm(f"Erase this from the space {space}? It cannot be undone.", err=True):
        complain("Nothing was erased.", "")
        raise typer.Exit(1)
