"""Reads the body of a chat completion."""

import json

from everwhen.models.llm import answer, refusal, tokens
from everwhen.models.llm.errors import BadAnswerError, EndpointDownError, LlmError, TooLongError
from everwhen.models.llm.messages import Prompt, Reply
from everwhen.models.llm.options import LlmOptions
from everwhen.models.llm.usage import usage_in

# Of the fewest tokens that the prompt can take. An endpoint that counts less has left a part of it out.
_LEAST_SHARE_READ = 0.8


def read(body: bytes, prompt: Prompt, output_tokens: int, options: LlmOptions) -> Reply:
    """Raises `EndpointDownError` or `BadAnswerError`."""
    written = body.decode(errors="replace")
    try:
        reply = json.loads(written)
    except (ValueError, RecursionError):
        reply = None
    usage = usage_in(reply)
    try:
        text = _text(reply, prompt, output_tokens, options)
        _check_all_was_read(usage.most_read, prompt, options)
        if (content := answer.object_in(text, prompt.schema.get("properties", {}))) is None:
            cause = "holds no JSON object that fits the schema" if text.strip() else "is empty"
            raise BadAnswerError(f"The model's answer {cause}. If every answer does, check llm_reply_format.")
    except LlmError as error:
        error.tokens, error.endpoint_said = usage.total or None, options.without_key(written)
        raise
    tokens_in = usage.tokens_in or prompt.estimated_tokens
    if usage.total:
        return Reply(content, min(tokens_in, usage.total), max(usage.total - tokens_in, 0))
    # The whole body, since the model's reasoning may be in any field.
    return Reply(content, tokens_in, usage.tokens_out or min(tokens.estimate(written), output_tokens))


def _text(reply: object, prompt: Prompt, output_tokens: int, options: LlmOptions) -> str:
    match reply:
        case {"error": reported} if reported:
            raise refusal.of_body(reported, prompt, options)
        case {"choices": [{"error": reported}, *_]} if reported:
            raise refusal.of_body(reported, prompt, options)
        case {"choices": [{"finish_reason": "error"}, *_]}:
            raise refusal.of_body(None, prompt, options)
        case {"choices": [{"finish_reason": "length" | "model_length"}, *_]}:
            raise TooLongError(
                f"The model's answer was cut off by its context or at {output_tokens:,} tokens, which include its "
                "reasoning. Raise llm_output_tokens, lower llm_reasoning_effort, or give the model a larger context."
            )
        case {"choices": [{"finish_reason": "content_filter" | "refusal"}, *_]} | {
            "choices": [{"message": {"refusal": str(), "content": None}}, *_]
        }:
            raise BadAnswerError("The model or its content filter declined to answer.")
        case {"choices": [{"message": {"content": str(text)}}, *_]}:
            return text
        case {"choices": [{"message": {"content": list(chunks)}}, *_]}:
            return "".join(map(_chunk_text, chunks))
        case {"choices": [{"message": dict()}, *_]}:
            return ""
    raise EndpointDownError(
        f"{options.name} did not answer with a chat completion. Check that llm_url is the base URL of an "
        "OpenAI-compatible API."
    )


def _chunk_text(chunk: object) -> str:
    """Chunks of other types hold reasoning or references."""
    match chunk:
        case {"type": "text", "text": str(text)} | str(text):
            return text
    return ""


def _check_all_was_read(counted: int, prompt: Prompt, options: LlmOptions) -> None:
    if counted and counted < _LEAST_SHARE_READ * (sent := tokens.fewest(prompt.text)):
        raise TooLongError(
            f"{options.name} read only {counted:,} tokens of {sent:,} or more, so it cut the input to fit its "
            "context. Give the model a larger context (Ollama: OLLAMA_CONTEXT_LENGTH), or lower llm_input_tokens."
        )
