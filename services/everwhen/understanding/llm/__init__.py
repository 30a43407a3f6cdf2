"""The optional LLM: it proposes facts, and each proposal is checked against the turn that it claims to quote.

The `extractor` sends the `prompt` to the model, reads the reply by its `schema`, and keeps what passes the `checks`.
`openai` is imported when the first `Extractor` is made.
"""

from everwhen.models.llm import MAX_CHARACTERS, BadAnswerError, EndpointDownError
from everwhen.understanding.llm.contract import (
    MAX_KNOWN,
    MAX_TURNS,
    Answer,
    Known,
    Proposal,
    Turn,
)
from everwhen.understanding.llm.extractor import Extractor

__all__ = [
    "MAX_CHARACTERS",
    "MAX_KNOWN",
    "MAX_TURNS",
    "Answer",
    "BadAnswerError",
    "EndpointDownError",
    "Extractor",
    "Known",
    "Proposal",
    "Turn",
]
