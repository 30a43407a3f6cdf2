"""The client of the optional LLM. `openai` is imported when the first `Chat` is made."""

from everwhen.models.llm.chat import Chat
from everwhen.models.llm.errors import BadAnswerError, EndpointDownError, LlmError, TooLongError
from everwhen.models.llm.messages import Prompt, Reply
from everwhen.models.llm.options import LlmOptions

MAX_CHARACTERS = 6000

__all__ = [
    "MAX_CHARACTERS",
    "BadAnswerError",
    "Chat",
    "EndpointDownError",
    "LlmError",
    "LlmOptions",
    "Prompt",
    "Reply",
    "TooLongError",
]
