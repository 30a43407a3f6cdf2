"""The client of the optional LLM, and the summariser. `openai` is imported with `chat`, when it is first needed."""

from everwhen.models.llm.dialect import MAX_CHARACTERS
from everwhen.models.llm.errors import BadAnswerError, EndpointDownError
from everwhen.models.llm.summariser import Summariser

__all__ = ["MAX_CHARACTERS", "BadAnswerError", "EndpointDownError", "Summariser"]
