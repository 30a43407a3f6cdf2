"""`everwhen eval updates`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import psutil
import typer

from everwhen.cli import eval_llm, local, options
from everwhen.cli.output import exit_with_json, plain, say, say_after, show_table, when
from everwhen.cli.progress import counting
from everwhen.evaluation.llm.cost import Cost, counted_by
from everwhen.evaluation.longmemeval import read_pool
from everwhen.evaluation.updates import beam, longmemeval, observations, talk, templated
from everwhen.evaluation.updates.cases import Case
from everwhen.evaluation.updates.loading import warm_up
from everwhen.evaluation.updates.reading import Meter, Row
from everwhen.evaluation.updates.scoring import Share
from everwhen.hosting.settings import load_settings


@dataclass(frozen=True)
class Reading:
    """The facts that were read from the turns. `cases` are those that were asked for, by data set."""

    llm: str | None
    tokens_counted_by: str | None
    data_sets: list[Row]
    total: Row
    cases: dict[str, list[Case]]


@dataclass(frozen=True)
class Report:
    """None stands for a data set that was not given."""

    longmemeval: longmemeval.Report | None
    beam: beam.Report | None
    talk: talk.Report | None
    facts: templated.Report | None
    reading: Reading | None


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


def _costs(cost: Cost | None, title: str) -> dict[str, str]:
    figures = {
        f"{title}: requests": cost and f"{cost.requests}/{cost.turns} {cost.requests_per_turn:.2f}",
        f"{title}: tokens in": cost and f"{cost.tokens_in_per_turn:.0f}",
        f"{title}: tokens out": cost and f"{cost.tokens_out_per_turn:.0f}",
        f"{title}: schema, besides": cost and cost.schema_tokens_per_turn and f"{cost.schema_tokens_per_turn:.0f}",
    }
    return {name: str(figure or "-") for name, figure in figures.items()}


def _column(row: Row) -> dict[str, str]:
    shares = {
        "Updates: right": row.updates_right,
        "Updates: right, by ending alone": row.updates_only_ended,
        "Updates: right, and first": row.updates_right_and_first,
        "Compatible: had a fact": row.compatible_with_fact,
        "Compatible: lost a fact": row.compatible_lost,
        "Compatible: opened a conflict": row.compatible_conflict,
        "Observed turns with a fact": row.observed_with_fact,
        "Proposals dropped": row.proposals_dropped,
    }
    cells = {"User turns": str(row.user_turns)} | {name: _cell(share) for name, share in shares.items()}
    return cells | _costs(row.cost, "A user turn") | _costs(row.batched_cost, "A batched turn")


def _show_case(data_set: str, case: Case) -> None:
    verdict = "missed" if case.is_miss else "right"
    say(f"\n{data_set}, {case.kind}, {verdict}: {'; '.join(case.findings) or 'as it should be'}", "bold")
    if case.question:
        say_after("  question: ", plain(case.question))
    for turn in case.turns:
        say_after(f"  {turn.side}{f', {when(turn.said_at)}' if turn.said_at else ''}: ", plain(turn.text))
        for fact in turn.facts:
            say_after("    - ", plain(fact))


def _show_reading(reading: Reading) -> None:
    rows = [*reading.data_sets, *[reading.total] * (len(reading.data_sets) > 1)]
    columns = [_column(row) for row in rows]
    lines = [[name, *(each[name] for each in columns)] for name in columns[0]]
    headers = f"Facts, read by {reading.llm or 'the rules'}", *(row.data for row in rows)
    show_table(headers, [line for line in lines if set(line[1:]) != {"-"}], numbers_from=1)
    if reading.tokens_counted_by:
        say(f"Tokens are counted by {reading.tokens_counted_by}.")
    for data_set, cases in reading.cases.items():
        for case in cases:
            _show_case(data_set, case)


def _reading(meter: Meter, llm: eval_llm.Endpoint | None, tokenizer: str, listed: Callable[[Case], bool]) -> Reading:
    counter = "the estimate" if tokenizer == "estimate" else f"the tokenizer {tokenizer}"
    return Reading(
        llm.model if llm else None,
        counted_by(llm.relay.calls, counter) if llm else None,
        [meter.row(run.name, [run]) for run in meter.runs],
        meter.row("All", meter.runs),
        {run.name: list(filter(listed, run.cases)) for run in meter.runs},
    )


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
    if report.reading:
        _show_reading(report.reading)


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
    locomo_file: Annotated[
        Path | None, typer.Option("--locomo", metavar="FILE", help="LoCoMo's conversations with their observations.")
    ] = None,
    first: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Take only the first questions, chats or pairs of each file.")
    ] = None,
    others: Annotated[
        int, typer.Option(min=0, max=talk.MOST_OTHER_TURNS, metavar="N", help="Other turns in a talk pair's space.")
    ] = talk.OTHER_TURNS,
    misses: Annotated[bool, typer.Option("--misses", help="List each failed case, with its turns and facts.")] = False,
    all_cases: Annotated[bool, typer.Option("--cases", help="List every case in that way.")] = False,
    llm: eval_llm.Configured = False,
    llm_url: eval_llm.Url = None,
    llm_model: eval_llm.Model = None,
    record: eval_llm.Record = None,
    replay: eval_llm.Replay = None,
    answer_in: eval_llm.AnswerIn = None,
    as_json: options.Json = False,
) -> None:
    """Whether the newer statement comes first and the older is marked. With no file, on 300 built-in updates."""
    choice, settings = eval_llm.Choice(llm, llm_url, llm_model, record, replay, answer_in), load_settings()
    if not (longmemeval_file or beam_file or talk_file or locomo_file):
        if choice.is_made:
            raise options.UsageError("an LLM reads turns, so give --longmemeval, --beam, --talk or --locomo")
        facts_file = facts_file or templated.OWN_DATA
    pool = read_pool(longmemeval_file, first) if longmemeval_file else None
    chats = beam.read_chats(beam_file)[:first] if beam_file else None
    pairs = talk.read_pairs(talk_file) if talk_file else None
    conversations = observations.read_conversations(locomo_file)[:first] if locomo_file else None
    facts = templated.read_updates(facts_file)[:first] if facts_file else None
    pooled = in_chats = in_pairs = None
    with (
        choice.endpoint(settings) as endpoint,
        local.throwaway_server(llm=endpoint.settings if endpoint else None) as client,
        counting() as progress,
    ):
        meter = Meter(client, _server_cpu_seconds, endpoint.relay if endpoint else None)
        if not endpoint:
            warm_up(client)
        if pool:
            with meter.run("LongMemEval") as run:
                pooled, run.cases = longmemeval.evaluate(client, pool, run.loader, progress)
        if chats:
            with meter.run("BEAM") as run:
                in_chats, run.cases = beam.evaluate(client, chats, run.loader, progress)
        if pairs:
            with meter.run("Talk") as run:
                in_pairs, run.cases = talk.evaluate(client, pairs, run.loader, progress, first, others)
        if conversations:
            with meter.run("LoCoMo") as run:
                run.cases = observations.evaluate(client, conversations, run.loader, progress)
        in_facts = templated.evaluate(client, facts, progress) if facts else None
    reading = _reading(meter, endpoint, settings.tokenizer, lambda case: all_cases or (misses and case.is_miss))
    report = Report(pooled, in_chats, in_pairs, in_facts, reading if meter.runs else None)
    exit_with_json(report, wanted=as_json)
    _show(report)
