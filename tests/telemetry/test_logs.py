import json
import logging

import pytest

from everwhen.hosting.telemetry import traces
from everwhen.hosting.telemetry.logs import Formatter
from everwhen_client.errors import UnavailableError, invalid

CANARY = "marzipan"


def line(logger, message, *arguments, error=None, as_json=False):
    record = logging.LogRecord(logger, logging.ERROR, "a.py", 7, message, arguments, error and (None, error, None))
    return Formatter(as_json, ["a-secret-setting"]).format(record)


@pytest.mark.parametrize(
    ("error", "told"),
    [
        (ValueError(CANARY), "ValueError"),
        (invalid("text", CANARY), "INVALID_ARGUMENT/INVALID_FIELD"),
        (OSError(28, "No space left on device", CANARY), "No space left"),
        (ExceptionGroup(CANARY, [KeyError(CANARY)]), "KeyError"),
        (UnavailableError("the database is unavailable"), "the database is unavailable"),
    ],
)
def test_an_error_is_told_without_what_it_quotes(error, told):
    written = line("everwhen.x", "it failed: %s", error, error=error)
    assert told in written
    assert CANARY not in written


def test_libraries_and_keys():
    assert "a.py:7 is withheld" in line("mcp.server", CANARY)
    assert CANARY not in line("uvicorn.error", "refused %s", CANARY)
    assert line("everwhen", "%s, %s", f"ew_{'1' * 12}_{'2' * 64}", "a-secret-setting").endswith(": ***, ***")


def test_a_callers_trace_is_logged_even_if_nothing_is_exported():
    with traces.span("x", traces.parse(f"00-{'1' * 32}-{'2' * 16}-00")):
        assert json.loads(line("everwhen", "one\ntwo", as_json=True))["trace_id"] == "1" * 32
    assert "trace" not in line("everwhen", "afterwards")
