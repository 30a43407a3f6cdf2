"""The commands that start, list and undo runs."""

from typing import Annotated

import typer

from everwhen.cli import options
from everwhen.cli.invocation import Invocation, on_space
from everwhen.cli.output import complain, count, exit_with_json, say, show_json
from everwhen.cli.progress import counting
from everwhen.cli.views.runs import show_run, show_runs
from everwhen_client import Run, RunStep

_DOING = {
    RunStep.CONDENSE: "Condensing",
    RunStep.RATE: "Rating",
    RunStep.CHECK: "Checking",
    RunStep.RETAIN: "Applying the policy",
    RunStep.SUMMARISE: "Summarising",
}


@on_space
def consolidate(
    call: Invocation,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")] = False,
) -> None:
    """Tidy up now, as each night does."""
    with counting() as show:

        def on_progress(run: Run) -> None:
            step = run.step or RunStep.CONDENSE
            show(f"{_DOING[step]}, {count(sum(run.counts.values()), 'change')}", list(_DOING).index(step), len(_DOING))

        show("Starting", 0, len(_DOING))
        run = call.memory.consolidate(dry_run, on_progress=on_progress)
    exit_with_json(run, wanted=call.as_json)
    show_run(run, more=call.command("runs", run.id))
    if run.changes and not dry_run:
        say(f"To take it back: {call.command('runs', run.id, '--undo')}", "dim")


@on_space
def runs(
    call: Invocation,
    run_id: Annotated[str | None, typer.Argument(metavar="RUN_ID", help="The run whose report to show.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take its changes back, except for its erasures.")] = False,
    reason: options.Reason = "",
) -> None:
    """List the nightly runs, read one's report, or undo it."""
    if (undo and not run_id) or (reason and not undo):
        raise options.UsageError("--undo needs a RUN_ID" if undo else "--reason goes with --undo")
    if run_id and undo:
        undone = call.memory.undo_run(run_id, reason)
        if call.as_json:
            show_json(undone)
            return
        say(f"Took back {count(undone.undone_count, 'change')}.")
        if undone.kept_count:
            say(f"{count(undone.kept_count, 'change')} had to stay: erasures, and what has been edited since.")
    elif run_id:
        (show_json if call.as_json else show_run)(call.memory.run(run_id))
    elif call.as_json:
        show_json({"runs": call.memory.runs()})
    elif found := call.memory.runs():
        show_runs(found)
    else:
        complain(f"There has been no run yet. To start one: {call.command('consolidate')}", "")
