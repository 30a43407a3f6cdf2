"""The trace that the running code belongs to. Spans are recorded only if the operator has set an OTLP endpoint.

Without one OpenTelemetry is not loaded, and a caller's `traceparent` is merely passed on and logged.
Names and attributes must come from fixed sets: never from a request, and never from an error's message.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from everwhen.hosting import extras
from everwhen_client.errors import SetupError
from everwhen_client.tracing import Place, current

if TYPE_CHECKING:
    from everwhen.hosting.telemetry.otlp import Exporter

_TRACEPARENT = re.compile(r"(?!ff)([0-9a-f]{2})-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-([0-9a-f]{2})(-.*)?")


@dataclass(slots=True)
class Outcome:
    """What the code in a span reports. `error` is a status code or a type's name, for the server's own failures."""

    attributes: dict[str, str | int] = field(default_factory=dict)
    error: str | None = None


_exporter: "Exporter | None" = None


def parse(traceparent: object) -> Place | None:
    """None for an invalid header, which by the W3C's rule begins a new trace."""
    found = _TRACEPARENT.fullmatch(traceparent) if isinstance(traceparent, str) else None
    return Place(found[2], found[3], found[4]) if found and not (found[1] == "00" and found[5]) else None


def is_wanted(environment: Mapping[str, str] = os.environ) -> bool:
    """Whether the standard variables ask for an export. Raises if they ask for one that cannot be made."""

    def setting(name: str) -> str:
        return environment.get(f"OTEL_EXPORTER_OTLP_TRACES_{name}") or environment.get(f"OTEL_EXPORTER_OTLP_{name}", "")

    is_off = environment.get("OTEL_SDK_DISABLED", "").lower() == "true"
    if is_off or environment.get("OTEL_TRACES_EXPORTER") == "none" or not setting("ENDPOINT"):
        return False
    if setting("PROTOCOL") not in ("", "http/protobuf"):
        raise SetupError("OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf, which collectors take on port 4318")
    if not setting("ENDPOINT").startswith(("http://", "https://")):
        raise SetupError("OTEL_EXPORTER_OTLP_ENDPOINT must be a URL such as http://collector:4318")
    extras.require("otlp")
    return True


def start(service_name: str) -> None:
    """Once in a process."""
    global _exporter
    if is_wanted():
        from everwhen.hosting.telemetry.otlp import Exporter

        _exporter = Exporter(service_name)


def stop() -> None:
    """Send the last spans, or give up after a short while."""
    if _exporter:
        _exporter.close()


@contextmanager
def span(name: str, parent: Place | None, *, is_server: bool = False) -> Iterator[Outcome]:
    """Without a parent it begins a trace, whatever the surrounding code is part of."""
    outcome, before = Outcome(), current.get()
    place, end = _exporter.begin(name, parent, is_server) if _exporter else (parent, None)
    current.set(place)
    try:
        yield outcome
    except Exception as error:
        if not outcome.attributes:
            outcome.error = type(error).__name__
        raise
    finally:
        # Not `reset`, which fails when another task closes an abandoned stream.
        current.set(before)
        if end:
            end(outcome)
