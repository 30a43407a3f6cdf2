"""Progress bars, on standard error."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, DownloadColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from everwhen.cli.output import complain, err
from everwhen_client import Client, ModelState, UnimplementedError

_SECONDS_A_LINE = 10
log = logging.getLogger(__name__)

_LABELS = {"downloading": "Fetching the embedding model (once)", "converting": "Converting it to int8 (once)"}


class ModelBar:
    """Appears with the first report of a download or conversion, and goes with any other."""

    def __init__(self) -> None:
        columns = TextColumn("{task.description}"), BarColumn(), DownloadColumn(), TimeRemainingColumn()
        self._progress = Progress(*columns, console=err, transient=True, disable=not err.is_terminal)
        self._task = self._progress.add_task("")
        self._stage = ""

    def report(self, stage: str, done_bytes: int, total_bytes: int) -> None:
        if stage not in _LABELS:
            self.close()
            return
        if stage != self._stage and not err.is_terminal:
            complain(f"{_LABELS[stage]} ...", "")
        self._stage = stage
        self._progress.update(self._task, description=_LABELS[stage], completed=done_bytes, total=total_bytes or None)
        self._progress.start()

    def close(self) -> None:
        if self._stage:
            self._stage = ""
            self._progress.stop()


class ModelLog:
    """In place of the bar, where standard error may hold nothing but log records."""

    def __init__(self) -> None:
        self._stage = ""

    def report(self, stage: str, done_bytes: int, total_bytes: int) -> None:
        if stage != self._stage and stage in _LABELS:
            log.info("%s", _LABELS[stage])
        self._stage = stage

    def close(self) -> None:
        self._stage = ""


def await_model(client: Client) -> None:
    """Show the first download of the server's embedder until it ends, one way or the other."""
    bar = ModelBar()
    try:
        while (model := client.status().embedder).state in (ModelState.DOWNLOADING, ModelState.CONVERTING):
            bar.report(model.state, model.downloaded_bytes, model.total_bytes)
            time.sleep(0.1)
    except UnimplementedError:
        return  # A server that hosts retrieval alone reports a missing model with each search.
    finally:
        bar.close()


@contextmanager
def reading() -> Iterator[Callable[[str, int, int], None]]:
    """As `counting`, for bytes. Where there is no terminal, a long task writes a line now and then."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn(), TimeRemainingColumn()
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as progress:
        task, due = progress.add_task("", total=None), time.monotonic() + _SECONDS_A_LINE

        def show(label: str, done: int, total: int) -> None:
            nonlocal due
            progress.update(task, description=label, completed=done, total=total)
            if not err.is_terminal and time.monotonic() > due:
                due = time.monotonic() + _SECONDS_A_LINE
                complain(f"{done / max(total, 1):.0%}: {label}", "")

        yield show


@contextmanager
def counting() -> Iterator[Callable[[str, int, int], None]]:
    """A function that shows a label with how much is done of how much."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as progress:
        task = progress.add_task("", total=None)
        yield lambda label, done, total: progress.update(task, description=label, completed=done, total=total)
