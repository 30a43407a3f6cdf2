"""Loads a model in the background, so that a server works before it, and without it."""

import logging
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from everwhen.models.embedder import Embedder, ModelUnavailableError, OnProgress, Progress
from everwhen.models.spec import EmbedderSpec

logger = logging.getLogger(__name__)

M = TypeVar("M")

_MAX_RETRY_SECONDS = 180.0


class _Stopped(BaseException):
    """Unwinds an attempt from within its progress callback, past any library's `except Exception`."""


class ModelLoader(Generic[M]):
    """One for each server process. Any thread may call it; `on_progress` is called on the loader's own."""

    def __init__(
        self,
        name: str,
        load: Callable[[OnProgress], M],
        on_progress: OnProgress | None = None,
        retry_seconds: float = 5.0,
    ) -> None:
        self.name = name
        self._load = load
        self._on_progress = on_progress
        self._retry_seconds = retry_seconds
        self.loaded: M | None = None
        self.progress: Progress | None = None
        """How far the running attempt has come; None when none runs."""
        self.problem: str | None = None
        """Why the last attempt failed. It stays during retries, until one succeeds."""
        self._logged: set[str] = set()
        self._started = threading.Lock()
        self._settled = threading.Event()
        self._stopped = threading.Event()

    def start(self) -> None:
        """Begins loading, and retries with back-off until that succeeds or `stop` is called. Only once."""
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._run, name="model-loader", daemon=True).start()

    def stop(self) -> None:
        """Returns at once. A running attempt ends at its next report of progress; a loaded model stays usable."""
        self._stopped.set()
        self._settled.set()

    def wait(self, timeout: float | None) -> M | None:
        """Returns once the model is loaded, the first attempt has failed, the loader is stopped or time is up."""
        self._settled.wait(timeout)
        return self.loaded

    def _run(self) -> None:
        delay = self._retry_seconds
        while not self._stopped.is_set():
            self._attempt()
            self._settled.set()
            if self.loaded is not None:
                return
            self._stopped.wait(delay)
            delay = min(delay * 2, max(_MAX_RETRY_SECONDS, self._retry_seconds))

    def _attempt(self) -> None:
        try:
            loaded = self._load(self._report)
        except _Stopped:
            logger.debug("Stopped while loading the model %s.", self.name)
        except ModelUnavailableError as error:
            self._failed(str(error), None)
        except Exception as error:  # noqa: BLE001 - logged with its traceback; the retries must go on
            self._failed(f"Loading the model {self.name} failed unexpectedly: {error!r}", error)
        else:
            if self.problem is not None:
                logger.info("The model %s is now loaded.", self.name)
            self.loaded, self.problem = loaded, None
        finally:
            self.progress = None

    def _failed(self, problem: str, unexpected: Exception | None) -> None:
        self.problem = problem
        if problem not in self._logged and not self._stopped.is_set():
            self._logged.add(problem)
            logger.warning("%s Loading will be retried.", problem, exc_info=unexpected)

    def _report(self, progress: Progress) -> None:
        if self._stopped.is_set():
            raise _Stopped
        self.progress = progress
        if self._on_progress is not None:
            self._on_progress(progress)


class EmbedderLoader(ModelLoader[Embedder]):
    def __init__(self, spec: EmbedderSpec, on_progress: OnProgress | None = None, retry_seconds: float = 5.0) -> None:
        super().__init__(spec.model, spec.load, on_progress, retry_seconds)
        self.spec = spec
