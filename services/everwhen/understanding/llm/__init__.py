"""The reader that asks an LLM.

`material` chooses what it is shown, `prompt` says what it is asked, and `answers` turns its answer into claims,
links and names, as far as they pass the `checks`.
"""

from everwhen.understanding.llm.material import MOST_TURNS
from everwhen.understanding.llm.reader import LlmReader, Request, sample

__all__ = ["MOST_TURNS", "LlmReader", "Request", "sample"]
