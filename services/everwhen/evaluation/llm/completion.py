"""The parts of an OpenAI chat completion that a measurement keeps."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

Request: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Answer:
    """The tokens are the endpoint's own count, if it gave one."""

    text: str
    finish_reason: str = "stop"
    tokens_in: int | None = None
    tokens_out: int | None = None


class RefusedError(Exception):
    """The endpoint may take another request, such as a shorter one, so the system under test is to decide."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def parsed(content: object) -> Any:
    """The JSON object that a text holds, which is easier to read, or else the content as it is."""
    with suppress(ValueError, TypeError):
        if isinstance(content, str) and isinstance(value := json.loads(content), dict):
            return value
    return content


def as_text(content: object) -> str:
    return content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)


def messages_of(request: Request) -> list[dict[str, Any]]:
    return [message | {"content": parsed(message.get("content"))} for message in request["messages"]]


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def as_bytes(text: str) -> bytes:
    """A lone surrogate becomes its JSON escape."""
    return text.encode(errors="backslashreplace")
