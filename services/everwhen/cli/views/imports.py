"""An import's report, and what the local server follows."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from everwhen.cli.output import complain, count, say
from everwhen.hosting.data_folder import DataFolder
from everwhen.importers.loading.registry import Registry
from everwhen.importers.loading.report import Findings, Report
from everwhen_client.errors import SetupError

_REASONS_SHOWN = 10
_POSITIONS_SHOWN = 3


def describe_report(report: Report) -> dict[str, object]:
    return {
        "conversations": len(report.conversations),
        "added": report.added.total(),
        "revised": report.revised,
        "unchanged": report.unchanged,
        "skipped": report.skipped,
        "unreadable": report.unreadable,
        "unreadable_files": report.unreadable_files,
        "added_by_kind": dict(report.added),
        "masked": dict(report.masked),
        "assumed_zones": dict(report.zones),
        "reasons": {
            "skipped": list(report.skips.values()),
            "unreadable": list(report.losses.values()),
            "warnings": list(report.warnings.values()),
        },
    }


def headline(report: Report, *, dry_run: bool = False) -> str:
    parts = [
        f"{report.added.total():,} {'would be added' if dry_run else 'added'}",
        report.revised and f"{report.revised:,} {'would be revised' if dry_run else 'revised'}",
        f"{report.unchanged:,} unchanged",
        f"{report.skipped:,} skipped",
        f"{report.unreadable:,} unreadable",
        report.unreadable_files and f"{count(report.unreadable_files, 'file')} not read",
    ]
    among = f" in {count(len(report.conversations), 'conversation')}" if report.conversations else ""
    return f"Messages{among}: {', '.join(part for part in parts if part)}."


def _tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{kind.replace('_', ' ')} {number:,}" for kind, number in sorted(counts.items()))


def _lines(label: str, findings: Findings) -> Iterator[str]:
    """Reasons quote the files, so each stays on one line."""
    for finding in list(findings.values())[:_REASONS_SHOWN]:
        reason, places = " ".join(finding.reason.split()), finding.positions[:_POSITIONS_SHOWN]
        if finding.count == 1:
            yield f"{label}: {places[0]}: {reason}"
        else:
            yield f"{label} ({finding.count:,}): {reason}"
            yield from (f"  {place}" for place in places)
            yield from [f"  … and {finding.count - len(places):,} more"] if finding.count > len(places) else ()
    if len(findings) > _REASONS_SHOWN:
        yield f"… and {count(len(findings) - _REASONS_SHOWN, 'more reason')}, which --json lists."


def show_findings(label: str, findings: Findings, style: str) -> None:
    for line in _lines(label, findings):
        complain(line, style)


def show_report(report: Report, *, dry_run: bool) -> None:
    say(headline(report, dry_run=dry_run), "bold")
    if report.added.keys() - {"dialogue"}:
        say(f"New, by kind: {_tally(report.added)}.")
    if report.masked:
        say(f"Masked secrets: {_tally(report.masked)}.")
    for zone, number in report.zones.items():
        say(f"Times with no zone were read as {zone}, in {count(number, 'message')}.")
    for line in _lines("Skipped", report.skips):
        say(line, "dim")
    if dry_run:
        say("This was a dry run: nothing was stored.")


def describe_following(folder: DataFolder | None, space: str | None) -> dict[str, Any]:
    """Only the local server, which has a `folder`, follows anything."""
    following, problem = [], None
    if folder:
        registry = Registry(folder)
        try:
            following = [
                {"path": each.path, "space": each.space, "exists": Path(each.path).exists()}
                | vars(registry.health(each))
                for each in registry.entries()
                if space in (None, each.space)
            ]
        except (SetupError, OSError) as error:
            problem = str(error)
    return {"following": following, "following_problem": problem}


def show_following(described: Mapping[str, Any]) -> None:
    if problem := described["following_problem"]:
        say(f"Following: {problem}", "yellow")
    for each in described["following"]:
        say(f"Following {each['path']} into {each['space']}{'' if each['exists'] else ' (it does not exist)'}")
        if each["problem"]:
            say(f"  Problem: {each['problem']}", "yellow")
        if each["last_unreadable"]:
            say(f"  Last unreadable: {each['last_unreadable']}", "dim")
