"""The list of commands."""

from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import everwhen
from everwhen.cli import (
    audit,
    conflicts,
    connect,
    console,
    consolidate,
    context,
    defaults,
    demo,
    edits,
    erase,
    evaluate,
    facts,
    graph,
    importing,
    keys,
    limits,
    mcp,
    policy,
    remember,
    rules,
    search,
    serving,
    transfer,
    upkeep,
    worker,
)
from everwhen.cli.doctor import command as doctor

_SECTIONS: dict[str, list[Callable[..., None]]] = {
    "Remember and recall": [
        demo.demo,
        console.console,
        remember.remember,
        importing.import_,
        search.search,
        search.follow_ups,
        context.context,
        context.block,
        facts.facts,
        facts.history,
    ],
    "Follow connections": [graph.related, graph.path, graph.profile],
    "Change facts": [edits.invalidate, edits.correct, edits.retract, edits.pin, edits.unpin, edits.undo],
    "Settle doubts": [
        conflicts.conflicts,
        conflicts.resolve,
        rules.attributes,
        graph.proposals,
        graph.merge,
        graph.split,
    ],
    "Tidy up": [
        consolidate.consolidate,
        consolidate.runs,
        policy.policy,
        upkeep.summaries,
        upkeep.feedback,
        upkeep.archive,
        upkeep.unarchive,
    ],
    "Take it along": [transfer.export, transfer.restore],
    "Account for it": [erase.erase, rules.space],
    "Serve many": [defaults.defaults, limits.limits],
    "Run": [
        connect.connect,
        mcp.mcp,
        serving.serve,
        worker.worker,
        serving.status,
        serving.stop,
        serving.migrate,
        serving.fetch_model,
    ],
}


class _InSections(TyperGroup):
    """Typer's plain help has one list of commands, and its help in panels would read brackets as markup."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title in _SECTIONS:
            rows = [
                (name.ljust(width), command.get_short_help_str(formatter.width))
                for name, command in self.commands.items()
                if getattr(command, "rich_help_panel", None) == title
            ]
            with formatter.section(title):
                formatter.write_dl(rows)


app = typer.Typer(
    cls=_InSections, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"everwhen {everwhen.__version__}")  # type: ignore[attr-defined]
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_show_version)] = False,
) -> None:
    """Long-term memory for AI agents. Try `everwhen demo`."""


for title, commands in _SECTIONS.items():
    for command in commands:
        app.command(command.__name__.rstrip("_").replace("_", "-"), rich_help_panel=title)(command)
app.command(rich_help_panel="Run")(doctor.doctor)
app.add_typer(audit.app, name="audit", rich_help_panel="Account for it")
app.add_typer(keys.app, name="keys", rich_help_panel="Run")
app.add_typer(evaluate.app, name="eval", rich_help_panel="Run")
