"""Progress bars, on standard error."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.progress import (
    BarColumn,
    DownloadColumn,
    MofNCompleteColumn,
    Progress,
    TaskID,
    TextColumn,
    TimeRemainingColumn,
)

from everwhen.cli.output import complain, err
from everwhen_client import Client, ModelState, UnimplementedError

if TYPE_CHECKING:
    from everwhen.models.embedder import OnProgress

_SECONDS_A_LINE = 10
log = logging.getLogger(__name__)

EMBEDDER, JUDGE = "the embedding model", "the judge"
_LABELS = {"downloading": "Fetching {} (once)", "converting": "Converting {} to int8 (once)"}
_FETCHING = ModelState.DOWNLOADING, ModelState.CONVERTING


class ModelBars:
    """One for each model. It appears with the first report of a download or conversion, and goes with any other.

    `logged` is for where standard error may hold nothing but log records. Any thread may report.
    """

    def __init__(self, *, logged: bool = False) -> None:
        columns = TextColumn("{task.description}"), BarColumn(), DownloadColumn(), TimeRemainingColumn()
        self._progress = Progress(*columns, console=err, transient=True, disable=logged or not err.is_terminal)
        self._logged = logged
        self._shown: dict[str, tuple[str, TaskID]] = {}
        self._lock = threading.RLock()

    def of(self, model: str) -> "OnProgress":
        return lambda progress: self.report(model, progress.stage, progress.done_bytes, progress.total_bytes)

    def report(self, model: str, stage: str, done_bytes: int, total_bytes: int) -> None:
        with self._lock:
            if model in self._shown and self._shown[model][0] != stage:
                self._remove(model)
            if stage in _LABELS:
                if model not in self._shown:
                    self._shown[model] = stage, self._add(_LABELS[stage].format(model))
                self._progress.update(self._shown[model][1], completed=done_bytes, total=total_bytes or None)

    def _add(self, label: str) -> TaskID:
        if self._logged:
            log.info("%s", label)
        elif not err.is_terminal:
            complain(f"{label} ...", "")
        self._progress.start()
        return self._progress.add_task(label, total=None)

    def _remove(self, model: str) -> None:
        self._progress.remove_task(self._shown.pop(model)[1])
        if not self._shown and not self._progress.disable:
            self._progress.stop()

    def close(self) -> None:
        with self._lock:
            for model in list(self._shown):
                self._remove(model)


def await_model(client: Client, *, fully: bool = False) -> None:
    """Show the server's first downloads until the embedder's ends, one way or the other.

    A search need not wait for the judge. A measurement must: `fully` waits until both are loaded, or have failed.
    """
    bars = ModelBars()
    try:
        while True:
            status = client.status()
            models = {EMBEDDER: status.embedder} | ({JUDGE: status.judge} if status.judge else {})
            is_busy = any(model.state in (*_FETCHING, ModelState.LOADING) for model in models.values())
            if not (is_busy if fully else status.embedder.state in _FETCHING):
                return
            for name, model in models.items():
                bars.report(name, model.state, model.downloaded_bytes, model.total_bytes)
            time.sleep(0.1)
    except UnimplementedError:
        return  # A server that hosts retrieval alone reports a missing model with each search.
    finally:
        bars.close()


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
