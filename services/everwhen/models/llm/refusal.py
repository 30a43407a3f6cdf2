"""What an error status means: a fault of the endpoint, or of this input."""

import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx2
import openai

from everwhen.models.llm.errors import BadAnswerError, EndpointDownError

_MAX_RETRY_AFTER = 3600.0
_ABOUT_THE_INPUT = (400, 413, 422)
# Some endpoints say these with a 400, which would otherwise be blamed on one batch after another.
_ABOUT_THE_ACCOUNT = ("api key", "api_key", "credit balance", "billing")
_ABOUT_THE_MODEL = ("model_not_found", "model not found", "invalid model", "unknown model", "not a valid model")


class RefusalError(openai.OpenAIError):
    """An error status. Its body may echo the turns or the key, so it is searched but never shown."""

    def __init__(self, response: httpx2.Response, body: bytes) -> None:
        super().__init__(response.status_code)
        self.status = response.status_code
        self._retry_after = _retry_after(response.headers)
        self._said = body.decode(errors="replace").lower()
        self._sent = response.request.content.decode(errors="replace").lower()

    @property
    def may_be_about_options(self) -> bool:
        return self.status in (400, 422, 500, 501)

    @property
    def is_about_the_input(self) -> bool:
        return self.status in _ABOUT_THE_INPUT and not self._says(*_ABOUT_THE_ACCOUNT, *_ABOUT_THE_MODEL)

    def names(self, *words: str) -> bool:
        return any(word in self._said for word in words)

    def error(self, endpoint: str, model: str) -> BadAnswerError | EndpointDownError:
        if self.is_about_the_input:
            return BadAnswerError(f"{endpoint} refused this input with status {self.status}.")
        if self.status in (401, 402, 403) or self._says(*_ABOUT_THE_ACCOUNT):
            advice = "Check the API key and its account."
        elif self.status == 429:
            advice = "Its rate limit or quota is reached."
        elif self.status >= 500 or self.status == 408:
            advice = "Check that it is healthy."
        else:
            advice = f"Check that it is the base URL of an OpenAI-compatible API that serves {model}."
        return EndpointDownError(f"{endpoint} answered with status {self.status}. {advice}", self._retry_after)

    def _says(self, *phrases: str) -> bool:
        """An echo does not count: a turn that speaks of billing must not pass for an outage and hold up the rest."""
        return any(phrase in self._said and phrase not in self._sent for phrase in phrases)


def _retry_after(headers: httpx2.Headers) -> float | None:
    """Retry-After is a number of seconds or a date."""
    written = headers.get("retry-after", "")
    with suppress(ValueError):
        return min(float(written), _MAX_RETRY_AFTER) if float(written) >= 0 else None
    with suppress(ValueError, OverflowError):
        return min(max(parsedate_to_datetime(written).timestamp() - time.time(), 0.0), _MAX_RETRY_AFTER)
    return None
