"""Reads the body of a chat completion."""

import json

from pydantic import BaseModel, Field

from everwhen.models.llm.dialect import MAX_OUTPUT_TOKENS
from everwhen.models.llm.errors import BadAnswerError

_MAX_BELIEVED_TOKENS = 10_000_000


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


def estimate(size: int) -> int:
    """Tokens in so many bytes of UTF-8. Errs high: English takes about four bytes a token, and Chinese three."""
    return size // 2 + 16


def read(body: bytes, asked_tokens: int) -> tuple[str, int]:
    """The model's text and the tokens used, estimated if the endpoint gives no count. Raises `BadAnswerError`."""
    tokens = asked_tokens + estimate(len(body))
    try:
        # Not pydantic's parser, which would refuse the whole reply for a lone surrogate in one proposal.
        reply = json.loads(body.decode(errors="surrogateescape"))
        tokens = _usage(reply) or tokens
        choice = _Completion.model_validate(reply).choices[0]
    except (ValueError, RecursionError):
        choice = None
    if choice is None:
        raise BadAnswerError("The reply is not a chat completion.", tokens)
    if choice.finish_reason == "length":
        raise BadAnswerError(f"The model's answer was cut off by its context or at {MAX_OUTPUT_TOKENS} tokens.", tokens)
    content = (choice.message.content or "").strip()
    if not content:
        raise BadAnswerError("The model's answer is empty.", tokens)
    return content, tokens


def _usage(reply: object) -> int | None:
    match reply:
        case {"usage": {"total_tokens": int(total)}}:
            pass
        case {"usage": {"prompt_tokens": int(asked), "completion_tokens": int(answered)}}:
            total = asked + answered
        case _:
            return None
    return total if 1 < total <= _MAX_BELIEVED_TOKENS else None
