"""The command that checks a set-up."""

import typer

from everwhen.cli import options
from everwhen.cli.doctor.findings import Verdict
from everwhen.cli.output import say, show_json

_STYLES = {Verdict.OK: "", Verdict.SKIP: "dim", Verdict.WARN: "yellow", Verdict.FAIL: "red"}


def doctor(as_json: options.Json = False, data: options.Data = None, address: options.Address = None) -> None:
    """Check the set-up, without starting or changing anything."""
    from everwhen.cli.doctor.checks import examine

    findings = []
    for finding in examine(data, address):
        findings.append(finding)
        if not as_json:
            detail = " ".join(finding.detail.split())
            told = f"{detail.removesuffix('.')}. {finding.advice}" if finding.advice else detail
            say(f"{finding.status:<4}  {finding.check:<13}  {told}", _STYLES[finding.status])
    is_sound = all(finding.status != Verdict.FAIL for finding in findings)
    if as_json:
        show_json({"ok": is_sound, "checks": findings})
    raise typer.Exit(0 if is_sound else 1)
