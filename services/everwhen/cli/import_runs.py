"""What `everwhen import` does: import once, follow, or stop following."""

import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import typer

from everwhen.cli import local, progress
from everwhen.cli.invocation import Invocation
from everwhen.cli.output import complain, count, exit_with_json, say, show_json
from everwhen.cli.views.imports import describe_report, headline, show_findings, show_report
from everwhen.cli.views.runs import describe_policy
from everwhen.hosting.data_folder import DataFolder
from everwhen.hosting.settings import load_settings
from everwhen.importers.following import log_folders
from everwhen.importers.loading.choices import Choices
from everwhen.importers.loading.follower import PAUSE_SECONDS, Follower
from everwhen.importers.loading.loader import Loader, has_imports
from everwhen.importers.loading.registry import Followed, Registry
from everwhen.importers.loading.report import Report
from everwhen.importers.reading import read
from everwhen.models import priority
from everwhen_client import DeadlineExceededError, EverwhenError, UnavailableError
from everwhen_client.errors import invalid


def import_once(call: Invocation, paths: Sequence[Path], choices: Choices, *, dry_run: bool, wait: bool) -> None:
    _check_present(paths)
    report, imported_before = Report(), dry_run or has_imports(call.memory)
    # Only now, for a server that this command starts would inherit it.
    priority.lower()
    _load(call, paths, choices, report, dry_run=dry_run)
    pending = _settle(call) if wait else None
    _conclude(call, report, imported_before, dry_run=dry_run, is_settled=pending == 0)
    if pending or report.unreadable_files or (report.unreadable and not report.found):
        raise typer.Exit(1)


def follow(call: Invocation, paths: Sequence[Path], choices: Choices) -> None:
    _check_present(paths)
    if wrong := [path for path in paths if not path.is_dir() and path.suffix != ".jsonl"]:
        raise invalid("--follow", f"takes folders and .jsonl logs of Claude Code, Codex and Cursor, not {wrong[0]}")
    paths = paths or [folder for folders in log_folders().values() for folder in folders]
    followers = [Follower(call.memory, path, choices) for path in dict.fromkeys(path.resolve() for path in paths)]
    report, imported_before = Report(), has_imports(call.memory)
    # Codex compresses old logs, which then grow no more.
    _load(call, [log for each in followers for log in sorted(each.path.rglob("*.jsonl.zst"))], choices, report)
    _catch_up(followers, report)
    if folder := local.folder_of(call.client, call.data):
        for each in followers:
            Registry(folder).add(Followed(str(each.path), call.space, choices), each.bookmarks, each.space_uid)
    _conclude(call, report, imported_before, following=[str(each.path) for each in followers])
    names = ", ".join(f"{each.path}{'' if each.path.exists() else ' (not there yet)'}" for each in followers)
    if folder:
        complain(f"The local server follows {names}. To stop: {call.command('import', '--unfollow')}", "")
    else:
        complain(f"Following {names} until this command is interrupted.", "")
        _keep_up(followers)


def unfollow(call: Invocation, paths: Sequence[Path]) -> None:
    """It needs no server, and starts none."""
    named = {str(path.resolve()) for path in paths}
    registry = Registry(DataFolder(load_settings(data=call.data).data))
    if unknown := named - {entry.path for entry in registry.entries() if entry.space == call.space}:
        raise invalid(min(unknown), f"is not followed in the space {call.space}; `everwhen status` lists what is")
    removed = registry.remove(lambda entry: entry.space == call.space and (not named or entry.path in named))
    exit_with_json({"unfollowed": [entry.path for entry in removed]}, wanted=call.as_json)
    if removed:
        say(f"No longer following {', '.join(entry.path for entry in removed)}. What was imported stays.")
    else:
        say(f"The local server follows nothing in the space {call.space}.")


def _check_present(paths: Sequence[Path]) -> None:
    if missing := [path for path in paths if not os.path.exists(path)]:  # noqa: PTH110 (Path.exists can raise)
        raise invalid(str(missing[0]), "does not exist, or cannot be reached")


def _load(call: Invocation, paths: Sequence[Path], choices: Choices, report: Report, *, dry_run: bool = False) -> None:
    try:
        with progress.reading() as show:
            records = read(paths, choices.options, progress=lambda *sizes: show(count(report.found, "message"), *sizes))
            Loader(call.memory, choices, report, dry_run=dry_run).load(records)
    except (EverwhenError, SystemExit):
        if not dry_run:
            complain(f"Stopped after {count(report.found, 'message')}. The same command resumes the import.")
        raise


def _settle(call: Invocation) -> int:
    """Returns how many items cannot be finished. The client has logged the cause."""
    most = 0
    with progress.counting() as show:

        def advance(left: int) -> None:
            nonlocal most
            most = max(most, left)
            show("Reading and linking", most - left, most)

        return call.memory.settle(follow_ups=True, on_progress=advance).pending


def _catch_up(followers: Sequence[Follower], report: Report) -> None:
    done, total = 0, sum(size for each in followers for size, _ in each.changed_logs().values())
    with progress.reading() as show:

        def advance(size: int) -> None:
            nonlocal done
            done += size
            show(count(report.found, "message"), done, total)

        for each in followers:
            each.catch_up(report, advance)


def _keep_up(followers: Sequence[Follower]) -> NoReturn:
    """An outage is waited out, and a problem that lasts is told once."""
    outage, losses = "", set[str]()
    while True:
        time.sleep(PAUSE_SECONDS)
        report = Report()
        try:
            for each in followers:
                each.catch_up(report)
            outage = ""
        except (UnavailableError, DeadlineExceededError) as error:
            if not outage:
                complain(outage := f"note: {error}. Trying again.")
        if report.found:
            complain(headline(report), "")
        before, losses = losses, set(map(repr, report.losses.values()))
        if losses != before:
            show_findings("Unreadable", report.losses, "red")


def _conclude(
    call: Invocation,
    report: Report,
    imported_before: bool | None,
    *,
    dry_run: bool = False,
    is_settled: bool = False,
    **more: object,
) -> None:
    if call.as_json:
        show_json(describe_report(report) | {"dry_run": dry_run} | more)
    else:
        show_report(report, dry_run=dry_run)
    show_findings("Warning", report.warnings, "yellow")
    show_findings("Unreadable", report.losses, "red")
    if call.as_json or dry_run or not report.added:
        return
    if not is_settled:
        later = "Links" if call.client.status().embedder.state == "off" else "Vectors and then links"
        say(f"It can be found by keyword now. {later} to follow-ups are made in the background.", "dim")
        say(f"To wait for that, import again with --wait. To watch it: {call.command('status')}", "dim")
    if imported_before is False or (imported_before is None and not report.unchanged):
        say()
        say("\n".join(describe_policy(call.memory.policy())))
        say(f"To change it: {call.command('policy', '--help')}")
