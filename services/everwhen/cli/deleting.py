"""`everwhen space --delete`."""

import sys

import typer

from everwhen.cli import options
from everwhen.cli.invocation import Invocation
from everwhen.cli.output import complain, count, fail_if_unscrubbed, say, show_json
from everwhen_client import DeletionReport


def delete_space(call: Invocation, *, dry_run: bool, yes: bool) -> None:
    asks = not (yes or dry_run)
    if asks and (sys.stdin is None or not sys.stdin.isatty()):
        raise options.UsageError("without a terminal, --delete needs --yes; --dry-run shows what goes")
    if asks and (preview := call.memory.delete(dry_run=True)).existed:
        complain("\n".join(_describe(preview, call.space)), "")
        if not typer.confirm(f"Delete the space {call.space}? It cannot be undone.", err=True):
            complain("Nothing was deleted.", "")
            raise typer.Exit(1)
    report = call.memory.delete(dry_run=dry_run)
    if call.as_json:
        show_json(report)
    elif report.existed:
        say("\n".join(_describe(report, call.space)))
    else:
        complain(f"There is no space {call.space}.", "")
    fail_if_unscrubbed(report.notices)


def _describe(report: DeletionReport, space: str) -> list[str]:
    verbs = ("Would delete", "Would stop", "Would revoke", "Would take")
    delete, stop, revoke, take = verbs if report.dry_run else ("Deleted", "Stopped", "Revoked", "Took")
    held = [count(report.episode_count, "episode"), count(report.fact_count, "current fact")]
    held += [count(report.receipt_count, "receipt"), f"a history of {count(report.revision, 'change')}"]
    return [
        f"{delete} the space {space}, with {', '.join(held[:-1])} and {held[-1]}.",
        *(f"{stop} following {path}." for path in report.followed),
        *(f"{revoke} the key {key}, which is for this space alone." for key in report.revoked_keys),
        *(f"{take} this space from the key {key}." for key in report.narrowed_keys),
    ]
