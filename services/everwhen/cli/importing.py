"""`everwhen import`: its options. The parsers take a while to load, so other commands are spared them."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from everwhen.cli import options
from everwhen.cli.invocation import Invocation, on_space
from everwhen.memory.space_names import space_name


@on_space
def import_(
    call: Invocation,
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH...", help="Files, folders and zips, as they were downloaded.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be added, and store nothing.")] = False,
    wait: Annotated[bool, typer.Option("--wait", help="Also wait for vectors, facts and follow-ups.")] = False,
    since: Annotated[datetime | None, options.time_option("--since", help="Skip what is older.")] = None,
    speaker: Annotated[str | None, typer.Option(metavar="NAME", help="Whose the user's turns are.")] = None,
    follow: Annotated[
        bool,
        typer.Option("--follow", help="Keep up with logs of Claude Code, Codex and Cursor: with no PATH, all of them."),
    ] = False,
    unfollow: Annotated[
        bool, typer.Option("--unfollow", help="Stop following PATH, or all that the space follows.")
    ] = False,
    no_mask: Annotated[bool, typer.Option("--no-mask", help="Store keys, tokens and passwords as they are.")] = False,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read a date such as 01/02/2026.")
    ] = None,
    zone: Annotated[
        str | None,
        typer.Option(
            "--zone", metavar="ZONE", help="For times without one, instead of the local: UTC, Europe/Vienna, +02:00."
        ),
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of the files that are not Unicode: gbk, windows-1250.")
    ] = None,
    user: Annotated[str | None, typer.Option(metavar="ID", help="Whose memories to take from a Mem0 file.")] = None,
    include_private: Annotated[
        bool, typer.Option("--include-private", help="Also take chats that were kept out of ChatGPT's memory.")
    ] = False,
) -> None:
    """Bring in chat exports, agents' logs, other memories and notes.

    Importing again adds only what is new, so an interrupted import is resumed by repeating it.
    """
    from everwhen.cli import import_runs
    from everwhen.importers.loading.choices import Choices

    flags = {"--dry-run": dry_run, "--wait": wait, "--follow": follow, "--unfollow": unfollow}
    if len(modes := options.given(flags)) > 1:
        raise options.UsageError(f"{modes[0]} does not go with {modes[1]}")
    if not (paths or follow or unfollow):
        raise options.UsageError("give a PATH to import, or --follow")
    space_name(call.space, "--space")
    choices = Choices(
        since=since,
        speaker=speaker,
        mask_secrets=not no_mask,
        day_first=day_first,
        zone=zone,
        encoding=encoding,
        user=user,
        include_private=include_private,
    )
    if unfollow:
        import_runs.unfollow(call, paths or [])
    elif follow:
        import_runs.follow(call, paths or [], choices)
    else:
        import_runs.import_once(call, paths or [], choices, dry_run=dry_run, wait=wait)
