"""What an erasure takes, or took, and what it leaves as doubtful."""

from collections.abc import Iterator

from everwhen.cli.output import count
from everwhen_client import ErasureEntry, ErasureReport


def is_empty(report: ErasureReport) -> bool:
    """Whether nothing goes. Something may still be doubtful."""
    return not (report.items or report.parts or report.claim_count or report.revision)


def describe(report: ErasureReport, *, ids: bool = True, by_subject: bool = False) -> Iterator[str]:
    """Only a dry run has the texts of what goes."""
    if is_empty(report):
        yield f"Nothing is surely about this, so nothing {'would be' if report.dry_run else 'was'} erased."
    elif not report.dry_run:
        yield f"Erased {_tally(report)}, as revision {report.revision}."
    else:
        yield f"This would erase {_tally(report)}."
        for item in report.items:
            yield f"  {item.id if ids else item.kind.ljust(7)}  {_one_line(item.text or '')}"
            yield f"      {item.reason}"
        for part in report.parts:
            yield f"  {_kind(part).ljust(23 if ids else 7)}  {_one_line(part.text)}"
            yield f"      {part.reason}"
    if not report.doubtful_count:
        return
    stays = "would stay" if report.dry_run else "remains" if report.doubtful_count == 1 else "remain"
    # The reason of an erasure goes only with its subject, and not by its id alone.
    again = "To erase one, run this again with --include ID" if by_subject else "Erase one with `everwhen erase ID`"
    step = "Add one with --include ID" if report.dry_run else again
    yield f"{count(report.doubtful_count, 'doubtful item')} {stays}. {step}."
    for entry in report.doubtful:
        yield f"  {entry.id + '  ' if ids else ''}{_kind(entry)}: {_one_line(entry.text)}"
        yield f"      {entry.reason}"
    if unlisted := report.doubtful_count - len(report.doubtful):
        yield f"  … and {unlisted:,} more, which only a dry run lists."


def _tally(report: ErasureReport) -> str:
    episodes, facts = count(report.episode_count, "episode"), count(report.fact_count, "fact")
    taken = f"{episodes}, {facts} and {count(report.claim_count, 'claim')}"
    if report.summary_count:
        taken += f", with {report.summary_count:,} of the summaries"
    if report.block_version_count:
        taken += (
            f", with {count(report.line_count, 'line')} in {count(report.block_version_count, 'version')} of blocks"
        )
    if report.reason_count:
        taken += f", with {count(report.reason_count, 'reason')}"
    if report.receipt_count:
        taken += f", and {'redact' if report.dry_run else 'redacted'} {count(report.receipt_count, 'receipt')}"
    return taken


def _kind(entry: ErasureEntry) -> str:
    return f"{entry.kind} of {entry.block}" if entry.block else entry.kind.value


def _one_line(text: str) -> str:
    """So that stored text cannot pass for an entry."""
    return " ".join(text.split())
