"""A run's figures, with the four things that a reader needs to weigh them."""

from collections.abc import Sequence
from dataclasses import dataclass

from everwhen.evaluation.chart import Axis, Series, chart
from everwhen.evaluation.decay.month import AGENT_PROMPT_TOKENS, CONTEXT_TOKENS, Scores, Way, is_built_in
from everwhen.evaluation.decay.scenario import ATTRIBUTES, Size

_HEADINGS = (
    *("System", "Way in", "Right on the last day", "Built-in attributes", "Other attributes"),
    *("Those, by a context", "On day 1", "Replay", "Corrections held", "Token share"),
)


@dataclass(frozen=True)
class Row:
    """`llm` is the model that the system used, if any."""

    system: str
    llm: str | None
    way: Way
    scores: Scores

    @property
    def label(self) -> str:
        return f"{self.system}, {f'with {self.llm}' if self.llm else 'no LLM'}"


@dataclass(frozen=True)
class Report:
    judge: str
    store_age: str
    data: str
    command: str
    size: Size
    seed: int
    rows: Sequence[Row]


def report_of(rows: Sequence[Row], size: Size, seed: int, command: str) -> Report:
    return Report(
        judge="A program, by exact match against the generator's own record. No LLM and no person.",
        store_age=f"Each store began empty, and was asked after each of {size.days} simulated days and their nights.",
        data=f"Invented, from seed {seed}: {size.customers} customers and {size.conversations:,} conversations. "
        f"Of the {len(ATTRIBUTES)} attributes, Everwhen has {sum(map(is_built_in, ATTRIBUTES))} built in.",
        command=command,
        size=size,
        seed=seed,
        rows=rows,
    )


def _cells(row: Row) -> list[str]:
    scores = row.scores
    first = scores.by_day[0] if scores.by_day else None

    def cell(share: float | None, part: str = "all") -> str:
        return "unsupported" if {"all", part} & scores.unsupported.keys() else "-" if share is None else f"{share:.1%}"

    last = scores.current, scores.current_built_in, scores.current_other, scores.other_in_context
    shown = [cell(share) for share in (*last, first)]
    shown += [cell(scores.replay, "replay"), cell(scores.corrections_held), cell(scores.token_share)]
    return [row.label.replace("|", "\\|"), row.way, *shown]


def markdown(report: Report, chart_file: str | None = None) -> str:
    table = [_HEADINGS, ["---"] * len(_HEADINGS), *map(_cells, report.rows)]
    causes = dict.fromkeys(cause for row in report.rows for cause in row.scores.unsupported.values())
    lines = [
        "# Decay report\n",
        f"- **Who judged?** {report.judge}",
        f"- **How old was the store?** {report.store_age}",
        f"- **Which data?** {report.data}",
        f"- **How is it reproduced?** `{report.command}`\n",
        *(f"| {' | '.join(cells)} |" for cells in table),
        "\nEvery figure was measured in this run. From facts, an answer is right if the memory holds the current value "
        f"and no other. From conversation, a context of {CONTEXT_TOKENS:,} tokens must give it, and mark every other. "
        f"The token share assumes one answer a turn, and an agent whose own prompt has {AGENT_PROMPT_TOKENS:,} tokens.",
        *(f"\nUnsupported: {cause}." for cause in causes),
        *([f"\n![Accuracy by day]({chart_file})"] if chart_file else ()),
    ]
    return "\n".join(lines) + "\n"


def accuracy_chart(report: Report) -> str:
    series = [
        Series(f"{row.label}: {row.way}", [(day, 100 * share) for day, share in enumerate(row.scores.by_day, 1)])
        for row in report.rows
        if row.scores.by_day
    ]
    return chart("Accuracy by day", Axis("Day"), Axis("Right answers, %"), series)
