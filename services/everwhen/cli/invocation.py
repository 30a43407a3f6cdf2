"""What every command on one space shares: four options, and the connection that they describe."""

import inspect
import shlex
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, Concatenate

from everwhen.cli import local, options
from everwhen_client import Client, Memory


@dataclass
class Invocation:
    """It connects on first use, so that a command with wrong options starts no server."""

    _exits: ExitStack
    space: options.Space = "default"
    as_json: options.Json = False
    data: options.Data = None
    address: options.Address = None

    @cached_property
    def client(self) -> Client:
        return self._exits.enter_context(local.connect(self.data, self.address))

    @property
    def memory(self) -> Memory:
        return self.client.space(self.space)

    def command(self, *words: str) -> str:
        """A command line to suggest, which reaches the same memory as this one."""
        given: dict[str, str | Path | None] = {
            "--space": None if self.space == "default" else self.space,
            "--data": self.data,
            "--address": self.address,
        }
        flags = [word for flag, value in given.items() if value for word in (flag, str(value))]
        return shlex.join(["everwhen", *words, *flags])


def on_space(command: Callable[Concatenate[Invocation, ...], None]) -> Callable[..., None]:
    """Show Typer the shared options in place of the command's first parameter."""
    _, *own = inspect.signature(command).parameters.values()
    _, *shared = inspect.signature(Invocation).parameters.values()

    @wraps(command)
    def run(**given: Any) -> None:
        with ExitStack() as exits:
            command(Invocation(exits, *(given.pop(option.name) for option in shared)), **given)

    run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *shared)}
    return run
