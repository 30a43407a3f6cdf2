"""What of a log record may be written. A text passes only if its author is known not to quote memory."""

import logging
import re
import traceback
from collections.abc import Collection, Iterator, Mapping

from everwhen_client.errors import EverwhenError

# Exceptions whose messages speak of files, addresses and settings. They are given by name, so that none is imported.
_TELLING_ERRORS = {
    "everwhen_client.errors.SetupError",
    "everwhen_client.errors.UnavailableError",
    "everwhen_client.errors.UnauthenticatedError",
    "everwhen_client.errors.UnimplementedError",
    "everwhen_client.errors.DeadlineExceededError",
    "everwhen_client.errors.InternalError",
    "everwhen.models.llm.errors.EndpointDownError",
    "everwhen.models.llm.errors.BadAnswerError",
    "everwhen.models.llm.errors.TooLongError",
    "everwhen._core.DamagedIndexError",
    "builtins.ImportError",
    "builtins.ModuleNotFoundError",
}
# Ours, and libraries that are never handed memory. The others build messages from requests, as the MCP SDK does.
_TELLING_LOGGERS = re.compile(r"(everwhen|everwhen_client|temporalio|opentelemetry\.(exporter|sdk))(\.|$)")
# These write constant messages, with anything else in the arguments.
_TEMPLATE_LOGGERS = re.compile(r"(uvicorn|sqlalchemy\.pool)(\.|$)")
_KEY = re.compile(r"ew_\w+_[0-9a-f]{64}")
_SHORTEST_SECRET = 8


def describe(error: BaseException) -> str:
    """Its message if that is safe, and else its type or status."""
    kind = type(error)
    if f"{kind.__module__}.{kind.__qualname__}" in _TELLING_ERRORS:
        return str(error)
    if isinstance(error, EverwhenError):
        return f"{error.code}/{error.reason}" if error.reason else error.code
    if isinstance(error, OSError) and error.errno and error.strerror:
        return f"{kind.__name__} ({error.strerror})"
    code = getattr(error, "sqlstate", None) or getattr(error, "sqlite_errorname", None)
    return f"{kind.__name__} ({code})" if code else kind.__name__


def _chain(error: BaseException, seen: set[int]) -> Iterator[BaseException]:
    """Causes first."""
    if id(error) not in seen:
        seen.add(id(error))
        cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        for inner in (
            *([cause] if cause else ()),
            *(error.exceptions if isinstance(error, BaseExceptionGroup) else ()),
        ):
            yield from _chain(inner, seen)
        yield error


def trace_of(error: BaseException) -> str:
    """A traceback with the lines of code, and no values."""
    parts = []
    for each in _chain(error, set()):
        name, told = type(each).__name__, describe(each)
        last = told if told.startswith(name) else f"{name}: {told}"
        parts.append(f"Traceback (most recent call last):\n{''.join(traceback.format_tb(each.__traceback__))}{last}")
    return "\nwhich led to:\n".join(parts)


def message_of(record: logging.LogRecord) -> str:
    if _TEMPLATE_LOGGERS.match(record.name):
        return str(record.msg).strip()
    if not _TELLING_LOGGERS.match(record.name):
        return f"a message from {record.filename}:{record.lineno} is withheld, since it may quote a request"
    template, given = str(_safe(record.msg)), record.args
    if isinstance(given, Mapping):
        return template % {name: _safe(value) for name, value in given.items()}
    return template % tuple(map(_safe, given)) if given else template


def _safe(value: object) -> object:
    return describe(value) if isinstance(value, BaseException) else value


def without_keys(text: str, secrets: Collection[str]) -> str:
    """A last resort. A secret as short as a word is left, since the gaps would spell it out."""
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "***")
    return _KEY.sub("***", text)
