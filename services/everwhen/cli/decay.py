"""`everwhen eval decay`."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

import everwhen
from everwhen.cli import eval_llm, local, options
from everwhen.cli.eval_llm import Endpoint
from everwhen.cli.output import as_json_text, show_json
from everwhen.cli.progress import counting
from everwhen.evaluation.decay import month, report
from everwhen.evaluation.decay.month import Way
from everwhen.evaluation.decay.own import Everwhen
from everwhen.evaluation.decay.scenario import SMALL, Scenario, Size
from everwhen.evaluation.system_under_test import SystemUnderTest
from everwhen.hosting.settings import Settings, load_settings
from everwhen_client.errors import SetupError, invalid

if TYPE_CHECKING:
    from everwhen.evaluation.adapters.models import SharedModels


class System(StrEnum):
    EVERWHEN = "everwhen"
    MEM0 = "mem0"
    GRAPHITI = "graphiti"


def _shared_models(settings: Settings, llm: Endpoint | None) -> "SharedModels":
    from everwhen.evaluation.adapters.models import SharedModels
    from everwhen.hosting.embedding import embedder_spec
    from everwhen.models import ModelUnavailableError
    from everwhen.models.llm import LlmOptions

    if (spec := embedder_spec(settings)) is None:
        raise SetupError("the other systems need an embedder, and it is switched off")
    try:
        embedder = spec.load()
    except ModelUnavailableError as error:
        raise SetupError(f"the embedder cannot be loaded: {error}") from error
    return SharedModels(
        lambda texts: embedder.embed(texts).tolist(), LlmOptions(llm.relay.url, llm.model) if llm else None
    )


@contextmanager
def _contestant(
    system: System, way: Way, settings: Settings, llm: Endpoint | None
) -> Iterator[tuple[str, SystemUnderTest]]:
    with ExitStack() as stack:
        if system == System.EVERWHEN:
            # Structured facts are compared and asked for by their slots, which takes no vector.
            server = local.throwaway_server(embedder=way != Way.STRUCTURED, llm=llm.settings if llm else None)
            own = Everwhen(stack.enter_context(server), llm.relay if llm else None)
            yield f"Everwhen {everwhen.__version__}", own  # type: ignore[attr-defined]
            return
        from everwhen.evaluation.adapters.graphiti import GraphitiProvider
        from everwhen.evaluation.adapters.mem0 import Mem0Provider

        given = Path(stack.enter_context(TemporaryDirectory())), stack.enter_context(_shared_models(settings, llm))
        with Mem0Provider(*given) if system == System.MEM0 else GraphitiProvider(*given) as other:
            yield other.name, other


def _save(made: report.Report, folder: Path) -> None:
    files = {"decay.md": report.markdown(made, "decay.svg"), "decay.svg": report.accuracy_chart(made)}
    for name, text in (files | {"decay.json": as_json_text(made)}).items():
        (folder / name).write_text(text, encoding="utf-8")


def decay(
    systems: Annotated[
        list[System] | None, typer.Option("--system", help="What to test. May be repeated. By default, Everwhen.")
    ] = None,
    ways: Annotated[
        list[Way] | None, typer.Option("--way", help="How changes come in. May be repeated. By default, all three.")
    ] = None,
    small: Annotated[bool, typer.Option("--small", help="Start from 3 customers, 8 days, 240 conversations.")] = False,
    customers: Annotated[int | None, typer.Option(min=1, help="15 by default.")] = None,
    days: Annotated[int | None, typer.Option(min=1, help="30 by default.")] = None,
    conversations: Annotated[int | None, typer.Option(min=1, help="6,000 by default.")] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same days.")] = 0,
    llm: eval_llm.Configured = False,
    llm_url: eval_llm.Url = None,
    llm_model: eval_llm.Model = None,
    record: eval_llm.Record = None,
    replay: eval_llm.Replay = None,
    answer_in: eval_llm.AnswerIn = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write decay.md, .json and .svg there.")] = None,
    as_json: options.Json = False,
) -> None:
    """What is left after a month of contradicting updates. It needs no data set."""
    given = {"customers": customers, "days": days, "conversations": conversations}
    size = replace(SMALL if small else Size(), **{name: value for name, value in given.items() if value})
    settings, lived = load_settings(), list(Scenario(size, seed).days())
    choice = eval_llm.Choice(llm, llm_url, llm_model, record, replay, answer_in)
    try:
        if out:
            out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise invalid("--out", f"cannot be used: {error.strerror}") from error
    systems, ways = list(dict.fromkeys(systems or [System.EVERWHEN])), list(dict.fromkeys(ways or Way))
    chosen = [*(f"--system {each}" for each in systems), *(f"--way {each}" for each in ways if len(ways) < len(Way))]
    chosen += [*(f"--{name} {value}" for name, value in vars(size).items()), f"--seed {seed}"]
    if choice.is_made:
        # An endpoint's URL can hold a secret, and a report is for others to read.
        chosen.append(shlex.join(["--replay", path.name]) if (path := record or replay) else "--llm")
    rows = []
    with choice.endpoint(settings) as endpoint, counting() as show:

        def progress(label: str, done: int, total: int) -> None:
            # Another system may pass over a request that failed.
            if endpoint:
                endpoint.relay.check()
            show(label, done, total)

        for system, way in ((system, way) for system in systems for way in ways):
            with _contestant(system, way, settings, endpoint) as (name, tested):
                scores = month.run(tested, way, lived, progress)
            rows.append(report.Row(name, endpoint.model if endpoint else None, way, scores))
    made = report.report_of(rows, size, seed, f"everwhen eval decay {' '.join(chosen)}")
    if as_json:
        show_json(made)
    else:
        sys.stdout.write(report.markdown(made))
    if out:
        _save(made, out)
