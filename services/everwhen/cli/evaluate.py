"""`everwhen eval`: measurements, none of which touches your memory."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from everwhen.cli import decay, local, options, updates
from everwhen.cli.output import count, exit_with_json, say, show_table
from everwhen.cli.progress import counting
from everwhen.evaluation import fact_pairs, typos
from everwhen.evaluation import locomo as locomo_set
from everwhen.evaluation import longmemeval as longmemeval_set
from everwhen.evaluation import xquad as xquad_set
from everwhen.evaluation.recall import ARMS, FULL, PRECISE, WITHOUT_EACH, Ranking, Row

app = typer.Typer(no_args_is_help=True, help="Measure Everwhen, and others beside it.", rich_markup_mode=None)
app.command()(decay.decay)
app.command()(updates.updates)


EachSignal = Annotated[bool, typer.Option("--each-signal", help="Add a row for each signal switched off.")]
Precise = Annotated[bool, typer.Option("--precise", help="Add a row for precise mode, which takes minutes.")]
Misspellings = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Take the typos from lines like recieve->receive, not from slips.")
]


def _rankings(each_signal: bool, precise: bool, misspellings: Path | None) -> list[Ranking]:
    known = typos.read_misspellings(misspellings) if misspellings else {}
    misspelt = Ranking("two typos a question", reword=partial(typos.misspelt, known=known))
    return [*ARMS, FULL, misspelt, *([PRECISE] if precise else ()), *(WITHOUT_EACH if each_signal else ())]


def _show_rows(measure: str, rows: Sequence[Row], category: str = "") -> None:
    headers = ["Ranking", measure, *(category + name for name in rows[0].by_category)]
    cells = [[row.ranking, *(f"{x:.3f}" for x in (row.recall, *row.by_category.values()))] for row in rows]
    show_table(headers, cells, numbers_from=1)


@app.command()
def locomo(
    path: Annotated[Path, typer.Argument(help="A JSON file of LoCoMo conversations.")],
    each_signal: EachSignal = False,
    precise: Precise = False,
    misspellings: Misspellings = None,
    as_json: options.Json = False,
) -> None:
    """Recall@10 over long conversations, and the evidence in a context."""
    conversations, rankings = locomo_set.read_conversations(path), _rankings(each_signal, precise, misspellings)
    with local.throwaway_server() as client, counting() as progress:
        report = locomo_set.evaluate(client, conversations, rankings, progress)
    exit_with_json(report, wanted=as_json)
    sizes = count(report.conversations, "conversation"), count(report.episodes, "turn")
    say(f"LoCoMo: {', '.join(sizes)}, {count(report.questions, 'question')}. Embedder: {report.embedder}\n")
    _show_rows("Recall@10", report.rows, "Category ")
    say(f"\nEvidence inside a {locomo_set.CONTEXT_BUDGET:,}-token context: {report.evidence_in_context:.3f}")
    say(f"That context has {report.context_tokens:,} tokens, and the whole history {report.history_tokens:,}.")


@app.command()
def longmemeval(
    path: Annotated[Path, typer.Argument(help="A JSON file of LongMemEval questions with their chats.")],
    each_signal: EachSignal = False,
    precise: Precise = False,
    misspellings: Misspellings = None,
    as_json: options.Json = False,
) -> None:
    """Recall@10 over pooled chats with an assistant."""
    pool, rankings = longmemeval_set.read_pool(path), _rankings(each_signal, precise, misspellings)
    with local.throwaway_server() as client, counting() as progress:
        report = longmemeval_set.evaluate(client, pool, rankings, progress)
    exit_with_json(report, wanted=as_json)
    say(f"LongMemEval, pooled: {count(report.episodes, 'turn')}, {count(report.questions, 'question')}\n")
    _show_rows("Recall@10", report.rows)


@app.command()
def xquad(
    path: Annotated[Path, typer.Argument(help="A folder of XQuAD files, one a language.")],
    each_signal: EachSignal = False,
    precise: Precise = False,
    misspellings: Misspellings = None,
    as_json: options.Json = False,
) -> None:
    """Recall@5 of paragraphs, within and across languages."""
    editions, rankings = xquad_set.read_editions(path), _rankings(each_signal, precise, misspellings)
    with local.throwaway_server() as client, counting() as progress:
        report = xquad_set.evaluate(client, editions, rankings, progress)
    exit_with_json(report, wanted=as_json)
    say(f"XQuAD: {count(report.paragraphs, 'paragraph')}, {count(report.questions, 'question')}\n")
    _show_rows("Recall@5", report.rows)


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} {part / whole:4.0%}" if whole else "-"


@app.command()
def facts(
    path: Annotated[Path, typer.Argument(help="A JSON Lines file of pairs of facts, each with its right outcome.")],
    misses: Annotated[bool, typer.Option("--misses", help="List the pairs that came out otherwise.")] = False,
    as_json: options.Json = False,
) -> None:
    """Whether a newer sentence replaces, joins or leaves an older one."""
    pairs = fact_pairs.read_pairs(path)
    with local.throwaway_server() as client, counting() as progress:
        report = fact_pairs.evaluate(client, pairs, progress)
    exit_with_json(report, wanted=as_json)
    rows = [
        [
            row.language,
            _share(row.lost, row.coexist),
            _share(row.replaced + row.flagged, row.replace),
            _share(row.replaced, row.replace),
            _share(row.needless_conflicts, row.coexist + row.same),
            _share(row.merged, row.same),
        ]
        for row in (*report.languages, report.total)
    ]
    headers = "Language", "Coexist lost", "Replaced or flagged", "Replaced", "Needless conflicts", "Same merged"
    show_table(headers, rows, numbers_from=1)
    for miss in report.misses if misses else ():
        say(f"{miss.pair.outcome}, but {miss.result}: {miss.pair.older} | {miss.pair.newer}")


@app.command()
def dates(
    path: Annotated[Path, typer.Argument(help="A folder of Recognizers-Text DateTimeModel specs, a file a language.")],
    as_json: options.Json = False,
) -> None:
    """How many date phrases are found, and read rightly."""
    # Loading the date grammars would slow every other command down.
    from everwhen.evaluation.dates import evaluate_dates

    scores = evaluate_dates(path)
    exit_with_json({"languages": scores}, wanted=as_json)
    rows = []
    for score in scores:
        parts = score.found, score.overlapping, score.right
        shares = (f"{part / score.entities:.1%}" if score.entities else "-" for part in parts)
        rows.append([score.language, f"{score.texts:,}", f"{score.entities:,}", *shares, f"{score.false_hits:,}"])
    show_table(("Language", "Texts", "Dates", "Found", "Overlapping", "Right", "False hits"), rows, numbers_from=1)
