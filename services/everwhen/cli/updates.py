"""`everwhen eval updates`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import psutil
import typer

from everwhen.cli import local, options
from everwhen.cli.output import exit_with_json, say, show_table
from everwhen.cli.progress import counting
from everwhen.evaluation.longmemeval import read_pool
from everwhen.evaluation.updates import beam, longmemeval, talk, templated
from everwhen.evaluation.updates.loading import Loader, warm_up
from everwhen.evaluation.updates.scoring import Share


@dataclass(frozen=True)
class Report:
    """None stands for a data set that was not given."""

    longmemeval: longmemeval.Report | None
    beam: beam.Report | None
    talk: talk.Report | None
    facts: templated.Report | None


def _server_cpu_seconds() -> float:
    """The throwaway server is this command's only child."""
    spent = [child.cpu_times() for child in psutil.Process().children(recursive=True)]
    return sum(each.user + each.system for each in spent)


def _cell(share: Share) -> str:
    return "-" if share.share is None else f"{share.part}/{share.whole} {share.share:4.0%}"


def _show_shares(title: str, shares: dict[str, Share]) -> None:
    show_table((title, ""), [(name, _cell(share)) for name, share in shares.items()], numbers_from=1)


def _show_cost(milliseconds: float | None) -> None:
    if milliseconds is not None:
        say(f"The server's CPU time to store, embed and link: {milliseconds:.0f} ms a user turn")
    say()


def _show_talk(report: talk.Report) -> None:
    rows = *report.languages, report.total
    headers = "Talk: updates", "Newer first", "Older marked", f"Newer in {talk.CONTEXT_TOKENS} tokens"
    cells = [[row.language, *map(_cell, (row.newer_first, row.older_marked, row.newer_in_context))] for row in rows]
    show_table(headers, cells, numbers_from=1)
    say()
    cells = [[row.language, *map(_cell, (row.outdated_or_ended, row.any_mark, row.older_first))] for row in rows]
    show_table(("Talk: compatible", "Outdated or ended", "Any mark", "Older first"), cells, numbers_from=1)


def _show(report: Report) -> None:
    if pooled := report.longmemeval:
        shares = {
            "Updates: newer first": pooled.newer_first,
            "Updates: older marked": pooled.older_marked,
            "Separate events: questions with any mark": pooled.separate_questions_marked,
            "Separate events: turns marked": pooled.separate_turns_marked,
        }
        _show_shares("LongMemEval", shares)
        _show_cost(pooled.cpu_ms_per_turn)
    if chats := report.beam:
        shares = {"Update above the original": chats.update_first, "Contradiction marked": chats.contradiction_marked}
        _show_shares("BEAM", shares)
        _show_cost(chats.cpu_ms_per_turn)
    if report.talk:
        _show_talk(report.talk)
        _show_cost(report.talk.cpu_ms_per_turn)
    if report.facts:
        _show_shares("Templated updates", {"Newer first": report.facts.newer_first})


def updates(
    longmemeval_file: Annotated[
        Path | None, typer.Option("--longmemeval", metavar="FILE", help="LongMemEval's questions with their chats.")
    ] = None,
    beam_file: Annotated[
        Path | None, typer.Option("--beam", metavar="FILE", help="BEAM's user turns, updates and contradictions.")
    ] = None,
    talk_file: Annotated[
        Path | None, typer.Option("--talk", metavar="FILE", help="Pairs of turns, as JSON Lines.")
    ] = None,
    facts_file: Annotated[
        Path | None, typer.Option("--facts", metavar="FILE", help="Updates of facts, as JSON Lines.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Whether the newer statement comes first and the older is marked. With no file, on 300 built-in updates."""
    if not (longmemeval_file or beam_file or talk_file or facts_file):
        facts_file = templated.OWN_DATA
    pool = read_pool(longmemeval_file) if longmemeval_file else None
    chats = beam.read_chats(beam_file) if beam_file else None
    pairs = talk.read_pairs(talk_file) if talk_file else None
    facts = templated.read_updates(facts_file) if facts_file else None
    with local.throwaway_server() as client, counting() as progress:
        warm_up(client)
        report = Report(
            longmemeval.evaluate(client, pool, Loader(_server_cpu_seconds), progress) if pool else None,
            beam.evaluate(client, chats, Loader(_server_cpu_seconds), progress) if chats else None,
            talk.evaluate(client, pairs, Loader(_server_cpu_seconds), progress) if pairs else None,
            templated.evaluate(client, facts, progress) if facts else None,
        )
    exit_with_json(report, wanted=as_json)
    _show(report)
