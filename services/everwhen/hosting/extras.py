"""The packages that a plain install leaves out, by the names of their extras in `pyproject.toml`."""

import shlex
import sys
from importlib import import_module

from everwhen_client.errors import SetupError

# What each extra is for, and a module that cannot be imported without it.
EXTRAS = {
    "openai": ("an LLM or an embedding endpoint", "openai"),
    "otlp": ("the export of traces", "opentelemetry.exporter.otlp.proto.http.trace_exporter"),
    "temporal": ("Temporal", "temporalio"),
    "graphiti": ("Graphiti", "graphiti_core.driver.kuzu_driver"),
    "mem0": ("Mem0", "uv"),
}


def require(extra: str) -> None:
    """The command names this very Python, whose pip finds Everwhen installed and so asks no index for it."""
    purpose, module = EXTRAS[extra]
    try:
        import_module(module)
    except ImportError as error:
        command = shlex.join([sys.executable, "-m", "pip", "install", f"everwhen[{extra}]"])
        raise SetupError(f"{purpose} needs the extra {extra} ({error}). Install it with: {command}") from error
