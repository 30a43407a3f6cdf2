"""What an endpoint's error means: a fault of the endpoint, or perhaps of this material."""

import json
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

from everwhen.models.llm.errors import BadAnswerError, EndpointDownError, LlmError, TooLongError
from everwhen.models.llm.messages import Prompt
from everwhen.models.llm.options import LlmOptions

_MAX_RETRY_AFTER = 3600.0
_ABOUT_THE_REQUEST = (400, 413, 422)
# The endpoint gave up on a request that the model may have been working on.
_ABANDONED = (408, 499)
# Some endpoints say these with a 400, which would otherwise be blamed on one batch after another.
_ABOUT_THE_ACCOUNT = ("api key", "api_key", "credit balance", "billing")
_ABOUT_THE_MODEL = ("model_not_found", "model not found", "invalid model", "unknown model", "not a valid model")
_ABOUT_THE_LENGTH = (
    *("context_length", "context length", "context size", "context_size", "context window", "context limit"),
    *("prompt is too long", "input is too long", "maximum model length", "input token count"),
)
_OPTIONS = (
    "llm_reply_format, llm_output_tokens, llm_output_tokens_field, llm_temperature, llm_reasoning_effort and "
    "llm_extra_body"
)


def of_status(status: int, body: str, retry_after: str, prompt: Prompt, options: LlmOptions) -> LlmError:
    error = _meaning(status, f"answered with status {status}", body, prompt, options)
    if isinstance(error, EndpointDownError):
        error.retry_after = _seconds(retry_after)
    if status < 500 and status not in _ABANDONED:
        # Azure bills for an input that its filter or the model's context refused.
        error.tokens = prompt.estimated_tokens if isinstance(error, BadAnswerError) else 0
    return error


def of_body(reported: object, prompt: Prompt, options: LlmOptions) -> LlmError:
    """An error in a reply whose status is 200. The model may have begun by then, so its cost is unknown."""
    code = str(reported.get("code")) if isinstance(reported, dict) else ""
    status = int(code) if len(code) == 3 and code.isdecimal() else 0
    how = f"reported the error {status}" if status else "reported an error"
    return _meaning(status or 500, how, json.dumps(reported), prompt, options)


def _meaning(status: int, how: str, body: str, prompt: Prompt, options: LlmOptions) -> LlmError:
    said, sent, what = body.lower(), prompt.text.lower(), f"{options.name} {how}."

    def says(*phrases: str) -> bool:
        """An echo does not count: a turn that speaks of billing must not pass for an outage and hold up the rest."""
        return any(phrase in said and phrase not in sent for phrase in phrases)

    error: LlmError
    if status == 429:
        error = EndpointDownError(f"{what} Its rate limit or quota is reached.")
    elif status == 413 or says(*_ABOUT_THE_LENGTH):
        error = TooLongError(
            f"{what} The request does not fit the model's context. Lower llm_input_tokens or llm_output_tokens, "
            "or give the model a larger context."
        )
    elif status == 403 and says("moderation", "flagged"):
        error = BadAnswerError(f"{what} Its content filter refused the text.")
    elif status in (401, 402, 403) or says(*_ABOUT_THE_ACCOUNT):
        error = EndpointDownError(f"{what} Check llm_api_key and its account.")
    elif status in _ABOUT_THE_REQUEST and not says(*_ABOUT_THE_MODEL):
        error = BadAnswerError(f"{what} If it refuses every request, check that it takes what is set in {_OPTIONS}.")
    elif status >= 500 or status in _ABANDONED:
        error = EndpointDownError(f"{what} Check that it is healthy, and that it takes llm_reply_format.")
    else:
        error = EndpointDownError(
            f"{what} Check that llm_url is the base URL of an OpenAI-compatible API, and that it serves llm_model "
            f"({options.model})."
        )
    error.endpoint_said = options.without_key(body)
    return error


def _seconds(retry_after: str) -> float | None:
    """Retry-After is a number of seconds or a date."""
    with suppress(ValueError):
        return min(float(retry_after), _MAX_RETRY_AFTER) if float(retry_after) >= 0 else None
    with suppress(ValueError, OverflowError):
        return min(max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0.0), _MAX_RETRY_AFTER)
    return None
