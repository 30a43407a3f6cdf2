"""Sends all that a process logs, warns of or dies from to standard error, redacted, as text or JSON."""

import json
import logging
import sys
import threading
import warnings
from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

from pydantic import SecretStr

from everwhen.hosting.settings import Settings
from everwhen.hosting.telemetry import redaction
from everwhen_client import tracing

log = logging.getLogger(__name__)


class Formatter(logging.Formatter):
    def __init__(self, as_json: bool, secrets: Collection[str] = ()) -> None:
        super().__init__()
        self._as_json = as_json
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": redaction.without_keys(redaction.message_of(record), self._secrets),
        }
        if place := tracing.current.get():
            line |= {"trace_id": place.trace_id, "span_id": place.span_id}
        if record.exc_info and (error := record.exc_info[1]):
            line["exception"] = redaction.without_keys(redaction.trace_of(error), self._secrets)
        if self._as_json:
            return json.dumps(line)
        text = f"{self.formatTime(record)} {record.levelname} {record.name}: {line['message']}"
        text += f" [trace {place.trace_id}]" if place else ""
        return f"{text}\n{line['exception']}" if "exception" in line else text


class _Handler(logging.StreamHandler):  # type: ignore[type-arg]
    def handleError(self, record: logging.LogRecord) -> None:
        """The standard report of a record that cannot be formatted prints its arguments."""
        error = sys.exception()
        if error and not isinstance(error, OSError):
            log.error("a record of %s:%d could not be written: %s", record.filename, record.lineno, error)


def is_json(settings: Settings) -> bool:
    return settings.log_format == "json" if settings.log_format else not sys.stderr.isatty()


def configure(settings: Settings, *, as_json: bool) -> None:
    """Once in a process. Libraries stay at warnings, whatever `log_level` is."""
    secrets = [value.get_secret_value() for value in vars(settings).values() if isinstance(value, SecretStr)]
    handler = _Handler()
    handler.setFormatter(Formatter(as_json, secrets))
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("everwhen").setLevel(settings.log_level.upper())
    warnings.showwarning = _show_warning
    sys.excepthook = lambda _, error, __: log.critical("the process failed", exc_info=error)
    threading.excepthook = lambda report: log.error("a thread failed", exc_info=report.exc_value)
    sys.unraisablehook = lambda report: log.error("a clean-up failed", exc_info=report.exc_value)


def _show_warning(message: object, category: type[Warning], filename: str, lineno: int, *_: Any, **__: Any) -> None:
    log.warning("%s at %s:%d", category.__name__, filename, lineno)
