"""The options of a request, on which OpenAI-compatible endpoints differ, and how to step down when one is refused."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

# Of memory in one call. With English text, the request and the reply fit a context of 8,192 tokens.
MAX_CHARACTERS = 6000
MAX_OUTPUT_TOKENS = 3000

_FORMAT_NAMES = ("response_format", "response format", "json_schema", "json_object", "json mode", "structured output")


@dataclass(frozen=True)
class Dialect:
    reply: Literal["json_schema", "json_object", "text"] = "json_schema"
    # The older name comes first: who wants the newer says so, but who lacks it may ignore it and set no cap at all.
    cap: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    greedy: bool = True

    def options(self, schema: dict[str, Any]) -> dict[str, Any]:
        options: dict[str, Any] = {self.cap: MAX_OUTPUT_TOKENS}
        if self.greedy:
            options["temperature"] = 0
        if self.reply != "text":
            options["response_format"] = {"type": self.reply}
        if self.reply == "json_schema":
            options["response_format"]["json_schema"] = {"name": "proposals", "strict": True, "schema": schema}
        return options

    def without(self, named: Callable[..., bool]) -> "Dialect | None":
        """The next dialect to try after a refusal that named an option, or None if it named none still in use."""
        if self.cap == "max_tokens" and named("max_completion_tokens") and named("support"):
            return replace(self, cap="max_completion_tokens")
        if self.reply != "text" and named(*_FORMAT_NAMES):
            return replace(self, reply="json_object" if self.reply == "json_schema" else "text")
        if self.greedy and named("temperature"):
            return replace(self, greedy=False)
        return None
