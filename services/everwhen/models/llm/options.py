"""The settings of the LLM, and the fields of a request that follow from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from everwhen.models.urls import shown_url

# These refuse `max_tokens` for their reasoning models. Some others ignore or refuse the newer name.
_OPENAI_HOSTS = (".openai.com", ".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com")
_HOSTS_WITHOUT_SCHEMAS = ("api.deepseek.com",)


@dataclass(frozen=True)
class LlmOptions:
    """Each is the setting of the same name after `llm_`. `docs/reference/llm.md` describes them."""

    url: str
    model: str
    api_key: str | None = field(default=None, repr=False)
    timeout: float = 60.0
    daily_tokens: int = 1_000_000
    input_tokens: int = 3200
    output_tokens: int = 4096
    output_tokens_field: Literal["max_tokens", "max_completion_tokens"] | None = None
    reply_format: Literal["json_schema", "json_object", "text"] | None = None
    temperature: float | None = None
    reasoning_effort: str | None = None
    extra_body: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        return f"The LLM endpoint {shown_url(self.url)}"

    def without_key(self, text: str) -> str:
        return text.replace(key, "***") if (key := (self.api_key or "").strip()) else text

    def fields(self, host: str, schema: dict[str, Any], output_tokens: int) -> dict[str, Any]:
        """All of a request's body but the model and the messages. What is not set is left to the endpoint."""
        usual_field = "max_completion_tokens" if host.endswith(_OPENAI_HOSTS) else "max_tokens"
        usual_format = "json_object" if host in _HOSTS_WITHOUT_SCHEMAS else "json_schema"
        formats = {
            "json_schema": {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}},
            "json_object": {"type": "json_object"},
        }
        chosen = {
            self.output_tokens_field or usual_field: output_tokens,
            "response_format": formats.get(self.reply_format or usual_format),
            "temperature": self.temperature,
            "reasoning_effort": self.reasoning_effort,
        }
        return {name: value for name, value in chosen.items() if value is not None} | dict(self.extra_body)
