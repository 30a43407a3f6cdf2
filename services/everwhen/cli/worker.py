"""The command that runs a Temporal worker."""

import logging
from typing import Annotated

import typer

from everwhen.hosting import extras
from everwhen.hosting.settings import load_settings
from everwhen.hosting.telemetry import logs


def worker(
    temporal_address: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Temporal. By default, EVERWHEN_TEMPORAL_ADDRESS.")
    ] = None,
    address: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="The server that hosts consolidation.")
    ] = None,
) -> None:
    """Run the nightly consolidation on Temporal until interrupted."""
    extras.require("temporal")
    from everwhen.workflows.worker import run

    settings = load_settings(temporal_address=temporal_address, consolidation_address=address)
    logs.configure(settings, as_json=logs.is_json(settings))
    # The activities log each failed call in one line, which the SDK would repeat with a traceback.
    logging.getLogger("temporalio.activity").addFilter(_is_unforeseen)
    run(settings)


def _is_unforeseen(record: logging.LogRecord) -> bool:
    from temporalio.exceptions import ApplicationError

    return not (record.exc_info and isinstance(record.exc_info[1], ApplicationError))
