"""What the LLM is asked, and what it answers."""

from dataclasses import dataclass
from typing import Any

from everwhen.models.llm import tokens
from everwhen.models.llm.escaping import as_data


@dataclass(frozen=True)
class Prompt:
    """Keep `instructions` and `schema` constant: they come first, and endpoints cache a request by its start."""

    instructions: str
    """The system message. It must describe the answer, since not every endpoint shows the model the schema."""
    material: object
    """The user message, as JSON."""
    schema: dict[str, Any]

    @property
    def text(self) -> str:
        """The two messages."""
        return f"{self.instructions}\n{as_data(self.material)}"

    @property
    def estimated_tokens(self) -> int:
        """Errs high, and counts the schema, for which hosted endpoints bill."""
        return tokens.estimate(self.text + as_data(self.schema))


@dataclass(frozen=True)
class Reply:
    content: dict[str, Any]
    """The JSON object of the model's answer. It is empty, or has a field of the schema. The caller checks the rest."""
    tokens_in: int
    tokens_out: int
    """With the model's reasoning. Both counts are estimates if the endpoint reports none."""
