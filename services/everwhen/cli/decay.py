"""`everwhen eval decay`."""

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
from everwhen.cli import local, options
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


def _shared_models(settings: Settings, uses_llm: bool) -> "SharedModels":
    from everwhen.evaluation.adapters.models import SharedModels
    from everwhen.hosting.embedding import embedder_spec
    from everwhen.models import ModelUnavailableError

    if (spec := embedder_spec(settings)) is None:
        raise SetupError("the other systems need an embedder, and it is switched off")
    try:
        embedder = spec.load()
    except ModelUnavailableError as error:
        raise SetupError(f"the embedder cannot be loaded: {error}") from error
    return SharedModels(lambda texts: embedder.embed(texts).tolist(), settings.llm if uses_llm else None)


@contextmanager
def _contestant(system: System, way: Way, settings: Settings, uses_llm: bool) -> Iterator[tuple[str, SystemUnderTest]]:
    with ExitStack() as stack:
        if system == System.EVERWHEN:
            # Structured facts are compared and asked for by their slots, which takes no vector.
            client = stack.enter_context(local.throwaway_server(embedder=way != Way.STRUCTURED, llm=uses_llm))
            yield f"Everwhen {everwhen.__version__}", Everwhen(client)  # type: ignore[attr-defined]
            return
        from everwhen.evaluation.adapters.graphiti import GraphitiProvider
        from everwhen.evaluation.adapters.mem0 import Mem0Provider

        given = Path(stack.enter_context(TemporaryDirectory())), stack.enter_context(_shared_models(settings, uses_llm))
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
    llm: Annotated[bool, typer.Option("--llm", help="Let every system use the configured LLM, at its cost.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write decay.md, .json and .svg there.")] = None,
    as_json: options.Json = False,
) -> None:
    """What is left after a month of contradicting updates. It needs no data set."""
    given = {"customers": customers, "days": days, "conversations": conversations}
    size = replace(SMALL if small else Size(), **{name: value for name, value in given.items() if value})
    settings, lived = load_settings(), list(Scenario(size, seed).days())
    if llm and settings.llm is None:
        raise SetupError("--llm needs the settings llm_url and llm_model")
    try:
        if out:
            out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise invalid("--out", f"cannot be used: {error.strerror}") from error
    systems, ways = list(dict.fromkeys(systems or [System.EVERWHEN])), list(dict.fromkeys(ways or Way))
    chosen = [*(f"--system {each}" for each in systems), *(f"--way {each}" for each in ways if len(ways) < len(Way))]
    chosen += [*(f"--{name} {value}" for name, value in vars(size).items()), f"--seed {seed}", *["--llm"] * llm]
    rows = []
    with counting() as progress:
        for system, way in ((system, way) for system in systems for way in ways):
            with _contestant(system, way, settings, llm) as (name, tested):
                scores = month.run(tested, way, lived, progress)
            rows.append(report.Row(name, settings.llm_model if llm else None, way, scores))
    made = report.report_of(rows, size, seed, f"everwhen eval decay {' '.join(chosen)}")
    if as_json:
        show_json(made)
    else:
        sys.stdout.write(report.markdown(made))
    if out:
        _save(made, out)
