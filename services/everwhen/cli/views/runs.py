"""Runs, their reports, and retention policies."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.text import Text

from everwhen.cli.output import count, joined, local_time, out, plain, say, say_after, shortened, show_table
from everwhen_client import Policy, RetentionRule, Run, RunChange

_SHOWN_OF_A_KIND = 5
_PLURALS = {"episode": "episodes", "fact": "ended facts", "summary": "summaries"}
_OTHER = {"condensed": "into", "replaced": "by", "flagged": "against", "merge_proposed": "names"}


def _tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{number:,} {operation.replace('_', ' ')}" for operation, number in counts.items())


def show_runs(runs: Iterable[Run]) -> None:
    rows = (
        (
            run.id,
            local_time(run.started_at) if run.started_at else "",
            joined(run.state, run.dry_run and "dry run"),
            run.failure or _tally(run.counts) or "no changes",
        )
        for run in runs
    )
    show_table(("Run", "Started", "State", "Changes"), rows)


def show_run(run: Run, *, more: str = "", ids: bool = True) -> None:
    """With `more`, the command that shows all, only the first few changes of each kind that can be undone."""
    if run.failure:
        say(f"The run failed: {run.failure}", "red")
    if not run.changes:
        say("Nothing would change." if run.dry_run else "Nothing was changed.")
        return
    say(f"{'This would be done' if run.dry_run else 'Done'}: {_tally(run.counts)}.", "bold")
    show_changes(run.changes, more=more, ids=ids)


def show_changes(changes: Sequence[RunChange], *, more: str = "", ids: bool = True) -> None:
    seen, cells = Counter[str](), max(out.width - 17, 20)
    for change in changes:
        seen[change.operation] += change.operation not in ("erased", "redacted")
        if more and seen[change.operation] > _SHOWN_OF_A_KIND:
            continue
        first = change.text or change.other_text or (change.item_id if change.operation == "redacted" else "")
        say_after(Text(f"{change.operation.replace('_', ' '):>15}  ", "cyan"), shortened(first or "(erased)", cells))
        if change.text and change.other_text and change.operation in _OTHER:
            say_after(Text(f"{_OTHER[change.operation]:>15}  ", "dim"), shortened(change.other_text, cells))
        say_after(" " * 17, plain(joined(change.reason, ids and change.item_id), "dim"))
    if more and (others := sum(max(number - _SHOWN_OF_A_KIND, 0) for number in seen.values())):
        say(f"… and {others:,} more: {more}", "dim")


def _rule(rule: RetentionRule) -> str:
    verb = "happened" if rule.by_occurrence else "were recorded"
    conditions = {
        f"that {verb} {count(rule.older_than_days, 'day')} ago or more": True,
        "are filler": rule.filler,
        "were never recalled": rule.never_recalled,
        f"have a usefulness below {rule.usefulness_below}": rule.usefulness_below is not None,
    } | {f"have {key}={value}": True for key, value in rule.metadata.items()}
    *others, last = (condition for condition, is_set in conditions.items() if is_set)
    return f"{rule.disposal.capitalize()} {_PLURALS[rule.kind]} {', '.join(others)}{' and ' * bool(others)}{last}."


def describe_policy(policy: Policy) -> Iterator[str]:
    origin = " (the tenant's default)" if policy.inherited else " (the default)" if policy.is_default else ""
    yield f"Retention policy{origin}:"
    yield from (f"  {number}. {_rule(rule)}" for number, rule in enumerate(policy.rules, 1))
    if all(rule.disposal != "erase" for rule in policy.rules):
        yield "  Nothing is erased." if policy.rules else "  Nothing is archived or erased."
    if policy.minimum_days:
        yield f"  For {count(policy.minimum_days, 'day')}, nothing can be archived by a rule, or erased by anyone."
