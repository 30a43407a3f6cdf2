"""The commands that run, describe and stop a server."""

from typing import Annotated

import typer

from everwhen.cli import local, options
from everwhen.cli.output import count, exit_with_json, say, show_table
from everwhen.cli.progress import EMBEDDER, JUDGE, ModelBars
from everwhen.hosting.data_folder import DataFolder
from everwhen.hosting.settings import load_settings
from everwhen.hosting.telemetry import logs
from everwhen_client import ModelStatus
from everwhen_client.errors import SetupError

_SPACES_SHOWN = 20


def serve(
    services: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SERVICE...", help="ingest, access, retrieval, graph, consolidation or gateway. By default, all."
        ),
    ] = None,
    data: options.Data = None,
    host: Annotated[
        str | None, typer.Option(metavar="IP", help="Off 127.0.0.1, every call needs a credential.")
    ] = None,
    port: Annotated[int | None, typer.Option(help="The gRPC port: 7410 by default, and 0 for any free one.")] = None,
    http_port: Annotated[
        int | None, typer.Option(help="The HTTP port: 7411 if gRPC is on its default port, and 0 for none.")
    ] = None,
) -> None:
    """Run a server until it is interrupted."""
    from everwhen.server import process

    settings = load_settings(data=data, host=host, port=port, http_port=http_port)
    logs.configure(settings, as_json=logs.is_json(settings))
    bars = ModelBars(logged=logs.is_json(settings))
    try:
        process.serve(settings, services or (), bars.of(EMBEDDER), bars.of(JUDGE), bars.close)
    finally:
        bars.close()


def status(
    space: Annotated[str | None, typer.Option(help="Show this space alone.")] = None,
    as_json: options.Json = False,
    data: options.Data = None,
    address: options.Address = None,
) -> None:
    """Show the server, its models, its spaces and their backlog, and the logs that it follows."""
    from everwhen.cli.views.imports import describe_following, show_following

    with local.connect(data, address) as client:
        state = client.status()
        spaces = [client.space(space).info()] if space else client.spaces()
        following = describe_following(local.folder_of(client, data), space)
    exit_with_json({"address": client.address, **vars(state), "spaces": spaces, **following}, wanted=as_json)
    say(f"Everwhen {state.version} at {client.address}, on {state.database}")
    say(f"Embedder: {_describe(state.embedder)}")
    if state.judge:
        say(f"Judge: {_describe(state.judge)}")
    if llm := state.llm:
        used = f"{llm.tokens_today:,} of {llm.daily_token_cap:,} tokens used today, {llm.tokens_total:,} in all"
        say(f"LLM: {llm.model}, {count(llm.backlog, 'episode')} waiting, {used}")
        if llm.problem:
            say(f"  Delayed: {llm.problem}", "yellow")
    if state.disk_problem:
        say(f"Disk: {state.disk_problem}", "red")
    say(f"Backlog: {count(state.backlog, 'item')}")
    if state.vector_backlog:
        say(f"Vectors: {count(state.vector_backlog, 'item')} to go, newest first, and found by keyword until then")
    if state.follow_up_backlog:
        say(f"Follow-ups: {count(state.follow_up_backlog, 'imported item')} to link, newest first")
    show_following(following)
    if not spaces:
        say('Nothing is stored yet. Try: everwhen remember "The spare key is in the blue box."')
        return
    say()
    rows = [(s.name, f"{s.episode_count:,}", f"{s.backlog:,}", f"{s.revision:,}") for s in spaces[:_SPACES_SHOWN]]
    show_table(("Space", "Episodes", "Backlog", "Revision"), rows, numbers_from=1)
    if len(spaces) > _SPACES_SHOWN:
        say(f"… and {len(spaces) - _SPACES_SHOWN:,} more. --json lists them all.", "dim")


def _describe(model: ModelStatus) -> str:
    text = f"{model.name}, {model.state}" if model.name else str(model.state)
    if model.total_bytes and model.downloaded_bytes < model.total_bytes:
        text += f" ({model.downloaded_bytes / model.total_bytes:.0%})"
    return f"{text}: {model.problem}" if model.problem else text


def stop(as_json: options.Json = False, data: options.Data = None) -> None:
    """Stop the local server."""
    settings = load_settings(data=data)
    server = local.stop_server(DataFolder(settings.data))
    if server is None and not settings.is_set("data") and (address := local.find_server(settings)):
        raise SetupError(f"the server at {address} does not use the default data folder; name its folder with --data")
    exit_with_json({"stopped": server is not None}, wanted=as_json)
    say(f"Stopped the server at {server.address}." if server else f"No server is using {settings.data}.")


def migrate(data: options.Data = None) -> None:
    """Create the tables, or bring them up to date. A server does this too when it starts."""
    from everwhen.server import administration

    say(f"The {administration.migrate(load_settings(data=data))} database is up to date.")


def fetch_model() -> None:
    """Fetch and convert the embedder, the judge and the reranker now, so that a server needs no network for them."""
    from everwhen.hosting.embedding import embedder_spec
    from everwhen.hosting.judging import judge_encoder
    from everwhen.models import ModelUnavailableError
    from everwhen.models.spec import DEFAULT_RERANKER, load_reranker
    from everwhen.understanding.judge import load_judge

    settings, bars = load_settings(), ModelBars()
    spec, reranker = embedder_spec(settings), settings.reranker or DEFAULT_RERANKER
    try:
        if spec and not spec.url:
            spec.load(bars.of(EMBEDDER))
            bars.close()
            say(f"The embedder {spec.model} is ready.")
        if encoder := judge_encoder(settings):
            load_judge(encoder, settings.judge_weights, settings.model_cache, bars.of(JUDGE))
            bars.close()
            say(f"The judge {encoder} is ready.")
        if reranker != "none":
            load_reranker(reranker, settings.model_cache)
            say(f"The reranker {reranker} is ready.")
    except ModelUnavailableError as error:
        raise SetupError(str(error)) from error
    finally:
        bars.close()
